"""Reads a CSV file of features and a label, and notes what it did with each column."""

import re
from collections import defaultdict

import numpy as np

from bandit_tui.arrays import Bools, Ints
from bandit_tui.bandits.problem import check_size
from bandit_tui.bandits.problems.classes import Classes, Examples
from bandit_tui.data import features
from bandit_tui.data.cells import is_missing, is_number
from bandit_tui.data.features import MOST_CATEGORIES, Features, mostly_distinct
from bandit_tui.data.labels import Labels, in_order, note_single_rows
from bandit_tui.data.numbers import Numbers
from bandit_tui.data.sheet import Sheet
from bandit_tui.errors import Ambiguous, InputError, quoted

# Rows times features. Every worker holds a copy.
MAX_CELLS = 10_000_000
_USUAL_LABELS = {"label", "class", "target", "y", "outcome", "category", "species", "kind"}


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
            if features.is_id_name(name):
                self.done["left out as ids"].append(name or f"column {column + 1}")
            else:
                self.columns.append(column)
        self.numeric = [column for column in self.columns if features.holds_numbers(sheet, column)]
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
        if any(features.counts_rows(name, rows) for rows in (numbers, numbers[self.labelled])):
            self.done["left out as ids"].append(name)
            return None
        numbers = numbers[self.labelled]
        encoded = features.scaled(name, numbers)
        if encoded.names:
            self.done["scaled to mean 0 and sd 1"].append(name)
            if empty := int(np.isnan(numbers).sum()):
                self.done["empty cells given the mean, and flagged"].append(f"{name} ({empty:,})")
        return encoded

    def _words(self, column: int) -> Features | None:
        name, cells = self.sheet.names[column], self.sheet.cells(column)
        kinds, places = features.categories([cells[row] for row in np.flatnonzero(self.labelled)])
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
        return features.flags(name, kinds, places)

    def notes(self) -> list[str]:
        notes = []
        for action, names in self.done.items():
            more = f" and {len(names) - 8:,} more" if len(names) > 8 else ""
            notes.append(f"{action}: {', '.join(names[:8])}{more}")
        return notes
