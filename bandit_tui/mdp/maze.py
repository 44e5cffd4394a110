"""Worlds drawn as rows of letters, in which the agent moves left, down, right or up."""

from abc import abstractmethod
from functools import cached_property
from itertools import count

import numpy as np

from bandit_tui.mdp.building import Transition, check_size, from_outcomes
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import Layout, World

# How each action changes the row and the column.
_MOVES = (0, -1), (1, 0), (0, 1), (-1, 0)


def maze_budget(states: int) -> int:
    """Steps in which news of a distant goal can travel back to the start."""
    return max(20_000, 400 * states)


class Maze(World):
    arrows = "←↓→↑"

    @property
    @abstractmethod
    def rows(self) -> list[str]:
        """The drawing, in which # is a wall and every other letter is a state."""

    @abstractmethod
    def outcomes(self, state: int, action: int) -> list[Transition]: ...

    @abstractmethod
    def is_terminal(self, cell: str) -> bool: ...

    @cached_property
    def cells(self) -> str:
        return "".join(self.rows).replace("#", "")

    def layout(self) -> Layout:
        states = count()
        return [[None if cell == "#" else next(states) for cell in row] for row in self.rows]

    @cached_property
    def neighbours(self) -> list[list[int]]:
        """By state and action: the state on that side, or the same one if a wall is there."""
        places = {}
        for y, row in enumerate(self.layout()):
            for x, state in enumerate(row):
                if state is not None:
                    places[y, x] = state
        return [
            [places.get((y + down, x + right), state) for down, right in _MOVES]
            for (y, x), state in places.items()
        ]

    def build(self) -> Mdp:
        states = len(self.cells)
        check_size(states, 4)
        table = [[self.outcomes(state, action) for action in range(4)] for state in range(states)]
        terminal = np.array([self.is_terminal(cell) for cell in self.cells])
        return from_outcomes(table, self.cells.index("S"), terminal)

    @property
    def in_episodes(self) -> bool:
        return True

    @property
    def usual_horizon(self) -> int:
        """Three times the way to the farthest goal, to allow for slips."""
        distance = {self.cells.index("S"): 0}
        queue = list(distance)
        for state in queue:
            if self.is_terminal(self.cells[state]):
                continue
            for neighbour in self.neighbours[state]:
                if neighbour not in distance:
                    distance[neighbour] = distance[state] + 1
                    queue.append(neighbour)
        to_goals = [steps for state, steps in distance.items() if self.cells[state] == "G"]
        return max(20, 3 * max(to_goals, default=0))

    @property
    def usual_budget(self) -> int:
        return maze_budget(len(self.cells))

    def state_name(self, state: int) -> str:
        cell = self.cells[state]
        return str(state) if cell in ".F" else f"{state} {cell}"
