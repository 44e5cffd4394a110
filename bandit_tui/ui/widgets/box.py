"""What the boxes of all dialogs share, and the plainest of them, which shows a Page."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Static

from bandit_tui.errors import printable
from bandit_tui.ui.commands.menus import close_dialog
from bandit_tui.ui.dialogs import Dialog, Page
from bandit_tui.ui.state import AppState
from bandit_tui.ui.widgets.canvas import Canvas, Part, Send

_WIDEST = 108


class Box(Part, can_focus=True):
    """Its bindings run in the key's own turn, and so act on the state directly."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close", "close", key_display="esc"),
        # A field to type in takes these for itself.
        Binding("q,question_mark", "close", show=False),
    ]

    def __init__(self, dialog: Dialog, state: AppState, send: Send) -> None:
        super().__init__(send)
        self.dialog, self.state = dialog, state
        self.border_title = Content(printable(dialog.title))
        self.about = Static(classes="about", markup=False)
        self._said = ""

    @property
    def keyboard(self) -> Widget:
        """The widget that has the focus."""
        return self

    def turn_into(self, dialog: Dialog | None) -> None:
        """Show another dialog, if it can, which is quicker than building a new box."""

    def paste(self, text: str) -> None:
        """Take pasted text, if there is somewhere to put it."""

    def explain(self, about: str, error: str) -> None:
        self.about.set_class(bool(error), "-error")
        self.about.display = bool(error or about) or self.about.has_class("-previews")
        if (text := error or about) != self._said:
            self._said = text
            self.about.update(printable(text[:2000]))

    def action_close(self) -> None:
        self.state.do(close_dialog)


class PageBox(Box):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "scroll(1)", "scroll", key_display="↑↓"),
        Binding("j,tab", "scroll(1)", show=False),
        Binding("up,k,shift+tab", "scroll(-1)", show=False),
        Binding("pagedown", "scroll(8)", show=False),
        Binding("pageup", "scroll(-8)", show=False),
        Binding("enter", "close", show=False),
    ]

    def __init__(self, page: Page, state: AppState, send: Send) -> None:
        super().__init__(page, state, send)
        self.page, self.canvas = page, Canvas(send)
        self.window = VerticalScroll(self.canvas, can_focus=False)
        self.set_class(page.bare, "-bare")
        self._shown: object = None
        self.show(state)

    def compose(self) -> ComposeResult:
        yield self.window

    def show(self, state: AppState) -> None:
        if self.app.size == self._shown:
            return
        width, height = self._shown = self.app.size
        lines = self.page.lines(max(1, width if self.page.bare else min(width - 4, _WIDEST)))
        room = max(1, height - 4)
        self.canvas.set_lines(lines)
        self.canvas.styles.height = len(lines)
        self.window.styles.height = min(room, len(lines))
        self.border_subtitle = "↑↓ more" if len(lines) > room else ""

    def action_scroll(self, rows: int) -> None:
        self.window.scroll_relative(y=rows, animate=False, force=True, immediate=True)
