"""How a CSV file is laid out: its encoding, its separator and the row that names its columns."""

import csv
import io
import re
from collections import Counter
from itertools import islice, takewhile

from bandit_tui.data import usual
from bandit_tui.data.cells import count_filled, is_measurement, is_number, spelt
from bandit_tui.errors import InputError

SAVE_AS_UTF_8 = "save it as UTF-8 (in a spreadsheet, as CSV UTF-8)"
NOT_TEXT = f"it is not a text file that can be read; {SAVE_AS_UTF_8}"
_PIECE = 65_536


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(_telling(data), cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # UTF-8 if it can be, and otherwise the likeliest.
    match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if match is None or (b"\0" in data and "\0" in data.decode(match.encoding, "ignore")):
        raise InputError(NOT_TEXT)
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def _telling(data: bytes) -> bytes:
    """The first piece with more than ASCII in it, which is enough to tell the encoding."""
    starts = range(0, len(data), _PIECE)
    start = next((start for start in starts if not data[start : start + _PIECE].isascii()), 0)
    end = start + _PIECE
    while end < len(data) and data[end - 1] > 127:  # It must not end within a letter.
        end += 2
    return data[start:end]


def may_be_garbled(name: str, encoding: str) -> bool:
    """Whether a name from a Windows file has letters that depend on where it was saved.

    The file does not say: the same byte is è in Paris and č in Prague, while é is é in both.
    """
    return (
        encoding == "cp1252"
        and name.encode("cp1252", "replace").decode("cp1250", "replace") != name
    )


def separator_of(data: bytes, encoding: str) -> str:
    """The one that splits the most rows alike. A comma may be a decimal mark, so it comes last."""
    start = data[:1_000_000].decode(encoding, "ignore")
    if declared := re.match(r'"?sep=(.)"?\s*[\r\n]', start):
        return declared[1]

    sizes: dict[str, list[int]] = {}
    alike: dict[str, int] = {}
    for separator in "\t;|,":
        rows = islice(csv.reader(io.StringIO(start, newline=""), delimiter=separator), 200)
        sizes[separator] = [len(row) for row in rows if row]
        alike[separator] = max(Counter(n for n in sizes[separator] if n > 1).values(), default=0)

    def is_within_cells(separator: str) -> bool:
        """Whether another splits more rows alike, the header too, which this one leaves whole."""
        own = alike[separator]
        first = next(row for row, size in enumerate(sizes[separator]) if size > 1)
        rivals = (sizes[other][first - 1 : first + 1] for other in sizes if alike[other] > own)
        return first > 0 and any(len(pair) == 2 and pair[0] == pair[1] > 1 for pair in rivals)

    for separator, most in alike.items():
        if most > 0 and most >= 0.6 * max(alike.values()) and not is_within_cells(separator):
            return separator
    return ","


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
