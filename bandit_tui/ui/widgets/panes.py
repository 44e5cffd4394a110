"""The column of panes: the agents, the selected agent, the problem and the experiment."""

from textual.app import ComposeResult

from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import PaneId
from bandit_tui.ui.widgets.agent_list import AgentList
from bandit_tui.ui.widgets.form import Form
from bandit_tui.ui.widgets.part import Part, Send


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
