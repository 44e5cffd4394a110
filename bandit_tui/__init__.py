"""A terminal lab for exploration in reinforcement learning."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from bandit_tui.api.results import AgentResult, DeckResult, Result
    from bandit_tui.api.running import run
    from bandit_tui.bandits.agent import Agent
    from bandit_tui.bandits.memory import Memory
    from bandit_tui.bandits.problem import Bandit, ContextualBandit
    from bandit_tui.bandits.rewards import Bounded, Normal
    from bandit_tui.errors import BugError, InputError
    from bandit_tui.experiments.stats import Estimate
    from bandit_tui.mdp.building import make_mdp
    from bandit_tui.mdp.learner import Learner
    from bandit_tui.mdp.memory import Step, WalkMemory
    from bandit_tui.mdp.world import World
    from bandit_tui.pac.method import Method
    from bandit_tui.pac.search import Search
    from bandit_tui.pac.why import Why
    from bandit_tui.params import param

__all__ = [
    "Agent",
    "AgentResult",
    "Bandit",
    "Bounded",
    "BugError",
    "ContextualBandit",
    "DeckResult",
    "Estimate",
    "InputError",
    "Learner",
    "Memory",
    "Method",
    "Normal",
    "Result",
    "Search",
    "Step",
    "WalkMemory",
    "Why",
    "World",
    "make_mdp",
    "param",
    "run",
]
_HOMES = {
    "Agent": "bandits.agent",
    "AgentResult": "api.results",
    "Bandit": "bandits.problem",
    "Bounded": "bandits.rewards",
    "BugError": "errors",
    "ContextualBandit": "bandits.problem",
    "DeckResult": "api.results",
    "Estimate": "experiments.stats",
    "InputError": "errors",
    "Learner": "mdp.learner",
    "Memory": "bandits.memory",
    "Method": "pac.method",
    "Normal": "bandits.rewards",
    "Result": "api.results",
    "Search": "pac.search",
    "Step": "mdp.memory",
    "WalkMemory": "mdp.memory",
    "Why": "pac.why",
    "World": "mdp.world",
    "make_mdp": "mdp.building",
    "param": "params",
    "run": "api.running",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that the command can limit numpy's threads before importing it.
    if name not in _HOMES:
        raise AttributeError(f"module 'bandit_tui' has no attribute {name!r}")
    # The built-in classes take their names before a user's class can.
    import_module("bandit_tui.experiments.catalog")
    return getattr(import_module(f"bandit_tui.{_HOMES[name]}"), name)
