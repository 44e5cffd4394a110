"""What can be read from an agent's runs, and what theory says of it.

A measure is one entry in its kind's `measures`. Studies, figures and exports find it there.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Self

from bandit_tui.experiments.stats import Estimate, two_errors

if TYPE_CHECKING:
    from bandit_tui.experiments.kind import Job


class Reading(NamedTuple):
    """A measure's mean over a point's runs, and the limits of its error."""

    mean: float
    low: float
    high: float
    # Whether the budget stopped runs before they halted. The samples are then only "at least".
    cut_short: bool = False
    se: float = math.nan

    @classmethod
    def of(cls, estimate: Estimate) -> Self:
        """With two standard errors to either side."""
        mean, error = estimate.mean, two_errors(*estimate)
        return cls(mean, mean - error, mean + error, se=estimate.se)


class Steps(NamedTuple):
    """The steps that are scored: those past `after`, up to `last`."""

    after: int
    last: int


@dataclass(frozen=True, eq=False)
class Measure:
    # Its name in results, and that of its chart.
    key: str
    title: str
    # From a job's record, over some steps or else all. None if these runs do not give it.
    read: Callable[["Job[Any, Any, Any]", Any, Steps | None], Reading | None]
    higher_is_better: bool = False
    # A share is written in percent. A total starts at 0 and grows with the steps.
    form: Literal["mean", "share", "total"] = "mean"
    # Whether its limits are an exact 95% interval, and not two standard errors.
    is_exact: bool = False
    # Left out, every job of its kind has it.
    applies: Callable[["Job[Any, Any, Any]"], bool] | None = None
    # False for one that a result holds in a form of its own, and not as a mean and its error.
    is_exported: bool = True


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
