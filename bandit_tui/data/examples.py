"""Reads a CSV file of features and a label, and notes what it did with each column."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Array, Bools, Floats, Ints
from bandit_tui.bandits.problem import check_size
from bandit_tui.bandits.problems.classes import Classes, Examples
from bandit_tui.data import usual
from bandit_tui.data.cells import is_missing, is_number, plainly, read_number
from bandit_tui.data.columns import Labels, Numbers, in_order, note_single_rows
from bandit_tui.data.sheet import Sheet
from bandit_tui.errors import Ambiguous, InputError, quoted

MOST_CATEGORIES = 50
_ID_NAME = re.compile(r"(.* )?(id|uuid|guid)|index|row( number)?|unnamed 0|")
# These name ids only if no two rows share a value.
_SERIAL_NAME = re.compile(r"(.* )?(no|nr|num|number|code|key|serial)")
# Rows times features. Every worker holds a copy.
MAX_CELLS = 10_000_000
_USUAL_LABELS = {"label", "class", "target", "y", "outcome", "category", "species", "kind"}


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


def read_examples(data: bytes, problem: Classes) -> Examples:
    sheet = Sheet(data, [problem.label], problem)
    if not sheet.has(problem.label):
        is_named = "label" in problem.changed()
        missing = f"It has no column {quoted(problem.label)}. " if is_named else ""
        raise _which_label(sheet, missing)
    if sheet.seems_headless:
        raise sheet.question("", {"label": problem.label})
    label = sheet.find(problem.label)
    _refuse_units(sheet, label)
    classes, labels = _labels(sheet, label)
    labelled = labels >= 0
    rows = int(labelled.sum())
    encoder = _Encoder(sheet, label, labelled)
    names, columns = [], []
    for column in encoder.columns:
        encoded = encoder.encode(column)
        names += encoded.names
        columns += encoded.values
        if rows * len(names) > MAX_CELLS:
            raise InputError(
                f"{rows:,} rows of {len(names):,} features or more are past the limit of "
                f"{MAX_CELLS:,} numbers; keep a sample of the rows"
            )
    if not names:
        raise InputError("; ".join(["no column is left to be a feature", *encoder.notes()]))
    names.append("intercept")
    check_size(len(classes), len(names))
    contexts = np.stack([*columns, np.ones(rows)], axis=1, dtype=np.float32)
    summary = f"{len(names):,} features, with an intercept"
    notes = [summary, *encoder.notes(), *sheet.notes]
    return Examples(contexts, labels[labelled], names, classes, notes)


def _refuse_units(sheet: Sheet, label: int) -> None:
    """A first row with no numbers, and a label that no other row has, would become an arm."""
    first, *others = sheet.cells(label) or [""]
    if not first.strip() or first in others:
        return
    tops = []
    for column in range(len(sheet.names)):
        below = sheet.sample(column)[1:]
        if column != label and sum(map(is_number, below)) > len(below) / 2:
            tops.append(sheet.cells(column)[0])
    if tops and not any(map(is_number, tops)):
        raise sheet.fault(0, label, "this row seems to hold units, and not an example; delete it")


def _which_label(sheet: Sheet, why: str) -> Ambiguous:
    """The guess is a column with few values: one with a usual name, or else the last."""
    able = []
    for column, name in enumerate(sheet.names):
        cells = sheet.sample(column)
        if name and len(set(cells)) > 1 and not mostly_distinct(len(set(cells)), len(cells)):
            able.append(name)
    likely = [name for name in able if name.lower() in _USUAL_LABELS] or able
    guess = {"label": likely[-1]} if likely else {}
    return sheet.question(f"{why}Which column holds the right answers?", guess)


def _labels(sheet: Sheet, column: int) -> tuple[list[str], Ints]:
    """The labels in order, and each row's place among them, or -1 if it has none."""
    cells = sheet.cells(column)
    # A column of whole numbers with a gap in it is often saved as 1.0, 2.0.
    tidy = {cell: re.sub(r"^(-?\d+)[.,]00?$", r"\1", cell.strip()) for cell in set(cells)}
    tidy |= {cell: "" for cell in tidy if cell.strip().lower() in ("?", "nan", "null", "#n/a")}
    found = Labels(sheet)
    places = found.places([tidy[cell] for cell in cells], column)
    name, count = quoted(sheet.names[column]), len(found.names)
    if count < 2:
        raise InputError(f"the column {name} needs two different labels or more, and has {count}")
    if mostly_distinct(count, int((places >= 0).sum())):
        why = f"{name} has {count:,} different values, as measurements or names do. "
        raise _which_label(sheet, f"The column {why}")
    if unlabelled := int((places < 0).sum()):
        sheet.notes.append(f"rows left out for having no label: {unlabelled:,}")
    for label in filter(is_missing, found.names):
        sheet.notes.append(f"{quoted(label)} counts as a label; if it means none, empty its cells")
    rows_of = dict(zip(found.names, np.bincount(places[places >= 0]).tolist(), strict=True))
    row_of = {found.names[place]: row for row, place in enumerate(places.tolist()) if place >= 0}
    note_single_rows(sheet, rows_of, row_of)
    classes = in_order(sorted(found.names))
    place_of = {label: place for place, label in enumerate(classes)}
    renumbered = np.array([place_of[label] for label in found.names])
    return classes, np.where(places >= 0, renumbered[places], -1)


class _Encoder:
    """Encodes the labelled rows of each column, and remembers what it did."""

    def __init__(self, sheet: Sheet, label: int, labelled: Bools) -> None:
        self.sheet, self.labelled = sheet, labelled
        # The columns' names, under what was done to them.
        self.done: dict[str, list[str]] = defaultdict(list)
        self.columns = []
        for column, name in enumerate(sheet.names):
            if column == label or (not sheet.sample(column) and not name):
                continue
            if is_id_name(name):
                self.done["left out as ids"].append(name or f"column {column + 1}")
            else:
                self.columns.append(column)
        self.numeric = [column for column in self.columns if holds_numbers(sheet, column)]
        self.numbers = Numbers(sheet, self.numeric, gaps=True)

    def encode(self, column: int) -> Features:
        encoded = self._numbers(column) if column in self.numeric else self._words(column)
        if encoded is None:
            return Features([], [])
        if not encoded.names:
            self.done["left out as constant"].append(self.sheet.names[column])
        return encoded

    def _numbers(self, column: int) -> Features | None:
        name = self.sheet.names[column]
        numbers = self.numbers.all(column)
        if any(counts_rows(name, rows) for rows in (numbers, numbers[self.labelled])):
            self.done["left out as ids"].append(name)
            return None
        numbers = numbers[self.labelled]
        encoded = scaled(name, numbers)
        if encoded.names:
            self.done["scaled to mean 0 and sd 1"].append(name)
            if empty := int(np.isnan(numbers).sum()):
                self.done["empty cells given the mean, and flagged"].append(f"{name} ({empty:,})")
        return encoded

    def _words(self, column: int) -> Features | None:
        name, cells = self.sheet.names[column], self.sheet.cells(column)
        kinds, places = categories([cells[row] for row in np.flatnonzero(self.labelled)])
        empty = int((places == kinds.index("")).sum()) if "" in kinds else 0
        if mostly_distinct(len(kinds), len(places) - empty):
            words = [kind for kind in kinds if not is_missing(kind) and not is_number(kind)]
            if 0 < len(words) < len(kinds) / 2:
                example = f"{name} ({quoted(words[0])})"
                self.done["left out for having text among its numbers"].append(example)
            else:
                self.done["left out as names or free text"].append(name)
            return None
        if len(kinds) > 1:
            self.done["encoded as categories"].append(f"{name} ({len(kinds):,})")
            if empty:
                self.done["empty cells made a category"].append(f"{name} ({empty:,})")
            for place in np.flatnonzero(np.bincount(places) == 1)[:3]:
                if kinds[place]:
                    single = f"{name} {quoted(kinds[place])}"
                    self.done["categories with one row, which may be slips"].append(single)
        if len(kinds) > MOST_CATEGORIES:
            self.done[f"all but the {MOST_CATEGORIES} commonest categories pooled"].append(name)
        return flags(name, kinds, places)

    def notes(self) -> list[str]:
        notes = []
        for action, names in self.done.items():
            more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
            notes.append(f"{action}: {', '.join(names[:8])}{more}")
        return notes
