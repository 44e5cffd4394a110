"""Running as many runs as an open question needs."""

from functools import partial

from bandit_tui.errors import InputError
from bandit_tui.experiments.results import Question
from bandit_tui.ui.actions import action
from bandit_tui.ui.state import AppState


@action("settle", "+", "Add runs to settle it")
def settle(state: AppState) -> None:
    experiment, results = state.tab.experiment, state.context.results()
    if results is None:
        raise InputError("not every agent has finished; try again once they have")

    def run_more(question: Question | None) -> None:
        if question is None:
            state.say(
                "Either nothing is open, or the gaps are too small for the most runs allowed."
            )
            return
        more = partial(experiment.with_parameter, "settings", "runs", question.runs)
        news = f"{question.runs:,} runs settle {question.subject} if the gap stays as it was."
        state.change(more, lambda: state.say(news, "accent"))

    state.work(lambda: results.next_question, run_more, "Weighing the results")
