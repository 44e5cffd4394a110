"""What a picture of a world shows at one moment, what a picture is, and what it is drawn on."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import ClassVar, NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.experiments.mdp.meanings import amounts_of, own_values
from bandit_tui.experiments.view_settings import Colours
from bandit_tui.mdp.learners.sparse_sampling import SparseSampling
from bandit_tui.mdp.method import MdpSnapshot
from bandit_tui.mdp.planner import Planner
from bandit_tui.mdp.world import World
from bandit_tui.present.watched import Watched
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.render.terminal.themes import ink


@dataclass(frozen=True, eq=False)
class Scene:
    """States are as the method sees them: under a cover, they are its cells."""

    run: Watched
    look: Look
    colours: Colours
    # Where the agent is; None if the method does not walk.
    agent: int | None = None
    # The last few states that it came through in this episode, the latest last.
    trail: tuple[int, ...] = ()
    # By state, the steps spent there in a leap that has just ended; None if it did not leap.
    leap: Floats | None = None

    @property
    def world(self) -> World:
        return self.run.world

    @property
    def now(self) -> MdpSnapshot:
        return self.run.now

    @property
    def best(self) -> Floats:
        """V* by state; NaN for a log."""
        return self.run.best

    @property
    def states(self) -> int:
        return len(self.now.known)

    @property
    def plans(self) -> bool:
        """Whether the method is a planner, which is given the model."""
        return isinstance(self.run.method, Planner)

    @property
    def grows_tree(self) -> bool:
        """Whether the method's tree is drawn in place of the world."""
        return isinstance(self.run.method, SparseSampling) and not self.run.method.memoised

    @property
    def ink(self) -> str:
        """The method's own colour."""
        return ink(self.run.slot)

    @cached_property
    def values(self) -> Floats:
        return own_values(self.now)

    @property
    def amounts(self) -> Floats:
        """By state, the number that its colour stands for."""
        return amounts_of(self.colours, self.now, self.best)

    @cached_property
    def unseen(self) -> Bools:
        """The states in which the method has taken no sample. Its action there means nothing."""
        if self.plans:
            return np.zeros(self.states, bool)
        unseen: Bools = self.now.visits == 0
        unseen[self.run.terminal] = False
        return unseen


class Room(NamedTuple):
    width: int
    height: int


class WorldPicture(ABC):
    """Draws worlds. A subclass registers itself: `class River(WorldPicture, world=RiverSwim)`.

    A world gets the picture of the nearest class among its own and its parents that `suits` it.
    """

    by_world: ClassVar[dict[type[World], list[type["WorldPicture"]]]] = {}

    def __init_subclass__(cls, world: type[World] | tuple[type[World], ...] = ()) -> None:
        for each in world if isinstance(world, tuple) else (world,):
            WorldPicture.by_world.setdefault(each, []).append(cls)

    def __init__(self, scene: Scene) -> None:
        self.scene = scene

    def suits(self) -> bool:
        """Whether it can draw this scene."""
        return True

    @abstractmethod
    def wants(self, most: Room) -> Room:
        """The room that it would fill, given at most this. Charts get what it leaves."""

    @property
    def enough_rows(self) -> int:
        """It gives up rows to a chart only while it keeps this many."""
        return 5

    @abstractmethod
    def draw(self, width: int, height: int) -> list[Line]:
        """At most this much. The view centres it, and adds the frame and the legends."""

    def legend(self) -> list[Line]:
        """An entry for each of its marks, the most needed first. The view explains the colours."""
        return []


class Sketch:
    """For our own symbols, which are one cell wide. What falls outside it is left out."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._cells = [[(" ", "")] * width for _ in range(height)]

    def put(self, x: int, y: int, *spans: Span) -> None:
        if not 0 <= y < self.height:
            return
        for span in spans:
            for character in span.text:
                if 0 <= x < self.width:
                    self._cells[y][x] = character, span.style
                x += 1

    def centre(self, x: int, y: int, *spans: Span) -> None:
        """Around column x, or as near to it as keeps the text on the sheet."""
        size = sum(len(span.text) for span in spans)
        self.put(max(0, min(x - size // 2, self.width - size)), y, *spans)

    def box(self, x: int, y: int, width: int, height: int, edges: str, style: str) -> None:
        """`edges` holds the four corners, then the level and the upright line, as in ╭╮╰╯─│."""
        level = edges[4] * (width - 2)
        self.put(x, y, Span(edges[0] + level + edges[1], style))
        self.put(x, y + height - 1, Span(edges[2] + level + edges[3], style))
        for row in range(y + 1, y + height - 1):
            self.put(x, row, Span(edges[5], style))
            self.put(x + width - 1, row, Span(edges[5], style))

    def lines(self) -> list[Line]:
        return [
            [
                Span("".join(character for character, _ in alike), style)
                for style, alike in groupby(row, key=lambda cell: cell[1])
            ]
            for row in self._cells
        ]
