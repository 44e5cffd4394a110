from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Rng
from bandit_tui.mdp.confidence import Sets
from bandit_tui.mdp.learner import Online, Run, Setting
from bandit_tui.mdp.planning import solve
from bandit_tui.mdp.simulator import Sampler
from bandit_tui.mdp.walker import Controller, Walker
from bandit_tui.mdp.world import World
from bandit_tui.mdp.worlds.mdp_log import MdpLog


class Robust(Online, name="robust"):
    """From a fixed log, finds the policy whose worst plausible value is highest.

    With chance 1 - delta the policy is worth at least the certified value. The log is a random walk
    as long as the budget, or an mdp-log file. The sets are those of interval-halting.
    Nilim and El Ghaoui (2003); Wiewiora (2004), section 9.2.
    """

    reads_logs: ClassVar[bool] = True

    @property
    def guarantee(self) -> str:
        return "proven"

    @property
    def halts(self) -> bool:
        return False

    def remarks(self, world: World, setting: Setting, runs: dict[str, Array]) -> list[str]:
        certified, promised, value = (
            runs[key].mean() for key in ("certified", "promised", "value")
        )
        remark = f"certified {certified:.3f}, plain model {promised:.3f}"
        remark += f", truth {value:.3f}" * world.known
        if (improves := runs.get("improves")) is not None:
            remark += f"; provably beats the logging policy in {improves.sum()} of {len(improves)}"
        return [remark]

    def sampler(self, world: World, rng: Rng, budget: float) -> Sampler:
        walker = Walker(world, rng, budget)
        if isinstance(world, MdpLog):
            walker.seen, walker.samples = world.log.seen, int(world.log.seen.tries.sum())
        return walker

    def start(self, run: Run[Walker], world: World) -> None:
        run.uniform = not isinstance(world, MdpLog) or world.behaviour == "uniform"
        if isinstance(world, MdpLog):
            self.conclude(run)

    def explore(self, run: Run[Walker]) -> None:
        walker, states = run.sampler, run.setting.states
        walker.walk(Controller.following(np.zeros((1, states), int), noise=np.ones(states)))
        # The sets hold at all times, so the limits can be watched as the log grows.
        if walker.samples >= 1.3 * run.findings.get("logged", 0):
            self._certify(run)

    def _certify(self, run: Run[Walker]) -> Sets:
        sets = Sets(run.sampler.seen, run.goal.delta)
        (_, run.upper), (run.policy, run.lower) = sets.plans(run.objective.phases)
        run.findings["logged"], run.plans = run.sampler.samples, run.plans + 1
        return sets

    def conclude(self, run: Run[Walker]) -> None:
        sets, start, horizon = self._certify(run), run.sampler.start, run.objective.phases
        promised = solve(*run.sampler.seen.estimate(), run.objective).values[start]
        run.findings |= {"certified": run.lower[start], "promised": promised}
        if run.uniform:
            ceiling = np.zeros(run.setting.states)
            for _ in range(horizon):
                ceiling = (sets.richest + sets.highest(ceiling)).mean(axis=1)
            run.findings["logging_at_most"] = ceiling[start] / horizon
            run.findings["improves"] = run.lower[start] > ceiling[start] / horizon
        run.halted = False
