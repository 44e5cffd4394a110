"""From a comparison to a sweep and back to one of its points, and adding runs to settle a gap."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bandit_tui.errors import InputError
from bandit_tui.experiments.axes import describe
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.experiment import Entry, Experiment
from bandit_tui.experiments.results import Question
from bandit_tui.experiments.sweep.kind import Sweep
from bandit_tui.params import sweep_values
from bandit_tui.ui.actions import action
from bandit_tui.ui.forms import Field
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import PaneId
from bandit_tui.views.study import PointsView, StudyView
from bandit_tui.views.sweep.view import SweepView
from bandit_tui.views.view import VisibleAgent


def open_point(state: AppState, then: Callable[[], None] | None = None) -> None:
    """Every agent comes along, each at its own point under the cursor."""
    tab, context = state.tab, state.context
    view, study, selected = tab.view, tab.experiment, tab.selected
    assert isinstance(view, StudyView)
    points = [view.point_of(context, index) for index in range(len(study.entries))]
    kind, problem = study.places[points[selected].at]
    if isinstance(kind, Sweep):
        kind = Compare(**{key: kind.values()[key] for key in Compare.params})
    pairs = zip(study.entries, points, strict=True)
    entries = tuple(replace(entry, agent=point.job.agent) for entry, point in pairs)
    where = describe(points[selected].setting) or "this point"

    def finish(new: Experiment) -> None:
        if new.kind.name == study.kind.name:
            state.workspace.edit(new)
            tab.playback.restart()
            state.say(f"Opened {where}. Press u to go back to the sweep.", "accent")
        else:
            state.open(new)
            state.tab.selected = selected
            state.say(f"Opened {where}. Press {study.kind.tab} to go back to the sweep.", "accent")
        if then:
            then()

    # The caption and the claims are about the whole sweep, so they stay behind.
    state.work(lambda: Experiment(kind, problem, entries), finish, "Opening the point")


def at_point(command: Callable[[AppState], None]) -> Callable[[AppState], None]:
    """For a command that needs one problem and one job an agent: a study's point opens first."""

    def run(state: AppState) -> None:
        if isinstance(state.tab.view, StudyView):
            open_point(state, then=lambda: command(state))
        else:
            command(state)

    return run


@action("to-sweep", "s", "Sweep the marked value", brief="sweep", rank=10)
def to_sweep(state: AppState) -> None:
    tab = state.tab
    field, experiment = tab.field, tab.experiment
    if field.swept:
        raise InputError(f"{field.spec.name} is swept already; type one value to end that")
    if field.owner is None:
        raise InputError(f"{field.spec.name} cannot be swept; mark a number first")
    if field.spec.name == "arms" and experiment.problem.values().get("means") is not None:
        raise InputError("means fixes the number of arms; give a gap first, and then sweep arms")
    if experiment.kind.name == "compare" and tab.form_pane == PaneId.AGENT and not experiment.axes:
        _to_sweep_tab(state, field)
        return

    def finish() -> None:
        tab.cursors[tab.form_pane] = field.spec.name
        tab.playback.restart()
        state.say("Left and right pick a point, c opens it, and u ends the sweep.", "accent")

    tab.pane = tab.form_pane
    state.change(partial(_swept, field), finish)


def _swept(field: Field) -> Experiment:
    """Over the values worth studying, less those that this experiment refuses."""
    values = sweep_values(field.spec, field.value)
    try:
        return field.put(values)
    except InputError:
        usable = []
        for value in values:
            with suppress(InputError):
                field.put([value])
                usable.append(value)
        if len(usable) < 2:
            raise
        return field.put(usable)


def _to_sweep_tab(state: AppState, field: Field) -> None:
    """One agent's parameter is tuned on a tab of its own, and the comparison stays as it is."""
    tab, experiment = state.tab, state.tab.experiment
    entry = replace(tab.entry, label="", hidden=False)

    def build() -> Experiment:
        sweep = Experiment(Sweep(**experiment.kind.values()), experiment.problem, (entry,))
        return sweep.with_parameter(0, field.spec.name, sweep_values(field.spec, field.value))

    def finish(sweep: Experiment) -> None:
        state.open(sweep)
        state.workspace.keep_draft(state.tab)
        state.say("Left and right pick a setting, and c takes it back to Compare.", "accent")

    state.work(build, finish, "Preparing the sweep")


@action("to-compare", "c", "Open the cursor's point", brief="open", rank=2)
def to_compare(state: AppState) -> None:
    if isinstance(state.tab.view, StudyView):
        open_point(state)
    elif isinstance(state.tab.view, SweepView):
        take_to_compare(state)
    else:
        raise InputError("nothing is swept here; mark a number and press s to sweep it")


def selected_point(state: AppState) -> VisibleAgent:
    """The selected agent or, in a sweep, its setting under the cursor."""
    view, context = state.tab.view, state.context
    own = [item for item in context.visible() if item.selected]
    if not own:
        raise InputError("this agent is hidden; show it first")
    return own[view.cursor(context, context.selected) if isinstance(view, PointsView) else 0]


def take_to_compare(state: AppState, then: Callable[[], None] | None = None) -> None:
    """Adds the setting to the comparison that it came from, or else starts a new one."""
    sweep, point = state.tab.experiment, selected_point(state)
    agent = point.agent
    kind = Compare(**{key: sweep.kind.values()[key] for key in Compare.params})
    tab = state.workspace.tabs.get("compare")
    if tab and (
        sweep.notes.title or (tab.experiment.kind, tab.experiment.problem) != (kind, sweep.problem)
    ):
        tab = None

    def build() -> Experiment:
        if tab is None:
            return Experiment(kind, sweep.problem, (Entry(agent, slot=point.slot),))
        old = tab.experiment
        if any(entry.agent == agent for entry in old.entries):
            return old
        return old.with_entry(len(old.entries), Entry(agent, slot=old.free_slot()))

    def finish(new: Experiment) -> None:
        opened = tab.document.opened if tab else new
        state.open(new, opened)
        if new != opened:
            state.workspace.keep_draft(state.tab)
        state.tab.selected = [entry.agent for entry in new.entries].index(agent)
        if then:
            then()

    state.work(build, finish, "Preparing the comparison")


def pick(state: AppState, index: int) -> None:
    if words := state.tab.view.pick(state.context, index):
        state.say(words)


def move_along(state: AppState, field: Field, steps: int) -> None:
    """Move the cursor along the list in a field."""
    view = state.tab.view
    assert isinstance(view, PointsView) and field.owner is not None
    state.say(view.move(state.context, field.owner, field.spec.name, steps))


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
