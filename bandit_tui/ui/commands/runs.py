"""One run at a time: looking inside it, choosing which to open, and playing one yourself."""

import secrets
from functools import partial

import numpy as np

from bandit_tui.arrays import Array
from bandit_tui.errors import InputError
from bandit_tui.experiments.compare.record import Curves
from bandit_tui.experiments.halting import Halting, Runs
from bandit_tui.params import Param
from bandit_tui.present.numbers import compact, count
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.studying import at_point, selected_point, take_to_compare
from bandit_tui.ui.dialogs import Menu, Option, Prompt
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import Playback
from bandit_tui.views.audit.view import AuditView
from bandit_tui.views.compare.game import GameView
from bandit_tui.views.compare.inspection import InspectView
from bandit_tui.views.sweep.view import SweepView

_RANKS = ("The worst", "The median", "The best")


@action("inspect", "i", "Look inside one run", brief="inspect", rank=7, kinds=("compare",))
@at_point
def inspect(state: AppState) -> None:
    tab = state.tab
    if isinstance(tab.view, InspectView):
        tab.display.leave_aside()
        state.say("")
    else:
        tab.display.step_aside(InspectView(), Playback(speed=1 / 4))
        state.say(
            "Step with , and . to follow each pull. m shows the next run, and i goes back.",
            "accent",
        )


@action("game", "p", "Play it yourself", kinds=("compare",))
@at_point
def game(state: AppState) -> None:
    # A seed of its own, since the experiment's means may have been seen.
    view = GameView(state.tab.experiment, secrets.randbelow(10**9))
    state.tab.display.step_aside(view, Playback())
    state.say(
        "The aim: the most reward in all. Only your own pulls tell you about the arms.", "accent"
    )


@action("open-run", "I", "Open any run")
@at_point
def choose_run(state: AppState) -> None:
    item = selected_point(state)
    kind, problem, agent, _ = item.point.job
    runs = kind.distinct_runs(problem, agent) if isinstance(kind, Halting) else kind.runs
    if runs == 1 and isinstance(kind, Halting):
        raise InputError(f"{item.point.label} has only one run here, and it is open")
    if item.outcome.error:
        raise InputError(f"{item.point.label} failed, so it has no runs to open")
    title, choices = f"Open a run of {item.point.label}", []
    if not (item.outcome.done and item.record):
        title += " (ranks come when all runs are in)"
    elif isinstance(kind, Halting):
        finished = item.record.all_runs
        choices = _by_cost(state, *kind.cost(agent, finished), finished)
        choices.append(_next_failure(state, finished))
    else:
        choices = _by_regret(state, item.record)
    choices.append(Option("By its number", f"1 to {runs:,}", partial(_ask_number, state, runs)))
    state.ask(Menu(title, choices))


def _choice(state: AppState, label: str, run: int, measure: str, value: float) -> Option:
    detail = f"run {run + 1:,}: {measure} {compact(value)}"
    return Option(label, detail, partial(open_run, state, run + 1))


def _by_regret(state: AppState, record: Curves) -> list[Option]:
    assert record.endings
    spread = record.endings.spread
    entries = (-1, spread.entry((spread.runs - 1) // 2), 0)
    return [
        _choice(state, label, int(spread.run[entry]), "total regret", spread.regret[entry])
        for label, entry in zip(_RANKS, entries, strict=True)
    ]


def _by_cost(state: AppState, measure: str, cost: Array, runs: Runs) -> list[Option]:
    order = np.lexsort((runs.loss, cost))
    ranked = order[[-1, (len(order) - 1) // 2, 0]].tolist()
    return [
        _choice(state, label, run, measure, cost[run])
        for label, run in zip(_RANKS, ranked, strict=True)
    ]


def _next_failure(state: AppState, runs: Runs) -> Option:
    label, failed = "The next that failed", np.flatnonzero(runs.failed)
    if not len(failed):
        words = f"none of the {count(len(runs), 'run')} failed"
        return Option(label, words, partial(state.say, f"{words.capitalize()}."))
    # Counted from 0, the open run's number is that of the run after it.
    run = int(failed[failed.searchsorted(state.tab.view.settings.run) % len(failed)])
    return _choice(state, label, run, "loss", runs.loss[run])


def _ask_number(state: AppState, runs: int) -> None:
    read = Param(1, low=1, high=runs, name="run", type=int).read
    about = f"A number from 1 to {runs:,}"
    state.ask(Prompt("Open a run", lambda text: open_run(state, read(text)), about=about))


def open_run(state: AppState, number: int) -> None:
    """`number` counts from 1."""
    tab = state.tab
    if isinstance(tab.view, SweepView):
        take_to_compare(state, then=partial(open_run, state, number))
        return
    if not isinstance(tab.view, AuditView | InspectView):
        inspect(state)
    tab.view.arrange(run=number)
    if tab.parked:
        tab.parked[0].arrange(run=number)
    if isinstance(tab.view, AuditView):
        tab.view.show_world(state.context)
    tab.playback.restart()
