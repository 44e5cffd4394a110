"""The actions that a picture shows in each state."""

from functools import lru_cache

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.mdp.exact import backup
from bandit_tui.mdp.truth import truth_of
from bandit_tui.views.mdp.pictures.scene import Scene
from bandit_tui.views.mdp.watched import Watched


def chosen_actions(scene: Scene) -> Bools:
    """By (state, action): the policy's action and, for a planner, all that are just as good."""
    now = scene.now
    chosen = np.zeros((scene.states, scene.world.model.chain.actions), bool)
    if now.actions is not None:
        chosen[np.arange(scene.states), now.actions] = True
        if scene.plans:
            best = _best_actions(scene.run)
            chosen |= best & (best & chosen).any(axis=1, keepdims=True)
    chosen[scene.unseen] = False
    return chosen


@lru_cache(maxsize=2)
def _best_actions(run: Watched) -> Bools:
    model, objective = run.world.model, run.kind.objective
    if objective.average:
        # Frames hold gains, which tell no two actions apart, so ties are shown only at the end.
        best = truth_of(model, objective).gaps[0] == 0
        return np.asarray(best & model.allowed & bool(run.now.halted))
    options = model.excess + objective.gamma * model.chain.expect(_later_returns(run))
    best = options.max(axis=1, keepdims=True)
    return np.asarray(np.isclose(options, best, rtol=1e-10, atol=0) & model.allowed)


def _later_returns(run: Watched) -> Floats:
    """The returns from which the planner chose its present actions."""
    model, objective = run.world.model, run.kind.objective
    final = run.now.halted and not objective.horizon
    source = run.now if final or not run.at else run.record.frames[run.at - 1].now
    returns = (source.estimate * model.span - (model.origin - model.low)) * objective.mass
    # Late in a long plan, not every sweep has a frame.
    for _ in range(run.now.plans - source.plans - 1):
        _, returns = backup(model.chain, model.excess, objective.gamma, returns)
    return returns
