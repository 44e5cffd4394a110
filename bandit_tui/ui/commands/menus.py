"""Help, the palette, quitting, and closing a dialog."""

from functools import partial
from itertools import groupby

from bandit_tui.errors import unknown
from bandit_tui.render.terminal.text import Line, Span, beside, block, wrap
from bandit_tui.ui.actions import action, key_name
from bandit_tui.ui.dialogs import Menu, Option, Page
from bandit_tui.ui.state import AppState


def _keys(state: AppState, name: str) -> str:
    return " ".join(map(key_name, state.keys[name]))


@action("palette", ":", "Find any action by name", brief="palette", rank=8)
def palette(state: AppState) -> None:
    actions = {a.name: a for a in state.actions()}

    def accept(name: str) -> None:
        if name not in actions:
            raise unknown("action", name, actions)
        state.run(name)

    choices = [
        Option(a.help, f"{_keys(state, a.name):<12}{a.name}", partial(accept, a.name))
        for a in actions.values()
    ]
    state.ask(Menu("Actions", choices, accept))


def _key_groups(state: AppState) -> list[list[Line]]:
    def row(keys: str, job: str) -> Line:
        return [Span(f"{keys:>10} ", "accent"), Span(job)]

    groups = [
        [[Span(group, "bold")], *(row(_keys(state, a.name), a.help) for a in actions)]
        for group, actions in groupby(state.actions(), lambda action: action.group)
    ]
    for key, job in (("ctrl+z", "Suspend until fg"), ("ctrl+l", "Repaint the screen")):
        if not state.action_for(key):
            groups[-1].append(row(key, job))
    return groups


def _in_columns(groups: list[list[Line]], width: int) -> list[Line]:
    """Each group stays whole under its heading, in the column where its middle falls."""
    count = max(1, width // 36)
    columns: list[list[Line]] = [[] for _ in range(count)]
    total, placed = sum(map(len, groups)), 0
    for group in groups:
        middle = placed + len(group) // 2
        columns[middle * count // total] += group
        placed += len(group)
    rows = max(map(len, columns))
    return beside(*(block(column, width // count, rows) for column in columns))


@action("help", "?", "Help", brief="help")
def show_help(state: AppState) -> None:
    def page(width: int) -> list[Line]:
        lesson = f"{state.tab.experiment.notes.cited} {state.tab.exercise}"
        if state.decks.text_slide:
            return _in_columns(_key_groups(state), width)
        if state.tab.withholding:
            lesson = state.tab.experiment.notes.question
        about = [
            *wrap(state.tab.view.guide, width, "muted"),
            [],
            *wrap(lesson.strip(), width),
        ]
        return [*_in_columns(_key_groups(state), width), [], *about]

    state.ask(Page("Help", page))


@action("quit", "q", "Quit (ctrl+c too)", brief="quit", instant=True)
def leave(state: AppState) -> None:
    state.quitting = True


def close_dialog(state: AppState) -> None:
    state.ask(None)
