from functools import cached_property

import numpy as np

from bandit_tui.arrays import Ints, stream
from bandit_tui.mdp.building import Transition, from_outcomes
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import Layout, World
from bandit_tui.params import param


class DeepSea(World, name="deep-sea"):
    """Sink a row each step, to the left or right. Only going right every time finds the treasure.

    Going right costs 0.01 / size, and the treasure pays 1. Which action goes right is drawn for
    each cell, so a random walk finds it once in 2^size episodes. The cells that cannot be reached
    are left out. Osband and others (2020), the deterministic deep sea of bsuite.
    """

    size: int = param(10, low=2, high=70, step=1, help="Rows, and so the steps in an episode")
    draw: int = param(0, low=0, step=1, help="Which meanings the actions have, in every run alike")

    @property
    def end(self) -> int:
        """The terminal state, below the last row."""
        return self.size * (self.size + 1) // 2

    def state_at(self, row: int, column: int) -> int:
        if row == self.size:
            return self.end
        return row * (row + 1) // 2 + column

    @cached_property
    def rightward(self) -> Ints:
        """For each state, the action that goes right."""
        return stream(self.draw).integers(2, size=self.end)

    def build(self) -> Mdp:
        table, cost = [], 0.01 / self.size
        for row in range(self.size):
            for column in range(row + 1):
                treasure = 1 if column == self.size - 1 else 0
                left = [Transition(1, self.state_at(row + 1, max(column - 1, 0)))]
                right = [Transition(1, self.state_at(row + 1, column + 1), treasure - cost)]
                if self.rightward[self.state_at(row, column)] == 1:
                    table.append([left, right])
                else:
                    table.append([right, left])
        table.append([[Transition(1, self.end)]] * 2)
        return from_outcomes(table, 0, np.arange(self.end + 1) == self.end)

    @property
    def in_episodes(self) -> bool:
        return True

    @property
    def usual_horizon(self) -> int:
        return self.size

    @property
    def usual_budget(self) -> int:
        # Ten episodes for each cell.
        return max(5000, 5 * self.size**3)

    @property
    def usual_epsilon(self) -> float:
        # About half of what missing the treasure loses.
        return float(f"{0.5 / self.size:.1g}")

    def layout(self) -> Layout:
        grid: Layout = [[None] * self.size for _ in range(self.size + 1)]
        for row in range(self.size):
            for column in range(row + 1):
                grid[row][column] = self.state_at(row, column)
        grid[-1][0] = self.end
        return grid

    @property
    def cells(self) -> str:
        return "S" + "." * (self.end - 2) + "G."

    def arrow(self, state: int, action: int) -> str:
        if state == self.end:
            return ""
        return "↘" if action == self.rightward[state] else "↙"

    def state_name(self, state: int) -> str:
        return "end" if state == self.end else str(state)
