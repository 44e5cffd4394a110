"""Unsaved edits to decks, kept in the state folder. Each copy of the app writes its own files."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from bandit_tui.decks import reading
from bandit_tui.decks.listing import Stamp, is_deck
from bandit_tui.decks.merging import Answer, Answers, Conflict, merge
from bandit_tui.decks.model import Deck, Slide, new_key
from bandit_tui.decks.revising import revised
from bandit_tui.errors import InputError
from bandit_tui.experiments.serialize import Table, from_table
from bandit_tui.files import course
from bandit_tui.files.data import attach
from bandit_tui.files.home import read_state, state_path, state_table, write_state


class Draft(NamedTuple):
    """A deck as it was read, and with the user's edits."""

    base: Deck
    ours: Deck
    # Whether it is the deck that screens are added to, and the slide that was on screen.
    own: bool = False
    place: int = 0
    # Whether its edits outlast the session. Trying out a lesson's values is no such work.
    lasting: bool = True
    # The files of the earlier drafts that it has taken in.
    taken: tuple[Stamp, ...] = ()
    # What must be answered before it can follow its files.
    conflict: Conflict | None = None

    @property
    def unsaved(self) -> bool:
        return self.lasting and self.ours != self.base and bool(self.ours.slides)


class Kept(NamedTuple):
    """A draft as its file holds it."""

    stamp: Stamp | None
    table: Table

    @property
    def name(self) -> str:
        return self.stamp.path.stem if self.stamp else ""

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(reading.anchored(str(source)) for source in self.table.get("sources", ()))

    def draft(self) -> Draft:
        table = self.table
        try:
            if "listed" in table:
                base, ours = _migrated(table)
            else:
                base, ours = _read_deck(table, table["base"]), _read_deck(table, table["ours"])
            lasting = bool(table.get("lasting", table.get("unsaved") or not table.get("chapter")))
            taken = (self.stamp,) if self.stamp else ()
            return Draft(base, ours, bool(table["own"]), int(table["place"]), lasting, taken)
        except (KeyError, TypeError, ValueError, AttributeError):
            raise InputError(f"a kept deck in {state_path().parent} is damaged") from None


def _deck_table(deck: Deck) -> Table:
    slides = [
        [s.key, s.table, s.source, s.file and str(s.file.absolute()), s.entry] for s in deck.slides
    ]
    return {"title": deck.title, "caption": deck.caption, "slides": slides}


def _read_deck(draft: Table, deck: Table) -> Deck:
    slides = []
    for key, table, source, file, entry in deck["slides"]:
        error = f"{source} could not be read" if table is None else ""
        slides.append(Slide(key, table, source, file and Path(file), entry, error=error))
    return Deck(
        deck["title"],
        tuple(slides),
        deck["caption"],
        sources=tuple(draft["sources"]),
        file=draft["file"] and Path(draft["file"]),
        text=draft["text"],
        entries=tuple(draft["entries"]),
        alone=draft["alone"],
        overrides=draft["overrides"],
        # Whatever is there now counts as changed.
        stamps=tuple(Stamp(Path(source), ()) for source in draft["sources"]),
    )


def _table(draft: Draft) -> Table:
    base = draft.base
    return {
        "title": draft.ours.title or (base.file.name if base.file else ""),
        "sources": base.sources,
        "file": base.file and str(base.file.absolute()),
        "text": base.text,
        "entries": base.entries,
        "alone": base.alone,
        "overrides": base.overrides,
        "base": _deck_table(base),
        "ours": _deck_table(draft.ours),
        "own": draft.own,
        "place": draft.place,
        "lasting": draft.lasting,
    }


def _folder() -> Path:
    return state_path().with_name("decks")


def keep(name: str, draft: Draft) -> None:
    """Write an unsaved draft's file, or remove that of one that no longer needs it."""
    path = _folder() / f"{name}.json"
    if draft.unsaved:
        write_state(path, [_table(draft)])
    else:
        path.unlink(missing_ok=True)
    for stamp in draft.taken:
        # Another copy of the app may have written more to it since.
        if stamp.path != path and not stamp.changed():
            stamp.path.unlink(missing_ok=True)


def unsaved() -> list[Kept]:
    """The newest first. A file that cannot be read is neither offered nor dropped."""
    found = []
    with suppress(OSError):
        for stamp in sorted(map(Stamp.of, _folder().glob("*.json")), key=lambda s: -s.seconds):
            with suppress(InputError):
                found += [Kept(stamp, table) for table in read_state(stamp.path)]
    return found


def _resume_path() -> Path:
    return state_path().with_name("last-decks.json")


def remember(drafts: Sequence[Draft]) -> None:
    """For --resume. The present deck comes last."""
    tables = []
    for draft in drafts:
        # Lasting edits have a file of their own, which is always the later word.
        named = replace(draft.base, slides=(), text="")
        tables.append(_table(draft._replace(base=named, ours=named) if draft.lasting else draft))
    write_state(_resume_path(), tables)


def resumed() -> list[Kept]:
    tables = read_state(_resume_path()) if os.path.lexists(_resume_path()) else []
    return [Kept(None, table) for table in tables]


def gathered(draft: Draft, others: Sequence[Kept]) -> Draft:
    """With the edits of other drafts of the deck. Where they differ, both versions stay."""
    for kept in others:
        try:
            other = kept.draft()
        except InputError:
            continue  # It stays in its folder, and must not keep the deck from opening.
        if draft.ours == draft.base:
            # The other's edits are still to be merged with the files, which may need a question.
            options = draft.base.overrides
            base, ours = (replace(deck, overrides=options) for deck in (other.base, other.ours))
        else:
            base, ours = draft.base, merge(other.base, draft.ours, other.ours, _keep_both)
        own, taken = draft.own or other.own, draft.taken + other.taken
        draft = draft._replace(base=base, ours=ours, own=own, taken=taken)
    return draft


def _keep_both(conflict: Conflict) -> Answer:
    if conflict.has_two:
        return "both"
    return "ours" if conflict.ours == "edited" else "theirs"


def caught_up(draft: Draft, theirs: Deck, answers: Answers) -> Draft:
    """The draft over its files as they are now, built. An open conflict leaves it as it is."""
    conflicts = []

    def ask(conflict: Conflict) -> Answer:
        if conflict not in answers:
            conflicts.append(conflict)
        return answers.get(conflict, "ours")

    merged = merge(draft.base, theirs, draft.ours, ask)
    base, ours = (draft.base, draft.ours) if conflicts else (theirs, merged)
    known = [deck.by_key for deck in (draft.base, draft.ours, theirs)]

    def built(slide: Slide, read: Slide | None) -> Slide:
        for slides in known:
            if (same := slides.get(slide.key)) == slide and same and same.experiment:
                return replace(slide, experiment=same.experiment, error="")
        # An option gives way to an edit of the same setting.
        options = {k: v for k, v in base.overrides.items() if read and read.get(k) == slide.get(k)}
        return reading.built(slide, options)

    edited, was, slides = ours.by_key, base.by_key, {}
    for key, slide in was.items():
        # A lesson is known to be sound, so it is built only when it is shown.
        slides[key] = slide if slide.is_lesson and edited.get(key) == slide else built(slide, slide)
    base = replace(base, slides=tuple(slides.values()))
    shown = (
        slides[s.key] if s == was.get(s.key) else built(s, was.get(s.key)) for s in ours.slides
    )
    ours = replace(ours, slides=tuple(shown))
    return draft._replace(base=base, ours=ours, conflict=conflicts[0] if conflicts else None)


def _migrated(table: Table) -> tuple[Deck, Deck]:
    """Reads a kept deck in its first form, which holds whole experiments in place of tables.

    Returns the deck as it was read, as far as its files still show that, and with its edits.
    """
    theirs = Deck(str(table["title"]), ())
    with suppress(InputError):
        sources = table["sources"]
        is_alone = len(sources) == 1 and not is_deck(sources)
        read = reading.read_alone(sources[0]) if is_alone else reading.read(sources)
        theirs = replace(read, overrides=table["overrides"])
    left = [slide for slide in theirs.slides if slide.key.partition("*")[0] in table["listed"]]
    base, slides = replace(theirs, slides=tuple(left)), []
    for item in table["slides"]:
        slide = next((s for s in left if s.key.partition("*")[0] == item["origin"]), None)
        if slide:
            left.remove(slide)
            slides += _with_edits(reading.built(slide, theirs.overrides), item)
        elif held := item.get("edited") or item.get("read"):
            slides.append(Slide(table=held))
        elif item["origin"] in course.lessons():
            slides.append(replace(reading.linked(item["origin"], Path(), []), key=new_key()))
    return base, replace(base, slides=tuple(slides))


def _with_edits(slide: Slide, item: Table) -> list[Slide]:
    """If its file has changed since the edits were made, both versions stay."""
    if "edited" not in item:
        return [slide]
    with suppress(InputError, KeyError):
        read = from_table(item["read"], attach)
        if slide.experiment and state_table(slide.experiment) == state_table(read):
            edited = revised(replace(slide, experiment=read), from_table(item["edited"], attach))
            return [slide.with_table(edited.table)]
    return [slide, Slide(table=item["edited"])]
