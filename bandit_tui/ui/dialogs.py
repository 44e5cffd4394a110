"""What a command can ask the user. It sets `state.dialog` to one of these, and a widget asks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bandit_tui.data import Picking, Preview
from bandit_tui.views.text import Line

# Gives the text that a start of one stands for, or else that start.
Completer = Callable[[str], str]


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


class Choice(NamedTuple):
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
    choices: Sequence[Choice]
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
