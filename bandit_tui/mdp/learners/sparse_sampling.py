import math
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.errors import InputError
from bandit_tui.mdp.learner import Learner, Run, Setting
from bandit_tui.mdp.simulator import Simulator
from bandit_tui.mdp.world import World
from bandit_tui.pac.schedule import MOST_SAMPLES
from bandit_tui.params import param

# Nodes expanded at once, and the most in a whole tree: that many take about a minute.
_AT_ONCE, _MOST_NODES = 100_000, 1e8


class SparseSampling(Learner, name="sparse-sampling"):
    """Estimates each action from a few sampled successors, and those from theirs.

    The tree makes one decision, at the start state, in (A C)^T samples however many states there
    are. Its proof needs C >= (T ln(A C) + ln(2 / delta)) (T + 1)^2 / 2 epsilon^2. Memoised, it
    shares one estimate for each state and depth, needs C = ln(2 S A T / delta) (T + 1)^2 /
    2 epsilon^2, and gives a whole policy. Kearns, Mansour and Ng (2002).
    """

    # The full tree is refused in most settings, and one cannot edit what was never added.
    starter: ClassVar[str] = "memoised=true"

    width: int | None = param(
        None,
        low=1,
        high=1e12,
        start=2,
        help="Samples of each action at a node; left out, the proof's",
    )
    memoised: bool = param(False, help="Share one estimate for each state and depth")

    @property
    def guarantee(self) -> str:
        return "heuristic" if self.width else "proven"

    def proven_width(self, setting: Setting) -> int:
        states, actions, objective, goal = setting
        horizon = objective.phases
        scale = ((horizon + 1) / max(goal.epsilon, 1e-50)) ** 2 / 2
        if self.memoised:
            return math.ceil(scale * math.log(2 * states * actions * horizon / goal.delta))
        width = 2
        while width < (
            least := scale * (horizon * math.log(actions * width) + math.log(2 / goal.delta))
        ):
            width = math.ceil(least)
        return width

    def _samples(self, setting: Setting, depth: int) -> int:
        branches = setting.actions * (self.width or self.proven_width(setting))
        if self.memoised:
            return setting.states * branches * depth
        return (
            depth if branches == 1 else int((branches ** (depth + 1) - branches) // (branches - 1))
        )

    def bound(self, world: World, setting: Setting) -> float:
        return float(self._samples(setting, setting.objective.phases))

    def check(self, world: World, setting: Setting) -> None:
        horizon = setting.objective.phases
        samples, nodes = self._samples(setting, horizon), self._samples(setting, horizon - 1)
        if samples > MOST_SAMPLES or (not self.memoised and (nodes > _MOST_NODES or horizon > 100)):
            fix = (
                "raise epsilon"
                if self.memoised
                else "set memoised=true, or a small width and horizon"
            )
            raise InputError(
                f"at width {self.width or self.proven_width(setting):,} it needs about "
                f"1e{round(math.log10(samples))} samples, which would never finish; {fix}"
            )

    def remarks(self, world: World, setting: Setting, runs: dict[str, Array]) -> list[str]:
        proven = self.proven_width(setting)
        if not self.width:
            return [f"width {proven:,}, as its proof needs"]
        return [f"width {self.width:,}; its proof needs {proven:,}"]

    def start(self, run: Run[Simulator], world: World) -> None:
        proven = self.proven_width(run.setting)
        run.width = self.width or proven
        run.findings |= {"width": run.width, "proven_width": proven}
        run.rows, run.returns = [], np.zeros(run.setting.states)
        run.options, run.drawn = np.zeros(run.setting.actions), 0

    def step(self, run: Run[Simulator]) -> None:
        # Half a tree decides nothing, so it is not begun unless the budget covers it all.
        depth = run.plans + 1 if self.memoised else run.objective.phases
        if self._samples(run.setting, depth) > run.goal.budget:
            run.policy, run.halted = None, False
        elif self.memoised:
            self._layer(run)
        else:
            self._branches(run)

    def _expand(self, run: Run[Simulator], states: Ints, times: int) -> tuple[Floats, Ints, Ints]:
        actions = run.setting.actions
        return run.sampler.sample(
            states.repeat(actions), np.tile(np.arange(actions), len(states)), times
        )

    def _layer(self, run: Run[Simulator]) -> None:
        states, horizon = run.setting.states, run.objective.phases
        earned, following, counts = self._expand(run, np.arange(states), run.width)
        options = (earned + (counts * run.returns[following]).sum(axis=1)).reshape(
            states, -1
        ) / run.width
        run.rows.append(options.argmax(axis=1))
        run.returns, run.plans = options.max(axis=1), run.plans + 1
        run.policy, run.stage = np.array(run.rows), f"depth {run.plans} of {horizon}"
        run.known[:], run.lower = run.plans / horizon, run.returns / horizon
        run.upper = run.lower + 1 - run.plans / horizon
        if run.plans == horizon:
            run.halted = True

    def _totals(self, run: Run[Simulator], states: Ints, left: int, times: int) -> Floats:
        """For each state and action, the summed return of `times` subtrees."""
        earned, following, counts = self._expand(run, states, times)
        if left > 1:
            children = following.ravel().repeat(counts.ravel())
            size = max(
                1,
                _AT_ONCE
                // (run.setting.actions * max(run.sampler.outcomes, run.width * (left > 2))),
            )
            parts = [children[i : i + size] for i in range(0, len(children), size)]
            best = [self._totals(run, part, left - 1, run.width).max(axis=1) for part in parts]
            earned = earned + np.concatenate(best).reshape(-1, times).sum(axis=1) / run.width
        return earned.reshape(len(states), -1)

    def _branches(self, run: Run[Simulator]) -> None:
        root, horizon = run.sampler.start, run.objective.phases
        times = min(math.ceil(run.width / 40), run.width - run.drawn)
        run.options += self._totals(run, np.array([root]), horizon, times)[0]
        run.drawn += times
        run.known[root], run.stage = run.drawn / run.width, f"branch {run.drawn:,} of {run.width:,}"
        run.lower[root] = run.upper[root] = run.options.max() / run.drawn / horizon
        if run.drawn == run.width:
            run.findings["action"], run.halted = int(run.options.argmax()), True
