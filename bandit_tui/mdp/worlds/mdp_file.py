from typing import Literal, NamedTuple

from bandit_tui.components import FromCsv
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import World, action_key
from bandit_tui.params import param


class ModelFile(NamedTuple):
    model: Mdp
    states: list[str]
    actions: list[str]
    notes: list[str]


class MdpFile(FromCsv, World, name="mdp-file"):
    """Your own model, from a JSON, .npz or CSV file.

    It holds transitions[s][a][s'], and rewards[s][a] or rewards[s][a][s']. It may also hold start,
    terminal, and the names of its states and actions. A CSV file has the columns state, action,
    next_state, probability and reward.
    """

    path: str = param("", help="A JSON, .npz or CSV file with transitions and rewards")
    order: Literal["auto", "state-first", "action-first"] = param(
        "auto", help="Whether transitions are [s][a][s'] or, as in pymdptoolbox, [a][s][s']"
    )

    @property
    def contents(self) -> ModelFile:
        contents: ModelFile = self.data
        return contents

    def build(self) -> Mdp:
        return self.contents.model

    def caveats(self) -> list[str]:
        return self.contents.notes + action_key(self.contents.actions)

    def state_name(self, state: int) -> str:
        return self.contents.states[state]

    def action_name(self, action: int) -> str:
        return self.contents.actions[action]
