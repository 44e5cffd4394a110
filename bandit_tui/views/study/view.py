"""The display of an experiment with axes, uncovered from left to right as it plays."""

import math
from collections.abc import Callable

import numpy as np

from bandit_tui.errors import InputError
from bandit_tui.experiments.axes import Owner, ParamAxis, describe
from bandit_tui.experiments.experiment import Experiment, Point
from bandit_tui.experiments.measures import FAILURES, OPTIMAL, Measure
from bandit_tui.experiments.studies import (
    Study,
    axis_name,
    heading,
    measures_of,
    studies_of,
    trends_of,
)
from bandit_tui.experiments.trends import CUT_SHORT
from bandit_tui.present.numbers import TWO_SE, compact
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.leaderboard import Leaderboard, Row
from bandit_tui.views.study.chart import CUT_MARK, TrendChart
from bandit_tui.views.sweep.heat import explained, heat_map
from bandit_tui.views.text import Line, Span, rule, walls
from bandit_tui.views.view import View, ViewContext, VisibleAgent

_SHARES = (OPTIMAL, FAILURES)
# Where playback waits while points are still being computed.
_NEARLY_OVER = 0.999


class StudyView(View):
    zooms = 2
    guide = (
        "Each point is a whole experiment at one value of a list. Solid lines are measured, dotted "
        "lines are theory, and × marks a point that the budget cut short. On a list, left and "
        "right move the cursor, whose figures are in the table, and c opens that point. Two lists "
        "make a heat map of the selected agent. Type one value in a list's field to end it."
    )

    def __init__(self) -> None:
        super().__init__()
        # By axis: the index of the value under the cursor, once the viewer has moved it.
        self.cursors: dict[ParamAxis, int] = {}

    def next_metric(self, experiment: Experiment) -> None:
        self.arrange(chart=(self.settings.chart + 1) % max(1, len(measures_of(experiment))))

    def measure(self, experiment: Experiment) -> Measure:
        # A kind that plots nothing still gets a frame, a table and a cursor.
        measures = measures_of(experiment) or [Measure("", "nothing to measure")]
        return measures[self.settings.chart % len(measures)]

    def _length(self, context: ViewContext) -> int:
        """The steps of the playback."""
        return max(len(axis.values) for axis in context.experiment.axes)

    def clock(self, context: ViewContext) -> str:
        visible = context.visible()
        done = sum(not item.outcome.pending for item in visible)
        if done < len(visible):
            return f"{done:,} of {len(visible):,} points"
        length = self._length(context)
        return f"value {_uncovered(length, context.position)}/{length}"

    def nudge(self, context: ViewContext, direction: int) -> float:
        length = self._length(context)
        return (_uncovered(length, context.position) + direction) / length

    def frontier(self, context: ViewContext) -> float:
        return _NEARLY_OVER if any(item.outcome.pending for item in context.visible()) else 1.0

    def printed_height(self, experiment: Experiment) -> int:
        rows = max(len(axis.values) for axis in experiment.axes) if len(experiment.axes) > 1 else 0
        return max(22, min(rows, 50) + 8) + len(experiment.entries)

    def _place(self, context: ViewContext, axis: ParamAxis) -> int:
        """The index of the cursor's value. Until it is moved, it follows the playhead."""
        if axis in self.cursors:
            return self.cursors[axis]
        return _rising(axis)[_uncovered(len(axis.values), context.position) - 1]

    def _cursor(self, context: ViewContext, entry: int) -> int:
        """The index of the point under the cursor, among an entry's."""
        index = 0
        for axis in context.experiment.axes_of(entry):
            index = index * len(axis.values) + self._place(context, axis)
        return index

    def point_of(self, context: ViewContext, entry: int) -> Point:
        """An entry's point under the cursor."""
        own = [point for point in context.experiment.points if point.entry == entry]
        return own[self._cursor(context, entry)]

    def move(self, context: ViewContext, owner: Owner, key: str, steps: int) -> str:
        """Move the cursor along one axis. Returns what to tell the user."""
        axes = context.experiment.axes_of(context.selected)
        axis = next(axis for axis in axes if (axis.owner, axis.key) == (owner, key))
        # A line runs from low to high, and a heat map in the order of the list.
        order = _rising(axis) if len(axes) == 1 else list(range(len(axis.values)))
        place = order.index(self._place(context, axis)) + steps
        self.cursors[axis] = order[min(max(place, 0), len(order) - 1)]
        return self._advice(context)

    def pick(self, context: ViewContext, index: int) -> str:
        if context.experiment.entries[context.selected].hidden:
            raise InputError("this agent is hidden; show it first")
        for axis in reversed(context.experiment.axes_of(context.selected)):
            index, self.cursors[axis] = divmod(index, len(axis.values))
        return self._advice(context)

    def _advice(self, context: ViewContext) -> str:
        setting = self.point_of(context, context.selected).setting
        return f"{describe(setting)}. Press c to open this point."

    def table(self, context: ViewContext, width: int, height: int) -> list[Line]:
        experiment = context.experiment
        measure = self.measure(experiment)
        studies = studies_of(experiment, context.records(), measure, experiment.visible_points)
        return self._leaderboard(context, studies, measure).draw(width, height)

    def draw(self, context: ViewContext, width: int, height: int) -> list[Line]:
        experiment = context.experiment
        measure = self.measure(experiment)
        studies = studies_of(experiment, context.records(), measure, experiment.visible_points)
        table = []
        if not self.zoom:
            table = self._leaderboard(context, studies, measure).draw(width, height)
        height -= len(table)
        featured = max(
            (study for study in studies if study.axes),
            key=lambda study: (study.entry == context.selected, study.mapped),
            default=None,
        )
        if featured and featured.mapped:
            return self._map(context, featured, measure, width, height) + table
        lined = [study for study in studies if not study.mapped]
        return self._chart(context, lined, measure).draw(width, height, context.look) + table

    def _chart(self, context: ViewContext, studies: list[Study], measure: Measure) -> TrendChart:
        name, trends = axis_name(studies), trends_of(studies, context.selected)
        title = (
            f"{heading(measure, context.experiment.problem)} against {name}"
            if name
            else heading(measure, context.experiment.problem)
        )
        chart = TrendChart(title, name, trends, percent=measure in _SHARES)
        values = np.unique(np.concatenate([[], *(trend.x for trend in trends)]))
        if values.size:
            chart = chart._replace(upto=values[_uncovered(len(values), context.position) - 1])
        if context.position == 0:
            chart = chart._replace(upto=-math.inf)
        for study in studies:
            if study.entry == context.selected and study.axes:
                along = np.array(study.axes[0].values, float)
                chart = chart._replace(cursor=along[self._cursor(context, study.entry)])
        return chart

    def _map(
        self, context: ViewContext, study: Study, measure: Measure, width: int, height: int
    ) -> list[Line]:
        across = study.axes[-1]
        grid = study.means.reshape(-1, len(across.values))
        covered = _rising(across)[_uncovered(len(across.values), context.position) :]
        grid[:, covered] = np.nan
        rows, cut = max(1, height - 2), study.cut.reshape(grid.shape)
        cursor, best = self._cursor(context, study.entry), study.best(measure)
        body = heat_map(
            grid, study.axes, cursor, _writer(measure), width - 2, rows - 1, best=best, cut=cut
        )
        last = explained(grid, study.axes, width)
        if cut.any():
            last = [Span(f" {CUT_MARK} {CUT_SHORT}", "warn")]
        title = [
            Span(
                f"{heading(measure, context.experiment.problem)} of {study.label}",
                "bold",
                RunAction("metric"),
            )
        ]
        return [rule(width, "╭╮", title), *walls([*body, last], width, rows), rule(width, "╰╯")]

    def _leaderboard(
        self, context: ViewContext, studies: list[Study], measure: Measure
    ) -> Leaderboard:
        items = {item.point.label: item for item in context.visible()}
        rows = []
        for study in studies:
            index = self._cursor(context, study.entry)
            item = items[study.points[index].label]
            cells = [item.name(study.label), [Span(describe(item.point.setting))]]
            if context.position > 0:
                cells += _figures(study, index, item, measure)
            rows.append(Row(item, cells))
        error = "95% interval" if measure == FAILURES else TWO_SE
        header = ["agent", "at", measure.key.replace("_", " "), error, "", "theory"]
        return Leaderboard(header, rows, "<<>><<", shed=(5, 3))


def _uncovered(values: int, position: float) -> int:
    return min(values, max(1, math.ceil(position * values - 1e-9)))


def _rising(axis: ParamAxis) -> list[int]:
    """The indices of its values from low to high, or as listed if they are not all numbers."""
    numbers = [value for value in axis.values if isinstance(value, int | float)]
    if len(numbers) < len(axis.values):
        return list(range(len(axis.values)))
    return sorted(range(len(numbers)), key=lambda index: numbers[index])


def _writer(measure: Measure) -> Callable[[float], str]:
    return "{:.1%}".format if measure in _SHARES else compact


def _figures(study: Study, index: int, item: VisibleAgent, measure: Measure) -> list[Line]:
    """The table's cells for one point, from its reading on."""
    reading, theory = study.findings[index]
    if reading is None:
        return [[Span("–", "faint")] if item.outcome.done else item.waiting()]
    text = _writer(measure)
    interval = ""
    if measure == FAILURES:
        interval = f"{text(reading.low)} to {text(reading.high)}"
    elif reading.high > reading.mean:
        interval = "± " + text(float(f"{reading.high - reading.mean:.2g}"))
    remark = Span("")
    if reading.cut_short:
        remark = Span(f"{CUT_MARK} cut short", "warn")
    elif index == study.best(measure):
        remark = Span("best measured", "good")
    known = [f"{label} {text(value)}" for label, value, role in theory if role != "slope"]
    figures = [[Span(text(reading.mean), "bold")], [Span(interval, "muted")], [remark]]
    return [*figures, [Span(known[0], "muted")] if known else []]
