"""Adding, changing and removing a slide's claims, by choosing from lists."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from bandit_tui.errors import InputError, quoted
from bandit_tui.experiments.claims import Claim
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import Table
from bandit_tui.params import show
from bandit_tui.ui.dialogs import Choice, Menu, Prompt
from bandit_tui.ui.slide_words import as_it_stands
from bandit_tui.ui.state import AppState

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


def _refuse(typed: str) -> None:
    raise InputError(f"nothing in this list matches {quoted(typed)}")


def add_claim(state: AppState, back: Callable[[], None]) -> None:
    index = len(as_it_stands(state.tab).claims)
    _Draft(state, index, back, {"agent": state.tab.selected + 1}).ask_agent()


def change_claim(state: AppState, index: int, back: Callable[[], None]) -> None:
    claim = as_it_stands(state.tab).claims[index]
    draft = _Draft(state, index, back, claim.values())
    choices = [
        Choice("Reword it", "", partial(draft.ask_text, claim.text)),
        Choice("Change what it compares", "", draft.ask_agent),
        Choice("Remove it", "", partial(_remove, state, index, back)),
    ]
    state.ask(Menu(f"Claim {index + 1}", choices, _refuse))


def _remove(state: AppState, index: int, back: Callable[[], None]) -> None:
    old, gone = as_it_stands(state.tab), index + 1
    claims = old.claims[:index] + old.claims[index + 1 :]
    # The exercise names claims by number, and the later ones move up.
    drops = [number - 1 if number > gone else number for number in old.plan.drops if number != gone]
    plan = replace(old.plan, drops=tuple(drops))
    state.change(lambda: replace(old, claims=claims, plan=plan), back)


@dataclass
class _Draft:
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

        choices = [Choice(label, "", partial(pick, label)) for label in options]
        values, present = list(options.values()), self.values.get(key)
        cursor = values.index(present) if present in values else 0
        self.state.ask(Menu(title, choices, _refuse, cursor=cursor))

    def ask_agent(self) -> None:
        labels = self.experiment.labels
        if len(labels) < 2:
            raise InputError("a claim compares agents; add a second one first")
        numbers: dict[str, object] = {label: number for number, label in enumerate(labels, 1)}
        self._choose("Which agent is it about?", "agent", numbers, self._ask_measure)

    def _ask_measure(self, agent: str) -> None:
        measures: dict[str, object] = {name: name for name in self.experiment.kind.measures}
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
            tab.written_for[claim] = tab.experiment
            self.back()

        self.state.change(lambda: replace(old, claims=claims), finish)
