"""A measure against an experiment's axes: lines for one axis, and a heat map for each of two."""

from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from bandit_tui.errors import InputError
from bandit_tui.experiments.measures import FAILURES, OPTIMAL
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.studies import axis_name, heading, measures_of, studies_of, trends_of
from bandit_tui.experiments.trends import CUT_SHORT
from bandit_tui.figures.heat import HeatMap
from bandit_tui.figures.on_screen import OnScreen
from bandit_tui.figures.page import (
    Keys,
    Page,
    charts,
    counted,
    drawn_points,
    legend,
    mark,
    selected_point,
)
from bandit_tui.figures.trends import draw_trends


def draw(page: Page, results: Results, screen: OnScreen) -> None:
    experiment = results.experiment
    measures = measures_of(experiment)
    if not measures:
        raise InputError(f"the kind {experiment.kind.name} has no measure to draw against a list")
    measure = measures[screen.settings.chart % len(measures)]
    share = measure in (OPTIMAL, FAILURES)
    records = dict(zip((point.job for point in experiment.points), results.records, strict=True))
    studies = studies_of(experiment, records, measure, drawn_points(experiment))
    maps = [study for study in studies if study.mapped]
    lined = [study for study in studies if not study.mapped]
    rows = iter(charts(page, len(maps) + min(1, len(lined))))
    keys: Keys = []
    if lined:
        axes = next(rows)
        selected = experiment.points[selected_point(experiment, screen.settings)].entry
        log = False if share else None
        trends = trends_of(lined, selected)
        keys = draw_trends(axes, trends, axis_name(lined), log, bars=measure == FAILURES)
        axes.set_ylabel(heading(measure, experiment.problem))
        if share:
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    for study in maps:
        best, title = study.best(measure), heading(measure, experiment.problem)
        heat = HeatMap(study.label, study.axes, study.means, title, share, best, study.cut)
        heat.draw(page, next(rows))
    if any(study.best(measure) is not None for study in maps):
        keys.append((Rectangle((0, 0), 1, 1, fill=False, edgecolor="red"), "best measured"))
    if any(study.cut.any() for study in maps):
        keys.append((mark("x", "0.3", 5), CUT_SHORT))
    note = "means"
    if "runs" not in experiment.lists_of("settings"):
        note = f"mean of {counted(experiment.kind.runs, 'run')}"
    if lined and measure == FAILURES:
        note += ", with exact 95% intervals"
    elif lined and any((trend.high > trend.y).any() for trend in trends):
        note += " ± 2 standard errors"
    page.get_axes()[0].set_title(note, loc="right", color="0.4")
    if keys:
        legend(page, keys)
