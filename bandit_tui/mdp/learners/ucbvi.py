import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.mdp import forecasts
from bandit_tui.mdp.confidence import SCALES, scale_remarks
from bandit_tui.mdp.epochs import EpochMemory, InEpochs
from bandit_tui.mdp.memory import WalkMemory
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.planning import Plan, greedy
from bandit_tui.mdp.world import World
from bandit_tui.params import param


class UcbviMemory(EpochMemory):
    # The last plan's Q, shaped (steps left - 1, state, action, run).
    q: Floats


class Ucbvi(InEpochs[UcbviMemory], name="ucbvi"):
    """Value iteration on the estimated model, with a bonus for pairs that have few samples.

    Before each episode, Q(s, a) becomes the least of itself, H and r + P V + scale 7 H L / sqrt(n),
    where L = ln(5 S A T / delta) and T is the budget. The paper is told the rewards, and this
    estimates them. It never halts. UCBVI-CH of Azar, Osband and Munos (2017).
    """

    short: ClassVar[str] = "UCBVI"
    memory_type: ClassVar[type[WalkMemory]] = UcbviMemory
    plans_each_episode: ClassVar[bool] = True

    scale: float = param(1.0, low=0, sweep=SCALES, help="Times the bonus; the paper's is 1")

    def start(self, m: UcbviMemory) -> None:
        super().start(m)
        horizon = m.horizon or 1
        m.q = np.stack([m.table(horizon)] * horizon)
        m.q[:, ~m.allowed] = -np.inf

    def plan(self, m: UcbviMemory, runs: Ints) -> Plan:
        seen, goal, horizon = m.seen.only(runs).packed(), m.setting.goal, len(m.q)
        p_hat, r_hat = seen.estimate()
        log = math.log(5 * m.states * m.actions * goal.budget / goal.delta)
        bonus = self.scale * 7 * horizon * log / np.sqrt(np.maximum(seen.tries, 1))
        r_upper = np.where(seen.tries > 0, r_hat + bonus, np.inf)
        q, v = m.q[..., runs], np.zeros((m.states, len(runs)))
        for h in range(horizon):
            q[h] = np.minimum(q[h], r_upper + p_hat.expect(v))
            v = q[h].max(axis=1)
        m.q[..., runs] = q
        return Plan(_greedy_policy(q, seen.tries, m.tie_breaks[:, :, runs]), v / horizon)

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        return scale_remarks(self.scale, 3e-4)

    why_it_moves = "It follows the best plan in its model, with a bonus for rarely tried actions."

    def numbers_per_run(self, world: World, setting: Setting) -> int:
        horizon = setting.objective.horizon or world.usual_horizon
        return max(super().numbers_per_run(world, setting), horizon * world.model.allowed.size)

    def plan_seconds(self, world: World, setting: Setting, runs: int) -> float:
        numbers = world.model.size + 12 * setting.states * setting.actions
        each = 2 * forecasts.backward(world, setting, numbers * runs)
        return each * forecasts.episodes(world, setting)


def _greedy_policy(q: Floats, tries: Floats, tie_breaks: Floats) -> Ints:
    """The paper leaves ties open, and many Q are H. The action with the fewest tries wins them."""
    tied = np.where(q == q.max(axis=2, keepdims=True), tie_breaks * 1e10 - tries, -np.inf)
    policy, _ = greedy(tied.reshape(-1, *tied.shape[2:]))
    return policy.reshape(*q.shape[:2], -1)
