"""The PAC display: one run's intervals closing in, over the audit of all runs."""

from dataclasses import replace

from bandit_tui import data
from bandit_tui.bandits.problem import Bandit
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.pac.kind import Pac
from bandit_tui.experiments.pac.record import PacFrame, PacRecord, PacRuns
from bandit_tui.experiments.pac.scaling import VARIABLES, neighbours
from bandit_tui.pac.method import Method
from bandit_tui.present.distributions import samples_distribution
from bandit_tui.present.studies import scaling_chart
from bandit_tui.present.terms import terms_for
from bandit_tui.render.terminal.text import Line, Span, block, rule, walls
from bandit_tui.render.terminal.trends import draw_trends
from bandit_tui.views.audit.spread import spread_chart
from bandit_tui.views.audit.view import AuditView
from bandit_tui.views.pac.intervals import Intervals, status
from bandit_tui.views.view import ViewContext, VisibleAgent

PacContext = ViewContext[Pac, Bandit, Method, PacRecord]
VisibleMethod = VisibleAgent[Pac, Bandit, Method, PacRecord]


class PacView(AuditView[Pac, Bandit, Method, PacRuns, PacFrame]):
    guide = (
        "The top shows the selected method's open run: each arm's estimate ● in its confidence "
        "interval, and its true mean │. An arm whose true mean is in the shaded stretch is within "
        "ε of the best, and a run fails if it halts on any other. The table covers all runs, with "
        "an exact 95% interval for the rate of failure, to compare with δ. The metric key shows "
        "how samples grow with ε, δ and the arms."
    )

    def extra_jobs(self, experiment: Experiment[Pac, Bandit, Method], selected: int) -> list[Job]:
        jobs = super().extra_jobs(experiment, selected)
        if (chart := self.chart(experiment)) in VARIABLES:
            for point in experiment.points:
                jobs += neighbours(point.job, chart).values()
        return jobs

    def printed_height(self, experiment: Experiment[Pac, Bandit, Method]) -> int:
        return 22 + min(experiment.problem.size, 20) + 2 * len(experiment.entries)

    def draw(self, context: PacContext, width: int, height: int) -> list[Line]:
        table = self.table(context, width, height)
        height -= len(table)
        showing = context.showing(self.settings)
        if showing.chart in VARIABLES:
            chart = scaling_chart(replace(showing, extra=context.records()))
            return draw_trends([chart], width, height, context.look) + table
        samples, items = samples_distribution(showing), context.visible()[: max(1, height - 2)]
        if showing.chart == "samples":
            return block(spread_chart(samples, items, width, height - 2), width, height) + table
        spare = height - min(context.experiment.problem.size, 10) - _other_rows(width)
        spread = spread_chart(samples, items, width, spare) if spare >= len(items) else []
        height -= len(spread)
        run = self._run(context, width, height) if height > 5 else []
        return run + spread + table

    def _run(self, context: PacContext, width: int, height: int) -> list[Line]:
        playing, frames = self.playing(context), self.frames(context)
        if not (playing and frames):
            return self.placeholder(context, width, height)
        method, now = playing.agent, frames[self.index(context)]
        search, names = now.search, context.experiment.problem.names()
        if search.count.all() and search.rewards.span:
            stage = [Span(method.stage(search), "muted")]
            lower, upper = method.interval(search)
        else:
            stage = []
            lower = upper = search.mean
        top = rule(
            width, "╭╮", [*playing.name(), Span(f", {self.run_title(context)}", "muted")], stage
        )
        rows, terms = _status_rows(width, height), terms_for(context.experiment.problem)
        words = status(
            context.experiment.kind,
            method,
            now,
            names,
            width - 2,
            rows,
            data.words.undecided(context.experiment),
        )
        words = walls(words, width, rows)
        if height >= min(search.arms, 10) + rows + 4:
            arms = Intervals(now, names, width, height - rows - 3, context.look.theme, terms)
            foot = [arms.ruler("├┤"), *words, rule(width, "╰╯")]
        else:
            arms = Intervals(now, names, width, height - rows - 2, context.look.theme, terms)
            foot = [arms.ruler("├┤"), *words]
        return [top, *arms.rows(lower, upper, playing.slot), *foot]


def _other_rows(width: int) -> int:
    """What the edges, the header and the status take, besides the rows of arms and methods."""
    return 12 if width <= 72 else 10


def _status_rows(width: int, height: int) -> int:
    """Sentences take more rows in a narrow pane."""
    if height < 10:
        return 3
    return 6 if width <= 72 and height >= 19 else 4


VIEW = PacView
