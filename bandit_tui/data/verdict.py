"""What a table's own rows say: who leads, and whether that is decided.

The stopping rule is applied once, to the counts in the file. It holds however often the user
looks and however the traffic was split, if the arms' rates stay put.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, NamedTuple, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.components import Component
from bandit_tui.data.replays import MOST_ARMS, bandit_regret
from bandit_tui.pac.stopping import ArmSample, evidence, grid_for, limit, threshold

DEFAULT_DELTA = 0.05
# One grid for every epsilon, so that `within` may be chosen after seeing the data.
_GRID = grid_for(0)
# No estimate of `more` goes past this many times the samples so far.
_MOST_GROWTH = 1e15
_MOST_SKEW = 0.2


class Summary(NamedTuple):
    """All that the verdict needs of a table. The arrays have an entry for each arm."""

    n: Floats
    # Measured from the origin.
    mean: Floats
    variance: Floats
    # The highest reward in the file, less the lowest.
    spread: float
    # Whether there are only two different rewards, the lower of which is the origin.
    binary: bool
    origin: float = 0.0
    # The skewness of the rewards around their own arms' means.
    skew: float = 0.0

    @classmethod
    def of(cls, table: RewardTable) -> "Summary":
        rows, limits = table.rows, table.rewards
        n, variance = table.reading.effective_samples, table.variances
        if np.isin(rows.values, (limits.low, limits.high)).all() and limits.span:
            # The unit of a reward that either comes or does not must change nothing.
            means = np.clip(rows.centred + (rows.origin - limits.low), 0, limits.span)
            return cls(n, means, variance, limits.span, True, limits.low)
        cubes = [
            (tally := rows.tally(arm)).average((tally.values - rows.origin - mean) ** 3)
            for arm, mean in enumerate(rows.centred)
        ]
        skew = n @ cubes / n.sum() / ((n @ variance / n.sum()) ** 1.5 or 1)
        return cls(n, rows.centred, variance, limits.span, False, rows.origin, float(skew))

    @property
    def pooled_variance(self) -> float:
        return float(self.n @ self.variance / self.n.sum())

    @property
    def unit(self) -> float:
        return self.spread or 1.0


class ArmReading(NamedTuple):
    name: str
    n: int
    mean: float
    # For comparing: a rival's interval is clear of the leader's just when that rival is beaten.
    # They are infinite for a thin arm whose rewards have no known range.
    low: float
    high: float
    # Whether it has too little to judge by: one row or, unless rewards are 0 or 1, equal rows.
    thin: bool
    beaten: bool


@dataclass(frozen=True)
class DataVerdict:
    # In the table's order.
    arms: tuple[ArmReading, ...]
    leader: str
    # The arm with the next highest mean; None if there is one arm.
    runner_up: str | None
    tied: bool
    decided: bool
    # The most that choosing the leader can lose per sample; infinite if nothing bounds it.
    within: float
    # Further samples in all, at the present rates; None if tied, or if a thin arm hides them.
    more: int | None
    # Two-sided, against the runner-up, for a size fixed beforehand; None if there is no test.
    p_value: float | None
    guarantee: Literal["proven", "approximate"]
    delta: float
    # The file's name, how it was read, and what was left out or looks wrong.
    file: str = ""
    reading: str = ""
    notes: Sequence[str] = ()
    # The reward's name, if it has one, and whether it is 0 or 1.
    measure: str = ""
    is_rate: bool = True
    better: Literal["higher", "lower"] | None = "higher"
    # Each is a reason why nothing is decided.
    doubts: Sequence[str] = ()
    # How much more than the file's own split a bandit would have earned; None if that is unsafe.
    bandit_gain: float | None = None

    @property
    def best_first(self) -> list[ArmReading]:
        return sorted(self.arms, key=lambda arm: arm.mean if self.better == "lower" else -arm.mean)

    def fields(self) -> dict[str, object]:
        return {
            "arms": [{"name": arm.name, "n": arm.n, "mean": arm.mean} for arm in self.arms],
            "leader": self.leader,
            "decided": self.decided,
            "within": self.within,
            "more": self.more,
            "p_value": self.p_value,
            "guarantee": self.guarantee,
            "better": self.better,
            "doubts": list(self.doubts),
        }


_VERDICTS: WeakKeyDictionary[RewardTable, dict[float, DataVerdict]] = WeakKeyDictionary()


class Subject(Protocol):
    """An experiment."""

    @property
    def problem(self) -> Component: ...

    @property
    def kind(self) -> Component: ...


def has_verdict(problem: Component) -> bool:
    return isinstance(problem, RewardTable)


def verdict_of(experiment: Subject) -> DataVerdict | None:
    """The verdict on the experiment's table, or None if its problem is not a table."""
    table = experiment.problem
    if not isinstance(table, RewardTable):
        return None
    return verdict_on(table, table.risk or experiment.kind.values().get("delta", DEFAULT_DELTA))


def with_its_delta(experiment: Subject) -> Component:
    """Its problem. A table takes PAC's delta along, so that its verdict is the same everywhere."""
    table, verdict = experiment.problem, verdict_of(experiment)
    if not isinstance(table, RewardTable) or verdict is None or verdict.delta == DEFAULT_DELTA:
        return table
    risk = min(verdict.delta, RewardTable.params["risk"].high)
    return table.edit(risk=risk).attach(table.data, table.checksum)


def verdict_on(table: RewardTable, delta: float = DEFAULT_DELTA) -> DataVerdict:
    """Worked out once for each table and delta."""
    known = _VERDICTS.setdefault(table, {})
    if delta not in known:
        known[delta] = _verdict(table, delta)
    return known[delta]


def _verdict(table: RewardTable, delta: float) -> DataVerdict:
    reading, summary, is_rate = table.reading, Summary.of(table), table.rewards.binary
    verdict = judge(table.names(), summary, delta)
    arms = [a._replace(n=int(n)) for a, n in zip(verdict.arms, reading.samples, strict=True)]
    if reading.better == "lower":
        top = float(is_rate)
        arms = [a._replace(mean=top - a.mean, low=top - a.high, high=top - a.low) for a in arms]
    if reading.doubts:
        verdict = replace(verdict, decided=False, within=math.inf, more=None)
    # Not knowing which way is better takes nothing from the gap itself, as any other doubt does.
    is_sound = len(reading.doubts) == (reading.better is None)
    if not is_sound:
        arms = [arm._replace(low=-math.inf, high=math.inf, beaten=False) for arm in arms]
        verdict = replace(verdict, p_value=None)
    elif not reading.doubts and 1 < len(arms) <= MOST_ARMS and not any(a.thin for a in arms):
        deviation, samples = math.sqrt(summary.pooled_variance), reading.samples
        regret = bandit_regret(summary.mean, deviation, float(samples.sum()))
        verdict = replace(
            verdict, bandit_gain=(summary.mean.max() - summary.mean) @ samples - regret
        )
    return replace(
        verdict,
        arms=tuple(arms),
        guarantee="proven" if is_rate and is_sound and not reading.is_adjusted else "approximate",
        file=Path(table.path).name,
        reading=reading.words,
        notes=reading.notes,
        measure=reading.measure,
        is_rate=is_rate,
        better=reading.better,
        doubts=reading.doubts,
    )


def sample_of(summary: Summary, growth: float = 1) -> ArmSample:
    """The arms as the stopping rule takes them, with `growth` times their counts.

    Rewards are measured in ranges of the file. An arm that has missed the rare large rewards
    looks both poor and steady, so its variance is at least that of all arms together, and allows
    for one more row a whole range away.
    """
    count = summary.n * growth
    if summary.binary:
        return ArmSample(count, summary.mean / summary.unit)
    unit = summary.unit
    variance = np.maximum(summary.variance, summary.pooled_variance) / unit / unit + 1 / count
    return ArmSample(count, summary.mean / unit, 2 * np.sqrt(variance))


def judge(names: Sequence[str], summary: Summary, delta: float) -> DataVerdict:
    order = np.argsort(-summary.mean, kind="stable")
    leader, rivals = int(order[0]), order[1:]
    level, unit, sample = threshold(len(names), delta), summary.unit, sample_of(summary)

    def beats(some: Ints, epsilon: float = 0, growth: float = 1) -> Bools:
        grown = sample_of(summary, growth)
        ahead = grown.take(np.full_like(some, leader))
        return evidence(_GRID, ahead, grown.take(some), epsilon, level) > level

    thin = summary.n < 2
    if not summary.binary:
        thin |= summary.variance == 0
    passed = beats(rivals)
    beaten = np.zeros(len(names), bool)
    beaten[rivals] = passed & ~thin[rivals] & ~thin[leader]
    decided = bool(beaten[rivals].all())
    tied = bool((summary.mean[rivals] == summary.mean[leader]).any())
    open_rivals = rivals[~passed]

    within: float
    more: int | None
    if decided:
        within, more = 0.0, 0
    elif thin.any() and not summary.binary:
        within, more = math.inf, None
    elif not len(open_rivals):
        # Only a single row stands in the way, and no loss is above 1.
        within, more = unit, None
    else:
        most = 1.0 if summary.binary else 1e6
        within = unit * _least(lambda some, epsilon: beats(some, epsilon), open_rivals, 1e-12, most)
        more = None
        if not tied:
            growth = _least(lambda some, by: beats(some, growth=by), open_rivals, 1, _MOST_GROWTH)
            if growth < _MOST_GROWTH:
                more = math.ceil((growth - 1) * summary.n.sum())

    low, high = _intervals(sample, level, leader, rivals[~beaten[rivals]])
    if not summary.binary:
        low[thin], high[thin] = -np.inf, np.inf
    means, low, high = (at + summary.origin for at in (summary.mean, unit * low, unit * high))
    columns = (summary.n.astype(int), means, low, high, thin, beaten)
    rows = zip(names, *(column.tolist() for column in columns), strict=True)
    return DataVerdict(
        arms=tuple(ArmReading(*row) for row in rows),
        leader=names[leader],
        runner_up=names[rivals[0]] if len(rivals) else None,
        tied=tied,
        decided=decided,
        within=within,
        more=more,
        p_value=_p_value(summary, order[:2]) if len(rivals) else None,
        guarantee="proven" if summary.binary else "approximate",
        delta=delta,
    )


def _least(beats: Callable[[Ints, float], Bools], rivals: Ints, low: float, high: float) -> float:
    """The least value from `low` to `high` at which every rival is beaten, rounded up."""
    while high > low * (1 + 1e-5):
        middle = math.sqrt(low * high)
        beaten = beats(rivals, middle)
        if beaten.all():
            high = middle
        else:
            # Those beaten already are beaten at any higher value too.
            low, rivals = middle, rivals[~beaten]
    return high


def _intervals(
    sample: ArmSample, level: float, leader: int, unbeaten: Ints
) -> tuple[Floats, Floats]:
    """Each arm supplies half the evidence, so a beaten rival cannot overlap the leader."""
    low, high = limit(_GRID, sample, level / 2, 1), limit(_GRID, sample, level / 2, -1)
    # The converse can fail narrowly, and a gap would then look like a decision.
    high[unbeaten] = np.maximum(high[unbeaten], low[leader])
    return low, high


def _p_value(summary: Summary, pair: Ints) -> float | None:
    """The pooled z test where there are two different rewards, and otherwise Welch's t test."""
    count, mean = summary.n[pair], summary.mean[pair] / summary.unit
    gap = mean[0] - mean[1]
    if gap == 0:
        return 1.0
    if summary.binary:
        rate, scale = count @ mean / count.sum(), (1 / count).sum()
        if count.min() * min(rate, 1 - rate) < 5:
            # Yates's correction, without which so few events would overstate the evidence.
            gap = max(gap - scale / 2, 0)
        return math.erfc(gap / math.sqrt(2 * rate * (1 - rate) * scale))
    errors = summary.variance[pair] / summary.unit**2 / count
    # With unequal arms, skewed rewards make the gap itself skewed, and the test says too much.
    skew = summary.skew * np.diff(count**-2.0)[0] / (1 / count).sum() ** 1.5
    if count.min() < 2 or not errors.any() or abs(skew) > _MOST_SKEW:
        return None
    # Imported here, since it would slow every start.
    from scipy.special import stdtr

    freedom = 1 / ((errors / errors.sum()) ** 2 / (count - 1)).sum()
    return float(2 * stdtr(freedom, -gap / math.sqrt(errors.sum())))
