"""The box of a Menu, such as the palette, and of a deck's Index, whose rows can be moved."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.fuzzy import Matcher
from textual.widget import Widget

from bandit_tui.errors import printable
from bandit_tui.render.terminal.clicks import Click
from bandit_tui.render.terminal.text import Span, cells, fit
from bandit_tui.ui.dialogs import Dialog, Index, Menu, Option
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.box import Box
from bandit_tui.ui.widgets.canvas import Send
from bandit_tui.ui.widgets.prompt_box import TextField
from bandit_tui.ui.widgets.rows import ListRow, RowList

_MOST_ROWS = 16
# A preview and its margin, as app.tcss sets them.
_PREVIEW_ROWS = 5
# Fuzzy matching tries every way to place the letters, which only a short word can afford.
_LONGEST_FUZZY = 12


def matching(choices: Sequence[Option], text: str) -> list[Option]:
    """The best first. Only if no choice holds the words may letters be left out."""
    typed = text.strip().lower()

    def rank(choice: Option) -> tuple[bool, bool, bool]:
        label = choice.label.strip().lower()
        return label == typed, label.startswith(typed), typed in label

    words = typed.split()
    found = [c for c in choices if all(w in f"{c.label} {c.detail}".lower() for w in words)]
    # A path is taken as it is typed.
    if found or len(typed) > _LONGEST_FUZZY or "." in typed or "/" in typed:
        return sorted(found, key=rank, reverse=True)
    score = Matcher(typed).match
    found = [choice for choice in choices if score(choice.label)]
    return sorted(found, key=lambda choice: score(choice.label), reverse=True)


class _Choices(RowList):
    def __init__(self, picked: Callable[[int], None]) -> None:
        super().__init__()
        self.picked = picked

    def pressed(self, index: int | None, click: Click | None) -> None:
        if index is not None:
            self.picked(index)


class MenuBox(Box):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)", "pick", key_display="↑↓"),
        Binding("enter", "accept", "accept", key_display="enter"),
        Binding("j,ctrl+n", "move(1)", show=False),
        Binding("up,k,ctrl+p,shift+tab", "move(-1)", show=False),
        Binding("pagedown", "move(8)", show=False),
        Binding("pageup", "move(-8)", show=False),
        Binding("tab", "complete", show=False),
    ]

    def __init__(self, menu: Menu, state: AppState, send: Send) -> None:
        super().__init__(menu, state, send)
        self.menu, self.matches, self.cursor = menu, list(menu.choices), menu.cursor
        self.field = TextField("", menu.placeholder, menu.complete, self._filter)
        self.list = _Choices(self._clicked)
        self._shown: object = None
        self.show(state)

    def compose(self) -> ComposeResult:
        if self.menu.accept:
            yield self.field
        yield self.list
        yield self.about

    @property
    def keyboard(self) -> Widget:
        return self.field if self.menu.accept else self

    @property
    def has_previews(self) -> bool:
        return any(choice.preview for choice in self.menu.choices)

    def show(self, state: AppState) -> None:
        shown = (self.matches, self.cursor, state.dialog_error, self.app.size)
        if shown == self._shown:
            return
        self._shown = shown
        choices, (width, height) = self.menu.choices, self.app.size
        previews = height > 18 and self.has_previews
        room = max(1, min(len(choices), _MOST_ROWS, height - (10 if previews else 6)))
        self.list.styles.height = room
        self.list.display = bool(self.matches)
        self.about.set_class(previews and bool(self.matches), "-previews")
        if self.matches:
            about = self.preview(previews)
            self.about.styles.min_height = 0
        else:
            # It stands right under the field, and fills the list's place so that the box is still.
            about = self.menu.about
            self.about.styles.min_height = room + _PREVIEW_ROWS if previews else room
        self.explain(about, state.dialog_error)
        self.border_subtitle = self.place
        column = min(width // 2, max((cells([Span(c.label)]) for c in choices), default=0) + 3)
        rows = [
            ListRow(
                state.look.theme,
                [
                    *fit([Span(f" {c.label}", f"{c.style} bold".strip())], column - 1),
                    Span(f" {c.detail}", c.style or "muted"),
                ],
            )
            for c in self.matches
        ]
        self.list.set_rows(rows, self.cursor)

    @property
    def place(self) -> str:
        return f"{self.cursor + 1} of {len(self.matches)}" if self.matches else ""

    def preview(self, has_room: bool) -> str:
        return self.matches[self.cursor].preview if has_room else ""

    def _filter(self, text: str) -> None:
        self.matches, self.cursor = matching(self.menu.choices, text), 0
        self.state.dialog_error = ""

    def _clicked(self, index: int) -> None:
        def command(state: AppState) -> None:
            if state.dialog is self.menu and index < len(self.matches):
                self.cursor = index
                self.action_accept()

        self.send(command)

    def paste(self, text: str) -> None:
        if self.menu.accept and (refusal := self.field.paste(text)):
            self.state.dialog_error = refusal

    def action_move(self, rows: int) -> None:
        self.cursor = (self.cursor + rows) % max(1, len(self.matches))
        self.state.dialog_error = ""

    async def action_complete(self) -> None:
        if not (self.field.value and await self.field.complete()):
            self.action_move(1)

    def action_accept(self) -> None:
        if self.matches:
            self.state.answer(self.matches[self.cursor].pick)
        elif self.menu.accept:
            self.state.answer(partial(self.menu.accept, self.field.text))


class IndexBox(MenuBox):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "shift(1)", "move", key_display="←→"),
        Binding("l,J,shift+down", "shift(1)", show=False),
        Binding("left,h,K,shift+up", "shift(-1)", show=False),
        Binding("d", "remove_row", "remove"),
        Binding("delete,backspace,x", "remove_row", show=False),
        Binding("u", "put_back", show=False),
        Binding("w", "save", "save"),
        Binding("T", "close", show=False),
    ]

    def __init__(self, index: Index, state: AppState, send: Send) -> None:
        self.index = index
        super().__init__(index, state, send)

    @property
    def has_previews(self) -> bool:
        return True

    @property
    def place(self) -> str:
        slides = self.index.slides
        return f"{self.cursor + 1} of {slides}" if self.cursor < slides else ""

    def turn_into(self, dialog: Dialog | None) -> None:
        if isinstance(dialog, Index):
            self.dialog = self.menu = self.index = dialog
            self.matches, self.cursor = list(dialog.choices), dialog.cursor
            self.border_title = Content(printable(dialog.title))

    def preview(self, has_room: bool) -> str:
        return self.matches[self.cursor].preview or self.menu.about

    def action_shift(self, rows: int) -> None:
        move = partial(self.index.move, self.cursor, rows)
        self.state.do(lambda _: move())

    def action_remove_row(self) -> None:
        self.state.do(lambda _: self.index.remove(self.cursor))

    def action_put_back(self) -> None:
        self.state.do(lambda _: self.index.put_back())

    def action_save(self) -> None:
        self.state.answer(self.index.save)
