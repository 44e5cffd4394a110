"""Saving and exporting."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from bandit_tui.errors import InputError
from bandit_tui.experiments.shorthand import command_line
from bandit_tui.figures.on_screen import OnScreen
from bandit_tui.files import experiments, exports
from bandit_tui.files.data import seen_from
from bandit_tui.files.destinations import check_destination, inputs_of
from bandit_tui.files.disk import expand
from bandit_tui.ui.actions import action
from bandit_tui.ui.completion import complete_path
from bandit_tui.ui.data_files import DataChange
from bandit_tui.ui.dialogs import Choice, Menu, Page, Prompt
from bandit_tui.ui.slide_words import for_saving, words_of
from bandit_tui.ui.state import AppState
from bandit_tui.views.text import Line, Span


def named(text: str) -> str:
    if text.strip() in ("", "-"):
        raise InputError("type the name of a file")
    return text.strip()


def _in_use(state: AppState) -> dict[Path, str]:
    """The files that anything open is read from, each with what it is."""
    found: dict[Path, str] = {}
    for deck in (draft.ours for draft in state.decks.drafts().values() if not draft.base.alone):
        found |= deck.inputs()
        if deck.file:
            found[deck.file.absolute()] = "an open deck's own file"
    for tab in state.tabs.values():
        found |= inputs_of(tab.experiment, state.plugins)
    return found


def ask_path(
    state: AppState,
    title: str,
    suffix: str,
    about: str,
    write: Callable[[Path], None],
    own_file: Path | None = None,
    name: str = "",
) -> None:
    """Ask where to write, and ask again before replacing any file but `own_file`."""

    def accept(text: str) -> None:
        path = expand(named(text))
        path = path if path.suffix or not path.name else path.with_name(path.name + suffix)
        is_own = own_file and os.path.realpath(path) == os.path.realpath(own_file)
        check_destination(path, {} if is_own else _in_use(state))
        if is_own or not os.path.lexists(path):
            write(path)
            return
        choices = [
            Choice("Keep it", "and choose another name", lambda: ask(str(path))),
            Choice("Replace it", "", lambda: write(path)),
        ]
        state.ask(Menu(f"{path.name} exists", choices))

    def ask(name: str) -> None:
        state.ask(Prompt(title, accept, name, about, complete=complete_path))

    stem = re.sub(r"\W+", "-", state.tab.experiment.notes.title.lower())[:40].strip("-")
    name = (name or stem or state.tab.experiment.kind.name) + suffix
    ask(seen_from(str(own_file), Path()) if own_file else name)


def write_experiment(state: AppState, path: Path, then: Callable[[], None] | None) -> None:
    """The screen as a new file."""
    if path.suffix[1:].lower() in exports.FORMS:
        raise InputError(f"an experiment is saved as .toml; for a {path.suffix} file, export")
    experiment, outdated = for_saving(state.tab), words_of(state.tab).outdated

    def store() -> DataChange | None:
        change = state.data_watch.look(state.tab.experiment, thorough=True)
        if change and change.fresh:
            experiments.save(replace(experiment, problem=change.fresh.problem), path)
        else:
            experiments.save(experiment, path)
        return change

    def finish(change: DataChange | None) -> None:
        state.take_data(change)
        if then:
            then()
        if change:
            state.say(f"Wrote {path}. {change.message}", "warn")
        elif outdated:
            state.say(f"Wrote {path}. Its caption is from before your edits.", "warn")
        else:
            state.say(f"Wrote {path.absolute()}", "good")

    state.work(store, finish)


def _on_screen(state: AppState) -> OnScreen:
    tab, extra = state.tab, {}
    for job in tab.view.extra_jobs(tab.experiment, tab.selected):
        outcome = state.session.outcomes[job]
        if outcome.pending:
            raise InputError("this view is still being computed; press enter again once it is")
        if outcome.done:
            extra[job] = outcome.record
    return OnScreen(
        tab.view.settings.edit(agent=tab.selected + 1), extra, dict(tab.view.axes.fitted)
    )


@action("export", "e", "Export the results")
def export(state: AppState) -> None:
    def write(path: Path) -> None:
        exports.form_of(path)
        look = partial(state.data_watch.look, state.tab.experiment, thorough=True)
        state.work(look, partial(send_off, path))

    def send_off(path: Path, change: DataChange | None) -> None:
        state.take_data(change)
        if change:
            raise InputError(f"Nothing was exported. {change.message}")
        results = state.context.results()
        if results is None:
            raise InputError("not every agent has finished; press enter again once they have")
        screen = _on_screen(state) if exports.form_of(path) in exports.FIGURES else None
        # Scoring and drawing take a second or two, which a worker can spare and the keys cannot.
        errand = state.session.pool.submit(exports.try_export, results, path, screen)
        errand.add_done_callback(lambda _: state.background.wake())
        state.errands[errand] = path
        state.say(f"Writing {path}…")

    about = "End it .csv for a table, .json for everything, or .png, .svg or .pdf for this view."
    ask_path(state, "Export as", ".csv", about, write)


@action("command", "y", "Show as a command line")
def show_command(state: AppState) -> None:
    command = command_line(state.tab.experiment, [str(path) for path in state.plugins])

    def page(width: int) -> list[Line]:
        lines = [""]
        for option in re.split(r" (?=-[ap] |--\w)", command):
            if len(lines[-1] + option) < width - 2:
                lines[-1] = f"{lines[-1]} {option}".strip()
            else:
                lines[-1] += " \\"
                lines.append(option)
        # An option longer than a line simply runs on, as it would in a shell.
        return [
            [Span(line[i : i + width], "bold")]
            for line in lines
            for i in range(0, len(line), width)
        ]

    state.ask(Page("The command that repeats this", page, bare=True))
