"""Finds the row of a CSV file that names its columns."""

import re

from bandit_tui.data import usual
from bandit_tui.data.cells import count_filled, is_measurement, is_number, spelt
from bandit_tui.errors import InputError


def find_header(rows: list[list[str]], wanted: set[str]) -> int:
    """The row that names the wanted columns, or else the last full row of text above the data."""
    for index, row in enumerate(rows):
        if wanted <= set(map(spelt, row)):
            return index
    start = _first_row_of_numbers(rows)
    for index, row in enumerate(rows[:start]):
        # The first rows of a log may have no reward, and so no number.
        if any(map(usual.is_arm, row)) and any(map(usual.is_reward, row)):
            return index
    width = max(map(count_filled, rows[start:]))
    above = [index for index in range(start) if count_filled(rows[index])]
    if len(above) > 1 and _holds_units(rows[above[-1]]):
        raise InputError(f"row {above[-1] + 1} holds units, and not names or numbers; delete it")
    if above and _names_enough(rows[above[-1]], width):
        return above[-1]
    if _has_numbers_as_names(rows[start], rows[start + 1 :]):
        return start
    raise InputError(
        f"row {start + 1} holds numbers, and no row above names the columns; add a header, "
        f"or set header={start + 1} if this is it"
    )


def _first_row_of_numbers(rows: list[list[str]]) -> int:
    for index, row in enumerate(rows):
        if any(map(is_measurement, row)) and not _is_title(rows, index):
            return index
    raise InputError("it has no numbers under a header")


def _is_title(rows: list[list[str]], index: int) -> bool:
    """Whether a fuller row of names follows, as under "Exported, 2024"."""
    if index >= 10 or is_number(rows[index][0]):
        return False
    needed = max(2, count_filled(rows[index]))
    rows_of_text = (row for row in rows[index + 1 : index + 6] if not any(map(is_measurement, row)))
    return any(count_filled(row) >= needed for row in rows_of_text)


def _holds_units(row: list[str]) -> bool:
    return all(re.fullmatch(r"[-–%]?|\(.*\)|\[.*\]", cell.strip()) for cell in row)


def _names_enough(row: list[str], width: int) -> bool:
    """Whether a row could name `width` columns. One name may be missing."""
    needed = width - 1
    if width <= 2 and row[0].strip():
        # A single word over two columns is a title, unless it leaves an index column unnamed.
        needed = width
    return count_filled(row) >= needed


def _has_numbers_as_names(row: list[str], later: list[list[str]]) -> bool:
    """Such a header is told from data by its index column: unnamed, or named over numbers."""
    below = [other for other in later if count_filled(other)]
    if not below or is_number(row[0]) or count_filled(row) <= 1:
        return False
    return all(is_number(other[0]) for other in below[:20])
