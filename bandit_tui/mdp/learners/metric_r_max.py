import math

from bandit_tui.arrays import Array, Rng
from bandit_tui.mdp.cover import CoverWalker
from bandit_tui.mdp.knowing import leverage
from bandit_tui.mdp.learner import Setting
from bandit_tui.mdp.learners.r_max import Optimistic
from bandit_tui.mdp.simulator import Sampler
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

    def guarantee_in(self, world: World) -> str:
        return "heuristic" if isinstance(world, Line) and self.halt else self.guarantee

    def sampler(self, world: World, rng: Rng, budget: float) -> Sampler:
        if isinstance(world, Line):
            return CoverWalker(world, self.cells, rng, budget)
        return super().sampler(world, rng, budget)

    def doubt(self, world: World, setting: Setting) -> float:
        return super().doubt(
            world, setting._replace(states=self.cells) if isinstance(world, Line) else setting
        )

    def vouched(self, world: World, setting: Setting) -> float:
        reward, transition = world.lipschitz if isinstance(world, Line) else (0, 0)
        pooling = (reward + leverage(setting) * transition) / self.cells
        return super().vouched(world, setting) + 2 * pooling

    def bound(self, world: World, setting: Setting) -> float:
        return math.nan if isinstance(world, Line) else super().bound(world, setting)

    def remarks(self, world: World, setting: Setting, runs: dict[str, Array]) -> list[str]:
        if not isinstance(world, Line):
            return super().remarks(world, setting, runs)
        cover = f"effective size {self.cells}: cells {1 / self.cells:.3g} wide"
        return [cover + f", which {self.vouching(world, setting)}" * self.halt]
