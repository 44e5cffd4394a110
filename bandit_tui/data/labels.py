"""The names in a sheet's cells: arms, states or actions."""

from difflib import get_close_matches
from unicodedata import normalize

import numpy as np

from bandit_tui.arrays import Ints
from bandit_tui.bandits.problem import MAX_ARMS
from bandit_tui.data.cells import plainly
from bandit_tui.data.sheet import Sheet
from bandit_tui.errors import InputError, quoted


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
