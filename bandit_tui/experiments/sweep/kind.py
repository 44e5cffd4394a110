"""Parameter studies: every setting of every agent, on shared luck."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, Self

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.compare.record import METRICS, Curves, Rates
from bandit_tui.experiments.compare.report import CompareReport
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.report import Fields, Row
from bandit_tui.experiments.verdicts import Standing
from bandit_tui.params import param


@dataclass(frozen=True)
class SweepReport(CompareReport):
    # The label of the entry that it comes from.
    family: str
    params: Mapping[str, object]

    @property
    def latest(self) -> Rates:
        """Over the later half of the steps."""
        return self.curves.rates(self.curves.reached // 2, self.curves.reached)

    def fields(self) -> Fields:
        return super().fields() | {"family": self.family, "latest": self.latest._asdict()}

    def csv_rows(self) -> Iterator[Row]:
        row: Row = {"family": self.family, **self.params}
        for metric, estimate in zip(METRICS, self.score, strict=True):
            row[metric], row[f"{metric}_se"] = estimate
        row["latest_reward"], row["latest_optimal"] = self.latest
        yield row


class Sweep(Compare, name="sweep"):
    """Bandit agents over lists of parameter values."""

    short: ClassVar[str] = "Sweep"
    tab: ClassVar[int] = 2
    takes_axes: ClassVar[bool] = True
    bins: ClassVar[int | None] = 200

    score: Literal["all", "latest"] = param(
        "all", help="Score by all the steps so far, or by the later half of them"
    )

    def for_computing(self) -> Self:
        return self.edit(score="all")

    def scored_after(self, step: int) -> int:
        return step // 2 if self.score == "latest" else 0

    def ranking(
        self, experiment: Experiment[Self, Bandit, Agent], records: Sequence[Curves]
    ) -> dict[int, Standing]:
        return {}

    def reports(
        self, experiment: Experiment[Self, Bandit, Agent], records: Sequence[Curves]
    ) -> list[SweepReport]:
        reports = []
        for point, report in zip(
            experiment.points, super().reports(experiment, records), strict=True
        ):
            family, params = experiment.labels[point.entry], point.job.agent.values()
            reports.append(
                SweepReport(report.curves, report.hidden, report.standing, family, params)
            )
        return reports
