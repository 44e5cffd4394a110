"""Parameters, each declared once: forms, flags, files and the reference all follow from it."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from numbers import Real
from os import PathLike
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

from bandit_tui.errors import InputError, quoted, unknown

# Generous, yet sums of squares over the longest run stay far from overflow.
HUGE = 1e12
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_LADDER = [float(f"{digit}e{power}") for power in range(-9, 16) for digit in (1, 2, 5)]


def items(raw: object, name: str) -> list[object]:
    """The members of a list, or of text such as `[0.1, 0.5]` or `0.1 0.5`."""
    if isinstance(raw, str):
        return list(_split(raw))
    if isinstance(raw, Iterable) and not isinstance(raw, dict):
        return list(raw)
    raise InputError(f"{name} must be a list such as [0.1, 0.5], not {quoted(raw)}")


def _split(text: str) -> list[str]:
    text = text.strip().removeprefix("[").removesuffix("]").strip()
    # With semicolons or spaces between values, a comma inside one may be a decimal comma.
    if ";" in text:
        separator = r"\s*;\s*"
    elif " " in text:
        separator = r",?\s+"
    else:
        separator = ","
    members: list[str] = []
    for part in re.split(separator, text.rstrip(",")):
        if "." in part:
            # Beside a decimal point, a comma can only separate values.
            members.extend(part.split(","))
        elif part:
            members.append(part)
    return members


def show(value: object) -> str:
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
        # 1e+06 becomes 1e6, and 1e-06 becomes 1e-6.
        return re.sub(r"e\+?(-?)0*", r"e\1", text)
    return str(value)


def glimpse(value: object) -> str:
    """A value in short, for reading only."""
    if isinstance(value, list):
        members = [glimpse(member) for member in value[:10]]
        if len(value) > 10:
            members.append("…")
        return "[" + ", ".join(members) + "]"
    text = show(value)
    if isinstance(value, float) and len(text) > 9 and abs(value) < 100:
        return show(float(f"{value:.4g}"))
    if len(text) > 60:
        return f"{text[:25]}…{text[-34:]}"
    return text


@dataclass(frozen=True)
class Param:
    """What `param` declares. The last four fields come from the name and the annotation."""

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
    type: object = float
    choices: tuple[str, ...] = ()
    optional: bool = False

    def typed(self, name: str, hint: object) -> "Param":
        """This parameter, completed by the name and annotation that it was declared with."""
        optional = get_origin(hint) in (UnionType, Union) and NoneType in get_args(hint)
        if optional:
            hint = get_args(hint)[0]
        if get_origin(hint) is Literal:
            return replace(self, name=name, type=str, choices=get_args(hint), optional=optional)
        return replace(self, name=name, type=get_origin(hint) or hint, optional=optional)

    @property
    def numeric(self) -> bool:
        return self.type in (int, float)

    def accepts(self) -> str:
        """The allowed values, in words."""
        if self.choices:
            return " or ".join(self.choices)
        if self.type is bool:
            return "true or false"
        if self.type is tuple:
            return "a list"
        if not self.numeric:
            return "text"
        noun = "a whole number" if self.type is int else "a number"
        if self.above is None and self.below is None:
            return f"{noun} from {show(self.low)} to {show(self.high)}"
        lower = f"from {show(self.low)}" if self.above is None else f"above {show(self.above)}"
        upper = f"at most {show(self.high)}" if self.below is None else f"below {show(self.below)}"
        return f"{noun} {lower} and {upper}"

    def read(self, raw: object) -> Any:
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
        if self.type is bool and isinstance(raw, bool):
            return raw
        if self.type is bool and word in _TRUTH:
            return _TRUTH[word]
        if self.choices:
            if word not in self.choices:
                raise unknown(self.name, raw, self.choices)
            return word
        if self.type is str and isinstance(raw, str | int | float | PathLike):
            return show(raw)
        raise InputError(f"{self.name} must be {self.accepts()}, not {quoted(raw)}")

    def _number(self, raw: object) -> float:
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
        if self.allows(value):
            # Adding zero turns -0.0 into 0.0.
            return int(value) if self.type is int else value + 0.0
        wanted = replace(self, type=float).accepts() if self.type is tuple else self.accepts()
        subject = f"each of {self.name}" if self.type is tuple else self.name
        got = quoted(raw) if math.isnan(value) else show(value)
        raise InputError(f"{subject} must be {wanted}, not {got}")

    def allows(self, value: float) -> bool:
        """Whether a number is within the limits."""
        return (
            self.low <= value <= self.high
            and (self.above is None or value > self.above)
            and (self.below is None or value < self.below)
            and (self.type is not int or float(value).is_integer())
        )


def param(
    default: object,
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


def nudge(spec: Param, value: object, direction: int) -> object:
    """The value one arrow press away, where `direction` is 1 or -1."""
    if spec.type is bool:
        return not value
    if spec.choices:
        place = spec.choices.index(value) + direction
        return spec.choices[place % len(spec.choices)]
    if spec.numeric and value is None:
        return spec.start
    if spec.numeric and isinstance(value, int | float):
        return _next_number(spec, value, direction)
    return value


def _next_number(spec: Param, value: float, direction: int) -> float:
    """Without a `step`, numbers climb 1, 2, 5, 10."""
    if spec.step:
        rungs = [round(value + direction * spec.step, 12)]
    elif spec.allows(0):
        rungs = [0.0, *(rung for rung in _LADDER if rung >= 0.001)]
        rungs += [-rung for rung in rungs]
    else:
        rungs = _LADDER
    rungs = [*rungs, spec.low, spec.high]
    ahead = [rung for rung in rungs if (rung - value) * direction > 0 and spec.allows(rung)]
    return min(ahead, key=lambda rung: abs(rung - value), default=value)


def sweep_values(spec: Param, value: object) -> list[object]:
    """Values worth sweeping: those declared, or some doublings either side of one beyond them."""
    if not spec.numeric:
        return list(spec.choices or (False, True))
    numbers = list(spec.sweep)
    middle = spec.default or spec.start
    if isinstance(value, int | float) and value != 0:
        middle = value
        if numbers and not min(numbers) <= value <= max(numbers):
            numbers = []
    if not numbers:
        # A whole number usually sets the size of the work, so it grows less far.
        powers = range(-3, 3) if spec.type is int else range(-4, 5)
        numbers = [middle * 2.0**power for power in powers]
    if spec.type is int:
        numbers = [round(number) for number in numbers]
    return [number for number in dict.fromkeys(numbers) if spec.allows(number)]
