"""Solves for a policy's discounted returns: x = paid + gamma P x."""

from collections.abc import Callable

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.mdp.model import Chain

# From this many states, solving a dense system is dear.
LARGE = 200


def solver(moves: Chain, gamma: float) -> Callable[[Floats], Floats]:
    """For a chain with one action: from what each state pays, to each state's return.

    No rows are swapped on the way, so states that never meet share no rounding.
    """
    states = moves.states
    if moves.successor is None or states < LARGE:
        visits = np.linalg.inv(np.eye(states) - gamma * moves.dense()[:, 0].T).T
        return lambda paid: visits @ paid
    # Only large worlds need scipy, which is slow to import.
    from scipy import sparse

    rows = np.arange(states).repeat(moves.probability.shape[2])
    places = rows, moves.successor.ravel()
    step = sparse.csc_array((moves.probability.ravel(), places), shape=(states, states))
    system = sparse.eye_array(states, format="csc") - gamma * step
    factors = sparse.linalg.splu(system, diag_pivot_thresh=0, options={"SymmetricMode": True})
    return lambda paid: np.asarray(factors.solve(np.ascontiguousarray(paid)))


def by_sweeps(moves: Chain, gamma: float, paid: Floats, tolerance: float) -> Floats | None:
    """The returns to within `tolerance`, if the chain mixes so fast that a few sweeps find them."""
    effective_horizon, returns, error = 1 / (1 - gamma), paid, np.inf
    while True:
        change = paid + gamma * moves.expect(returns)[:, 0] - returns
        previous, error = error, abs(change).max() * effective_horizon
        if error <= tolerance:
            return returns
        if error > previous * 0.8:
            return None
        # The rest of the series is summed as if every state changed alike.
        returns = returns + change + (effective_horizon - 1) * change.mean()


def returns_of(moves: Chain, gamma: float, paid: Floats, tolerance: float) -> Floats:
    """In a large chain, for several kinds of pay, shaped (state, kind)."""
    quick = [by_sweeps(moves, gamma, kind, tolerance) for kind in paid.T]
    if all(returns is not None for returns in quick):
        return np.array(quick).T
    if moves.successor is None:
        system = np.eye(moves.states) - gamma * moves.probability[:, 0]
        return np.asarray(np.linalg.solve(system, paid), float)
    return solver(moves, gamma)(paid)
