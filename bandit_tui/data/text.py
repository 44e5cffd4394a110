"""A CSV file's bytes as rows of cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

from bandit_tui.errors import InputError

SAVE_AS_UTF_8 = "save it as UTF-8 (in a spreadsheet, as CSV UTF-8)"


def encoding_of(data: bytes) -> str:
    from charset_normalizer import from_bytes

    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    # UTF-8 if it can be, and otherwise the likeliest.
    match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if match is None or (b"\0" in data and "\0" in str(match)):
        raise InputError(f"it is not a text file that can be read; {SAVE_AS_UTF_8}")
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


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

    def merit(separator: str) -> int:
        rows = islice(csv.reader(io.StringIO(start, newline=""), delimiter=separator), 200)
        sizes = Counter(len(row) for row in rows if len(row) > 1)
        return max(sizes.values(), default=0)

    merits = {separator: merit(separator) for separator in "\t;|,"}
    best = max(merits.values())
    for separator, rows_alike in merits.items():
        if rows_alike > 0 and rows_alike >= 0.6 * best:
            return separator
    return ","
