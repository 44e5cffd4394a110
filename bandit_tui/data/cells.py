"""Names and numbers as people write them in a spreadsheet's cells."""

import math
import re
from collections.abc import Sequence
from unicodedata import normalize

LARGEST = 1e12
# Whichever of these marks decimals, the other may group thousands.
OTHER_MARK = {".": ",", ",": "."}
_WORDS = {
    **dict.fromkeys(["true", "yes", "wahr", "vrai", "verdadero"], 1.0),
    **dict.fromkeys(["false", "no", "falsch", "faux", "falso"], 0.0),
    **dict.fromkeys(["", "na"], math.nan),
}
# A typeset minus becomes a plain one; currency signs and no-break spaces go.
_NOISE = str.maketrans("−", "-", "$€£¥\xa0\u202f")
_NUMBER = re.compile(r"[-+(]?[\d.,' ]*\d[\d.,' ]*(e[-+]?\d+)?\s*[%)]?")
_WITH_ERROR = re.compile(r"[-+]?\d[\d.,]*%?\s*(\(|±|\+/?-)\s*\d[\d.,]*%?\)?")
_TOTAL = re.compile(r"(grand |sub ?)?totals?|sum|overall")
_SUMMARY = re.compile(
    r"((mean|average|avg) )?rank(s|ing)?|mean|average|avg|count|median|std|sd|stdev|std dev|"
    r"standard deviation|variance|min(imum)?|max(imum)?|wins|losses|ties|all"
)


def spelt(name: str) -> str:
    """A column's name without regard to case or punctuation."""
    return re.sub(r"[\s_-]+", "", name.lower())


def plainly(cell: str) -> str:
    """A cell's text without regard to case, spacing or a closing full stop."""
    return " ".join(normalize("NFKC", cell).lower().removesuffix(".").split()) or cell.strip()


def count_filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _cleaned(cell: str) -> str:
    return cell.strip().lower().translate(_NOISE)


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in ("", "?", "-", "na", "n/a", "#n/a", "nan", "null")


def is_number(cell: str) -> bool:
    text = _cleaned(cell)
    if not text:
        return False
    return text in _WORDS or bool(_NUMBER.fullmatch(text))


def is_measurement(cell: str) -> bool:
    """Whether it is a number, perhaps with its error, as 61.2(1.0) or 61.2 ± 1.0."""
    return is_number(cell) or bool(_WITH_ERROR.fullmatch(_cleaned(cell)))


def _as_words(cell: str) -> str:
    return re.sub(r"[\s_.:-]+", " ", cell.lower()).strip()


def is_total(cell: str) -> bool:
    return bool(_TOTAL.fullmatch(_as_words(cell)))


def is_summary(cell: str) -> bool:
    """Whether it names a statistic of the rows above, such as their mean or rank."""
    return bool(_SUMMARY.fullmatch(_as_words(cell)))


def shows_decimal_mark(text: str, mark: str) -> bool:
    """Whether some line of `text` is a number only if `mark` marks decimals."""
    own, other = re.escape(mark), re.escape(OTHER_MARK[mark])
    by_digits = [
        rf"(?:^[-+(]?0?|\d{{4}}){own}\d",  # 0.125 or 1234.567
        rf"{own}(?:\d\d?|\d{{4,}})\b",  # 1.25 or 1.2345
        rf"{own}\d+e",  # 1.234e5
    ]
    if mark in text and re.search("|".join(by_digits), text, re.MULTILINE):
        return True
    by_grouping = rf"{other}\d{{3}}[.,]"  # 1,234.567 or 1,234,567
    return bool(re.search(by_grouping, text))


def read_number(cell: str, mark: str) -> float | None:
    """A cell's value: NaN if it is empty, and None if it is no number or is too large."""
    text, other = _cleaned(cell), OTHER_MARK[mark]
    if text in _WORDS:
        return _WORDS[text]
    if not _NUMBER.fullmatch(text):
        return None
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = "-" + text[1:-1]
    groups_thousands = re.match(rf"[-+]?[1-9]\d?\d?(?:[{other}' ]\d{{3}})+(?!\d)", text)
    if groups_thousands:
        text = re.sub(rf"[{other}' ](?=\d)", "", text)
    if other in text:
        return None
    text = text.replace(mark, ".").replace(" %", "%").replace("%", "e-2")
    try:
        value = float(text)
    except ValueError:
        return None
    return value if abs(value) <= LARGEST else None


def first_few(words: list[str], most: int) -> str:
    return ", ".join([*words[:most], "…"] if len(words) > most else words)
