"""Changes values in the text of a TOML file, and keeps its comments, order and spelling."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import Any

import tomli_w

from bandit_tui.experiments.serialize import Table

# A string or a comment, whichever comes first, so that neither is seen inside the other.
_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*\''''
_TOKEN = rf"(?P<string>{_STRING})|(?P<comment>#[^\r\n]*)"


def tokens(text: str, also: str) -> Iterator[re.Match[str]]:
    """The strings and the comments, and whatever matches `also` outside them."""
    return re.finditer(f"{_TOKEN}|{also}", text, re.DOTALL | re.MULTILINE)


def written(table: Table, under: tuple[str, ...] = ()) -> str:
    """A table as new text, with a section for each agent and claim, which is easier to edit."""

    def dumps(values: Table, place: tuple[str, ...]) -> str:
        for key in reversed(place):
            values = {key: values}
        return tomli_w.dumps(values, multiline_strings=True)

    def is_sections(items: object) -> bool:
        return isinstance(items, list) and bool(items) and all(isinstance(i, dict) for i in items)

    lists = [key for key in ("agents", "claims") if is_sections(table.get(key))]
    sections = [dumps({key: value for key, value in table.items() if key not in lists}, under)]
    for key in lists:
        for item in table[key]:
            header, _, rest = dumps(item, (*under, key)).partition("\n")
            sections.append(f"[{header}]\n{rest}")
    return "\n".join(sections)


def patched(text: str, new: Table) -> str:
    """`text`, changed as little as will make it hold `new`. No comment is dropped."""
    old = tomllib.loads(text)
    if old == new:
        return text
    # It takes 20 ms to import, and only saving needs it.
    import tomlkit

    # Closing comments speak of what comes next, so additions go before them.
    values = [token.end() for token in tokens(text, r"[^\s#\"']+") if not token["comment"]]
    end = text.find("\n", values[-1]) + 1 if values else 0
    body, tail = (text[:end], text[end:]) if end else (f"{text}\n" if text else "", "")
    document = tomlkit.parse(body)
    _update(document, old, new)
    changed = document.as_string().rstrip("\r\n") + "\n"
    if tomllib.loads(changed) != new:
        # Tables that are spread over the file in dotted keys cannot always be changed in place.
        changed = tomli_w.dumps(new, multiline_strings=True)
    lost = Counter(_comments(body)) - Counter(_comments(changed))
    changed += "".join(f"{comment}\n" for comment in lost.elements()) + tail
    return with_line_ends(changed, like=text)


def with_line_ends(text: str, like: str) -> str:
    return re.sub(r"(?<!\r)\n", "\r\n", text) if "\r\n" in like else text


def _comments(text: str) -> list[str]:
    return [token["comment"] for token in tokens(text, r"\n") if token["comment"]]


def _update(table: Any, old: Table, new: Table) -> None:
    blocks = SequenceMatcher(None, list(old), list(new)).get_matching_blocks()
    in_place = {key for block in blocks for key in list(old)[block.a : block.a + block.size]}
    # Only a list has a place that matters: the order of the lists is that of a sweep's points.
    moved = {key for key in old.keys() - in_place if isinstance(new.get(key), list)}
    for key in (old.keys() - new.keys()) | moved:
        del table[key]
    for key, value in new.items():
        if key in old and key not in moved:
            _replace(table, key, old[key], value)
        else:
            table[key] = _item(value)


def _item(value: object) -> object:
    import tomlkit

    if isinstance(value, str) and "\n" in value:
        return tomlkit.value(written({"text": value}).removeprefix("text = ").rstrip())
    return value


def _replace(holder: Any, place: str | int, old: object, new: object) -> None:
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        _update(holder[place], old, new)
    elif isinstance(old, list) and isinstance(new, list) and old and new:
        if place == "slides":
            holder[place] = _names(holder[place].as_string(), old, new)
        else:
            _update_list(holder[place], old, new)
    else:
        holder[place] = _item(new)


def _update_list(array: Any, old: list[object], new: list[object]) -> None:
    opcodes = SequenceMatcher(None, list(map(repr, old)), list(map(repr, new))).get_opcodes()
    # From the end, so that the places still to come do not shift.
    for _, start, end, first, last in reversed(opcodes):
        paired = min(end - start, last - first)
        for place in reversed(range(start + paired, end)):
            del array[place]
        for offset in range(last - first):
            if offset < paired:
                _replace(array, start + offset, old[start + offset], new[first + offset])
            else:
                array.insert(start + offset, new[first + offset])


def _names(text: str, old: list[str], new: list[str]) -> object:
    """A list of names in another order. A comment above a name or beside it moves with it."""
    import tomlkit

    if "\n" not in text:
        return tomlkit.item(new)
    # For each name: the comments above it, and the rest of its line.
    lines: list[tuple[list[str], str]] = []
    above: list[str] = []
    on_its_line = False
    for token in tokens(text, r"\n"):
        if token["string"]:
            lines.append((above, ""))
            above, on_its_line = [], True
        elif token["comment"] and on_its_line:
            lines[-1] = (lines[-1][0], f"  {token['comment']}")
        elif token["comment"]:
            above.append(token["comment"])
        else:
            on_its_line = False
    # A name that is new in the place of one that has gone is that slide, renamed.
    left = [
        new[i] if name not in new and new[i : i + 1] and new[i] not in old else name
        for i, name in enumerate(old)
    ]
    rows = []
    for name in new:
        comments, beside = lines.pop(left.index(name)) if name in left else ([], "")
        if name in left:
            left.remove(name)
        rows += [*comments, f"{tomlkit.string(name).as_string()},{beside}"]
    # The comments of the names that have gone, and those after the last name.
    for comments, beside in lines:
        rows += [row.strip() for row in (*comments, beside) if row]
    rows += above
    indent = match[1] if (match := re.search(r"\n([ \t]+)\S", text)) else "    "
    return tomlkit.value("[\n" + "".join(f"{indent}{row}\n" for row in rows) + "]")
