"""Planning in a known model, in the world's own units.

On the learners' scale of 0 to 1, one large penalty squeezes all other rewards into the last few
digits. Here nothing is rescaled, and each state's return carries its own allowance for rounding,
which depends only on the rewards that the policy can reach from there.
"""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.errors import InputError
from bandit_tui.mdp import linear
from bandit_tui.mdp.model import NEARLY_AVERAGE, Chain, Mdp, Objective

_ROUNDING = 4 * float(np.finfo(float).eps)


class Values(NamedTuple):
    """A policy's return from each state, and how far rounding may have moved it."""

    returns: Floats
    rounding: Floats


def _less_chosen(table: Floats, actions: Ints) -> Floats:
    """Each state's row, less the entry of its chosen action."""
    return table - table[np.arange(len(table)), actions][:, None]


def bellman(chain: Chain, reward: Floats, gamma: float, later: Floats) -> tuple[Ints, Floats]:
    """The Bellman operator: max over a of R(s, a) + gamma P(s, a) . V, where V is `later`.

    It gives each state's best action, and then that maximum.
    """
    ahead = gamma * chain.expect(later)
    q = reward + ahead
    # Adding a large future can round two rewards to one number, so compare the parts as well.
    near = q.argmax(axis=1)
    actions = (_less_chosen(reward, near) + _less_chosen(ahead, near)).argmax(axis=1)
    return actions, q[np.arange(chain.states), actions]


def values_by_steps_left(chain: Chain, reward: Floats, horizon: int) -> Iterator[Values]:
    """The best policy's values with 0, 1, ... steps left, up to one short of `horizon`."""
    states = np.arange(chain.states)
    returns, size = np.zeros((2, chain.states))
    for left in range(horizon):
        yield Values(returns, _ROUNDING * np.sqrt(left) * size)
        actions, returns = bellman(chain, reward, 1, returns)
        size = (abs(reward) + chain.expect(size))[states, actions]


def gaps(chain: Chain, reward: Floats, gamma: float, later: Values) -> Floats:
    """V* - Q* for each (state, action), and exactly 0 where that may be rounding alone."""
    actions, _ = bellman(chain, reward, gamma, later.returns)
    ahead = _less_chosen(chain.expect(later.returns), actions)
    shortfall = -_less_chosen(reward, actions) - gamma * ahead
    rounding = _rounding_between(chain, later, actions, _moves_alike(chain, actions))
    return np.where(shortfall > rounding, shortfall, 0)


def _rounding_between(chain: Chain, later: Values, actions: Ints, alike: Bools) -> Floats:
    """How far rounding may have moved each action's future against the chosen one's."""
    rounding = chain.expect(later.rounding)
    both = rounding + rounding[np.arange(chain.states), actions][:, None]
    return np.where(alike, 0, both)


def evaluate(chain: Chain, reward: Floats, objective: Objective, policy: Ints) -> Values:
    """The values of a discounted policy."""
    moves, gamma = chain.under(policy[0]), objective.gamma
    paid = reward[np.arange(chain.states), policy[0]]

    def residual(returns: Floats) -> Floats:
        # Bellman's equation in differences, which keep their digits when gamma is near 1.
        rise = moves.at_successors(returns) - returns[:, None, None]
        mean_rise = np.vecdot(moves.probability, rise)[:, 0]
        return np.asarray(paid - (1 - gamma) * returns + gamma * mean_rise)

    if chain.states >= linear.LARGE:
        # A few sweeps will do if their error is slight beside every state's return.
        tolerance = 1e-14 * abs(paid).max() * objective.effective_horizon
        quick = linear.by_sweeps(moves, gamma, paid, tolerance)
        if quick is not None:
            error = abs(residual(quick)).max() * objective.effective_horizon
            if error < 1e-12 * abs(quick).min():
                return Values(quick, error + _ROUNDING * abs(quick))
    solve = linear.solver(moves, gamma)
    returns = solve(paid)
    return Values(returns + solve(residual(returns)), _ROUNDING * solve(abs(paid)))


def _moves_alike(chain: Chain, actions: Ints) -> Bools:
    """Which actions have the very transitions of the state's chosen one."""
    alike: Bools = np.arange(chain.actions) == actions[:, None]
    # In a dense world the first outcome rules out nearly all, and spares a pass over the table.
    state, action = np.nonzero((_less_chosen(chain.probability[:, :, 0], actions) == 0) & ~alike)
    own, chosen = (state, action), (state, actions[state])
    same = chain.probability[own] == chain.probability[chosen]
    if chain.successor is not None:
        same &= chain.successor[own] == chain.successor[chosen]
    alike[own] = same.all(axis=1)
    return alike


def improve(
    chain: Chain, reward: Floats, gamma: float, policy: Ints, values: Values
) -> Ints | None:
    """The policy that is greedy on this one's `values`, or None if that is no better."""
    actions = policy[0]
    ahead = _less_chosen(chain.expect(values.returns), actions)
    alike = _moves_alike(chain, actions)
    ahead[alike] = 0
    paid = _less_chosen(reward, actions)
    if (paid + gamma * ahead).max() <= 0:
        return None
    # Only what is gained beyond rounding counts, or tied actions could take turns for ever.
    gain = paid + gamma * (ahead - _rounding_between(chain, values, actions, alike))
    switch = gain.max(axis=1) > 0
    return np.where(switch, gain.argmax(axis=1), policy) if switch.any() else None


def improve_fully(
    chain: Chain, reward: Floats, objective: Objective, policy: Ints
) -> tuple[Ints, Values]:
    """Improve a discounted policy until it is optimal."""
    while True:
        values = evaluate(chain, reward, objective, policy)
        better = improve(chain, reward, objective.gamma, policy, values)
        if better is None:
            return policy, values
        policy = better


def optimum(chain: Chain, reward: Floats, objective: Objective) -> Values:
    """The values of an optimal policy."""
    if objective.horizon:
        return deque(values_by_steps_left(chain, reward, objective.horizon + 1), maxlen=1)[0]
    return best_policy(chain, reward, objective)[1]


def best_policy(
    chain: Chain, reward: Floats, objective: Objective, guess: Ints | None = None
) -> tuple[Ints, Values]:
    """An optimal discounted policy, and its values."""
    if guess is None:
        # Sweeps find a first policy: one that has heard of distant rewards.
        affordable = max(1, int(2e8 / chain.probability.size))
        returns = np.zeros(chain.states)
        for _ in range(min(2 * chain.states, affordable)):
            actions, returns = bellman(chain, reward, objective.gamma, returns)
        guess = actions[None]
    return improve_fully(chain, reward, objective, guess)


class LongRun(NamedTuple):
    """The gain g and the bias h solve g + h(s) = max over a of r(s, a) + P(s, a) . h.

    Puterman (1994), chapter 8.
    """

    gain: float
    # By state, and 0 at the first.
    bias: Floats
    # Shaped (1, state).
    policy: Ints
    # g + h(s) - r(s, a) - P(s, a) . h, and exactly 0 where that may be rounding alone.
    gaps: Floats


def _shaped(chain: Chain, reward: Floats, bias: Floats) -> Floats:
    """r(s, a) + P(s, a) . h - h(s). Every policy has the same gain with these rewards."""
    rise = chain.at_successors(bias) - bias[:, None, None]
    return np.asarray(reward + np.vecdot(chain.probability, rise))


def best_average(model: Mdp, policy: Ints | None = None) -> LongRun:
    """For the model's `excess`, from a guessed `policy`. The gain must not depend on the start.

    With a discount near 1, a state's return is about g / (1 - gamma) + h(s). Each pass solves
    that problem for what is still wrong with g and h, and so gains several digits.
    """
    chain, reward = model.chain, model.excess
    gain, bias = 0.0, np.zeros(chain.states)
    state, wrong, error = np.arange(chain.states), reward, np.inf
    while True:
        policy, (returns, _) = best_policy(chain, wrong, NEARLY_AVERAGE, policy)
        gain += float(returns[0]) / NEARLY_AVERAGE.effective_horizon
        bias = bias + (returns - returns[0])
        wrong = _shaped(chain, reward, bias) - gain
        last_error, error = error, abs(wrong[state, policy[0]]).max()
        if error >= 0.9 * last_error or error < 1e-15 * abs(gain):
            break
    sizes = abs(reward) + abs(gain) + chain.expect(abs(bias)) + abs(bias)[:, None]
    # Equal gains still differ by how their rewards were rounded before the origin came off.
    if error > 1e-14 * sizes[state, policy[0]].max() + 2 * np.spacing(abs(model.origin)):
        raise InputError(
            "the best reward per step depends on where the walk starts, even after millions of "
            "steps, so this world has no one average; set horizon or gamma"
        )
    gaps = wrong.max(axis=1, keepdims=True) - wrong
    return LongRun(gain, bias, policy, np.where(gaps > 1e-14 * sizes + 2 * error, gaps, 0))
