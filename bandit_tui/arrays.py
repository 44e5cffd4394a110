"""Array types, and the few tricks that keep the algorithms' own files plain.

State is shaped (arms, runs), so that reducing over arms streams along contiguous rows.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Array = NDArray[Any]
Rng = np.random.Generator

# Below this many runs a numpy call costs more than the arithmetic inside it.
FEW_RUNS = 48


@contextmanager
def tuned() -> Iterator[None]:
    """Settings that make numpy about a third faster on arrays of our sizes."""
    # Once it has freed a large block, glibc recycles smaller ones instead of asking the kernel.
    np.empty(30_000_000, np.uint8)
    with np.errstate():
        # With a buffer shorter than a row, numpy broadcasts rows in place and copies nothing.
        np.setbufsize(512)
        yield


def stream(seed: int, *key: int) -> Rng:
    """An independent generator for each `key` under one seed."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=key)))


@cache
def _row_numbers(rows: int) -> Ints:
    return np.arange(rows, dtype=np.min_scalar_type(rows))[:, None]


def argmax(scores: Array, dice: Floats) -> Ints:
    """Each column's highest row. Its uniform draw in `dice` picks evenly among tied rows."""
    rows, runs = scores.shape
    top = scores == np.maximum.reduce(scores)
    numbers = _row_numbers(rows)
    # numpy's argmax is slow across rows; a maximum over small integers is not.
    best: Ints = top.argmax(0) if runs < FEW_RUNS else np.maximum.reduce(top.view("u1") * numbers)
    if np.count_nonzero(top) != runs:
        ties = np.add.reduce(top.view("u1"), dtype=numbers.dtype)
        if np.count_nonzero(ties) != runs:
            raise FloatingPointError("a score is NaN")
        tied = (ties > 1).nonzero()[0]
        counts = ties.take(tied).astype(np.intp)
        places = top.take(tied, axis=1).T.ravel().nonzero()[0]
        nth = (dice.take(tied) * counts).astype(np.intp)
        best[tied] = places.take(counts.cumsum() - counts + nth) % rows
    return best


def accumulate(rows: Array) -> Array:
    """Turn `rows` into running totals down the first axis, in place."""
    if rows[0].size < 4 * FEW_RUNS:
        return np.cumsum(rows, axis=0, out=rows)
    for before, row in pairwise(rows):
        row += before
    return rows


def softmax(scores: Floats) -> Floats:
    """Each column as probabilities in proportion to exp(score)."""
    weights: Floats = scores - np.maximum.reduce(scores)
    np.exp(weights, out=weights)
    weights *= 1 / np.add.reduce(weights)
    return weights


def sample(chances: Floats, dice: Floats) -> Ints:
    """One row from each column of probabilities, by inverting its uniform draw."""
    below = accumulate(chances.copy())[:-1] <= dice
    picked: Ints = np.add.reduce(below.view("u1"), dtype=_row_numbers(len(chances)).dtype)
    return picked
