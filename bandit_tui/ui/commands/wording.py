"""Presenting a slide, and editing its words."""

from dataclasses import asdict, replace
from functools import partial

from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.try_plan import TryPlan
from bandit_tui.ui.actions import action
from bandit_tui.ui.commands import claiming
from bandit_tui.ui.dialogs import Choice, Menu, Prompt
from bandit_tui.ui.open_decks import OpenSlide
from bandit_tui.ui.slide_words import as_it_stands
from bandit_tui.ui.state import AppState

_ABOUT = {
    "title": "It stands in the top bar and in a deck's index.",
    "question": "The slide opens paused on it, and keeps its answers until it has played.",
    "caption": "What the audience should take from the screen.",
    "exercise": "Something to try. It stays under the caption.",
    "source": "Where the experiment comes from, such as a book's figure.",
}
_PARAGRAPHS = ("question", "caption", "exercise")


@action("present", "P", "Present, or show panes", instant=True)
def present(state: AppState) -> None:
    state.presenting = not state.presenting
    state.say("")


def _edit_text(state: AppState, slide: OpenSlide, cursor: int = 0) -> None:
    def put(key: str, typed: str) -> None:
        table = {k: v for k, v in (slide.kept.table or {}).items() if k.lower() != key}
        if typed.strip() != str(slide.kept.get(key) or "").strip():
            words = {key: typed.strip("\n")} if typed.strip() or key == "text" else {}
            slide.reword(words | table if key == "title" else table | words)
        _edit_text(state, slide, 1 if key == "title" else 2)

    def choice(key: str, about: str) -> Choice:
        text = str(slide.kept.get(key) or "")
        prompt = Prompt(key.capitalize(), partial(put, key), text, about, paragraph=key == "text")
        return Choice(key.capitalize(), _in_short(text), partial(state.ask, prompt), about)

    markdown = "Markdown: # heading, - list, **bold**, > quote. Ctrl+N starts a new line."
    choices = [choice("title", "It heads the slide."), choice("text", markdown)]
    choices.append(Choice("Done", "", lambda: None, "With no title or text, the screen is blank."))
    state.ask(Menu("The slide's words", choices, _refuse, cursor=cursor))


def edit_words(state: AppState, cursor: int = 0) -> None:
    if state.decks.text_slide:
        _edit_text(state, state.decks.text_slide)
        return
    experiment = as_it_stands(state.tab)
    notes = asdict(experiment.notes)
    choices = [
        Choice(
            key.capitalize(), _in_short(notes[key]), partial(_ask, state, key, notes[key]), about
        )
        for key, about in _ABOUT.items()
    ]
    back = partial(edit_words, state, len(choices))
    for index, claim in enumerate(experiment.claims):
        pick = partial(claiming.change_claim, state, index, back)
        about = "Reword it, change what it compares, or remove it."
        choices.append(Choice(f"Claim {index + 1}", _in_short(claim.text), pick, about))
    add = partial(claiming.add_claim, state, back)
    choices.append(Choice("Add a claim", "", add, "The results then say whether it holds."))
    choices.append(Choice("Done", "", lambda: None, "Undo takes back one change at a time."))
    state.ask(Menu("The slide's words", choices, _refuse, cursor=cursor))


def _refuse(typed: str) -> None:
    raise InputError("first pick what to edit, such as the caption; then type its words")


action("words", "E", "Edit the slide's words")(edit_words)


def _in_short(text: str) -> str:
    return " ".join(text[:200].split()) or "(none)"


def _ask(state: AppState, key: str, text: str) -> None:
    about = f"{_ABOUT[key]} Type to replace it, or use the arrows to edit it."
    if key in _PARAGRAPHS:
        about += " Ctrl+N starts a new line."
    accept = partial(_put, state, key)
    state.ask(Prompt(key.capitalize(), accept, text, about, paragraph=key in _PARAGRAPHS))


def _put(state: AppState, key: str, typed: str) -> None:
    tab, text = state.tab, typed.strip()
    old = as_it_stands(tab)
    notes = replace(old.notes, **{key: text})

    def build() -> Experiment:
        if key == "exercise" and notes != old.notes:
            # What it knew of the old exercise says nothing of the new one.
            return replace(old, notes=notes, plan=TryPlan())
        return replace(old, notes=notes)

    def finish() -> None:
        if key == "caption":
            # Accepting a caption, even unchanged, vouches for it as things stand.
            tab.written_for[text] = tab.experiment
            tab.taken.clear()
        if key == "question" and text and notes != old.notes:
            tab.played = False
            tab.playback.seek(0)
        state.say("")
        edit_words(state, list(_ABOUT).index(key))

    state.change(build, finish)
