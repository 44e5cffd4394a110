"""A PAC bandit in every state, solved for one step left, then for two, and so on up to T."""

from typing import Literal

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.errors import InputError
from bandit_tui.mdp.method import (
    Batch,
    Guarantee,
    MdpMethod,
    MdpRunner,
    Setting,
    Situation,
    refuse_endless,
)
from bandit_tui.mdp.simulator import Simulation, runs_together
from bandit_tui.mdp.world import World
from bandit_tui.pac.engine import BestArmRunner
from bandit_tui.pac.methods.median_elimination import MedianElimination
from bandit_tui.pac.methods.naive import Naive
from bandit_tui.pac.schedule import MOST_SAMPLES, Schedule, ScheduleSearch
from bandit_tui.pac.search import Goal
from bandit_tui.pac.why import Why
from bandit_tui.params import param


class BanditSimulation(Simulation):
    """The rule. `rows[t - 1]` is the policy found so far for t steps left, by (state, run)."""

    def __init__(
        self, method: Schedule, goal: Goal, world: World, setting: Setting, batch: Batch
    ) -> None:
        super().__init__(world, setting, batch)
        self.method, self.goal = method, goal
        # Each state's arms are its allowed actions. States with as many are solved together.
        self.arms, self.actions = self.allowed.sum(axis=1), np.argsort(~self.allowed, stable=True)
        self.order = np.argsort(self.arms, stable=True)
        # The steps left that it is deciding for, and the first state still to do in that order.
        self.left, self.first = 1, 0
        self.rollouts = 0

    def advance(self) -> None:
        """Solve some states' bandits. The arm that wins becomes the policy's action there."""
        states = self._next_states()
        if not len(states):
            self.halted = False
            return
        arms = int(self.arms[states[0]])
        search = ScheduleSearch(arms, len(states) * self.runs, self.goal, Bounded(), self.rng)
        bandits = BestArmRunner(self.method, search)
        while not bandits.done:
            bandits.step(self._pull)
        if not self.first:
            self.rows.append(np.zeros((self.setting.states, self.runs), np.intp))
        winners = bandits.arm.reshape(len(states), -1)
        self.rows[-1][states] = self.actions[states[:, None], winners]
        self._move_past(states)

    def _pull(self, arm: Ints, bandit: Ints, pulls: Ints) -> Floats:
        """A pull takes the arm's action, follows the policy so far, and pays its mean reward.

        Only sums matter, so all of an arm's rollouts move together, as tokens on states.
        """
        states = self.setting.states
        root, run = self.order[self.first + bandit // self.runs], bandit % self.runs
        action: Ints = self.actions[root, arm]
        totals = np.zeros(len(pulls))
        owner, state, tokens = np.arange(len(pulls)), root, pulls
        for left in range(self.left, 0, -1):
            if left < self.left:
                action = self.rows[left - 1][state, run[owner]]
            earned, following, counts = self.sample(run[owner], state, action, tokens)
            totals += np.bincount(owner, earned, len(pulls))
            piles = np.bincount((owner[:, None] * states + following).ravel(), counts.ravel())
            places = piles.nonzero()[0]
            (owner, state), tokens = np.divmod(places, states), piles[places].astype(np.int64)
        shown = run == self.watched
        self._show(root[shown], pulls[shown], totals[shown])
        return totals / self.left

    def _next_states(self) -> Ints:
        """As many states still to do as have the same arms, and fit in memory and the budget."""
        states, actions, _, goal, _ = self.setting
        to_do = self.order[self.first :]
        arms = int(self.arms[to_do[0]])
        cost = self.method.cost(arms, self.goal, Bounded()) * self.left
        # The schedule is fixed, so all runs take the same number of samples.
        spare = min(goal.budget, 1e18) - int(self.samples[0])
        affordable = spare // cost if cost else states
        fitting = max(1, 2_000_000 // (states * actions * self.outcomes))
        return to_do[: int(min(fitting, affordable, np.sum(self.arms[to_do] == arms)))]

    def _move_past(self, states: Ints) -> None:
        horizon = self.setting.objective.phases
        self.known[states] = self.left / horizon
        self.plans, self.stage = self.plans + len(states), f"stage {self.left} of {horizon}"
        self.first = (self.first + len(states)) % self.setting.states
        if not self.first:
            self.left += 1
        if self.left > horizon:
            self.halted = True

    def _show(self, root: Ints, pulls: Ints, totals: Floats) -> None:
        horizon, found = self.setting.objective.phases, np.zeros(self.setting.states)
        self.rollouts += int(pulls.sum())
        np.maximum.at(found, root, totals / pulls / horizon)
        # Until the horizon is reached, the rest of the way could pay anything from 0 to 1.
        self.lower[root], self.upper[root] = found[root], found[root] + 1 - self.left / horizon

    def findings(self) -> dict[str, float]:
        return {"rollouts": self.rollouts}


class MdpBandit(MdpMethod, name="mdp-bandit"):
    """Solves a PAC bandit in every state, for each number of steps left in turn.

    With t steps left, pulling an action takes it, follows the policy found so far, and pays the
    rollout's mean reward. Each bandit gets 2 epsilon / (T + 1) and delta / (S T),
    which certifies every state. It needs a generative model. Even-Dar, Mannor and Mansour (2002);
    Wiewiora (2004), section 7.1.
    """

    bandit: Literal["naive", "median-elimination"] = param(
        "naive", help="The method for each bandit"
    )

    @property
    def guarantee(self) -> Guarantee:
        return "proven"

    @property
    def method(self) -> Schedule:
        return Naive() if self.bandit == "naive" else MedianElimination()

    def _goal(self, setting: Setting) -> Goal:
        horizon, goal = setting.objective.phases, setting.goal
        return Goal(2 * goal.epsilon / (horizon + 1), goal.delta / (setting.states * horizon))

    def bound(self, world: World, setting: Setting) -> float:
        horizon, goal = setting.objective.phases, self._goal(setting)
        arms, states = np.unique(world.model.allowed.sum(axis=1), return_counts=True)
        pulls = [self.method.cost(int(count), goal, Bounded()) for count in arms]
        return float(np.array(pulls, float) @ states) * horizon * (horizon + 1) / 2

    def check(self, world: World, setting: Setting) -> None:
        if (samples := self.bound(world, setting)) > MOST_SAMPLES:
            raise InputError(f"it needs {samples:.2g} samples, past 1e15; raise epsilon")
        work = setting.objective.phases**2 / 2 * (setting.states * world.model.size + 5000)
        refuse_endless(
            work, f"it needs {samples:.2g} samples", "use fewer states or a shorter horizon"
        )

    def seconds(self, world: World, setting: Setting, runs: int) -> float:
        rollout_steps = setting.objective.phases**2 / 2
        return 4e-8 * runs * rollout_steps * setting.states * world.model.size

    def why(self, at: Situation) -> Why:
        move = "Each state is a bandit: to pull an action is to simulate a rollout from it."
        if at.now.halted:
            return Why(
                move,
                "It has halted: every state's bandit is solved, for every number of steps left.",
            )
        return Why(
            move, f"It goes on until it has solved all {at.horizon} stages, last step first."
        )

    def group_size(self, world: World, setting: Setting) -> int:
        return runs_together(setting.states * world.model.size)

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        return BanditSimulation(self.method, self._goal(setting), world, setting, batch)
