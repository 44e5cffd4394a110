import csv
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import ClassVar, Literal, NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.rewards import Bounded, origin_for
from bandit_tui.components import FromCsv
from bandit_tui.params import items, param


class Tally(NamedTuple):
    """One arm's rewards: the different values in rising order, and how often each came."""

    values: Floats
    counts: Ints

    @classmethod
    def of(cls, rewards: Floats) -> "Tally":
        return cls(*np.unique_counts(rewards))

    def average(self, of_each_value: Floats) -> float:
        return float((of_each_value * self.counts).sum() / self.counts.sum())


class TableReading(NamedTuple):
    """How a file was read, for its user to check."""

    # The shape and the columns used, as in "a log, with arms in variant and rewards in bought".
    words: str
    # The reward's name, if it has one. Where lower is better, the rows hold it turned over.
    measure: str
    better: Literal["higher", "lower"] | None
    # For each arm: its samples, and how many plain samples would tell as much about its mean.
    samples: Ints
    effective_samples: Floats
    # Whether rows are weighted, so as to compare the arms within groups.
    is_adjusted: bool
    # What was left out or looks wrong, and the reasons to decide nothing.
    notes: Sequence[str]
    doubts: Sequence[str]


class RewardRows(NamedTuple):
    """The arms' tallies, end to end. They are sorted, so that good luck is good on every arm."""

    names: list[str]
    values: Floats
    # How many rewards there are up to and including each value.
    ends: Ints
    # How many rewards come before each arm's, and how many are its own.
    starts: Ints
    sizes: Ints
    origin: float
    # Each arm's mean, measured from the origin.
    centred: Floats
    variances: Floats
    limits: Bounded
    reading: TableReading

    @classmethod
    def of(cls, arms: Mapping[str, Tally], reading: TableReading) -> "RewardRows":
        tallies = list(arms.values())
        sizes = np.array([tally.counts.sum() for tally in tallies], np.int64)
        low = float(min(tally.values[0] for tally in tallies))
        high = float(max(tally.values[-1] for tally in tallies))
        binary = all(((tally.values == 0) | (tally.values == 1)).all() for tally in tallies)
        limits = Bounded(binary=True) if binary else Bounded(low, high)
        origin = origin_for(low, limits.span)
        centred = _means(tallies, origin)
        variances = np.array([_variance(tally) for tally in tallies])
        values = np.concatenate([tally.values for tally in tallies])
        # A large log's tallies take most of the memory, so no wider a type is used than is needed.
        whole = np.int32 if sizes.sum() < 2**31 else np.int64
        ends: Ints = np.concatenate([tally.counts for tally in tallies], dtype=whole)
        ends.cumsum(dtype=whole, out=ends)
        values.flags.writeable = ends.flags.writeable = False
        starts = sizes.cumsum() - sizes
        return cls(
            list(arms), values, ends, starts, sizes, origin, centred, variances, limits, reading
        )

    @property
    def means(self) -> Floats:
        return self.centred + self.origin

    def reward(self, arm: Ints, share: Floats) -> Floats:
        """The reward that lies a `share` of the way through each arm's, from its lowest."""
        place = self.starts.take(arm) + (share * self.sizes.take(arm)).astype(np.int64)
        return self.values.take(self._find(place))

    def _find(self, place: Ints) -> Ints:
        """Where in `values` the rewards at these places are."""
        return self.ends.searchsorted(place.astype(self.ends.dtype), "right")

    def places(self, arm: int) -> slice:
        """Where an arm's tally lies in `values` and `ends`."""
        start = self.starts[arm]
        return slice(*self._find(np.array([start, start + self.sizes[arm]])))

    def tally(self, arm: int) -> Tally:
        places = self.places(arm)
        return Tally(self.values[places], np.diff(self.ends[places], prepend=self.starts[arm]))


def _means(tallies: list[Tally], origin: float) -> Floats:
    """Each arm's mean. Those that differ only by rounding, as 0.1 + 0.2 and 0.3, are equal."""
    means = np.array([tally.average(tally.values - origin) for tally in tallies])
    sizes = np.array([tally.average(abs(tally.values - origin)) for tally in tallies])
    rounding = 2 * np.finfo(float).eps * sizes
    for lower, higher in pairwise(means.argsort()):
        if means[higher] - means[lower] <= rounding[higher] + rounding[lower]:
            means[higher] = means[lower]
    return means


def _variance(tally: Tally) -> float:
    count = int(tally.counts.sum())
    # Measured from the lowest, so that an offset costs no digits.
    spread = tally.values - tally.values[0]
    spread -= tally.average(spread)
    spread **= 2
    return tally.average(spread) * count / max(count - 1, 1)


def _read_names(raw: object) -> tuple[str, ...]:
    if isinstance(raw, str):
        text = " ".join(raw.split())
        if text.startswith("["):
            text = text[1:].removesuffix("]")
        names = next(csv.reader([text], skipinitialspace=True))
        bare = [name.strip() for name in names]
        bare = [name[1:-1] if name[:1] == name[-1:] == "'" else name for name in bare]
    else:
        bare = [str(name).strip() for name in items(raw, "columns")]
    return tuple(dict.fromkeys(name for name in bare if name))


class RewardTable(FromCsv, Bandit, name="table"):
    """Your own data, from a CSV file. A pull draws one of the arm's rows, with replacement.

    The file holds counts of trials and successes, a log with an arm and a reward in each row, or a
    column per arm. Simulations are about the rows given, not about what they were sampled from.
    """

    means_are_sampled: ClassVar[bool] = True

    path: str = param("", help="A CSV file: counts, a log, or a column per arm")
    arm: str = param("arm", help="In a log, the column that names the arm")
    reward: str = param("reward", help="In a log, the column of rewards")
    trials: str = param("", help="In a table of counts, the column of visitors or other trials")
    successes: str = param("", help="In a table of counts, the column of conversions")
    totals: Literal["auto", "separate", "running"] = param(
        "auto", help="Whether rows of counts are separate, and add up, or are running totals"
    )
    columns: tuple[str, ...] = param(
        (), parse=_read_names, help="The columns that are arms; left out, all but ids"
    )
    better: Literal["higher", "lower"] | None = param(
        None, help="Which way is better; left out, a name such as revenue tells"
    )
    unit: str = param(
        "", help="The column that names who was randomised, if they have several rows"
    )
    by: tuple[str, ...] = param((), parse=_read_names, help="Columns to compare the arms within")
    ignore: tuple[str, ...] = param((), parse=_read_names, help="Columns that play no part")
    blank: Literal["zero", "skip"] | None = param(None, help="What an empty reward means")
    pays: str = param("", help="Where the rewards are two words, the one that counts as 1")
    split: tuple[float, ...] = param((), above=0, help="The planned shares, one for each arm")
    risk: float | None = param(
        None, low=1e-12, high=0.5, help="The verdict's chance of error; left out, delta or 0.05"
    )

    @property
    def rows(self) -> RewardRows:
        rows: RewardRows = self.data
        return rows

    @property
    def reading(self) -> TableReading:
        return self.rows.reading

    @property
    def counts(self) -> Ints:
        """How many samples each arm has."""
        return self.reading.samples

    @property
    def means(self) -> Floats:
        return self.rows.means

    @property
    def variances(self) -> Floats:
        """Each arm's sample variance, which divides by n - 1. It is 0 for a single reward."""
        return self.rows.variances

    @property
    def size(self) -> int:
        return len(self.rows.names)

    @property
    def rewards(self) -> Bounded:
        return self.rows.limits

    @property
    def origin(self) -> float:
        return self.rows.origin

    def centred(self, means: Floats) -> Floats:
        # Taken from the rows, since a mean with its offset has lost digits.
        return np.broadcast_to(self.rows.centred[:, None], means.shape)

    def names(self) -> list[str]:
        return self.rows.names

    def caveats(self) -> list[str]:
        return [f"results are about the {self.counts.sum():,} rewards given", *self.reading.notes]

    def one_draw(self) -> bool:
        return True

    def draw_means(self, rng: Rng, runs: int) -> Floats:
        return np.repeat(self.rows.means[:, None], runs, axis=1)

    def pay(self, arm: Ints, mean: Floats, luck: Floats) -> Floats:
        return self.rows.reward(arm, luck)

    def sums(self, rng: Rng, arm: Ints, mean: Floats, pulls: Ints) -> Floats:
        if self.rewards.binary:
            return rng.binomial(pulls, mean).astype(float)
        rows = self.rows
        totals = np.zeros(len(pulls))
        # These are drawn one by one, at the end.
        few = pulls <= 200
        for which in set(arm[~few].tolist()):
            # Counting how often each value comes pays only with far more pulls than values.
            few |= (arm == which) & (pulls <= 4 * len(rows.values[rows.places(which)]))
            many = np.flatnonzero((arm == which) & ~few)
            if not len(many):
                continue
            values, counts = rows.tally(which)
            values = values - rows.origin
            for place in many:
                totals[place] = rng.multinomial(pulls[place], counts / counts.sum()) @ values
        totals[few] = super().sums(rng, arm[few], mean[few], pulls[few])
        return totals
