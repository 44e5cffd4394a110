"""What makes an experiment a lesson: its words, its claims, and the plan of its Try line."""

from dataclasses import dataclass
from typing import Literal

from bandit_tui.components import Component
from bandit_tui.errors import InputError, unknown
from bandit_tui.params import param


class Claim(Component):
    """One agent's measure is above, below or near that of others. Agents count from 1."""

    text: str = param("", help="The claim in words")
    agent: int = param(1, low=1, help="The agent that it is about; in a sweep, its best setting")
    measure: Literal["reward", "optimal", "regret", "samples", "gathered", "episode_return"] = (
        param("reward", help="What is compared")
    )
    direction: Literal["above", "below", "near"] = param("above", help="How it compares")
    than: tuple[float, ...] = param((), low=1, help="The agents that it is compared with")
    within: float = param(0.0, low=0, help="How close is near")
    at: int | None = param(
        None, low=1, help="The step up to which it is judged; left out, the last"
    )
    explains: str | None = param(
        None,
        help="In a grid, the parameter whose share of the variation is compared with the other's",
    )

    def validate(self) -> None:
        if not self.text:
            raise InputError("it has no text")
        has_one_subject = bool(self.than) != bool(self.explains)
        whole_numbers = all(number % 1 == 0 for number in self.than)
        if not has_one_subject or not whole_numbers:
            raise InputError("give either than, a list of agent numbers, or explains")

    @property
    def agents(self) -> list[int]:
        """The indices of the entries that it speaks of, its own first."""
        return [int(number) - 1 for number in (self.agent, *self.than)]


@dataclass(frozen=True)
class Notes:
    """What makes an experiment a lesson."""

    title: str = ""
    caption: str = ""
    source: str = ""
    exercise: str = ""
    # With one, the slide opens paused on it, and holds back its answers until it has played.
    question: str = ""

    @property
    def heading(self) -> str:
        """What a list calls it before it has played, since a title can answer its question."""
        return " ".join(self.question[:200].split()) or self.title

    @property
    def cited(self) -> str:
        """The caption, with its source."""
        return f"{self.caption} From {self.source}.".strip() if self.source else self.caption


# The app's actions. A file is checked without the app, so a test holds this list to its table.
ACTION_NAMES = """
    add add-slide back colours columns command compare delete differences down draw-maze end export
    faster fit game help hide index inspect last-lesson last-pane less log-axis marker mdp
    metric more new-seed next-lesson next-pane open open-run pac palette play present problem
    quit reload restart save scrub scrub-back settle slower start step step-back steps-all
    steps-in steps-out sweep theme to-compare to-sweep type undo up verdict words zoom
""".split()  # noqa: SIM905


def _as_given(raw: object) -> object:
    """A value is checked later, by the parameter that it is meant for."""
    if isinstance(raw, list | tuple):
        return tuple(_as_given(item) for item in raw)
    if not isinstance(raw, str | int | float):
        raise InputError("to must be a number, true or false, text, or a list of numbers")
    return raw


class TryStep(Component):
    """One thing that an exercise asks for: an edit, an action, or selecting an agent."""

    set: str | None = param(
        None, help="The key to edit: a setting, problem.KEY, or with `agent` that agent's"
    )
    agent: int | None = param(None, low=1, help="The agent whose key it is, counted from 1")
    to: str | None = param(None, parse=_as_given, help="The value that it is to have")
    or_more: bool = param(False, help="Any higher value counts too")
    or_less: bool = param(False, help="Any lower value counts too")
    action: str | None = param(None, help="The name of an action, such as inspect or metric")
    times: int = param(1, low=1, high=100, help="How often the action is to be taken")
    select: int | None = param(None, low=1, help="The agent to select, counted from 1")

    def validate(self) -> None:
        if sum(bool(asked) for asked in (self.set, self.action, self.select)) != 1:
            raise InputError("give one of set, action and select")
        if self.action and self.action not in ACTION_NAMES:
            raise unknown("action", self.action, ACTION_NAMES)
        if bool(self.set) != (self.to is not None):
            raise InputError("set and to go together, as in {set = 'steps', to = 50}")


@dataclass(frozen=True)
class TryPlan:
    """With no steps, nothing is known of the exercise, and it is never counted as done."""

    steps: tuple[TryStep, ...] = ()
    # What takes the caption's place once every step is done.
    caption: str = ""
    # The numbers, from 1, of the claims that stop applying then, and the claims that take over.
    drops: tuple[int, ...] = ()
    claims: tuple[Claim, ...] = ()
