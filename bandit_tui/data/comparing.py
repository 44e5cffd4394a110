"""From a table's records to each arm's rewards, by unit and within groups if those are given."""

from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints, sum_by
from bandit_tui.bandits.problems.table import Tally
from bandit_tui.data.columns import numbered
from bandit_tui.data.records import Records
from bandit_tui.errors import InputError

# Groups times arms.
MAX_CELLS = 20_000_000
# A tally has whole counts, so weights are spread over this many.
_WHOLE = 1e12


class Cells(NamedTuple):
    """Sums over the trials of each (group, arm), with rewards measured from their overall mean."""

    trials: Floats
    total: Floats
    squares: Floats

    @classmethod
    def of(cls, records: Records, group: Ints) -> "Cells":
        """`group` has an entry for each record."""
        shape, sizes = (int(group.max()) + 1, len(records.names)), records.sizes
        centre = records.total.sum() / sizes.sum()
        total = records.total - centre * sizes
        if records.is_counted:
            squares = records.total * (1 - 2 * centre) + sizes * centre**2
        else:
            squares = total**2 / np.maximum(sizes, 1)
        cell = group * shape[1] + records.arm
        return cls(*(sum_by(cell, sums, shape) for sums in (sizes, total, squares)))

    @property
    def means(self) -> Floats:
        return self.total / np.maximum(self.trials, 1)

    @property
    def variances(self) -> Floats:
        """Of one trial in each group, over all its arms."""
        trials, total, squares = (sums.sum(axis=1) for sums in self)
        trials = np.maximum(trials, 1)
        return np.asarray(np.maximum(squares / trials - (total / trials) ** 2, 0))

    @property
    def weights(self) -> Floats:
        """Mantel and Haenszel's for each group, summing to 1. One that lacks an arm has none."""
        weights = self.trials.all(axis=1) / (1 / np.maximum(self.trials, 1)).sum(axis=1)
        return np.asarray(weights / (weights.sum() or 1))


class Comparison(NamedTuple):
    # What is compared, and each record's group.
    records: Records
    group: Ints
    tallies: dict[str, Tally]
    # For each arm: its samples, and how many plain samples would tell as much about its mean.
    samples: Ints
    effective_samples: Floats

    @property
    def is_binary(self) -> bool:
        return all(np.isin(tally.values, (0, 1)).all() for tally in self.tallies.values())

    def turned_over(self) -> "Comparison":
        """So that higher is better. Rewards of 0 or 1 stay so."""
        top = float(self.is_binary)
        tallies = {n: Tally(top - t.values[::-1], t.counts[::-1]) for n, t in self.tallies.items()}
        return self._replace(tallies=tallies)


def compared(
    records: Records, unit: Ints | None, within: Ints | None, notes: list[str]
) -> Comparison:
    """`unit` and `within` give each row of the file its unit and its group."""
    if records.trials is not None:
        records = records.only((records.trials > 0) | (records.total != 0))
    if unit is not None:
        records = _by_unit(records, unit[records.row], notes)
    arms = len(records.names)
    if within is None:
        samples = np.bincount(records.arm, records.trials, arms).astype(np.int64)
        group: Ints = np.zeros(len(records.arm), np.int8)
        return Comparison(records, group, _tallies(records, None), samples, samples.astype(float))
    group = numbered(within[records.row])
    if (group.max() + 1) * arms > MAX_CELLS:
        raise InputError(f"its groups times its arms are past the limit of {MAX_CELLS:,}")
    cells = Cells.of(records, group)
    weights = cells.weights
    if not weights.any():
        raise InputError("no value of `by` has every arm, so they cannot be compared within it")
    if lost := cells.trials[weights == 0].sum():
        notes.append(f"{lost:,.0f} samples are left out, from groups that lack some arm")
    each = weights[:, None] / np.maximum(cells.trials, 1)
    kept = weights[group] > 0
    records, group = records.only(kept), group[kept]
    tallies = _tallies(records, each[group, records.arm])
    # Unequal weights cost samples, and more so where they fall on the groups that vary most.
    plain = weights @ each
    noisy = (weights * cells.variances) @ each / (weights @ cells.variances or 1)
    samples = cells.trials[weights > 0].sum(axis=0).astype(np.int64)
    return Comparison(records, group, tallies, samples, 1 / np.maximum(plain, noisy))


def _by_unit(records: Records, unit: Ints, notes: list[str]) -> Records:
    """A record for each unit of each arm, with its mean reward and its first row."""
    owner = numbered(unit * len(records.names) + records.arm)
    first = np.unique(owner, return_index=True)[1]
    if shared := int((np.bincount(unit[first]) > 1).sum()):
        notes.append(f"{shared:,} units are in several arms, and count once in each")
    means = np.bincount(owner, records.total) / np.maximum(np.bincount(owner, records.sizes), 1)
    return records.only(first)._replace(total=means, trials=None, is_counted=False)


def _tallies(records: Records, weight: Floats | None) -> dict[str, Tally]:
    """`weight` is that of one trial of each record."""
    order = records.arm.argsort(kind="stable")
    ends = np.bincount(records.arm, minlength=len(records.names)).cumsum()
    tallies = {}
    for name, own in zip(records.names, np.split(order, ends[:-1]), strict=True):
        total = records.total[own]
        if records.trials is None and weight is None:
            tallies[name] = Tally.of(total)
            continue
        trials = np.ones(len(own)) if records.trials is None else records.trials[own]
        each = 1 if weight is None else weight[own] * _WHOLE
        if records.is_counted:
            values = np.array([0.0, 1.0])
            counts = np.array([((trials - total) * each).sum(), (total * each).sum()])
        else:
            values, place = np.unique(total / np.maximum(trials, 1), return_inverse=True)
            counts = np.bincount(place, trials * each)
        if counts.min() < 0:
            raise InputError(f"{name} has more successes than trials within some group")
        counts = counts.round().astype(np.int64)
        tallies[name] = Tally(values[counts > 0], counts[counts > 0])
    return tallies
