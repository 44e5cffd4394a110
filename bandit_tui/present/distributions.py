"""How a number varies from run to run: a bandit's total regret, and the samples to halt."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from bandit_tui import data
from bandit_tui.experiments.compare.record import Curves
from bandit_tui.experiments.compare.spread import Spread, share_of_runs
from bandit_tui.experiments.pac.record import PacRuns
from bandit_tui.present.charts import Distribution, Sampled, Scale
from bandit_tui.present.numbers import count
from bandit_tui.present.showing import Showing, Shown


@lru_cache(maxsize=64)
def _regrets(record: Curves, checkpoint: int) -> tuple[int, Spread, dict[str, float]]:
    """All runs at the last step. Before it, those whose totals are kept one by one."""
    step = int(record.timeline.checkpoints[checkpoint])
    if record.endings and step == record.timeline.steps:
        runs, mean = record.endings.spread, record.score(step).regret.mean
    else:
        runs = Spread.of(record.by_run[checkpoint, 1].astype(float))
        mean = float(runs.regret.mean())
    return step, runs, runs.summary() | {"mean": mean}


def _regrets_at(record: Curves, step: int) -> tuple[int, Spread, dict[str, float]]:
    passed = int(record.timeline.checkpoints.searchsorted(step, "right"))
    return _regrets(record, min(max(passed, 1), len(record.by_run)) - 1)


def regret_distribution(showing: Showing) -> Distribution:
    """As of the last checkpoint before the playhead, on an axis that suits the end."""
    steps, rows, reach, note = showing.experiment.kind.steps, [], [0.0], ""
    for point, slot, selected, record, _ in showing.points:
        if not (record and len(record.by_run)):
            continue
        step, runs, marks = _regrets_at(record, showing.step or steps)
        wrong = record.endings and record.endings.ends_wrong
        remarks = [f"{share_of_runs(wrong.mean)} end on a wrong arm"] if wrong else []
        rows.append(Sampled(point.label, slot, runs.regret, runs.weight, marks, remarks))
        if selected or not note:
            note = f"{count(runs.runs, 'run')}, after {count(step, 'step')}"
        # A few very bad runs must not squeeze all the others into a corner.
        end = _regrets_at(record, steps)[2]
        reach += [min(end["worst"], 1.3 * end["q95"] or math.inf), end["mean"]]
    across = Scale("Total regret", 0.0, 1.02 * max(reach) or 1.0)
    return Distribution("Total regret, run by run", across, rows, note)


def samples_distribution(showing: Showing) -> Distribution:
    """From one power of ten to another, around every mark."""
    rows = [_samples(showing, s) for s in showing.points if s.record and s.record.finished]
    marks = [max(mark, 1) for row in rows for mark in row.marks.values()] or [1]
    low, high = math.floor(math.log10(min(marks))), math.floor(math.log10(max(marks))) + 1
    return Distribution("Samples to halt", Scale("Samples", 10**low, 10**high, log=True), rows)


def _samples(showing: Showing, shown: Shown) -> Sampled:
    (kind, problem, method, _), runs = shown.point.job, shown.record.finished
    marks = dict(zip(("q05", "q25", "q75", "q95"), runs.percentiles, strict=True))
    marks |= {"mean": runs.mean_samples.mean, "bound": float(runs.bound.mean())}
    if isinstance(runs, PacRuns):
        marks["lower_bound"] = float(runs.lower_bound.mean())
    marks = {name: value for name, value in marks.items() if math.isfinite(value)}
    guarantee = data.words.shown_guarantee(showing.experiment, kind.guarantee(problem, method))
    remarks = [f"{guarantee}; {runs.failures.failed:,} of {count(len(runs), 'run')} failed"]
    if runs.stopped:
        remarks.append(f"{runs.stopped:,} hit the budget")
    samples = np.maximum(runs.samples[:20_000], 1)
    return Sampled(shown.point.label, shown.slot, samples, None, marks, remarks, runs.stopped > 0)


def halting_only(showing: Showing) -> Showing:
    """Of an MDP's methods, those that halt after taking samples."""
    points = [
        shown
        for shown in showing.points
        if shown.point.job.agent.halts
        and not (shown.done and not shown.record.all_runs.samples.any())
    ]
    return replace(showing, points=points)
