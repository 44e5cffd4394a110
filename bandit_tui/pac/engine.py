"""Runs a method in many runs at once, holds it to its budget, and checks a user's method."""

from collections.abc import Callable
from functools import partial
from typing import Generic

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.bandits.guards import fault, protect, suspecting
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.pac.method import Gauge, Method, S, explain
from bandit_tui.pac.search import DrawSums, Search
from bandit_tui.pac.why import Why

# What the engine tells a method, and the methods that it relies on.
_READ_ONLY = {"arms", "runs", "goal", "rewards", "run", "samples", "pulls", "turn", *vars(Search)}
_READ_ONLY |= {"count", "total", "mean"}


class BestArmRunner(Generic[S]):
    """`samples`, `halted` and `arm` are shaped (runs,), and filled in as each run ends.

    The search must be of the method's `search_type`.
    """

    def __init__(self, method: Method[S], search: S, filmed: int = 0) -> None:
        self.method = method
        self.search = search
        self.samples = np.zeros(search.runs, np.int64)
        self.arm = np.zeros(search.runs, np.int64)
        self.halted = np.zeros(search.runs, bool)
        # The number of the run to be shown, and that run as it ended.
        self.filmed = filmed
        self.ending: S | None = None
        self._request: Callable[[S], Floats] = method.request
        self._judge: Callable[[S], Bools] = method.judge
        if method.is_plugin:
            protect(search, "s", _READ_ONLY)
            self._request = partial(_checked_request, method)
            self._judge = partial(_checked_judge, method)
        with suspecting(method):
            method.start(search)
        rewards = search.rewards
        any_arm_will_do = isinstance(rewards, Bounded) and search.goal.epsilon >= rewards.span
        if search.arms == 1 or any_arm_will_do:
            every_run = np.ones(search.runs, bool)
            self._end(over=every_run, halted=every_run)

    @property
    def done(self) -> bool:
        return self.search.runs == 0

    @property
    def column(self) -> int:
        """Where the filmed run is among those that are still going."""
        return int(self.search.run.searchsorted(self.filmed))

    def snapshot(self) -> S:
        """The filmed run as it stands."""
        return self.search.only(np.array([self.column])).snapshot()

    def step(self, draw_sums: DrawSums) -> None:
        """Draw what the method asks for, and end the runs that halt or have spent the budget."""
        s, method = self.search, self.method
        noiseless = s.rewards.span == 0
        opening = s.turn == 0 and (method.opens or noiseless)
        request = np.ones_like(s.count) if opening else self._request(s)
        left = s.goal.budget - s.samples
        cut_short = request.sum(axis=0) > left
        if cut_short.any():
            request = np.where(cut_short, _within(request, left), request)
        s.draw(request, draw_sums)
        s.turn += s.batch
        # A stopping rule is only as good as the samples that it asked for.
        ended = ~cut_short
        if not noiseless and ended.any():
            ended &= self._judge(s)
        over = ended | cut_short | (s.samples >= s.goal.budget)
        if over.any():
            certifies = noiseless or method.guarantee != "none"
            self._end(over, halted=ended & certifies)

    def _end(self, over: Bools, halted: Bools) -> None:
        s = self.search
        runs = s.run[over]
        self.samples[runs], self.arm[runs] = s.samples[over], s.leader[over]
        self.halted[runs] = halted[over]
        if self.filmed in runs:
            self.ending = self.snapshot()
        self.search = s.only(np.flatnonzero(~over))


def _within(request: Floats, left: Floats) -> Floats:
    """Each run's request scaled down to exactly the samples that it has left."""
    running = np.cumsum(request, axis=0)
    shares: Floats = np.floor(running / np.maximum(running[-1], 1) * np.minimum(left, running[-1]))
    return np.diff(shares, axis=0, prepend=0)


def _checked_request(method: Method[S], s: S) -> Floats:
    with suspecting(method):
        request = np.asarray(method.request(s), float)
    if request.shape != (s.arms, s.runs):
        cause = f"it must return pulls shaped (arms, runs), not {request.shape}"
        raise fault(method, cause, "request")
    whole = np.isfinite(request) & (request >= 0) & (request == np.floor(request))
    if not whole.all():
        cause = f"it asked for {request[~whole][0]:g} pulls; ask for a whole number from 0 up"
        raise fault(method, cause, "request")
    if not request.any(axis=0).all():
        raise fault(method, "it must ask for at least one pull in every run", "request")
    _check_search(method, s, "request")
    return request


def _checked_judge(method: Method[S], s: S) -> Bools:
    with suspecting(method):
        stop = np.asarray(method.judge(s))
    if stop.shape != (s.runs,) or stop.dtype != bool:
        found = f"{stop.dtype} shaped {stop.shape}"
        raise fault(method, f"it must return True or False for each run, not {found}", "judge")
    _check_search(method, s, "judge")
    if s.watched and s.run[0] == 0 and s.count[:, 0].all():
        _check_display(method, s.snapshot())
    return stop


def _check_search(method: Method[S], s: S, after: str) -> None:
    for name, value in vars(s).items():
        if isinstance(value, np.ndarray) and value.shape[-1:] != (s.runs,):
            cause = f"s.{name} is shaped {value.shape}, and its last axis must be the runs"
            raise fault(method, cause)
    leader, active = np.asarray(s.leader), np.asarray(s.active)
    an_arm_each = leader.shape == (s.runs,) and leader.dtype.kind in "iu"
    if not an_arm_each or leader.min() < 0 or leader.max() >= s.arms:
        raise fault(method, f"s.leader must hold an arm from 0 to {s.arms - 1} for each run", after)
    if active.shape != (s.arms, s.runs) or active.dtype != bool or not active.any(axis=0).all():
        cause = "s.active must hold True or False for each arm and run, and keep an arm in each run"
        raise fault(method, cause, after)


def _check_display(method: Method[S], first_run: S) -> None:
    """Try what the screen will call, since it is drawn far from where faults are reported."""
    with suspecting(method):
        limits = np.asarray(method.interval(first_run), float)
        gauge, stage = method.gauge(first_run), method.stage(first_run)
        why = explain(method, first_run, [f"arm {arm}" for arm in range(first_run.arms)], False)
    if limits.shape != (2, first_run.arms, 1) or np.isnan(limits).any():
        cause = "it must return lower and upper limits, each shaped (arms, runs) and free of NaN"
        raise fault(method, cause, "interval")
    if not isinstance(gauge, Gauge):
        raise fault(method, "it must return a Gauge", "gauge")
    if not isinstance(stage, str):
        raise fault(method, "it must return text", "stage")
    if not (isinstance(why, Why) and all(isinstance(sentence, str) for sentence in why)):
        raise fault(method, "it must return a Why of two sentences", "why")
