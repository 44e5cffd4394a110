"""What an algorithm may assume about rewards: that they are bounded, Gaussian or heavy-tailed."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats

_TINY = 1e-300
_ABOVE_MINUS_ONE = np.nextafter(-1, 0)


def kl(p: Floats | float, q: Floats | float) -> Floats:
    """The divergence between Bernoulli(p) and Bernoulli(q), with 0 ln 0 = 0."""
    # From the gap itself, since the two terms all but cancel when p is near q.
    gap = p - q
    ones = p * np.log1p(np.maximum(gap / np.maximum(q, _TINY), _ABOVE_MINUS_ONE))
    zeros = (1 - p) * np.log1p(np.maximum(-gap / np.maximum(1 - q, _TINY), _ABOVE_MINUS_ONE))
    divergence: Floats = np.maximum(ones + zeros, 0)
    return divergence


def kl_upper(p: Floats, level: Floats) -> Floats:
    """The largest q with kl(p, q) <= level.

    Newton's method on u = -ln(1 - q), in which kl is convex and nearly straight. It starts
    above the root and so stays above it: what error is left only widens an interval.
    """
    rest = np.maximum(1 - p, 1e-16)
    level = np.maximum(level, 1e-14)
    target = level - p * np.log(np.maximum(p, _TINY)) - rest * np.log(rest)
    # To start: kl exceeds (q - p)^2 / 2v for v = 1/4, 1 - p or q, and exceeds its linear part.
    reach = np.sqrt(2 * level * np.minimum(rest, 0.25))
    reach = np.minimum(reach, level + np.sqrt(level * (level + 2 * p)))
    u = np.minimum(-np.log(np.maximum(rest - reach, _TINY)), target / rest)
    for _ in range(4):
        q = -np.expm1(-u)
        u = u - (rest * u - p * np.log(q) - target) * q / np.maximum(q - p, 1e-16)
        u = np.maximum(u, 1e-16)
    upper: Floats = np.maximum(-np.expm1(-u), p)
    return upper


@dataclass(frozen=True)
class Bounded:
    """Rewards lie between `low` and `high`; if `binary`, they are 0 or 1."""

    low: float = 0.0
    high: float = 1.0
    binary: bool = False

    @property
    def span(self) -> float:
        """The range in Hoeffding's inequality."""
        return self.high - self.low

    @property
    def zero(self) -> float:
        """The reward that an agent's parameters call 0."""
        return self.low

    @property
    def scale(self) -> float:
        """The difference of rewards that they call 1, so that the unit changes no choice."""
        return self.span or 1.0

    def measured_from(self, origin: float) -> "Bounded":
        return replace(self, low=self.low - origin, high=self.high - origin)

    def unit(self, reward: Floats) -> Floats:
        """Rewards rescaled to lie from 0 to 1."""
        if (self.low, self.high) == (0, 1):
            return reward
        return np.clip((reward - self.low) / self.scale, 0, 1)

    def divergence(self, mean: Floats, other: Floats) -> Floats:
        return kl(self.unit(mean), self.unit(other))

    def upper(self, mean: Floats, level: Floats) -> Floats:
        """The highest mean within divergence `level` of `mean`."""
        return self.low + self.span * kl_upper(self.unit(mean), level)

    def lower(self, mean: Floats, level: Floats) -> Floats:
        return self.high - self.span * kl_upper(1 - self.unit(mean), level)


@dataclass(frozen=True)
class Normal:
    """Rewards are a mean plus Gaussian noise. `prior` is the (mean, sd) of the means, if known."""

    sigma: float
    prior: tuple[float, float] | None = None
    # Whether every arm's noise is `sigma`. If not, that is the largest.
    equal: bool = True
    # With no range to go by, an agent's parameters are in the rewards' own unit.
    zero: ClassVar[float] = 0.0
    scale: ClassVar[float] = 1.0

    @property
    def span(self) -> float:
        """Gaussian tails obey Hoeffding's inequality for a range of two sigma."""
        return 2 * self.sigma

    def measured_from(self, origin: float) -> "Normal":
        if self.prior is None:
            return self
        return replace(self, prior=(self.prior[0] - origin, self.prior[1]))

    def standardised(self, gap: Floats) -> Floats:
        """A gap in units of the noise. It is capped, so that it is finite with no noise at all."""
        sigma = max(self.sigma, _TINY)
        return np.minimum(np.maximum(gap, -1e100 * sigma), 1e100 * sigma) / sigma

    def divergence(self, mean: Floats, other: Floats) -> Floats:
        return self.standardised(mean - other) ** 2 / 2

    def upper(self, mean: Floats, level: Floats) -> Floats:
        return mean + self.sigma * np.sqrt(2 * level)

    def lower(self, mean: Floats, level: Floats) -> Floats:
        return mean - self.sigma * np.sqrt(2 * level)


class HeavyTailed(Normal):
    """Noise of scale `sigma` whose tails are heavier than any Gaussian's.

    An agent made for Gaussian noise takes it for that, and may fail. No proof or formula may.
    """


Rewards = Bounded | Normal


def is_exactly_normal(rewards: Rewards) -> bool:
    """Whether every arm's noise is Gaussian, with the one standard deviation."""
    return isinstance(rewards, Normal) and rewards.equal and not isinstance(rewards, HeavyTailed)


def is_binary(rewards: Rewards) -> bool:
    """Whether every reward is 0 or 1."""
    return isinstance(rewards, Bounded) and rewards.binary


def origin_for(level: float, span: float) -> float:
    """Where to measure rewards from: their `level` if it dwarfs their `span`, and otherwise 0."""
    return level if abs(level) > 1000 * span > 0 else 0.0
