from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.errors import InputError, quoted, unknown
from bandit_tui.mdp.building import Transition, from_outcomes
from bandit_tui.mdp.maze import maze_budget
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import Layout, World
from bandit_tui.params import param

# Making an environment runs its code, so only those in this part of Gymnasium are made.
_TRUSTED = "gymnasium.envs.toy_text."


class _Environment(NamedTuple):
    model: Mdp
    # A grid's letters, a row at a time.
    rows: list[str]
    arrows: str
    horizon: int
    # Small enough that a certificate means reaching the goal.
    epsilon: float = 0.1
    states: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()


class Gymnasium(World, name="gymnasium"):
    """One of Gymnasium's environments that have a transition table, such as Taxi or FrozenLake.

    It needs the extra `gym`. The default horizon is the environment's own time limit, if it has
    one. Towers and others (2024).
    """

    id: str = param("FrozenLake-v1", help="The environment's name in Gymnasium")

    def validate(self) -> None:
        if ":" in self.id:
            raise InputError(
                f"the id {quoted(self.id)} would import a module, and an experiment never runs "
                "code; give a plain id, such as FrozenLake-v1"
            )

    def build(self) -> Mdp:
        return _load(self.id).model

    @property
    def usual_horizon(self) -> int:
        return _load(self.id).horizon

    @property
    def usual_budget(self) -> int:
        return maze_budget(self.model.chain.states)

    @property
    def usual_epsilon(self) -> float:
        return _load(self.id).epsilon

    @property
    def arrows(self) -> str:
        return _load(self.id).arrows

    @property
    def cells(self) -> str:
        return "".join(_load(self.id).rows)

    def layout(self) -> Layout | None:
        rows = _load(self.id).rows
        if not rows:
            return None
        width = len(rows[0])
        return [[y * width + x for x in range(width)] for y in range(len(rows))]

    def state_name(self, state: int) -> str:
        if names := _load(self.id).states:
            return names[state]
        cell = self.cells[state : state + 1]
        return f"{state} {cell}" if cell in ("S", "G", "H", "C") else str(state)

    def action_name(self, action: int) -> str:
        names = _load(self.id).actions
        return names[action] if names else str(action)


@lru_cache(maxsize=3)
def _load(name: str) -> _Environment:
    wrapped = _make(name)
    env, horizon = wrapped.unwrapped, wrapped.spec.max_episode_steps or 100
    if not hasattr(env, "P"):
        raise InputError(f"{name} has no transition table; try FrozenLake-v1")
    model = _model(env)
    if name.startswith("FrozenLake"):
        rows = [row.tobytes().decode() for row in env.desc]
        return _Environment(model, rows, "←↓→↑", horizon)
    if name.startswith("CliffWalking"):
        rows = ["." * 12] * 3 + ["SCCCCCCCCCCG"]
        return _Environment(model, rows, "↑→↓←", horizon if "Slippery" in name else 30, 0.002)
    if name.startswith("Taxi"):
        states = tuple(_taxi_name(*env.decode(state)) for state in range(model.chain.states))
        actions = ("south", "north", "east", "west", "pick up", "drop off")
        return _Environment(model, [], "↓↑→←PD", horizon, 0.002, states, actions)
    return _Environment(model, [], "", horizon)


def _taxi_name(row: int, column: int, passenger: int, destination: int) -> str:
    """Where the taxi is, then the passenger's journey between the stops R, G, Y and B."""
    origin = ("R", "G", "Y", "B", "taxi")[passenger]
    return f"({row},{column}) {origin} to {'RGYB'[destination]}"


def _make(name: str) -> Any:
    try:
        import gymnasium
    except ImportError:
        raise InputError(
            "this world needs Gymnasium; install it with: pip install gymnasium"
        ) from None
    specs = gymnasium.registry
    trusted = [key for key, spec in specs.items() if str(spec.entry_point).startswith(_TRUSTED)]
    if name in trusted:
        return gymnasium.make(specs[name])
    if name in specs:
        raise InputError(
            f"{name} is not one of Gymnasium's own environments with a transition table; "
            "try FrozenLake-v1, or save its table for mdp-file"
        )
    raise unknown("id", name, trusted)


def _model(env: Any) -> Mdp:
    """P[s][a] lists (chance, next state, reward, whether the episode ends)."""
    states, actions = len(env.P), len(env.P[0])
    table: list[list[list[Transition]]] = [[[] for _ in range(actions)] for _ in range(states)]
    terminal = np.zeros(states, bool)
    for state, action in np.ndindex(states, actions):
        for chance, next_state, reward, ends in env.P[state][action]:
            table[state][action].append(Transition(chance, int(next_state), reward))
            if ends and chance > 0:
                terminal[next_state] = True
    return from_outcomes(table, env.initial_state_distrib, terminal)
