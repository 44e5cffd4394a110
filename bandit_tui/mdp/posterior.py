"""Models drawn from Dirichlet(1/S) transitions and Beta(1, 1) rewards, given what was seen."""

from collections.abc import Callable

import numpy as np

from bandit_tui.arrays import Floats, Rng
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.planning import Models
from bandit_tui.mdp.world import World

# After so many random breaks, a hundred-thousandth or so of a stick is left.
_PIECES = 16
# From this many states, breaking a stick is quicker than drawing a number for every next state.
MANY_STATES = 2 * _PIECES


def draw_rewards(seen: Experience, rng: Rng) -> Floats:
    """A reward r counts as r of a success and 1 - r of a failure."""
    return rng.beta(1 + seen.earned, 1 + np.maximum(seen.tries - seen.earned, 0))


def draw_transitions(seen: Experience, rng: Rng) -> Models:
    # A draw can underflow to 0, which a whole row must not.
    weights = rng.standard_gamma(seen.dense_counts() + 1 / len(seen.tries)) + 1e-300
    return Models(weights / weights.sum(axis=2, keepdims=True))


def draw_expectation(seen: Experience, rng: Rng) -> Callable[[Floats], Floats]:
    """The `expect` of drawn transitions, which is all that a T-step plan needs of them.

    With many states, the prior's part is a stick of Gamma(1) length. It is broken at random again
    and again, and each piece goes to a random state. Sethuraman (1994).
    """
    states, actions, runs = seen.tries.shape
    seen = seen.packed()
    if states < MANY_STATES or seen.successor is None:
        return draw_transitions(seen, rng).expect
    # Only large worlds need scipy, which is slow to import.
    from scipy import sparse

    # Here each (state, action, run) is a row: first what was seen, and then the pieces.
    outcomes = seen.counts.shape[2]
    weights = np.empty((states, actions, runs, outcomes + _PIECES))
    weights[..., :outcomes] = rng.standard_gamma(seen.counts).swapaxes(2, 3)
    left = rng.random((_PIECES, states, actions, runs))
    left[0] = rng.standard_exponential(left[0].shape)
    for piece in range(1, _PIECES):
        left[piece] *= left[piece - 1]
        left[piece - 1] -= left[piece]
    weights[..., outcomes:] = np.moveaxis(left, 0, -1)
    landing = np.asarray(rng.integers(states, size=weights.shape, dtype=np.int32))
    landing[..., :outcomes] = seen.successor[:, :, None]
    columns = landing * np.int32(runs) + np.arange(runs, dtype=np.int32)[:, None]
    starts = np.arange(0, weights.size + 1, outcomes + _PIECES, dtype=np.int32)
    shape = states * actions * runs, states * runs
    matrix = sparse.csr_array((weights.ravel(), columns.ravel(), starts), shape)
    totals = matrix @ np.ones(states * runs)
    return lambda values: np.reshape(matrix @ values.ravel() / totals, (states, actions, runs))


def drawn_numbers(world: World, setting: Setting) -> int:
    """How many numbers `draw_expectation` draws for one run."""
    chain = world.model.chain
    if chain.states < MANY_STATES or chain.successor is None:
        return chain.states**2 * chain.actions
    return chain.states * chain.actions * (int(chain.probability.shape[2]) + _PIECES)
