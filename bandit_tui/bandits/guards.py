"""Checks on what a user's agent or problem returns. Built-in ones are spared the cost."""

from collections.abc import Callable
from typing import Any

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.components import Component
from bandit_tui.errors import InputError, code_place


def fault(owner: Component, cause: str, *methods: str) -> InputError:
    """An error at the first of `methods` that the user wrote."""
    written = [getattr(owner, name, None) for name in (*methods, "learn", "start")]
    for method in written:
        if method and not method.__module__.startswith("bandit_tui."):
            code = method.__code__
            place = code_place(code, method.__globals__, code.co_firstlineno)
            return InputError(f"{place}: {code.co_name}: {cause}")
    return InputError(cause)


def checked_choice(agent: Any) -> Callable[[Any], Ints]:
    def choose(m: Any) -> Ints:
        try:
            arm = np.asarray(agent.choose(m))
            if m.how and (np.shape(m.compared) != (m.arms, m.runs) or np.isnan(m.compared).any()):
                raise FloatingPointError
        except FloatingPointError:
            cause = f"at step {m.t}, scores must be shaped (arms, runs) and free of NaN"
            raise fault(agent, cause, "choose", "index") from None
        if arm.shape != (m.runs,) or arm.dtype.kind not in "iu":
            cause = f"it must return an integer for each run, not {arm.dtype} shaped {arm.shape}"
            raise fault(agent, cause, "choose", "index")
        for bad in arm[(arm < 0) | (arm >= m.arms)][:1]:
            raise fault(
                agent,
                f"at step {m.t} it chose arm {bad}; arms run from 0 to {m.arms - 1}",
                "choose",
            )
        return arm.astype(np.intp)

    return choose


def checked(problem: Any, method: str, values: Any, shape: tuple[int, ...]) -> Floats:
    """The means or rewards that `method` gave, if they are what the problem promises."""
    numbers = np.asarray(values, float)
    if numbers.shape != shape:
        raise fault(problem, f"it must return an array shaped {shape}, not {numbers.shape}", method)
    low, high = getattr(problem.rewards, "low", -1e15), getattr(problem.rewards, "high", 1e15)
    for bad in numbers[~((numbers >= low) & (numbers <= high))][:1]:
        cause = "NaN" if np.isnan(bad) else f"{bad:g}, outside {low:g} to {high:g}"
        raise fault(problem, f"it gave {cause}", method)
    return numbers
