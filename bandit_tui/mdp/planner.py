"""Methods that are given the model."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp import exact
from bandit_tui.mdp.method import (
    Batch,
    Conclusion,
    Guarantee,
    MdpMethod,
    MdpRunner,
    MdpSnapshot,
    Setting,
)
from bandit_tui.mdp.model import Mdp, Objective
from bandit_tui.mdp.world import World


class Iteration(NamedTuple):
    """A planner after some sweeps. Returns are by state, and of the model's `excess`."""

    number: int
    # The rows found so far, shaped (steps left - 1, state).
    policy: Ints
    returns: Floats
    # Limits on the optimal returns.
    lower: Floats
    upper: Floats
    solved: bool = False
    # For the average reward, where the returns are gains.
    bias: Floats | None = None


def solved_on_average(model: Mdp, number: int, policy: Ints) -> Iteration:
    """The last sweep for the average reward, which removes what error the others have left."""
    gain, bias, policy, _ = exact.best_average(model, policy)
    gains = np.full(len(bias), gain)
    return Iteration(number, policy, gains, gains, gains, solved=True, bias=bias)


class Planner(MdpMethod):
    has_discount: ClassVar[bool] = True
    # What one of its sweeps is called.
    unit: ClassVar[str] = "sweep"

    @property
    def guarantee(self) -> Guarantee:
        return "exact"

    @abstractmethod
    def sweep(self, model: Mdp, objective: Objective, last: Iteration) -> Iteration:
        """The next sweep. The one numbered 0 has returns of zero."""

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        return Planning(self, world, setting.objective)


class Planning(MdpRunner):
    def __init__(self, planner: Planner, world: World, objective: Objective) -> None:
        self.planner, self.world, self.objective = planner, world, objective
        states = world.model.chain.states
        unknown = np.full(states, np.nan)
        self.last = Iteration(0, np.zeros((0, states), np.intp), np.zeros(states), unknown, unknown)
        self._next_shown = 0.0

    @property
    def done(self) -> bool:
        return self.last.solved

    @property
    def progress(self) -> float:
        return self.last.number / (self.objective.horizon or self.last.number + 100)

    def advance(self) -> None:
        self.last = self.planner.sweep(self.world.model, self.objective, self.last)

    def snapshot(self) -> MdpSnapshot | None:
        model, last = self.world.model, self.last
        if last.number < self._next_shown and not last.solved:
            return None
        self._next_shown = last.number * 1.05 if last.number > 40 else last.number + 1
        lower, upper = (
            model.as_values(limit, self.objective) for limit in (last.lower, last.upper)
        )
        return MdpSnapshot(
            samples=0,
            state=int(model.start.argmax()),
            known=np.ones(len(lower)),
            visits=np.zeros(len(lower)),
            actions=last.policy[-1].copy() if last.number else None,
            upper=upper,
            lower=lower,
            estimate=model.as_values(last.returns, self.objective),
            gap=upper - lower,
            plans=last.number,
            stage=f"{self.planner.unit} {last.number:,}" if last.number else "",
            halted=True if last.solved else None,
        )

    def conclusion(self) -> Conclusion:
        model, last = self.world.model, self.last
        values = model.as_values(last.returns, self.objective)[:, None]
        return Conclusion(
            samples=np.zeros(1, np.int64),
            halted=np.ones(1, bool),
            state=np.array([model.start.argmax()]),
            policy=last.policy[:, :, None],
            lower=values,
            upper=values,
            returns=last.returns + model.origin * self.objective.effective_horizon,
            bias=last.bias,
            findings={"sweeps": np.array([last.number])},
        )
