"""Worlds whose states lie on a grid: mazes, the cliff and the deep sea."""

import math
from functools import lru_cache

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.mdp.exact import bellman
from bandit_tui.mdp.maze import Maze
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.world import Layout
from bandit_tui.mdp.worlds.deep_sea import DeepSea
from bandit_tui.mdp.worlds.gym import Gymnasium
from bandit_tui.present.numbers import compact
from bandit_tui.present.watched import Watched
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.render.terminal.themes import shades
from bandit_tui.views.mdp.pictures.cells import (
    AGENT,
    START,
    TRAIL,
    Cell,
    Cells,
    draw_grid,
    grid_room,
)
from bandit_tui.views.mdp.pictures.colours import Paint, paints, value_decimals
from bandit_tui.views.mdp.pictures.scene import Room, Scene, WorldPicture

_BARS = "▂▃▄▅▆▇█"


def landmarks(look: Look) -> dict[str, Cell]:
    """The cells that a maze's letters stand for, before anything is learned."""
    if shades(look.theme):
        wall, goal, pit, floor = (
            Paint(f"over-{role} on {role}", " ", role) for role in ("wall", "goal", "pit", "floor")
        )
    else:
        wall, goal = Paint("text", "█", "text"), Paint("warn reverse", " ", "warn")
        pit, floor = Paint("bad reverse", " ", "bad"), Paint("faint", "·", "faint")
    return {
        "#": Cell(wall, name="wall", solid=True),
        "H": Cell(pit, "○", "hole"),
        "C": Cell(pit, "✗", "cliff", solid=True),
        "G": Cell(goal, "★", "goal"),
        "S": Cell(floor, "S", "start"),
        ".": Cell(floor, name="floor"),
    }


def swatch(cell: Cell) -> Line:
    """A landmark's entry in a legend."""
    mark = Span(f" {cell.sign} ", f"{cell.paint.style} bold") if cell.sign else cell.paint.span(3)
    return _entry(mark, cell.name)


class MazePicture(WorldPicture, world=(Maze, Gymnasium)):
    arrow = "→"

    def suits(self) -> bool:
        return bool(self.scene.world.cells)

    def layout(self) -> Layout:
        return self.scene.world.layout() or []

    def landmarks(self) -> dict[str, Cell]:
        return landmarks(self.scene.look)

    @property
    def enough_rows(self) -> int:
        return 2 * len(self.layout())

    def wants(self, most: Room) -> Room:
        layout = self.layout()
        return grid_room(len(layout[0]), len(layout), most, shades(self.scene.look.theme))

    def draw(self, width: int, height: int) -> list[Line]:
        focus, state = (0, 0), self.scene.now.state
        for y, row in enumerate(self.layout()):
            if state in row:
                focus = y, row.index(state)
        return draw_grid(self.cells(), Room(width, height), shades(self.scene.look.theme), focus)

    def cells(self) -> Cells:
        by_state, wall = self._by_state(), self.landmarks()["#"]
        return [[wall if s is None else by_state[s] for s in row] for row in self.layout()]

    def _by_state(self) -> list[Cell]:
        scene, world, marks = self.scene, self.scene.world, self.landmarks()
        grounds, figures, bars = paints(scene), self._figures(), self._bars()
        chosen, terminal, cells = chosen_actions(scene).tolist(), world.model.terminal, []
        for state, letter in enumerate(world.cells):
            mark = marks.get(letter, marks["."])
            paint = mark.paint if letter in "GHC" else grounds[state]
            arrows, figure = "", ""
            if not (terminal[state] or letter == "C" or scene.unseen[state]):
                actions = [action for action, taken in enumerate(chosen[state]) if taken]
                arrows = "".join(world.arrow(state, action) for action in actions)
                figure = figures[state]
            cell = Cell(
                paint,
                mark.sign,
                mark.name,
                arrows,
                figure,
                trodden=state in scene.trail,
                bar=bars.get(state, ""),
                token="●" if state == scene.agent else "",
                solid=mark.solid,
            )
            cells.append(cell)
        return cells

    def _figures(self) -> list[str]:
        """The number that each state's colour stands for."""
        scene = self.scene
        if scene.colours == "known":
            return [f"{int(100 * share)}%" if share < 1 else "✓" for share in scene.now.known]
        if scene.colours == "visits":
            return [compact(visits) for visits in scene.now.visits]
        decimals = value_decimals(scene)
        return [
            f"{value:.{decimals}f}".removeprefix("0") if math.isfinite(value) else ""
            for value in scene.amounts.tolist()
        ]

    def _bars(self) -> dict[int, str]:
        leap = self.scene.leap
        if leap is None:
            return {}
        heights = (leap / leap.max() * len(_BARS)).round().astype(int).tolist()
        return {state: _BARS[height - 1] for state, height in enumerate(heights) if height}

    def legend(self) -> list[Line]:
        scene, marks, entries = self.scene, self.landmarks(), []
        if scene.agent is not None:
            entries.append(_entry(Span(" ● ", AGENT), "agent"))
        entries.append(_entry(Span(self.arrow, "bold"), "best moves" if scene.plans else "policy"))
        entries += [swatch(marks[letter]) for letter in "GHC" if letter in scene.world.cells]
        if scene.leap is not None:
            entries.append(_entry(Span("▂▅█", "bold"), "time spent"))
        elif scene.agent is not None:
            entries.append(_entry(Span("  ", TRAIL), "trail"))
        entries.append(_entry(Span("S", START), "start"))
        if marks["#"].name and any(None in row for row in self.layout()):
            entries.append(swatch(marks["#"]))
        if scene.plans and (chosen_actions(scene).sum(axis=1) > 1).any():
            entries.append(_entry(Span("+", "bold"), "a tie, in a small cell"))
        return entries


def _entry(mark: Span, name: str) -> Line:
    return [mark, Span(f" {name}", "muted")]


class DeepSeaPicture(MazePicture, world=DeepSea):
    arrow = "↘"

    def layout(self) -> Layout:
        # The last row holds only the end of the episode.
        return super().layout()[:-1]

    def landmarks(self) -> dict[str, Cell]:
        marks = super().landmarks()
        marks["G"] = marks["G"]._replace(name="treasure")
        marks["#"] = Cell(Paint("", " ", "back"), solid=True)
        return marks


def chosen_actions(scene: Scene) -> Bools:
    """By (state, action): the policy's action and, for a planner, all that are just as good."""
    now = scene.now
    chosen = np.zeros((scene.states, scene.world.model.chain.actions), bool)
    if now.actions is not None:
        chosen[np.arange(scene.states), now.actions] = True
        if scene.plans:
            best = _best_actions(scene.run)
            chosen |= best & (best & chosen).any(axis=1, keepdims=True)
    chosen[scene.unseen] = False
    return chosen


@lru_cache(maxsize=2)
def _best_actions(run: Watched) -> Bools:
    model, objective = run.world.model, run.kind.objective
    if objective.average:
        # Frames hold gains, which tell no two actions apart, so ties are shown only at the end.
        best = truth_of(model, objective).gaps[0] == 0
        return np.asarray(best & model.allowed & bool(run.now.halted))
    q = model.excess + objective.gamma * model.chain.expect(_later_returns(run))
    best = q.max(axis=1, keepdims=True)
    return np.asarray(np.isclose(q, best, rtol=1e-10, atol=0) & model.allowed)


def _later_returns(run: Watched) -> Floats:
    """The returns from which the planner chose its present actions."""
    model, objective = run.world.model, run.kind.objective
    final = run.now.halted and not objective.horizon
    source = run.now if final or not run.at else run.record.frames[run.at - 1].now
    returns = (
        source.estimate * model.span - (model.origin - model.low)
    ) * objective.effective_horizon
    # Late in a long plan, not every sweep has a frame.
    for _ in range(run.now.plans - source.plans - 1):
        _, returns = bellman(model.chain, model.excess, objective.gamma, returns)
    return returns
