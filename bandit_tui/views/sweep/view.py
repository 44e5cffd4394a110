"""The Sweep display: a study that is read at the playhead's step, as the horizon grows."""

import numpy as np

from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.studies import measures_of
from bandit_tui.present.framing import Window
from bandit_tui.present.numbers import Format, fraction
from bandit_tui.present.showing import Showing
from bandit_tui.present.studies import studies_of, study_charts
from bandit_tui.present.terms import column_of
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.compare.stepped import SteppedView
from bandit_tui.views.leaderboard import Leaderboard, Row
from bandit_tui.views.study import PointsView, with_items
from bandit_tui.views.view import ViewContext

# Up to this many settings advance together.
_SMALL_SWEEP = 100


class SweepView(PointsView, SteppedView):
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
        self._last: tuple[ViewContext, Showing] | None = None

    def window(self, context: ViewContext) -> Window:
        steps = context.experiment.kind.steps
        return Window(0, steps, log=False, steps=steps)

    def point(self, context: ViewContext, offset: int = 0) -> int:
        """A playhead that was sent ahead of the computing shows the latest step that is there."""
        step, visible = super().point(context, offset), context.visible()
        reached = [item.record.reached for item in visible if item.record and item.record.reached]
        if not reached:
            return step
        return min(step, min(reached) if len(visible) <= _SMALL_SWEEP else max(reached))

    def frontier(self, context: ViewContext) -> float:
        if len(context.experiment.points) <= _SMALL_SWEEP:
            return super().frontier(context)
        # A large sweep fills in point by point, so the playhead follows the leading point.
        reached = [item.record.reached for item in context.visible() if item.record]
        return self.window(context).position_of(max(reached, default=0))

    def _showing(self, context: ViewContext) -> Showing:
        """The same one for as long as the context is, since a frame asks several times."""
        if (
            not self._last
            or self._last[0] is not context
            or self._last[1].settings != self.settings
        ):
            self._last = context, context.showing(self.settings, self.point(context))
        return self._last[1]

    def resting_point(self, context: ViewContext, entry: int) -> int:
        """On the best setting."""
        showing = self._showing(context)
        (measure,) = [each for each in measures_of(context.experiment) if each.key == showing.chart]
        studies = studies_of(showing, measure)
        return next((s.study.leader for s in studies if s.points[0].point.entry == entry), 0)

    def printed_height(self, experiment: Experiment) -> int:
        each = map(experiment.axes_of, range(len(experiment.entries)))
        rows = [len(axes[0].values) for axes in each if len(axes) == 2]
        return max(
            super().printed_height(experiment),
            2 * max(rows, default=0) + 14 + len(experiment.entries),
        )

    def table(self, context: ViewContext, width: int, height: int) -> list[Line]:
        showing = self._showing(context)
        measures = measures_of(context.experiment)
        columns = [studies_of(showing, measure) for measure in measures]
        means = [[each.study.means for each in column] for column in columns]
        texts = [
            Format.of(m, np.concatenate([[], *own])) for m, own in zip(measures, means, strict=True)
        ]
        ranked = [measure.key for measure in measures].index(showing.chart)
        rows = []
        for number, (studied, items) in enumerate(with_items(columns[ranked], context)):
            first, best, known = items[0], studied.study.leader, np.isfinite(means[0][number])
            index = self.cursor(context, first.point.entry) if studied.selected else best
            cells = [first.name(studied.label)]
            if not known.all() and any(item.outcome.pending for item in items):
                cells.append([Span(f"computing: {known.sum()} of {len(items)}", "faint")])
            elif not known[index]:
                cells.append(items[index].waiting())
            else:
                words = " ".join(
                    f"{k}={fraction(value)}" for k, value in items[index].point.setting
                )
                cells.append([Span("" if index == best else "○ ", "bold"), Span(words)])
                pairs = zip(texts, means, strict=True)
                cells += [[Span(text(own[number][index]))] for text, own in pairs]
            rows.append(Row(first, cells))
        pending = any(item.outcome.pending for item in context.visible())
        header = ["agent", "ahead so far" if pending else "best setting"]
        header += [column_of(measure, context.experiment.problem) for measure in measures]
        shed = [n + 2 for n in reversed(range(len(measures))) if n != ranked]
        return Leaderboard(header, rows, "<<" + ">" * len(measures), shed).draw(width, height)

    def draw(self, context: ViewContext, width: int, height: int) -> list[Line]:
        table = self.table(context, width, height)
        shown = study_charts(self._showing(context), featured=True)
        shown = shown[:1] if height < 9 else shown
        return self.draw_charts(context, shown, (width, height - len(table))) + table


VIEW = SweepView
