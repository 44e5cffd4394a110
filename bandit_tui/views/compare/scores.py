"""Compare's leaderboard: each agent's scores up to the playhead, best first."""

import math
from functools import lru_cache

from bandit_tui.experiments.compare.record import Curves, Metric
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.measures import Measure, Reading, Steps
from bandit_tui.experiments.verdicts import standings
from bandit_tui.present.numbers import Format, count, places
from bandit_tui.present.terms import column_of
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.compare.stepped import BanditContext
from bandit_tui.views.leaderboard import Leaderboard, Row, standing_cell, standing_title


def leaderboard(context: BanditContext, step: int, metric: Metric, wide: bool) -> Leaderboard:
    measures = tuple(context.experiment.kind.measures)
    ready, records, waiting = [], [], []
    for item in context.visible():
        if item.record and item.record.reached >= step:
            ready.append(item)
            records.append(item.record)
        else:
            waiting.append(Row(item, [item.name(), *([] for _ in measures), item.waiting()]))
    jobs = tuple(item.point.job for item in ready)
    rows = [
        Row(ready[index], [ready[index].name(), *figures])
        for index, figures in _ranked(measures, jobs, tuple(records), step, metric, wide)
    ]
    so_far = [r.runs for item, r in zip(ready, records, strict=True) if not item.outcome.done]
    first = f"{count(min(so_far), 'run')} so far" if so_far else "agent"
    against = f"{metric} vs the best" if wide else "vs best"
    titles = [column_of(measure, context.experiment.problem) for measure in measures]
    header = [first, *titles, standing_title(against, rows)]
    # From the right, but neither the first measure nor the one that ranks them.
    shed = [n for n in range(len(measures), 1, -1) if measures[n - 1].key != metric or n == 2]
    return Leaderboard(header, rows + waiting, f"<{'>' * len(measures)}<", shed)


@lru_cache(maxsize=2)
def _ranked(
    measures: tuple[Measure, ...],
    jobs: tuple[Job, ...],
    records: tuple[Curves, ...],
    step: int,
    metric: Metric,
    wide: bool,
) -> list[tuple[int, list[Line]]]:
    """Each record's index and its cells, best first."""
    if not records:
        return []
    # Each agent's own error bar would mislead: it is the paired one that decides.
    ranks = standings([record.run_values(metric, step) for record in records], metric)
    cells: list[list[Line]] = [[] for _ in records]
    order = list(range(len(records)))
    for measure in measures:
        pairs = zip(jobs, records, strict=True)
        readings = [measure.read(job, record, Steps(0, step)) for job, record in pairs]
        means = [reading.mean if reading else math.nan for reading in readings]
        text = _format(measure, [reading for reading in readings if reading], wide)
        for own, mean in zip(cells, means, strict=True):
            own.append([Span(text(mean))])
        if measure.key == metric:
            order.sort(key=means.__getitem__, reverse=measure.higher_is_better)
    return [(i, [*cells[i], standing_cell(ranks[i], wide) if ranks else []]) for i in order]


def _format(measure: Measure, readings: list[Reading], wide: bool) -> Format:
    if measure.form == "share":
        return Format(is_share=True, decimals=1 if wide else 0)
    if measure.form == "total":
        return Format(decimals=places(max((each.mean for each in readings), default=0), 3))
    error = max((each.high - each.mean for each in readings), default=0)
    return Format(decimals=max(2, places(error)))
