"""The world's picture: what its colours mean, and drawing a maze."""

from dataclasses import replace

from bandit_tui.errors import InputError
from bandit_tui.mdp.worlds.grid import Grid
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.points import at_point
from bandit_tui.ui.dialogs import Choice, Menu
from bandit_tui.ui.playback import Playback
from bandit_tui.ui.state import AppState
from bandit_tui.views.mdp.drawing import BLANK, DrawingView
from bandit_tui.views.mdp.pictures.colours import meanings
from bandit_tui.views.mdp.view import MdpView
from bandit_tui.views.study.view import StudyView

_EXPLAINED = {
    "known": "how much of what it must try in each state it has tried",
    "visits": "how many samples it has taken in each state",
    "value": "what the method takes each state to be worth",
    "error": "how far the method's value of each state is from the true V*",
}


@action(
    "colours", "C", "Next meaning of the world's colours",
    brief="colours", rank=6, kinds=("mdp",), instant=True,
)  # fmt: skip
def colours(state: AppState) -> None:
    view = state.tab.view
    if isinstance(view, StudyView):
        raise InputError("a sweep shows no world; press c to open the point under the cursor")
    if not isinstance(view, MdpView) or view.show_world(state.context):
        return
    scene = view.scene(state.context)
    if scene is None:
        raise InputError("There is no run to colour yet.")
    choices = meanings(scene.run)
    following = choices[(choices.index(scene.colours) + 1) % len(choices)]
    view.arrange(colours=following)
    state.say(f"Colours show {_EXPLAINED[following]}.")


@action("draw-maze", "V", "Draw a maze", kinds=("mdp",))
@at_point
def draw_maze(state: AppState) -> None:
    tab = state.tab

    def begin() -> None:
        view = DrawingView()
        view.settings = tab.view.settings
        tab.step_aside(view, Playback())
        state.say("Paint with the keys under the maze, or drag with the mouse.")

    def begin_blank() -> None:
        experiment = tab.experiment
        state.change(lambda: replace(experiment, problem=Grid(map=BLANK)), begin)

    if isinstance(tab.view, DrawingView):
        tab.leave_aside()
        state.say("")
    elif isinstance(tab.experiment.problem, Grid):
        begin()
    else:
        choices = [
            Choice("Draw on a blank grid", "undo brings this world back", begin_blank),
            Choice("Keep this world", "", lambda: None),
        ]
        state.ask(Menu("This world cannot be drawn on", choices))
