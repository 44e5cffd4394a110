"""What a best-arm method's runs leave behind, and its part of a result."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.experiments.halting import Audit, RunResults, Runs
from bandit_tui.experiments.report import Fields, Report, Row
from bandit_tui.pac.search import Search


class PacFrame(NamedTuple):
    """The filmed run at one moment. `halted` is None until it ends."""

    search: Search
    means: Floats
    halted: bool | None = None

    @property
    def samples(self) -> float:
        return float(self.search.samples[0])

    @property
    def nbytes(self) -> int:
        return 2000 + 9 * self.means.nbytes


@dataclass(frozen=True, eq=False)
class PacRuns(Runs):
    arm: Ints
    # The mean samples that any method needs on the run's bandit; NaN where that is not known.
    lower_bound: Floats
    # Whether its best arms tie, and how far below them its worst arm is.
    tied: Bools
    widest_gap: Floats


PacRecord = RunResults[PacRuns, PacFrame]


@dataclass(frozen=True)
class PacReport(Report):
    audit: Audit
    runs: PacRuns
    arm_names: list[str]

    def _rows(self) -> list[Row]:
        runs = self.runs
        columns = (runs.samples, runs.halted, runs.arm, runs.loss)
        return [
            {"samples": samples, "halted": halted, "arm": arm, "loss": loss}
            for samples, halted, arm, loss in zip(*(c.tolist() for c in columns), strict=True)
        ]

    def fields(self) -> Fields:
        lower_bound = float(self.runs.lower_bound.mean())
        return self.audit.fields() | {"runs": self._rows(), "lower_bound": lower_bound}

    def csv_rows(self) -> Iterator[Row]:
        for number, row in enumerate(self._rows()):
            name = self.arm_names[self.runs.arm[number]]
            yield {"guarantee": self.audit.guarantee, "run": number, **row, "arm_name": name}
