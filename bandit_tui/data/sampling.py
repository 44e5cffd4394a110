"""A few rows of a CSV file, read in the same short time whatever its size."""

import codecs
import io
import re
from itertools import accumulate
from typing import BinaryIO, NamedTuple

# Bytes from each end, and how many smaller pieces come from between them.
_END, _PIECES = 48_000, 8
_FEWEST_ROWS = 8


class Sample(NamedTuple):
    data: bytes
    # How many of its lines are the file's first, or None if it is the whole file.
    head: int | None = None

    def reworded(self, message: str) -> str:
        """A reader's message, without the row numbers and counts that are not the file's."""
        if (head := self.head) is None:
            return message
        message = re.sub(r"^[\d,]+ rows have", "Many rows have", message)
        return re.sub(r"\brow (\d+)", lambda m: m[0] if int(m[1]) <= head else "a row", message)


def sample_of(file: BinaryIO) -> Sample:
    """Rows from all through the file, since a log is often sorted by arm."""
    end = max(_END, _FEWEST_ROWS * len(file.readline(200_000)))
    size = file.seek(0, io.SEEK_END)

    def piece(start: int, length: int) -> bytes:
        file.seek(start)
        return file.read(length)

    if size <= 3 * end:
        return Sample(piece(0, size))
    top = piece(0, end)
    is_wide_text = top.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    head = (top.decode("utf-16", "ignore").encode() if is_wide_text else top).splitlines(True)[:-1]
    rest = []
    for number in range(_PIECES):
        start = end + number * (size - 2 * end) // _PIECES
        rest += piece(start, end // _PIECES).splitlines(True)[1:-1]
    rest += piece(size - end, end).splitlines(True)[1:]
    if is_wide_text or any(line.count(b'"') % 2 for line in head + rest):
        # A quoted cell may hold line breaks, so only from the top can a row's start be told.
        quotes = accumulate(line.count(b'"') for line in head)
        closed = [count for count, seen in enumerate(quotes, 1) if seen % 2 == 0]
        head, rest = head[: max(closed, default=0)], []
    return Sample(b"".join(head + rest), len(head))
