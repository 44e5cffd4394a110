"""What can be drawn against an axis: a measure, its reading at one point, and the theory there."""

import math
from typing import Literal, NamedTuple, Self

from bandit_tui.experiments.stats import two_errors


class Measure(NamedTuple):
    key: str
    label: str
    higher_is_better: bool = False


REWARD = Measure("reward", "reward per step", higher_is_better=True)
OPTIMAL = Measure("optimal", "share of optimal pulls", higher_is_better=True)
REGRET = Measure("regret", "total regret")
SAMPLES = Measure("samples", "samples")
FAILURES = Measure("failures", "share of runs that fail")
LOSS = Measure("loss", "loss")
GATHERED = Measure("gathered", "reward gathered", higher_is_better=True)
EPISODE_RETURN = Measure("episode_return", "return per episode", higher_is_better=True)


class Reading(NamedTuple):
    """A measure's mean over a point's runs, and two standard errors to either side.

    Failures have their exact 95% interval instead, since no failure would give no error.
    """

    mean: float
    low: float
    high: float
    # Whether the budget stopped runs before they halted. The samples are then only "at least".
    cut_short: bool = False

    @classmethod
    def around(cls, mean: float, se: float) -> Self:
        error = two_errors(mean, se)
        return cls(mean, mean - error, mean + error)


class Theory(NamedTuple):
    """What is known of a measure at one point. Those with one label make one line along an axis.

    An "asymptote" holds only in the limit, so a measurement may lie on either side of it.
    A "slope" is known up to a constant factor: its line has a shape, and its height means nothing.
    """

    label: str
    value: float
    role: Literal["exact", "upper", "lower", "asymptote", "slope"]


def finite(known: list[Theory]) -> list[Theory]:
    """Without those that do not apply, whose value is NaN."""
    return [theory for theory in known if math.isfinite(theory.value)]
