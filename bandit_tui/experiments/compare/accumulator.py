"""Reduces every step of every run to curves and checkpoints, in flat memory."""

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints, accumulate
from bandit_tui.experiments.compare.record import Curves, Timeline
from bandit_tui.experiments.stats import Moments


class CurveAccumulator:
    """Collects one agent's Curves in one group of runs, block by block."""

    def __init__(self, timeline: Timeline, runs: int, span: float) -> None:
        self.timeline, self.runs, self.span = timeline, runs, span
        # Each run's reward, optimal pulls and regret since step 1.
        self._total = np.zeros((3, runs))
        # The same, at the last checkpoint that was handed over.
        self._taken = np.zeros((1, 3, runs))
        self._stake = 0.0
        # Each run's reward and optimal pulls since the last point.
        self._pending = np.zeros((2, runs))
        # What the next `take` will hand over.
        self._points: list[Moments] = []
        self._totals: list[Floats] = []
        self._stakes: list[float] = []

    @property
    def regret(self) -> Floats:
        """Each run's total so far."""
        return np.array(self._total[2])

    def add(self, first: int, stakes: Floats, reward: Floats, regret: Floats) -> None:
        """Take in a block that starts at step `first`. Reward and regret are (steps, runs)."""
        optimal: Array = (regret == 0).view(np.uint8)
        regret[0] += self._total[2]
        accumulate(regret)
        self._add_totals(first, reward, optimal, regret)
        self._add_points(first, stakes, reward, optimal, regret)

    def _add_totals(self, first: int, reward: Floats, optimal: Array, regret: Floats) -> None:
        def total_after(rows: int) -> Floats:
            sums = self._total.copy()
            sums[0] += np.add.reduce(reward[:rows])
            sums[1] += np.add.reduce(optimal[:rows], dtype=np.uint16)
            sums[2] = regret[rows - 1]
            return sums

        checkpoints = self.timeline.checkpoints
        low, high = checkpoints.searchsorted([first, first + len(reward)])
        self._totals += [total_after(step - first + 1) for step in checkpoints[low:high]]
        self._total = total_after(len(reward))

    def _add_points(
        self, first: int, stakes: Floats, reward: Floats, optimal: Array, regret: Floats
    ) -> None:
        points = self.timeline.points
        low, high = points.searchsorted([first, first + len(reward)])
        # For each point that ends in this block: the rows up to its end, and its width in steps.
        ends = points[low:high] - first + 1
        widths = points[low:high] - np.append(points[low - 1] if low else 0, points[low:high])[:-1]
        staked = self._stake + np.cumsum(stakes)
        self._stake = float(staked[-1])
        self._stakes += staked[ends - 1].tolist()
        if len(widths) < len(reward) or widths[0] > 1:
            reward = _bin(reward, self._pending[0], ends, widths)
            optimal = _bin(optimal, self._pending[1], ends, widths)
            regret = regret[ends - 1]
        if len(widths):
            columns = [Moments.of(values) for values in (reward, optimal, regret)]
            means = np.array([column.mean for column in columns]).T
            squares = np.array([column.squares for column in columns]).T
            self._points.append(Moments(self.runs, means, squares))

    def take(self) -> Curves:
        """What has been added since the last call."""
        totals = np.reshape(self._totals, (-1, 3, self.runs))
        points = Moments.of(totals[:0]).append_rows(*self._points)
        stakes = np.array(self._stakes)
        self._points, self._totals, self._stakes = [], [], []
        by_run = totals[:, 1:].astype(np.float32)
        since = np.concatenate([self._taken, totals])
        self._taken = since[-1:]
        moments = points, Moments.of(totals), Moments.of(np.diff(since, axis=0))
        return Curves(self.timeline, *moments, stakes, self.span, by_run, by_run)


def _bin(values: Array, pending: Floats, ends: Ints, widths: Ints) -> Floats:
    """Average the rows up to each of `ends`. What is left over waits in `pending`."""
    bins = np.empty((len(ends), len(pending)))
    start = 0
    for row, end in enumerate(ends):
        bins[row] = (pending + values[start:end].sum(axis=0)) / widths[row]
        pending[:], start = 0, end
    pending += values[start:].sum(axis=0)
    return bins
