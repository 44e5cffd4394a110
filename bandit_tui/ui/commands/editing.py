"""Choosing and changing agents, the problem and the settings."""

import re
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bandit_tui.components import Component, FromFile
from bandit_tui.errors import InputError
from bandit_tui.experiments import catalog, serialize
from bandit_tui.params import Param, glimpse
from bandit_tui.render.terminal.clicks import Click, RunAction
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.problems import nudge_arm
from bandit_tui.ui.commands.studying import move_along
from bandit_tui.ui.commands.tabs import undo_opening
from bandit_tui.ui.data_files import with_data
from bandit_tui.ui.dialogs import Completer, Menu, Option, Prompt, complete_name, complete_path
from bandit_tui.ui.forms import Field, typed_list
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import PaneId


def explain(state: AppState) -> None:
    field = state.tab.field
    idle = "" if field.matters else " (no effect with these settings)"
    state.say(f"{field.spec.name} = {glimpse(field.value)}: {field.spec.help}{idle}")


def move(state: AppState, direction: int) -> None:
    if arms := state.tab.display.arms:
        arms.move(state.tab.experiment, direction)
        return
    state.tab.move(direction)
    explain(state)


def nudge(state: AppState, times: int = 1, *, direction: int) -> None:
    field = state.tab.field
    if field.swept:
        move_along(state, field, direction * times)
    elif field.steps:
        state.change(partial(field.nudged, direction, times), partial(explain, state))
    else:
        state.say(f"Press enter to type {field.spec.name}.", "accent")


def sideways(state: AppState, times: int = 1, *, direction: int) -> None:
    if state.tab.display.arms:
        nudge_arm(state, direction * times)
    else:
        nudge(state, times, direction=direction)


def next_pane(state: AppState, direction: int) -> None:
    state.tab.display.arms = None
    state.tab.view.arrange(zoom=0)
    focus(state, PaneId((state.tab.pane + direction) % len(PaneId)))


lower, higher = partial(sideways, direction=-1), partial(sideways, direction=1)

action("up", "up k", "Previous agent or field")(partial(move, direction=-1))
action("down", "down j", "Next agent or field")(partial(move, direction=1))
action("less", "left h", "Lower the marked value", repeated=lower)(lower)
action("more", "right l", "Raise the marked value", repeated=higher)(higher)
action("next-pane", "tab", "Next pane", brief="pane", rank=2)(partial(next_pane, direction=1))
action("last-pane", "shift+tab", "Previous pane")(partial(next_pane, direction=-1))


@action("type", "enter", "Type the marked value", brief="type", rank=7)
def type_value(state: AppState) -> None:
    tab, field = state.tab, state.tab.field
    spec = field.spec

    def put(text: str) -> None:
        state.change(lambda: field.put(_column_as_list(spec, text)), partial(explain, state))

    listable = field.owner is not None
    # In a sweep an agent's choices may well be given a list, so they are typed.
    typed = field.swept or (listable and tab.experiment.kind.takes_axes)
    if tab.form_pane == PaneId.PROBLEM and spec.name == "type":
        _choose_problem(state, field, put)
    elif typed or not field.steps or spec.numeric:
        about = f"{spec.help}. It takes {spec.accepts()}." if spec.numeric else spec.help
        if listable:
            about += " A list such as [1, 2, 4] sweeps it."
        check = partial(_check, spec, listable)
        state.ask(Prompt(spec.name, put, field.text, about, check, _completer(spec)))
    elif spec.choices:
        choices = [Option(name, "", partial(put, name)) for name in spec.choices]
        state.ask(Menu(spec.name, choices, put, cursor=spec.choices.index(field.text)))
    else:
        nudge(state, direction=1)


def _column_as_list(spec: Param, text: str) -> str:
    """Numbers pasted from a spreadsheet come one to a line, with no commas."""
    if spec.type is str:
        return text
    return re.sub(r"(?<=\d) *\n\s*(?=[-+.\d])", ", ", text)


def _check(spec: Param, listable: bool, text: str) -> None:
    text = _column_as_list(spec, text)
    if spec.numeric or spec.choices:
        listed = typed_list(spec.name, text) if listable else []
        for item in listed or [text]:
            spec.read(item)
    # Reading a long list or a map would hold up the keys. Enter still checks it.
    elif len(text) < 2000 and not listable:
        spec.read(text)


def _completer(spec: Param) -> Completer | None:
    if spec.choices:
        return partial(complete_name, spec.choices)
    return complete_path if spec.name == "path" else None


def _choose_problem(state: AppState, field: Field, put: Callable[[str], None]) -> None:
    types = catalog.members(state.tab.experiment.kind.problem_type)

    def accept(text: str) -> None:
        name = field.spec.read(text)
        if issubclass(types[name], FromFile):
            _ask_for_file(state, types[name])
        else:
            put(name)

    choices = [Option(name, cls.summary(), partial(accept, name)) for name, cls in types.items()]
    cursor, complete = field.spec.choices.index(field.text), partial(complete_name, types)
    state.ask(Menu("type", choices, accept, cursor=cursor, complete=complete))


def _ask_for_file(state: AppState, problem: type[Component]) -> None:
    def accept(path: str) -> None:
        experiment = state.tab.experiment
        state.change(lambda: experiment.with_problem(with_data(problem(path=path.strip()))))

    state.ask(Prompt("path", accept, about=problem.params["path"].help, complete=complete_path))


@action("add", "a", "Add an agent", brief="add", rank=1)
def add(state: AppState) -> None:
    def accept(text: str) -> None:
        experiment = state.tab.experiment
        added = partial(select, state, len(experiment.entries))
        state.change(partial(serialize.add_agent, experiment, text), added)

    agents = catalog.members(state.tab.experiment.kind.agent_type)
    choices = [
        Option(name, agent.summary(), partial(accept, name), agent.detail())
        for name, agent in agents.items()
    ]
    about = "No name matches. Enter adds an agent written as name:parameter=value."
    complete = partial(complete_name, agents)
    state.ask(Menu("Add an agent", choices, accept, about=about, complete=complete))


@action("delete", "d delete", "Delete the agent")
def delete(state: AppState) -> None:
    tab = state.tab
    if len(tab.experiment.entries) == 1:
        raise InputError("this is the only agent; add another before deleting it")
    news = f"Deleted {tab.experiment.labels[tab.selected]}. Undo brings it back."
    state.change(partial(tab.experiment.without_entry, tab.selected), partial(state.say, news))


@action("hide", "x", "Hide or show the agent")
def hide(state: AppState) -> None:
    tab = state.tab
    entry = replace(tab.entry, hidden=not tab.entry.hidden)
    state.change(partial(tab.experiment.with_entry, tab.selected, entry))


@action("new-seed", "R", "Replay with a new seed")
def new_seed(state: AppState) -> None:
    experiment = state.tab.experiment
    seed = (experiment.kind.seed + 1 + secrets.randbelow(9999)) % 10_000
    reseeded = partial(experiment.with_parameter, "settings", "seed", seed)
    state.change(reseeded, state.tab.playback.restart)


@action("undo", "u", "Undo", brief="undo", rank=9)
def undo(state: AppState) -> None:
    def finish() -> None:
        state.workspace.undo()
        state.say("Undone.")

    if slide := state.decks.text_slide:
        state.say("Undone." if slide.history else "Nothing to undo.")
        slide.undo()
    elif state.tab.document.history:
        state.prepare(state.tab.document.history[-1].experiment, finish)
    elif state.decks.before_opening:
        undo_opening(state, *state.decks.before_opening)
    else:
        state.say("Nothing to undo.")


# What the mouse does. On a slow link, a click may name something that has since gone.


def focus(state: AppState, pane: PaneId) -> None:
    state.tab.pane = pane
    explain(state)


def select(state: AppState, index: int) -> None:
    if index < len(state.tab.experiment.entries):
        state.tab.selected = index
        focus(state, PaneId.AGENTS)


def scroll(state: AppState, pane: PaneId, direction: int) -> None:
    state.tab.pane = pane
    move(state, direction)


def click_agent(state: AppState, index: int, click: Click | None) -> None:
    select(state, index)
    if state.tab.selected == index and isinstance(click, RunAction):
        state.run(click.name)


def click_field(state: AppState, pane: PaneId, key: str, click: Click | None) -> None:
    # The forms take the arrow keys back.
    state.tab.display.arms = None
    state.tab.cursors[pane] = key
    focus(state, pane)
    if state.tab.field.spec.name == key and isinstance(click, RunAction):
        state.run(click.name)
