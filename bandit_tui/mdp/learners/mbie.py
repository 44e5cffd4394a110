from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.mdp.confidence import Sets, shed_lowest
from bandit_tui.mdp.learner import Replanning, Run
from bandit_tui.mdp.model import Chain
from bandit_tui.mdp.planning import backward
from bandit_tui.mdp.walker import Controller, Walker
from bandit_tui.params import param


class Mbie(Replanning, name="mbie"):
    """Acts greedily on the best model that its confidence intervals allow. It never halts.

    A pair with n samples may pay A / sqrt(n) more than it has, and its transitions may move
    B / sqrt(n) in L1. Left out, the radii are those of interval-halting's sets.
    Strehl and Littman (2004).
    """

    short: ClassVar[str] = "MBIE"
    discounts: ClassVar[bool] = True

    reward_radius: float | None = param(None, low=0, start=0.3, help="A, on rewards from 0 to 1")
    transition_radius: float | None = param(None, low=0, start=0.1, help="B, in L1")

    def plan(self, run: Run[Walker]) -> Controller:
        seen = run.sampler.seen
        (chain, reward), root = seen.estimate(), np.sqrt(np.maximum(seen.tries, 1))
        if self.reward_radius is None or self.transition_radius is None:
            sets = Sets(seen, run.goal.delta)
        richest = sets.richest if self.reward_radius is None else reward + self.reward_radius / root
        radius = (
            np.sqrt(2 * sets.radius)
            if self.transition_radius is None
            else self.transition_radius / root
        )
        richest = np.where(seen.tries > 0, richest, np.maximum(richest, 1))

        order, kept = b"", chain

        def worth(later: Floats) -> Floats:
            # The mass that is shed goes to the best state. Which mass depends on the order alone.
            nonlocal order, kept
            if order != (order := later.argsort().tobytes()):
                kept = Chain(
                    shed_lowest(chain.chance, chain.at_successors(later), radius), chain.successor
                )
            return np.asarray(
                richest + run.objective.gamma * (later.max() + kept.expect(later - later.max()))
            )

        if horizon := run.objective.horizon:
            run.policy, run.upper = backward(worth, chain.states, horizon)
            return Controller.following(run.policy)
        # Policy iteration, in which the model is chosen along with the actions.
        returns, states = np.nan_to_num(run.upper) * run.objective.mass, np.arange(chain.states)
        for _ in range(100):
            options = worth(returns)
            policy = options.argmax(axis=1)
            if abs(options.max(axis=1) - returns).max() < 1e-10 * (1 + returns.max()):
                break
            moves = kept.under(policy).dense()[:, 0]
            moves[:, returns.argmax()] += 1 - moves.sum(axis=1)
            returns = np.linalg.solve(
                np.eye(chain.states) - run.objective.gamma * moves, richest[states, policy]
            )
        run.policy, run.upper = policy[None], returns / run.objective.mass
        return Controller.following(run.policy)
