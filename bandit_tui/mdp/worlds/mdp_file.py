from bandit_tui.components import FromFile
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.world import World
from bandit_tui.params import param


class MdpFile(FromFile, World, name="mdp-file"):
    """Your own model, from a JSON or .npz file.

    It holds transitions[s][a][s'], rewards[s][a] or rewards[s][a][s'], and optionally start.
    """

    path: str = param("", help="A JSON or .npz file with transitions, rewards and start")

    def build(self) -> Mdp:
        model: Mdp = self.data
        return model
