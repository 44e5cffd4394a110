"""Ridge regression of each arm's reward on the context, which the linear agents share."""

from collections import deque
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Predictions
from bandit_tui.bandits.draws import normals
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param

# Two features and an intercept are the most that a map can show.
_MOST_MAPPED = 3
_DRAWS_AT_ONCE = 40_000


class Ridge:
    """For each run and arm, A = ridge I + the sum of x x', and w = A^-1 (the sum of r x).

    Both are held in one symmetric matrix, M = [[A^-1, w], [w', unused]], so that one update serves
    both. Only its lower triangle is kept, row after row. The run is the first axis there, for
    numpy's matrix products. Contexts are shaped (features, runs), and answers (arms, runs).
    """

    def __init__(self, arms: int, features: int, runs: int, ridge: float) -> None:
        # The row and column of each kept entry, and where each entry of M is kept.
        self._i, self._j = np.tril_indices(features + 1)
        self._place = np.empty((features + 1, features + 1), np.intp)
        self._place[self._i, self._j] = self._place[self._j, self._i] = np.arange(len(self._i))
        self._kept = np.tile((self._i == self._j) / ridge, (runs, arms, 1))
        self._first_rows = np.arange(runs) * arms
        # The entries of A^-1 come first. In x' A^-1 x, those off the diagonal count twice.
        self._size = features * (features + 1) // 2
        self._times = np.where(self._i == self._j, 1.0, 2.0)[: self._size, None].repeat(runs, 1)

    @property
    def weights(self) -> Floats:
        """w, shaped (runs, arms, features)."""
        return self._kept[:, :, self._size : -1]

    def inverses(self, run: int) -> Floats:
        """One run's A^-1, shaped (arms, features, features)."""
        return np.asarray(self._kept[run].take(self._place[:-1, :-1], axis=1))

    def predictions(self, x: Floats) -> Floats:
        """w.x"""
        return _products(self.weights, x)

    def widths(self, x: Floats) -> Floats:
        """sqrt(x' A^-1 x), which is large for a context unlike those that the arm has met."""
        outer = self._outer(x, self._size)
        outer *= self._times
        squares = _products(self._kept[:, :, : self._size], outer)
        # Rounding may leave a square just below zero.
        np.maximum(squares, 0, out=squares)
        return np.sqrt(squares, out=squares)

    def add(self, arm: Ints, x: Floats, reward: Floats) -> None:
        """Take in one pull of each run, by the formula of Sherman and Morrison (1950).

        With u = (A^-1 x, w.x - r), M loses u u' / (1 + x' A^-1 x).
        """
        entries = len(self._i)
        kept, rows = self._kept.reshape(-1, entries), self._first_rows + arm
        triangle = kept.take(rows, axis=0).T.copy()
        u = np.einsum("ijr,jr->ir", triangle.take(self._place[:, :-1], axis=0), x)
        u[-1] -= reward
        u /= np.sqrt(1 + np.einsum("ir,ir->r", x, u[:-1]))
        triangle -= self._outer(u, entries)
        kept[rows] = triangle.T

    def _outer(self, x: Floats, entries: int) -> Floats:
        """The first entries of the lower triangle of x x', shaped (entries, runs)."""
        outer = x.take(self._i[:entries], axis=0)
        outer *= x.take(self._j[:entries], axis=0)
        return outer


def _products(rows: Floats, columns: Floats) -> Floats:
    """Each run's rows, shaped (runs, arms, n), times its column of the (n, runs) `columns`."""
    return (rows @ columns.T[:, :, None])[:, :, 0].T.copy()


class RidgeMemory(Memory):
    model: Ridge
    coming_normals: deque[Floats]

    @property
    def x(self) -> Floats:
        """The context, or a constant 1 on a problem that has none."""
        return np.ones((1, self.runs)) if self.context is None else self.context

    def standard_normals(self) -> Floats:
        """A table of fresh draws. Several steps' are drawn at once, which is quicker."""
        if not self.coming_normals:
            steps = min(64, max(1, _DRAWS_AT_ONCE // self.count.size))
            self.coming_normals.extend(normals(self.rng, steps, self.arms, self.runs).astype(float))
        return self.coming_normals.popleft()


class LinearAgent(Agent[RidgeMemory]):
    """An agent that takes each arm's mean to be linear in the context."""

    memory_type: ClassVar[type[Memory]] = RidgeMemory
    state: ClassVar[str] = "prediction"

    ridge: float = param(
        1.0,
        low=1e-4,
        high=1e9,
        sweep=(0.01, 0.1, 1, 10, 100),
        help="How strongly the weights are drawn towards 0",
    )

    def start(self, m: RidgeMemory) -> None:
        m.model = Ridge(m.arms, len(m.x), m.runs, self.ridge)
        m.coming_normals = deque()

    def tries_each(self, m: RidgeMemory) -> int:
        return 0

    def learn(self, m: RidgeMemory, reward: Floats) -> None:
        m.model.add(m.arm, m.x, reward - m.rewards.zero)

    def predictions(self, m: RidgeMemory) -> Floats:
        """Each arm's predicted reward in the present context."""
        return m.rewards.zero + m.model.predictions(m.x)

    def shown_belief(self, m: RidgeMemory, run: int, scores: Floats) -> Predictions:
        x, weights, inverse = m.x[:, run], m.model.weights[run], m.model.inverses(run)
        widths = np.sqrt(np.maximum(inverse @ x @ x, 0))
        model = (weights.copy(), inverse.copy()) if len(x) <= _MOST_MAPPED else None
        # The very numbers that it chose by, so that equal predictions stay equal.
        predictions = self.predictions(m)[:, run].copy()
        return Predictions(predictions, scores, widths=widths, model=model)
