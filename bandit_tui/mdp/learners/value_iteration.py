import math

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.exact import bellman, improve_fully
from bandit_tui.mdp.method import Setting, Situation, refuse_endless
from bandit_tui.mdp.model import Mdp, Objective
from bandit_tui.mdp.planner import Iteration, Planner, solved_on_average
from bandit_tui.mdp.world import World
from bandit_tui.pac.why import Why

# As a share of each state's own return.
_TOLERANCE = 1e-13
# For the average reward, where no discount says how soon the limits must meet.
_MOST_RELATIVE_SWEEPS = 2000


class ValueIteration(Planner, name="value-iteration"):
    """Backs values up one step at a time, from the known model.

    Each sweep sets V(s) = max over a of R(s, a) + gamma P(s, a) . V. With a horizon T it makes T
    sweeps. With a discount it goes on until MacQueen's limits on V* meet, which can be long before
    V itself gets there. So the values that it reports come from a last check of the greedy policy
    by policy iteration. For the average reward it is relative value iteration, and ends with the
    same check. Bellman (1957); White (1963); Wiewiora (2004), section 4.
    """

    def sweep(self, model: Mdp, objective: Objective, last: Iteration) -> Iteration:
        if objective.average:
            return _relative_sweep(model, last)
        # V <- max over a of R + gamma P V. The rest of this method only decides when to stop.
        greedy, v = bellman(model.chain, model.excess, objective.gamma, last.returns)
        if objective.horizon:
            return _one_step_longer(model, objective.horizon, last, greedy, v)

        # MacQueen's limits: the later sweeps add at most `tail` times this one's change.
        change, tail = v - last.returns, objective.gamma * objective.effective_horizon
        lower, upper = v + tail * change.min(), v + tail * change.max()
        # Where some state is worth nothing, the limits never meet within a share of its value.
        error = np.minimum(upper - lower, tail * abs(change))
        settled, number = (error <= _TOLERANCE * abs(v)).all(), last.number + 1
        if not settled and number < _most_sweeps(objective) + model.chain.states:
            return Iteration(number, greedy[None], v, lower, upper)
        policy, (v, _) = improve_fully(model.chain, model.excess, objective, greedy[None])
        return Iteration(number, policy, v, lower=v, upper=v, solved=True)

    def why(self, at: Situation) -> Why:
        move = "Each sweep backs up every state's value, and so looks one step further ahead."
        goal = "its upper and lower bounds on V* have met"
        if at.horizon:
            goal = f"its sweeps have covered the horizon of {at.horizon:,}"
        return Why(
            move, f"It has stopped: {goal}." if at.now.halted else f"It goes on until {goal}."
        )

    def check(self, world: World, setting: Setting) -> None:
        sweeps = _most_sweeps(setting.objective)
        work = sweeps * (world.model.size / 100 + 1000)
        refuse_endless(work, f"it may need {sweeps:,} sweeps", "use policy-iteration")


def _one_step_longer(
    model: Mdp, horizon: int, last: Iteration, greedy: Ints, v: Floats
) -> Iteration:
    """With a horizon, each sweep's greedy actions are the policy for that many steps left."""
    policy = np.vstack([last.policy, greedy], dtype=np.int16, casting="unsafe")
    # Each step not yet backed up may pay anything from the lowest reward to the highest.
    left = horizon - len(policy)
    lower = v + left * (model.low - model.origin)
    return Iteration(len(policy), policy, v, lower, lower + left * model.span, solved=left == 0)


def _relative_sweep(model: Mdp, last: Iteration) -> Iteration:
    """For the average reward, the operator is applied to the bias h, with no discount."""
    h = np.zeros(model.chain.states) if last.bias is None else last.bias
    greedy, backed_up = bellman(model.chain, model.excess, 1, h)
    # The gain lies between the least and the most that a sweep adds to any state.
    added, number = backed_up - h, last.number + 1
    if np.ptp(added) <= 1e-9 * abs(added).max() or number >= _MOST_RELATIVE_SWEEPS:
        return solved_on_average(model, number, greedy[None])
    # Going only half way lets a periodic chain converge.
    h = h + added / 2
    lower, upper = np.full_like(h, added.min()), np.full_like(h, added.max())
    return Iteration(number, greedy[None], added, lower, upper, bias=h - h[0])


def _most_sweeps(objective: Objective) -> int:
    if objective.horizon:
        return objective.horizon
    if objective.average:
        return _MOST_RELATIVE_SWEEPS
    return math.ceil(math.log(_TOLERANCE) / math.log(max(objective.gamma, 1e-99)))
