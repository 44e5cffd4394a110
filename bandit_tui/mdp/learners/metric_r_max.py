import math
from collections.abc import Mapping

import numpy as np

from bandit_tui.arrays import Array, Ints
from bandit_tui.errors import InputError
from bandit_tui.mdp.known_states import transition_leverage
from bandit_tui.mdp.learners.r_max import Optimistic
from bandit_tui.mdp.method import Guarantee
from bandit_tui.mdp.setting import Setting
from bandit_tui.mdp.world import World
from bandit_tui.mdp.worlds.line import Line
from bandit_tui.params import param


class MetricRMax(Optimistic, name="metric-r-max"):
    """R-max on a continuous world: nearby states pool their samples.

    The line is covered with cells of width w, whose number is its effective size. Pooling adds
    w (LR + (T - 1) LP / 4) to the model's error, for Lipschitz constants LR and LP, so it is
    heuristic there. In a finite world each state is a cell, and it is plain R-max.
    Kakade, Kearns and Langford (2003), with cells in place of nearest neighbours.
    """

    cells: int = param(10, low=1, high=200, step=1, help="Cells in the cover of the line")

    def guarantee_in(self, world: World) -> Guarantee:
        return "heuristic" if isinstance(world, Line) and self.halt else super().guarantee_in(world)

    def check(self, world: World, setting: Setting) -> None:
        if isinstance(world, Line) and world.points < self.cells:
            raise InputError(f"{self.cells} cells need as many points on the line; raise points")

    def cover(self, world: World) -> Ints | None:
        if not isinstance(world, Line):
            return None
        return np.array((np.arange(world.points) + 0.5) / world.points * self.cells, np.intp)

    def pairs(self, world: World) -> int:
        return 2 * self.cells if isinstance(world, Line) else super().pairs(world)

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        if isinstance(world, Line):
            return max(2 * self.cells**2, setting.objective.phases * world.points)
        return super().numbers_per_run(world, setting)

    def certified_loss(self, world: World, setting: Setting) -> float:
        if not isinstance(world, Line):
            return super().certified_loss(world, setting)
        reward, transition = world.lipschitz
        pooling = (reward + transition_leverage(setting) * transition) / self.cells
        return super().certified_loss(world, setting._replace(states=self.cells)) + 2 * pooling

    def bound(self, world: World, setting: Setting) -> float:
        return math.nan if isinstance(world, Line) else super().bound(world, setting)

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        if not isinstance(world, Line):
            return super().remarks(world, setting, findings)
        cover = f"its cover has {self.cells} cells, each {1 / self.cells:.3g} wide"
        return [f"{cover}; halting on it {self.promise(world, setting)}" if self.halt else cover]
