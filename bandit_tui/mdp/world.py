"""What every world provides."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from typing import ClassVar

from bandit_tui.arrays import Floats
from bandit_tui.bandits.guards import fault
from bandit_tui.components import Component
from bandit_tui.errors import InputError, explain
from bandit_tui.mdp.model import Mdp
from bandit_tui.names import PROBLEM_KEYS

# Rows of states, with None for a wall.
Layout = list[list[int | None]]


class World(Component):
    """A finite MDP. A subclass needs only `build`."""

    _role: ClassVar[str] = "problem"
    _reserved: ClassVar[Mapping[str, str]] = PROBLEM_KEYS
    # Whether its model is the truth, against which policies can be scored.
    known: ClassVar[bool] = True

    @abstractmethod
    def build(self) -> Mdp:
        """The model, as in `return make_mdp(transitions, rewards)`."""

    @property
    def model(self) -> Mdp:
        return _built(self)

    @property
    def in_episodes(self) -> bool:
        """Whether learners meet it in episodes, unless the experiment says otherwise."""
        return not self.model.communicates

    @property
    def usual_horizon(self) -> int:
        return 20

    @property
    def usual_epsilon(self) -> float:
        return 0.1

    @property
    def usual_budget(self) -> int:
        """Steps in which a sound learner finds a good policy."""
        return 5000

    def layout(self) -> Layout | None:
        """Where the states lie, if they form a grid."""
        return None

    @property
    def cells(self) -> str:
        """In a maze, each state's letter: S start, G goal, H hole, C cliff, and . or F floor."""
        return ""

    @property
    def arrows(self) -> str:
        """A sign for each action, if it means the same in every state."""
        return ""

    def arrow(self, state: int, action: int) -> str:
        """A sign for what the action does in that state, or "" if there is none."""
        return self.arrows[action : action + 1]

    def action_name(self, action: int) -> str:
        return str(action)

    def action_names(self) -> list[str]:
        return [self.action_name(action) for action in range(self.model.chain.actions)]

    def names(self) -> list[str]:
        return [self.state_name(state) for state in range(self.model.chain.states)]

    def state_name(self, state: int) -> str:
        return str(state)


def action_key(names: list[str]) -> list[str]:
    """A note on what the actions' numbers in a policy stand for, if they have names."""
    named = [f"{number} is {name}" for number, name in enumerate(names) if name != str(number)]
    return [f"actions: {', '.join(named)}"] if named else []


def normalised(weights: Floats) -> Floats:
    """Weights along the last axis as probabilities."""
    chances: Floats = weights / weights.sum(axis=-1, keepdims=True)
    return chances


# Outside the world itself, so that a large model is not sent to workers over and over.
@lru_cache(maxsize=3)
def _built(world: World) -> Mdp:
    if not world.is_plugin:
        return world.build()
    try:
        model: object = world.build()
    except Exception as error:
        raise InputError(explain(error)) from None
    if not isinstance(model, Mdp):
        cause = f"it must return make_mdp(transitions, rewards), not {type(model).__name__}"
        raise fault(world, cause, "build")
    _check_layout(world, model.chain.states)
    return model


def _check_layout(world: World, states: int) -> None:
    layout = world.layout()
    if layout is None:
        return
    placed = [state for row in layout for state in row if state is not None]
    if len(placed) != states or set(placed) != set(range(states)):
        raise fault(world, f"it must hold each state from 0 to {states - 1} once", "layout")
    if len({len(row) for row in layout}) > 1:
        raise fault(world, "its rows must be equally long; fill them with None", "layout")
