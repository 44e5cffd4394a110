"""Saving a deck, or an experiment over its own file."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from bandit_tui.decks import drafts, reading, saving
from bandit_tui.decks.drafts import Draft
from bandit_tui.decks.merging import Answers, Conflict
from bandit_tui.decks.model import Deck
from bandit_tui.errors import InputError
from bandit_tui.ui import deck_files, slides
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.saving import ask_path, write_experiment
from bandit_tui.ui.dialogs import Choice, Menu
from bandit_tui.ui.open_decks import OWN_TITLE, OpenDeck
from bandit_tui.ui.state import AppState
from bandit_tui.views.numbers import count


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
        Choice(f"The deck: {deck.label}", size(deck), partial(save_deck, state, deck))
        for deck in offered
    ]
    if not state.decks.text_slide:
        choices.append(Choice("This experiment alone", "", partial(save_experiment, state)))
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
        state.tab.opened, state.tab.first_view = state.tab.experiment, state.tab.captured().view
        if not state.decks.from_sources((reading.anchored(str(path)),)):
            source = str(path.absolute())
            opening = deck_files.prepared_alone(source, state.tab.opened, {}, {})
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
            slides.show_again(state, deck, was_shown)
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
        Choice("Leave it", "to mend it in an editor, and then save again", wait, error),
        Choice("Save under another name", "without the editor's changes", elsewhere, error),
    ]
    state.ask(Menu(f"{path.name} has changed, and cannot be read", choices))
