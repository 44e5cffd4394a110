"""Editing a slide's words, and putting its claims together by choosing from lists."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial

from bandit_tui.errors import InputError, quoted
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.lesson import Claim, TryPlan
from bandit_tui.experiments.serialize import Table
from bandit_tui.params import show
from bandit_tui.ui.actions import action
from bandit_tui.ui.dialogs import Menu, Option, Prompt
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
# How a sentence says that each measure is above, below or near another agent's.
_PHRASES = {
    "reward": ("earns more than", "earns less than", "earns about as much as"),
    "optimal": (
        "pulls the best arm more often than",
        "pulls the best arm less often than",
        "pulls the best arm about as often as",
    ),
    "regret": ("has more regret than", "has less regret than", "has about as much regret as"),
    "samples": (
        "takes more samples than",
        "takes fewer samples than",
        "takes about as many samples as",
    ),
    "gathered": (
        "gathers more reward than",
        "gathers less reward than",
        "gathers about as much reward as",
    ),
    "episode_return": (
        "earns more in an episode than",
        "earns less in an episode than",
        "earns about as much in an episode as",
    ),
}
_DIRECTIONS = Claim.params["direction"].choices


def _edit_text(state: AppState, slide: OpenSlide, cursor: int = 0) -> None:
    def put(key: str, typed: str) -> None:
        table = {k: v for k, v in (slide.kept.table or {}).items() if k.lower() != key}
        if typed.strip() != str(slide.kept.get(key) or "").strip():
            words = {key: typed.strip("\n")} if typed.strip() or key == "text" else {}
            slide.reword(words | table if key == "title" else table | words)
        _edit_text(state, slide, 1 if key == "title" else 2)

    def choice(key: str, about: str) -> Option:
        text = str(slide.kept.get(key) or "")
        prompt = Prompt(key.capitalize(), partial(put, key), text, about, paragraph=key == "text")
        return Option(key.capitalize(), _in_short(text), partial(state.ask, prompt), about)

    markdown = "Markdown: # heading, - list, **bold**, > quote. Ctrl+N starts a new line."
    choices = [choice("title", "It heads the slide."), choice("text", markdown)]
    choices.append(Option("Done", "", lambda: None, "With no title or text, the screen is blank."))
    state.ask(Menu("The slide's words", choices, _refuse, cursor=cursor))


def edit_words(state: AppState, cursor: int = 0) -> None:
    if state.decks.text_slide:
        _edit_text(state, state.decks.text_slide)
        return
    experiment = as_it_stands(state.tab)
    notes = asdict(experiment.notes)
    choices = [
        Option(
            key.capitalize(), _in_short(notes[key]), partial(_ask, state, key, notes[key]), about
        )
        for key, about in _ABOUT.items()
    ]
    back = partial(edit_words, state, len(choices))
    for index, claim in enumerate(experiment.claims):
        pick = partial(change_claim, state, index, back)
        about = "Reword it, change what it compares, or remove it."
        choices.append(Option(f"Claim {index + 1}", _in_short(claim.text), pick, about))
    add = partial(add_claim, state, back)
    choices.append(Option("Add a claim", "", add, "The results then say whether it holds."))
    choices.append(Option("Done", "", lambda: None, "Undo takes back one change at a time."))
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
            tab.progress.written_for[text] = tab.experiment
            tab.progress.taken.clear()
        if key == "question" and text and notes != old.notes:
            tab.progress.played = False
            tab.playback.seek(0)
        state.say("")
        edit_words(state, list(_ABOUT).index(key))

    state.change(build, finish)


def _no_match(typed: str) -> None:
    raise InputError(f"nothing in this list matches {quoted(typed)}")


def add_claim(state: AppState, back: Callable[[], None]) -> None:
    index = len(as_it_stands(state.tab).claims)
    _ClaimDraft(state, index, back, {"agent": state.tab.selected + 1}).ask_agent()


def change_claim(state: AppState, index: int, back: Callable[[], None]) -> None:
    claim = as_it_stands(state.tab).claims[index]
    draft = _ClaimDraft(state, index, back, claim.values())
    choices = [
        Option("Reword it", "", partial(draft.ask_text, claim.text)),
        Option("Change what it compares", "", draft.ask_agent),
        Option("Remove it", "", partial(_remove_claim, state, index, back)),
    ]
    state.ask(Menu(f"Claim {index + 1}", choices, _no_match))


def _remove_claim(state: AppState, index: int, back: Callable[[], None]) -> None:
    old, gone = as_it_stands(state.tab), index + 1
    claims = old.claims[:index] + old.claims[index + 1 :]
    # The exercise names claims by number, and the later ones move up.
    drops = [number - 1 if number > gone else number for number in old.plan.drops if number != gone]
    plan = replace(old.plan, drops=tuple(drops))
    state.change(lambda: replace(old, claims=claims, plan=plan), back)


@dataclass
class _ClaimDraft:
    """A claim that is being put together, one question after another."""

    state: AppState
    index: int
    back: Callable[[], None]
    values: Table = field(default_factory=dict)

    @property
    def experiment(self) -> Experiment:
        return as_it_stands(self.state.tab)

    def _choose(
        self, title: str, key: str, options: dict[str, object], then: Callable[[str], None]
    ) -> None:
        """`options` are values by their labels, and `then` is given the chosen label."""

        def pick(label: str) -> None:
            self.values[key] = options[label]
            then(label)

        choices = [Option(label, "", partial(pick, label)) for label in options]
        values, present = list(options.values()), self.values.get(key)
        cursor = values.index(present) if present in values else 0
        self.state.ask(Menu(title, choices, _no_match, cursor=cursor))

    def ask_agent(self) -> None:
        labels = self.experiment.labels
        if len(labels) < 2:
            raise InputError("a claim compares agents; add a second one first")
        numbers: dict[str, object] = {label: number for number, label in enumerate(labels, 1)}
        self._choose("Which agent is it about?", "agent", numbers, self._ask_measure)

    def _ask_measure(self, agent: str) -> None:
        measures: dict[str, object] = {name: name for name in self.experiment.kind.claimable}
        then = partial(self._ask_direction, agent)
        self._choose("What is compared?", "measure", measures, then)

    def _ask_direction(self, agent: str, measure: str) -> None:
        plain = tuple(f"has its {measure} {direction} that of" for direction in _DIRECTIONS)
        phrases: dict[str, object] = dict(
            zip(_PHRASES.get(measure, plain), _DIRECTIONS, strict=True)
        )
        self._choose(f"{agent} …", "direction", phrases, partial(self._ask_rivals, agent))

    def _ask_rivals(self, agent: str, phrase: str) -> None:
        labels = self.experiment.labels
        others = {label: number for number, label in enumerate(labels, 1) if label != agent}
        rivals: dict[str, object] = {label: [number] for label, number in others.items()}
        if len(others) > 1:
            rivals["each of the others"] = list(others.values())
        self.values.pop("explains", None)
        start = f"{agent} {phrase}"
        self._choose(f"{start} …", "than", rivals, lambda who: self._ask_within(f"{start} {who}."))

    def _ask_within(self, text: str) -> None:
        if self.values["direction"] != "near":
            self.ask_text(text)
            return
        spec = replace(Claim.params["within"], above=0)

        def accept(typed: str) -> None:
            self.values["within"] = spec.read(typed)
            self.ask_text(text)

        unit = "as a share from 0 to 1" if self.values["measure"] == "optimal" else "in its units"
        about = f"The largest gap in the measure that still counts as near, {unit}."
        start = show(self.values.get("within") or 0.05)
        self.state.ask(Prompt("How near?", accept, start, about, spec.read))

    def ask_text(self, text: str) -> None:
        about = "Enter keeps these words. Type to replace them."
        self.state.ask(Prompt("The claim in words", self._put, text, about))

    def _put(self, text: str) -> None:
        tab, old = self.state.tab, self.experiment
        self.values["text"] = " ".join(text.split())
        claim = Claim(**self.values)
        claims = (*old.claims[: self.index], claim, *old.claims[self.index + 1 :])

        def finish() -> None:
            tab.progress.written_for[claim] = tab.experiment
            self.back()

        self.state.change(lambda: replace(old, claims=claims), finish)
