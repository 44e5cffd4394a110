"""Reasons to decide nothing. Each names its column, and the option that settles it."""

import math
from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from bandit_tui.arrays import Floats, Ints, sum_by
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.data import usual
from bandit_tui.data.cells import read_number
from bandit_tui.data.columns import groups_of, numbered
from bandit_tui.data.comparing import MAX_CELLS, Cells, Comparison
from bandit_tui.data.records import Records
from bandit_tui.data.roles import Roles
from bandit_tui.data.sheet import Sheet
from bandit_tui.data.survey import ColumnSurvey
from bandit_tui.errors import InputError

# How often each check may doubt a sound test.
_ALARM = 0.001
# Too little to sway a verdict: a shift in standard errors, and a share of a variance.
_SLIGHT_SHIFT, _SLIGHT_SHARE = 0.25, 0.05
# Only so many arms are checked, the best first.
_MOST_ARMS = 50


def about(
    sheet: Sheet,
    problem: RewardTable,
    roles: Roles,
    comparison: Comparison,
    others: Sequence[ColumnSurvey],
) -> list[str]:
    """`others` are the columns that have no role, and are not other outcomes."""
    records, doubts = comparison.records, []
    if roles.reward and roles.trials and not problem.unit:
        doubts.append(
            f"{roles.reward.name} is a total, which hides how much one sample varies; save a row "
            f"for each of the {roles.trials.name}, or give the unit that each row is about."
        )
    if records.unexplained > _SLIGHT_SHARE / 5:
        share = f"{records.unexplained:.0%}"
        doubts.append(f"{share} of the rewards are empty; give blank=zero or blank=skip.")
    if (code := _code_for_missing(comparison)) is not None:
        doubts.append(f"{code:g} is the only negative reward, as if it meant missing; empty those.")
    if len(records.names) == 1:
        return doubts
    if problem.by and _order_differs(comparison, comparison.group):
        by = " and ".join(problem.by)
        doubts.append(
            f"The arms' order differs by {by}, so none is the best throughout; look at each "
            "value alone, or move it from by to ignore to pool them."
        )
    is_log = bool(roles.reward) and not (roles.trials or problem.unit)
    doubts += filter(None, (_about_column(sheet, comparison, c, is_log) for c in others))
    is_undated = roles.measures and not (problem.by or others or problem.ignore)
    if is_undated and _split_misleads(comparison, records.row):
        doubts.append("The split differs from row to row; add a column of dates to give as by.")
    if problem.split or not (roles.arms or problem.by or doubts):
        doubts += filter(None, [_about_split(comparison, problem.split, sheet.notes)])
    return doubts


def _code_for_missing(comparison: Comparison) -> float | None:
    rewards = comparison.records.total
    negative = np.unique(rewards[rewards < 0])
    return float(negative[0]) if negative.tolist() in ([-99], [-999], [-9999]) else None


def _about_column(sheet: Sheet, comparison: Comparison, column: ColumnSurvey, is_log: bool) -> str:
    records, name = comparison.records, column.name or f"column {column.place + 1}"
    if usual.is_weight(name) and column.holds_numbers:
        if not _varies_within_an_arm(records, sheet.cells(column.place)):
            return ""
        return (
            f"{name} varies, so the arms were not dealt out alike and plain means are biased; "
            f"give ignore={name} if it is no chance of being shown."
        )
    if usual.is_metric(name) and len(column.cells) > 1:
        return f"Each {name} is a different measure; keep the rows of one, or give ignore={name}."
    is_person, is_period = usual.is_person(name), column.is_period
    values = groups_of(sheet, column.place, is_id=is_person)[records.row]
    is_distinct = np.bincount(values).max() == 1
    if is_distinct and (records.trials is None or not (is_person or is_period)):
        return ""
    if is_period and is_log and _is_row_per_group(comparison, values):
        return (
            f"Each arm has one row for each {name}, as if of totals over unknown traffic; save a "
            f"row for each sample, or give by={name} if each row is one."
        )
    repeats = f"{name} repeats, so its rows are not independent; give unit={name}"
    if is_person:
        return f"{repeats}." if _clusters_matter(records, values) else ""
    if not is_period and _lies_within_arms(records, values):
        if values.max() < 2 * len(records.names):
            return (
                f"Each {name} has one arm, so either may be the cause; give ignore={name} if not."
            )
        return f"{repeats}, or ignore={name}." if _clusters_matter(records, values) else ""
    within = numbered(values * (int(comparison.group.max()) + 1) + comparison.group)
    if _split_misleads(comparison, within):
        return f"The split differs by {name}, so the pooled rows may mislead; give by={name}."
    if _order_differs(comparison, within):
        return (
            f"The arms' order differs by {name}, so none is the best throughout; look at each "
            f"value alone, or give ignore={name} to pool them."
        )
    return ""


def _is_row_per_group(comparison: Comparison, values: Ints) -> bool:
    records = comparison.records
    arms = len(records.names)
    if comparison.is_binary or len(values) != arms * np.count_nonzero(np.bincount(values)):
        return False
    return bool(np.bincount(values * arms + records.arm).max() == 1)


def _varies_within_an_arm(records: Records, cells: list[str]) -> bool:
    known = {cell: read_number(cell.replace(",", "."), ".") for cell in set(cells)}
    values = np.array([known[cell] for cell in cells], float)[records.row]
    lowest, highest = np.full((2, len(records.names)), np.nan)
    np.fmin.at(lowest, records.arm, values)
    np.fmax.at(highest, records.arm, values)
    return bool((highest > lowest * 1.01).any())


def _lies_within_arms(records: Records, values: Ints) -> bool:
    """Whether nearly every row that shares its value with an earlier one shares its arm too."""
    distinct = np.count_nonzero(np.bincount(values))
    pairs = numbered(values * len(records.names) + records.arm).max() + 1
    commonest = np.bincount(records.arm).max() / len(values)
    return bool(pairs - distinct <= 0.2 * (1 - commonest) * min(distinct, len(values) - distinct))


def _clusters_matter(records: Records, values: Ints) -> bool:
    """Whether rows of one arm share an id often enough, or are alike enough, to add variance."""
    owner, sizes = numbered(values * len(records.names) + records.arm), records.sizes
    if (np.bincount(owner, sizes) ** 2).sum() > (1 + _SLIGHT_SHARE) * sizes.sum():
        return True
    means = np.bincount(records.arm, records.total) / np.bincount(records.arm, sizes)
    errors = records.total - means[records.arm] * sizes
    return bool((np.bincount(owner, errors) ** 2).sum() > (1 + 4 * _SLIGHT_SHARE) * errors @ errors)


def _leading(comparison: Comparison, group: Ints) -> tuple[Cells, Cells, Ints]:
    """The best arms' cells by the present groups and by these finer ones, and each one's parent."""
    records = comparison.records
    means = np.array([tally.average(tally.values) for tally in comparison.tallies.values()])
    arms = np.argsort(-means)[: max(2, min(_MOST_ARMS, MAX_CELLS // (int(group.max()) + 1)))]
    place = np.full(len(means), -1)
    place[arms] = np.arange(len(arms))
    kept = slice(None) if len(arms) == len(means) else place[records.arm] >= 0
    if isinstance(kept, np.ndarray):
        records = records.only(kept)
    records = records._replace(names=[records.names[arm] for arm in arms], arm=place[records.arm])
    coarse, fine = comparison.group[kept].astype(np.int64), group[kept]
    parent = np.zeros(fine.max() + 1, np.int64)
    parent[fine] = coarse
    cells = Cells.of(records, fine)
    shape = int(coarse.max()) + 1, len(arms)
    places = parent[:, None] * len(arms) + np.arange(len(arms))
    return Cells(*(sum_by(places, sums, shape) for sums in cells)), cells, parent


def _pair(cells: Cells, rival: int) -> Cells:
    return Cells(*(sums[:, [0, rival]] for sums in cells))


def _split_misleads(comparison: Comparison, group: Ints) -> bool:
    """Whether the split differs between groups, and comparing within them would move a gap."""
    coarse, fine, parent = _leading(comparison, group)
    shares = coarse.trials / np.maximum(coarse.trials.sum(axis=1, keepdims=True), 1)
    arms = np.count_nonzero(coarse.trials, axis=1)
    if not _misses(fine.trials, shares[parent], fitted=int(np.maximum(arms - 1, 0).sum())):
        return False
    for rival in range(1, fine.trials.shape[1]):
        pooled, within = _pair(coarse, rival), _pair(fine, rival)
        if not within.weights.any():
            return True
        shift = np.diff(pooled.weights @ pooled.means - within.weights @ within.means)[0]
        variance = pooled.weights @ pooled.variances * (1 / pooled.trials.sum(axis=0)).sum()
        if abs(shift) > _SLIGHT_SHIFT * math.sqrt(variance):
            return True
    return False


def _misses(trials: Floats, shares: Floats, fitted: int = 0) -> bool:
    """Pearson's test of counts by (group, arm), with Haldane's variance for small groups."""
    sizes = trials.sum(axis=1)
    trials, shares, sizes = trials[sizes > 0], shares[sizes > 0], sizes[sizes > 0]
    expected, arms = shares * sizes[:, None], np.count_nonzero(shares, axis=1)
    freedom = (arms - 1).sum() - fitted
    if freedom < 1:
        return False
    statistic = ((trials - expected) ** 2 / np.maximum(expected, 1e-300)).sum()
    inverse = np.where(shares > 0, 1 / np.maximum(shares, 1e-300), 0).sum(axis=1)
    variance = 2 * freedom + max(((inverse - arms**2 - 2 * arms + 2) / sizes).sum(), 0)
    # By Wilson and Hilferty, the cube root of such a statistic is nearly normal.
    spread = variance / (9 * freedom**2)
    limit = 1 - spread + NormalDist().inv_cdf(1 - _ALARM) * math.sqrt(spread)
    return bool(statistic / freedom > limit**3)


def _order_differs(comparison: Comparison, group: Ints) -> bool:
    """Whether the leader is clearly ahead of some rival in one group, and behind it in another."""
    _, cells, _ = _leading(comparison, group)
    span = max(t.values[-1] for t in comparison.tallies.values())
    span -= min(t.values[0] for t in comparison.tallies.values())
    for rival in range(1, cells.trials.shape[1]):
        pair = _pair(cells, rival)
        both = pair.trials.all(axis=1)
        if both.sum() < 2:
            continue
        trials, gap = pair.trials[both], -np.diff(pair.means[both])[:, 0]
        # Bernstein's limit, since a few large rewards in a small group are no evidence.
        level = math.log(both.sum() / (10 * _ALARM))
        clear = np.sqrt(2 * level * pair.variances[both] * (1 / trials).sum(axis=1))
        clear += span * level / (3 * trials.min(axis=1))
        if (gap < -clear).any() and (gap > 0).any():
            return True
    return False


def _about_split(comparison: Comparison, planned: Sequence[float], notes: list[str]) -> str:
    """A split that misses its plan means that some arm has lost samples, and not at random."""
    samples, names = comparison.samples.astype(float), comparison.records.names
    if planned and len(planned) != len(names):
        raise InputError(f"split needs a share for each of the {len(names)} arms, in their order")
    shares = np.array(planned or [1.0] * len(names))
    if not _misses(samples[None], shares[None] / shares.sum()):
        return ""
    counts = f"{samples.max():,.0f} against {samples.min():,.0f}"
    if planned:
        found = ", ".join(f"{share:.1%}" for share in samples[:5] / samples.sum())
        return f"The arms have {found} of the samples, which misses split; find the lost rows."
    if samples.max() > 1.25 * samples.min():
        notes.append(f"the split is uneven, {counts}")
        return ""
    return (
        f"The split is nearly even but not by chance, {counts}, as if an arm had lost rows; "
        "give split=[…] if that was planned."
    )
