"""The box of the column Picker."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Offset

from bandit_tui.data import Picking, Preview
from bandit_tui.render.terminal.clicks import Choose, Click, Pick
from bandit_tui.ui.dialogs import Dialog, Picker
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.box import Box
from bandit_tui.ui.widgets.canvas import Canvas, Send
from bandit_tui.ui.widgets.styles import click_at
from bandit_tui.views.data.picker import picker_lines

_WIDEST = 116


class _Clickable(Canvas):
    def __init__(self, send: Send, follow: Callable[[Click], None]) -> None:
        super().__init__(send)
        self.follow = follow

    def pressed(self, at: Offset) -> None:
        if at.y < len(self.lines) and (click := click_at(self.lines[at.y], at.x)):
            self.send(lambda _: self.follow(click))


def _show_preview(state: AppState, picking: Picking, preview: Preview) -> None:
    if isinstance(state.dialog, Picker) and state.dialog.picking is picking:
        state.dialog = replace(state.dialog, preview=preview)


class PickerBox(Box):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "move(1)", "column", key_display="←→"),
        Binding("l,tab", "move(1)", show=False),
        Binding("left,h,shift+tab", "move(-1)", show=False),
        Binding("down", "step(1)", "change", key_display="↑↓"),
        Binding("j,space", "step(1)", show=False),
        Binding("up,k", "step(-1)", show=False),
        Binding("enter", "accept", "accept", key_display="enter"),
    ]

    def __init__(self, picker: Picker, state: AppState, send: Send) -> None:
        super().__init__(picker, state, send)
        self.picker, self.canvas = picker, _Clickable(send, self._follow)
        self._shown: object = None
        self.show(state)

    def compose(self) -> ComposeResult:
        yield self.canvas

    def turn_into(self, dialog: Dialog | None) -> None:
        if isinstance(dialog, Picker) and dialog.title == self.picker.title:
            self.dialog = self.picker = dialog

    def show(self, state: AppState) -> None:
        picker, size = self.picker, self.app.size
        if (picker, size, state.dialog_error) == self._shown:
            return
        self._shown = picker, size, state.dialog_error
        preview = Preview(error=state.dialog_error) if state.dialog_error else picker.preview
        width = max(1, min(size.width - 4, _WIDEST))
        lines = picker_lines(picker.picking, preview, picker.cursor, width, size.height - 4)
        self.canvas.set_lines(lines)
        self.canvas.styles.height = len(lines)

    def _follow(self, click: Click) -> None:
        if self.state.dialog is not self.picker:
            return
        if isinstance(click, Choose):
            self._choose(click.index)
        elif click == Pick(self.picker.cursor):
            self.action_step(1)
        elif isinstance(click, Pick):
            self.action_move(click.index - self.picker.cursor)

    def _choose(self, option: int) -> None:
        old, cursor = self.picker.picking, self.picker.cursor
        item = old.items[cursor]
        picking = old.chosen(cursor, item.options[option % len(item.options)])
        if cursor >= len(old.columns):
            # Another header or separator may bring other columns.
            names = [other.name for other in picking.items]
            cursor = names.index(item.name, len(picking.columns))
        self.state.ask(replace(self.picker, picking=picking, cursor=cursor))
        self.state.tasks.start(
            "preview", picking.preview, partial(_show_preview, self.state, picking)
        )

    def action_move(self, items: int) -> None:
        cursor = (self.picker.cursor + items) % len(self.picker.picking.items)
        self.state.dialog = replace(self.picker, cursor=cursor)

    def action_step(self, options: int) -> None:
        item = self.picker.picking.items[self.picker.cursor]
        self._choose(item.options.index(item.value) + options)

    def action_accept(self) -> None:
        picker = self.picker
        self.state.answer(lambda: picker.accept(picker.picking.keys()))
