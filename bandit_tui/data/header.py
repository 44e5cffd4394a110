"""Finds the row of a CSV file that names its columns."""

import re
from itertools import takewhile

from bandit_tui.data import usual
from bandit_tui.data.cells import count_filled, is_measurement, is_number, spelt
from bandit_tui.errors import InputError


def find_header(rows: list[list[str]], wanted: set[str]) -> int:
    """The header's row, counted from 1, or 0 if there seems to be none.

    It is the row that names the wanted columns, or else the last full row of text above the data.
    """
    # A number may as well be a cell of the data.
    if wanted and not any(name.isdecimal() for name in wanted):
        for index, row in enumerate(rows):
            if wanted <= set(map(spelt, row)):
                return index + 1
    start = next((index for index in range(len(rows)) if _starts_numbers(rows, index)), None)
    for index, row in enumerate(rows[:start]):
        if any(map(usual.is_arm, row)) and any(map(usual.is_reward, row)):
            return index + 1
    width = max(map(count_filled, rows[start:]))
    above = [index for index, row in enumerate(rows[:start]) if count_filled(row)]
    if start is None:
        top = next(index for index in above if _names_enough(rows[index], width))
        return 0 if 2 * len(_recurring(rows, top)) >= width else top + 1
    above = list(takewhile(lambda index: not _lacks_its_numbers(rows, index, start), above))
    if len(above) > 1 and _holds_units(rows[above[-1]]):
        raise InputError(f"row {above[-1] + 1} holds units, and not names or numbers; delete it")
    # A header that is too short is reported later, with its likely cause.
    if above and (_names_enough(rows[above[-1]], width) or 1 < len(rows[above[-1]]) < width):
        return above[-1] + 1
    return start + 1 if _has_numbers_as_names(rows[start], rows[start + 1 :]) else 0


def _starts_numbers(rows: list[list[str]], index: int) -> bool:
    for column, cell in enumerate(rows[index]):
        if is_measurement(cell):
            # "Yes" and "no" count as numbers, but over digits they are names.
            below = "".join("".join(row[column : column + 1]) for row in rows[index + 1 :])
            if re.search(r"\d", cell) or not re.search(r"\d", below):
                return not _is_title(rows, index)
    return False


def _recurring(rows: list[list[str]], index: int) -> set[int]:
    """The columns in which a row's cell comes again lower down, as data do and names do not."""
    own = rows[index]
    pairs = (enumerate(zip(own, row, strict=False)) for row in rows[index + 1 :] if row != own)
    return {column for row in pairs for column, (a, b) in row if a == b and a.strip()}


def _lacks_its_numbers(rows: list[list[str]], index: int, start: int) -> bool:
    """Whether a row above the first number is data all the same, as one with no reward is."""
    recurring = _recurring(rows, index)
    pairs = enumerate(zip(rows[index], rows[start], strict=False))
    over_numbers = {column for column, (own, cell) in pairs if own.strip() and is_number(cell)}
    return bool(recurring) and over_numbers <= recurring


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
