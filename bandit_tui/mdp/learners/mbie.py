from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.confidence import Sets
from bandit_tui.mdp.method import Situation
from bandit_tui.mdp.optimism import optimistic_plan
from bandit_tui.mdp.replanning import Replanning, ScheduleMemory
from bandit_tui.pac.why import Why
from bandit_tui.params import param


class Mbie(Replanning, name="mbie"):
    """Acts greedily on the best model that its confidence intervals allow. It never halts.

    A pair with n samples may pay A / sqrt(n) more than it has, and its transitions may move
    B / sqrt(n) in L1. Left out, the radii are those of interval-halting's sets.
    Strehl and Littman (2004).
    """

    short: ClassVar[str] = "MBIE"
    has_discount: ClassVar[bool] = True

    reward_radius: float | None = param(None, low=0, start=0.3, help="A, on rewards from 0 to 1")
    transition_radius: float | None = param(None, low=0, start=0.1, help="B, in L1")

    def growth(self, m: ScheduleMemory) -> float:
        return 0.03 if m.t < 5000 else 0.1

    def replan(self, m: ScheduleMemory) -> Ints:
        seen = m.seen.only(m.live).packed()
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
        richest += m.tie_breaks[:, :, m.live]
        guess = np.nan_to_num(m.values[:, m.live])
        policy, values = optimistic_plan(models, richest, radius, m.setting.objective, guess)
        m.answer[:, :, m.live], m.values[:, m.live], m.upper = policy, values, m.values
        return policy

    def why(self, at: Situation) -> Why:
        move = "It follows the best policy of the best model within its confidence intervals."
        return Why(move, super().why(at).stop)
