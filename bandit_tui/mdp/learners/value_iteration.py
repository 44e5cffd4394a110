import math

import numpy as np

from bandit_tui.mdp.exact import backup, improve_fully
from bandit_tui.mdp.method import Setting, Situation, refuse_endless
from bandit_tui.mdp.model import Mdp, Objective
from bandit_tui.mdp.planner import Iteration, Planner, solved_on_average
from bandit_tui.mdp.world import World
from bandit_tui.pac.why import Why

# As a share of each state's own return.
_TOLERANCE = 1e-13
# For the average reward, where no discount says how soon the limits must meet.
_MOST_RELATIVE_SWEEPS = 2000


def _most_sweeps(objective: Objective) -> int:
    if objective.horizon:
        return objective.horizon
    if objective.average:
        return _MOST_RELATIVE_SWEEPS
    return math.ceil(math.log(_TOLERANCE) / math.log(max(objective.gamma, 1e-99)))


class ValueIteration(Planner, name="value-iteration"):
    """Backs values up one step at a time, from the known model.

    W(s) = max over a of R(s, a) + gamma P(s, a) . W. With a horizon T it makes T sweeps. With a
    discount it goes on until MacQueen's limits on V* meet, not merely until the policy settles,
    and then checks the greedy policy by policy iteration, which removes what error is left.
    For the average reward it is relative value iteration, and ends with the same check.
    Bellman (1957); White (1963); Wiewiora (2004), section 4.
    """

    def check(self, world: World, setting: Setting) -> None:
        sweeps = _most_sweeps(setting.objective)
        work = sweeps * (world.model.chain.probability.size / 100 + 1000)
        refuse_endless(work, f"it may need {sweeps:,} sweeps", "use policy-iteration")

    def sweep(self, model: Mdp, objective: Objective, last: Iteration) -> Iteration:
        if objective.average:
            return self._relative_sweep(model, last)
        actions, returns = backup(model.chain, model.excess, objective.gamma, last.returns)
        number = last.number + 1
        if objective.horizon:
            # Each step not yet backed up may pay anything from the lowest reward to the highest.
            left = objective.horizon - number
            lower = returns + left * (model.low - model.origin)
            rows = np.vstack([last.policy, actions], dtype=np.int16, casting="unsafe")
            return Iteration(number, rows, returns, lower, lower + left * model.span, left == 0)
        change, tail = returns - last.returns, objective.gamma * objective.effective_horizon
        lower, upper = returns + tail * change.min(), returns + tail * change.max()
        # Where some state is worth nothing, the limits never meet within a share of its return.
        to_come = np.minimum(upper - lower, tail * abs(change))
        converged = (to_come <= _TOLERANCE * abs(returns)).all()
        if not converged and number < _most_sweeps(objective) + model.chain.states:
            return Iteration(number, actions[None], returns, lower, upper)
        policy, (returns, _) = improve_fully(model.chain, model.excess, objective, actions[None])
        return Iteration(number, policy, returns, returns, returns, solved=True)

    def _relative_sweep(self, model: Mdp, last: Iteration) -> Iteration:
        bias = np.zeros(model.chain.states) if last.bias is None else last.bias
        actions, backed_up = backup(model.chain, model.excess, 1, bias)
        # The gain lies between the least and the most that a backup adds to any state.
        added, number = backed_up - bias, last.number + 1
        if np.ptp(added) <= 1e-9 * abs(added).max() or number >= _MOST_RELATIVE_SWEEPS:
            return solved_on_average(model, number, actions[None])
        # Going only half way lets a periodic chain converge.
        bias = bias + added / 2
        lower, upper = np.full_like(bias, added.min()), np.full_like(bias, added.max())
        return Iteration(number, actions[None], added, lower, upper, bias=bias - bias[0])

    def why(self, at: Situation) -> Why:
        move = "Each sweep backs up every state's value, and so looks one step further ahead."
        goal = "its upper and lower bounds on V* have met"
        if at.horizon:
            goal = f"its sweeps have covered the horizon of {at.horizon:,}"
        return Why(
            move, f"It has stopped: {goal}." if at.now.halted else f"It goes on until {goal}."
        )
