"""What surrounds the rule in learners/r_max.py: its proof, its sentences and its leaps."""

import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Array, Bools, Floats, Ints
from bandit_tui.errors import InputError
from bandit_tui.mdp.memory import Step, WalkMemory
from bandit_tui.mdp.method import NOWHERE, Batch, Guarantee, MdpRunner, Setting, Situation
from bandit_tui.mdp.model_based import ModelBased, PlanMemory, leap_seconds, step_seconds
from bandit_tui.mdp.planning import Models
from bandit_tui.mdp.quotas import Quotas, QuotaWalk
from bandit_tui.mdp.world import World
from bandit_tui.pac.why import Why, capital
from bandit_tui.params import param

_DAY = 86_400
# Turns cannot be leapt over, so past this m an unknown state's actions are drawn at random.
_MOST_TURNS = 1000


class KnownMemory(PlanMemory):
    # The samples that make a pair known.
    needed: int
    # The frozen model. An unknown pair has no transitions there: the process ends.
    frozen: Bools
    models: Models
    reward: Floats
    # By (state, action, run): the tries left before something may become known, or minus infinity.
    countdown: Floats
    # The step at which any run last had something new to plan with.
    planned_at = 0
    # For the screen: where the watched run's plan leads, and how many pairs it knew by then.
    headings: Ints
    headings_at = -1


M = TypeVar("M", bound=KnownMemory, default=KnownMemory)


def transition_leverage(setting: Setting) -> float:
    """The most that an L1 error of 1 in every transition can move a value."""
    if setting.objective.average:
        return math.inf
    horizon, gamma = setting.objective
    return (horizon - 1) / 4 if horizon else gamma / (2 * (1 - gamma))


class KnownStates(ModelBased[M]):
    memory_type: ClassVar[type[WalkMemory]] = KnownMemory
    has_discount: ClassVar[bool] = True
    watches_steps: ClassVar[bool] = True
    gap_name: ClassVar[str] = "value gap"

    m: int | None = param(
        None,
        low=1,
        high=1e15,
        start=100,
        sweep=(1, 2, 5, 10, 20, 50, 100, 200, 500),
        help="Samples that make an action known; left out, the number that the proof needs",
    )
    halt: bool = param(True, help="Stop once the policy is certified; otherwise run to the budget")

    @property
    def guarantee(self) -> Guarantee:
        if not self.halt:
            return "none"
        return "heuristic" if self.m else "proven"

    @property
    def by_state(self) -> bool:
        """Whether a state's actions become known together."""
        return True

    @property
    def takes_turns(self) -> bool:
        """Whether it wanders by the least tried action, or by any that is short of samples."""
        return self.m is not None and self.m <= _MOST_TURNS

    def error_bound(self, setting: Setting, pairs: int) -> float:
        """With m samples of each pair, every policy's value is within this over sqrt(m).

        Half of delta goes to Hoeffding's bound on rewards, half to Weissman's on transitions.
        """
        states, delta = setting.states, setting.goal.delta
        rewards = math.sqrt(math.log(4 * pairs / delta) / 2)
        if states == 1:
            return rewards
        log_subsets = states * math.log(2) + math.log1p(-(2.0 ** (1 - states)))
        transitions = math.sqrt(2 * (math.log(2 * pairs / delta) + log_subsets))
        return rewards + transition_leverage(setting) * transitions

    def proven_m(self, setting: Setting, pairs: int) -> float:
        ratio = 4 * self.error_bound(setting, pairs) / max(setting.goal.epsilon, 1e-100)
        return max(1.0, float(np.ceil(ratio**2)))

    def needed(self, setting: Setting, pairs: int) -> int:
        """The samples that make a pair known, in a world that allows so many pairs."""
        return self.m or int(min(self.proven_m(setting, pairs), 1e17))

    def pairs(self, world: World) -> int:
        return int(world.model.allowed.sum())

    def certified_loss(self, world: World, setting: Setting) -> float:
        """The loss that halting rules out, with chance 1 - delta."""
        pairs = self.pairs(world)
        error = self.error_bound(setting, pairs) / math.sqrt(self.needed(setting, pairs))
        return setting.goal.epsilon / 2 + 2 * error

    def promise(self, world: World, setting: Setting) -> str:
        loss = self.certified_loss(world, setting)
        return "proves nothing" if loss >= 1 else f"proves only that the loss is under {loss:.3g}"

    def unknowns(self, world: World) -> int:
        """How many things need their m samples."""
        return self.pairs(world)

    def least_samples(self, world: World, setting: Setting) -> float:
        """What it takes to know everything."""
        return float(self.unknowns(world) * self.needed(setting, self.pairs(world)))

    def default_budget(self, world: World, setting: Setting) -> int:
        usual = super().default_budget(world, setting)
        if not self.halts:
            return usual
        ample = 10 ** math.ceil(math.log10(5 * self.least_samples(world, setting)))
        return int(min(max(usual, ample), 10**15))

    def check(self, world: World, setting: Setting) -> None:
        if setting.objective.average and not self.m:
            raise InputError("no m is proven for the average reward; set m, such as m=20")
        if self.halts and self.seconds(world, setting, 1) > _DAY:
            raise InputError(
                f"it needs some {self.least_samples(world, setting):.1g} steps, which would take "
                "days in so large a world; set a small m, or use a smaller world"
            )

    def bound(self, world: World, setting: Setting) -> float:
        horizon, goal = setting.objective.horizon, setting.goal
        if self.m or not self.halt or not horizon:
            return math.nan
        visits = self.unknowns(world) * self.proven_m(setting, self.pairs(world))
        visits += math.log(1 / goal.delta)
        start = world.model.start
        # In episodes every start must be certified, and the rarest one is met the least.
        rarest = float(start[start > 0].min()) if setting.episodic else 1
        return 8 * horizon / goal.epsilon * visits / rarest

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        if not (self.m and self.halt):
            return []
        needed = (
            f"a guarantee of epsilon needs m = {self.proven_m(setting, self.pairs(world)):,.0f}"
        )
        return [f"halting with m = {self.m:,} {self.promise(world, setting)}; {needed}"]

    def findings(self, m: M, world: World) -> Mapping[str, Array]:
        loss = self.certified_loss(world, m.setting)
        return {"m": np.full(m.runs, m.needed), "vouched": np.full(m.runs, loss)}

    def headings(self, m: M, run: int) -> Ints:
        known = int(np.count_nonzero(m.frozen[:, :, run]))
        if known != m.headings_at:
            m.headings, m.headings_at = _nearest_unknown(m, run), known
        return m.headings

    def why(self, at: Situation) -> Why:
        now = at.now
        if at.heading == NOWHERE:
            move = "From here the unknown adds little to its plan, so it exploits what it knows."
        elif at.heading == now.state:
            move = (
                f"{capital(at.here)} is unknown, so it tries the actions there that lack samples."
            )
        else:
            goal = at.state_name(at.heading)
            move = f"State {goal} is unknown, so it looks perfect: the plan heads there to try it."
        if not self.halt:
            return Why(move, "Halting is switched off, so it learns until its budget is spent.")
        if now.halted:
            return Why(
                move, "It has halted: the unknown can change its policy's value by ε/2 at most."
            )
        if not math.isfinite(at.gap):
            return Why(move, "It goes on: it cannot certify a state that is still unknown.")
        return Why(move, f"It goes on: the unknown could still add {at.gap:.3g} to its value.")

    def start(self, m: M) -> None:
        super().start(m)
        m.needed = self.needed(m.setting, int(m.allowed.sum()))

    def learn(self, m: M, step: Step) -> None:
        """Interrupt the walk as soon as something may have become known."""
        left = m.add(m.countdown, -1.0)
        if np.count_nonzero(left) == m.runs:
            return
        m.interrupt = True
        if m.wander is not None and self.takes_turns:
            # Nothing changes until the state's last action has its samples.
            m.interrupt = bool((m.rows(m.countdown, m.state)[:, left == 0] <= 0).all(axis=0).any())

    def prepare_plans(self, m: M, changed: Bools) -> Ints:
        """Restart the countdowns, and give the runs that need a new plan."""
        self.count_down(m)
        ended = np.ones(m.runs, bool)
        ended[m.live] = False
        m.countdown[:, :, ended] = -np.inf
        if self.halt and m.setting.any_policy_passes:
            m.lower[:], m.upper[:], m.gap[:] = 0, 1, 0
            return m.live[:0]
        runs = m.live[changed[m.live]] if m.plans else m.live
        if len(runs):
            m.plans, m.planned_at = m.plans + 1, m.t
        return runs

    def count_down(self, m: M) -> None:
        """Note the samples that each pair still lacks, and how near each state is to known."""
        allowed = m.allowed[:, :, None]
        missing = np.maximum(m.needed - m.seen.tries, 0) * allowed
        short = missing > 0
        m.known = 1 - missing.sum(axis=1) / (allowed.sum(axis=1) * float(m.needed))
        m.countdown = np.where(short, missing, -np.inf)
        if self.by_state:
            shares = short / np.maximum(short.sum(axis=1, keepdims=True), 1)
            m.wander = shares if short.any() else None

    def quotas(self, m: M) -> Quotas:
        tries = m.seen.tries[:, :, m.live].reshape(-1, len(m.live)).T
        missing = m.needed - self.gathered(m, tries)
        stepped = (missing > 0) & (self.takes_turns and m.wander is not None)
        return Quotas(m.needed, np.where(missing > 0, missing, np.inf), stepped)

    def gathered(self, m: M, tries: Floats) -> Floats:
        """From tries by (..., state and action), what they add to each count."""
        return tries

    def sources(self, m: M, counts: Bools) -> Bools:
        """From some counts by (run, count), the pairs that add to them."""
        return counts

    def group_seconds(self, world: World, setting: Setting, runs: int) -> float:
        steps = min(2 * self.least_samples(world, setting), setting.goal.budget)
        seconds = step_seconds(runs) * (steps if self.halts else setting.goal.budget)
        if self.can_leap(world, setting) and not self.takes_turns:
            leaps = 50 + setting.states / 2
            seconds = min(seconds, leaps * leap_seconds(world.model, setting, runs))
        return seconds

    def leap_length(self, m: M, steps: Floats) -> Floats:
        # Far enough that only a quota ends it, yet short enough to be watched.
        return np.asarray(np.maximum(steps / 4, m.needed * m.allowed.sum(axis=1).max() / 4))

    def likely_leap(self, m: M) -> float:
        # A leap ends when a pair has its m samples, so it lasts about as long as each known pair
        # has taken, or longer if nothing has become known for a while.
        known = int(np.count_nonzero(m.frozen[:, :, m.live])) / len(m.live)
        each_pair = m.t / max(known, 4)
        return max(each_pair, float(self.leap_length(m, np.array([m.t - m.planned_at]))[0]))

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        return QuotaWalk(self, world, setting, batch)


def _nearest_unknown(m: KnownMemory, run: int) -> Ints:
    """From each state, the first unknown one that the plan's actions lead to in its own model."""
    states, actions = np.arange(m.states), m.plan[-1, :, run]
    heading = np.where(m.frozen[states, actions, run], NOWHERE, states)
    probability, successor = m.models.probability[states, actions, :, run], m.models.successor
    following = states if successor is None else successor[states, actions]
    while True:
        # Each pass reaches one step further back from the unknown states.
        onward = np.broadcast_to(heading[following], probability.shape)
        leading = np.where(onward != NOWHERE, probability, 0)
        found = (heading == NOWHERE) & leading.any(axis=1)
        if not found.any():
            break
        heading[found] = onward[states, leading.argmax(axis=1)][found]
    # A plan that would spend next to no time in the unknown is not making for it.
    negligible = m.upper[:, run] - m.lower[:, run] < m.setting.goal.epsilon / 2
    return np.where(negligible & (heading != states), NOWHERE, heading)
