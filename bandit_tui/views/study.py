"""The display of an experiment with axes, and the cursor that picks one of its points."""

import math
from abc import abstractmethod

import numpy as np

from bandit_tui.errors import InputError
from bandit_tui.experiments.axes import Owner, ParamAxis, describe
from bandit_tui.experiments.experiment import Experiment, Point
from bandit_tui.experiments.studies import Study, is_study
from bandit_tui.present.charts import HeatMap, TrendChart
from bandit_tui.present.numbers import TWO_SE, Format, places
from bandit_tui.present.studies import Studied, charted_measures, studies_of, study_charts
from bandit_tui.present.terms import column_of
from bandit_tui.render.terminal.heat import draw_maps
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.render.terminal.trends import draw_trends
from bandit_tui.views.leaderboard import Leaderboard, Row
from bandit_tui.views.view import View, ViewContext, VisibleAgent

# Where playback waits while points are still being computed.
_NEARLY_OVER = 0.999


class PointsView(View):
    """Points are counted among their entry's, with the last axis changing fastest."""

    def __init__(self) -> None:
        super().__init__()
        # By axis: the index of the value under the cursor, once the viewer has moved it.
        self.cursors: dict[ParamAxis, int] = {}

    @abstractmethod
    def resting_point(self, context: ViewContext, entry: int) -> int:
        """Where the cursor is until it is moved."""

    def cursor(self, context: ViewContext, entry: int) -> int:
        axes = context.experiment.axes_of(entry)
        places = _places(self.resting_point(context, entry), axes) if axes else {}
        return _index({axis: self.cursors.get(axis, place) for axis, place in places.items()})

    def point_of(self, context: ViewContext, entry: int) -> Point:
        """An entry's point under the cursor."""
        own = [point for point in context.experiment.points if point.entry == entry]
        return own[self.cursor(context, entry)]

    def move(self, context: ViewContext, owner: Owner, key: str, steps: int) -> str:
        """Move the cursor along one axis. Returns what to tell the user."""
        axes = context.experiment.axes_of(context.selected)
        axis = next(axis for axis in axes if (axis.owner, axis.key) == (owner, key))
        places = _places(self.cursor(context, context.selected), axes)
        # A line runs from low to high, and a heat map in the order of the list.
        order = rising(axis) if len(axes) == 1 else list(range(len(axis.values)))
        places[axis] = order[min(max(order.index(places[axis]) + steps, 0), len(order) - 1)]
        return self.pick(context, _index(places))

    def pick(self, context: ViewContext, index: int) -> str:
        if context.experiment.entries[context.selected].hidden:
            raise InputError("this agent is hidden; show it first")
        self.cursors |= _places(index, context.experiment.axes_of(context.selected))
        setting = self.point_of(context, context.selected).setting
        return f"{describe(setting)}. Press c to open this point."

    def draw_charts(
        self,
        context: ViewContext,
        shown: list[TrendChart | HeatMap],
        size: tuple[int, int],
        upto: float = math.inf,
    ) -> list[Line]:
        entry, experiment = context.selected, context.experiment
        if maps := [chart for chart in shown if isinstance(chart, HeatMap)]:
            owners = (
                n for n in range(len(experiment.entries)) if experiment.axes_of(n) == maps[0].axes
            )
            return draw_maps(maps, self.cursor(context, next(owners)), *size)
        cursor = None
        if entry >= 0 and len(axes := experiment.axes_of(entry)) == 1:
            value = axes[0].values[self.cursor(context, entry)]
            # In a sweep it rests on the best setting, whose own mark it should not hide.
            is_resting = axes[0] not in self.cursors and not is_study(experiment)
            cursor = value if isinstance(value, int | float) and not is_resting else None
        lines = [chart for chart in shown if isinstance(chart, TrendChart)]
        return draw_trends(lines, *size, context.look, cursor, upto, is_study(experiment))


def _places(index: int, axes: tuple[ParamAxis, ...]) -> dict[ParamAxis, int]:
    places = np.unravel_index(index, [len(axis.values) for axis in axes])
    return dict(zip(axes, map(int, places), strict=True))


def _index(places: dict[ParamAxis, int]) -> int:
    index = 0
    for axis, place in places.items():
        index = index * len(axis.values) + place
    return index


def rising(axis: ParamAxis) -> list[int]:
    """The indices of its values from low to high, or as listed if they are not all numbers."""
    numbers = [value for value in axis.values if isinstance(value, int | float)]
    if len(numbers) < len(axis.values):
        return list(range(len(axis.values)))
    return sorted(range(len(numbers)), key=lambda index: numbers[index])


class StudyView(PointsView):
    """Uncovered from left to right as it plays."""

    zooms = 2
    guide = (
        "Each point is a whole experiment at one value of a list. Solid lines are measured, dotted "
        "lines are theory, and × marks a point that the budget cut short. On a list, left and "
        "right move the cursor, whose figures are in the table, and c opens that point. Two lists "
        "make a heat map of the selected agent. Type one value in a list's field to end it."
    )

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

    def resting_point(self, context: ViewContext, entry: int) -> int:
        """It follows the playhead."""
        axes = context.experiment.axes_of(entry)
        return _index({a: rising(a)[_uncovered(len(a.values), context.position) - 1] for a in axes})

    def table(self, context: ViewContext, width: int, height: int) -> list[Line]:
        showing = context.showing(self.settings)
        if not (measures := charted_measures(showing)):
            return []
        (measure,), studies = measures, studies_of(showing, measures[0])
        text = Format.of(measure, np.concatenate([[], *(each.study.means for each in studies)]))
        rows = []
        for studied, items in with_items(studies, context):
            index = self.cursor(context, items[0].point.entry)
            item = items[index]
            cells = [item.name(studied.label), [Span(describe(item.point.setting))]]
            if context.position > 0:
                cells += _figures(studied.study, index, item, text)
            rows.append(Row(item, cells))
        error = "95% interval" if measure.is_exact else TWO_SE
        header = [
            "agent",
            "at",
            column_of(measure, context.experiment.problem),
            error,
            "",
            "theory",
        ]
        return Leaderboard(header, rows, "<<>><<", shed=(5, 3)).draw(width, height)

    def draw(self, context: ViewContext, width: int, height: int) -> list[Line]:
        shown = study_charts(context.showing(self.settings), featured=True)
        if not shown:
            return [[Span(" This kind has no measure to draw against a list.", "muted")]]
        table = [] if self.zoom else self.table(context, width, height)
        (chart,), upto = shown, -math.inf
        if isinstance(chart, HeatMap):
            across, grid = chart.axes[-1], chart.grid.copy()
            grid[:, rising(across)[_uncovered(len(across.values), context.position) :]] = np.nan
            shown = [chart._replace(grid=grid)]
        elif context.position > 0 and (values := chart.values).size:
            upto = values[_uncovered(len(values), context.position) - 1]
        return self.draw_charts(context, shown, (width, height - len(table)), upto) + table


def with_items(
    studies: list[Studied], context: ViewContext
) -> list[tuple[Studied, list[VisibleAgent]]]:
    """Each study with its points as the screen knows them."""
    items = iter(context.visible())
    return [(studied, [next(items) for _ in studied.points]) for studied in studies]


def _uncovered(values: int, position: float) -> int:
    return min(values, max(1, math.ceil(position * values - 1e-9)))


def _figures(study: Study, index: int, item: VisibleAgent, text: Format) -> list[Line]:
    """The table's cells for one point, from its reading on."""
    reading, theory = study.findings[index]
    if reading is None:
        return [[Span("–", "faint")] if item.outcome.done else item.waiting()]
    interval = ""
    if study.measure.is_exact:
        interval = f"{text(reading.low)} to {text(reading.high)}"
    elif reading.high > reading.mean:
        error = float(f"{reading.high - reading.mean:.2g}")
        if study.measure.form == "mean":
            text = Format(decimals=places(error, 2))
        interval = f"± {text(error)}"
    remark = Span("")
    if reading.cut_short:
        remark = Span("× cut short", "warn")
    elif index == study.best:
        remark = Span("best measured", "good")
    known = [f"{label} {text(value)}" for label, value, role in theory if role != "slope"]
    figures = [[Span(text(reading.mean), "bold")], [Span(interval, "muted")], [remark]]
    return [*figures, [Span(known[0], "muted")] if known else []]
