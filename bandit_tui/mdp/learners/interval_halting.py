from typing import ClassVar, NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.confidence import Sets
from bandit_tui.mdp.method import Guarantee, Situation
from bandit_tui.mdp.model_based import Replanning, ScheduleMemory
from bandit_tui.mdp.planning import Plan, chosen, greedy
from bandit_tui.pac.why import Why


class Certificate(NamedTuple):
    optimistic: Plan
    # Its values are lower limits on those of its own policy.
    pessimistic: Plan
    # By (state, run): the most that the pessimistic policy can lose against the best.
    loss: Floats


def certify(sets: Sets, horizon: int, tie_breaks: Floats | float = 0) -> Certificate:
    """Backward induction on the upper values U, the lower values L and the loss bound G."""
    states, actions, runs = sets.tried.shape
    bold, careful = np.empty((2, horizon, states, runs), np.int16)
    upper, lower, loss = np.zeros((3, states, runs))
    barred = np.where(sets.allowed, 0, -np.inf)[:, :, None]
    r_upper, r_lower = sets.richest + barred, sets.poorest + barred
    for h in range(horizon):
        # The lowest mean of L is minus the highest mean of -L.
        next_upper, minus_next_lower, next_loss = sets.highest(np.array([upper, -lower, loss]))
        q_upper, q_lower = r_upper + next_upper, r_lower - minus_next_lower
        bold[h], upper = greedy(q_upper + tie_breaks)[0], q_upper.max(axis=1)
        careful[h], lower = greedy(q_lower)
        # If the careful action is the best, it loses what the next state does; otherwise at
        # most what another action could bring, less what it is sure of.
        own = np.arange(actions)[:, None] == careful[h][:, None]
        others = np.where(own, -np.inf, q_upper).max(axis=1) - lower
        loss = np.minimum(upper - lower, np.maximum(chosen(next_loss, careful[h]), others))
    return Certificate(Plan(bold, upper / horizon), Plan(careful, lower / horizon), loss / horizon)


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

    def replan(self, m: ScheduleMemory) -> Ints:
        live, goal = m.live, m.setting.goal
        sets = Sets(m.seen.only(live).packed(), goal.delta, m.allowed)
        bold, careful, m.gap[:, live] = certify(sets, len(m.plan), m.tie_breaks[:, :, live])
        m.answer[:, :, live], m.lower[:, live], m.upper[:, live] = *careful, bold.values
        m.values, m.margin = m.lower, goal.epsilon
        m.known = np.minimum(1, m.margin / np.maximum(m.gap, 1e-300))
        return bold.policy

    @property
    def guarantee(self) -> Guarantee:
        return "proven"

    def why(self, at: Situation) -> Why:
        move = f"In {at.here} it takes the action with the highest upper bound on its value."
        if at.now.halted:
            return Why(
                move, "It has halted: in no plausible model does its policy lose more than ε."
            )
        return Why(
            move, f"It goes on: its policy might still lose {min(at.gap, 1):.3g}, more than ε."
        )
