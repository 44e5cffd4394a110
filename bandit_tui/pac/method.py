"""What every best-arm method provides."""

import math
from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, Generic, NamedTuple

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Bools, Floats
from bandit_tui.bandits.rewards import Rewards
from bandit_tui.components import Component
from bandit_tui.errors import is_ours, unknown
from bandit_tui.names import AGENT_KEYS
from bandit_tui.pac.search import Goal, Search
from bandit_tui.pac.why import Why, listed

S = TypeVar("S", bound=Search, default=Search)
GUARANTEES = ("proven", "heuristic", "none")


class Gauge(NamedTuple):
    """How near one run is to stopping: `share` rises to 1 as `value` meets `target`."""

    name: str
    value: float
    target: float
    share: float
    # Whether `value` is a difference of rewards that has to come down to `target`.
    falls: bool = False


class Method(Component, Generic[S]):
    """A rule for which arms to sample and when to stop, applied to many runs at once."""

    # A method that keeps more names its subclass of Search here, and as in Method[LucbSearch].
    search_type: ClassVar[type[Search]] = Search
    _role: ClassVar[str] = "agent"
    _reserved: ClassVar[Mapping[str, str]] = AGENT_KEYS
    default_budget: ClassVar[int | None] = 100_000
    # Whether each arm is pulled once before the first request.
    opens: ClassVar[bool] = True
    heeds_epsilon: ClassVar[bool] = True

    @abstractmethod
    def request(self, s: S) -> Floats:
        """How often to pull each arm next, shaped (arms, runs)."""

    @abstractmethod
    def judge(self, s: S) -> Bools:
        """Which runs end now, naming their leader, shaped (runs,). It may also drop arms."""

    def start(self, s: S) -> None:
        """Prepare the search before the first pull."""

    @property
    def guarantee(self) -> str:
        """One of GUARANTEES. Our proofs cover our own code, so a user's class inherits none."""
        return "heuristic" if self.is_plugin else "proven"

    def validate(self) -> None:
        if self.guarantee not in GUARANTEES:
            raise unknown("guarantee", self.guarantee, GUARANTEES)

    def check(self, arms: int, goal: Goal, rewards: Rewards) -> None:
        """Raise InputError if the method cannot serve this goal."""

    def bound(self, means: Floats, goal: Goal, rewards: Rewards) -> Floats | float:
        """The samples that it stays within, with chance 1 - delta; NaN if none is known."""
        return math.nan

    # For the screen.

    def interval(self, s: S) -> tuple[Floats, Floats]:
        """The lower and upper confidence limits to show, each shaped (arms, runs)."""
        return s.mean, s.mean

    def gauge(self, s: S) -> Gauge:
        """For a search that holds a single run."""
        return Gauge("budget", s.samples[0], s.goal.budget, s.samples[0] / s.goal.budget)

    def stage(self, s: S) -> str:
        """The round, in words."""
        return f"round {s.turn:,}"

    def why(self, s: S, names: list[str], halted: bool) -> Why:
        """For a search that holds a single run: its latest pulls and its stopping rule in words."""
        move = f"It pulled {listed(s.just_pulled(names))}, and {names[s.leader[0]]} leads."
        if halted:
            return Why(move, "It has halted: its stopping rule is met.")
        return Why(move, "It has not halted: its stopping rule is not met.")


def explain(method: Method[S], s: S, names: list[str], halted: bool) -> Why:
    """The method's own account, except where the engine decided for it."""
    if halted and not s.samples[0]:
        return Why("", "It needs no samples: whichever arm it names is within ε of the best.")
    if halted and not s.rewards.span:
        return Why("", "It has halted: the rewards have no noise, so one pull of each is enough.")
    if method.opens and not s.count.all():
        return Why("It begins by pulling each arm once.", "")
    # A user's subclass may pull and stop otherwise, so our sentences need not be true of it.
    inherited = method.is_plugin and is_ours(method.why.__module__)
    why = Method.why(method, s, names, halted) if inherited else method.why(s, names, halted)
    if method.opens and s.turn == 1:
        return Why("It began by pulling each arm once.", why.stop)
    return why


def pulls_until(radius: Callable[[Floats], Floats], wanted: Floats) -> Floats:
    """The pulls after which a radius of the form sqrt(slow(n) / n) is below `wanted`."""
    pulls = np.ones_like(wanted)
    floor = np.maximum(wanted, np.maximum(1e-100 * radius(pulls), np.finfo(float).tiny))
    # From below, this climbs to the last crossing, gaining a digit or so each time.
    for _ in range(40):
        pulls = np.clip(pulls * (radius(pulls) / floor) ** 2, 1, 1e100)
    return np.where(wanted > 0, np.floor(pulls) + 1, np.inf)
