"""Writes a deck. Over its own file, only what was edited changes."""

import itertools
import os
import re
import tomllib
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import Path

from bandit_tui.components import normal_key, normal_keys
from bandit_tui.decks import reading
from bandit_tui.decks.listing import INLINE, as_source
from bandit_tui.decks.model import MAX_SLIDES, Deck, Slide
from bandit_tui.errors import InputError
from bandit_tui.experiments.serialize import FORMAT, Table, part_table
from bandit_tui.experiments.shorthand import spelt_table
from bandit_tui.files import course, data, experiments, toml_text
from bandit_tui.files.disk import check_destination, read_bytes, write_bytes

# The byte order mark, which some editors write.
_MARK = "\ufeff"
_HEADER = r"""^[ \t]*\[\[?[ \t]*slide[ \t]*\.[ \t]*(?P<name>[\w-]+|"[^"\\\n]*"|'[^'\n]*')"""


def save(theirs: Deck, deck: Deck, path: Path) -> Deck:
    """Write `deck`, an edited `theirs`, and return it as it reads from there.

    Data from outside the folder is copied into it. No file is replaced but `path`.
    """
    if not 1 <= len(deck.slides) <= MAX_SLIDES:
        raise InputError(f"a deck takes 1 to {MAX_SLIDES} slides, not {len(deck.slides)}")
    check_destination(path, deck.inputs())
    in_place, text = theirs.is_saved_in(path), theirs.text.removeprefix(_MARK)
    alone = theirs.alone and bool(theirs.own_file) and len(deck.slides) == 1
    if alone:
        changed = toml_text.patched(text, _own_table(theirs, deck.slides[0], path))
    elif theirs.alone and in_place:
        raise InputError(f"{path} holds one experiment; give the deck a name of its own")
    else:
        changed = _deck_text(text if theirs.own_deck_file else "", theirs, deck, path)
    if in_place and any(stamp.changed() for stamp in theirs.stamps):
        raise InputError(f"{path} changed while it was being saved; save again")
    if changed != text or not in_place or not path.exists():
        mark = _MARK if theirs.text.startswith(_MARK) else ""
        write_bytes(path, (mark + changed).encode(errors="replace"))
    saved = reading.read_alone(as_source(path)) if alone else reading.read([as_source(path)])
    return replace(saved, overrides=theirs.overrides)


def _deck_text(text: str, theirs: Deck, deck: Deck, path: Path) -> str:
    old = tomllib.loads(text)
    spelt = {normal_key(key): key for key in old}
    tables: dict[str, Table] = dict(normal_keys(old).get("slide", {}))
    if theirs.file and theirs.file.parent.resolve() != path.parent.resolve():
        # Spare slides move too, and must still find their data.
        for name, table in tables.items():
            tables[name] = _with_data_beside(Slide(table=table, file=theirs.file), path)
    head: Table = {} if text else {"format": FORMAT}
    if deck.title != theirs.title or not text:
        head["title"] = deck.title or path.stem.replace("-", " ").capitalize()
    if deck.caption and not text:
        head["caption"] = deck.caption
    head["slides"] = _entries(theirs, deck.slides, path, tables)
    new = old | {spelt.get(key, key): value for key, value in head.items()}
    key = spelt.get("slide", "slide")
    return _patched(text, old, new | {key: tables} if tables else new, key)


def _entries(
    theirs: Deck, slides: Sequence[Slide], path: Path, tables: dict[str, Table]
) -> list[str]:
    """The list `slides`. A slide that no entry can stand for is put in `tables`."""
    in_place, was = theirs.is_saved_in(path), theirs.by_key
    entries: list[str] = []
    while slides:
        slide = slides[0]
        # The entry that brought it, and all that this entry brings.
        number = was[slide.key].entry if slide.key in was else None
        group = [each for each in theirs.slides if each.entry == number]
        entry = theirs.entries[group[0].entry] if group else ""
        is_own = bool(theirs.own_deck_file) and entry.startswith(INLINE)
        travels = in_place or is_own or entry.lower() in course.chapters() | course.lessons()
        if group and travels and list(slides[: len(group)]) == group:
            entries.append(entry)
            slides = slides[len(group) :]
            continue
        slides = slides[1:]
        if slide.is_lesson and slide.table == experiments.lesson_table(slide.source):
            entries.append(slide.source)
        elif not slide.table or (in_place and slide == was.get(slide.key)):
            entries.append(_link(slide, path, tables))
        else:
            name = entry.removeprefix(INLINE)
            # A table that the edits would rob of its exercise stays behind, as a spare.
            spent = is_own and group[0].get("try") and not slide.get("try")
            if not is_own or theirs.entries.count(entry) > 1 or spent:
                name = _free_name(slide, tables)
            tables[name] = _own_table(theirs, slide, path)
            entries.append(INLINE + name)
    return entries


def _link(slide: Slide, path: Path, tables: dict[str, Table]) -> str:
    """An unedited slide that has left its folder's or its deck's entry, or is broken."""
    if slide.is_inline and slide.table is not None:
        name = _free_name(slide, tables)
        tables[name] = _with_data_beside(slide, path)
        return INLINE + name
    if slide.is_inline or slide.file is None or not slide.file.suffix:
        return slide.source
    if slide.table == {}:  # A CSV file.
        return as_source(Path(_copied_beside(slide.file, path)))
    return as_source(Path(os.path.relpath(slide.file.resolve(), path.parent.resolve())))


def _free_name(slide: Slide, taken: Container[str]) -> str:
    text = slide.source if slide.is_inline or slide.is_lesson else slide.title
    stem = "-".join(re.findall("[a-z0-9]+", text.lower())[:6]) or "slide"
    numbered = (f"{stem}-{number}" for number in itertools.count(2))
    return next(name for name in itertools.chain([stem], numbered) if name not in taken)


def _own_table(theirs: Deck, slide: Slide, path: Path) -> Table:
    """A slide as it should stand in the file at `path`."""
    was = theirs.by_key.get(slide.key)
    same_problem = was and was.get("problem") == slide.get("problem")
    if same_problem and theirs.holds(slide) and theirs.is_saved_in(path):
        return slide.table or {}
    return _with_data_beside(slide, path, copy=not theirs.alone)


def _with_data_beside(slide: Slide, path: Path, copy: bool = True) -> Table:
    table = {key: value for key, value in (slide.table or {}).items() if key != "checksum"}
    if not slide.data:
        return table
    seen = data.seen_from(str(slide.data), path.parent)
    if copy and slide.data.is_file():
        seen = _copied_beside(slide.data, path)
    problem = part_table(slide.get("problem")) | {"path": seen}
    key = next(key for key in table if key.lower() == "problem")
    return table | {key: spelt_table(problem) if isinstance(table[key], str) else problem}


def _copied_beside(file: Path, deck: Path) -> str:
    """The data's path from the deck's folder, into which it is copied if it lies elsewhere."""
    folder = deck.parent.resolve()
    if file.resolve().is_relative_to(folder):
        return file.resolve().relative_to(folder).as_posix()
    content = read_bytes(file, data.MAX_MEGABYTES)
    copy, number = folder / file.name, 1
    while os.path.lexists(copy) or copy.name == deck.name:
        if copy.is_file() and read_bytes(copy, data.MAX_MEGABYTES) == content:
            return copy.name
        number += 1
        copy = folder / f"{file.stem}-{number}{file.suffix}"
    write_bytes(copy, content)
    return copy.name


def _patched(text: str, old: Table, new: Table, key: str) -> str:
    """Each slide's part of the text is changed alone, since tomlkit takes seconds on 200."""
    names, starts = [""], [0]
    for token in toml_text.tokens(text, _HEADER):
        if token["name"] and (name := token["name"].strip("\"'")) != names[-1]:
            names.append(name)
            starts.append(token.start())
    parts = [text[start:end] for start, end in itertools.pairwise([*starts, len(text)])]
    before, after = old.get(key, {}), new.get(key, {})
    if names[1:] != list(before):
        # The slides do not each have one stretch of the file.
        return toml_text.patched(text, new)
    head = {name: value for name, value in new.items() if name != key}
    if text:
        parts[0] = toml_text.patched(parts[0], tomllib.loads(parts[0]) | head)
    else:
        parts[0] = toml_text.written(head)
    for place, name in enumerate(before, 1):
        if after[name] != before[name]:
            parts[place] = toml_text.patched(parts[place], {key: {name: after[name]}})
    added = [toml_text.written(after[name], (key, name)) for name in after if name not in before]
    if added and not parts[-1].endswith("\n"):
        added.insert(0, "")
    return "".join(parts) + toml_text.with_line_ends("".join(f"\n{new}" for new in added), text)
