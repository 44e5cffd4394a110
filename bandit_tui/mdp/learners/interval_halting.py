from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Ints
from bandit_tui.mdp.confidence import Sets
from bandit_tui.mdp.method import Guarantee, Situation
from bandit_tui.mdp.model_based import Replanning, ScheduleMemory
from bandit_tui.pac.why import Why


class IntervalHalting(Replanning, name="interval-halting"):
    """Explores by upper confidence limits, and halts when its careful policy can lose little.

    KL confidence sets give U >= V*, and L <= the value of the policy that is greedy on L. It
    follows the policy that is greedy on U. It returns L's once G <= epsilon, where G <= U - L
    bounds that policy's loss and counts only what another action could gain. It plans, and tests
    G, whenever its steps have grown by 5%. This is the method that Wiewiora (2004), section 9.1,
    hopes for, after Strehl and Littman (2004). Its proof is our own and has not been peer-reviewed.
    """

    gap_name: ClassVar[str] = "loss bound G"
    growth: ClassVar[float] = 0.05

    @property
    def guarantee(self) -> Guarantee:
        return "proven"

    def replan(self, m: ScheduleMemory) -> Ints:
        live, goal = m.live, m.setting.goal
        sets = Sets(m.seen.only(live).packed(), goal.delta, m.allowed)
        bold, careful, m.gap[:, live] = sets.certificate(len(m.plan), m.tie_breaks[:, :, live])
        m.answer[:, :, live], m.lower[:, live], m.upper[:, live] = *careful, bold.values
        m.values, m.margin = m.lower, goal.epsilon
        m.known = np.minimum(1, m.margin / np.maximum(m.gap, 1e-300))
        return bold.policy

    def why(self, at: Situation) -> Why:
        move = f"In {at.here} it takes the action with the highest upper bound on its value."
        if at.now.halted:
            return Why(
                move, "It has halted: in no plausible model does its policy lose more than ε."
            )
        return Why(
            move, f"It goes on: its policy might still lose {min(at.gap, 1):.3g}, more than ε."
        )
