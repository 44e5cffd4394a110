"""The results, as the tab's view draws them."""

from typing import NamedTuple

from textual import events
from textual.geometry import Offset

from bandit_tui.render.terminal.clicks import Click, Touch
from bandit_tui.render.terminal.text import Line
from bandit_tui.ui.actions import key_name
from bandit_tui.ui.commands.problems import touch
from bandit_tui.ui.commands.viewing import follow_click
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.canvas import Canvas
from bandit_tui.ui.widgets.styles import click_at
from bandit_tui.views.data.page import verdict_page
from bandit_tui.views.text_page import question_card, text_page


class _Drag(NamedTuple):
    first: Touch
    undo_depth: int


class ResultView(Canvas):
    _drag: _Drag | None = None

    def _draw(self, state: AppState) -> list[Line]:
        width, height = self.size
        if not width:
            return []
        tab, arms = state.tab, []
        if state.blank:
            return []
        if slide := state.decks.text_slide:
            title = str(slide.kept.get("title") or "")
            return text_page(title, slide.kept.text or "", width, height)
        if tab.on_verdict:
            return verdict_page(tab.experiment, width, height)
        if tab.display.arms:
            arms = tab.display.arms.draw(tab.experiment, tab.view.settings.run, width, height // 2)
        room = max(height - len(arms), 4)
        if tab.asking:
            key = key_name(next(iter(state.keys["play"]), ""))
            results = question_card(tab.experiment, key, width, room)
        else:
            results = tab.view.draw(state.context, width, room)
        return (arms + results)[:height]

    def show(self, state: AppState) -> None:
        self.set_lines(self._draw(state))

    def _click_at(self, state: AppState, at: Offset) -> Click | None:
        # On a slow link the screen lags, and may still offer an agent that is gone.
        lines = self._draw(state)
        return click_at(lines[at.y], at.x) if 0 <= at.y < len(lines) and at.x >= 0 else None

    def pressed(self, at: Offset) -> None:
        def command(state: AppState) -> None:
            click, self._drag = self._click_at(state, at), None
            if isinstance(click, Touch):
                self._drag = _Drag(click, len(state.tab.document.history))
                touch(state, click, click, self._drag.undo_depth)
            elif click:
                follow_click(state, click)

        self.capture_mouse()
        self.send(command)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        def command(state: AppState) -> None:
            if self._drag and isinstance(now := self._click_at(state, event.offset), Touch):
                touch(state, self._drag.first, now, self._drag.undo_depth)

        if self.app.mouse_captured is self:
            self.send(command)

    def on_mouse_up(self) -> None:
        self.release_mouse()
