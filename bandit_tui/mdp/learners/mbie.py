from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.confidence import Sets, optimistic_plan
from bandit_tui.mdp.epochs import EpochMemory, InEpochs
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.planning import Plan
from bandit_tui.mdp.world import World
from bandit_tui.params import param


class Mbie(InEpochs, name="mbie"):
    """Acts greedily on the best model that its confidence intervals allow. It never halts.

    A pair with n samples may pay A / sqrt(n) more than it has, and its transitions may move
    B / sqrt(n) in L1. Left out, the radii are those of interval-halting's sets. It plans again
    once some count has grown by a tenth. Strehl and Littman (2004).
    """

    short: ClassVar[str] = "MBIE"
    has_discount: ClassVar[bool] = True
    growth: ClassVar[float] = 0.1

    reward_radius: float | None = param(None, low=0, start=0.3, help="A, on rewards from 0 to 1")
    transition_radius: float | None = param(None, low=0, start=0.1, help="B, in L1")

    def start(self, m: EpochMemory) -> None:
        super().start(m)
        m.upper = m.values

    def plan(self, m: EpochMemory, runs: Ints) -> Plan:
        seen = m.seen.only(runs).packed()
        p_hat, r_hat = seen.estimate()
        r_upper, p_radius = self._intervals(seen, r_hat, m.setting.goal.delta)
        r_upper = np.where(seen.tries > 0, r_upper, np.maximum(r_upper, 1))
        r_upper += m.tie_breaks[:, :, runs]
        return optimistic_plan(p_hat, r_upper, p_radius, m.setting.objective, m.values[:, runs])

    def _intervals(self, seen: Experience, r_hat: Floats, delta: float) -> tuple[Floats, Floats]:
        """The most that each pair may pay, and how far its transitions may move in L1."""
        a, b, n = self.reward_radius, self.transition_radius, np.maximum(seen.tries, 1)
        if a is not None and b is not None:
            return r_hat + a / np.sqrt(n), b / np.sqrt(n)
        sets = Sets(seen, delta)
        r_upper = sets.richest if a is None else r_hat + a / np.sqrt(n)
        # Pinsker's inequality turns a radius in KL into one in L1.
        return r_upper, np.sqrt(2 * sets.radius) if b is None else b / np.sqrt(n)

    why_it_moves = "It follows the best policy of the best model within its confidence intervals."

    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        each = forecasts.plan(world, setting, runs, 8 * world.model.size)
        return 4 * each * forecasts.growths(setting, self.growth)
