"""Methods whose pulls are fixed beforehand. They ask only for sums, however large."""

import math
from abc import abstractmethod
from functools import lru_cache
from typing import ClassVar, NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.bandits.rewards import Bounded, Rewards
from bandit_tui.errors import InputError
from bandit_tui.pac.method import Gauge, Method
from bandit_tui.pac.search import Goal, Search
from bandit_tui.pac.why import Why

# Counts stay whole in floating point well past this.
MOST_SAMPLES = 1e15
# A schedule's pulls are drawn in about this many parts, so that a run can be watched.
PARTS = 48


class Round(NamedTuple):
    """Pull each of `arms` survivors `pulls` times, then keep the best `keep`."""

    arms: int
    pulls: float
    keep: int
    epsilon: float | None = None
    delta: float | None = None


def whole(count: float) -> float:
    """A sample count, rounded up."""
    return max(1.0, float(np.ceil(count)))


def halvings(arms: int) -> list[int]:
    """The survivors at the start of each round, if the larger half is kept."""
    return [math.ceil(arms / 2**k) for k in range((arms - 1).bit_length())]


class ScheduleSearch(Search):
    """All runs keep in step, so two numbers say how far they have come."""

    # The rounds finished, and the pulls of each survivor so far in the present one.
    round: int = 0
    drawn: float = 0.0


class Schedule(Method[ScheduleSearch]):
    """Pulls the surviving arms in rounds, and drops some after each."""

    search_type: ClassVar[type[Search]] = ScheduleSearch
    default_budget: ClassVar[int | None] = None
    opens: ClassVar[bool] = False
    # Whether each round forgets the rewards of earlier ones.
    fresh: ClassVar[bool] = True

    @abstractmethod
    def rounds(self, arms: int, goal: Goal, span: float) -> list[Round]:
        """`span` is the range of the rewards, or its like for Gaussian ones."""

    def request(self, s: ScheduleSearch) -> Floats:
        current, rounds = self._current(s)
        if self.fresh and s.drawn == 0:
            s.count[s.active] = s.total[s.active] = 0
        part = math.ceil(current.pulls / max(1, PARTS // rounds)) if s.watched else current.pulls
        part = min(part, current.pulls - s.drawn)
        s.drawn += part
        return np.where(s.active, float(part), 0.0)

    def judge(self, s: ScheduleSearch) -> Bools:
        current, rounds = self._current(s)
        if s.drawn >= current.pulls:
            # Exactly `keep` stay, however many tie; the leader is one of them.
            scores = s.rivals(np.where(s.active, s.mean, -np.inf), np.inf)
            order = np.lexsort((s.rng.random(scores.shape), -scores), axis=0)
            np.put_along_axis(s.active, order[current.keep :], False, axis=0)
            s.round += 1
            s.drawn = 0.0
        return np.full(s.runs, s.round == rounds)

    def _current(self, s: ScheduleSearch) -> tuple[Round, int]:
        """The round that the search is in, and the number of rounds."""
        plan = _plan(self, s.arms, s.goal, s.rewards.span)
        return plan[min(s.round, len(plan) - 1)], len(plan)

    def cost(self, arms: int, goal: Goal, rewards: Rewards) -> float:
        """The samples that the whole schedule takes."""
        if arms == 1 or (isinstance(rewards, Bounded) and goal.epsilon >= rewards.span):
            return 0
        if rewards.span == 0:
            return arms
        return sum(r.arms * r.pulls for r in _plan(self, arms, goal, rewards.span))

    def check(self, arms: int, goal: Goal, rewards: Rewards) -> None:
        exact = goal.epsilon <= 1e-100 * rewards.span
        if self.guarantee != "none" and exact and arms > 1 and rewards.span:
            raise InputError(
                "its sample count is infinite at epsilon 0; raise epsilon, or use an adaptive "
                "method such as eb-tc"
            )
        if min(cost := self.cost(arms, goal, rewards), goal.budget) > MOST_SAMPLES:
            raise InputError(
                f"it needs {cost:.2g} samples, past 1e15; raise epsilon or set a budget"
            )

    def bound(self, means: Floats, goal: Goal, rewards: Rewards) -> float:
        return self.cost(len(means), goal, rewards)

    # For the screen.

    def interval(self, s: ScheduleSearch) -> tuple[Floats, Floats]:
        level = math.log(2 * s.arms / s.goal.delta)
        radius = s.rewards.span * np.sqrt(level / (2 * np.maximum(s.count, 1)))
        return s.mean - radius, s.mean + radius

    def gauge(self, s: ScheduleSearch) -> Gauge:
        cost = self.cost(s.arms, s.goal, s.rewards)
        return Gauge("pulls", s.samples[0], cost, s.samples[0] / max(cost, 1))

    def stage(self, s: ScheduleSearch) -> str:
        current, rounds = self._current(s)
        terms = f", ε {current.epsilon:.3g}, δ {current.delta:.3g}" if current.epsilon else ""
        return f"round {min(s.round + 1, rounds)} of {rounds}{terms}"

    def why(self, s: ScheduleSearch, names: list[str], halted: bool) -> Why:
        plan = _plan(self, s.arms, s.goal, s.rewards.span)
        # When a round has just ended, the latest pulls belong to that one.
        latest = plan[s.round if s.drawn else max(0, s.round - 1)]
        pulls = "1 pull" if latest.pulls == 1 else f"{latest.pulls:,.0f} pulls"
        kept = "the best" if latest.keep == 1 else f"the best {latest.keep:,}"
        move = f"This round gives each of {latest.arms:,} arms {pulls}, then keeps {kept}."
        if self.guarantee == "none":
            return Why(move, "It has no stopping rule: it ends when its rounds are done.")
        if halted:
            return Why(move, "It has halted: it has made all the pulls that ε and δ call for.")
        return Why(move, "It goes on: ε and δ fix its pulls, whatever the rewards show.")


@lru_cache(maxsize=64)
def _plan(method: Schedule, arms: int, goal: Goal, span: float) -> list[Round]:
    return method.rounds(arms, goal, span)


class FixedBudget(Schedule):
    """Spends a given budget as well as it can, and certifies nothing."""

    default_budget: ClassVar[int | None] = 2000

    @property
    def guarantee(self) -> str:
        return "none"

    @abstractmethod
    def least_budget(self, arms: int) -> int:
        """The smallest budget that its rounds can be fitted into."""

    def check(self, arms: int, goal: Goal, rewards: Rewards) -> None:
        if arms > 1 and goal.budget < (least := self.least_budget(arms)):
            raise InputError(
                f"{arms} arms need a budget of at least {least}, not {goal.budget:.0f}"
            )
