"""Judges claims by the results, with 95% intervals."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.experiments.claims import Claim
from bandit_tui.experiments.compare import FEWEST_FOR_VERDICT, Compare
from bandit_tui.experiments.spec import Experiment
from bandit_tui.experiments.stats import Estimate, critical_value
from bandit_tui.experiments.sweep import shares
from bandit_tui.experiments.tally import Curves
from bandit_tui.experiments.trials import Trials

HOLDS, FAILS, UNCLEAR = "holds", "does not hold", "too close to call"
UNTOLD = "these runs cannot tell"
_JACKKNIFE = 20


class Verdict(NamedTuple):
    """`difference` is against the rival that is hardest on the claim."""

    verdict: str
    difference: float
    margin: float


def judge(claim: Claim, experiment: Experiment, records: Sequence[Any]) -> Verdict:
    """`records` has one finished record for each of the experiment's points."""
    points = list(zip(experiment.points, records, strict=True))
    own, *rivals = ([r for p, r in points if p.entry == entry] for entry in claim.agents)
    kind = experiment.kind
    if isinstance(kind, Compare):
        values = [[_by_run(claim, kind, record) for record in family] for family in (own, *rivals)]
        gaps = (
            [_share_gap(claim, experiment, values[0])] if claim.explains else _paired(claim, values)
        )
    else:
        gaps = [_unpaired(own[0], rival[0], claim.measure, len(rivals)) for rival in rivals]
    sign = -1 if claim.direction == "below" else 1
    slack = [
        claim.within - abs(gap) if claim.direction == "near" else sign * gap for gap, _ in gaps
    ]
    if any(math.isnan(margin) for _, margin in gaps):
        return Verdict(UNTOLD, gaps[0][0], math.nan)
    verdicts = [
        Verdict(HOLDS if room > margin else FAILS if room < -margin else UNCLEAR, gap, margin)
        for room, (gap, margin) in zip(slack, gaps, strict=True)
    ]
    order = (FAILS, UNCLEAR, HOLDS)
    return min(zip(verdicts, slack, strict=True), key=lambda v: (order.index(v[0].verdict), v[1]))[
        0
    ]


def _by_run(claim: Claim, kind: Compare, record: Curves) -> np.ndarray:
    step = min(claim.at or kind.steps, kind.steps)
    latest = getattr(kind, "score", "") == "latest"
    return record.each_run(claim.measure, step, step // 2 if latest else 0)


def _paired(claim: Claim, families: list[list[np.ndarray]]) -> list[tuple[float, float]]:
    sign = -1 if claim.measure == "regret" else 1
    own, *rivals = (max(family, key=lambda values: sign * values.mean()) for family in families)
    # Best settings are picked from the data, so every pair of settings counts as compared.
    pairs = len(families[0]) * sum(map(len, families[1:]))
    critical = critical_value(len(own), pairs) if len(own) >= FEWEST_FOR_VERDICT else math.nan
    return [(gap.mean, critical * gap.se) for gap in (Estimate.of(own - rival) for rival in rivals)]


def _share_gap(
    claim: Claim, experiment: Experiment, cells: list[np.ndarray]
) -> tuple[float, float]:
    """The named parameter's share less the other's, with a jackknife interval."""
    axes = dict(experiment.entries[claim.agent - 1].axes)
    grid = np.reshape(cells, (*map(len, axes.values()), -1))
    sign, groups = (
        (1 if claim.explains == next(iter(axes)) else -1),
        np.arange(grid.shape[2]) % _JACKKNIFE,
    )

    def gap(runs: np.ndarray) -> float:
        rows, columns, _ = shares(grid[:, :, runs].mean(axis=2))
        return sign * (rows - columns)

    if len(groups) < FEWEST_FOR_VERDICT:
        return gap(groups >= 0), math.nan
    spread = np.std([gap(groups != group) for group in range(_JACKKNIFE)]) * math.sqrt(
        _JACKKNIFE - 1
    )
    return gap(groups >= 0), float(critical_value(_JACKKNIFE) * spread)


def _unpaired(own: Trials, rival: Trials, measure: str, rivals: int) -> tuple[float, float]:
    if not all(measure in record.columns for record in (own, rival)):
        return math.nan, math.nan
    first, second = (Estimate.of(record.columns[measure]) for record in (own, rival))
    # Runs cut short by their budget do not say how many samples halting takes.
    if measure == "samples" and any(record.halted < record.runs for record in (own, rival)):
        return first.mean - second.mean, math.nan
    critical = critical_value(min(own.runs, rival.runs), rivals)
    return first.mean - second.mean, critical * math.hypot(first.se, second.se)
