"""Prints lines of styled text."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from bandit_tui.errors import printable
from bandit_tui.render.terminal.text import Line
from bandit_tui.render.terminal.themes import resolve


def console() -> Console:
    return Console(highlight=False, markup=False, emoji=False)


def show(out: Console, lines: Iterable[Line]) -> None:
    for line in lines:
        text = Text.assemble(*((printable(s.text), resolve("terminal", s.style)) for s in line))
        text.rstrip()
        out.print(text, soft_wrap=True)
