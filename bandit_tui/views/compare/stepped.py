"""The playhead of a view that moves over the steps of a bandit experiment."""

from typing_extensions import TypeVar

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.compare.record import Curves
from bandit_tui.present.framing import Window, step_window
from bandit_tui.views.view import View, ViewContext, VisibleAgent

C = TypeVar("C", bound=Compare, default=Compare)
BanditContext = ViewContext[C, Bandit, Agent, Curves]
VisibleBanditAgent = VisibleAgent[C, Bandit, Agent, Curves]


class SteppedView(View[C, Bandit, Agent, Curves]):
    def window(self, context: BanditContext[C]) -> Window:
        """The steps that playback covers."""
        return step_window(self.settings, context.experiment.kind.steps)

    def point(self, context: BanditContext[C], offset: int = 0) -> int:
        """The step at the playhead, or the one `offset` points further on."""
        points = context.experiment.kind.timeline(context.experiment.points[0].job.marks).points
        step = self.window(context).step_at(context.position)
        index = max(0, int(points.searchsorted(step * (1 + 1e-9), "right")) - 1) + offset
        return int(points[min(max(index, 0), len(points) - 1)])

    def clock(self, context: BanditContext[C]) -> str:
        last = f"{context.experiment.kind.steps:,}"
        return f"step {self.point(context):>{len(last)},}/{last}"

    def nudge(self, context: BanditContext[C], direction: int) -> float:
        return self.window(context).position_of(self.point(context, direction))

    def frontier(self, context: BanditContext[C]) -> float:
        pending = [shown.record for shown in context.visible() if shown.outcome.pending]
        reached = [record.reached if record else 0 for record in pending]
        return self.window(context).position_of(min(reached)) if reached else 1.0
