"""What a deck file or a folder lists, before any slide is read."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from bandit_tui.errors import InputError, at, quoted, unknown
from bandit_tui.experiments.serialize import FORMAT, Table
from bandit_tui.files import experiments
from bandit_tui.files.course import chapters
from bandit_tui.files.data import LARGE_BYTES
from bandit_tui.files.disk import expand, read_bytes
from bandit_tui.files.experiments import MAX_MEGABYTES
from bandit_tui.files.models import parse_json

# In `slides`, "#name" stands for the deck file's own table [slide.name].
INLINE = "#"
_KEYS = ("format", "title", "caption", "slides", "slide")


class Stamp(NamedTuple):
    """A file's size and times when it was read. They are empty if it was not there."""

    path: Path
    state: tuple[int, ...]

    @classmethod
    def of(cls, path: Path) -> Self:
        try:
            info = path.stat()
        except (OSError, ValueError):
            return cls(path, ())
        return cls(path, (info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns))

    def changed(self) -> bool:
        return self != Stamp.of(self.path)

    @property
    def seconds(self) -> float:
        """When it was last written, since the epoch."""
        return self.state[2] / 1e9 if self.state else 0


def _parse(data: bytes) -> Table:
    """A deck file's table. A deck's JSON result is read as a deck that holds its slides."""
    if not data.lstrip().startswith(b"{"):
        return experiments.parse(data)
    table = parse_json(data)
    results = table.get("slides")
    if not isinstance(results, list) or not all(isinstance(each, dict) for each in results):
        return table
    own = {}
    for number, result in enumerate(results, 1):
        held = result.get("experiment")
        if isinstance(held, dict):
            own[str(number)] = held | {"checksum": result.get("checksum", "")}
        elif "text" in result:
            own[str(number)] = result
        else:
            own[str(number)] = {"error": str(result.get("error", "it has no experiment"))}
    return table | {"slides": [INLINE + name for name in own], "slide": own}


def _is_deck_file(path: Path, or_text: bool = False) -> bool:
    """With `or_text`, a lone text slide counts too, since only a deck can show one."""
    # A pipe can be read only once, so it is left for the experiment's reader.
    if not os.path.isfile(path):  # noqa: PTH113 - Path's own raises on too long a name
        return False
    if experiments.is_data(str(path)) and path.stat().st_size >= LARGE_BYTES:
        return False  # Searching a large table would take seconds.
    with suppress(InputError):
        data = read_bytes(path, MAX_MEGABYTES)
        # Looking for a slide's header spares parsing a long deck twice.
        if re.search(rb"^slides = \[.*^\[slide\.", data, re.MULTILINE | re.DOTALL):
            return True
        if b"slides" not in data.lower() and not or_text:
            return False
        try:
            table = _parse(data)
            return "slides" in table or (or_text and "text" in table and "agents" not in table)
        except InputError:
            return bool(re.search(rb"^(\xef\xbb\xbf)?[ \t]*slides\s*[=:]", data, re.MULTILINE))
    return False


def is_deck(sources: Sequence[str]) -> bool:
    """Whether the sources make a deck: there are several, or a chapter, folder or deck file."""
    if len(sources) != 1:
        return len(sources) > 1
    return deck_path(sources[0], Path(), or_text=True) is not None


def as_source(path: Path) -> str:
    """A path, spelt so that it cannot be taken for a name."""
    text = path.as_posix()
    if text.startswith(INLINE) or (path.name == text and not path.suffix):
        return f"./{text}"
    return text


def deck_path(source: str, folder: Path, or_text: bool = False) -> Path | None:
    """The deck file or folder that a source stands for, if it stands for one."""
    if source == "-" or not source or source.lower() in experiments.lessons():
        return None
    if source.lower() in chapters():
        return chapters()[source.lower()].path
    path = folder / expand(source)
    return path if os.path.isdir(path) or _is_deck_file(path, or_text) else None  # noqa: PTH112


def _natural(path: Path) -> list[tuple[int, str]]:
    """Puts 2 before 10."""
    parts = re.findall(r"([0-9]+)|([^0-9]+)", path.stem.lower())
    return [(int(digits), "") if digits else (10**300, text) for digits, text in parts]


class Listing(NamedTuple):
    """What a deck file or a folder says, before any slide is read."""

    names: Sequence[str | Table]
    folder: Path
    title: str = ""
    caption: str = ""
    file: Path | None = None
    text: str = ""
    inline: Mapping[str, Table] = {}


def _list_folder(folder: Path, stamps: list[Stamp]) -> Listing:
    stamps.append(Stamp.of(folder))
    with at(str(folder)):
        try:
            found = [path for path in folder.iterdir() if path.suffix.lower() == ".toml"]
        except OSError as error:
            raise InputError(f"the folder cannot be read: {error.strerror}") from None
        files = sorted(path for path in found if not path.name.startswith("."))
        if not files:
            raise InputError("the folder has no experiment files; their names end in .toml")
        decks = [path for path in files if _is_deck_file(path)]
        if len(decks) > 1:
            names = ", ".join(path.name for path in decks[:5])
            raise InputError(f"the folder has several decks ({names}); name one of them")
    if decks:
        return _list_file(decks[0], stamps)
    ordered = [path.name for path in sorted(files, key=_natural)]
    return Listing(ordered, folder, folder.resolve().name)


def _list_file(file: Path, stamps: list[Stamp]) -> Listing:
    if file.is_symlink():
        # Its paths start where it really is, which is also where it is saved.
        file = Path(os.path.realpath(file))
    stamps.append(Stamp.of(file))
    data = read_bytes(file, MAX_MEGABYTES)
    with at(str(file)):
        table = _parse(data)
        if (version := table.get("format", FORMAT)) != FORMAT:
            raise InputError(f"format {quoted(version)} is not format {FORMAT}; upgrade bandit-tui")
        for key in table:
            if key not in _KEYS:
                raise unknown("key", key, _KEYS)
        title, caption = table.get("title", file.stem), table.get("caption", "")
        names, inline = table.get("slides"), table.get("slide", {})
        if not isinstance(title, str) or not isinstance(caption, str):
            raise InputError('its title and caption must be text, in "quotes"')
        if not isinstance(names, list) or not names:
            raise InputError('list at least one slide, as in slides = ["ucb", "mine.toml"]')
        for number, name in enumerate(names, 1):
            if not isinstance(name, str) or not name.strip():
                raise InputError(f"slide {number} must be a name or a path, not {quoted(name)}")
        if not isinstance(inline, dict) or not all(isinstance(t, dict) for t in inline.values()):
            raise InputError('a slide of its own is a table [slide.name], listed as "#name"')
    return Listing(names, file.parent, title, caption, file, data.decode(errors="replace"), inline)


def read_listing(path: Path, stamps: list[Stamp]) -> Listing:
    return _list_folder(path, stamps) if path.is_dir() else _list_file(path, stamps)
