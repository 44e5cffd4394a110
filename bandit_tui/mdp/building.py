"""Checks a model's numbers, and makes an Mdp of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.arrays import Array, Bools, Floats, Ints
from bandit_tui.errors import InputError
from bandit_tui.mdp.model import Chain, Mdp

MAX_STATES = 2500
MAX_ENTRIES = 40_000_000


def check_size(states: int, actions: int) -> None:
    if states > MAX_STATES or states * states * actions > MAX_ENTRIES:
        raise InputError(
            f"{states:,} states and {actions:,} actions are past the limits of {MAX_STATES:,} "
            f"states and {MAX_ENTRIES:,} (state, action, next state) entries"
        )


class Transition(NamedTuple):
    """One thing that may come of an action."""

    probability: float
    next_state: int
    reward: float = 0.0


def make_mdp(
    transitions: ArrayLike, rewards: ArrayLike, start: ArrayLike = 0, terminal: ArrayLike = ()
) -> Mdp:
    """A model from lists or arrays: transitions[s][a][s'], and rewards[s][a] or rewards[s][a][s'].

    `start` is a state, or a probability for each. `terminal` lists the states that end an episode.
    A row of zeros, or a reward of minus infinity, bars that action in that state.
    """
    moves = _array("transitions", transitions)
    _check_shape(moves)
    ends = _terminal_flags(np.asarray(terminal), len(moves))
    return build(moves, _array("rewards", rewards), _array("start", start), ends)


def _array(name: str, table: ArrayLike) -> Floats:
    try:
        return np.asarray(table, float)
    except (ValueError, TypeError):
        raise InputError(f"{name} must hold only numbers, in rows of equal length") from None


def _terminal_flags(given: Array, states: int) -> Bools:
    if given.dtype == bool and given.shape == (states,):
        return given
    listed = given.dtype.kind in "iuf" and given.ndim <= 1
    if not listed or not np.isin(given, np.arange(states)).all():
        raise InputError(
            f"terminal must list states from 0 to {states - 1}, or give true or false for each"
        )
    if given.size == states and given.max() <= 1:
        # Not every state can be terminal, so these are flags.
        return given.astype(bool)
    return np.isin(np.arange(states), given)


def _check_shape(transitions: Floats) -> None:
    shape = transitions.shape
    if len(shape) != 3 or shape[0] != shape[2] or not transitions.size:
        raise InputError(f"transitions must be shaped [state][action][next state], not {shape}")
    check_size(*shape[:2])


def from_outcomes(
    table: Sequence[Sequence[Sequence[Transition]]],
    start: int | Array = 0,
    terminal: Bools | None = None,
) -> Mdp:
    """From table[s][a], a list of outcomes. Those that lead to one state are merged."""
    states, actions = len(table), len(table[0])
    check_size(states, actions)
    merged = [_merged(outcomes) for row in table for outcomes in row]
    most = max(1, *map(len, merged))
    numbers: list[float] = []
    for outcomes in merged:
        for outcome in outcomes + [Transition(0, 0)] * (most - len(outcomes)):
            numbers += outcome
    columns = np.array(numbers, float).reshape(-1, 3).T
    probability, successor, paid = columns.reshape(3, states, -1, most)
    if ((paid == paid[:, :, :1]) | (probability == 0)).all():
        paid = paid[:, :, :1]
    return from_successors(probability, successor.astype(np.intp), paid, start, terminal)


def _merged(outcomes: Sequence[Transition]) -> list[Transition]:
    """In order of next state, one for each, with the mean of their rewards."""
    by_state: dict[int, Transition] = {}
    for outcome in outcomes:
        probability, state, reward = outcome
        if probability == 0:
            continue
        if state in by_state:
            earlier = by_state[state]
            total = probability + earlier.probability
            reward += (earlier.reward - reward) * earlier.probability / total
            outcome = Transition(total, state, reward)
        by_state[state] = outcome
    return [by_state[state] for state in sorted(by_state)]


def from_successors(
    probability: Floats,
    successor: Ints,
    paid: Floats,
    start: int | Array = 0,
    terminal: Bools | None = None,
) -> Mdp:
    """From tables by (state, action, outcome), with no next state twice in a row of them."""
    chain = Chain(probability, successor)
    if probability.shape[2] <= chain.states // 2:
        return assemble(chain, paid, start, terminal)
    # Where most states can follow, a full table is quicker.
    if paid.shape[2] > 1:
        paid = Chain(np.where(probability > 0, paid, 0), successor).dense()
    return assemble(Chain(chain.dense()), paid, start, terminal)


def build(
    transitions: Floats, rewards: Floats, start: int | Array = 0, terminal: Bools | None = None
) -> Mdp:
    """As `make_mdp`, from arrays."""
    _check_shape(transitions)
    shape = transitions.shape
    if rewards.shape not in (shape, shape[:2]):
        raise InputError(f"rewards must be shaped {shape[:2]} or {shape}, not {rewards.shape}")
    paid = rewards.reshape(*shape[:2], -1)
    most = max(1, int(np.count_nonzero(transitions, axis=2).max()))
    if most > shape[0] // 2:
        return assemble(Chain(transitions), paid, start, terminal)
    # With few successors, only those are kept.
    successor = np.argsort(transitions == 0, axis=2, kind="stable")[:, :, :most].copy()
    if paid.shape[2] > 1:
        paid = np.take_along_axis(paid, successor, 2)
    chain = Chain(np.take_along_axis(transitions, successor, 2), successor)
    return assemble(chain, paid, start, terminal)


def assemble(
    chain: Chain, paid: Floats, start: int | Array = 0, terminal: Bools | None = None
) -> Mdp:
    """From a chain whose outcomes lead to distinct states, and what each outcome pays."""
    states = np.arange(chain.states)
    ends = np.zeros(chain.states, bool) if terminal is None else terminal
    probability, paid = chain.probability.astype(float), paid.astype(float)
    successor = None if chain.successor is None else chain.successor.astype(np.intp)
    probability[ends], paid[ends] = 0, 0
    if successor is None:
        probability[ends, :, states[ends]] = 1
    else:
        probability[ends, :, 0], successor[ends] = 1, states[ends, None, None]
    if paid.shape[2] > 1:
        paid[probability == 0] = 0
    barred = np.asarray(~probability.any(axis=2) | np.isneginf(paid).any(axis=2))
    _check(probability, paid, barred)
    # A barred action becomes a copy of an allowed one, so no method needs to know of it.
    first_allowed = barred.argmin(axis=1)[:, None]
    stand_in = np.where(barred, first_allowed, np.arange(chain.actions))
    state, action = barred.nonzero()
    for table in (probability, paid, successor):
        if table is not None:
            table[state, action] = table[state, stand_in[state, action]]
    probability /= probability.sum(axis=2, keepdims=True)
    low, high = _reward_range(paid if paid.shape[2] == 1 else paid[probability > 0])
    chances = _start_chances(start, chain.states)
    if (chances[ends] > 0).any():
        raise InputError(f"state {(chances * ends).argmax()} is both a start and terminal")
    return Mdp(Chain(probability, successor), paid, chances, ends, stand_in, low, high)


def _check(probability: Floats, paid: Floats, barred: Bools) -> None:
    if barred.all(axis=1).any():
        state = barred.all(axis=1).argmax()
        raise InputError(f"state {state} has no allowed action; give it one, or make it terminal")
    sums = probability.sum(axis=2)
    for sound, cause in (
        (probability.min(axis=2) >= 0, "a transition probability is negative or not a number"),
        (abs(sums - 1) <= 1e-5, "transitions sum to {:.6g}, and must sum to 1"),
        (abs(paid).max(axis=2) <= 1e12, "a reward is not a number within ±1e12"),
    ):
        if not (sound | barred).all():
            state, action = np.argwhere(~sound & ~barred)[0]
            raise InputError(f"state {state}, action {action}: {cause.format(sums[state, action])}")


def _reward_range(rewards: Floats) -> tuple[float, float]:
    low, high = float(rewards.min()), float(rewards.max())
    if low >= 0 and high <= 1:
        return 0, 1
    if low == high:
        return min(low, 0), max(high, 0)
    return low, high


def _start_chances(start: int | Array, states: int) -> Floats:
    given = np.asarray(start, float)
    if given.ndim == 0 and 0 <= given < states and given % 1 == 0:
        return np.array(np.arange(states) == given, float)
    if given.shape == (states,) and given.min() >= 0 and abs(given.sum() - 1) <= 1e-5:
        return np.asarray(given / given.sum())
    raise InputError(f"start must be a state from 0 to {states - 1}, or a probability for each")
