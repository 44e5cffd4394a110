"""Seeing and changing the problem itself: a bandit's arms, a maze, or a table's columns."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from bandit_tui.bandits.problem import Bandit
from bandit_tui.components import FromCsv
from bandit_tui.data import has_verdict, picked_keys, verdict_of
from bandit_tui.errors import InputError
from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.mdp.worlds.grid import GridWorld
from bandit_tui.pac.why import capital
from bandit_tui.render.terminal.clicks import Touch
from bandit_tui.render.terminal.text import Line, wrap
from bandit_tui.ui.actions import Action, action
from bandit_tui.ui.commands.studying import at_point
from bandit_tui.ui.data_files import ColumnQuestion, with_data
from bandit_tui.ui.dialogs import Menu, Option, Page
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import Playback
from bandit_tui.views.arms.bandit import check_shown, why_fixed
from bandit_tui.views.arms.panel import ArmsPanel
from bandit_tui.views.mdp.drawing import BLANK, DrawingView
from bandit_tui.views.mdp.pictures.colours import meanings
from bandit_tui.views.mdp.view import MdpView
from bandit_tui.views.study import StudyView
from bandit_tui.views.view import ProblemChanges

_EXPLAINED = {
    "known": "how much of what it must try in each state it has tried",
    "visits": "how many samples it has taken in each state",
    "value": "what the method takes each state to be worth",
    "error": "how far the method's value of each state is from the true V*",
}
# Those that make as much sense on the verdict.
_ANYWHERE = ("verdict", "columns", "theme", "present", "back", "undo")


@action("problem", "v", "See or edit the problem", brief="problem", rank=7)
@at_point
def show_problem(state: AppState) -> None:
    tab = state.tab
    if not isinstance(tab.experiment.problem, Bandit):
        state.run("draw-maze")
    elif tab.display.arms:
        tab.display.arms = None
        state.say("")
    else:
        check_shown(tab.experiment.problem)
        run = tab.view.settings.run
        tab.display.leave_aside()
        tab.view.arrange(run=run)
        tab.display.arms = ArmsPanel()
        advice = "The arrow keys pick an arm and move its mean. Esc puts the arms away."
        state.say(why_fixed(tab.experiment.problem) or advice, "accent")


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
        tab.display.step_aside(view, Playback())
        state.say("Paint with the keys under the maze, or drag with the mouse.")

    def begin_blank() -> None:
        experiment = tab.experiment
        state.change(lambda: replace(experiment, problem=GridWorld(map=BLANK)), begin)

    if isinstance(tab.view, DrawingView):
        tab.display.leave_aside()
        state.say("")
    elif isinstance(tab.experiment.problem, GridWorld):
        begin()
    else:
        choices = [
            Option("Draw on a blank grid", "undo brings this world back", begin_blank),
            Option("Keep this world", "", lambda: None),
        ]
        state.ask(Menu("This world cannot be drawn on", choices))


def view_key(state: AppState, key: str) -> None:
    _change_problem(state, state.tab.view.press(state.context, key))


def touch(state: AppState, first: Touch, now: Touch, undo_depth: int) -> None:
    """`first` is where the button went down, when the tab had `undo_depth` steps to undo."""
    tab = state.tab
    if tab.display.arms:
        changes = tab.display.arms.touch(tab.experiment, tab.view.settings.run, first, now)
        _set_means(state, changes, undo_depth)
    else:
        _change_problem(state, tab.view.touch(state.context, first, now), undo_depth)


def nudge_arm(state: AppState, steps: int) -> None:
    tab = state.tab
    assert tab.display.arms
    _set_means(state, tab.display.arms.nudge(tab.experiment, tab.view.settings.run, steps))


def _set_means(
    state: AppState, changes: ProblemChanges | None, undo_depth: int | None = None
) -> None:
    if changes and "means" not in state.tab.experiment.problem.changed():
        state.say("The means on screen are now fixed: every run faces this bandit.", "warn")
    _change_problem(state, changes, undo_depth)


def _change_problem(
    state: AppState, changes: ProblemChanges | None, undo_depth: int | None = None
) -> None:
    tab, experiment = state.tab, state.tab.experiment

    def merge_undo() -> None:
        # A whole drag is one step to undo.
        while undo_depth is not None and len(tab.document.history) > undo_depth + 1:
            tab.document.history.pop()

    if changes:
        state.change(
            lambda: experiment.with_problem(experiment.problem.edit(**changes)), merge_undo
        )


@action("verdict", "f", "File's verdict or notes", instant=True)
def turn_verdict(state: AppState) -> None:
    tab = state.tab
    problem = tab.experiment.problem
    if has_verdict(problem):
        tab.display.verdict = not tab.on_verdict
        state.say("")
    elif notes := problem.caveats():
        state.ask(Page("How the file was read", partial(_listed, notes)))
    else:
        raise InputError(f"the verdict is on your own data; {state.key('open')} opens a CSV file")


@action("columns", "K", "Pick a file's columns")
def pick_columns(state: AppState) -> None:
    experiment = state.tab.experiment
    problem = experiment.problem
    if not (isinstance(problem, FromCsv) and picked_keys(problem)):
        raise InputError(f"only a CSV file has columns; {state.key('open')} opens one")

    def question() -> ColumnQuestion:
        verdict = verdict_of(experiment)
        return ColumnQuestion.on(problem, verdict.doubts[0] if verdict and verdict.doubts else "")

    def edited(keys: Mapping[str, object]) -> Experiment:
        fresh = state.tab.experiment.with_problem(with_data(problem.edit(**keys)))
        verdict_of(fresh)  # Worked out here, so that no frame waits for it.
        return fresh

    def accept(keys: Mapping[str, object]) -> None:
        state.change(partial(edited, keys))

    state.work(question, lambda asked: state.ask(asked.dialog(accept)))


def _listed(notes: list[str], width: int) -> list[Line]:
    return [line for note in notes for line in wrap(f"{capital(note)}.", width)]


def needs_simulations(action: Action) -> bool:
    """Whether an action works on what the verdict hides."""
    if action.name in _ANYWHERE or action.name in KINDS:
        return False
    return action.group in ("Edit", "Play")
