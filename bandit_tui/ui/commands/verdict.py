"""Turning between the verdict on a table's data and the simulations, and picking columns."""

from collections.abc import Mapping
from functools import partial

from bandit_tui.components import FromCsv
from bandit_tui.data import has_verdict, picked_keys, verdict_of
from bandit_tui.errors import InputError
from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.pac.why import capital
from bandit_tui.ui.actions import Action, action
from bandit_tui.ui.data_files import Question, with_data
from bandit_tui.ui.dialogs import Page
from bandit_tui.ui.state import AppState
from bandit_tui.views.text import Line, wrap

# Those that make as much sense on the verdict.
_ANYWHERE = ("verdict", "columns", "theme", "present", "back", "undo")


@action("verdict", "f", "File's verdict or notes", instant=True)
def turn(state: AppState) -> None:
    tab = state.tab
    problem = tab.experiment.problem
    if has_verdict(problem):
        tab.turn_to(verdict=not tab.on_verdict)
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

    def question() -> Question:
        verdict = verdict_of(experiment)
        return Question.on(problem, verdict.doubts[0] if verdict and verdict.doubts else "")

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
