"""Numbers as people read them."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.experiments.measures import Measure
from bandit_tui.experiments.stats import two_errors
from bandit_tui.params import show

# What every band and ± is, where there is no room to spell it out.
TWO_SE = "± 2 SE"


def places(size: float, digits: int = 1) -> int:
    """Decimal places that show `digits` significant digits of `size`, unless it is rounding."""
    if not 1e-12 <= abs(size) < math.inf:
        return 3
    return max(0, min(12, digits - 1 - math.floor(math.log10(abs(size)))))


def fixed(value: float, decimals: int) -> str:
    if not math.isfinite(value):
        return "–"
    # A count of steps is exact up to the largest budget.
    in_full = abs(value) < 1e13 or (decimals == 0 and abs(value) <= 1e15)
    return f"{value:z,.{decimals}f}" if in_full else compact(value)


def compact(value: float) -> str:
    """Three significant digits at most: 0.25, 1000, 12.5k, 3M, 1e56."""
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if max(size, 1e4) * 0.9995 <= abs(value) < size * 999.5:
            return f"{value / size:.3g}{suffix}"
    text = f"{value:.0f}" if 100 <= abs(value) < 1e4 else f"{value:z.3g}"
    return text.replace("e+", "e").replace("e0", "e").replace("e-0", "e-")


def with_error(mean: float, se: float, digits: int = 2) -> str:
    """As "0.104 ± 0.021": two standard errors, to so many digits. With no spread, just "77"."""
    error = two_errors(mean, se)
    if not math.isfinite(mean):
        return "–"
    if not error > 0:
        text = fixed(mean, places(mean, 3))
        return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text
    if error >= 1e4:
        return f"{compact(mean)} ± {compact(error)}"
    decimals = places(error, digits)
    return f"{fixed(mean, decimals)} ± {fixed(error, decimals)}"


def count(value: float, noun: str) -> str:
    return f"{fixed(value, 0)} {noun}{'' if value == 1 else 's'}"


def fraction(value: object) -> str:
    """A value as it is typed, but with small powers of two as 1/4, 1/8 and so on."""
    if isinstance(value, float) and 0 < value < 0.3 and math.log2(value).is_integer():
        return f"1/{1 / value:.0f}"
    return show(value)


@dataclass(frozen=True)
class Format:
    """How one measure's numbers are written. With no `decimals`, they are compact."""

    is_share: bool = False
    decimals: int | None = None

    @classmethod
    def of(cls, measure: Measure, values: Floats) -> Self:
        """With enough digits to tell these values apart."""
        known = values[np.isfinite(values)]
        if measure.form == "mean":
            return cls(decimals=max(2, places(np.ptp(known), 2)) if known.size else 2)
        return cls(is_share=True, decimals=1) if measure.form == "share" else cls()

    def __call__(self, value: float) -> str:
        if not math.isfinite(value):
            return "–"
        if self.decimals is None:
            return compact(value)
        if self.is_share:
            return f"{value:.{self.decimals}%}"
        return fixed(value, self.decimals)
