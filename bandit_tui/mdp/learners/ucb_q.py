import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.mdp.confidence import SCALES, scale_remarks
from bandit_tui.mdp.learner import Learner
from bandit_tui.mdp.memory import Step, WalkMemory
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.world import World
from bandit_tui.params import param


class UcbQMemory(WalkMemory):
    # Both are shaped (steps left, state, action, run). With no steps left, Q stays 0.
    q: Floats
    visits: Floats
    # The bonus on a first visit.
    bonus: float


class UcbQ(Learner[UcbQMemory], name="ucb-q"):
    """Q-learning that explores by a bonus, with a table for each number of steps left.

    On a pair's nth visit, Q moves by (H + 1) / (H + n) towards r + V(s') + scale sqrt(H^3 L / n),
    where L = ln(S A T / delta) and T is the budget. The paper's scale is a constant c that it
    leaves open. Here Q starts at the steps left and V is
    capped there, where the paper has H for both. It keeps no model and never halts. UCB-Hoeffding
    of Jin, Allen-Zhu, Bubeck and Jordan (2018).
    """

    short: ClassVar[str] = "UCB-Q"
    memory_type: ClassVar[type[WalkMemory]] = UcbQMemory
    has_discount: ClassVar[bool] = False

    scale: float = param(1.0, low=0, sweep=SCALES, help="Times the bonus: the paper's c")

    def start(self, m: UcbQMemory) -> None:
        goal, horizon = m.setting.goal, m.setting.objective.phases
        m.q = np.stack([m.table(left) for left in range(horizon + 1)])
        m.q[:, ~m.allowed] = -np.inf
        m.visits = np.zeros_like(m.q)
        log = math.log(m.states * m.actions * goal.budget / goal.delta)
        m.bonus = self.scale * math.sqrt(horizon**3 * log)

    def act(self, m: UcbQMemory) -> Ints:
        left = len(m.q) - 1 if m.average else m.left
        return m.best(m.options(m.q, left * m.states + m.state))

    def learn(self, m: UcbQMemory, step: Step) -> None:
        horizon = len(m.q) - 1
        # For the average reward it acts on one table, and each step updates them all.
        left = np.arange(1, horizon + 1)[:, None] if m.average else m.left
        pair = left, m.state, m.action, m.run
        m.visits[pair] = n = m.visits[pair] + 1
        alpha, bonus = (horizon + 1) / (horizon + n), m.bonus / np.sqrt(n)
        r = (step.reward - m.low) / (m.high - m.low)
        m.q[pair] += alpha * (r + self._next_value(m, step, left - 1) + bonus - m.q[pair])

    def _next_value(self, m: UcbQMemory, step: Step, left: Ints) -> Floats:
        """V(s'): the best Q there, but no more than the steps left."""
        q = m.rows(m.q, (left * m.states + step.next_state)[..., None, :])
        # Rewards are mapped to 0 to 1, and so is the 0 that each step after the end pays.
        ended = left * -m.low / (m.high - m.low)
        return np.where(step.done, ended, np.minimum(q.max(axis=-2), left))

    def policy(self, m: UcbQMemory) -> Ints:
        return np.asarray(m.q[1:].argmax(axis=2))

    def first_actions(self, m: UcbQMemory, run: int) -> Ints:
        return np.asarray(m.q[-1, :, :, run].argmax(axis=1))

    def estimate(self, m: UcbQMemory, run: int) -> Floats:
        return np.asarray(np.minimum(m.q[-1, :, :, run].max(axis=1) / (len(m.q) - 1), 1))

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        return scale_remarks(self.scale, 1e-4)

    why_it_moves = "It takes the action with the highest Q-value; rare actions have a larger bonus."

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        horizon = setting.objective.horizon or world.usual_horizon
        return max(super().numbers_per_run(world, setting), horizon * world.model.allowed.size)
