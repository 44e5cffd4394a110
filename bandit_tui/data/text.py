"""A CSV file's bytes as rows of cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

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
