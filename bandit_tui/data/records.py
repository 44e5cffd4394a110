"""A table's samples, in one form whatever its shape, and the shapes that have a cell for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.data.columns import Labels, Numbers, check_arms, in_order, note_single_rows
from bandit_tui.data.sheet import Sheet
from bandit_tui.data.survey import ColumnSurvey
from bandit_tui.errors import InputError, quoted, unknown


class Records(NamedTuple):
    """Each array has an entry for each record: some trials of one arm, from one row of the file."""

    names: list[str]
    arm: Ints
    row: Ints
    total: Floats
    # None if every record is one trial.
    trials: Floats | None = None
    # Whether the total counts successes. Otherwise it is a reward, or a sum of them.
    is_counted: bool = False
    # The share of its trials whose empty rewards were left out without the user's word.
    unexplained: float = 0.0

    @property
    def sizes(self) -> Floats:
        return np.ones(len(self.arm)) if self.trials is None else self.trials

    def only(self, kept: Bools | Ints) -> "Records":
        trials = None if self.trials is None else self.trials[kept]
        return self._replace(
            arm=self.arm[kept], row=self.row[kept], total=self.total[kept], trials=trials
        )


def arms_in(
    sheet: Sheet, column: ColumnSurvey, kept: Bools | None = None
) -> tuple[list[str], Ints]:
    """The arms' names in order, and each row's arm, or -1 if it has none or is not `kept`."""
    labels, parts = Labels(sheet), []
    for block in sheet.each_block():
        cells = block.cells(column.place)
        if kept is not None:
            keeps = kept[block.start : block.start + len(cells)].tolist()
            cells = [cell if keep else "" for cell, keep in zip(cells, keeps, strict=True)]
        parts.append(labels.places(cells, column.place, block.start).astype(np.int16))
        check_arms(len(labels.names))
    if not labels.names:
        raise InputError("its columns are empty")
    names = in_order(labels.names)
    place = {name: number for number, name in enumerate(names)}
    # The last entry is the one that -1 picks.
    moved = np.array([*(place[name] for name in labels.names), -1], np.int16)
    return names, moved[np.concatenate(parts)]


def checked(sheet: Sheet, records: Records, arm: ColumnSurvey, what: str) -> Records:
    """Refuses a record with no arm, and an arm with no record. Points out an arm with one."""
    if (nameless := records.arm < 0).any():
        row = int(records.row[nameless.argmax()])
        raise sheet.fault(row, arm.place, "it is empty; fill it in or delete the row")
    rows = np.bincount(records.arm, minlength=len(records.names))
    if not rows.all():
        name = quoted(records.names[rows.argmin()])
        raise InputError(f"the arm {name} has no {what}; fill one in or delete its rows")
    single = rows[records.arm] == 1
    row_of = zip(records.arm[single].tolist(), records.row[single].tolist(), strict=True)
    rows_of = dict(zip(records.names, rows.tolist(), strict=True))
    note_single_rows(sheet, rows_of, {records.names[arm]: row for arm, row in row_of})
    return records


def without_blanks(sheet: Sheet, records: Records, name: str, problem: RewardTable) -> Records:
    """With each empty reward taken for 0, or left out."""
    blank = np.isnan(records.total)
    count = int(np.count_nonzero(blank))
    if not count:
        return records
    rows = (
        f"{count:,} rows have"
        if count > 1
        else f"row {records.row[blank][0] + sheet.first_row} has"
    )
    if problem.blank == "zero":
        sheet.notes.append(f"{rows} no {name}, which counts as 0")
        return records._replace(total=np.nan_to_num(records.total))
    share = float(records.sizes[blank].sum() / records.sizes.sum())
    # Many programs leave a cell empty in place of a 0, and then write no 0 at all.
    is_zero = not (records.total == 0).any() and (records.is_counted or (share > 0.2 and count > 2))
    if is_zero and not problem.blank:
        doubt = f"{rows} no {name}. Does that mean 0, or should they be left out (blank=skip)?"
        raise sheet.question(doubt, {"blank": "zero"})
    sheet.notes.append(f"{rows} no {name}, and {'are' if count > 1 else 'is'} left out")
    return records.only(~blank)._replace(unexplained=0 if problem.blank else share)


def from_log(
    sheet: Sheet, arm: ColumnSurvey, reward: ColumnSurvey, problem: RewardTable
) -> Records:
    names, arms = arms_in(sheet, arm)
    if problem.pays or reward.is_two_words:
        rewards = _two_words(sheet, reward, problem.pays)
    else:
        rewards = Numbers(sheet, [reward.place]).all(reward.place)
    records = Records(names, arms, np.arange(len(arms), dtype=np.int32), rewards)
    if (empty := (arms < 0) & np.isnan(rewards)).any():
        records = records.only(~empty)
    return checked(sheet, without_blanks(sheet, records, reward.name, problem), arm, "reward")


def _two_words(sheet: Sheet, column: ColumnSurvey, pays: str) -> Floats:
    cells = sheet.cells(column.place)
    word_of = {cell: cell.strip().lower() for cell in dict.fromkeys(cells)}
    words = [word for word in dict.fromkeys(word_of.values()) if word]
    if len(words) > 2:
        row = next(row for row, cell in enumerate(cells) if word_of[cell] == words[2])
        cause = (
            f"{quoted(cells[row])} is a third word, after {words[0]} and {words[1]}; keep to two"
        )
        raise sheet.fault(row, column.place, cause)
    if not pays:
        rarer = min(words, key=[word_of[cell] for cell in cells].count)
        doubt = f"Which word in {column.name} counts as 1: {' or '.join(words)}?"
        raise sheet.question(doubt, {"pays": rarer})
    if pays.strip().lower() not in words:
        raise unknown("word for pays", pays, words)
    value = {c: float(w == pays.strip().lower()) if w else np.nan for c, w in word_of.items()}
    return np.array([value[cell] for cell in cells])


def from_columns(sheet: Sheet, arms: Sequence[ColumnSurvey], problem: RewardTable) -> Records:
    numbers, parts = Numbers(sheet, [arm.place for arm in arms]), []
    for arm in arms:
        sheet.find(arm.name)  # Refuses a name that two columns have.
        parts.append(numbers.all(arm.place))
        if np.isnan(parts[-1]).all():
            raise InputError(
                f"column {arm.place + 1} ({arm.name}) is empty; fill it in or delete it"
            )
    rewards = np.array(parts)
    filled = ~np.isnan(rewards)
    # Columns may differ in length, so only a gap above a column's last reward is a blank.
    above_the_end = np.logical_or.accumulate(filled[:, ::-1], axis=1)[:, ::-1]
    arm_of, row = np.nonzero(above_the_end & (filled.any(axis=0) | (problem.blank == "zero")))
    records = Records([arm.name for arm in arms], arm_of, row, rewards[arm_of, row])
    return without_blanks(sheet, records, "reward", problem)
