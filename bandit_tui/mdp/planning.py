"""Dynamic programming in many runs' models at once. The last axis of every array is the run.

Values are normalised: a constant reward of 1 is worth 1. Planners and V* use exact.py.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints, sum_by
from bandit_tui.mdp import linear
from bandit_tui.mdp.model import NEARLY_AVERAGE, Chain, Objective

# A smaller gain may be rounding, and switching for it can go round in circles.
_REAL_GAIN = 1e-13
# With so few outcomes, it does not pay to split the states into bands.
_NARROW = 8


def pack(table: Floats, successor: Ints | None, widest: float) -> tuple[Floats, Ints | None]:
    """A table by (state, action, outcome, run) without the next states that no run has met.

    In a large world, a pair's few samples reach few of the states that it could. The table comes
    with its new successors, or as it was if some pair has met more than `widest` states.
    """
    states, actions, _, runs = table.shape
    if successor is not None or states < linear.LARGE:
        return table, successor
    met = np.flatnonzero((table != 0).any(axis=3))
    sizes = np.diff(met.searchsorted(np.arange(states * actions + 1) * states))
    width = max(1, int(sizes.max()))
    if width > widest:
        return table, None
    # Each pair's outcomes move to the front of its row. The rest stay in place, with no chance.
    pair, next_state = np.divmod(met, states)
    outcome = np.arange(len(met)) - (sizes.cumsum() - sizes)[pair]
    places = pair * width + outcome
    packed = np.zeros((states * actions * width, runs))
    packed[places] = table.reshape(-1, runs)[met]
    successor = np.arange(states).repeat(actions * width)
    successor[places] = next_state
    return packed.reshape(states, actions, width, runs), successor.reshape(states, actions, width)


class Models(NamedTuple):
    """A Chain for each run: `probability` is shaped (state, action, outcome, run).

    Where a row sums to less than 1, the rest ends the process. If all runs share one chain, the
    last axis may have length 1.
    """

    probability: Floats
    successor: Ints | None = None

    def only(self, runs: Ints) -> "Models":
        """These runs' models, to plan in. They may share this one's table."""
        if np.array_equal(runs, np.arange(self.probability.shape[3])):
            return self
        return Models(self.probability.take(runs, axis=3), self.successor)

    def packed(self) -> "Models":
        """The same models, packed if that makes `expect` quicker than a dense product."""
        return Models(*pack(self.probability, self.successor, widest=len(self.probability) / 10))

    def bands(self) -> list[tuple[Ints | slice, "Models"]]:
        """Groups of states with about as many outcomes, each cut down to the outcomes it has.

        Work on every outcome is then not set by the few states that were visited most.
        """
        states, _, outcomes, _ = self.probability.shape
        if self.successor is None or states < linear.LARGE or outcomes <= _NARROW:
            return [(slice(None), self)]
        used = (self.probability != 0).any(axis=(1, 3))
        widths = np.where(used, np.arange(1, outcomes + 1), 1).max(axis=1)
        ranks = np.ceil(np.log2(widths))
        bands: list[tuple[Ints | slice, Models]] = []
        for rank in np.unique(ranks):
            rows = np.flatnonzero(ranks == rank)
            width = widths[rows].max()
            band = Models(self.probability[rows, :, :width], self.successor[rows, :, :width])
            bands.append((rows, band))
        return bands

    def at_successors(self, values: Floats) -> Floats:
        """Values shaped (..., state, run), as (..., state, action, outcome, run)."""
        if self.successor is None:
            return values[..., None, None, :, :]
        return values.take(self.successor, axis=-2)

    def expect(self, values: Floats) -> Floats:
        """The mean of `values` at the next state, shaped (state, action, run)."""
        states, actions, outcomes, runs = self.probability.shape
        if self.successor is not None:
            next_values = self.at_successors(values)
            return np.asarray(np.einsum("sakr,sakr->sar", self.probability, next_values))
        if runs == 1:
            return (self.probability.reshape(-1, outcomes) @ values).reshape(states, actions, -1)
        return np.asarray(np.einsum("sakr,kr->sar", self.probability, values))


class Plan(NamedTuple):
    """`policy[h - 1, s, r]` is the action with h steps left. A discounted policy has one row."""

    policy: Ints
    values: Floats


def greedy(q: Floats) -> tuple[Ints, Floats]:
    """From Q shaped (state, action, run): each state's first best action, and its value."""
    if q.shape[2] < 8:
        first = q.argmax(axis=1)
        # With many states, looking the best values up is quicker than searching for them again.
        if len(q) >= linear.LARGE:
            return first, chosen(q, first)
        return first, np.maximum.reduce(q, axis=1)
    # numpy's argmax is slow on a middle axis; a maximum over small integers is not.
    best, actions = np.maximum.reduce(q, axis=1), q.shape[1]
    countdown = np.arange(actions - 1, -1, -1, dtype=np.int16)[:, None]
    return actions - 1 - np.maximum.reduce((q == best[:, None]) * countdown, axis=1), best


def chosen(q: Floats, actions: Ints) -> Floats:
    """From a table shaped (state, action, run), the entries of each state's own action."""
    states, _, runs = q.shape
    return q[np.arange(states)[:, None], actions, np.arange(runs)]


def backward(q_values: Callable[[Floats], Floats], shape: tuple[int, ...], horizon: int) -> Plan:
    """Backward induction. `q_values` turns the next step's V, by (state, run), into Q."""
    policy, returns = np.empty((horizon, *shape), np.int16), np.zeros(shape)
    for row in range(horizon):
        policy[row], returns = greedy(q_values(returns))
    return Plan(policy, returns / horizon)


def evaluate(models: Models, reward: Floats, objective: Objective, policy: Ints) -> Floats:
    """A policy's values. `reward` is (state, action, run), perhaps with the policy's rows first."""
    phases, states, runs = policy.shape
    reward = np.broadcast_to(reward, (phases, states, models.probability.shape[1], runs))
    if objective.horizon:
        returns = np.zeros((states, runs))
        for paid, actions in zip(reward, policy, strict=True):
            returns = chosen(paid + models.expect(returns), actions)
        return returns / objective.horizon
    if objective.average:
        objective = NEARLY_AVERAGE
    paid = chosen(reward[0], policy[0]) / objective.effective_horizon
    return discounted_returns(models, paid[:, :, None], objective.gamma, policy[0])[:, :, 0]


def discounted_returns(models: Models, paid: Floats, gamma: float, actions: Ints) -> Floats:
    """The returns of several kinds of pay at once. Both are shaped (state, run, kind)."""
    states, runs = actions.shape
    every = np.broadcast_to(models.probability, (*models.probability.shape[:3], runs))
    state, run = np.arange(states), np.arange(runs)[:, None]
    if states < linear.LARGE:
        # Shaped (run, state, outcome).
        probability = every[state, actions.T, :, run]
        if models.successor is not None:
            successor = models.successor[state, actions.T]
            places = ((run * states + state)[:, :, None] * states + successor).ravel()
            probability = sum_by(places, probability, (runs, states, states))
        system = np.eye(states) - gamma * probability
        return np.asarray(np.linalg.solve(system, paid.swapaxes(0, 1)).swapaxes(0, 1), float)
    values = np.empty(paid.shape)
    for r in range(runs):
        moves = Chain(every[..., r], models.successor).under(actions[:, r])
        values[:, r] = linear.returns_of(moves, gamma, paid[:, r], _REAL_GAIN / 10)
    return values


def solve(models: Models, reward: Floats, objective: Objective, guess: Ints | None = None) -> Plan:
    """An optimal policy and its values, for rewards shaped (state, action, run)."""
    if objective.horizon:
        shape = reward[:, 0].shape
        return backward(lambda later: reward + models.expect(later), shape, objective.horizon)
    if objective.average:
        objective = NEARLY_AVERAGE
    actions = greedy(reward)[0] if guess is None else guess[0]
    # With a discount very near 1, rounding can make tied actions take turns for ever.
    for _ in range(100 + len(reward)):
        values = evaluate(models, reward, objective, actions[None])
        q = reward / objective.effective_horizon + objective.gamma * models.expect(values)
        better, best = greedy(q)
        switch = best - chosen(q, actions) > _REAL_GAIN
        if not switch.any():
            break
        actions = np.where(switch, better, actions)
    return Plan(actions[None], values)
