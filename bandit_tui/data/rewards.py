"""Reads a reward table: counts, a log with an arm and a reward in each row, or a column per arm."""

import csv
import hashlib
import io
import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from bandit_tui.bandits.problems.table import RewardRows, RewardTable, TableReading
from bandit_tui.data import doubts, usual
from bandit_tui.data.cells import first_few
from bandit_tui.data.columns import check_arms, groups_of, joined
from bandit_tui.data.comparing import Comparison, compared
from bandit_tui.data.counts import from_counts, from_wide_counts
from bandit_tui.data.records import Records, from_columns, from_log
from bandit_tui.data.roles import Roles, roles_in
from bandit_tui.data.sheet import Sheet
from bandit_tui.data.survey import ColumnSurvey, columns_of, survey
from bandit_tui.errors import Ambiguous, InputError, quoted


def sheet_of(data: bytes, problem: RewardTable) -> Sheet:
    wanted = [name for name in (problem.trials, problem.successes) if name]
    return Sheet(data, wanted or (problem.arm, problem.reward), problem)


def read_rewards(data: bytes, problem: RewardTable) -> RewardRows:
    """Raises Ambiguous, with a best guess, if the file is not plainly one thing."""
    sheet = sheet_of(data, problem)
    roles = roles_in(sheet, problem)
    if roles.doubt or sheet.seems_headless:
        raise sheet.question(roles.doubt, roles.keys())
    try:
        records, words = _records(sheet, roles, problem)
    except Ambiguous as error:
        raise sheet.question(error.doubt, roles.keys() | error.guess) from None
    check_arms(len(records.names))
    sheet.check_legible(records.names)
    others = _unassigned(sheet, roles, problem)
    unit = groups_of(sheet, sheet.find(problem.unit), is_id=True) if problem.unit else None
    groups = [groups_of(sheet, sheet.find(name)) for name in problem.by]
    within = joined(groups) if groups else None
    comparison = compared(records, unit, within, sheet.notes)
    _note_giants(sheet, comparison)
    measured = roles.reward or roles.successes
    measure = measured.name if measured else "".join(roles.measures[1:])
    # Surveys often write 1 for yes and 2 for no.
    is_coded = records.trials is None and np.isin(records.total, (1, 2)).all()
    better = problem.better or ("higher" if usual.is_good(measure) and not is_coded else None)
    if problem.pays:
        measure += f" = {problem.pays}"
    found = doubts.about(sheet, problem, roles, comparison, others)
    if better is None:
        what = f" for {measure}" if measure else ""
        found.append(f"Is higher or lower better{what}? Give better=higher or better=lower.")
    if unit is not None:
        words += f", with each {problem.unit}'s mean as one sample"
    if problem.by:
        words += f", compared within {' and '.join(problem.by)}"
    if better == "lower":
        comparison = comparison.turned_over()
        paid = "1 − x" if comparison.is_binary else "−x"
        sheet.notes.append(f"lower is better, so simulations pay {paid}")
    reading = TableReading(
        words,
        measure,
        better,
        comparison.samples,
        comparison.effective_samples,
        is_adjusted=within is not None,
        notes=sheet.notes,
        doubts=found,
    )
    return RewardRows.of(comparison.tallies, reading)


def _records(sheet: Sheet, roles: Roles, problem: RewardTable) -> tuple[Records, str]:
    """With the shape and the columns used, in words."""
    arm, measured = roles.arm, roles.reward or roles.successes
    if roles.measures:
        words = f"counts in two columns per arm, {roles.measures[1]} out of {roles.measures[0]}"
        return from_wide_counts(sheet, roles.measures, problem), words
    if not (arm and measured):
        return from_columns(sheet, roles.arms, problem), "a column per arm"
    if len({arm, measured, roles.trials}) < 3:
        raise InputError("one column cannot have two roles; give each its own")
    if roles.trials is None:
        words = f"a log, with arms in {arm.name} and rewards in {measured.name}"
        return from_log(sheet, arm, measured, problem), words
    shape, out_of = ("counts", "out of") if roles.successes else ("totals", "over")
    words = f"{shape} for each {arm.name}, {measured.name} {out_of} {roles.trials.name}"
    return from_counts(sheet, arm, roles.trials, measured, bool(roles.successes), problem), words


def _unassigned(sheet: Sheet, roles: Roles, problem: RewardTable) -> Sequence[ColumnSurvey]:
    """The columns with no role, less other outcomes of the test, which are only listed."""
    read = (roles.arm, roles.reward, roles.trials, roles.successes, *roles.arms)
    used = {column.place for column in read if column}
    used |= {place for name in roles.measures for place in columns_of(name, sheet.names).values()}
    apart = [sheet.find(name) for name in (problem.unit, *problem.by, *problem.ignore) if name]
    for place in apart:
        if place in used or apart.count(place) > 1:
            raise InputError(f"{quoted(sheet.names[place])} has two roles; keep one")
    others = [c for c in survey(sheet) if c.place not in used and c.place not in apart]
    if roles.arms:
        for column in others:
            if not column.name and column.place and column.cells:
                row = sheet.first_row - 1
                raise InputError(f"column {column.place + 1} has no name; give it one in row {row}")
            if column.cells and not problem.columns:
                name = column.name or "unnamed"
                sheet.notes.append(f"column {column.place + 1} ({name}) is not taken for an arm")
    outcomes = [column for column in others if column.is_outcome]
    if outcomes and not roles.arms:
        listed = first_few([column.name for column in outcomes], 5)
        sheet.notes.append(f"other columns of numbers are left out: {listed}")
    return [column for column in others if column.cells and column not in outcomes]


def _note_giants(sheet: Sheet, comparison: Comparison) -> None:
    """Point out an arm whose mean rests on a few huge rewards, as revenue often does."""
    for (name, tally), rows in zip(comparison.tallies.items(), comparison.samples, strict=True):
        if rows < 100 or len(tally.values) < 10 or tally.values[0] < 0:
            continue
        largest = np.repeat(tally.values[-3:], np.minimum(tally.counts[-3:], 3))[-3:]
        share = largest.sum() / rows / tally.average(tally.values)
        if share > 0.5:
            words = f"the 3 largest of the {rows:,} rewards of {quoted(name)} make {share:.0%}"
            sheet.notes.append(f"{words} of its total")
            return


def table_from_columns(columns: Mapping[str, Iterable[object]], /, **params: object) -> RewardTable:
    """The table that a CSV file of these columns would give. None and NaN are empty cells.

    `params` are the table's own, such as `arm` and `reward`. The table has no path.
    """
    problem = RewardTable().edit(**params)
    cells = [[_cell(value) for value in column] for column in columns.values()]
    if len({len(column) for column in cells}) > 1:
        raise InputError("the columns differ in length; fill the shorter ones with None")
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(zip(*cells, strict=True))
    raw = text.getvalue().encode()
    rows = read_rewards(raw, problem.edit(header=1))
    return problem.attach(rows, hashlib.sha256(raw).hexdigest())


def _cell(value: object) -> object:
    return None if isinstance(value, float | np.floating) and math.isnan(value) else value
