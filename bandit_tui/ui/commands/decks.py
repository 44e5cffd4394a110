"""Moving through a deck, its index, and building a deck of one's own."""

from dataclasses import replace
from functools import partial

from bandit_tui.decks import reading
from bandit_tui.decks.model import MAX_SLIDES, Slide, new_key
from bandit_tui.errors import InputError
from bandit_tui.experiments.serialize import from_table
from bandit_tui.ui import deck_files
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands.saving import save_deck, size
from bandit_tui.ui.commands.tabs import go_to, play
from bandit_tui.ui.commands.wording import edit_words
from bandit_tui.ui.dialogs import Index, Menu, Option, Prompt
from bandit_tui.ui.open_decks import OpenDeck, OpenSlide, empty_deck
from bandit_tui.ui.slide_words import for_saving
from bandit_tui.ui.state import AppState


def turn(state: AppState, direction: int) -> None:
    present = state.decks.present
    skipped: list[str] = []
    for deck, slide in state.decks.onward(direction):
        if slide.plays:
            go_to(state, deck, slide, " ".join(skipped))
            return
        skipped.append(f"Skipped slide {deck.slides.index(slide) + 1}: {slide.kept.error}.")
    if present.slide and present.slide.plays and not state.decks.shows(state.tab):
        go_to(state, present, present.slide)
    elif present.is_single:
        state.say(f"This is the only slide. {state.key('open')} opens the lessons.")
    else:
        end = "last" if direction > 0 else "first"
        words = f"This is the {end} slide. {state.key('index')} lists them all."
        state.say(" ".join([*skipped, words]), "warn" if skipped else "muted")


action("next-lesson", "n", "Next slide", brief="next", rank=3)(partial(turn, direction=1))
action("last-lesson", "N", "Previous slide")(partial(turn, direction=-1))


def _insert(deck: OpenDeck, slide: Slide, place: int) -> OpenSlide:
    if len(deck.slides) >= MAX_SLIDES:
        raise InputError(f"a deck takes at most {MAX_SLIDES} slides; save it and start another")
    added = OpenSlide(slide)
    deck.arrange([*deck.slides[:place], added, *deck.slides[place:]])
    return added


@action("add-slide", "A", "Add screen to my deck", brief="add slide", rank=6)
def add_screen(state: AppState) -> None:
    own, tab, text = state.decks.own, state.tab, state.decks.text_slide
    screen = for_saving(tab)
    deck, held = (None, None) if text else state.decks.holder(tab) or (None, None)

    def as_slide() -> Slide:
        if text:
            return text.kept
        if deck and held and deck.base.overrides and not deck.base.alone:
            # The options of a rehearsal stay out of the new slide too.
            slide = held.on_screen()
            return slide if deck is own else reading.built(slide.unbuilt, {})
        if (
            held
            and held.now.is_lesson
            and screen == reading.built(held.read.unbuilt, {}).experiment
        ):
            return replace(held.read, experiment=screen)
        return reading.slide_of(screen)

    def add() -> None:
        _insert(own, replace(as_slide(), key=new_key()), len(own.slides))
        state.decks.just_added = True
        keys = f"{state.key('index')} shows the deck, and {state.key('save')} saves it."
        if not text and screen.points != tab.document.opened.points:
            keys += f" There, {state.key('words')} fits its words to your edits."
        state.say(f"Added as slide {len(own.slides)} of {own.label}. {keys}", "good")

    def update(slide: OpenSlide) -> None:
        tab.settle_on(screen)
        slide.kept = slide.now
        state.say("This slide opens on this screen.", "good")

    def add_and_revert(slide: OpenSlide) -> None:
        add()
        tab.mark()
        tab.start_on(slide.kept.experiment or tab.document.opened)

    if held and deck is own:
        choices = [
            Option("Update this slide", "so that it opens on this screen", partial(update, held)),
            Option(
                "Add a new slide", "and leave this one as it was", partial(add_and_revert, held)
            ),
        ]
        state.ask(Menu("This is a slide of your deck", choices))
    else:
        add()


def _add_new(state: AppState, deck: OpenDeck, is_text: bool) -> None:
    """After the slide on screen, or else at the end."""
    slide = Slide(table={"text": ""})
    if not is_text:
        slide = reading.slide_of(from_table({"agents": ["epsilon-greedy"]}))
    place = deck.place + 1 if deck is state.decks.present else len(deck.slides)
    state.workspace.show_slide(deck, _insert(deck, slide, place))
    if is_text:
        state.say("")
        edit_words(state)
    else:
        state.say(f"{state.key('add')} adds agents, and {state.key('words')} gives it words.")


def _retitle(state: AppState, deck: OpenDeck) -> None:
    def accept(typed: str) -> None:
        if not typed.strip():
            raise InputError("type a title")
        deck.title = " ".join(typed.split())
        show_index(state, deck)

    state.ask(Prompt("The deck's title", accept, deck.title))


def _drop_edits(state: AppState, deck: OpenDeck) -> None:
    def drop() -> None:
        draft, was_shown = deck.draft(), state.decks.shows(state.tab)
        deck.take(draft._replace(ours=draft.base))
        state.workspace.show_again(deck, was_shown)
        deck_files.catch_up(state, deck, {})
        state.say("The deck is as its file has it.")

    keep = Option("Keep them", "", partial(show_index, state, deck))
    state.ask(Menu("Drop the unsaved edits?", [keep, Option("Drop them", "", drop)]))


@action("index", "T", "Index of the slides", brief="slides", rank=5)
def index(state: AppState) -> None:
    if state.decks.just_added:
        show_index(state, state.decks.own, len(state.decks.own.slides) - 1)
    else:
        show_index(state, state.decks.present)


def _row(state: AppState, deck: OpenDeck, number: int, slide: OpenSlide) -> Option:
    mark = "▶" if deck is state.decks.present and slide is deck.slide else " "
    label, pick = f"{mark} {number:>2} {slide.title}", partial(go_to, state, deck, slide)
    if error := slide.kept.error:
        return Option(label, f"broken: {error}", pick, error, "bad")
    if slide.now.text is not None:
        detail = "text"
    elif slide.experiment is None or slide.read.is_lesson:
        detail = "lesson"
    else:
        detail = ", ".join(slide.experiment.labels)
    if slide.edited or (deck.base.sources and slide.now not in deck.base.slides):
        detail = f"{'unsaved' if deck.lasting else 'edited'}; {detail}"
    return Option(label, detail, pick)


def _offers(state: AppState, deck: OpenDeck) -> list[Option]:
    """The rows under the slides."""
    own, present, offers = state.decks.own, state.decks.present, []

    def take_as_own(chosen: OpenDeck) -> None:
        state.decks.make_own(chosen)
        state.say(f"{state.key('add-slide')} adds screens to {chosen.label}.", "good")

    if len(deck.slides) > 1 or deck is own:
        offers.append(Option("Play from the start", "", partial(play, state, deck)))
        offers.append(Option("Save this deck…", "", partial(save_deck, state, deck)))
    target = own if deck.chapter or deck.base.alone else deck
    to = "" if target is deck else f", in {own.label}"
    add = partial(_add_new, state, target)
    offers.append(Option("Add a text slide", f"in Markdown{to}", partial(add, is_text=True)))
    offers.append(
        Option("Add a blank slide", f"a fresh experiment{to}", partial(add, is_text=False))
    )
    if target is deck:
        offers.append(Option("Change the deck's title", "", partial(_retitle, state, deck)))
    if deck.unsaved and deck.base.sources:
        offers.append(Option("Drop the unsaved edits…", "", partial(_drop_edits, state, deck)))
    if target is deck and deck is not own and deck.base.own_file:
        about = f"so that {state.key('add-slide')} adds to it"
        offers.append(Option("Make this my deck", about, partial(take_as_own, deck)))
    if deck is own and not own.unsaved:
        offers.append(Option("Start a new deck", "", partial(take_as_own, empty_deck())))
    other = present if deck is own else own
    if other is not deck and other.slides:
        offers.append(Option(f"Show {other.label}", size(other), partial(show_index, state, other)))
    return offers


def show_index(state: AppState, deck: OpenDeck, cursor: int | None = None) -> None:
    def move(row: int, by: int) -> None:
        slides, to = list(deck.slides), row + by
        if row < len(slides) and 0 <= to < len(slides):
            slides.insert(to, slides.pop(row))
            deck.arrange(slides)
            show_index(state, deck, to)

    def remove(row: int) -> None:
        if row >= len(deck.slides):
            return
        if len(deck.slides) == 1 and deck is not state.decks.own:
            state.dialog_error = "A deck needs one slide."
            return
        slide, was_shown = deck.slides[row], state.decks.shows(state.tab)
        deck.removed.append((row, slide))
        deck.arrange([other for other in deck.slides if other is not slide])
        if slide is state.decks.text_slide:
            state.decks.text_slide = None
        state.workspace.show_again(deck, was_shown)
        show_index(state, deck, max(0, min(row, len(deck.slides) - 1)))

    def put_back() -> None:
        if deck.removed:
            row, slide = deck.removed.pop()
            deck.arrange([*deck.slides[:row], slide, *deck.slides[row:]])
            show_index(state, deck, deck.slides.index(slide))

    rows = [_row(state, deck, number, slide) for number, slide in enumerate(deck.slides, 1)]
    about = "← and → move a slide up and down, d removes it, and u puts it back. "
    about += f"Outside this list, {state.key('add-slide')} adds the screen to your own deck, "
    about += f"and {state.key('words')} edits a slide's title and caption."
    state.ask(
        Index(
            f"{deck.label} ({size(deck)})",
            rows + _offers(state, deck),
            about=about,
            slides=len(rows),
            cursor=deck.place if cursor is None else cursor,
            move=move,
            remove=remove,
            put_back=put_back,
            save=partial(save_deck, state, deck),
        )
    )


def announce_broken(state: AppState, deck: OpenDeck) -> None:
    """Open the index on the first broken slide, if there is one and nothing else is being asked."""
    broken = [row for row, slide in enumerate(deck.slides) if not slide.plays]
    if broken and state.dialog is None:
        show_index(state, deck, broken[0])
