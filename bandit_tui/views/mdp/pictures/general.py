"""Any world: a line for each state, under a grid of them all when they are too many."""

import math

import numpy as np
from rich.cells import cell_len

from bandit_tui.mdp.world import World
from bandit_tui.render.terminal.text import Line, Span, cells, fit, squeeze, window
from bandit_tui.views.mdp.pictures.marks import PRIZE, Marks, percent, prize, rising
from bandit_tui.views.mdp.pictures.scene import Room, Scene, WorldPicture


class General(WorldPicture, world=World):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.marks, self.model = Marks(scene), scene.world.model

    def wants(self, most: Room) -> Room:
        spaced = 2 * self.scene.states + 1
        rows = spaced if spaced <= most.height else self.scene.states + 1
        return Room(most.width, min(most.height, rows))

    def draw(self, width: int, height: int) -> list[Line]:
        scene = self.scene
        if scene.states < height:
            header, *rows = self._table(range(scene.states), width)
            if 2 * scene.states < height:
                return [header, *(line for row in rows for line in ([], row))]
            return [header, *rows]
        grid = cell_grid(self.marks, width, max(2, height - max(2, height // 3)))
        here = scene.now.state if scene.agent is None else scene.agent
        size = max(1, height - len(grid) - 1)
        shown = window(scene.states, size, here, here // size * size)
        return (grid + self._table(shown, width))[:height]

    def _table(self, states: range, width: int) -> list[Line]:
        """Columns that do not fit are left out, from the right."""
        scene, marks, longest = self.scene, self.marks, max(12, width // 4)
        known = "known" if scene.run.knows_states else "tried"
        leads = "mostly leads to" if scene.world.known else "mostly led to"
        columns = {
            "  state": [[marks.presence(s), Span(" "), self._name(s, longest)] for s in states],
            known if scene.colours == "known" else scene.colours: [self._tile(s) for s in states],
            marks.policy_name: [self._action(s, longest) for s in states],
            "best reward": [self._reward(s) for s in states],
            leads: [self._destination(s, longest) for s in states],
        }
        # Room for the longest names, so that the columns keep still as the policy changes.
        name = min(longest, max(cell_len(scene.run.state_name(s)) for s in states))
        action = min(longest, max(map(cell_len, scene.world.action_names())) + 2)
        least = [name + 2, 9, max(8, action), 0, name + 9]
        lines: list[Line] = [[] for _ in range(len(states) + 1)]
        for (title, column), size in zip(columns.items(), least, strict=True):
            size = max(size, len(title), *map(cells, column))
            if cells(lines[0]) + min(size, len(title)) > width:
                break
            for line, cell in zip(lines, [[Span(title, "muted")], *column], strict=True):
                line += fit(cell, size + 2)
        room = width - cells(lines[0])
        if marks.time_spent is not None and room >= 9:
            lines[0].append(Span("last leap", "muted"))
            for line, state in zip(lines[1:], states, strict=True):
                line += marks.time_bar(state, room)
        return [fit(line, width, "") for line in lines]

    def _name(self, state: int, width: int) -> Span:
        style = "accent bold" if state == self.marks.agent else "bold"
        return squeeze(Span(self.scene.run.state_name(state), style), width)

    def _tile(self, state: int) -> Line:
        paint = self.marks.paints[state]
        figure = "" if state in self.marks.terminal else self.marks.figure(state, 6)
        return [paint.span(2), Span(f"{figure:>6} ", self.marks.written_on(paint))]

    def _action(self, state: int, width: int) -> Line:
        if self.model.terminal[state]:
            return [Span("the end", "faint")]
        action = self.marks.action(state)
        if action is None:
            return [Span(self.marks.choice(state, width), "faint")]
        choice = self.marks.choice(state, width)
        # A bare number would be taken for a state.
        name = f"action {choice}" if choice.isdigit() else choice
        return [squeeze(Span(name, f"{self.scene.ink} bold"), width)]

    def _reward(self, state: int) -> Line:
        # In a log, an action that was never tried has no outcomes, and no reward to speak of.
        tried = self.model.chain.probability[state].any(axis=1)
        if self.model.terminal[state] or not tried.any() or self.scene.run.cover is not None:
            return []
        best = self.model.reward[state, tried].max()
        return [Span(prize(best), PRIZE if best > 0 else "muted")]

    def _destination(self, state: int, width: int) -> Line:
        action, chain = self.marks.action(state), self.model.chain
        if action is None or self.model.terminal[state] or self.scene.run.cover is not None:
            return []
        chances = np.bincount(chain.next_states[state, action], chain.probability[state, action])
        if not chances.any():
            return [Span("never tried", "faint")]
        name = squeeze(Span(self.scene.world.state_name(int(chances.argmax()))), width)
        return [Span("→ ", "muted"), name, Span(f" ({percent(chances.max())})", "muted")]

    def legend(self) -> list[Line]:
        return self.marks.legend()


def cell_grid(marks: Marks, width: int, height: int) -> list[Line]:
    """With a last line that says what a cell is. Where they must, several states share a cell."""
    scene, width, rows = marks.scene, max(1, width), max(1, height - 1)
    across = next((size for size in (4, 3, 2) if width // size * rows >= scene.states), 1)
    columns = width // across
    each = math.ceil(scene.states / (columns * rows))
    groups = math.ceil(scene.states / each)
    # Each state's cell, by the same division as in `pooled`.
    cell_of = ((np.arange(scene.states) + 1) * groups - 1) // scene.states
    signs: dict[int, str] = {}
    if marks.time_spent is not None:
        shares = np.bincount(cell_of, marks.time_spent)
        signs = {cell: rising(share) for cell, share in enumerate(shares / shares.max()) if share}
    signs |= {cell_of[state]: "•" for state in scene.trail}
    if marks.agent is not None:
        signs[cell_of[marks.agent]] = "●"
    cells = []
    for cell, state in enumerate(marks.pooled(groups)):
        paint = marks.paints[state]
        if cell not in signs:
            cells.append(paint.span(across))
        elif signs[cell] == "●":
            cells.append(Span("●".center(across), "accent bold reverse"))
        else:
            cells.append(Span(signs[cell].center(across), marks.written_on(paint)))
    lines = [cells[first : first + columns] for first in range(0, groups, columns)]
    scale = "a cell each" if each == 1 else f"up to {each} to a cell"
    caption = f"{coverage(marks)}, {scale}"
    if len(caption) > width:
        caption = coverage(marks)
    return [*lines, fit([Span(caption, "muted")], width)][:height]


def coverage(marks: Marks) -> str:
    """How much of the state space the method knows, or has seen."""
    scene = marks.scene
    if scene.plans:
        return f"{scene.states:,} states"
    reached = marks.now.known >= 1 if scene.run.knows_states else marks.now.visits > 0
    reached = np.delete(reached, marks.terminal)
    verb = "known" if scene.run.knows_states else "visited"
    return f"{reached.sum():,} of {len(reached):,} states {verb}"
