"""Drawing a maze by cursor or mouse, with the results on it as they come."""

from typing import ClassVar

import numpy as np

from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.mdp.kind import MdpKind
from bandit_tui.mdp.method import MdpMethod
from bandit_tui.mdp.world import World
from bandit_tui.mdp.worlds.grid import GridWorld
from bandit_tui.render.terminal.clicks import Pick, Touch
from bandit_tui.render.terminal.text import Line, Span, block, frame, restyle
from bandit_tui.views.mdp.layout import centred, in_a_row, status_rows
from bandit_tui.views.mdp.pictures.cells import Cells, draw_grid
from bandit_tui.views.mdp.pictures.colours import colour_legend
from bandit_tui.views.mdp.pictures.maze import MazePicture, landmarks, swatch
from bandit_tui.views.mdp.pictures.scene import Room, Scene
from bandit_tui.views.mdp.table import MdpContext
from bandit_tui.views.mdp.view import MdpView
from bandit_tui.views.view import ProblemChanges

BLANK = "/".join(["S.......", *["........"] * 4, ".......G"])

# Each brush's key, and the letter that it paints.
_BRUSHES = {"w": "#", "h": "H", "f": ".", "s": "S", "g": "G"}
_MOVES = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_GROWTH = {">": (0, 1), "<": (0, -1), "+": (1, 0), "-": (-1, 0)}

Place = tuple[int, int]


def painted(rows: list[str], places: list[Place], letter: str) -> list[str]:
    """A maze has one start, so painting it moves it."""
    if letter == "S":
        rows, places = [row.replace("S", ".") for row in rows], places[-1:]
    grid = [list(row) for row in rows]
    for y, x in places:
        if not (letter == "." and grid[y][x] == "F"):
            grid[y][x] = letter
    return ["".join(row) for row in grid]


def resized(rows: list[str], more_rows: int, more_columns: int) -> list[str]:
    """It grows or shrinks at the bottom and at the right."""
    height, width = len(rows) + more_rows, len(rows[0]) + more_columns
    return [row.ljust(width, ".")[:width] for row in [*rows, ""][:height]]


def _changes(before: list[str], after: list[str]) -> ProblemChanges | None:
    old, new = "/".join(before), "/".join(after)
    if "S" not in new:
        raise InputError("A maze needs its start. Move it first: s puts it at the cursor.")
    if "G" in old and "G" not in new:
        raise InputError("A maze needs a goal. Add another first: g puts one at the cursor.")
    return None if new == old else {"map": new}


class DrawingView(MdpView):
    paced = False
    keys: ClassVar[dict[str, str]] = {
        "←↑↓→": "move",
        "w h f s g": "paint",
        "< >": "columns",
        "- +": "rows",
        "u": "undo",
        "esc": "done",
    }
    guide = (
        "Move the cursor with the arrows. The keys w, h, f, s and g paint a wall, a hole, floor, "
        "the start or a goal, and space paints the same again. The mouse paints as it is dragged. "
        "The keys < and > take and add a column, and - and + a row."
    )

    def __init__(self) -> None:
        super().__init__()
        self.cursor: Place = (0, 0)
        self.brush = "#"

    def chart(self, experiment: Experiment[MdpKind, World, MdpMethod]) -> str:
        return "run"

    def takes(self, key: str) -> bool:
        return key in (*_BRUSHES, *_MOVES, *_GROWTH, " ", "enter")

    def _cursor_in(self, rows: list[str], down: int = 0, right: int = 0) -> Place:
        """The maze may have shrunk from under it."""
        bottom, edge = len(rows) - 1, len(rows[0]) - 1
        y, x = min(self.cursor[0], bottom) + down, min(self.cursor[1], edge) + right
        return max(0, min(y, bottom)), max(0, min(x, edge))

    def press(self, context: MdpContext, key: str) -> ProblemChanges | None:
        world = context.experiment.problem
        if not isinstance(world, GridWorld):
            raise InputError("This world is no maze. Press esc to leave the drawing.")
        rows = world.rows
        self.cursor = self._cursor_in(rows, *_MOVES.get(key, (0, 0)))
        if key in _MOVES:
            return None
        if key in _GROWTH:
            return _changes(rows, resized(rows, *_GROWTH[key]))
        self.brush = _BRUSHES.get(key, self.brush)
        return _changes(rows, painted(rows, [self.cursor], self.brush))

    def touch(self, context: MdpContext, first: Touch, now: Touch) -> ProblemChanges | None:
        world = context.experiment.problem
        if not isinstance(world, GridWorld):
            return None
        rows = world.rows
        end = divmod(now.item, len(rows[0]))
        start, self.cursor = end if first == now else self._cursor_in(rows), end
        # A quick drag skips cells, and a wall should have no gaps.
        length = max(abs(end[0] - start[0]), abs(end[1] - start[1])) + 1
        stroke = [(y, x) for y, x in np.linspace(start, end, length).round().astype(int).tolist()]
        if first != now and self.brush != "S":
            stroke = [(y, x) for y, x in stroke if rows[y][x] not in "SG"]
        return _changes(rows, painted(rows, stroke, self.brush))

    def pick(self, context: MdpContext, index: int) -> str:
        self.brush = list(_BRUSHES.values())[index]
        return ""

    def draw(self, context: MdpContext, width: int, height: int) -> list[Line]:
        world = context.experiment.problem
        if not isinstance(world, GridWorld):
            return super().draw(context, width, height)
        scene, inner = self.scene(context), width - 2
        # The same rows with results or without, so that no cell moves from under the mouse.
        results = [[Span(" computing…", "faint")]]
        if scene:
            results = [in_a_row([colour_legend(scene)], inner), *status_rows(scene, inner, height)]
        words = [self._palette(context, inner), *block(results, inner, 5 if height >= 24 else 3)]
        room = Room(inner, max(1, height - 2 - len(words)))
        cells, cursor = self._cells(context, world, scene), self._cursor_in(world.rows)
        maze = centred(draw_grid(cells, room, False, cursor), *room)
        title = [Span(f"Drawing a maze of {len(cells[0])} × {len(cells)}", "bold")]
        return frame(maze + words, width, height, title, _warning(world), style="accent")

    def _cells(self, context: MdpContext, world: GridWorld, scene: Scene | None) -> Cells:
        marks, cursor = landmarks(context.look), self._cursor_in(world.rows)
        cells = [[marks.get(letter, marks["."]) for letter in row] for row in world.rows]
        if scene:
            cells = MazePicture(scene).cells()
        for y, row in enumerate(cells):
            for x, cell in enumerate(row):
                token = world.rows[y][x].replace("F", ".").replace(".", "+")
                token = token if (y, x) == cursor else ""
                row[x] = cell._replace(
                    token=token, bar="", trodden=False, touch=Touch(y * len(row) + x)
                )
        return cells

    def _palette(self, context: MdpContext, width: int) -> Line:
        marks, entries = landmarks(context.look), []
        for index, (key, letter) in enumerate(_BRUSHES.items()):
            mark, name = swatch(marks[letter])
            style = "accent reverse bold" if letter == self.brush else "muted"
            entry = [mark, Span(f" {key}:{name.text.strip()}", style)]
            entries.append(restyle(entry if width > 62 else entry[1:], click=Pick(index)))
        return in_a_row(entries, width)


def _warning(world: GridWorld) -> Line:
    goals = np.array([cell == "G" for cell in world.cells])
    if world.model.reaching(goals)[world.cells.index("S")]:
        return []
    return [Span("no way leads to a goal", "warn")]
