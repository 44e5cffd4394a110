"""A first look at a sheet's columns: what each holds, and so what it could be."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bandit_tui.data import usual
from bandit_tui.data.cells import is_measurement, is_number, read_number, spelt
from bandit_tui.data.sheet import Sheet

_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}")


class ColumnSurvey(NamedTuple):
    place: int
    name: str
    # The different cells in a sample of its rows, and whether any came twice.
    cells: tuple[str, ...]
    repeats: bool

    @property
    def holds_numbers(self) -> bool:
        """By most of its cells, so that one bad cell is named later as just that."""
        first = self.cells[:50]
        return bool(first) and 2 * sum(map(is_number, first)) >= len(first)

    @property
    def has_a_number(self) -> bool:
        """Whether any cell starts with one, and so was meant for a reward."""
        return any(map(is_measurement, self.cells))

    @property
    def holds_counts(self) -> bool:
        return self.holds_numbers and all(map(_may_be_count, filter(is_number, self.cells[:50])))

    @property
    def is_binary(self) -> bool:
        return all(read_number(cell, ".") in (0, 1) for cell in self.cells)

    @property
    def is_two_words(self) -> bool:
        return not self.holds_numbers and len({cell.lower() for cell in self.cells}) == 2

    @property
    def is_period(self) -> bool:
        return usual.is_period(self.name) or bool(self.cells and _DATE.match(self.cells[0]))

    @property
    def size(self) -> float:
        """About how large its numbers are."""
        values = [read_number(cell.replace(",", ""), ".") or 0 for cell in self.cells[:50]]
        return float(np.nansum(values)) / max(len(values), 1)

    @property
    def could_name_arms(self) -> bool:
        if not self.cells or not self.name or usual.is_remark(self.name):
            return False
        if usual.is_arm(self.name):
            return not self.holds_numbers or self.holds_counts
        if usual.is_id(self.name) or self.is_period:
            return False
        return not self.holds_numbers or (self.holds_counts and self.repeats and self.is_short)

    @property
    def is_short(self) -> bool:
        return len(self.cells) <= 50

    @property
    def could_be_rewards(self) -> bool:
        return self.holds_numbers and not usual.is_id(self.name) and not usual.is_person(self.name)

    @property
    def is_outcome(self) -> bool:
        """Whether its numbers may follow from the arm, as a code or a trait of the user cannot."""
        others = (usual.is_weight, usual.is_period, usual.is_trait)
        lengths = {len(cell) if cell.isdecimal() else 0 for cell in self.cells}
        is_code = min(lengths, default=0) >= 8
        return self.could_be_rewards and not is_code and not any(is_a(self.name) for is_a in others)

    def __str__(self) -> str:
        shown = [cell if len(cell) <= 16 else cell[:15] + "…" for cell in self.cells[:3]]
        if len(self.cells) > 3:
            shown.append("…")
        return f"{self.name} ({', '.join(shown)})"


def _may_be_count(cell: str) -> bool:
    values = (read_number(cell, mark) for mark in ".,")
    return any(value is not None and not value % 1 > 0 for value in values)


def survey(sheet: Sheet) -> list[ColumnSurvey]:
    columns = []
    for place, name in enumerate(sheet.names):
        sample = sheet.sample(place)
        cells = tuple(dict.fromkeys(sample))
        columns.append(ColumnSurvey(place, name, cells, len(cells) < len(sample)))
    return columns


def by_measure(names: list[str]) -> dict[str, dict[str, int]]:
    """Columns such as a_views and b_views: by the measure, and then by the arm, their places."""
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for place, name in enumerate(names):
        words = usual.words(name)
        for cut in range(1, len(words)):
            front, back = " ".join(words[:cut]), " ".join(words[cut:])
            found[back.lower()][front] = place
            found[front.lower()][back] = place
    return {measure: arms for measure, arms in found.items() if len(arms) > 1}


def columns_of(measure: str, names: list[str]) -> dict[str, int]:
    """Each arm's column for a measure, or nothing if the columns are not laid out so."""
    for known, arms in by_measure(names).items():
        if spelt(known) == spelt(measure):
            return arms
    return {}
