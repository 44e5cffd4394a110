"""Typing: a field with completion, and the boxes of a Prompt of one line or several."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.suggester import Suggester
from textual.widget import Widget
from textual.widgets import Input, TextArea

from bandit_tui.errors import printable
from bandit_tui.render.terminal.text import wrap
from bandit_tui.ui.dialogs import Completer, Prompt
from bandit_tui.ui.state import AppState, complaint
from bandit_tui.ui.widgets.box import Box
from bandit_tui.ui.widgets.canvas import Send

MAX_TYPED = 200_000
# Stands for a line break, which a field of one line cannot show.
_BREAK = "↵"
MAX_WRITTEN = 2000
_LEAST_ROWS = 6
# The box's width, as app.tcss sets it.
_WIDTH = 84


def _one_line(text: str) -> str:
    return printable(_BREAK.join(text.replace("\t", " ").splitlines()))


class _Suggestions(Suggester):
    def __init__(self, complete: Completer) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self.complete = complete

    async def get_suggestion(self, value: str) -> str:
        return await asyncio.to_thread(self.complete, value)


class TextField(Input):
    """It starts selected, so that typing replaces it. `edited` hears of each change at once."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+b", "cursor_left", show=False),
        Binding("ctrl+f", "cursor_right", show=False),
    ]

    def __init__(
        self,
        text: str,
        placeholder: str,
        complete: Completer | None,
        edited: Callable[[str], None],
    ) -> None:
        super().__init__(
            _one_line(text),
            placeholder,
            suggester=_Suggestions(complete) if complete else None,
            select_on_focus=False,
        )
        self.original, self.edited = text, edited
        # A blinking cursor would keep an idle link busy.
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.select_all()

    @property
    def text(self) -> str:
        if self.value == _one_line(self.original):
            return self.original
        return self.value.replace(_BREAK, "\n")

    def watch_value(self) -> None:
        if self.is_mounted:
            self.edited(self.text)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Enter, up, down and the page keys are left to the box around it."""
        return not action.startswith(("submit", "scroll_", "page_"))

    async def complete(self) -> bool:
        """Complete what has been typed. Returns whether that added anything."""
        if self.suggester is None:
            return False
        completed = await self.suggester.get_suggestion(self.value)
        if not completed or completed == self.value:
            return False
        self.replace(completed, 0, len(self.value))
        return True

    def paste(self, text: str) -> str:
        """Returns what is wrong with the text, if anything."""
        length = len(self.value) - len(self.selected_text) + len(text)
        if length > MAX_TYPED:
            return f"Not pasted: that makes {length:,} characters, and the limit is {MAX_TYPED:,}."
        self.replace(_one_line(text.strip("\r\n")), *self.selection)
        return ""


class FieldBox(Box):
    prompt: Prompt
    field: TextField | TextArea

    def compose(self) -> ComposeResult:
        yield self.field
        yield self.about

    @property
    def keyboard(self) -> Widget:
        return self.field

    def show(self, state: AppState) -> None:
        self.explain(self.prompt.about, state.dialog_error)

    def action_accept(self) -> None:
        self.state.answer(partial(self.prompt.accept, self.field.text))


class PromptBox(FieldBox):
    field: TextField

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "accept", key_display="enter"),
        Binding("tab", "complete", "complete"),
    ]

    def __init__(self, prompt: Prompt, state: AppState, send: Send) -> None:
        super().__init__(prompt, state, send)
        self.prompt = prompt
        self.field = TextField(prompt.text, "", prompt.complete, self._check)
        self.show(state)

    def _check(self, text: str) -> None:
        self.state.dialog_error = ""
        if self.prompt.check and text.strip():
            try:
                self.prompt.check(text)
            except Exception as error:
                self.state.dialog_error = complaint(error)

    def paste(self, text: str) -> None:
        if refusal := self.field.paste(text):
            self.state.dialog_error = refusal

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "complete" or self.prompt.complete is not None

    async def action_complete(self) -> None:
        await self.field.complete()


def _safe(text: str) -> str:
    return "\n".join(printable(line) for line in text.replace("\t", " ").splitlines())


class _Paragraph(TextArea):
    """It starts selected, as every field does, so that typing replaces it."""

    def on_mount(self) -> None:
        # A blinking cursor would keep an idle link busy.
        self.cursor_blink = False
        self.select_all()

    def on_key(self, event: events.Key) -> None:
        if event.key == "enter":
            # It is the box's, as in every other prompt.
            event.prevent_default()

    def action_delete_to_start_of_line(self) -> None:
        """Ctrl+U empties the field. Textual's would stop where the text happens to wrap."""
        self.clear()


class ParagraphBox(FieldBox):
    field: TextArea

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "accept", "accept", key_display="enter"),
        Binding("ctrl+n,ctrl+j", "new_line", "new line", key_display="ctrl+n"),
    ]

    def __init__(self, prompt: Prompt, state: AppState, send: Send) -> None:
        super().__init__(prompt, state, send)
        self.prompt = prompt
        self.field = _Paragraph(_safe(prompt.text), highlight_cursor_line=False)
        self.show(state)

    def show(self, state: AppState) -> None:
        """The field grows with its text, as far as the frame and the words under it allow."""
        super().show(state)
        about = wrap(state.dialog_error or self.prompt.about, min(_WIDTH, self.app.size.width) - 4)
        room = max(1, self.app.size.height - 2 - len(about))
        self.field.styles.min_height, self.field.styles.max_height = min(_LEAST_ROWS, room), room

    def paste(self, text: str) -> None:
        if len(self.field.text) - len(self.field.selected_text) + len(text) > MAX_WRITTEN:
            self.state.dialog_error = f"Not pasted: the limit is {MAX_WRITTEN:,} characters."
        else:
            self._insert(_safe(text))

    def _insert(self, text: str) -> None:
        self.field.replace(text, *self.field.selection, maintain_selection_offset=False)

    def action_new_line(self) -> None:
        self._insert("\n")
