"""A sheet's columns, read as names, as numbers or as groups of rows."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from unicodedata import normalize

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.problem import MAX_ARMS
from bandit_tui.data import usual
from bandit_tui.data.cells import (
    LARGEST,
    OTHER_MARK,
    is_missing,
    is_number,
    plainly,
    read_number,
    shows_decimal_mark,
)
from bandit_tui.data.sheet import Block, Sheet
from bandit_tui.errors import Ambiguous, InputError, quoted

_TIME_OF_DAY = re.compile(r"[ T](?<=\d.)\d\d?:\d\d[^\0]*")
# A number with many values, such as the seconds since 1970, is cut into so many stretches.
_STRETCHES = 20


class Labels:
    """Numbers names as they first appear."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self.names: list[str] = []
        self._place_of_name: dict[str, int] = {}  # By the name, written plainly.
        self._place_of_cell: dict[str, int] = {}

    def places(self, cells: list[str], column: int, start: int = 0) -> Ints:
        """Each cell's place among the names, or -1 if it is empty. `start` is the first's row."""
        for cell in dict.fromkeys(cells):
            name = " ".join(cell.split())
            if not name:
                self._place_of_cell[cell] = -1
                continue
            place = self._place_of_name.setdefault(plainly(name), len(self.names))
            if place == len(self.names):
                self.sheet.check_legible([name])
                self.names.append(name)
            if normalize("NFC", self.names[place]) != normalize("NFC", name):
                cause = f"{quoted(name)} is also spelt {quoted(self.names[place])}; keep to one"
                raise self.sheet.fault(start + cells.index(cell), column, cause)
            self._place_of_cell[cell] = place
        return np.fromiter(map(self._place_of_cell.__getitem__, cells), int, len(cells))


def check_arms(count: int) -> None:
    if count > MAX_ARMS:
        raise InputError(f"{count:,} arms are past the limit of {MAX_ARMS:,}")


def in_order(names: list[str]) -> list[str]:
    """Whole numbers go by value, so that arm 2 of a log is arm 2 of the result."""
    if all(name.isdecimal() and len(name) < 20 for name in names):
        return sorted(names, key=int)
    return names


def note_single_rows(sheet: Sheet, rows_of: dict[str, int], row_of: dict[str, int]) -> None:
    """Point out arms that have one row where others have several, as a mistyped name has."""
    common = [name for name, rows in rows_of.items() if rows > 1]
    single = [name for name, rows in rows_of.items() if rows == 1]
    if not common:
        return
    for name in single[:3]:
        note = f"the arm {quoted(name)} has a single row, row {row_of[name] + sheet.first_row}"
        if close := get_close_matches(name, common, n=1):
            note += f", and may be a slip for {quoted(close[0])}"
        sheet.notes.append(note)
    if len(single) > 3:
        sheet.notes.append(f"{len(single):,} arms in all have a single row")


class Numbers:
    """Reads some columns, with NaN for an empty cell.

    `whole` says that they hold counts, and `gaps` that a cell such as "?" is empty too.
    """

    def __init__(
        self, sheet: Sheet, columns: Sequence[int], whole: bool = False, gaps: bool = False
    ) -> None:
        self.sheet, self.columns, self.gaps = sheet, columns, gaps
        self.mark = sheet.decimal or self._decimal_mark(whole)

    def of(self, block: Block, column: int) -> Floats:
        values = _plain_numbers(block.text(column), self.mark)
        if values is not None:
            return values
        cells = block.cells(column)
        known = {cell: read_number(cell, self.mark) for cell in set(cells)}
        if self.gaps:
            known |= dict.fromkeys(filter(is_missing, known), np.nan)
        if None in known.values():
            row = next(row for row, cell in enumerate(cells) if known[cell] is None)
            cause = f"{quoted(cells[row])} is not a number within ±1e12; correct it or empty it"
            raise self.sheet.fault(block.start + row, column, cause)
        return np.array([known[cell] for cell in cells], float)

    def all(self, column: int) -> Floats:
        return np.concatenate([self.of(block, column) for block in self.sheet.blocks])

    def _texts(self) -> Iterator[str]:
        """The columns in pieces, with a cell on each line."""
        for block in self.sheet.blocks:
            for column in self.columns:
                yield block.text(column).replace("\0", "\n").lower()

    def _decimal_mark(self, whole: bool) -> str:
        marks = {mark for text in self._texts() for mark in ".," if mark in text}
        if not marks or (self.sheet.separator != ";" and "," not in marks):
            return "."
        for text in self._texts():
            for mark in ".,":
                if shows_decimal_mark(text, mark):
                    return mark
        if whole and len(marks) == 1:
            cells = (cell for text in self._texts() for cell in text.split())
            # A count has no decimals, unless every one is written as 12.000.
            if not all(cell.endswith("000") for cell in cells):
                return OTHER_MARK[marks.pop()]
        for column in self.columns:
            for block in self.sheet.blocks:
                for row, cell in enumerate(block.cells(column), block.start):
                    if re.search("[.,]", cell) and is_number(cell):
                        raise self._two_ways(row, column, cell)
        return "."

    def _two_ways(self, row: int, column: int, cell: str) -> Ambiguous:
        doubt = f"{self.sheet.place(row, column)}: {quoted(cell)} reads two ways. "
        doubt += "Are decimals marked by a point (decimal=point) or a comma (decimal=comma)?"
        # Cells are parted by semicolons where the comma marks decimals.
        guess = "comma" if self.sheet.separator == ";" else "point"
        return self.sheet.question(doubt, {"decimal": guess})


def _plain_numbers(text: str, mark: str) -> Floats | None:
    """A block's column read quickly, if float() is enough for it."""
    # float() reads "nan", "inf" and "1_0" too, and the other mark may be anything.
    if any(sign in text for sign in ("n", "N", "_", OTHER_MARK[mark])):
        return None
    cells = text.replace(",", ".").split("\0")
    try:
        values = np.array([cell or "nan" for cell in cells], float)
    except ValueError:
        return None
    return None if (abs(values) > LARGEST).any() else values


def numbered(values: Ints) -> Ints:
    """Each value's group. They are numbered as they first appear."""
    order = values.argsort(kind="stable" if values.dtype.itemsize <= 2 else None)
    ranked = values[order]
    starts = np.flatnonzero(np.append(True, ranked[1:] != ranked[:-1]))
    if len(starts) == len(values):
        return np.arange(len(values))
    number = np.minimum.reduceat(order, starts).argsort().argsort()
    groups = np.empty(len(values), np.int64)
    groups[order] = number.repeat(np.diff(starts, append=len(values)))
    return groups


def joined(groups: Sequence[Ints]) -> Ints:
    """A group for each combination of groups."""
    both = groups[0]
    for each in groups[1:]:
        both = numbered(both * (each.max() + 1) + each)
    return both


def groups_of(sheet: Sheet, column: int, is_id: bool = False) -> Ints:
    """A time counts by its day. With `is_id`, rows whose cell is empty are each on their own."""
    sample = sheet.sample(column)
    name = sheet.names[column]
    is_scale = (usual.is_period(name) or usual.is_trait(name)) and not name.lower().endswith("id")
    if (
        is_scale
        and not is_id
        and len(set(sample)) > 400
        and all(re.fullmatch(r"\d+\.?\d*", cell) for cell in sample)
    ):
        times = np.array([_seconds(cell) for cell in sheet.cells(column)])
        edges = np.quantile(times, np.linspace(0, 1, _STRETCHES, endpoint=False))
        return numbered(edges.searchsorted(times, "right"))
    parts = []
    for block in sheet.blocks:
        text = block.text(column)
        cells = (_TIME_OF_DAY.sub("", text) if ":" in text and not is_id else text).split("\0")
        # Hashes take a tenth of the room of a million different ids, and sort faster.
        parts.append(np.fromiter(map(hash, cells), np.int64, len(cells)))
    hashes = np.concatenate(parts)
    if is_id:
        empty = np.flatnonzero(hashes == hash(""))
        hashes[empty] = empty
    in_order = np.sort(hashes)
    return numbered(hashes) if (in_order[1:] == in_order[:-1]).any() else np.arange(len(hashes))


def _seconds(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return 0.0
