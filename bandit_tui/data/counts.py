"""Tables in which a row holds many trials, with their successes or their total reward."""

from collections.abc import Sequence

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.data.cells import is_total, spelt
from bandit_tui.data.columns import Numbers, groups_of, joined
from bandit_tui.data.records import Records, arms_in, checked, without_blanks
from bandit_tui.data.sheet import Sheet
from bandit_tui.data.survey import ColumnSurvey, columns_of, survey
from bandit_tui.errors import InputError, quoted

# Floating point counts exactly up to about nine times this.
MAX_TRIALS = 10**15


def from_counts(
    sheet: Sheet,
    arm: ColumnSurvey,
    tried: ColumnSurvey,
    won: ColumnSurvey,
    is_counted: bool,
    problem: RewardTable,
) -> Records:
    kept = ~_total_rows(sheet)
    names, arms = arms_in(sheet, arm, kept)
    numbers = Numbers(sheet, [tried.place, won.place], whole=is_counted)
    trials, totals = _pair(numbers, tried.place, won.place, kept, is_counted)
    if blank := int((np.isnan(trials) & (arms >= 0)).sum()):
        sheet.notes.append(f"rows with no counts are left out: {blank:,}")
    records = Records(names, arms, np.arange(len(arms)), totals, trials, is_counted)
    records = without_blanks(sheet, records.only(~np.isnan(trials)), won.name, problem)
    return _separate(sheet, checked(sheet, records, arm, "trials"), problem.totals)


def from_wide_counts(sheet: Sheet, measures: Sequence[str], problem: RewardTable) -> Records:
    tried, won = (columns_of(measure, sheet.names) for measure in measures)
    for own, other, measure in ((tried, won, measures[1]), (won, tried, measures[0])):
        for name, column in own.items():
            sheet.find(sheet.names[column])  # Refuses a name that two columns have.
            if spelt(name) not in map(spelt, other) and not is_total(name):
                raise InputError(f"the arm {quoted(name)} has no column of {measure}; add one")
    won = {spelt(name): column for name, column in won.items()}
    numbers = Numbers(sheet, [*tried.values(), *won.values()], whole=True)
    kept, names = ~_total_rows(sheet), [name for name in tried if not is_total(name)]
    pairs = np.array([_pair(numbers, tried[n], won[spelt(n)], kept, True) for n in names])
    arm, row = np.nonzero(~np.isnan(pairs[:, 0]))
    records = Records(names, arm, row, pairs[arm, 1, row], pairs[arm, 0, row], is_counted=True)
    return _separate(sheet, without_blanks(sheet, records, measures[1], problem), problem.totals)


def _total_rows(sheet: Sheet) -> Bools:
    """The rows that add up others, such as a subtotal for each day."""
    found = []
    for column in range(len(sheet.names)):
        cells = sheet.cells(column)
        words = set(filter(is_total, set(cells)))
        found.append([cell in words for cell in cells])
    rows: Bools = np.any(found, axis=0)
    if rows.any():
        sheet.notes.append(f"rows of totals are left out: {rows.sum():,}")
    return rows


def _pair(
    numbers: Numbers, tried: int, won: int, kept: Bools, is_counted: bool
) -> tuple[Floats, Floats]:
    """The columns of trials and of totals, checked. Both are NaN in a row that is not `kept`."""
    sheet, whole = numbers.sheet, "a count must be a whole number, 0 or more"
    trials, totals = (np.where(kept, numbers.all(column), np.nan) for column in (tried, won))
    checks = [
        (tried, np.isnan(trials) & ~np.isnan(totals), "it is empty; fill it in or delete the row"),
        (tried, (trials < 0) | (trials % 1 > 0), whole),
    ]
    if is_counted:
        checks.append((won, (totals < 0) | (totals % 1 > 0), whole))
    too_many = totals > trials if is_counted else (trials == 0) & (abs(totals) > 0)
    checks.append((won, too_many, f"it is more than the row's {sheet.names[tried]}"))
    for column, bad, cause in checks:
        if bad.any():
            raise sheet.fault(int(bad.argmax()), column, cause)
    return trials, totals


def _separate(sheet: Sheet, records: Records, totals: str) -> Records:
    """With running totals turned into what each row adds."""
    counts = np.array([records.sizes, records.total])
    for name, trials in zip(
        records.names, np.bincount(records.arm, counts[0], len(records.names)), strict=True
    ):
        if not trials:
            raise InputError(f"the arm {quoted(name)} has no trials; fill them in or delete it")
    series = _series(sheet, records, counts) if totals != "separate" else []
    several = [rows for rows in series if len(rows) > 1]
    # A file may be in either order of time, but it is the same for all arms.
    order = 1 if sum(counts[0, rows[-1]] - counts[0, rows[0]] for rows in several) >= 0 else -1
    several = [rows[::order] for rows in several]
    if totals == "auto" and several and all(_may_be_running(counts[:, rows]) for rows in several):
        # Adding up running totals would count each visitor many times, and decide far too soon.
        name = records.names[records.arm[several[0][0]]]
        first = ", ".join(f"{count:,.0f}" for count in counts[0, several[0][:3]])
        doubt = "Are its rows running totals, or to be added up (totals=separate)?"
        raise sheet.question(f"{doubt} The trials of {name} go {first}.", {"totals": "running"})
    if totals == "running":
        sheet.notes.append("the rows are running totals, so each arm's latest is used")
        for rows in several:
            if (falls := (np.diff(counts[:, rows]) < 0).any(axis=0)).any():
                name, row = records.names[records.arm[rows[0]]], rows[falls.argmax() + 1]
                where = f"in row {records.row[row] + sheet.first_row}"
                raise InputError(
                    f"the counts of {quoted(name)} fall, so are not running totals; look {where}"
                )
            counts[:, rows] = np.diff(counts[:, rows], prepend=0)
    if counts[0].sum() > MAX_TRIALS:
        raise InputError(f"its trials are past the limit of {MAX_TRIALS:.0e} in all")
    return records._replace(trials=counts[0], total=counts[1])


def _series(sheet: Sheet, records: Records, counts: Floats) -> list[Ints]:
    """The records that may follow each other in time: an arm's, or an arm's in one segment."""

    def split(group: Ints) -> list[Ints]:
        return np.split(group.argsort(kind="stable"), np.bincount(group).cumsum()[:-1])

    columns, by_arm = survey(sheet), split(records.arm)
    # Without dates, a few rows of an arm that differ in some text are segments, and not moments.
    in_time = any(column.is_period for column in columns) or max(map(len, by_arm)) > 3
    if in_time and all(_keeps_direction(counts[:, rows]) for rows in by_arm):
        return by_arm
    texts = [c for c in columns if c.cells and not (c.could_be_rewards or c.is_period)]
    segments = [groups_of(sheet, c.place)[records.row] for c in texts if c.repeats]
    return split(joined([records.arm.astype(np.int64), *segments]))


def _keeps_direction(counts: Floats) -> bool:
    """Whether both counts keep to one direction, as running totals do in either order."""
    steps = np.diff(counts)
    return bool((steps >= 0).all() or (steps <= 0).all())


def _may_be_running(counts: Floats) -> bool:
    """The fewer the rows, the more they must grow before rising is no coincidence."""
    growth = counts[0].max() / max(counts[0].min(), 1)
    # A long series may hold a correction or two.
    rows, falls = counts.shape[1], (np.diff(counts) < 0).any(axis=0).sum()
    if falls:
        return bool(falls <= rows / 6 and growth >= 3)
    return bool(growth >= 1.5 or (growth > 1 and rows >= 5))
