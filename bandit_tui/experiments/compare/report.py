"""A bandit agent's part of a result."""

from collections.abc import Iterator
from dataclasses import dataclass

from bandit_tui.experiments.compare.record import METRICS, Curves, Score
from bandit_tui.experiments.report import Fields, Report, Row
from bandit_tui.experiments.stats import Estimate
from bandit_tui.experiments.verdicts import Standing


@dataclass(frozen=True)
class CompareReport(Report):
    curves: Curves
    hidden: bool
    # None if it is hidden, or has no rival.
    standing: Standing | None

    @property
    def score(self) -> Score:
        return self.curves.score(self.curves.reached)

    def fields(self) -> Fields:
        curves = self.curves
        means: Fields = {metric: curves.mean(metric) for metric in METRICS}
        fields: Fields = {}
        if curves.endings:
            fields["spread"] = curves.endings.spread.summary()
            fields["ends_wrong"] = curves.endings.ends_wrong
            fields["arms"] = curves.endings.arms.fields()
        fields["curves"] = {"step": curves.steps, **means}
        fields["curves_se"] = {metric: curves.se(metric) for metric in METRICS}
        fields["curves_margin"] = {metric: curves.margin(metric) for metric in METRICS}
        if self.standing:
            fields |= self.standing.fields()
        elif not self.hidden:
            fields |= {"verdict": None, "against_best": Estimate(0, 0)}
        return fields

    def csv_rows(self) -> Iterator[Row]:
        columns = {"step": self.curves.steps.tolist()}
        columns |= {metric: self.curves.mean(metric).tolist() for metric in METRICS}
        columns |= {f"{metric}_se": self.curves.se(metric).tolist() for metric in METRICS}
        for row in zip(*columns.values(), strict=True):
            yield dict(zip(columns, row, strict=True))
