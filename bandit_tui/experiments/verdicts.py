"""Decides who is ahead and whether a claim holds, by one rule for every kind of experiment."""

import math
from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

import numpy as np

from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.margins import Difference, Doubt, RunValues, combine
from bandit_tui.experiments.report import Fields
from bandit_tui.experiments.stats import Estimate

# Round numbers of runs to suggest, up to the most that any experiment takes.
_ROUND_RUNS = [round(n * 10.0**power) for power in range(6) for n in (15, 20, 30, 50, 70, 100)]
# More runs will move the gap too, so the margin that is aimed at is smaller than it.
_ROOM_TO_SPARE = 0.7


class Rank(StrEnum):
    AHEAD = "ahead"
    USUALLY_AHEAD = "usually ahead"
    TOO_CLOSE = "too close to call"
    USUALLY_BEHIND = "usually behind"
    BEHIND = "behind"


class Ruling(StrEnum):
    HOLDS = "holds"
    FAILS = "does not hold"
    TOO_CLOSE = "too close to call"
    UNKNOWABLE = "these runs cannot tell"


def higher_is_better(measure: str) -> bool:
    return measure not in ("regret", "samples")


def _runs_to_settle(runs: int, gap: float, margin_after: Callable[[int], float]) -> int | None:
    """A round number of runs at which a gap this large would be decided, if there is one."""
    for more in _ROUND_RUNS:
        if more > runs and margin_after(more) < _ROOM_TO_SPARE * abs(gap):
            return more
    return None


class Standing(NamedTuple):
    """`difference` is against the leader; the leader's is against its least settled rival."""

    verdict: Rank
    leader: bool
    difference: Difference
    comparisons: int
    # Where the sign test decides: so many runs of so many. A leader has its narrowest such win.
    tally: tuple[int, int] | None = None

    @property
    def margin(self) -> float:
        return self.difference.margin(self.comparisons)

    @property
    def runs_to_settle(self) -> int | None:
        if self.verdict in (Rank.AHEAD, Rank.BEHIND):
            return None
        difference = self.difference
        margin_after = partial(difference.margin, self.comparisons)
        return _runs_to_settle(difference.runs, difference.mean, margin_after)

    def fields(self) -> Fields:
        """Its keys in the result."""
        against_best = Estimate(self.difference.mean, self.difference.se)
        return {
            "verdict": self.verdict.value,
            "against_best": Estimate(0, 0) if self.leader else against_best,
            "margin": self.margin,
            "runs_to_settle": self.runs_to_settle,
        }


def standings(agents: Sequence[RunValues], measure: str) -> list[Standing]:
    """Where each agent stands; empty unless there are two or more."""
    if len(agents) < 2:
        return []
    sign = 1 if higher_is_better(measure) else -1
    leader = int(np.argmax([sign * agent.shown for agent in agents]))
    # The leader is picked from the data, so any pair could have been the one tested.
    pairs = math.comb(len(agents), 2)
    rivals: dict[int, Standing] = {}
    for index, agent in enumerate(agents):
        if index == leader:
            continue
        difference = Difference.between(agent, agents[leader])
        tally = None
        if -sign * difference.mean > difference.margin(pairs):
            verdict = Rank.BEHIND
        elif difference.usual_sign(pairs) == -sign:
            verdict, tally = Rank.USUALLY_BEHIND, (difference.agreeing, difference.counted)
        else:
            verdict = Rank.TOO_CLOSE
        rivals[index] = Standing(verdict, False, difference, pairs, tally)
    mirror = {
        Rank.TOO_CLOSE: Rank.TOO_CLOSE,
        Rank.USUALLY_BEHIND: Rank.USUALLY_AHEAD,
        Rank.BEHIND: Rank.AHEAD,
    }
    closest = min(
        rivals,
        key=lambda i: (list(mirror).index(rivals[i].verdict), abs(rivals[i].difference.mean)),
    )
    lead = Difference.between(agents[leader], agents[closest])
    verdict, tally = mirror[rivals[closest].verdict], None
    if verdict is Rank.USUALLY_AHEAD:
        tallies = [rival.tally for rival in rivals.values() if rival.tally]
        tally = min(tallies, key=lambda pair: pair[0] / pair[1])
    table = rivals | {leader: Standing(verdict, True, lead, pairs, tally)}
    return [table[index] for index in range(len(agents))]


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


# An interval, given the comparisons to correct for and a number of runs to imagine, or None.
Gap = Callable[[int, int | None], Interval]


class Judgement(NamedTuple):
    """`difference` is against the rival that is hardest on the claim."""

    verdict: Ruling
    difference: float = math.nan
    margin: float = math.nan
    runs_to_settle: int | None = None
    # In a sweep of the problem or the settings, the values that are hardest on it: "gap=0.1".
    where: str = ""
    # Of the difference. A claim that a parameter explains more has none.
    se: float = math.nan
    doubt: Doubt | None = None

    @property
    def why(self) -> str:
        """What to add to the claim's text, if its gap looks clear and still is not called."""
        return f" {self.doubt.capitalize()}." if self.doubt else ""

    def fields(self) -> Fields:
        """Its keys in the result."""
        fields: Fields = {
            "verdict": self.verdict.value,
            "difference": self.difference,
            "margin": self.margin,
            "runs_to_settle": self.runs_to_settle,
        }
        if self.where:
            fields["where"] = self.where
        return fields


class _Test(NamedTuple):
    """A claim against one rival, at one place."""

    gap: Gap
    runs: int
    where: str = ""
    # The paired runs behind the gap's estimate, if it is a difference of means.
    lead: Difference | None = None


def judge(claim: Claim, own: Sequence[RunValues], *rivals: Sequence[RunValues]) -> Judgement:
    """Each agent comes as a list of its settings, and is represented by the best of them."""
    return judge_everywhere(claim, {"": [own, *rivals]})


def judge_everywhere(
    claim: Claim, places: Mapping[str, Sequence[Sequence[RunValues]]]
) -> Judgement:
    """Each named place has agents as `judge` takes them. The claim must hold at every place."""
    sign = 1 if higher_is_better(claim.measure) else -1
    tests = [
        _best_against_best(own, rival, sign, where)
        for where, (own, *rivals) in places.items()
        for rival in rivals
    ]
    return _rule(claim, tests)


def judge_shares(claim: Claim, grid: Sequence[Sequence[RunValues]]) -> Judgement:
    """For a claim that a grid's rows explain more of its variation than its columns, or less."""
    return _rule(claim, [_Test(_rows_against_columns(grid), grid[0][0].runs)])


def _rule(claim: Claim, tests: Sequence[_Test]) -> Judgement:
    """A claim holds only if it passes every test, and fails if it fails any one."""
    judgements = []
    for gap, runs, where, lead in tests:
        estimate = gap(1, None).estimate
        slack = _slack(claim, estimate)
        margin_after = partial(_margin, claim, gap, len(tests))
        margin = margin_after(None)
        more, doubt = None, None
        if abs(slack) > margin:
            verdict = Ruling.HOLDS if slack > 0 else Ruling.FAILS
        else:
            verdict, more = Ruling.TOO_CLOSE, _runs_to_settle(runs, slack, margin_after)
            doubt = lead.doubt(slack) if lead else None
        se = lead.se if lead else math.nan
        judgements.append((Judgement(verdict, estimate, margin, more, where, se, doubt), slack))
    order = (Ruling.FAILS, Ruling.TOO_CLOSE, Ruling.HOLDS)
    return min(judgements, key=lambda pair: (order.index(pair[0].verdict), pair[1]))[0]


def _slack(claim: Claim, gap: float) -> float:
    """By how much a gap satisfies the claim; negative if it does not."""
    if claim.direction == "near":
        return claim.within - abs(gap)
    return gap if claim.direction == "above" else -gap


def _margin(claim: Claim, gap: Gap, tests: int, runs: int | None) -> float:
    """How far the truth could lie from the estimate, in the direction that would overturn it."""
    interval = gap(1, runs)
    slack = _slack(claim, interval.estimate)
    if slack > 0:
        return slack - min(_slack(claim, interval.low), _slack(claim, interval.high))
    # There is a way to fail in each test, and for "near" one on each side of each.
    interval = gap(2 * tests if claim.direction == "near" else tests, runs)
    kindest = (interval.low, interval.high, min(max(0, interval.low), interval.high))
    return max(_slack(claim, value) for value in kindest) - slack


def _best_against_best(
    own: Sequence[RunValues], rival: Sequence[RunValues], sign: int, where: str
) -> _Test:
    """The best of one agent's settings less the best of another's.

    A side's best is at least as good as its apparent winner, which is therefore tested against
    every setting of the other side. Only the choice of that winner needs correcting for.
    """
    own_best, rival_best = (max(side, key=lambda v: sign * v.mean) for side in (own, rival))
    own_leads = [Difference.between(own_best, setting) for setting in rival]
    rival_leads = [Difference.between(rival_best, setting) for setting in own]
    narrowest = min(own_leads, key=lambda lead: sign * lead.mean)

    def least(leads: list[Difference], comparisons: int, runs: int | None) -> float:
        return min(sign * lead.mean - lead.margin(comparisons, runs) for lead in leads)

    def gap(comparisons: int, runs: int | None) -> Interval:
        worst = sign * least(own_leads, comparisons * len(own), runs)
        best = -sign * least(rival_leads, comparisons * len(rival), runs)
        return Interval(narrowest.mean, min(worst, best), max(worst, best))

    return _Test(gap, own[0].runs, where, narrowest)


def _rows_against_columns(grid: Sequence[Sequence[RunValues]]) -> Gap:
    """The rows' share of a grid's variation, less the columns'."""
    cells = [cell for row in grid for cell in row]
    whole = _average(cells)
    rows = [Difference.between(_average(row), whole) for row in grid]
    columns = [Difference.between(_average(column), whole) for column in zip(*grid, strict=True)]
    each = [Difference.between(cell, whole) for cell in cells]
    effects = len(rows) + len(columns) + len(each)

    def mean_square(parts: list[Difference], comparisons: int, runs: int | None) -> Interval:
        sizes = np.abs([part.mean for part in parts])
        # An effect may be too large or too small, so each counts twice.
        margins = np.array([part.margin(2 * effects * comparisons, runs) for part in parts])
        limits = sizes, np.maximum(sizes - margins, 0), sizes + margins
        return Interval(*(float(np.mean(limit**2)) for limit in limits))

    def gap(comparisons: int, runs: int | None) -> Interval:
        row, column, total = (mean_square(p, comparisons, runs) for p in (rows, columns, each))
        if total.low == 0:
            return Interval((row.estimate - column.estimate) / (total.estimate or 1), -1, 1)
        low = min((row.low - column.high) / limit for limit in (total.low, total.high))
        high = max((row.high - column.low) / limit for limit in (total.low, total.high))
        estimate = (row.estimate - column.estimate) / total.estimate
        return Interval(estimate, max(low, -1), min(high, 1))

    return gap


def _average(cells: Sequence[RunValues]) -> RunValues:
    return combine(cells, [1 / len(cells)] * len(cells))
