"""The numbers in a sheet's columns, with the decimal mark that they all share."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.data.cells import (
    LARGEST,
    OTHER_MARK,
    is_missing,
    is_number,
    read_number,
    shows_decimal_mark,
)
from bandit_tui.data.sheet import Block, Sheet
from bandit_tui.errors import Ambiguous, quoted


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
