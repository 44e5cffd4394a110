"""Turns one column of a sheet into features: a scaled number, or a flag for each category."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.data import usual
from bandit_tui.data.cells import is_missing, plainly, read_number
from bandit_tui.data.sheet import Sheet

MOST_CATEGORIES = 50
_ID_NAME = re.compile(r"(.* )?(id|uuid|guid)|index|row( number)?|unnamed 0|")
# These name ids only if no two rows share a value.
_SERIAL_NAME = re.compile(r"(.* )?(no|nr|num|number|code|key|serial)")


class Features(NamedTuple):
    names: list[str]
    # One array for each name, shaped (rows,).
    values: list[Array]


def is_id_name(name: str) -> bool:
    """Such as id, user_id or PassengerId, or no name at all, as over a DataFrame's index."""
    return bool(_ID_NAME.fullmatch(_words(name)))


def _words(name: str) -> str:
    return " ".join(usual.words(name)).lower()


def mostly_distinct(distinct: int, rows: int) -> bool:
    """Whether so many different values are names or measurements, rather than categories."""
    return distinct > max(10, rows / 2)


def holds_numbers(sheet: Sheet, column: int) -> bool:
    """Whether nearly all its filled cells are numbers, so that any others are slips."""
    cells = Counter(cell for cell in sheet.sample(column) if not is_missing(cell))
    numbers = sum(
        count
        for cell, count in cells.items()
        if any(read_number(cell, mark) is not None for mark in ".,")
    )
    return numbers > 0.9 * cells.total()


def counts_rows(name: str, numbers: Floats) -> bool:
    """Whether they number the rows. In a file sorted by label, that would give the label away."""
    steps = np.diff(np.sort(numbers))
    all_differ = bool((steps >= 1).all())
    if len(numbers) < 10 or not all_differ or (numbers % 1).any():
        return False
    # Deleted rows leave gaps in the count.
    return bool(_SERIAL_NAME.fullmatch(_words(name)) or np.mean(steps == 1) >= 0.75)


def scaled(name: str, numbers: Floats) -> Features:
    """With mean 0 and sd 1. A missing number takes the mean, and a flag says that it is missing."""
    missing = np.isnan(numbers)
    given = numbers[~missing]
    features = Features([], [])
    if given.size and given.min() < given.max():
        standard = np.where(missing, 0, (numbers - given.mean()) / given.std())
        features.names.append(name)
        features.values.append(standard.astype(np.float32))
    if given.size and missing.any():
        features.names.append(f"{name} is empty")
        features.values.append(missing)
    return features


def categories(cells: list[str]) -> tuple[list[str], Ints]:
    """The different texts, whatever their case, commonest first, and each cell's place in them."""
    texts = {cell: plainly(cell) for cell in set(cells)}
    counts = Counter(texts[cell] for cell in cells)
    names = sorted(counts, key=lambda name: (-counts[name], name))
    place = {name: index for index, name in enumerate(names)}
    return names, np.array([place[texts[cell]] for cell in cells])


def flags(name: str, kinds: list[str], places: Ints) -> Features:
    """A 0 or 1 for each of the commonest categories. Of only two, one flag tells both."""
    count = len(kinds) - 1 if len(kinds) <= 2 else min(len(kinds), MOST_CATEGORIES)
    names = [f"{name} is {kind or 'empty'}" for kind in kinds[:count]]
    return Features(names, [places == place for place in range(count)])
