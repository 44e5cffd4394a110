"""Means with standard errors, and the intervals built on them."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Array, Floats


class Estimate(NamedTuple):
    """A mean over runs. One run has no standard error: `se` is then NaN."""

    mean: float
    se: float

    @classmethod
    def of(cls, values: Array) -> "Estimate":
        moments = Moments.of(np.asarray(values, float)[None])
        return cls(float(moments.mean[0]), float(moments.se[0]))


def two_errors(mean: float, se: float) -> float:
    """The ± that goes with a mean. It is 0 if the runs differ only by rounding."""
    return 0.0 if se < 1e-12 * max(1, abs(mean)) else 2 * se


class Moments(NamedTuple):
    """Means over `runs` runs, and the sums of squared deviations from them."""

    runs: int
    mean: Floats
    squares: Floats

    @classmethod
    def of(cls, values: Array) -> "Moments":
        """Reduce the last axis. Bytes are taken to be 0 or 1, whose spread follows from a count."""
        runs = values.shape[-1]
        if values.dtype == np.uint8:
            hits = np.add.reduce(values, axis=-1, dtype=np.min_scalar_type(runs))
            return cls(runs, hits / runs, hits * (1 - hits / runs))
        # Measured from the first run, which keeps precision and gives equal runs zero spread.
        shifted = values - values[..., :1]
        total = shifted.sum(axis=-1)
        squares = np.vecdot(shifted, shifted) - total * total / runs
        return cls(runs, values[..., 0] + total / runs, np.maximum(squares, 0))

    @property
    def se(self) -> Floats:
        if self.runs < 2:
            return self.squares * math.nan
        return np.sqrt(self.squares / (self.runs * (self.runs - 1)))

    def first_rows(self, count: int) -> "Moments":
        return Moments(self.runs, self.mean[:count], self.squares[:count])

    def append_rows(self, *later: "Moments") -> "Moments":
        """The same runs, with more rows."""
        parts = (self, *later)
        mean = np.concatenate([part.mean for part in parts])
        return Moments(self.runs, mean, np.concatenate([part.squares for part in parts]))

    def merge_runs(self, other: "Moments") -> "Moments":
        """The same rows over both sets of runs (Chan, Golub and LeVeque, 1979)."""
        runs, gap = self.runs + other.runs, other.mean - self.mean
        squares = self.squares + other.squares + gap * gap * (self.runs * other.runs / runs)
        return Moments(runs, self.mean + gap * (other.runs / runs), squares)


def beta_cdf(x: float, a: float, b: float) -> float:
    """The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22).

    The first curve's table needs it, and importing scipy would slow that and `run` by a quarter.
    """
    if not 0 < x < 1:
        return 1.0 if x >= 1 else 0.0
    if x > (a + 1) / (a + b + 2):
        return 1 - beta_cdf(1 - x, b, a)
    fraction = 1.0
    depth = 20 + 2 * int(min(a, b) ** 0.5) + int(max(a, b) ** 0.35)
    # From the innermost term outwards. The terms are d(2m + 1) and d(2m) of DLMF 8.17.23.
    for m in range(depth, -1, -1):
        odd_term = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        fraction = 1 + odd_term / fraction
        if m > 0:
            even_term = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m))
            fraction = 1 + even_term / fraction
    scale = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return math.exp(scale + a * math.log(x) + b * math.log1p(-x)) / (a * fraction)


def _solve(rising: Callable[[float], float], target: float) -> float:
    """Where a rising function on [0, 1] reaches `target`."""
    low, high = 0.0, 1.0
    for _ in range(45):
        middle = (low + high) / 2
        if rising(middle) < target:
            low = middle
        else:
            high = middle
    return (low + high) / 2


@lru_cache(maxsize=256)
def critical_value(runs: int, comparisons: int = 1) -> float:
    """Standard errors on each side of a 95% Student interval, Bonferroni-corrected."""
    if runs < 2:
        return math.nan
    # Past this the value moves by under a part in a thousand, and only downwards.
    freedom = min(runs - 1, 20_000)
    x = _solve(lambda x: beta_cdf(x, freedom / 2, 0.5), 0.05 / max(comparisons, 1))
    return math.sqrt(freedom * (1 - x) / x)


@lru_cache(maxsize=256)
def binomial_interval(hits: int, trials: int) -> tuple[float, float]:
    """The exact 95% interval of Clopper and Pearson (1934)."""
    misses = trials - hits
    low, high = 0.0, 1.0
    if hits > 0:
        low = _solve(lambda p: beta_cdf(p, hits, misses + 1), 0.025)
    if misses > 0:
        high = _solve(lambda p: beta_cdf(p, hits + 1, misses), 0.975)
    return low, high
