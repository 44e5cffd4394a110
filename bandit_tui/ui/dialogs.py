"""What a command can ask the user. It sets `state.dialog` to one of these, and a widget asks."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bandit_tui.data import Picking, Preview
from bandit_tui.errors import InputError
from bandit_tui.files.disk import expand
from bandit_tui.render.terminal.text import Line

# Gives the text that a start of one stands for, or else that start.
Completer = Callable[[str], str]
_MOST_FILES = 20_000


@dataclass(frozen=True, eq=False)
class Prompt:
    """Text to type. If `accept` raises an InputError, the prompt stays open and shows it."""

    title: str
    accept: Callable[[str], None]
    text: str = ""
    about: str = ""
    # Raises an InputError for bad text. It runs at every key, so it must be quick.
    check: Callable[[str], object] | None = None
    complete: Completer | None = None
    # Its text is shown whole, and may have several lines.
    paragraph: bool = False


class Option(NamedTuple):
    label: str
    detail: str
    pick: Callable[[], None]
    preview: str = ""
    # A colour for a row that must stand out.
    style: str = ""


@dataclass(frozen=True, eq=False)
class Menu:
    """A list to pick from. With `accept` it is filtered by typing, and takes any other text too."""

    title: str
    choices: Sequence[Option]
    accept: Callable[[str], None] | None = None
    placeholder: str = "type to filter"
    # Shown while no choice matches.
    about: str = "Nothing matches."
    cursor: int = 0
    complete: Completer | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Index(Menu):
    """A deck's slides. `move` takes a row and how far to move it, and `remove` takes a row."""

    # How many of its rows are slides.
    slides: int
    move: Callable[[int, int], None]
    remove: Callable[[int], None]
    put_back: Callable[[], None]
    save: Callable[[], None]


@dataclass(frozen=True, eq=False)
class Page:
    """Lines to read, given the width."""

    title: str
    lines: Callable[[int], list[Line]]
    # With no side walls, its text can be selected and copied whole.
    bare: bool = False


@dataclass(frozen=True, eq=False)
class Picker:
    """A role for each column of a CSV file. `accept` takes the problem's keys."""

    title: str
    picking: Picking
    # It may be a moment older than `picking`, since no key waits for it.
    preview: Preview
    cursor: int
    accept: Callable[[Mapping[str, object]], None]


Dialog = Prompt | Menu | Page | Picker


def complete_name(names: Iterable[str], typed: str) -> str:
    """As a shell does: as far as all the candidates agree."""
    candidates = [name for name in names if name.startswith(typed)]
    return os.path.commonprefix(candidates) or typed  # noqa: RUF071 - letter by letter is meant


def complete_path(typed: str) -> str:
    start = os.path.basename(typed)  # noqa: PTH119 - Path would drop a closing slash
    folder = typed.removesuffix(start)
    try:
        with os.scandir(expand(folder or ".")) as entries:
            names = [
                entry.name + "/" if entry.is_dir() else entry.name
                for entry in islice(entries, _MOST_FILES)
                if entry.name.startswith(start) and entry.name.isprintable()
            ]
    except (OSError, ValueError, InputError):
        return typed
    return folder + complete_name(names, start)
