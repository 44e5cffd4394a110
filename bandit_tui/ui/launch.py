"""Starts the app, and sees that nothing is lost when it ends."""

import gc
import sys
from collections.abc import Sequence
from concurrent.futures import wait
from contextlib import suppress
from pathlib import Path

from bandit_tui.decks import drafts
from bandit_tui.decks.drafts import Draft
from bandit_tui.decks.model import Deck
from bandit_tui.errors import InputError, printable
from bandit_tui.files.experiments import Source, as_taught, first_lesson, lessons, notes
from bandit_tui.files.home import Resumed
from bandit_tui.present.numbers import count
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.raster import preload
from bandit_tui.ui import deck_files
from bandit_tui.ui.app import BanditApp
from bandit_tui.ui.commands.decks import announce_broken
from bandit_tui.ui.commands.saving import export_ending
from bandit_tui.ui.commands.sources import open_file
from bandit_tui.ui.keeper import Keeper
from bandit_tui.ui.preferences import load_preferences
from bandit_tui.ui.slide_words import credit_words_to
from bandit_tui.ui.state import AppState
from bandit_tui.work.session import Session

# Seconds that quitting waits for an export.
_LAST_ERRAND = 120
# New objects between collections. At Python's usual 700, every frame would have several.
_COLLECT_AFTER = 20_000


def open_decks(state: AppState, start: Resumed, source: Deck | Source) -> None:
    """Bring back the decks of last time, and put the tab in front in its deck."""
    back, opens = False, source.sources if isinstance(source, Deck) else ()
    try:
        back = deck_files.bring_back(state, drafts.resumed() if start.restored else [], opens)
    except InputError as error:
        state.say(f"A deck was not brought back: {error}", "warn")
    open_now = state.decks.drafts()
    if isinstance(source, Deck):
        opening = deck_files.prepared(Draft(source, source), open_now, source)
        announce_broken(state, deck_files.open_deck(state, opening, state.hint.text))
    elif start.restored < len(start.experiments):
        alone = deck_files.prepared_alone(
            source.name, state.tab.document.opened, source.overrides, open_now
        )
        deck_files.stand_alone(state, source.name, alone)
    elif not back:
        deck_files.stand_alone(state, lesson_titled(state.tab.experiment.notes.title))
    own = state.decks.own
    if own.unsaved and own is not state.decks.present and not state.hint.text:
        size = count(len(own.slides), "slide")
        state.say(f"Your unsaved deck of {size} is kept: {state.key('open')} lists it first.")


def lesson_titled(title: str) -> str:
    return next((name for name in lessons() if notes(name).title == title), "")


def starting_state(
    start: Resumed,
    source: Deck | Source,
    session: Session,
    look: Look,
    plugins: Sequence[Path],
) -> AppState:
    first, *others = start.experiments
    state = AppState(first, session, look, plugins)
    for experiment in others:
        state.open(experiment)
    for tab in state.workspace.tabs.values():
        if tab.experiment in start.experiments[: start.restored]:
            tab.document.opened = as_taught(tab.experiment)
    if isinstance(source, Source) and source.name.lower() in lessons():
        credit_words_to(state.tab, as_taught(state.tab.experiment))
    state.say(start.lost, "warn")
    if isinstance(source, Source) and source.pending:
        open_decks(state, start, Source(first_lesson(state.tab.experiment.kind.name), {}))
        state.standing_in = True
        open_file(state, source.name, source.overrides)
    else:
        open_decks(state, start, source)
    return state


def launch(start: Resumed, source: Deck | Source, session: Session, plugins: Sequence[Path]) -> int:
    preload()
    look, keys = load_preferences()
    state = starting_state(start, source, session, look, plugins)
    state.keys = keys
    keeper = state.workspace.keeper = Keeper(start.unread)
    state.workspace.sync()
    # A thread that is building a world hands back to the keys this often.
    sys.setswitchinterval(0.0005)
    app = BanditApp(state)
    # What is loaded stays to the end, so no collection need look through it.
    gc.freeze()
    gc.set_threshold(_COLLECT_AFTER)
    gc.enable()
    try:
        app.run()
    finally:
        keeper.close(state.decks.drafts())
    if news := keeper.news():
        _tell(news)
    elif unsaved := [deck.label for deck in state.decks.all() if deck.unsaved]:
        _tell(f"unsaved edits to {' and '.join(unsaved)} are kept, and `o` offers them next time")
    exported = _finish_exports(state)
    return app.return_code or (0 if exported else 2)


def _finish_exports(state: AppState) -> bool:
    """Wait for those under way, and say how they ended. Returns whether all went well."""
    errands = {
        task.future: task.name for task in state.tasks.pending if isinstance(task.name, Path)
    }
    for errand, path in errands.items():
        if not errand.done():
            _tell(f"waiting for {path} to be written; Ctrl+C gives up")
    wait(errands, _LAST_ERRAND)
    failures = list(state.failed_exports.values())
    for errand, path in errands.items():
        if not errand.done():
            failures.append(f"{path}: not written: gave up after {_LAST_ERRAND} seconds")
        elif failure := export_ending(errand, path).error:
            failures.append(failure)
        else:
            _tell(errand.result().warning or f"wrote {path.absolute()}")
    for failure in failures:
        _tell(failure)
    return not failures


def _tell(message: str) -> None:
    with suppress(OSError):  # The terminal may be gone, and the export must still finish.
        print(f"bandit-tui: {printable(message)}", file=sys.stderr)
