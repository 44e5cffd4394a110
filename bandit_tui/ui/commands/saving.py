"""Saving an experiment or a deck, and exporting results."""

import os
import re
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bandit_tui.decks import drafts, reading, saving
from bandit_tui.decks.drafts import Draft
from bandit_tui.decks.merging import Answers, Conflict
from bandit_tui.decks.model import Deck
from bandit_tui.errors import InputError
from bandit_tui.experiments.shorthand import command_line
from bandit_tui.files import experiments, exports
from bandit_tui.files.data import seen_from
from bandit_tui.files.disk import check_destination, expand
from bandit_tui.files.exports import Exported, inputs_of
from bandit_tui.present.numbers import count
from bandit_tui.present.showing import OnScreen
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.ui import deck_files
from bandit_tui.ui.actions import action
from bandit_tui.ui.data_files import DataChange
from bandit_tui.ui.dialogs import Menu, Option, Page, Prompt, complete_path
from bandit_tui.ui.open_decks import OWN_TITLE, OpenDeck
from bandit_tui.ui.slide_words import for_saving, words_of
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tasks import Pending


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
    for tab in state.workspace.tabs.values():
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
            Option("Keep it", "and choose another name", lambda: ask(str(path))),
            Option("Replace it", "", lambda: write(path)),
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


def export_ending(errand: Future[Exported], path: Path) -> Exported:
    """How an export that has ended went."""
    if crash := errand.exception():
        return Exported(error=f"{path}: not written: {crash}")
    return errand.result()


def _report_export(state: AppState, errand: Future[Exported], path: Path) -> None:
    failure, warning = export_ending(errand, path)
    if failure:
        state.failed_exports[path.name] = failure
        state.say(failure, "bad")
    else:
        state.failed_exports.pop(path.name, None)
        state.say(warning or f"Wrote {path.absolute()}", "warn" if warning else "good")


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
        report = partial(_report_export, state, errand, path)
        state.tasks.add(Pending(path, errand, report, urgent=True))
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


def size(deck: OpenDeck) -> str:
    return count(len(deck.slides), "slide") + (", unsaved" if deck.unsaved else "")


@action("save", "w", "Save experiment or deck")
def save(state: AppState) -> None:
    own, present = state.decks.own, state.decks.present
    offered = []
    if not present.is_single and present.slides and (present.unsaved or not present.chapter):
        offered.append(present)
    if own.slides and own is not present:
        offered.insert(0 if own.unsaved and not present.unsaved else len(offered), own)
    choices = [
        Option(f"The deck: {deck.label}", size(deck), partial(save_deck, state, deck))
        for deck in offered
    ]
    if not state.decks.text_slide:
        choices.append(Option("This experiment alone", "", partial(save_experiment, state)))
    if len(choices) == 1:
        choices[0].pick()
    else:
        state.ask(Menu("Save", choices))


def save_experiment(state: AppState) -> None:
    deck = state.decks.present
    is_alone = deck.is_single and state.decks.shows(state.tab)
    own_file = deck.base.own_file if is_alone else None

    def write(path: Path) -> None:
        if own_file and deck.base.is_saved_in(path):
            _write(state, deck, path, {})
        else:
            write_experiment(state, path, partial(move_to, path) if own_file else None)

    def move_to(path: Path) -> None:
        """The edits are the new file's now, and no longer unsaved in the old one."""
        deck.slides = OpenDeck.of(deck.base).slides
        state.tab.settle_on(state.tab.experiment)
        if not state.decks.from_sources((reading.anchored(str(path)),)):
            source = str(path.absolute())
            opening = deck_files.prepared_alone(source, state.tab.document.opened, {}, {})
            deck_files.stand_alone(state, source, opening)

    about = "A file that `bandit-tui FILE` opens and `bandit-tui run FILE` repeats."
    ask_path(state, "Save as", ".toml", about, write, own_file)


def save_deck(state: AppState, deck: OpenDeck) -> None:
    def write(path: Path) -> None:
        if path.suffix.lower() != ".toml":
            raise InputError("a deck is saved as .toml")
        _write(state, deck, path, {})

    if not deck.slides:
        raise InputError(f"the deck is empty; {state.key('add-slide')} adds the screen to it")
    own_file = deck.base.own_file if deck.is_single else deck.base.own_deck_file
    about = "Only what you edited changes." if own_file else "One file that holds every slide."
    about += " Data files are copied beside it."
    ask_path(state, "Save the deck as", ".toml", about, write, own_file, name="my-deck")


class _Saved(NamedTuple):
    # What was written, slide for slide, and how it reads from its file.
    merged: Deck
    deck: Deck


def _store(draft: Draft, path: Path, answers: Answers) -> _Saved | Conflict | InputError:
    try:
        theirs = reading.read_again(draft.base)
    except InputError as error:
        if draft.base.is_saved_in(path) and os.path.lexists(path):
            return error
        theirs = replace(draft.base, stamps=())
    merged = drafts.caught_up(draft, theirs, answers)
    if merged.conflict:
        return merged.conflict
    # A deck that has never had a title takes its file's name.
    untitled = merged.ours.title == OWN_TITLE and not theirs.sources
    saved = saving.save(theirs, replace(merged.ours, title="") if untitled else merged.ours, path)
    return _Saved(merged.ours, saved)


def _write(state: AppState, deck: OpenDeck, path: Path, answers: Answers) -> None:
    draft = deck.draft()
    screens = replace(draft.ours, slides=tuple(slide.on_screen() for slide in deck.slides))
    draft = draft._replace(ours=screens)

    def finish(ending: _Saved | Conflict | InputError) -> None:
        if isinstance(ending, Conflict):
            deck_files.ask(state, deck, ending, answers, partial(_write, state, deck, path))
        elif isinstance(ending, InputError):
            _ask_about_unreadable(state, deck, path, str(ending))
        else:
            was_shown = state.decks.shows(state.tab)
            _take_saved(deck, draft, ending)
            state.workspace.show_again(deck, was_shown)
            state.say(f"Wrote {path.absolute()}", "good")

    state.work(partial(_store, draft, path, answers), finish)


def _take_saved(deck: OpenDeck, written: Draft, saved: _Saved) -> None:
    for slide, screen in zip(deck.slides, written.ours.slides, strict=True):
        slide.kept = screen
        if slide.tab and screen.experiment:
            slide.tab.settle_on(screen.experiment)
    deck.take(written._replace(base=saved.merged, ours=saved.merged))
    # In the file, a new or an edited slide may have another name.
    for slide, read in zip(deck.slides, saved.deck.slides, strict=False):
        slide.read = slide.kept = replace(
            read, experiment=slide.kept.experiment, error=slide.kept.error
        )
    deck.base = replace(saved.deck, slides=tuple(slide.read for slide in deck.slides))
    deck.title, deck.seen, deck.lasting = saved.deck.title, saved.deck.stamps, True
    deck.removed.clear()


def _ask_about_unreadable(state: AppState, deck: OpenDeck, path: Path, error: str) -> None:
    def elsewhere() -> None:
        about = f"{path.name} stays as it is."
        write = partial(_write, state, deck, answers={})
        ask_path(state, "Save as", ".toml", about, write, name=f"{path.with_suffix('')}-mine")

    wait = partial(state.say, f"Nothing was saved, and your edits are kept. {error}", "warn")
    choices = [
        Option("Leave it", "to mend it in an editor, and then save again", wait, error),
        Option("Save under another name", "without the editor's changes", elsewhere, error),
    ]
    state.ask(Menu(f"{path.name} has changed, and cannot be read", choices))
