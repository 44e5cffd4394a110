"""The rows of a sheet in groups, by the values of a column such as a date, a device or an id."""

import re
from collections.abc import Sequence

import numpy as np

from bandit_tui.arrays import Ints
from bandit_tui.data import usual
from bandit_tui.data.sheet import Sheet

_TIME_OF_DAY = re.compile(r"[ T](?<=\d.)\d\d?:\d\d[^\0]*")
# A number with many values, such as the seconds since 1970, is cut into so many stretches.
_STRETCHES = 20


def numbered(values: Ints) -> Ints:
    """Each value's group. They are numbered as they first appear."""
    order = values.argsort(kind="stable" if values.dtype.itemsize <= 2 else None)
    ranked = values[order]
    starts = np.flatnonzero(np.append(True, ranked[1:] != ranked[:-1]))
    if len(starts) == len(values):
        return np.arange(len(values))
    number = np.minimum.reduceat(order, starts).argsort().argsort()
    groups = np.empty(len(values), np.int64)
    groups[order] = number.repeat(np.diff(starts, append=len(values)))
    return groups


def joined(groups: Sequence[Ints]) -> Ints:
    """A group for each combination of groups."""
    both = groups[0]
    for each in groups[1:]:
        both = numbered(both * (each.max() + 1) + each)
    return both


def groups_of(sheet: Sheet, column: int, is_id: bool = False) -> Ints:
    """A time counts by its day. With `is_id`, rows whose cell is empty are each on their own."""
    sample = sheet.sample(column)
    name = sheet.names[column]
    is_scale = (usual.is_period(name) or usual.is_trait(name)) and not name.lower().endswith("id")
    if (
        is_scale
        and not is_id
        and len(set(sample)) > 400
        and all(re.fullmatch(r"\d+\.?\d*", cell) for cell in sample)
    ):
        times = np.array([_seconds(cell) for cell in sheet.cells(column)])
        edges = np.quantile(times, np.linspace(0, 1, _STRETCHES, endpoint=False))
        return numbered(edges.searchsorted(times, "right"))
    parts = []
    for block in sheet.blocks:
        text = block.text(column)
        cells = (_TIME_OF_DAY.sub("", text) if ":" in text and not is_id else text).split("\0")
        # Hashes take a tenth of the room of a million different ids, and sort faster.
        parts.append(np.fromiter(map(hash, cells), np.int64, len(cells)))
    hashes = np.concatenate(parts)
    if is_id:
        empty = np.flatnonzero(hashes == hash(""))
        hashes[empty] = empty
    in_order = np.sort(hashes)
    return numbered(hashes) if (in_order[1:] == in_order[:-1]).any() else np.arange(len(hashes))


def _seconds(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return 0.0
