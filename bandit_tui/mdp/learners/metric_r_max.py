import math
from collections.abc import Mapping
from typing import Self

import numpy as np

from bandit_tui.arrays import Array, Ints
from bandit_tui.errors import InputError
from bandit_tui.mdp.known_states import transition_leverage
from bandit_tui.mdp.learners.r_max import RMaxRule
from bandit_tui.mdp.method import Batch, Guarantee, MdpRunner, Setting
from bandit_tui.mdp.world import World
from bandit_tui.mdp.worlds.line import Line
from bandit_tui.params import param


class MetricRMax(RMaxRule, name="metric-r-max"):
    """R-max on a continuous world: nearby states pool their samples.

    The line is covered with cells of width w, whose number is its effective size. Pooling adds
    w (LR + (T - 1) LP / 4) to the model's error, for Lipschitz constants LR and LP, so it is
    heuristic there, and m left out is only ln(4 cells / delta) / 2 epsilon^2. In a finite world
    each state is a cell, and it is plain R-max.
    Kakade, Kearns and Langford (2003), with cells in place of nearest neighbours.
    """

    cells: int = param(10, low=1, high=200, step=1, help="Cells in the cover of the line")

    def cover(self, world: World) -> Ints | None:
        """Each point's cell. R-max then counts and plans with cells in place of states."""
        if not isinstance(world, Line):
            return None
        return np.array((np.arange(world.points) + 0.5) / world.points * self.cells, np.intp)

    def _with_m(self, world: World, setting: Setting) -> Self:
        """No m proves anything on the line, so there m is what puts mean rewards within epsilon."""
        if self.m or not isinstance(world, Line):
            return self
        epsilon, level = setting.goal.epsilon, math.log(2 * self.pairs(world) / setting.goal.delta)
        return self.edit(m=math.ceil(min(level / (2 * max(epsilon, 1e-50) ** 2), 1e15)))

    def guarantee_in(self, world: World) -> Guarantee:
        return "heuristic" if isinstance(world, Line) and self.halt else super().guarantee_in(world)

    def check(self, world: World, setting: Setting) -> None:
        if isinstance(world, Line) and world.points < self.cells:
            raise InputError(f"{self.cells} cells need as many points on the line; raise points")
        super().check(world, setting)

    def pairs(self, world: World) -> int:
        return 2 * self.cells if isinstance(world, Line) else super().pairs(world)

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        if isinstance(world, Line):
            return max(2 * self.cells**2, setting.objective.phases * world.points)
        return super().numbers_per_run(world, setting)

    def least_samples(self, world: World, setting: Setting) -> float:
        return RMaxRule.least_samples(self._with_m(world, setting), world, setting)

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        return RMaxRule.runner(self._with_m(world, setting), world, setting, batch)

    def certified_loss(self, world: World, setting: Setting) -> float:
        if not isinstance(world, Line):
            return super().certified_loss(world, setting)
        reward, transition = world.lipschitz
        pooling = (reward + transition_leverage(setting) * transition) / self.cells
        method, on_cells = self._with_m(world, setting), setting._replace(states=self.cells)
        return RMaxRule.certified_loss(method, world, on_cells) + 2 * pooling

    def bound(self, world: World, setting: Setting) -> float:
        return math.nan if isinstance(world, Line) else super().bound(world, setting)

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        if not isinstance(world, Line):
            return super().remarks(world, setting, findings)
        cover = f"its cover has {self.cells} cells, each {1 / self.cells:.3g} wide"
        cover += f", and m is {self._with_m(world, setting).m:,}"
        return [f"{cover}; halting on it {self.promise(world, setting)}" if self.halt else cover]
