import math
from collections.abc import Mapping

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.errors import InputError
from bandit_tui.mdp.method import Batch, Guarantee, MdpMethod, MdpRunner, Setting, Situation
from bandit_tui.mdp.simulator import Simulation, runs_together
from bandit_tui.mdp.world import World
from bandit_tui.pac.schedule import MOST_SAMPLES
from bandit_tui.pac.why import Why
from bandit_tui.params import param

# Nodes expanded at once, and the most in a whole tree: that many take about a minute.
_AT_ONCE, _MOST_NODES = 100_000, 1e8


def summed_q(tree: "Tree", states: Ints, depth: int, samples: int) -> Floats:
    """The paper's EstimateQ, by (state, action), summed over `samples` draws of r + V(s').

    V(s') is the best estimate of Q there, from C draws and with one step less to go.
    """
    total, next_states, counts = tree.expand(states, samples)
    allowed, c = tree.allowed[states].ravel(), tree.width
    if depth > 1:
        children = tree.in_parts(next_states.ravel().repeat(counts.ravel()), depth)
        summed_v = [summed_q(tree, part, depth - 1, c).max(axis=1) for part in children]
        total[allowed] += np.concatenate(summed_v).reshape(-1, samples).sum(axis=1) / c
    return np.where(allowed, total, -np.inf).reshape(len(states), -1)


def memoised_q(layers: "Layers", v: Floats) -> Floats:
    """Q by (run, state, action): the mean of C draws of r + V(s'), with one V for each state."""
    runs, states = v.shape
    rewards, next_states, counts = layers.expand(np.arange(states), layers.width)
    next_v = np.take_along_axis(v, next_states.reshape(runs, -1), axis=1).reshape(counts.shape)
    q = (rewards + (counts * next_v).sum(axis=1)).reshape(runs, states, -1) / layers.width
    return np.where(layers.allowed, q, -np.inf)


class SparseSampling(MdpMethod, name="sparse-sampling"):
    """Estimates each action from a few sampled successors, and those from theirs.

    The tree makes one decision, at the start state, in (A C)^T samples however many states there
    are. Its proof needs C >= (T ln(A C) + ln(2 / delta)) (T + 1)^2 / 2 epsilon^2. Memoised, it
    shares one estimate for each state and depth, needs C = ln(2 S A T / delta) (T + 1)^2 /
    2 epsilon^2, and gives a whole policy. Kearns, Mansour and Ng (2002).
    """

    width: int | None = param(
        None,
        low=1,
        high=1e12,
        start=2,
        help="Samples of each action at a node; left out, the proof's",
    )
    memoised: bool | None = param(
        None, help="Share one estimate for each state and depth; left out, true unless width is set"
    )

    def validate(self) -> None:
        # At the proof's width, the whole tree is out of reach past a horizon of 2.
        if self.memoised is None and self.width is None:
            self._fill_in("memoised", True)

    @property
    def guarantee(self) -> Guarantee:
        return "heuristic" if self.width else "proven"

    def proven_width(self, world: World, setting: Setting) -> int:
        horizon, goal, choices = setting.objective.phases, setting.goal, _choices(world)
        scale = ((horizon + 1) / max(goal.epsilon, 1e-50)) ** 2 / 2
        if self.memoised:
            return math.ceil(scale * math.log(2 * sum(choices) * horizon / goal.delta))
        width = 2
        while width < (
            least := scale * (horizon * math.log(max(choices) * width) + math.log(2 / goal.delta))
        ):
            width = math.ceil(least)
        return width

    def samples_to(self, world: World, setting: Setting, depth: int) -> int:
        """A tree takes fewer where some states allow fewer actions than others."""
        width, choices = self.width or self.proven_width(world, setting), _choices(world)
        if self.memoised:
            return sum(choices) * width * depth
        branches = max(choices) * width
        return (
            depth if branches == 1 else int((branches ** (depth + 1) - branches) // (branches - 1))
        )

    def bound(self, world: World, setting: Setting) -> float:
        return float(self.samples_to(world, setting, setting.objective.phases))

    def check(self, world: World, setting: Setting) -> None:
        horizon = setting.objective.phases
        samples, nodes = (
            self.samples_to(world, setting, horizon),
            self.samples_to(world, setting, horizon - 1),
        )
        if samples > MOST_SAMPLES or (not self.memoised and (nodes > _MOST_NODES or horizon > 100)):
            fix = (
                "raise epsilon"
                if self.memoised
                else "set memoised=true, or a small width and horizon"
            )
            raise InputError(
                f"at width {self.width or self.proven_width(world, setting):,} it needs about "
                f"1e{round(math.log10(samples))} samples, which would never finish; {fix}"
            )

    def seconds(self, world: World, setting: Setting, runs: int) -> float:
        horizon = setting.objective.phases
        if self.memoised:
            return 5e-8 * runs * horizon * world.model.size
        return 6e-7 * runs * self.samples_to(world, setting, horizon - 1)

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        proven = self.proven_width(world, setting)
        if not self.width:
            return [
                f"it samples each action {proven:,} times at a node, the width that its proof needs"
            ]
        return [f"its width is {self.width:,} samples of each action; its proof needs {proven:,}"]

    def why(self, at: Situation) -> Why:
        if self.memoised:
            move = "It samples every action in every state, and backs the values up one step."
        else:
            move = f"It grows a tree of sampled futures from {at.here}, to choose one action."
        if at.now.halted:
            return Why(
                move, "It has halted: it has drawn all the samples that its width calls for."
            )
        return Why(move, "It goes on: its width fixes its samples, whatever they show.")

    def group_size(self, world: World, setting: Setting) -> int:
        # One tree has enough nodes to fill numpy's calls.
        return runs_together(world.model.size) if self.memoised else 1

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        simulation = Layers if self.memoised else Tree
        return simulation(self, world, setting, batch)


class Sampling(Simulation):
    def __init__(self, method: SparseSampling, world: World, setting: Setting, batch: Batch):
        super().__init__(world, setting, batch)
        self.method, self.proven_width = method, method.proven_width(world, setting)
        self.width = method.width or self.proven_width
        # The return so far by (run, state), or the sum for each action at the root.
        self.returns = np.zeros((self.runs, setting.states) if method.memoised else setting.actions)
        self.drawn = 0

    def findings(self) -> dict[str, float]:
        return {"width": self.width, "proven_width": self.proven_width}

    def affords(self, depth: int) -> bool:
        return self.method.samples_to(self._world, self.setting, depth) <= self.setting.goal.budget

    def expand(self, states: Ints, times: int) -> tuple[Floats, Ints, Ints]:
        """Sample every allowed action in each of `states`. The rows go run by run."""
        run, place, action = np.indices((self.runs, len(states), self.setting.actions)).reshape(
            3, -1
        )
        return self.sample(run, states[place], action, times * self.allowed[states[place], action])


class Layers(Sampling):
    """The memoised form: one estimate for each state and depth."""

    def advance(self) -> None:
        horizon = self.setting.objective.phases
        if not self.affords(self.plans + 1):
            self.halted = False
            return
        q = memoised_q(self, self.returns)
        self.rows.append(q.argmax(axis=2).T)
        self.returns, self.plans = q.max(axis=2), self.plans + 1
        self.stage = f"depth {self.plans} of {horizon}"
        self.known[:], self.lower = self.plans / horizon, self.returns[self.watched] / horizon
        self.upper = self.lower + 1 - self.plans / horizon
        if self.plans == horizon:
            self.halted = True


class Tree(Sampling):
    """The whole tree, grown a few of the root's branches at a time."""

    def advance(self) -> None:
        root, horizon = self.start[0], self.setting.objective.phases
        # Half a tree decides nothing, so it is not begun unless the budget covers it all.
        if not self.affords(horizon):
            self.halted = False
            return
        times = min(math.ceil(self.width / 40), self.width - self.drawn)
        self.returns += summed_q(self, np.array([root]), horizon, times)[0]
        self.drawn += times
        self.known[root] = self.drawn / self.width
        self.stage = f"branch {self.drawn:,} of {self.width:,}"
        self.lower[root] = self.upper[root] = self.returns.max() / self.drawn / horizon
        if self.drawn == self.width:
            self.action, self.halted = int(self.returns.argmax()), True

    def in_parts(self, nodes: Ints, depth: int) -> list[Ints]:
        """The nodes in batches, each small enough to expand at once."""
        fan = max(self.outcomes, self.width) if depth > 2 else self.outcomes
        size = max(1, _AT_ONCE // (self.setting.actions * fan))
        return [nodes[i : i + size] for i in range(0, len(nodes), size)]


def _choices(world: World) -> list[int]:
    """How many actions each state allows."""
    return list(world.model.allowed.sum(axis=1).tolist())
