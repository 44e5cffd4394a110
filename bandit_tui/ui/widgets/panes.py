"""The column of panes: the agents, the selected agent, the problem and the experiment."""

from functools import partial
from pathlib import PurePath

from rich.cells import cell_len
from rich.segment import Segment
from textual import events
from textual.app import ComposeResult
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip

from bandit_tui.errors import printable
from bandit_tui.params import glimpse
from bandit_tui.render.terminal.clicks import Click, RunAction
from bandit_tui.render.terminal.table import shortened
from bandit_tui.render.terminal.text import Span, cells, fit
from bandit_tui.render.terminal.themes import glyph, ink
from bandit_tui.ui.commands.editing import click_agent, click_field, focus, scroll
from bandit_tui.ui.forms import Field
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import PaneId
from bandit_tui.ui.widgets.canvas import Part, Send
from bandit_tui.ui.widgets.rows import ListRow, RowList

_JOINTS = str.maketrans("╭╮", "├┤")


class Pane(RowList):
    """A framed list."""

    def __init__(self, pane: PaneId, send: Send) -> None:
        super().__init__()
        self.pane, self.send = pane, send

    def set_title(self, title: str, room: int) -> None:
        """The title says how many rows are out of sight."""
        hidden = len(self.rows) - room
        more = f" +{hidden} more" if hidden > 0 else ""
        # The frame keeps three cells at each end.
        if cell_len(title + more) > self.outer_size.width - 6:
            more = more.removesuffix(" more")
        self.border_title = Content.assemble(printable(title), (more, "not bold $muted"))

    def render_lines(self, crop: Region) -> list[Strip]:
        """Under a pane with no lower edge, its upper corners join that pane's walls."""
        strips = list(super().render_lines(crop))
        if strips and crop.y == 0 and self.has_class("-continued"):
            strips[0] = Strip([Segment(s.text.translate(_JOINTS), s.style) for s in strips[0]])
        return strips

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.prevent_default()
        self.send(partial(scroll, pane=self.pane, direction=1))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.prevent_default()
        self.send(partial(scroll, pane=self.pane, direction=-1))


class AgentList(Pane):
    def fill(self, state: AppState, width: int) -> None:
        tab, theme, rows = state.tab, state.look.theme, []
        labels = shortened(tuple(tab.experiment.labels), width - 3)
        for index, entry in enumerate(tab.experiment.entries):
            mark, style = ("○", "faint") if entry.hidden else (glyph(entry.slot), ink(entry.slot))
            toggle = Span(f" {mark} ", style, RunAction("hide"))
            if index == tab.selected:
                name = Span(
                    shortened(tuple(tab.experiment.labels), width - 6)[index], f"{style} bold"
                )
                rows.append(
                    ListRow(theme, [toggle, name], [Span(" × ", "muted", RunAction("delete"))])
                )
            else:
                rows.append(ListRow(theme, [toggle, Span(labels[index], style)]))
        self.set_rows([*rows, ListRow(theme, [Span(" + add agent", "muted")])], tab.selected)

    def pressed(self, index: int | None, click: Click | None) -> None:
        if index is None:
            self.send(partial(focus, pane=self.pane))
        elif index == len(self.rows) - 1:
            self.send(partial(AppState.run, name="add"))
        else:
            self.send(partial(click_agent, index=index, click=click))


class Form(Pane):
    """A row for each parameter, with arrows where its value can be stepped."""

    def __init__(self, pane: PaneId, send: Send) -> None:
        super().__init__(pane, send)
        self.keys: list[str] = []

    def fill(self, state: AppState, width: int) -> None:
        fields, cursor = state.tab.form(self.pane)
        marked = cursor if self.pane == state.tab.form_pane else None
        self.keys = [field.spec.name for field in fields]
        rows = [_row(field, i == marked, state.look.theme, width) for i, field in enumerate(fields)]
        self.set_rows(rows, marked)

    def pressed(self, index: int | None, click: Click | None) -> None:
        if index is None:
            self.send(partial(focus, pane=self.pane))
        else:
            self.send(partial(click_field, pane=self.pane, key=self.keys[index], click=click))


def _row(field: Field, marked: bool, theme: str, width: int) -> ListRow:
    style, arrow_style = "" if field.matters else "faint", "frame"
    if marked:
        style, arrow_style = "bold", "accent bold"
    text, room = glimpse(field.value), width - len(field.spec.name) - 7
    if field.spec.name == "path":
        # The end of a path says more than its start.
        text = glimpse(PurePath(field.text).name)
    value = [Span(text or "…", style if text else "faint", RunAction("type"))]
    value = fit(value, min(cells(value), max(6, room)))
    # Both arrows keep their columns while the value's width changes.
    pad = max(0, min(9, max(5, room)) - cells(value))
    right = [Span(" " * (pad - pad // 2)), *value, Span(" " * (pad // 2))]
    if field.steps:
        less = Span("‹ ", arrow_style, RunAction("less"))
        right = [less, *right, Span(" › ", arrow_style, RunAction("more"))]
    else:
        right.append(Span("   "))
    return ListRow(theme, [Span(f" {field.spec.name}", style or "muted")], right)


class Panes(Part):
    def __init__(self, send: Send) -> None:
        super().__init__(send)
        self.panes: list[AgentList | Form] = [
            AgentList(pane, send) if pane == PaneId.AGENTS else Form(pane, send) for pane in PaneId
        ]
        self._shown: object = None

    def compose(self) -> ComposeResult:
        yield from self.panes

    def show(self, state: AppState) -> None:
        tab = state.tab
        covered = state.covered or state.blank
        self.set_class(bool(tab.view.zoom) or state.presenting or covered, "-hidden")
        shown = (tab.experiment, tab.selected, tab.pane, dict(tab.cursors), state.look, self.size)
        if shown == self._shown or not self.size:
            return
        self._shown = shown
        width, height = self.size
        for pane in self.panes:
            pane.fill(state, width - 2)
            pane.set_class(pane.pane == tab.pane, "-active")
        needs = [len(pane.rows) for pane in self.panes]
        # Sized for the longest agent form, so that nothing jumps as the selection moves.
        needs[PaneId.AGENT] = max(len(entry.agent.params) for entry in tab.experiment.entries) + 1
        # Short of room, the panes give up their lower edges, and then all but one give way.
        joined, alone = height < 24, height < 9
        rooms = _share(height - (5 if joined else 8), needs)
        titles = ("Agents", tab.entry.agent.name, "Problem", "Experiment")
        for pane, title, share in zip(self.panes, titles, rooms, strict=True):
            open_below = joined and not alone and pane is not self.panes[-1]
            room = max(0, height - 2) if alone else share
            pane.display = not alone or pane.pane == tab.pane
            pane.set_class(open_below, "-joined")
            pane.set_class(joined and not alone and pane is not self.panes[0], "-continued")
            pane.styles.height = room + (1 if open_below else 2)
            pane.set_title(title, room)


def _share(rows: int, needs: list[int]) -> list[int]:
    """Deal rows out in turn, two at a time to the agents. The last pane takes what is spare."""
    rooms = [1] * len(needs)
    for pane in [*PaneId, PaneId.AGENTS] * rows:
        if sum(rooms) < rows and rooms[pane] < needs[pane]:
            rooms[pane] += 1
    rooms[-1] += max(0, rows - sum(rooms))
    return rooms
