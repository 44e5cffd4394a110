from typing import ClassVar

import numpy as np

from bandit_tui.mdp.exact import backup, improve
from bandit_tui.mdp.method import Situation
from bandit_tui.mdp.model import NEARLY_AVERAGE, Mdp, Objective
from bandit_tui.mdp.planner import Iteration, Planner, solved_on_average
from bandit_tui.pac.why import Why


class PolicyIteration(Planner, name="policy-iteration"):
    """Evaluates a policy exactly and improves it, until nothing changes.

    An action is switched only for a gain above rounding error, since otherwise tied actions can
    take turns for ever. It has no T-step form. For the average reward it ranks policies with a
    discount very near 1, and then solves for the gain and the bias exactly. Howard (1960);
    Blackwell (1962); Wiewiora (2004), section 4.
    """

    has_horizon: ClassVar[bool] = False
    unit: ClassVar[str] = "policy"

    def sweep(self, model: Mdp, objective: Objective, last: Iteration) -> Iteration:
        if objective.average:
            sweep = self.sweep(model, NEARLY_AVERAGE, last)
            if sweep.solved:
                return solved_on_average(model, sweep.number, sweep.policy)
            gains = sweep.returns / NEARLY_AVERAGE.effective_horizon
            return sweep._replace(returns=gains, lower=gains)
        policy = last.policy
        if not last.number:
            best_rewards = model.excess.max(axis=1)
            policy = backup(model.chain, model.excess, objective.gamma, best_rewards)[0][None]
        (returns, _), better = improve(model.chain, model.excess, objective, policy)
        if better is None:
            return Iteration(last.number + 1, policy, returns, returns, returns, solved=True)
        return Iteration(last.number + 1, better, returns, returns, np.full_like(returns, np.nan))

    def why(self, at: Situation) -> Why:
        move = "It evaluates its policy exactly, then makes it greedy on those values."
        if at.now.halted:
            return Why(
                move, "It has stopped: no change of action improves the policy, so it is optimal."
            )
        return Why(move, "It goes on until no change of action improves the policy.")
