"""Going to a slide or to another tab. The user's own problem goes with them from tab to tab."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bandit_tui.components import Component
from bandit_tui.data import has_verdict, simulations, with_its_delta
from bandit_tui.decks import reading
from bandit_tui.decks.model import Slide
from bandit_tui.errors import InputError
from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.lesson import Notes, TryPlan
from bandit_tui.experiments.serialize import from_table, read_problem
from bandit_tui.experiments.view_settings import SavedView
from bandit_tui.files.experiments import first_lesson, load
from bandit_tui.ui.actions import action
from bandit_tui.ui.open_decks import OpenDeck, OpenSlide
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import Tab


def go_to(state: AppState, deck: OpenDeck, slide: OpenSlide, words: str = "") -> None:
    """Show a slide as the user left it. `words` are a warning to go with it."""

    def arrive(built: Slide) -> None:
        state.workspace.show_slide(deck, slide, built)
        state.say(words, "warn")

    if slide is state.decks.ahead or slide.kept.text is not None:
        arrive(slide.kept)
    else:
        state.work(lambda: deck.made_ready(slide), arrive, "Opening the slide")


def open_lesson(state: AppState, name: str) -> None:
    """Play a lesson from its start, as it is taught. Undo brings back any edits."""
    deck, slide = state.decks.lesson(name)
    if deck.unsaved and slide.edited:
        go_to(state, deck, slide, "This lesson has your unsaved edits.")
        return

    def start(taught: Slide) -> None:
        if slide.tab and taught.experiment:
            if slide.edited:
                slide.tab.mark()
            slide.tab.start_on(taught.experiment)
        before, slide.read, slide.kept = (state.decks.present, state.tab), taught, taught
        state.workspace.show_slide(deck, slide)
        state.decks.before_opening = before
        state.say("")

    state.work(lambda: reading.built(slide.read.unbuilt, {}), start, f"Opening {name}")


def undo_opening(state: AppState, deck: OpenDeck, tab: Tab) -> None:
    def go_back() -> None:
        state.decks.bring_forward(deck)
        state.workspace.return_to(tab)
        state.say("Undone.")

    state.prepare(tab.experiment, go_back)


def play(state: AppState, deck: OpenDeck) -> None:
    go_to(state, deck, deck.first_sound())


def _is_own(tab: Tab) -> bool:
    """Whether the problem is a table or was set by the user, and not by a lesson or a slide."""
    experiment = tab.experiment
    if experiment.lists_of("problem"):
        return False
    if has_verdict(experiment.problem) or experiment.problem != tab.document.opened.problem:
        return True
    usual = read_problem(experiment.kind.default_problem)
    return not experiment.notes.title and experiment.problem != usual


def _should_carry(state: AppState, kind: str) -> bool:
    problem, there = with_its_delta(state.tab.experiment), state.workspace.tabs.get(kind)
    if not (isinstance(problem, KINDS[kind].problem_type) and _is_own(state.tab)):
        return False
    if there is None:
        return True
    return there.experiment == there.document.opened and with_its_delta(there.experiment) != problem


def _moved(problem: Component, there: Experiment) -> Experiment:
    if table := simulations(problem, there.kind.name):
        return from_table(table | {"problem": problem})
    # What it said about its own problem would not be true of this one.
    axes = tuple(axis for axis in there.axes if axis.owner != "problem")
    bare = replace(there, notes=Notes(), claims=(), plan=TryPlan(), view=SavedView(), axes=axes)
    return bare.with_problem(problem)


def _carry(state: AppState, kind: str) -> None:
    """Go to a tab with the present problem. Undo brings back the one that was there."""
    problem, tab = with_its_delta(state.tab.experiment), state.workspace.tabs.get(kind)

    def prepare() -> Callable[[], None]:
        there = tab.experiment if tab else load(first_lesson(kind))
        try:
            moved = _moved(problem, there)
        except InputError as error:
            news = f"Your problem stayed behind: {error}"
            return lambda: arrive(there, None, news)
        news = f"Your problem came with you. {state.key('undo')} brings back this tab's own."
        return lambda: arrive(there, moved, news)

    def arrive(there: Experiment, moved: Experiment | None, news: str) -> None:
        if tab is None:
            state.open(there)
        if moved:
            state.open(moved)
        state.workspace.return_to(state.workspace.tabs[kind])
        state.say(news, "accent" if moved else "warn")

    state.work(prepare, lambda finish: finish(), "Preparing the experiment")


def switch(state: AppState, kind: str) -> None:
    def show() -> None:
        state.workspace.return_to(state.workspace.tabs[kind])
        state.say("")

    if _should_carry(state, kind):
        _carry(state, kind)
    elif kind in state.workspace.tabs:
        state.prepare(state.workspace.tabs[kind].experiment, show)
    elif state.decks.present.chapter:
        go_to(state, *state.decks.lesson(first_lesson(kind)))
    else:
        state.work(lambda: load(first_lesson(kind)), state.open, "Opening the lesson")


for _number, (_name, _kind) in enumerate(KINDS.items(), 1):
    action(_name, str(_number), f"The {_kind.short} tab")(partial(switch, kind=_name))
