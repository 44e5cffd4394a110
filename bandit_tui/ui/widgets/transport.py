"""The playhead's track, which can be clicked and dragged along."""

from functools import partial

from textual import events
from textual.geometry import Offset

from bandit_tui.ui.commands.playing import seek
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.text import Span, cells

_BUTTON_WIDTH = 3


class Transport(Canvas):
    _length = 0

    def show(self, state: AppState) -> None:
        self.display = not (state.covered or state.blank)
        view, playback, context = state.tab.view, state.tab.playback, state.context
        speed = f"1/{1 / playback.speed:g}" if playback.speed < 1 else f"{playback.speed:g}"
        button = Span(" ▶ " if playback.playing else " ‖ ", "accent bold", RunAction("play"))
        clock = [
            Span(f"  {view.clock(context)}"),
            Span(f"  {speed}x ", "muted", RunAction("faster")),
        ]
        length = self._length = max(0, self.size.width - _BUTTON_WIDTH - cells(clock))
        played, known = round(playback.position * length), round(view.frontier(context) * length)
        track = [
            Span("━" * played, "accent"),
            Span("─" * (known - played), "frame"),
            Span("┄" * (length - max(played, known)), "frame"),
        ]
        self.set_lines([[button, *track, *clock]])

    def pressed(self, at: Offset) -> None:
        if 0 <= at.x - _BUTTON_WIDTH < self._length:
            self.capture_mouse()
            self._seek(at.x)
        else:
            super().pressed(at)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._seek(event.x)

    def on_mouse_up(self) -> None:
        self.release_mouse()

    def _seek(self, x: int) -> None:
        self.send(partial(seek, position=(x - _BUTTON_WIDTH) / max(1, self._length - 1)))
