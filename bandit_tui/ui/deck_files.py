"""Between an open deck and its files: opening it with its unsaved edits, and following them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bandit_tui.decks import drafts, reading
from bandit_tui.decks.drafts import Draft, Kept
from bandit_tui.decks.listing import Stamp
from bandit_tui.decks.merging import Answer, Answers, Conflict
from bandit_tui.decks.model import Deck, Slide
from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import Table
from bandit_tui.files import course, experiments
from bandit_tui.ui.dialogs import Menu, Option
from bandit_tui.ui.open_decks import OpenDeck, empty_deck
from bandit_tui.ui.state import AppState

# The files as they are now, and the draft over them or why they cannot be read.
_News = tuple[tuple[Stamp, ...], Draft | InputError]


def prepared(draft: Draft, open_now: Mapping[str, Draft], theirs: Deck | None = None) -> Draft:
    """The slow part of opening a deck: with every unsaved edit to it, over its files."""
    sources = draft.base.sources
    for other in open_now.values():
        if sources and other.base.sources == sources:
            draft, theirs = other._replace(lasting=other.lasting or draft.lasting), None
    if sources and draft.lasting:
        earlier = [k for k in drafts.unsaved() if k.sources == sources and k.name not in open_now]
        draft = drafts.gathered(draft, [kept for kept in earlier if kept.stamp not in draft.taken])
    with suppress(InputError):
        theirs = theirs or reading.read_again(draft.base)
    return drafts.caught_up(draft, theirs or draft.base, {})


def prepared_alone(
    source: str, experiment: Experiment, options: Table, open_now: Mapping[str, Draft]
) -> Draft | None:
    """An experiment's file as a deck of one. None if that is not a file of the user's own."""
    file = experiments.file_of(source)
    if not file or not file.is_file() or source.lower() in course.lessons():
        return None
    if experiments.is_data(source) or options.keys() & {"agents", "problem", "kind"}:
        return None
    deck = reading.read_alone(source)
    slide = replace(deck.slides[0], experiment=experiment)
    deck = replace(deck, slides=(slide,), overrides=options)
    return prepared(Draft(deck, deck, lasting=bool(deck.own_file)), open_now, deck)


def take_in(state: AppState, draft: Draft) -> OpenDeck:
    deck = state.decks.from_sources(draft.base.sources) or OpenDeck.of(draft.base)
    deck.take(draft)
    deck.lasting = draft.lasting
    if deck not in state.decks.all():
        state.decks.others.append(deck)
    if draft.own:
        state.decks.make_own(deck)
    return deck


def open_deck(state: AppState, draft: Draft, words: str = "") -> OpenDeck:
    """Show its first sound slide."""
    deck = take_in(state, draft)
    state.workspace.show_slide(deck, deck.first_sound())
    if deck.unsaved:
        keys = f"{state.key('save')} saves them, and {state.key('index')} can drop them."
        words = f"{words} Your unsaved edits are back. {keys}".strip()
    state.say(words, "warn")
    if draft.conflict:
        deck.seen = _stamps_now(draft)
        ask(state, deck, draft.conflict, {}, partial(catch_up, state, deck))
    return deck


def stand_alone(state: AppState, source: str = "", draft: Draft | None = None) -> None:
    """Make the tab in front a slide: of its chapter if it is a lesson, or else a deck of one."""
    tab, name = state.tab, source.lower()
    if draft:
        if not state.decks.from_sources(draft.base.sources):
            # The file takes the tab, so that undo brings back what was there before.
            state.decks.others.append(deck := OpenDeck.of(draft.base))
            deck.slides[0].tab = tab
        open_deck(state, draft, state.hint.text)
        return
    if name in course.lessons() and tab.experiment.notes.title == experiments.notes(name).title:
        deck, slide = state.decks.lesson(name)
        if deck.unsaved and slide.edited:
            deck = OpenDeck.around(tab)
        else:
            slide.read = slide.kept = replace(slide.read, experiment=tab.document.opened)
            slide.tab, deck.place = tab, deck.slides.index(slide)
    else:
        deck = OpenDeck.around(tab)
    state.decks.bring_forward(deck)


def bring_back(state: AppState, resumed: Sequence[Kept], opens: tuple[str, ...]) -> bool:
    """At launch: the user's unsaved deck, and the `resumed` ones but that which the command opens.

    Returns whether the deck that was in front is back.
    """
    own = [kept for kept in drafts.unsaved() if kept.table.get("own")][:1]
    if own and not (opens and own[0].sources == opens):
        take_in(state, prepared(own[0].draft(), {}))
    back: list[OpenDeck | None] = []
    for kept in resumed:
        draft, deck = kept.draft(), None
        if kept.sources and kept.sources != opens:
            deck = take_in(state, prepared(draft, state.decks.drafts()))
        elif draft.own and not kept.sources:
            deck = state.decks.own
        if deck and deck.slides:
            deck.place = min(draft.place, len(deck.slides) - 1)
        back.append(deck if deck and deck.slides else None)
    state.decks.bring_forward(back[-1] if back and back[-1] else empty_deck())
    for deck in filter(None, reversed(back)):
        _take_tabs(state, deck)
    slide = state.decks.present.slide
    if slide and slide.plays and slide.kept.text is not None:
        state.decks.text_slide = slide
    return slide is not None


def _take_tabs(state: AppState, deck: OpenDeck) -> None:
    """Join a resumed deck's slides to the resumed tabs that show them."""
    present = deck.slides[deck.place]
    present.build(deck.built(present))
    for slide in [*deck.slides[deck.place :], *deck.slides[: deck.place]]:
        tab = state.workspace.tabs.get(slide.experiment.kind.name) if slide.experiment else None
        if not tab or state.decks.holder(tab):
            continue
        if tab.experiment == (slide.experiment and slide.experiment.with_view(tab.experiment.view)):
            slide.build(slide.kept)
            assert slide.tab
            tab.take_over(slide.tab)
            slide.tab = tab


def ask(
    state: AppState,
    deck: OpenDeck,
    conflict: Conflict,
    answers: Answers,
    then: Callable[[Answers], None],
) -> None:
    def choice(label: str, detail: str, answer: Answer) -> Option:
        detail = " ".join(detail[:300].split())
        whole = detail if len(detail) > 50 else ""
        return Option(label, detail, partial(then, {**answers, conflict: answer}), whole)

    choices = [
        choice("Keep mine", conflict.ours, "ours"),
        choice("Take the file's", conflict.theirs, "theirs"),
    ]
    if conflict.has_two and not deck.is_single:
        choices.insert(0, choice("Keep both", "as two slides", "both"))
    later = partial(state.say, f"Both are kept. {state.key('save')} asks again.", "warn")
    choices.append(Option("Decide later", "nothing changes, here or in the file", later))
    state.ask(Menu(f"Changed here and in the file: {conflict.subject}", choices))


def look_at_files(state: AppState) -> None:
    deck = state.decks.present
    if deck.chapter or state.dialog or "files" in state.tasks or not deck.seen:
        return
    draft, seen = deck.draft(), deck.seen

    def look() -> _News | None:
        return _reread(draft, {}) if any(stamp.changed() for stamp in seen) else None

    state.tasks.start("files", look, partial(_follow, state, deck, draft, {}))


def catch_up(state: AppState, deck: OpenDeck, answers: Answers) -> None:
    draft = deck.draft()
    state.work(partial(_reread, draft, answers), partial(_follow, state, deck, draft, answers))


def _stamps_now(draft: Draft) -> tuple[Stamp, ...]:
    return tuple(Stamp.of(stamp.path) for stamp in draft.base.stamps)


def _reread(draft: Draft, answers: Answers) -> _News:
    stamps = _stamps_now(draft)
    try:
        theirs = reading.read_again(draft.base)
    except InputError as error:
        return stamps, error
    return theirs.stamps, drafts.caught_up(draft, theirs, answers)


def _follow(
    state: AppState, deck: OpenDeck, before: Draft, answers: Answers, news: _News | None
) -> None:
    if news is None or state.dialog or deck.base is not before.base:
        return
    if deck.draft().ours != before.ours:
        return  # The next look merges the newer edits.
    deck.seen, draft = news
    if isinstance(draft, InputError):
        state.say(f"The deck stays as it was. {draft}", "bad")
        return
    if draft.conflict:
        ask(state, deck, draft.conflict, answers, partial(catch_up, state, deck))
        return
    shown = deck.slide if deck is state.decks.present and state.decks.shows(state.tab) else None
    if shown and (fresh := draft.ours.by_key.get(shown.kept.key)) and fresh.error:
        # The slide on screen stays there while a slip in its file is mended.
        state.say(f"The deck stays as it was. {fresh.error}", "bad")
        return
    broken = deck.broken_words()
    deck.take(draft)
    state.workspace.show_again(deck, shown is not None)
    if deck.broken_words() not in ("", broken):
        state.say(deck.broken_words(), "bad")
    elif draft.ours != before.ours:
        stay = " Your unsaved edits stay." if deck.unsaved else ""
        state.say(f"{deck.label} has changed on disk, and was read again.{stay}", "warn")


def look_ahead(state: AppState) -> None:
    """Once the present slide is computed, start on the next."""
    if state.session.busy or state.working or "ahead" in state.tasks:
        return
    onward = (pair for pair in state.decks.onward(1) if pair[1].plays and pair[1].kept.text is None)
    deck, slide = next(onward, (None, None))
    if deck and slide and slide is not state.decks.ahead:

        def take(built: Slide) -> None:
            slide.build(built)
            state.decks.ahead = slide if slide.tab else None

        state.tasks.start("ahead", partial(deck.made_ready, slide), take)
