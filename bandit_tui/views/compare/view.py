"""The Compare display: two charts that grow with the playhead, over a leaderboard."""

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.compare.record import Curves, Metric
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.present.curves import bandit_chart, bandit_traces, charted_metrics
from bandit_tui.present.distributions import regret_distribution
from bandit_tui.present.showing import Showing
from bandit_tui.present.terms import title_of
from bandit_tui.render.terminal.chart import Series
from bandit_tui.render.terminal.steps import StepPanels
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.render.terminal.themes import ink
from bandit_tui.views.compare.arm_results import arms_chart, printed_arms
from bandit_tui.views.compare.scores import leaderboard
from bandit_tui.views.compare.spread import spread_chart
from bandit_tui.views.compare.stepped import BanditContext, SteppedView, VisibleBanditAgent
from bandit_tui.views.view import Stretch


class CompareView(SteppedView[Compare]):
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

    def _metrics(self, context: BanditContext, height: int) -> list[Metric]:
        metrics = charted_metrics(Showing(context.experiment, [], self.settings))
        return metrics[:1] if height < 9 else metrics

    def table(self, context: BanditContext, width: int, height: int) -> list[Line]:
        metric, step = self._metrics(context, height)[0], self.point(context)
        return leaderboard(context, step, metric, width > 70).draw(width, height)

    def draw(self, context: BanditContext, width: int, height: int) -> list[Line]:
        step, table = self.point(context), self.table(context, width, height)
        showing, room = context.showing(self.settings, step), height - len(table)
        if showing.chart == "spread":
            return spread_chart(regret_distribution(showing), context, width, room) + table
        if showing.chart == "pulls":
            return arms_chart(context, width, room) + table
        metrics, visible = self._metrics(context, height), context.visible()
        panels = StepPanels(self.axes, len(visible), width, room, len(metrics))
        for metric in metrics:
            chart = bandit_chart(showing, metric, 2 * panels.columns)
            if chart.fit is None and not all(_reached(item, chart.window.last) for item in visible):
                # Half a curve does not show whether the curves crowd, so the axis stays as it is.
                chart = chart._replace(fit=self.axes.fitted.get(chart.upward.label, False))
            earlier = self._earlier_series(context, metric, 2 * panels.columns)
            is_named = earlier and not panels.panels
            legend = [Span("··· before the edit", earlier[-1].style)] if is_named else []
            panels.add(chart, legend, earlier)
        return panels.draw(context.look, step) + table

    def printed_after(self, context: BanditContext, width: int) -> list[Line]:
        return [] if self.chart(context.experiment) == "pulls" else printed_arms(context, width)

    def stretch(self, context: BanditContext) -> Stretch | None:
        if self.chart(context.experiment) in ("spread", "pulls"):
            return None
        fitted = self.settings.fit
        if fitted is None:
            experiment, metrics = context.experiment, self._metrics(context, height=9)
            measures = [each for each in experiment.kind.measures if each.key in metrics]
            fitted = any(self.axes.fitted.get(title_of(m, experiment.problem)) for m in measures)
        return Stretch(self.window(context), self.point(context), fitted)

    def _earlier_series(self, context: BanditContext, metric: Metric, points: int) -> list[Series]:
        if self.settings.differences:
            return []
        slots = [item.slot for item in context.visible() if item.slot in self.earlier]
        records = tuple(self.earlier[slot] for slot in slots)
        traces = bandit_traces(records, None, metric, self.window(context), points)
        return [
            Series(trace.x, trace.y, ink(slot, faded=True), dotted=True)
            for slot, trace in zip(slots, traces, strict=True)
        ]


def _reached(item: VisibleBanditAgent, step: int) -> bool:
    return not item.outcome.pending or bool(item.record and item.record.reached >= step)


VIEW = CompareView
