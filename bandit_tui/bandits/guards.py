"""Checks on what a user's code returns and overwrites. Built-in code is spared the cost."""

import inspect
from collections.abc import Iterator, Set
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.components import Component
from bandit_tui.errors import InputError, code_place, explain, in_user_code, is_ours

if TYPE_CHECKING:
    from bandit_tui.bandits.problem import Bandit

# What the engine tells an agent, and the methods that it relies on.
_READ_ONLY = {"t", "arms", "runs", "steps", "rewards", "coin", "dice", "arm", "cell", "_binary"}
_READ_ONLY |= {name for name in vars(Memory) if not name.startswith("__")}


def guard(m: Memory) -> None:
    protect(m, "m", _READ_ONLY)


def fault(owner: Component, cause: str, *methods: str) -> InputError:
    """An error at the first of `methods` that the user wrote."""
    for name in (*methods, "learn", "start", *vars(type(owner))):
        method = inspect.getattr_static(owner, name, None)
        if inspect.isfunction(method) and not is_ours(method.__module__):
            code = method.__code__
            place = code_place(code, method.__globals__, code.co_firstlineno)
            subject = code.co_name if name in methods else owner.name
            return InputError(f"{place}: {subject}: {cause}")
    return InputError(cause)


@contextmanager
def suspecting(*parts: Component) -> Iterator[None]:
    """For code that uses what `parts` return: if a user wrote one, a failure is put down to it."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        suspects = [part for part in parts if part.is_plugin]
        if not suspects:
            raise
        if in_user_code(error):
            raise InputError(explain(error)) from None
        cause = f"what it provides cannot be used ({type(error).__name__}: {error})"
        raise fault(suspects[0], cause) from error


def checked_choice(agent: Agent, m: Memory) -> Ints:
    """The agent's choice, if it is an arm for each run and was made from usable scores."""
    try:
        arm = np.asarray(agent.choose(m))
        scored = m.how != "own"
        if scored and (np.shape(m.compared) != (m.arms, m.runs) or np.isnan(m.compared).any()):
            raise FloatingPointError
    except FloatingPointError:
        cause = f"at step {m.t}, scores must be shaped (arms, runs) and free of NaN"
        raise fault(agent, cause, "choose", "index") from None
    if arm.shape != (m.runs,) or arm.dtype.kind not in "iu":
        cause = f"it must return an integer for each run, not {arm.dtype} shaped {arm.shape}"
        raise fault(agent, cause, "choose", "index")
    outside = arm[(arm < 0) | (arm >= m.arms)]
    if outside.size:
        cause = f"at step {m.t} it chose arm {outside[0]}; arms run from 0 to {m.arms - 1}"
        raise fault(agent, cause, "choose")
    return arm.astype(np.intp)


def check_luck(problem: "Bandit") -> None:
    """Try a user's `luck` once, since what it gives is used far from where it is drawn."""
    shape = (2, 3)
    luck = problem.luck(np.random.default_rng(0), shape)
    if not isinstance(luck, np.ndarray) or luck.shape != shape:
        raise fault(problem, "it must return an array of the shape that it is given", "luck")


def checked(problem: "Bandit", method: str, values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """The means or rewards that `method` gave, if they are what the problem promises."""
    try:
        numbers = np.asarray(values, float)
    except (TypeError, ValueError):
        raise fault(problem, "it must return an array of numbers", method) from None
    if numbers.shape != shape:
        raise fault(problem, f"it must return an array shaped {shape}, not {numbers.shape}", method)
    rewards = problem.rewards
    low, high = (rewards.low, rewards.high) if isinstance(rewards, Bounded) else (-1e15, 1e15)
    if (outside := numbers[~((numbers >= low) & (numbers <= high))]).size:
        bad = outside[0]
        cause = "NaN" if np.isnan(bad) else f"{bad:g}, outside {low:g} to {high:g}"
        raise fault(problem, f"it gave {cause}", method)
    return numbers


def checked_steps(
    problem: "Bandit", drawn: object, steps: int, runs: int, features: int | None = None
) -> tuple[Floats, Floats]:
    """What `draw_steps` gave, if it is contexts and means for so many steps and runs."""
    if not isinstance(drawn, tuple) or len(drawn) != 2:
        raise fault(problem, "it must return two arrays: the contexts and the means", "draw_steps")
    try:
        contexts, means = (np.ascontiguousarray(part, float) for part in drawn)
    except (TypeError, ValueError):
        raise fault(problem, "it must return arrays of numbers", "draw_steps") from None
    for name, middle, values in (("contexts", "features", contexts), ("means", "arms", means)):
        if values.ndim != 3 or values.shape[::2] != (steps, runs) or not values.size:
            wanted = f"(steps, {middle}, runs), here ({steps}, {middle}, {runs})"
            cause = f"the {name} must be shaped {wanted}, not {values.shape}"
            raise fault(problem, cause, "draw_steps")
    if features not in (None, contexts.shape[1]):
        cause = f"it gave {features} features at first, and then {contexts.shape[1]}"
        raise fault(problem, cause, "draw_steps")
    if not (abs(contexts) <= 1e4).all():
        cause = "a context is NaN or beyond 10,000; scale the features to about 1"
        raise fault(problem, cause, "draw_steps")
    return contexts, means


class _Protected:
    _letter: str
    _read_only: Set[str]

    def __setattr__(self, name: str, value: object) -> None:
        if name in self._read_only:
            here = inspect.currentframe()
            assert here and here.f_back
            if not is_ours(here.f_back.f_globals.get("__name__", "")):
                cause = f"{self._letter}.{name} belongs to bandit-tui; choose another name"
                raise AttributeError(cause)
        object.__setattr__(self, name, value)

    def __reduce__(self) -> tuple[object, ...]:
        # Pickle cannot find a class that was made here, so it is told how to make it again.
        original, _ = type(self).__bases__
        return _blank, (original,), self.__dict__


def protect(state: object, letter: str, read_only: Set[str]) -> None:
    """From here on, only our own code may set these names. `letter` is what users call `state`."""
    vars(state).update(_letter=letter, _read_only=read_only)
    original: type = type(state)
    state.__class__ = _protected(original)


@cache
def _protected(original: type) -> type:
    return type(original.__name__, (original, _Protected), {})


def _blank(original: type) -> object:
    return object.__new__(_protected(original))
