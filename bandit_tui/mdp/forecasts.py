"""Rough seconds on one core, from which default runs follow. Each is good to a factor of two."""

import math

from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.world import World


def steps(setting: Setting, runs: int) -> float:
    """Of taking every step of the budget, in runs that go together."""
    return setting.goal.budget * (25e-6 + runs * (0.1e-6 + 0.02e-6 * setting.actions))


def draw(numbers: float) -> float:
    """Of random transitions."""
    return 100e-6 + 18e-9 * numbers


def backward(world: World, setting: Setting, numbers: float) -> float:
    """One T-step plan in models that have so many numbers in all."""
    return (setting.objective.horizon or world.usual_horizon) * (12e-6 + 0.9e-9 * numbers)


def plan(world: World, setting: Setting, runs: int, numbers: float) -> float:
    """One plan for the objective, in a model of so many numbers for each run."""
    if setting.objective.horizon:
        return backward(world, setting, numbers * runs)
    states = setting.states
    solving = 15e-9 * states**2 + 2e-11 * states**3
    return 4 * (60e-6 + runs * (solving + 2e-9 * numbers))


def scoring(world: World, setting: Setting, runs: int) -> float:
    """Of the runs' final policies, which is slow only where a large, dense system is solved."""
    if setting.objective.horizon or world.model.chain.successor is not None:
        return 0
    return runs * 1e-10 * setting.states**3


def episodes(world: World, setting: Setting) -> float:
    """How many episodes or blocks a run has. Terminal states may end them early."""
    steps = setting.objective.horizon or world.usual_horizon
    if setting.episodic and world.model.terminal.any():
        steps = min(steps, 10)
    return setting.goal.budget / steps


def growths(setting: Setting, share: float) -> float:
    """How often some count grows by `share`, if the steps are spread over all pairs."""
    pairs = setting.states * setting.actions
    return pairs * math.log1p(share * setting.goal.budget / pairs) / math.log1p(share)
