from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Ints
from bandit_tui.mdp.exact import bellman, evaluate, improve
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
            return self._sweep_on_average(model, last)
        policy = last.policy if last.number else _first_policy(model, objective.gamma)
        values = evaluate(model.chain, model.excess, objective, policy)
        better = improve(model.chain, model.excess, objective.gamma, policy, values)
        v, number = values.returns, last.number + 1
        if better is None:
            return Iteration(number, policy, v, lower=v, upper=v, solved=True)
        return Iteration(number, better, v, lower=v, upper=np.full_like(v, np.nan))

    def _sweep_on_average(self, model: Mdp, last: Iteration) -> Iteration:
        sweep = self.sweep(model, NEARLY_AVERAGE, last)
        if sweep.solved:
            return solved_on_average(model, sweep.number, sweep.policy)
        gains = sweep.returns / NEARLY_AVERAGE.effective_horizon
        return sweep._replace(returns=gains, lower=gains)

    def why(self, at: Situation) -> Why:
        move = "It evaluates its policy exactly, then makes it greedy on those values."
        if at.now.halted:
            return Why(
                move, "It has stopped: no change of action improves the policy, so it is optimal."
            )
        return Why(move, "It goes on until no change of action improves the policy.")


def _first_policy(model: Mdp, gamma: float) -> Ints:
    """The best first action if only two steps were left."""
    actions, _ = bellman(model.chain, model.excess, gamma, model.excess.max(axis=1))
    return actions[None]
