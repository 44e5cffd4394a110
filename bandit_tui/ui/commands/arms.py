"""The problem's arms above a bandit tab's results, and moving their means."""

from bandit_tui.bandits.problem import Bandit
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.points import at_point
from bandit_tui.ui.state import AppState
from bandit_tui.views.arms.bandit import check_shown, why_fixed
from bandit_tui.views.arms.panel import ArmsPanel


@action("problem", "v", "See or edit the problem", brief="problem", rank=7)
@at_point
def show_problem(state: AppState) -> None:
    tab = state.tab
    if not isinstance(tab.experiment.problem, Bandit):
        state.run("draw-maze")
    elif tab.arms:
        tab.arms = None
        state.say("")
    else:
        check_shown(tab.experiment.problem)
        run = tab.view.settings.run
        tab.leave_aside()
        tab.view.arrange(run=run)
        tab.arms = ArmsPanel()
        advice = "The arrow keys pick an arm and move its mean. Esc puts the arms away."
        state.say(why_fixed(tab.experiment.problem) or advice, "accent")
