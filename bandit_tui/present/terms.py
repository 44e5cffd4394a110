"""What to call a simulation's best arm. A table's is only the arm that leads in the file."""

from typing import NamedTuple

from bandit_tui.bandits.problem import Bandit, ContextualBandit
from bandit_tui.components import Component
from bandit_tui.experiments.measures import Measure


class Terms(NamedTuple):
    # The title of the chart of such pulls, and that of their column.
    optimal_pulls: str
    optimal: str
    best_arm: str
    # The same in less room, and in one word.
    strip: str
    best: str
    true_mean: str
    true: str


_KNOWN = Terms("Optimal pulls", "optimal", "best arm", "best arm", "best", "true mean", "true")
_BY_CONTEXT = _KNOWN._replace(optimal_pulls="Optimal pulls for the context")
_SAMPLED = Terms(
    "Pulls of the file's leader",
    "on leader",
    "file's leader",
    "on leader",
    "leader",
    "file mean",
    "file",
)


def terms_for(problem: Component) -> Terms:
    if isinstance(problem, ContextualBandit):
        return _BY_CONTEXT
    return _SAMPLED if isinstance(problem, Bandit) and problem.means_are_sampled else _KNOWN


def title_of(measure: Measure, problem: Component) -> str:
    return terms_for(problem).optimal_pulls if measure.key == "optimal" else measure.title


def column_of(measure: Measure, problem: Component) -> str:
    """Its heading in a narrow table."""
    return terms_for(problem).optimal if measure.key == "optimal" else measure.key.replace("_", " ")
