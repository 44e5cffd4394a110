"""Turning between the verdict on a table's data and the simulations."""

from functools import partial

from bandit_tui.data import has_verdict
from bandit_tui.errors import InputError
from bandit_tui.experiments.catalog import KINDS
from bandit_tui.pac.why import capital
from bandit_tui.ui.actions import Action, action
from bandit_tui.ui.dialogs import Page
from bandit_tui.ui.state import AppState
from bandit_tui.views.text import Line, wrap

# Those that make as much sense on the verdict.
_ANYWHERE = ("verdict", "theme", "present", "back", "undo")


@action("verdict", "f", "File's verdict or notes", "View", instant=True)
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


def _listed(notes: list[str], width: int) -> list[Line]:
    return [line for note in notes for line in wrap(f"{capital(note)}.", width)]


def needs_simulations(action: Action) -> bool:
    """Whether an action works on what the verdict hides."""
    if action.name in _ANYWHERE or action.name in KINDS:
        return False
    return action.group in ("Edit", "Play", "View", "Study")
