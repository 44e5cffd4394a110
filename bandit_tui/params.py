"""One parameter: its type, limits and help, and how text or TOML becomes its value."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from numbers import Real
from os import PathLike
from types import NoneType, UnionType
from typing import Any, Literal, get_args, get_origin

from bandit_tui.errors import InputError, quoted, unknown

# Generous, yet sums of squares over the longest run stay far from overflow.
HUGE = 1e12
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LADDER = [float(f"{digit}e{power}") for power in range(-9, 16) for digit in (1, 2, 5)]


@dataclass(frozen=True)
class Param:
    default: Any
    help: str = ""
    low: float = -HUGE
    high: float = HUGE
    above: float | None = None
    below: float | None = None
    step: float | None = None
    start: float = 1
    sweep: tuple[float, ...] = ()
    when: Callable[[Any], bool] | None = None
    parse: Callable[[Any], Any] | None = None
    name: str = ""
    type: Any = float
    choices: tuple[str, ...] = ()
    optional: bool = False

    def typed(self, name: str, hint: Any) -> "Param":
        """This parameter, completed by the name and annotation that it was declared with."""
        optional = get_origin(hint) is UnionType and NoneType in get_args(hint)
        if optional:
            hint = get_args(hint)[0]
        if get_origin(hint) is Literal:
            return replace(self, name=name, type=str, choices=get_args(hint))
        return replace(self, name=name, type=get_origin(hint) or hint, optional=optional)

    @property
    def numeric(self) -> bool:
        return self.type in (int, float)

    def accepts(self) -> str:
        """The allowed values, in words."""
        if self.choices:
            return " or ".join(self.choices)
        if not self.numeric:
            return {bool: "true or false", tuple: "a list"}.get(self.type, "text")
        noun = "a whole number" if self.type is int else "a number"
        if self.above is None and self.below is None:
            return f"{noun} from {show(self.low)} to {show(self.high)}"
        lower = f"from {show(self.low)}" if self.above is None else f"above {show(self.above)}"
        upper = f"at most {show(self.high)}" if self.below is None else f"below {show(self.below)}"
        return f"{noun} {lower} and {upper}"

    def read(self, raw: Any) -> Any:
        """The checked value of `raw`, which may be text as someone typed it."""
        word = raw.strip().lower() if isinstance(raw, str) else None
        if self.optional and (raw is None or word in ("", "auto", "none")):
            return None
        if self.parse:
            return self.parse(raw)
        if self.numeric:
            return self._number(raw)
        if self.type is tuple:
            return tuple(self._number(item) for item in items(raw, self.name))
        if self.type is bool and (isinstance(raw, bool) or word in _TRUTH):
            return _TRUTH[word] if word else raw
        if self.choices:
            if word not in self.choices:
                raise unknown(self.name, raw, self.choices)
            return word
        if self.type is str and isinstance(raw, str | int | float | PathLike):
            return show(raw)
        raise InputError(f"{self.name} must be {self.accepts()}, not {quoted(raw)}")

    def _number(self, raw: Any) -> float:
        value = math.nan
        if isinstance(raw, str | Real) and not isinstance(raw, bool):
            try:
                value = float(raw.replace("−", "-") if isinstance(raw, str) else raw)
            except (ValueError, OverflowError):
                if isinstance(raw, str) and re.fullmatch(r"\s*-?\d+(,\d+)+\s*", raw):
                    raise InputError(
                        f"{self.name} is {quoted(raw)}; write numbers without commas, "
                        "as 0.5 or 1000"
                    ) from None
        if self._allows(value):
            return int(value) if self.type is int else value + 0.0
        wanted = replace(self, type=float).accepts() if self.type is tuple else self.accepts()
        subject = f"each of {self.name}" if self.type is tuple else self.name
        got = quoted(raw) if math.isnan(value) else show(value)
        raise InputError(f"{subject} must be {wanted}, not {got}")

    def _allows(self, value: float) -> bool:
        return (
            self.low <= value <= self.high
            and (self.above is None or value > self.above)
            and (self.below is None or value < self.below)
            and (self.type is not int or float(value).is_integer())
        )

    def range(self, value: Any) -> list[Any]:
        """Values worth sweeping: those declared, or else some doublings either side of `value`."""
        if not self.numeric:
            return list(self.choices or (False, True))
        around = [(value or self.default or self.start) * 2.0**power for power in range(-4, 5)]
        values = [round(v) if self.type is int else v for v in self.sweep or around]
        return [v for v in values if self._allows(v)]

    def nudge(self, value: Any, direction: int) -> Any:
        """The value one arrow press away. Without a `step`, numbers climb 1, 2, 5, 10."""
        if self.type is bool:
            return not value
        if self.choices:
            return self.choices[(self.choices.index(value) + direction) % len(self.choices)]
        if not self.numeric:
            return value
        if value is None:
            return self.start
        if self.step:
            rungs = [round(value + direction * self.step, 12)]
        elif self._allows(0):
            rungs = [0.0, *(rung for rung in _LADDER if rung >= 0.001)]
            rungs += [-rung for rung in rungs]
        else:
            rungs = _LADDER
        rungs = [*rungs, self.low, self.high]
        ahead = [r for r in rungs if (r - value) * direction > 0 and self._allows(r)]
        return min(ahead, key=lambda rung: abs(rung - value), default=value)


def param(
    default: Any,
    *,
    help: str = "",
    low: float = -HUGE,
    high: float = HUGE,
    above: float | None = None,
    below: float | None = None,
    step: float | None = None,
    start: float = 1,
    sweep: Iterable[float] = (),
    when: Callable[[Any], bool] | None = None,
    parse: Callable[[Any], Any] | None = None,
) -> Any:
    """Declare a parameter. Forms, flags, files, checks and the reference all come from this.

    `low` and `high` are inclusive limits, `above` and `below` exclusive ones. An arrow key
    moves the value by `step`, or to `start` if it is unset. `sweep` lists the values worth
    studying, `when` says whether the parameter has any effect, and `parse` reads a value
    that is not a number, a truth value, text or a list of numbers.
    """
    return Param(default, help, low, high, above, below, step, start, tuple(sweep), when, parse)


def items(raw: Any, name: str) -> list[Any]:
    """The members of a list, or of text such as `[0.1, 0.5]` or `0.1 0.5`."""
    if isinstance(raw, str):
        text = raw.strip().removeprefix("[").removesuffix("]")
        # With semicolons or spaces between values, a comma inside one may be a decimal comma.
        separator = r"\s*;\s*" if ";" in text else r",?\s+" if " " in text.strip() else ","
        parts = [part for part in re.split(separator, text.strip().rstrip(",")) if part]
        return [bit for part in parts for bit in (part.split(",") if "." in part else [part])]
    if isinstance(raw, Iterable) and not isinstance(raw, dict):
        return list(raw)
    raise InputError(f"{name} must be a list such as [0.1, 0.5], not {quoted(raw)}")


def show(value: Any) -> str:
    """A value as text that reads back as the same value."""
    if value is None:
        return "auto"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {show(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(show, value)) + "]"
    if isinstance(value, float):
        short = f"{value:g}"
        text = short if float(short) == value else repr(value).removesuffix(".0")
        return re.sub(r"e\+?(-?)0*", r"e\1", text)
    return str(value)


def glimpse(value: Any) -> str:
    """A value in short, for reading only."""
    if isinstance(value, list):
        return "[" + ", ".join([*map(glimpse, value[:10]), *"…" * (len(value) > 10)]) + "]"
    text = show(value)
    if isinstance(value, float):
        return text if len(text) <= 9 else show(float(f"{value:.4g}")) if abs(value) < 100 else text
    return text if len(text) <= 60 else f"{text[:25]}…{text[-34:]}"
