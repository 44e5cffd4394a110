"""What R-max and its relatives share: pairs become known after m samples, and stay frozen."""

import math
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Floats
from bandit_tui.mdp.learner import Online, Run, Setting
from bandit_tui.mdp.model import Chain
from bandit_tui.mdp.planning import Plan, solve
from bandit_tui.mdp.walker import LEAST_TRIED, STOP, Controller, Walker
from bandit_tui.mdp.world import World
from bandit_tui.params import param


def leverage(setting: Setting) -> float:
    """The most that an L1 error of 1 in every transition can move a value."""
    horizon, gamma = setting.objective
    return (horizon - 1) / 4 if horizon else gamma / (2 * (1 - gamma))


class Knowing(Online):
    discounts: ClassVar[bool] = True
    counts_visits: ClassVar[bool] = False

    m: int | None = param(
        None,
        low=1,
        high=1e15,
        start=100,
        help="Samples that make an action known; left out, the number that the proof needs",
    )
    halt: bool = param(True, help="Stop once the policy is certified; otherwise run to the budget")

    @property
    def guarantee(self) -> str:
        return "none" if not self.halt else "heuristic" if self.m else "proven"

    @property
    def by_state(self) -> bool:
        """Whether a state's actions become known together."""
        return True

    def doubt(self, world: World, setting: Setting) -> float:
        """With m samples of each pair, every policy's value is within this over sqrt(m).

        Half of delta goes to Hoeffding's bound on rewards, half to Weissman's on transitions.
        """
        states, pairs = setting.states, setting.states * setting.actions
        doubt = math.sqrt(math.log(4 * pairs / setting.goal.delta) / 2)
        if states > 1:
            subsets = states * math.log(2) + math.log1p(-(2.0 ** (1 - states)))
            doubt += leverage(setting) * math.sqrt(
                2 * (math.log(2 * pairs / setting.goal.delta) + subsets)
            )
        return doubt

    def proven_m(self, world: World, setting: Setting) -> float:
        return max(
            1.0,
            float(
                np.ceil((4 * self.doubt(world, setting) / max(setting.goal.epsilon, 1e-100)) ** 2)
            ),
        )

    def vouched(self, world: World, setting: Setting) -> float:
        """The loss that halting rules out, with chance 1 - delta."""
        m = self.m or self.proven_m(world, setting)
        return setting.goal.epsilon / 2 + 2 * self.doubt(world, setting) / math.sqrt(m)

    def vouching(self, world: World, setting: Setting) -> str:
        loss = self.vouched(world, setting)
        return f"vouches for a loss of {loss:.3g}" + ", so for nothing" * (loss >= 1)

    def to_learn(self, setting: Setting) -> int:
        """How many things need their m samples."""
        return setting.states * setting.actions

    def bound(self, world: World, setting: Setting) -> float:
        _, _, objective, goal = setting
        if not (self.halt and objective.horizon) or self.m:
            return math.nan
        visits = self.to_learn(setting) * self.proven_m(world, setting) + math.log(1 / goal.delta)
        return 8 * objective.horizon / goal.epsilon * visits

    def remarks(self, world: World, setting: Setting, runs: dict[str, Array]) -> list[str]:
        if not (self.m and self.halt):
            return []
        proven = self.proven_m(world, setting)
        return [f"m = {self.m:,} {self.vouching(world, setting)}; the proof needs {proven:,.0f}"]

    def start(self, run: Run[Walker], world: World) -> None:
        seen = run.sampler.seen
        run.m = self.m or int(min(self.proven_m(world, run.setting), 1e18))
        run.findings |= {"m": run.m, "vouched": self.vouched(world, run.setting)}
        run.margin = run.goal.epsilon / 2 if self.halt else math.nan
        # An unknown pair has no transitions here: the process ends there.
        run.chain, run.reward = Chain(np.zeros_like(seen.counts), seen.successor), 0 * seen.tries
        run.frozen, run.guesses = seen.tries > 0, {}
        self.absorb(run)
        self._replan(run)

    def quota(self, run: Run[Walker]) -> Floats:
        """How far the walk may go before something becomes known."""
        left = run.m - run.sampler.seen.tries
        return np.hstack([np.where(run.frozen, np.inf, left), left.sum(axis=1, keepdims=True)])

    def absorb(self, run: Run[Walker]) -> bool:
        """Freeze whatever now has its m samples. Returns whether there was any."""
        seen = run.sampler.seen
        run.known = np.minimum(seen.tries / run.m, 1).mean(axis=1)
        full = seen.tries >= run.m
        fresh = (full.all(axis=1, keepdims=True) if self.by_state else full) & ~run.frozen
        run.chain.chance[fresh] = seen.counts[fresh] / run.m
        run.reward[fresh] = seen.earned[fresh].sum(axis=1) / run.m
        run.frozen |= fresh
        return bool(fresh.any())

    def best(self, run: Run[Walker], reward: Floats | float, unknown: float) -> Plan:
        """The optimal plan when known pairs pay `reward`, and unknown ones `unknown` for ever."""
        shifted = np.where(run.frozen, reward - unknown, 0)
        policy, values = solve(run.chain, shifted, run.objective, run.guesses.get(unknown))
        run.guesses[unknown] = policy
        return Plan(policy, values + unknown)

    def plan(self, run: Run[Walker]) -> Controller:
        """Set the policy and the value limits, and say how to act in known states."""
        raise NotImplementedError

    def _replan(self, run: Run[Walker]) -> None:
        run.controller, run.plans = self.plan(run), run.plans + 1
        if self.by_state:
            run.controller.actions[:, ~run.frozen[:, 0]] = LEAST_TRIED
        # Whatever the phase, the test is on the full horizon: with one step left, any gap is 0.
        run.settled = run.frozen.any(axis=1) & (run.upper - run.lower < run.margin)
        run.controller.actions[:, run.settled] = STOP

    def explore(self, run: Run[Walker]) -> None:
        walker = run.sampler
        # In short stretches, so that states can be watched filling up.
        walker.walk(run.controller, self.quota(run), limit=max(run.m / 8, walker.samples / 50, 25))
        if self.absorb(run):
            self._replan(run)
        if run.settled[walker.state]:
            run.halted = True
