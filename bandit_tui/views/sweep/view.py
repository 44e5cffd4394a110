"""The Sweep display: score against parameter, replayed as the horizon grows."""

from functools import partial

import numpy as np

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.studies import regret_theory
from bandit_tui.experiments.sweep.kind import Sweep
from bandit_tui.experiments.terms import chart_title, terms_for
from bandit_tui.experiments.trends import Trend
from bandit_tui.present.framing import Window
from bandit_tui.present.numbers import compact, fixed, places
from bandit_tui.views.charts.axes import Axis
from bandit_tui.views.charts.chart import Panel, charts, plot_width, share_rows
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.compare.stepped import BanditContext, SteppedView
from bandit_tui.views.leaderboard import Leaderboard, Row
from bandit_tui.views.sweep.curves import family_series, parameter_axis, score_axis, theory_series
from bandit_tui.views.sweep.family import METRICS, OPTIMAL, REGRET, REWARD, families_at
from bandit_tui.views.sweep.family import Family as Family
from bandit_tui.views.sweep.heat import explained, heat_map
from bandit_tui.views.text import Line, Span, rule, walls

SweepContext = BanditContext[Sweep]
# Up to this many settings advance together.
_SMALL_SWEEP = 100


class SweepView(SteppedView[Sweep]):
    metrics = 3
    zooms = 3
    # Every curve moves in every frame, which is a lot to send over SSH.
    frames_per_second = 11
    guide = (
        "Each point is one setting, scored over the steps up to the playhead; the large mark, or * "
        "in a heat map, is the best. On a list, left and right move the cursor from setting to "
        "setting, and one key takes that setting to Compare. Type a list to sweep a parameter; "
        "two lists make a heat map."
    )

    def __init__(self) -> None:
        super().__init__()
        # By slot: the point under the cursor, once the viewer has moved it off the best.
        self.cursors: dict[int, int] = {}

    def edited(self, before: SweepContext, after: Experiment[Sweep, Bandit, Agent]) -> None:
        super().edited(before, after)
        if before.experiment.axes != after.axes:
            self.cursors.clear()
            self.axes.clear()

    def window(self, context: SweepContext) -> Window:
        steps = context.experiment.kind.steps
        return Window(0, steps, log=False, steps=steps)

    def point(self, context: SweepContext, offset: int = 0) -> int:
        """A playhead that was sent ahead of the computing shows the latest step that is there."""
        step, visible = super().point(context, offset), context.visible()
        reached = [item.record.reached for item in visible if item.record and item.record.reached]
        if not reached:
            return step
        return min(step, min(reached) if len(visible) <= _SMALL_SWEEP else max(reached))

    def frontier(self, context: SweepContext) -> float:
        if len(context.experiment.points) <= _SMALL_SWEEP:
            return super().frontier(context)
        # A large sweep fills in point by point, so the playhead follows the leading point.
        reached = [item.record.reached for item in context.visible() if item.record]
        return self.window(context).position_of(max(reached, default=0))

    def families(self, context: SweepContext) -> list[Family]:
        return families_at(context, self.point(context))

    def cursor(self, family: Family) -> int:
        return self.cursors.get(family.entry.slot, family.best(self.metric))

    def selected_family(self, context: SweepContext) -> Family:
        for family in self.families(context):
            if family.selected:
                return family
        raise InputError("this agent is hidden; show it first")

    def pick(self, context: SweepContext, index: int) -> str:
        family = self.selected_family(context)
        self.cursors[family.entry.slot] = index
        return f"{family.setting(index)}. Press c to take this setting to Compare."

    def printed_height(self, experiment: Experiment[Sweep, Bandit, Agent]) -> int:
        each = map(experiment.axes_of, range(len(experiment.entries)))
        rows = [len(axes[0].values) for axes in each if len(axes) == 2]
        return max(
            super().printed_height(experiment),
            2 * max(rows, default=0) + 14 + len(experiment.entries),
        )

    def table(self, context: SweepContext, width: int, height: int) -> list[Line]:
        families, optimal = self.families(context), terms_for(context.experiment.problem).optimal
        return self._leaderboard(families, _reward_decimals(families), optimal).draw(width, height)

    def draw(self, context: SweepContext, width: int, height: int) -> list[Line]:
        families, columns = self.families(context), self._charted(height)
        decimals, table = _reward_decimals(families), self.table(context, width, height)
        height -= len(table)
        featured = max(families, key=lambda f: (f.selected, f.mapped), default=None)
        if featured and featured.mapped:
            return self._maps(context, featured, columns, decimals, width, height) + table
        lined = [family for family in families if not family.mapped]
        return self._charts(context, lined, columns, width, height) + table

    def _charted(self, height: int) -> list[int]:
        """The columns of the scores that are drawn."""
        other = OPTIMAL if self.metric == REWARD else REWARD
        if self.zoom == 2:
            return [other]
        if self.zoom == 1 or height < 9:
            return [self.metric]
        return [self.metric, other]

    def _note(self, context: SweepContext) -> Line:
        step = self.point(context)
        first = context.experiment.kind.scored_after(step) + 1
        return [Span(f"steps {first:,} to {step:,}", "muted")]

    def _charts(
        self,
        context: SweepContext,
        families: list[Family],
        columns: list[int],
        width: int,
        height: int,
    ) -> list[Line]:
        axis, zero = parameter_axis(families, plot_width(width))
        panels = []
        for column, rows in zip(columns, share_rows(height, len(columns)), strict=True):
            lines, marks = [], []
            for family in families:
                line, own_marks = family_series(family, column, self.cursor(family), axis, zero)
                lines.append(line)
                marks += own_marks
            vertical = score_axis(context.experiment.kind, families, column, rows)
            note = self._note(context) if column == self.metric else []
            if column == REGRET and (theory := self._theory(context, vertical)):
                lines += [theory_series(trend, axis, zero) for trend in theory]
                labels = ", ".join(dict.fromkeys(trend.label for trend in theory))
                note = [Span(f"dotted: {labels}  ", "muted"), *note]
            title = chart_title(METRICS[column], context.experiment.problem)
            panels.append(Panel(title, lines + marks, vertical, rows, note, RunAction("metric")))
        return charts(panels, axis, width, context.look)

    def _theory(self, context: SweepContext, vertical: Axis) -> list[Trend]:
        """What fits on the chart, once it shows the regret of all the steps."""
        experiment = context.experiment
        if self.point(context) < experiment.kind.steps or experiment.kind.score != "all":
            return []
        theory = regret_theory(experiment, context.records(), experiment.visible_points)
        return [trend for trend in theory if (trend.y <= vertical.high).any()]

    def _maps(
        self,
        context: SweepContext,
        family: Family,
        columns: list[int],
        decimals: int,
        width: int,
        height: int,
    ) -> list[Line]:
        axes = family.axes
        down = len(axes[0].values) if len(axes) == 2 else 1
        if height <= 2 * (down + 5):
            columns = columns[:1]
        lines: list[Line] = []
        for column, rows in zip(columns, share_rows(height, len(columns)), strict=True):
            title = [
                Span(
                    chart_title(METRICS[column], context.experiment.problem),
                    "bold",
                    RunAction("metric"),
                )
            ]
            if lines:
                lines.append(rule(width, "├┤", title))
            else:
                lines.append(rule(width, "╭╮", title, self._note(context)))
            grid = family.scores[:, column].reshape(down, -1)
            text = partial(_score_text, column, decimals)
            cursor, best = self.cursor(family), family.best(column)
            body = heat_map(grid, axes, cursor, text, width - 2, rows - 1, best)
            lines += walls([*body, explained(grid, axes, width)], width, rows)
        return [*lines, rule(width, "╰╯")]

    def _leaderboard(
        self, families: list[Family], decimals: int, optimal_title: str
    ) -> Leaderboard:
        rows = []
        for family in families:
            first, best = family.points[0], family.best(self.metric)
            index = self.cursor(family) if family.selected else best
            name = first.name(family.label)
            reward, optimal, regret = family.scores[index]
            if not family.complete and any(item.outcome.pending for item in family.points):
                done = (
                    f"computing: {np.isfinite(family.scores[:, 0]).sum()} of {len(family.points)}"
                )
                rows.append(Row(first, [name, [Span(done, "faint")]]))
                continue
            if np.isnan(reward):
                rows.append(Row(first, [name, family.points[index].waiting()]))
                continue
            setting = [Span("" if index == best else "○ ", "bold"), Span(family.setting(index))]
            figures = [[Span(fixed(reward, decimals))], [Span(f"{optimal:.1%}")]]
            figures.append([Span(compact(regret))])
            rows.append(Row(first, [name, setting, *figures]))
        pending = any(item.outcome.pending for family in families for item in family.points)
        best_title = "ahead so far" if pending else "best setting"
        header = ["agent", best_title, "reward", optimal_title, "regret"]
        return Leaderboard(header, rows, "<<>>>", shed=(3, 2) if self.metric == REGRET else (4, 3))


def _reward_decimals(families: list[Family]) -> int:
    """Enough to tell the settings apart."""
    rewards = np.concatenate([[], *(family.scores[:, REWARD] for family in families)])
    rewards = rewards[np.isfinite(rewards)]
    return max(2, places(np.ptp(rewards), 2)) if rewards.size else 2


def _score_text(column: int, decimals: int, score: float) -> str:
    if column == REGRET:
        return compact(score)
    return f"{score:.0%}" if column == OPTIMAL else fixed(score, decimals)


VIEW = SweepView
