"""The display for each kind of experiment."""

from bandit_tui.views.compare import CompareStage
from bandit_tui.views.mdp import MdpStage
from bandit_tui.views.pac import PacStage
from bandit_tui.views.stage import Stage

STAGES: dict[str, type[Stage]] = {"compare": CompareStage, "pac": PacStage, "mdp": MdpStage}
