"""A CSV file as spreadsheets save it: its header, and its columns of cells."""

import csv
import gc
import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from bandit_tui.components import FromCsv
from bandit_tui.data.cells import count_filled, first_few, is_summary, is_total, spelt
from bandit_tui.data.layout import (
    NOT_TEXT,
    SAVE_AS_UTF_8,
    encoding_of,
    find_header,
    may_be_garbled,
    separator_of,
)
from bandit_tui.errors import Ambiguous, InputError, quoted

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("listener", default=None)
MAX_COLUMNS = 10_100
_BLOCK_CELLS = 50_000
# The share of the reading that goes to splitting the file into cells.
_SPLITTING = 0.6


@contextmanager
def reporting(listener: Callable[[float], None]) -> Iterator[None]:
    """Call `listener` with the share done, from 0 to 1, of any table that this thread reads.

    It is called many times a second, and may raise an exception to stop the reading.
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def _report(share: float) -> None:
    if listener := _listener.get():
        listener(share)


class Block(NamedTuple):
    """Some consecutive rows. `start` counts from the first row under the header.

    Each column is one piece of text, since a string for each cell takes 25 times the room.
    """

    start: int
    columns: list[bytes]

    @classmethod
    def of(cls, start: int, rows: list[list[str]]) -> "Block":
        return cls(start, ["\0".join(cells).encode() for cells in zip(*rows, strict=True)])

    def text(self, column: int) -> str:
        return self.columns[column].decode()

    def cells(self, column: int) -> list[str]:
        return self.text(column).split("\0")

    def rows(self) -> list[list[str]]:
        columns = map(self.cells, range(len(self.columns)))
        return [list(row) for row in zip(*columns, strict=True)]


class Sheet:
    """`wanted` are column names that mark the header."""

    def __init__(self, data: bytes, wanted: Sequence[str], problem: FromCsv) -> None:
        _report(0)
        self.encoding = encoding_of(data)
        self.decimal = {"point": ".", "comma": ","}.get(problem.decimal, "")
        # What was left out, for the user to know.
        self.notes: list[str] = []
        self.blocks: list[Block] = []
        collecting = gc.isenabled()
        # A million small lists would set off the collector again and again.
        gc.disable()
        try:
            self._split(data, {spelt(name) for name in wanted}, problem)
        except UnicodeError:
            raise InputError(NOT_TEXT) from None
        except csv.Error as error:
            raise InputError(f"it is not valid CSV: {error}; look for a stray quote") from None
        finally:
            if collecting:
                gc.enable()
        self._drop_footer()
        if not self.blocks:
            raise InputError(f"there are no rows under the header in row {self.first_row - 1}")

    def _split(self, data: bytes, wanted: set[str], problem: FromCsv) -> None:
        given = "\t" if problem.separator.lower() in ("tab", "\\t") else problem.separator
        if len(given) > 1 or given in ('"', "\r", "\n"):
            raise InputError(f"separator must be a character such as ; or tab, not {quoted(given)}")
        self.separator = given or separator_of(data, self.encoding)
        file = io.BytesIO(data)
        lines = io.TextIOWrapper(file, self.encoding, newline="")
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=False)
        first = list(islice(reader, problem.header or 200))
        if not any(map(count_filled, first)):
            raise InputError("it has no numbers or names in its first rows")
        header = find_header(first, wanted) if problem.header is None else problem.header
        # A reader must then ask, since the first row may hold names after all.
        self.seems_headless = problem.header is None and header == 0
        self._take_header(first, header)
        rest = chain(first[self.first_row - 1 :], reader)
        # Blocks that fit the processor's cache are split a fifth faster.
        start, height = 0, max(200, min(2000, _BLOCK_CELLS // len(self.names)))
        while rows := list(islice(rest, height)):
            self._even_out(start, rows)
            self.blocks.append(Block.of(start, rows))
            start += len(rows)
            _report(_SPLITTING * file.tell() / len(data))

    def _take_header(self, rows: list[list[str]], header: int) -> None:
        if header > len(rows):
            raise InputError(
                f"the header is said to be row {header}, and there are {len(rows)} rows"
            )
        if header:
            self.names = [" ".join(name.split()) for name in rows[header - 1]]
        else:
            self.names = [str(column + 1) for column in range(max(map(len, rows)))]
        # The number that a spreadsheet shows beside the first row of data.
        self.first_row = header + 1
        if not self.names:
            raise InputError(f"the header is said to be row {header}, which is empty")
        if len(self.names) > MAX_COLUMNS:
            raise InputError(f"{len(self.names):,} columns are past the limit of {MAX_COLUMNS:,}")
        if header and any(count_filled(row) > 1 for row in rows[: header - 1]):
            self.notes.append(f"row {header} is the header, and what is above it is left out")

    def _even_out(self, start: int, rows: list[list[str]]) -> None:
        """Make every row as long as the header, if that loses nothing."""
        width = len(self.names)
        lengths = np.fromiter(map(len, rows), int, len(rows))
        for index in np.flatnonzero(lengths != width):
            if count_filled(rows[index][width:]):
                raise InputError(
                    f"row {start + index + self.first_row} has {len(rows[index])} cells, and the "
                    f"header {width}; if commas mark decimals, quote the cells or separate them "
                    "with ;"
                )
            rows[index] = (rows[index] + [""] * width)[:width]

    def _drop_footer(self) -> None:
        """Remove empty rows and summaries from the end."""
        while self.blocks:
            start, rows = self.blocks[-1].start, self.blocks[-1].rows()
            while rows and (not count_filled(rows[-1]) or self._sums_up(rows[-1])):
                if count_filled(rows.pop()):
                    number = start + len(rows) + self.first_row
                    self.notes.append(f"row {number} is a summary, and is left out")
            if rows:
                self.blocks[-1] = Block.of(start, rows)
                return
            self.blocks.pop()

    def _sums_up(self, row: list[str]) -> bool:
        for column, cell in enumerate(row):
            if is_total(cell):
                return True
            # A word that many rows have is data, as is an arm called "median".
            if is_summary(cell) and sum(b.cells(column).count(cell) for b in self.blocks[-2:]) == 1:
                return True
        return False

    def each_block(self) -> Iterator[Block]:
        """For the one pass whose progress is reported."""
        for done, block in enumerate(self.blocks, 1):
            yield block
            _report(_SPLITTING + (1 - _SPLITTING) * done / len(self.blocks))

    def cells(self, column: int) -> list[str]:
        return [cell for block in self.blocks for cell in block.cells(column)]

    def sample(self, column: int) -> list[str]:
        """Filled cells from a column's top, and from its end, since rows are often sorted."""
        cells = [
            c for block in (self.blocks[0], *self.blocks[1:][-2:]) for c in block.cells(column)
        ]
        if len(cells) > 2000:
            cells = cells[:1000] + cells[-1000:]
        return [cell.strip() for cell in cells if cell.strip()]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place, name in enumerate(self.names):
            places.setdefault(spelt(name), []).append(place)
        return places

    def has(self, name: str) -> bool:
        return spelt(name) in self._places

    def find(self, name: str) -> int:
        found = self._places.get(spelt(name), [])
        if not found:
            if self.seems_headless:
                raise self.question(f"It has no column {quoted(name)}.", {})
            names = ", ".join(self.names[:20])
            raise InputError(f"it has no column {quoted(name)}; its columns are {names}")
        if len(found) > 1:
            raise InputError(f"two columns are called {quoted(name)}; rename one")
        return found[0]

    def check_legible(self, names: Sequence[str]) -> None:
        if any(may_be_garbled(name, self.encoding) for name in names):
            raise InputError(f"the letters in its names cannot be told for sure; {SAVE_AS_UTF_8}")

    def question(self, doubt: str, guess: Mapping[str, object]) -> Ambiguous:
        if self.seems_headless:
            lead = "No row seems to name its columns; if one does, give it, as in header=1."
            doubt, guess = f"{lead} {doubt}".strip(), {"header": 0, **guess}
        shown = []
        for column, name in enumerate(self.names[:13]):
            cells = [cell[:16] for cell in list(dict.fromkeys(self.sample(column)))[:3]]
            shown.append(f"{name} ({first_few(cells, 2)})")
        return Ambiguous(doubt, guess, first_few(shown, 12))

    def place(self, row: int, column: int) -> str:
        name = self.names[column] or "unnamed"
        return f"row {row + self.first_row}, column {column + 1} ({name})"

    def fault(self, row: int, column: int, cause: str) -> InputError:
        return InputError(f"{self.place(row, column)}: {cause}")
