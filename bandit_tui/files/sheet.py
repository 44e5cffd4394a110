"""A CSV file as spreadsheets save it: its header, its columns, and their numbers."""

import csv
import gc
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.errors import InputError, quoted

MAX_COLUMNS = 10_100
_WORDS = dict.fromkeys(["true", "yes", "wahr", "vrai", "verdadero"], "1")
_WORDS |= dict.fromkeys(["false", "no", "falsch", "faux", "falso"], "0") | {"": "nan", "na": "nan"}
_NOISE = str.maketrans({"−": "-"} | dict.fromkeys("$€£¥\xa0\u202f"))
_NUMBER = re.compile(r"[-+(]?[\d.,' ]*\d[\d.,' ]*(e[-+]?\d+)?\s*[%)]?")
_SUMMARY = re.compile(r"(grand |sub)?totals?|sum|mean|average|avg|count|median|std")
# Only a decimal mark can stand where these find one.
_DECIMAL = {
    mark: re.compile(rf"(?m)(?:^[-+(]?0?|\d{{4}})\{mark}\d|\{mark}(?:\d\d?|\d{{4,}})\b|\{mark}\d+e")
    for mark in ".,"
}


def spelt(name: str) -> str:
    """A column's name without regard to case or punctuation."""
    return re.sub(r"[\s_-]+", "", name.lower())


def is_number(cell: str) -> bool:
    text = cell.strip().lower().translate(_NOISE)
    return bool(text) and (text in _WORDS or bool(_NUMBER.fullmatch(text)))


def _filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _separator(text: str) -> str:
    """The one that splits the most rows alike. A comma may be a decimal mark, so it comes last."""

    def merit(separator: str) -> int:
        rows = islice(csv.reader(io.StringIO(text[:500_000], newline=""), delimiter=separator), 200)
        sizes = Counter(len(row) for row in rows if len(row) > 1)
        return max(sizes.values(), default=0)

    merits = {separator: merit(separator) for separator in "\t;|,"}
    return next(
        s
        for s, found in merits.items()
        if found >= 0.6 * max(merits.values()) and (found or s == ",")
    )


class Sheet:
    """`wanted` are column names that mark the header; `header` is its row, counted from 1."""

    def __init__(
        self, data: bytes, wanted: Sequence[str], header: int | None = None, decimal: str = "auto"
    ) -> None:
        from charset_normalizer import from_bytes

        matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
        match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
        if match is None or "\0" in (text := str(match)):
            raise InputError("it is not a text file; save it as CSV")
        collecting = gc.isenabled()
        # A million small lists would set off the collector again and again.
        gc.disable()
        try:
            self._split(text, {spelt(name) for name in wanted}, header)
        except csv.Error as error:
            raise InputError(f"it is not valid CSV: {error}; look for a stray quote") from None
        finally:
            if collecting:
                gc.enable()
        self.decimal = {"point": ".", "comma": ","}.get(decimal, "")

    def _split(self, text: str, wanted: set[str], header: int | None) -> None:
        declared = re.match(r'"?sep=(.)"?\s*[\r\n]', text)
        self.separator = declared[1] if declared else _separator(text)
        lines = io.StringIO(text, newline="")
        rows = list(
            csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=False)
        )
        top = header - 1 if header else _find_header(rows[:200], wanted)
        if top >= len(rows):
            raise InputError(
                f"the header is said to be row {header}, and there are {len(rows)} rows"
            )
        self.names, self.first_row = [" ".join(name.split()) for name in rows[top]], top + 2
        rows, width = rows[top + 1 :], len(self.names)
        if width > MAX_COLUMNS:
            raise InputError(f"{width:,} columns are past the limit of {MAX_COLUMNS:,}")
        for index in np.flatnonzero(np.fromiter(map(len, rows), int, len(rows)) != width):
            if _filled(rows[index][width:]):
                raise InputError(
                    f"row {index + self.first_row} has {len(rows[index])} cells, and the header "
                    f"{width}; if commas mark decimals, quote the cells or separate them with ;"
                )
            rows[index] = (rows[index] + [""] * width)[:width]
        while rows and not _filled(rows[-1]):
            rows.pop()
        self.notes = []
        while rows and any(_SUMMARY.fullmatch(cell.strip(" :").lower()) for cell in rows[-1]):
            self.notes.append(f"row {len(rows) - 1 + self.first_row} is a summary, and is left out")
            rows.pop()
        if not any(map(_filled, rows)):
            raise InputError(f"there are no rows under the header in row {top + 1}")
        self.columns: list[list[str]] = [[row[column] for row in rows] for column in range(width)]

    def has(self, name: str) -> bool:
        return spelt(name) in map(spelt, self.names)

    def find(self, name: str) -> int:
        found = [index for index, own in enumerate(self.names) if spelt(own) == spelt(name)]
        if not found:
            names = ", ".join(self.names[:20])
            raise InputError(f"it has no column {quoted(name)}; its columns are {names}")
        if len(found) > 1:
            raise InputError(f"two columns are called {quoted(name)}; rename one")
        return found[0]

    def fault(self, row: int, column: int, cause: str) -> InputError:
        place = (
            f"row {row + self.first_row}, column {column + 1} ({self.names[column] or 'unnamed'})"
        )
        return InputError(f"{place}: {cause}")

    def numbers(self, columns: Sequence[int]) -> list[Floats]:
        """Each column's numbers, with NaN for an empty cell."""
        texts = ["\n".join(self.columns[column]).lower() for column in columns]
        mark = self.decimal or self._decimal_mark(columns, texts)
        return [self._read(column, text, mark) for column, text in zip(columns, texts, strict=True)]

    def _decimal_mark(self, columns: Sequence[int], texts: list[str]) -> str:
        if self.separator != ";" and not any("," in text for text in texts):
            return "."
        for mark, other in (".,", ",."):
            after = re.compile(rf"\{other}\d{{3}}\{mark}|\{other}\d{{3}}\{other}")
            if any((mark in t and _DECIMAL[mark].search(t)) or after.search(t) for t in texts):
                return mark
        for column in columns:
            for row, cell in enumerate(self.columns[column]):
                if is_number(cell) and re.search("[.,]", cell):
                    cause = f"{quoted(cell)} reads two ways; set decimal to point or comma"
                    raise self.fault(row, column, cause)
        return "."

    def _read(self, column: int, text: str, mark: str) -> Floats:
        cells, other = self.columns[column], "," if mark == "." else "."
        # float() reads "nan", "inf" and "1_0" too, and the other mark may be anything.
        if not any(sign in text for sign in ("n", "_", other)):
            plain = cells if mark == "." else text.replace(",", ".").split("\n")
            try:
                values = np.array([float(cell) if cell else np.nan for cell in plain])
                if len(values) == len(cells) and not (abs(values) > 1e12).any():
                    return values
            except ValueError:
                pass
        known = {cell: _value(cell, mark, other) for cell in set(cells)}
        if None in known.values():
            row = next(row for row, cell in enumerate(cells) if known[cell] is None)
            raise self.fault(
                row,
                column,
                f"{quoted(cells[row])} is not a number within ±1e12; correct it or empty it",
            )
        return np.array([known[cell] for cell in cells], float)


def _value(cell: str, mark: str, other: str) -> float | None:
    text = cell.strip().lower().translate(_NOISE)
    if text in _WORDS:
        return float(_WORDS[text])
    if not _NUMBER.fullmatch(text):
        return None
    if text[0] + text[-1] == "()":
        text = "-" + text[1:-1]
    if re.match(rf"[-+]?[1-9]\d?\d?(?:[{other}' ]\d{{3}})+(?!\d)", text):
        text = re.sub(rf"[{other}' ](?=\d)", "", text)
    try:
        value = float(
            text.replace(other, "?").replace(mark, ".").replace(" %", "%").replace("%", "e-2")
        )
    except ValueError:
        return None
    return value if abs(value) <= 1e12 else None


def _find_header(rows: list[list[str]], wanted: set[str]) -> int:
    """The row that names the wanted columns, or else the last full row of text above the data."""
    for index, row in enumerate(rows):
        if wanted <= set(map(spelt, row)):
            return index

    numeric = [sum(map(is_number, row)) for row in rows]
    start = next((i for i, count in enumerate(numeric) if count and not _is_title(rows, i)), None)
    if start is None:
        raise InputError("it has no numbers under a header")
    above = [index for index in range(start) if _filled(rows[index])]
    row, width = rows[start], max(map(_filled, rows[start:]))
    if above and _filled(rows[above[-1]]) >= max(
        width - 1, min(width, 2) - (not rows[above[-1]][0].strip())
    ):
        return above[-1]
    # Numbers as column names are told from data by an index column: unnamed, or named over numbers.
    below = [other for other in rows[start + 1 :] if _filled(other)]
    if (
        below
        and not is_number(row[0])
        and all(is_number(other[0]) for other in below[:20])
        and _filled(row) > 1
    ):
        return start
    raise InputError(
        f"row {start + 1} holds numbers, and no row above names the columns; add a header, "
        f"or set header={start + 1} if this is it"
    )


def _is_title(rows: list[list[str]], index: int) -> bool:
    """Whether a fuller row of names follows, as under "Exported, 2024"."""
    names = (row for row in rows[index + 1 : index + 6] if not any(map(is_number, row)))
    return (
        index < 10
        and not is_number(rows[index][0])
        and any(_filled(row) >= max(2, _filled(rows[index])) for row in names)
    )
