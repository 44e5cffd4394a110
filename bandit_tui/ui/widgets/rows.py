"""Textual's OptionList, holding one line of spans in each row."""

from dataclasses import dataclass, field

from textual import events
from textual.css.styles import RulesMap
from textual.strip import Strip
from textual.style import Style
from textual.visual import RenderOptions, Visual
from textual.widgets import OptionList

from bandit_tui.render.terminal.clicks import Click
from bandit_tui.render.terminal.text import Line, cells, spread
from bandit_tui.ui.widgets.styles import click_at, strip_of


@dataclass
class ListRow(Visual):
    """`left` and `right` stand at the two ends of the row, and `left` gives way."""

    theme: str
    left: Line
    right: Line = field(default_factory=list)

    def line(self, width: int) -> Line:
        return spread(self.left, self.right, width)

    def render_strips(
        self, width: int, height: int | None, style: Style, options: RenderOptions
    ) -> list[Strip]:
        return [strip_of(self.line(width), self.theme, style.rich_style)]

    def get_optimal_width(self, rules: RulesMap, container_width: int) -> int:
        return cells(self.left + self.right)

    def get_height(self, rules: RulesMap, width: int) -> int:
        return 1


class RowList(OptionList, can_focus=False):
    """Its owner moves the highlight, so that keys and clicks act in the order that they came."""

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.rows: list[ListRow] = []

    def set_rows(self, rows: list[ListRow], cursor: int | None) -> None:
        if rows != self.rows:
            top, self.rows = self.scroll_y, rows
            self.set_options(rows)
            self.scroll_y = top
            self.refresh()
        self.highlighted = cursor

    def on_resize(self) -> None:
        self.call_later(self.scroll_to_highlight)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button != 1:
            return
        at = event.get_content_offset(self)
        if at is None or (index := at.y + self.scroll_offset.y) >= len(self.rows):
            self.pressed(None, None)
        else:
            self.pressed(index, click_at(self.rows[index].line(self.size.width), at.x))

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()

    def pressed(self, index: int | None, click: Click | None) -> None:
        """Hear of a click on a row, or with no index, beside the rows."""
