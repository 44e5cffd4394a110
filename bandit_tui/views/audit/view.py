"""One run played frame by frame, over an audit of all runs."""

from typing import Generic

from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.film import film_job
from bandit_tui.experiments.halting import RunResults, S, U
from bandit_tui.experiments.kind import A, Job, P
from bandit_tui.present.numbers import fixed
from bandit_tui.render.terminal.text import Line, Span, frame
from bandit_tui.views.audit.table import H, audit_board, remark_lines
from bandit_tui.views.leaderboard import Leaderboard
from bandit_tui.views.view import View, ViewContext, VisibleAgent

AuditContext = ViewContext[H, P, A, RunResults[U, S]]


class AuditView(View[H, P, A, RunResults[U, S]], Generic[H, P, A, U, S]):
    zooms = 2

    def playing(
        self, context: AuditContext[H, P, A, U, S]
    ) -> VisibleAgent[H, P, A, RunResults[U, S]] | None:
        """The method whose run is playing, with a record that has the open run as its first.

        For all of the method's runs, see `context.visible()`.
        """
        item = max(context.visible(), key=lambda item: item.selected, default=None)
        if item is None:
            return None
        return item._replace(outcome=context.outcomes[self._film_job(item.point.job)])

    def _run_of(self, job: Job[H, P, A]) -> int:
        return min(self.settings.run, job.kind.distinct_runs(job.problem, job.agent))

    def _film_job(self, job: Job[H, P, A]) -> Job:
        return film_job(job, self._run_of(job) - 1)

    def run_number(self, context: AuditContext[H, P, A, U, S]) -> int:
        """The open run, counted from 1."""
        playing = self.playing(context)
        return self._run_of(playing.point.job) if playing else 1

    def run_title(self, context: AuditContext[H, P, A, U, S]) -> str:
        return f"run {self.run_number(context):,} of {context.experiment.kind.runs:,}"

    def show_world(self, context: AuditContext[H, P, A, U, S]) -> bool:
        """Turn to the chart that plays the open run. Returns whether another was in its place."""
        turned = self.chart(context.experiment) != "run"
        self.arrange(chart="run")
        return turned

    def extra_jobs(self, experiment: Experiment[H, P, A], selected: int) -> list[Job]:
        points = [experiment.points[index] for index in experiment.visible_points]
        playing = max(points, key=lambda point: point.entry == selected, default=None)
        return [self._film_job(playing.job)] if playing else []

    def frames(self, context: AuditContext[H, P, A, U, S]) -> tuple[S, ...]:
        playing = self.playing(context)
        return playing.record.frames if playing and playing.record else ()

    def index(self, context: AuditContext[H, P, A, U, S]) -> int:
        """Which of the frames is at the playhead."""
        return int(context.position * (len(self.frames(context)) - 1) + 1e-9)

    def clock(self, context: AuditContext[H, P, A, U, S]) -> str:
        frames = self.frames(context)
        if not frames:
            return ""
        last = fixed(frames[-1].samples, 0)
        return f"{fixed(frames[self.index(context)].samples, 0):>{len(last)}} samples"

    def nudge(self, context: AuditContext[H, P, A, U, S], direction: int) -> float:
        return (self.index(context) + direction) / max(1, len(self.frames(context)) - 1)

    def frontier(self, context: AuditContext[H, P, A, U, S]) -> float:
        playing, frames = self.playing(context), self.frames(context)
        if not (playing and playing.outcome.pending):
            return 1.0
        if not frames:
            return 0.0
        # Until a run ends its length is unknown, so the frames so far stand for most of it.
        return 0.9 if frames[-1].halted is None else 1.0

    def leaderboard(self, context: AuditContext[H, P, A, U, S], wide: bool) -> Leaderboard:
        return audit_board(context, wide)

    def table(self, context: AuditContext[H, P, A, U, S], width: int, height: int) -> list[Line]:
        """The methods side by side, then as many remarks on them as there is room for."""
        lines = self.leaderboard(context, width > 70).draw(width, height)
        room = max(0, (height - 12) // 3)
        return lines + remark_lines(context, width)[:room]

    def placeholder(
        self, context: AuditContext[H, P, A, U, S], width: int, height: int
    ) -> list[Line]:
        """What stands in for a run that has no frames."""
        playing = self.playing(context)
        return frame([[Span(" "), *playing.waiting()]] if playing else [], width, height, [])
