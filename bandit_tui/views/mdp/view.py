"""The MDP display: a map of the world and the values closing in, over the audit of all runs."""

from bandit_tui.experiments.mdp.kind import MdpKind
from bandit_tui.experiments.mdp.record import MdpFrame, MdpRuns
from bandit_tui.mdp.method import MdpMethod
from bandit_tui.mdp.world import World
from bandit_tui.present.curves import walk_charts, walk_window
from bandit_tui.present.distributions import halting_only, samples_distribution
from bandit_tui.present.numbers import fixed
from bandit_tui.present.watched import Watched
from bandit_tui.render.terminal.steps import StepPanels
from bandit_tui.render.terminal.text import Line, Span, block
from bandit_tui.views.audit.spread import spread_chart
from bandit_tui.views.audit.view import AuditView
from bandit_tui.views.leaderboard import Leaderboard
from bandit_tui.views.mdp.layout import chart_panel, run_panel, world_panel
from bandit_tui.views.mdp.moment import scene_of
from bandit_tui.views.mdp.pictures.scene import Scene
from bandit_tui.views.mdp.table import MdpContext, audit_with_returns, log_board, race_board
from bandit_tui.views.view import Stretch


class MdpView(AuditView[MdpKind, World, MdpMethod, MdpRuns, MdpFrame]):
    zooms = 3
    guide = (
        "The picture shows the selected method's open run: the agent ●, its trail, and the action "
        "that its policy begins with in each state. The colours key changes what colours and "
        "figures mean. The chart has the method's limits on the value, or its "
        "estimate, around the true V*. In episodes that is the value of the start. Values and ε "
        "are on a scale where rewards run from 0 to 1. The metric key shows reward and regret, "
        "and samples to halt. Episode return is the mean over the later half of a run."
    )

    def clock(self, context: MdpContext) -> str:
        if (stretch := self.stretch(context)) and not stretch.window.whole:
            return f"step {stretch.step:,.0f}/{stretch.window.steps:,}"
        frames = self.frames(context)
        if frames and not frames[-1].samples:
            stage = frames[self.index(context)].now.stage or "start"
            return stage.rjust(len(frames[-1].now.stage))
        if not frames:
            return ""
        samples = frames[self.index(context)].samples + self._step(context)
        return f"{fixed(samples, 0):>{len(fixed(frames[-1].samples, 0))}} samples"

    def _steps_in(self, context: MdpContext, index: int) -> int:
        """The steps that can be shown between a frame and the next. A leap counts as one."""
        frames = self.frames(context)
        if self.chart(context.experiment) != "run" or not 0 <= index < len(frames) - 1:
            return 1
        trail = frames[index + 1].now.trail
        return 1 if trail is None else max(1, len(trail))

    def _step(self, context: MdpContext) -> int:
        """How many steps the playhead is past its frame."""
        index = self.index(context)
        past = context.position * (len(self.frames(context)) - 1) - index
        steps = self._steps_in(context, index)
        return min(int(past * steps + 1e-6), steps - 1)

    def step_length(self, context: MdpContext) -> float | None:
        if self.chart(context.experiment) != "run":
            return None
        gaps = max(1, len(self.frames(context)) - 1)
        return 1 / (gaps * self._steps_in(context, self.index(context)))

    def nudge(self, context: MdpContext, direction: int) -> float:
        if (stretch := self.stretch(context)) and not stretch.window.whole:
            return context.position + direction / 100
        index, step = self.index(context), self._step(context) + direction
        if step < 0:
            index -= 1
            step = self._steps_in(context, index) - 1
        gaps = max(1, len(self.frames(context)) - 1)
        return (index + step / self._steps_in(context, index)) / gaps

    def scene(self, context: MdpContext) -> Scene | None:
        """The open run at the playhead; None until it has a frame."""
        playing, experiment = self.playing(context), context.experiment
        if not (playing and playing.record and playing.record.frames):
            return None
        kind, world = experiment.kind, experiment.problem
        at, step = self.index(context), self._step(context)
        run = Watched(kind, world, playing.agent, playing.slot, playing.record, at, step)
        return scene_of(run, context.look, self.settings.colours)

    def leaderboard(self, context: MdpContext, wide: bool) -> Leaderboard:
        if not context.experiment.problem.known:
            return log_board(context)
        if context.experiment.kind.racing(context.experiment):
            return race_board(context, wide)
        return audit_with_returns(context, wide)

    def draw(self, context: MdpContext, width: int, height: int) -> list[Line]:
        chart = self.chart(context.experiment)
        if chart == "run" and self.zoom:
            return self._run(context, width, height)
        table = self.table(context, width, height)
        height -= len(table)
        if chart == "samples":
            samples = samples_distribution(halting_only(context.showing(self.settings)))
            halting = [item for item in context.visible() if item.agent.halts]
            lines = spread_chart(samples, halting[: max(1, height - 2)], width, height - 2)
        elif chart == "run":
            lines = self._run(context, width, height)
        else:
            lines = self._race(context, width, height)
        return block(lines, width, max(0, height)) + table

    def _run(self, context: MdpContext, width: int, height: int) -> list[Line]:
        playing, scene = self.playing(context), self.scene(context)
        if not (playing and scene):
            return self.placeholder(context, width, height)
        title = playing.name()
        if scene.world.known and not scene.plans:
            title.append(Span(f", {self.run_title(context)}", "muted"))
        if not self.zoom:
            return run_panel(scene, title, width, height)
        if self.zoom == 2 and scene.run.has_values and height >= 12:
            return chart_panel(scene, title, width, height)
        return world_panel(scene, title, width, height)

    def _race(self, context: MdpContext, width: int, height: int) -> list[Line]:
        stretch, shown = self.stretch(context), walk_charts(context.showing(self.settings))
        upto = stretch.step if stretch and context.position < 1 else None
        legend = "in the world's own units"
        if any(curve.is_provisional for curve in shown[0].curves):
            legend = "·· first run, until more are in"
        panels = StepPanels(self.axes, len(context.visible()), width, height, len(shown))
        for chart in shown:
            panels.add(chart, [] if panels.panels else [Span(legend, "muted")])
        return panels.draw(context.look, upto)

    def stretch(self, context: MdpContext) -> Stretch | None:
        if self.chart(context.experiment) not in ("reward", "regret"):
            return None
        window, frames = walk_window(context.showing(self.settings)), self.frames(context)
        step = window.step_at(context.position)
        if window.whole and frames and context.position < 1:
            step = frames[self.index(context)].samples
        return Stretch(window, step, bool(self.settings.fit))


VIEW = MdpView
