"""The display for each kind of experiment."""

from bandit_tui.views.compare import CompareStage
from bandit_tui.views.mdp import MdpStage
from bandit_tui.views.pac import PacStage
from bandit_tui.views.stage import Stage
from bandit_tui.views.sweep import SweepStage

STAGES: dict[str, type[Stage]] = {
    "compare": CompareStage,
    "sweep": SweepStage,
    "pac": PacStage,
    "mdp": MdpStage,
}
