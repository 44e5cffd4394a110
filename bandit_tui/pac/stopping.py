"""The proven rule for naming a leader, which holds however often it is tried.

For an arm with N rewards of mean m, and a tilt L, exp(N (L m - cumulant(L, x))) is a
supermartingale if x is the arm's true mean. So is an average of these over tilts: positive ones
give evidence that the true mean is above x, and negative ones that it is below. A rival is beaten
when, for every x, "the leader is above x" times "the rival is below x + epsilon" passes
(arms - 1) / delta. By Ville's inequality, the best arm is wrongly beaten with chance delta at most.
All evidence here is a logarithm.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints

# In spans. Further than this from both Gaussian means, the evidence only rises.
_REACH = 200
_FINEST_TILT = 2.0**-7


class ArmSample(NamedTuple):
    """Some arms' rewards, in flat arrays of one length."""

    n: Floats
    mean: Floats
    # Twice each arm's Gaussian noise, or None for rewards that lie from 0 to 1.
    span: Floats | None = None

    def take(self, places: Ints) -> "ArmSample":
        span = None if self.span is None else self.span[places]
        return ArmSample(self.n[places], self.mean[places], span)


class TiltGrid(NamedTuple):
    """Tilts and the logarithms of their weights, as columns. It is fixed before any reward."""

    tilts: Floats
    log_weights: Floats


class Curve(NamedTuple):
    """Evidence at some x, with its first and second derivatives in x."""

    value: Floats
    slope: Floats
    bend: Floats


@lru_cache(maxsize=64)
def grid_for(epsilon: float) -> TiltGrid:
    """Tilts that suit gaps of `epsilon` spans or more: they double from 2 epsilon up to 8."""
    least = min(max(2 * epsilon, _FINEST_TILT), 1)
    main = least * 2.0 ** np.arange(math.floor(math.log2(8 / least)) + 1)
    # Without the tilt 0, a much-pulled arm's factor would fall without limit and sink the product.
    tail = [0.0]
    if epsilon < _FINEST_TILT:
        # These serve tiny gaps, as far as 1e15 pulls can tell them.
        tail += [2.0**-power for power in range(8, 25, 2)]
    weights = [0.98 / len(main)] * len(main) + [0.02 / len(tail)] * len(tail)
    return TiltGrid(np.append(main, tail)[:, None], np.log(weights)[:, None])


def threshold(arms: int, delta: float) -> float:
    """The evidence that beats a rival."""
    return math.log(max(arms - 1, 1)) - math.log(delta)


def _terms(grid: TiltGrid, sample: ArmSample, x: Floats, side: int) -> Floats:
    """The logarithm of each tilt's part of the mixture, shaped (tilts, arms)."""
    tilts = side * grid.tilts
    if sample.span is None:
        gain = tilts * sample.mean - np.log1p(x * np.expm1(tilts))
    else:
        gain = tilts * ((sample.mean - x) / sample.span) - tilts**2 / 8
    terms: Floats = grid.log_weights + sample.n * gain
    return terms


def _log_sum(terms: Floats) -> Floats:
    top = terms.max(axis=0)
    total: Floats = top + np.log(np.exp(terms - top).sum(axis=0))
    return total


def mixture(grid: TiltGrid, sample: ArmSample, x: Floats, side: int) -> Floats:
    """The evidence that each true mean is above x (`side` 1), or below it (`side` -1)."""
    return _log_sum(_terms(grid, sample, x, side))


def _curve(grid: TiltGrid, sample: ArmSample, x: Floats, side: int) -> Curve:
    terms = _terms(grid, sample, x, side)
    value = _log_sum(terms)
    shares = np.exp(terms - value)
    if sample.span is None:
        growth = np.expm1(side * grid.tilts)
        slopes = -sample.n * growth / (1 + x * growth)
        bends = slopes**2 / sample.n
    else:
        slopes = -sample.n * side * grid.tilts / sample.span
        bends = np.zeros_like(slopes)
    slope = (shares * slopes).sum(axis=0)
    return Curve(value, slope, (shares * (bends + (slopes - slope) ** 2)).sum(axis=0))


def _meeting_point(leader: ArmSample, rival: ArmSample, epsilon: float) -> Floats:
    """About the x at which the evidence is least."""
    ours, theirs = leader.n, rival.n
    if leader.span is not None and rival.span is not None:
        theirs = theirs * (leader.span / rival.span) ** 2
    x: Floats = (ours * leader.mean + theirs * (rival.mean - epsilon)) / (ours + theirs)
    return np.clip(x, 0, 1 - epsilon) if leader.span is None else x


def evidence_at_most(grid: TiltGrid, leader: ArmSample, rival: ArmSample, epsilon: float) -> Floats:
    """A quick figure that is never below `evidence`, and seldom far above it."""
    x = _meeting_point(leader, rival, epsilon)
    return mixture(grid, leader, x, 1) + mixture(grid, rival, x + epsilon, -1)


def evidence(
    grid: TiltGrid, leader: ArmSample, rival: ArmSample, epsilon: float, level: float | None = None
) -> Floats:
    """For each pair, the evidence that the rival is not better by more than epsilon.

    It is the least over x of a convex function, which Newton's method finds. The proof needs a
    figure that is never too high, so this gives the lowest that the last tangent allows.
    Given a `level`, it works only until it knows on which side of that the evidence lies.
    """
    x = _meeting_point(leader, rival, epsilon)
    if leader.span is None or rival.span is None:
        floor, ceiling = np.zeros_like(x), np.full_like(x, 1 - epsilon)
    else:
        reach = _REACH * np.maximum(leader.span, rival.span)
        reach += abs(leader.mean - rival.mean + epsilon)
        floor, ceiling = x - reach, x + reach
    # The nearest points tried so far on each side of the least.
    left, right = np.full_like(x, -np.inf), np.full_like(x, np.inf)
    least, pending = np.empty_like(x), np.arange(len(x))
    for _ in range(100):
        above, below = _curve(grid, leader, x, 1), _curve(grid, rival, x + epsilon, -1)
        value, slope = above.value + below.value, above.slope + below.slope
        left, right = np.where(slope <= 0, x, left), np.where(slope >= 0, x, right)
        low, high = np.maximum(left, floor), np.minimum(right, ceiling)
        doubt = abs(slope) * (high - low)
        if level is None:
            settled = doubt <= 1e-3 * (1 + abs(value))
        else:
            settled = (value <= level) | (value - doubt > level) | (doubt <= 1e-6)
        least[pending] = value - doubt
        if settled.all():
            break
        newton = np.clip(x - slope / np.maximum(above.bend + below.bend, 1e-100), floor, ceiling)
        step = np.where((left < newton) & (newton < right), newton, (low + high) / 2)
        # Most pairs settle at once, so only the others go on.
        rest = np.flatnonzero(~settled)
        leader, rival, pending = leader.take(rest), rival.take(rest), pending[rest]
        x, left, right, floor, ceiling = (a[rest] for a in (step, left, right, floor, ceiling))
    return least


def limit(grid: TiltGrid, sample: ArmSample, level: float, side: int) -> Floats:
    """The x beyond which `mixture` passes `level`: a lower limit for `side` 1, an upper for -1."""
    inner = sample.mean
    if sample.span is None:
        outer = np.full_like(inner, 0 if side == 1 else 1)
    else:
        # Each tilt passes the level alone somewhere, and the mixture does so sooner.
        used = grid.tilts[:, 0] > 0
        tilts, needed = grid.tilts[used], level - grid.log_weights[used]
        outer = inner - side * sample.span * (needed / sample.n / tilts + tilts / 8).min(axis=0)
    for _ in range(30):
        x = (inner + outer) / 2
        passes = mixture(grid, sample, x, side) > level
        inner, outer = np.where(passes, inner, x), np.where(passes, x, outer)
    return outer
