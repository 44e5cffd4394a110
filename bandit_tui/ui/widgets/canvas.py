"""What the app's widgets have in common, and the one that shows lines of spans."""

from collections.abc import Callable
from functools import partial

from rich.style import Style
from textual import events
from textual.geometry import Offset, Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from bandit_tui.render.terminal.text import Line, fit
from bandit_tui.ui.actions import Command
from bandit_tui.ui.commands.viewing import follow_click
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.styles import click_at, strip_of

# Hands a command to the app, which runs it in its turn.
Send = Callable[[Command], None]


class Resized(Message):
    """A widget needs drawing again, at its new size."""


class Part(Widget):
    """A part of the screen. The app calls `show` at every frame."""

    def __init__(self, send: Send) -> None:
        super().__init__()
        self.send = send

    def show(self, state: AppState) -> None:
        """Bring it up to date with the state."""

    def on_resize(self) -> None:
        self.post_message(Resized())


class Canvas(Part):
    """It repaints only the lines that changed."""

    def __init__(self, send: Send) -> None:
        super().__init__(send)
        self.auto_links = False
        self.lines: list[Line] = []
        self._base, self._width = Style(), 0

    def set_lines(self, lines: list[Line]) -> None:
        old, self.lines = self.lines, lines
        if len(old) != len(lines):
            self.refresh()
        elif rows := [y for y, line in enumerate(lines) if line != old[y]]:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in rows))

    def render_lines(self, crop: Region) -> list[Strip]:
        # Worked out from the CSS, which is too slow to do for each line.
        self._base, self._width = self.rich_style, self.size.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else []
        return strip_of(fit(line, self._width), self.app.theme, self._base)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1:
            self.pressed(event.offset)

    def pressed(self, at: Offset) -> None:
        if at.y < len(self.lines) and (click := click_at(self.lines[at.y], at.x)):
            self.send(partial(follow_click, click=click))
