from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.confidence import Sets
from bandit_tui.mdp.epochs import EpochMemory, InEpochs, grown
from bandit_tui.mdp.method import Setting, Situation
from bandit_tui.mdp.optimism import optimistic_plan
from bandit_tui.mdp.planning import Plan
from bandit_tui.mdp.world import World
from bandit_tui.pac.why import Why
from bandit_tui.params import param


class Mbie(InEpochs, name="mbie"):
    """Acts greedily on the best model that its confidence intervals allow. It never halts.

    A pair with n samples may pay A / sqrt(n) more than it has, and its transitions may move
    B / sqrt(n) in L1. Left out, the radii are those of interval-halting's sets. It plans again
    once some count has grown by a tenth. Strehl and Littman (2004).
    """

    short: ClassVar[str] = "MBIE"
    has_discount: ClassVar[bool] = True
    # The share by which some count must grow for a new plan. At 0 it plans at every step.
    growth: ClassVar[float] = 0.1

    reward_radius: float | None = param(None, low=0, start=0.3, help="A, on rewards from 0 to 1")
    transition_radius: float | None = param(None, low=0, start=0.1, help="B, in L1")

    def start(self, m: EpochMemory) -> None:
        super().start(m)
        m.upper, m.enough = m.values, m.table()

    def plan(self, m: EpochMemory, runs: Ints) -> Plan:
        assert m.enough is not None
        seen = m.seen.only(runs).packed()
        m.enough[:, :, runs] = grown(seen.tries, self.growth)
        (models, reward), root = seen.estimate(), np.sqrt(np.maximum(seen.tries, 1))
        richest: Floats = reward + (self.reward_radius or 0) / root
        radius: Floats = (self.transition_radius or 0) / root
        if self.reward_radius is None or self.transition_radius is None:
            sets = Sets(seen, m.setting.goal.delta)
            if self.reward_radius is None:
                richest = sets.richest
            if self.transition_radius is None:
                radius = np.sqrt(2 * sets.radius)
        richest = np.where(seen.tries > 0, richest, np.maximum(richest, 1))
        richest += m.tie_breaks[:, :, runs]
        guess = np.nan_to_num(m.values[:, runs])
        return optimistic_plan(models, richest, radius, m.setting.objective, guess)

    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        each = forecasts.plan(world, setting, runs, 8 * world.model.chain.probability.size)
        return 4 * each * forecasts.growths(setting, self.growth)

    def why(self, at: Situation) -> Why:
        move = "It follows the best policy of the best model within its confidence intervals."
        return Why(move, super().why(at).stop)
