from typing import ClassVar, Literal, NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.components import FromCsv
from bandit_tui.errors import InputError
from bandit_tui.mdp.building import MAX_STATES
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.model import Chain, Mdp
from bandit_tui.mdp.world import World, action_key
from bandit_tui.params import param


class Log(NamedTuple):
    seen: Experience
    model: Mdp
    steps: int
    states: list[str]
    actions: list[str]
    notes: list[str]


class MdpLog(FromCsv, World, name="mdp-log"):
    """Your own log of experience, for robust. Its true model is unknown.

    A CSV file with the columns state, action, reward and next_state, and perhaps done.
    """

    known: ClassVar[bool] = False

    path: str = param("", help="A CSV file with the columns state, action, reward, next_state")
    start: str | None = param(None, help="The state to certify; left out, the log's first")
    states: int | None = param(
        None,
        low=1,
        high=MAX_STATES,
        help="How many states exist; left out, any number may be unseen",
    )
    low: float = param(0.0, step=1, help="The lowest reward possible")
    high: float = param(1.0, step=1, help="The highest reward possible")
    behaviour: Literal["unknown", "uniform"] = param("unknown", help="The policy that made the log")
    state: str | None = param(None, help="The column of states, if its name is unusual")
    action: str | None = param(None, help="The column of actions")
    reward: str | None = param(None, help="The column of rewards")
    next_state: str | None = param(None, help="The column of next states; a blank ends an episode")
    done: str | None = param(None, help="The column that is true where an episode ends")

    def validate(self) -> None:
        if self.low >= self.high:
            raise InputError(f"low ({self.low:g}) must be below high ({self.high:g})")

    @property
    def log(self) -> Log:
        log: Log = self.data
        return log

    def caveats(self) -> list[str]:
        if self.states is None:
            scope = "the certificate allows for states that the log never saw; if you know how many"
            scope += " exist, set states"
        else:
            scope = f"the certificate assumes that there are only {self.states} states"
        return [scope, *self.log.notes, *action_key(self.log.actions)]

    def build(self) -> Mdp:
        return self.log.model

    @property
    def in_episodes(self) -> bool:
        return bool(self.model.terminal.any())

    def state_name(self, state: int) -> str:
        return self.log.states[state]

    def action_name(self, action: int) -> str:
        return self.log.actions[action]


class LoggedSteps(NamedTuple):
    """An entry for each step of a log. Rewards are from 0 to 1."""

    state: Ints
    action: Ints
    reward: Floats
    next_state: Ints


def tally(steps: LoggedSteps, states: int, actions: int) -> Experience:
    """The steps as the experience of one run, with room only for the outcomes that came."""
    pairs = steps.state * actions + steps.action
    moves, counts = np.unique(pairs * states + steps.next_state, return_counts=True)
    pair, next_state = np.divmod(moves, states)
    # The moves are sorted, so each pair's outcomes are numbered from its first.
    outcome = np.arange(len(pair)) - pair.searchsorted(pair)
    successor = np.zeros((states, actions, outcome.max() + 1), np.intp)
    seen = Experience.empty(successor.shape, 1, successor)
    state, action = np.divmod(pair, actions)
    successor[state, action, outcome] = next_state
    seen.counts[state, action, outcome, 0] = counts
    np.add.at(seen.tries.reshape(-1), pairs, 1.0)
    np.add.at(seen.earned.reshape(-1), pairs, steps.reward)
    return seen


def plain_model(seen: Experience, start: int, end: int | None, low: float, high: float) -> Mdp:
    """The frequencies and mean rewards, in which what was never tried leads nowhere."""
    models, reward = seen.estimate()
    states, actions, _ = reward.shape
    return Mdp(
        chain=Chain(models.probability[..., 0], seen.successor),
        paid=low + (high - low) * reward,
        start=np.eye(1, states, start)[0],
        terminal=np.array([state == end for state in range(states)]),
        stand_in=np.tile(np.arange(actions), (states, 1)),
        low=low,
        high=high,
    )
