"""The box of a Prompt whose text may run to several lines."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from bandit_tui.errors import printable
from bandit_tui.ui.dialogs import Prompt
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.field_box import FieldBox
from bandit_tui.ui.widgets.part import Send
from bandit_tui.views.text import wrap

MAX_WRITTEN = 2000
_LEAST_ROWS = 6
# The box's width, as app.tcss sets it.
_WIDTH = 84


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
