"""Methods with a generative model, which samples any state and action on demand."""

from abc import abstractmethod

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints, stream
from bandit_tui.mdp.method import Batch, Conclusion, MdpRunner, MdpSnapshot, Setting
from bandit_tui.mdp.world import World

_WORLD, _METHOD = 20, 21


def runs_together(numbers_per_run: int) -> int:
    """Enough runs to spread the cost of a numpy call. More would only delay the first result."""
    return min(max(100_000 // numbers_per_run, 1), 200)


class Simulation(MdpRunner):
    """Runs of such a method. They see the world only through `sample`, which counts each call."""

    def __init__(self, world: World, setting: Setting, batch: Batch) -> None:
        self._world, self._luck = world, stream(batch.seed, _WORLD, batch.group)
        self.setting, self.rng = setting, stream(batch.seed, _METHOD, batch.group)
        self.outcomes = world.model.chain.probability.shape[2]
        self.allowed = world.model.allowed
        self.runs, self.watched = batch.runs, batch.watched
        self.start = self._luck.choice(setting.states, (self.runs,), p=world.model.start)
        self.samples, self.plans, self.stage = np.zeros(self.runs, np.int64), 0, ""
        # For the screen, by state, in the watched run.
        self.visits, self.known = np.zeros((2, setting.states))
        self.upper, self.lower = np.full((2, setting.states), np.nan)
        # The policy's rows so far, each by (state, run), or the one decision that it makes.
        self.rows: list[Ints] = []
        self.action: int | None = None
        self.halted: bool | None = None
        if setting.any_policy_passes:
            self.rows = list(
                np.zeros((setting.objective.phases, setting.states, self.runs), np.intp)
            )
            self.halted = True

    def sample(
        self, run: Ints, state: Ints, action: Ints, times: Ints | int
    ) -> tuple[Floats, Ints, Ints]:
        """Sample each (run, state, action) `times` times, in one draw however large that is.

        Gives each row's total reward from 0 to 1, its possible next states, and their counts.
        """
        model = self._world.model
        counts = self._luck.multinomial(times, model.chain.probability[state, action])
        taken, shown = counts.sum(axis=1), run == self.watched
        np.add.at(self.samples, run, taken)
        self.visits += np.bincount(state[shown], taken[shown], len(self.visits))
        earned = (counts * model.scaled(model.paid[state, action])).sum(axis=1)
        return earned, model.chain.next_states[state, action], counts

    @abstractmethod
    def findings(self) -> dict[str, float]:
        """More for the result."""

    @property
    def done(self) -> bool:
        return self.halted is not None

    @property
    def progress(self) -> float:
        return float(self.known.mean())

    def snapshot(self) -> MdpSnapshot:
        return MdpSnapshot(
            samples=int(self.samples[self.watched]),
            state=int(self.start[self.watched]),
            known=self.known.copy(),
            visits=self.visits.copy(),
            actions=self.rows[-1][:, self.watched].copy() if self.rows else None,
            upper=self.upper.copy(),
            lower=self.lower.copy(),
            estimate=self.lower.copy(),
            gap=np.full(len(self.known), np.nan),
            plans=self.plans,
            stage=self.stage,
            halted=self.halted,
        )

    def conclusion(self) -> Conclusion:
        findings: dict[str, Array] = {k: np.full(self.runs, v) for k, v in self.findings().items()}
        return Conclusion(
            samples=self.samples,
            halted=np.full(self.runs, bool(self.halted)),
            state=self.start,
            policy=np.array(self.rows) if self.halted and self.rows else None,
            action=None if self.action is None else np.array([self.action]),
            findings=findings,
        )
