"""One planner or learner in one group of runs."""

from dataclasses import replace

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.guards import suspecting
from bandit_tui.experiments.halting import RunResults
from bandit_tui.experiments.kind import Task
from bandit_tui.experiments.mdp.record import MdpFrame, MdpRecord
from bandit_tui.experiments.mdp.scoring import score
from bandit_tui.mdp.method import Batch, MdpMethod
from bandit_tui.mdp.setting import Setting
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.world import World


class MdpTask(Task[MdpMethod, MdpRecord]):
    def __init__(
        self, world: World, method: MdpMethod, setting: Setting, batch: Batch, filming: bool
    ) -> None:
        self.world, self.method, self.setting, self.filming = world, method, setting, filming
        with suspecting(method):
            self.runner = method.runner(world, setting, batch)
        self.frames: list[MdpFrame] = []
        self._film()

    @property
    def progress(self) -> float:
        return 1.0 if self.runner.done else 0.99 * min(1, self.runner.progress)

    def advance(self) -> None:
        if not self.runner.done:
            with suspecting(self.method):
                self.runner.advance()
            self._film()

    def _film(self) -> None:
        if self.filming and (now := self.runner.snapshot()):
            if now.actions is not None and len(now.actions) == self.setting.states:
                now = replace(now, actions=self.world.model.without_barred(now.actions))
            self.frames.append(MdpFrame(now, self._best_values(len(now.known))))

    def _best_values(self, cells: int) -> Floats:
        if not self.world.known:
            return np.full(cells, np.nan)
        values = truth_of(self.world.model, self.setting.objective).values
        if cells == len(values):
            return values
        # The method pools states, so each cell stands for the state at its middle.
        return values.take(np.array((np.arange(cells) + 0.5) / cells * len(values), np.intp))

    def take(self) -> dict[MdpMethod, MdpRecord]:
        frames, self.frames = tuple(self.frames), []
        runs = None
        if self.runner.done:
            with suspecting(self.method):
                conclusion = self.runner.conclusion()
            runs = score(self.method, self.world, self.setting, conclusion)
        return {self.method: RunResults(runs, frames)}
