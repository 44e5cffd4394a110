"""A planner's or a learner's part of a result."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.experiments.halting import Audit
from bandit_tui.experiments.mdp.record import Curve, MdpRuns, WalkCurves
from bandit_tui.experiments.report import Fields, Report, Row
from bandit_tui.experiments.stats import Estimate
from bandit_tui.experiments.verdicts import Standing

_CURVES: tuple[Curve, ...] = ("total", "regret")


@dataclass(frozen=True)
class PlannerReport(Report):
    policy: Ints
    values: Floats
    returns: Floats
    sweeps: int
    reward_range: tuple[float, float]
    # Only for the average reward.
    bias: Floats | None

    def fields(self) -> Fields:
        given = {key: value for key, value in vars(self).items() if value is not None}
        return {"guarantee": "exact", **given}

    def csv_rows(self) -> Iterator[Row]:
        for state, action in enumerate(np.atleast_2d(self.policy)[-1]):
            row: Row = {"guarantee": "exact", "state": state, "action": action}
            row |= {"value": self.values[state], "return": self.returns[state]}
            yield row if self.bias is None else row | {"bias": self.bias[state]}


@dataclass(frozen=True)
class LearnerReport(Report):
    audit: Audit
    runs: MdpRuns
    reward_range: tuple[float, float]
    episodic: bool
    # False for a log, whose failures nobody can count.
    has_truth: bool
    standing: Standing | None

    def _rows(self) -> list[Row]:
        runs = self.runs
        columns: dict[str, Array] = {"samples": runs.samples, "halted": runs.halted}
        columns |= {"state": runs.state, "loss": runs.loss, "value": runs.value, **runs.findings}
        if runs.curves:
            columns |= {"gathered": runs.gathered, "regret": runs.regret}
            if self.episodic:
                columns["episode_return"] = runs.episode_return
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def fields(self) -> Fields:
        runs, fields = self.runs, self.audit.fields()
        pairs = zip(self._rows(), runs.policies, strict=True)
        fields["runs"] = [row | {"policy": policy} for row, policy in pairs]
        fields["reward_range"] = self.reward_range
        if not self.has_truth:
            fields["failures"] = None
        if runs.curves:
            fields |= {"gathered": Estimate.of(runs.gathered), "regret": Estimate.of(runs.regret)}
            fields |= _curve_fields(runs.curves)
            if self.episodic:
                fields["episode_return"] = runs.mean_return
        if self.standing:
            fields |= self.standing.fields()
        return fields

    def csv_rows(self) -> Iterator[Row]:
        for number, row in enumerate(self._rows()):
            yield {"guarantee": self.audit.guarantee, "run": number, **row}


def _curve_fields(curves: WalkCurves) -> Fields:
    rate = np.diff(curves.total.mean, prepend=0) / np.diff(curves.steps, prepend=0)
    means: Fields = {curve: curves.of(curve).mean for curve in _CURVES}
    return {
        "curves": {"step": curves.steps, "reward": rate, **means},
        "curves_se": {curve: curves.of(curve).se for curve in _CURVES},
        "curves_margin": {curve: curves.margin(curve) for curve in _CURVES},
    }
