"""Going to a deck's slides."""

from contextlib import suppress
from dataclasses import replace

from bandit_tui.decks import reading
from bandit_tui.decks.model import Slide
from bandit_tui.errors import InputError
from bandit_tui.ui.open_decks import OpenDeck, OpenSlide
from bandit_tui.ui.state import AppState
from bandit_tui.ui.tab import Tab


def made_ready(deck: OpenDeck, slide: OpenSlide) -> Slide:
    """The slow part of going to a slide: building a lesson, or building its world again."""
    if slide.experiment:
        # A plugin that has broken since it was read fails in its run.
        with suppress(InputError):
            replace(slide.experiment)
    return deck.built(slide)


def show(state: AppState, deck: OpenDeck, slide: OpenSlide, built: Slide | None = None) -> None:
    place = deck.slides.index(slide)
    slide.build(built or deck.built(slide))
    if not slide.plays:
        raise InputError(f"Slide {place + 1} is broken: {slide.kept.error}")
    state.decks.bring_forward(deck)
    deck.place = place
    if slide.tab:
        state.tab = state.tabs[slide.tab.experiment.kind.name] = slide.tab
    else:
        state.decks.text_slide = slide


def go_to(state: AppState, deck: OpenDeck, slide: OpenSlide, words: str = "") -> None:
    """Show a slide as the user left it. `words` are a warning to go with it."""

    def arrive(built: Slide) -> None:
        show(state, deck, slide, built)
        state.say(words, "warn")

    if slide is state.decks.ahead or slide.kept.text is not None:
        arrive(slide.kept)
    else:
        state.work(lambda: made_ready(deck, slide), arrive, "Opening the slide")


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
            slide.tab.show(taught.experiment)
        before, slide.read, slide.kept = (state.decks.present, state.tab), taught, taught
        show(state, deck, slide)
        state.decks.before_opening = before
        state.say("")

    state.work(lambda: reading.built(slide.read.unbuilt, {}), start, f"Opening {name}")


def undo_opening(state: AppState, deck: OpenDeck, tab: Tab) -> None:
    def go_back() -> None:
        state.decks.bring_forward(deck)
        state.decks.follow(tab)
        state.tab = state.tabs[tab.experiment.kind.name] = tab
        state.say("Undone.")

    state.prepare(tab.experiment, go_back)


def broken_words(deck: OpenDeck) -> str:
    numbered = enumerate(deck.slides, 1)
    return " ".join(f"Slide {n} is broken: {s.kept.error}." for n, s in numbered if not s.plays)


def first_sound(deck: OpenDeck) -> OpenSlide:
    first = next((slide for slide in deck.slides if slide.plays), None)
    if first is None:
        raise InputError(broken_words(deck) or "this deck has no slides")
    return first


def play(state: AppState, deck: OpenDeck) -> None:
    go_to(state, deck, first_sound(deck))


def show_again(state: AppState, deck: OpenDeck, was_shown: bool) -> None:
    """After a deck has changed under the screen, whose slide may be gone or of another kind."""
    slide = deck.slide
    state.decks.ahead = None
    if was_shown and deck is state.decks.present and slide and slide.plays:
        just_added = state.decks.just_added
        show(state, deck, slide)
        state.decks.just_added = just_added
    tabs = [*state.tabs.values(), state.tab]
    state.tabs = {tab.experiment.kind.name: tab for tab in tabs}
