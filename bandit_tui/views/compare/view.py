"""The Compare display: two charts that grow with the playhead, over a leaderboard."""

from functools import lru_cache

import numpy as np

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.theory import lai_robbins
from bandit_tui.experiments.chart_order import COMPARE_ARMS, COMPARE_CHARTS, COMPARE_SPREAD
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.compare.record import Curves, Metric
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.terms import chart_title, terms_for
from bandit_tui.present.framing import Trace, Window, framed, pooled, smoothed
from bandit_tui.present.numbers import compact
from bandit_tui.views.charts.axes import Axis
from bandit_tui.views.charts.chart import Panel, Series, charts, plot_width, share_rows
from bandit_tui.views.charts.framed import (
    Vertical,
    end_names,
    extent,
    name_room,
    notes,
    step_axis,
    title,
    vertical,
)
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.compare.arm_results import arms_chart, printed_arms
from bandit_tui.views.compare.scores import leaderboard
from bandit_tui.views.compare.spread import spread_chart
from bandit_tui.views.compare.stepped import BanditContext, SteppedView, VisibleBanditAgent
from bandit_tui.views.text import Line, Span
from bandit_tui.views.themes import ink
from bandit_tui.views.view import Stretch

# The regret axis grows by up to this factor to take in the Lai-Robbins line.
_MOST_STRETCH = 4


class CompareView(SteppedView[Compare]):
    metrics = COMPARE_CHARTS
    zooms = 3
    guide = (
        "Curves are means over all runs. The selected agent's has a band of two standard errors "
        "(2 SE), where that is taller than a cell. Differences have no band. "
        "The table covers the steps up to the playhead. Every agent meets the same bandits and "
        "the same noise, so verdicts compare them run by run, and ± is two standard errors of that "
        "difference. A verdict asks for more, since a rare run could still turn the mean."
    )

    def __init__(self) -> None:
        super().__init__()
        # By slot: the curves that the latest edit replaced.
        self.earlier: dict[int, Curves] = {}

    def edited(self, before: BanditContext, after: Experiment[Compare, Bandit, Agent]) -> None:
        super().edited(before, after)
        if before.experiment.kind.steps != after.kind.steps:
            self.earlier = {}
            self.axes.clear()
            return
        jobs = {after.entries[point.entry].slot: point.job for point in after.points}
        changed = [s for s in before.visible() if s.slot in jobs and jobs[s.slot] != s.point.job]
        if not changed:
            self.earlier = {slot: curves for slot, curves in self.earlier.items() if slot in jobs}
            return
        earlier = {}
        for item in changed:
            # In a burst of edits the curves in between never finish; keep the one from before.
            if item.slot in self.earlier and not item.outcome.merged:
                earlier[item.slot] = self.earlier[item.slot]
            elif item.record:
                earlier[item.slot] = item.record
        self.earlier = earlier

    def table(self, context: BanditContext, width: int, height: int) -> list[Line]:
        metric, step = self._charted(low=height < 9)[0], self.point(context)
        optimal = terms_for(context.experiment.problem).optimal
        return leaderboard(context.visible(), step, metric, width > 70, optimal).draw(width, height)

    def draw(self, context: BanditContext, width: int, height: int) -> list[Line]:
        metrics, step = self._charted(low=height < 9), self.point(context)
        table = self.table(context, width, height)
        if self.metric == COMPARE_SPREAD:
            return spread_chart(context, step, width, height - len(table)) + table
        if self.metric == COMPARE_ARMS:
            return arms_chart(context, width, height - len(table)) + table
        room = name_room(len(context.visible()), width)
        axis = step_axis(self.window(context), plot_width(width) - room)
        heights = share_rows(height - len(table), len(metrics))
        panels = [
            self._panel(context, metric, room, rows, metric == metrics[0], plot_width(width) - room)
            for metric, rows in zip(metrics, heights, strict=True)
        ]
        return charts(panels, axis, width, context.look, step, "step", name_room=room) + table

    def printed_after(self, context: BanditContext, width: int) -> list[Line]:
        return [] if self.metric == COMPARE_ARMS else printed_arms(context, width)

    def _charted(self, low: bool = False) -> list[Metric]:
        first: Metric = "regret" if self.metric else "reward"
        if self.zoom == 2:
            return ["optimal"]
        if self.zoom == 1 or low:
            return [first]
        return [first, "optimal"]

    def stretch(self, context: BanditContext) -> Stretch | None:
        if self.metric in (COMPARE_SPREAD, COMPARE_ARMS):
            return None
        fitted = any(self.axes.fitted.get(metric) for metric in self._charted())
        if self.settings.fit is not None:
            fitted = self.settings.fit
        return Stretch(self.window(context), self.point(context), fitted)

    def _base(self, context: BanditContext) -> VisibleBanditAgent | None:
        """The agent whose curve is taken from all, when differences are shown."""
        if not self.settings.differences:
            return None
        return next((item for item in context.visible() if item.selected), None)

    def _panel(
        self, context: BanditContext, metric: Metric, room: int, rows: int, top: bool, width: int
    ) -> Panel:
        window, names = self.window(context), end_names(context.visible(), room)
        earlier = self._earlier_series(context, metric, width)
        current = [
            item.series(*trace)._replace(name=names.get(item.slot, ""))
            for item, trace in self._traces(context, metric, width).items()
        ]
        axis, fitted = self._vertical(context, metric, width, rows)
        bound = self._lower_bound(context, metric)
        legend = [_bound_legend(line, axis) for line in bound]
        if earlier and top:
            legend.append(Span("··· before the edit", earlier[-1].style))
        heading = title(chart_title(metric, context.experiment.problem), self._base(context), names)
        note = notes(window if top else None, fitted, legend)
        click = None if metric == "optimal" else RunAction("metric")
        return Panel(heading, earlier + bound + current, axis, rows, note, click)

    def _traces(
        self, context: BanditContext, metric: Metric, width: int
    ) -> dict[VisibleBanditAgent, Trace]:
        records = {item: item.record for item in context.visible() if item.record}
        base = self._base(context)
        if base and not base.record:
            return {}
        less = base.record if base else None
        traces = _framed(tuple(records.values()), less, metric, self.window(context), width)
        return dict(zip(records, traces, strict=True))

    def _earlier_series(self, context: BanditContext, metric: Metric, width: int) -> list[Series]:
        if self._base(context):
            return []
        slots = [item.slot for item in context.visible() if item.slot in self.earlier]
        records = tuple(self.earlier[slot] for slot in slots)
        traces = _framed(records, None, metric, self.window(context), width)
        return [
            Series(trace.x, trace.y, ink(slot, faded=True), dotted=True)
            for slot, trace in zip(slots, traces, strict=True)
        ]

    def _vertical(self, context: BanditContext, metric: Metric, width: int, rows: int) -> Vertical:
        window, base, fit = self.window(context), self._base(context), self.settings.fit
        series = [Series(x, y, "") for x, y, _ in self._traces(context, metric, width).values()]
        series += self._earlier_series(context, metric, width)
        if base:
            whole = extent(series, 0)
        elif metric == "optimal":
            whole = (0, 1)
        elif metric == "regret":
            whole = extent(series, 0)
            for line in self._lower_bound(context, metric):
                if line.y[-1] <= _MOST_STRETCH * whole[1]:
                    whole = (0, max(whole[1], float(line.y[-1])))
        else:
            whole = extent(series)
        if fit is None and not all(_reached(item, window.last) for item in context.visible()):
            # Half a curve does not show whether the curves crowd, so the axis stays as it is.
            fit = self.axes.fitted.get(metric, False)
        key = (metric, base.slot if base else None)
        result = vertical(self.axes, key, series, whole, window, fit, rows, metric == "optimal")
        self.axes.fitted[metric] = result.fitted
        return result

    def _lower_bound(self, context: BanditContext, metric: Metric) -> list[Series]:
        """Lai and Robbins's rate, if it is known for this problem and belongs on this chart."""
        if metric != "regret" or self._base(context):
            return []
        rate = lai_robbins(context.experiment.problem, context.experiment.kind.seed)
        if not (rate > 0 and any(item.record for item in context.visible())):
            return []
        window = self.window(context)
        x = np.geomspace(max(window.first, 1), window.last, 200)
        return [Series(x, rate * np.log(x), "text", dotted=True, name="Lai-Robbins")]


def _reached(item: VisibleBanditAgent, step: int) -> bool:
    return not item.outcome.pending or bool(item.record and item.record.reached >= step)


def _bound_legend(bound: Series, axis: Axis) -> Span:
    if bound.y[-1] > axis.high:
        return Span(f"··· Lai-Robbins rate: {compact(bound.y[-1])}, above the chart", "muted")
    return Span("··· Lai-Robbins rate", "muted")


@lru_cache(maxsize=8)
def _framed(
    records: tuple[Curves, ...], base: Curves | None, metric: Metric, window: Window, width: int
) -> list[Trace]:
    """Each record's curve as it is drawn, which stays the same as the playhead moves."""
    points = 2 * width
    traces = [
        Trace(r.steps, r.mean(metric), r.band(metric, pooled(r.steps, window, points)))
        for r in records
    ]
    less = Trace(base.steps, base.mean(metric)) if base else None
    return [smoothed(trace, window, points) for trace in framed(traces, window, less)]


VIEW = CompareView
