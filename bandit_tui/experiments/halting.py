"""What the kinds share whose runs halt with a claim: PAC and MDP."""

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol, Self

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Array, Bools, Floats, Ints
from bandit_tui.experiments.kind import A, Job, Kind, P, Task
from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.margins import RunValues
from bandit_tui.experiments.measures import Measure, Reading, Steps, Theory, finite
from bandit_tui.experiments.report import Fields
from bandit_tui.experiments.stats import Estimate, binomial_interval
from bandit_tui.pac.search import Goal
from bandit_tui.params import param


class Failures(NamedTuple):
    """Runs whose answer was more than epsilon off, with an exact 95% interval for the rate."""

    failed: int
    runs: int
    low: float
    high: float


class Percentiles(NamedTuple):
    p5: float
    p25: float
    p75: float
    p95: float


@dataclass(frozen=True, eq=False)
class Runs:
    """Finished runs. Each array has a row for each."""

    samples: Ints
    halted: Bools
    loss: Floats
    failed: Bools
    # The samples that the method promises to stay within; NaN if it promises nothing.
    bound: Floats

    def __len__(self) -> int:
        return len(self.samples)

    def _arrays(self) -> dict[str, Array]:
        values = {field.name: vars(self)[field.name] for field in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, np.ndarray)}

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self._arrays().values())

    def join(self, other: Self) -> Self:
        later = other._arrays()
        return replace(
            self, **{k: np.concatenate([v, later[k]]) for k, v in self._arrays().items()}
        )

    def only(self, row: int) -> Self:
        return replace(self, **{k: v[row : row + 1] for k, v in self._arrays().items()})

    @cached_property
    def mean_samples(self) -> Estimate:
        return Estimate.of(self.samples)

    @cached_property
    def stopped(self) -> int:
        """How many the budget ended."""
        return len(self) - int(self.halted.sum())

    @cached_property
    def percentiles(self) -> Percentiles:
        """Of the samples, in the first 20,000 runs."""
        samples = np.sort(self.samples[:20_000])
        places = [round(share * (len(samples) - 1)) for share in (0.05, 0.25, 0.75, 0.95)]
        return Percentiles(*samples[places].astype(float).tolist())

    @cached_property
    def failures(self) -> Failures:
        failed = int(self.failed.sum())
        return Failures(failed, len(self), *binomial_interval(failed, len(self)))


class Snapshot(Protocol):
    """The filmed run at one moment."""

    @property
    def samples(self) -> float: ...

    @property
    def halted(self) -> bool | None:
        """None until the run ends."""

    @property
    def nbytes(self) -> int: ...


U = TypeVar("U", bound=Runs, default=Any)
S = TypeVar("S", bound=Snapshot, default=Any)


@dataclass(frozen=True, eq=False)
class RunResults(Generic[U, S]):
    """The runs that have finished, if any have, and the first of them moment by moment."""

    finished: U | None
    frames: tuple[S, ...] = ()

    @property
    def runs(self) -> int:
        return len(self.finished) if self.finished else 0

    @cached_property
    def nbytes(self) -> int:
        frames = sum(frame.nbytes for frame in self.frames)
        return frames + (self.finished.nbytes if self.finished else 0)

    @property
    def all_runs(self) -> U:
        """For a record that is known to be complete."""
        assert self.finished
        return self.finished

    def append_steps(self, later: Self) -> Self:
        return replace(self, finished=later.finished, frames=self.frames + later.frames)

    def merge_runs(self, other: Self) -> Self:
        return replace(self, finished=self.all_runs.join(other.all_runs))


class Halting(Kind[P, A, RunResults[U, S]], Generic[P, A, U, S]):
    epsilon: float = param(
        0.1,
        low=0,
        sweep=(0.02, 0.05, 0.1, 0.2, 0.4),
        help="How far below the best an answer may be",
    )
    delta: float = param(
        0.05,
        low=1e-100,
        below=1,
        sweep=(1e-8, 1e-6, 1e-4, 0.01, 0.1),
        help="The chance of failing that is allowed",
    )
    budget: int | None = param(
        None,
        low=1,
        high=1e15,
        start=100_000,
        help="The most samples that one run may take; left out, each method has its own",
    )

    @abstractmethod
    def default_budget(self, problem: P, agent: A) -> int | None:
        """None for a method whose count of samples is known beforehand."""

    @abstractmethod
    def guarantee(self, problem: P, agent: A) -> str:
        """The method's label on this problem, such as "proven"."""

    @abstractmethod
    def remarks(self, problem: P, agent: A, runs: U) -> list[str]:
        """What a reader must know before trusting the numbers."""

    @abstractmethod
    def group_task(
        self, problem: P, agent: A, group: int, filmed: int | None
    ) -> Task[A, RunResults[U, S]]:
        """One group of runs, with frames of the row `filmed`. Filming changes no number."""

    def task(
        self, problem: P, agents: Sequence[A], group: int, marks: tuple[int, ...]
    ) -> Task[A, RunResults[U, S]]:
        (agent,) = agents
        return self.group_task(problem, agent, group, 0 if group == 0 else None)

    def distinct_runs(self, problem: P, agent: A) -> int:
        """How many runs there are to choose from."""
        return self.runs

    def cost(self, agent: A, runs: U) -> tuple[str, Array]:
        """What makes one run worse than another, and how much of it each run has."""
        if np.ptp(runs.samples) or np.isnan(runs.loss).any():
            return "samples", runs.samples
        return "loss", runs.loss

    def goal(self, problem: P, agent: A) -> Goal:
        return Goal(
            self.epsilon, self.delta, self.budget or self.default_budget(problem, agent) or math.inf
        )

    def claimed_values(
        self, claim: Claim, problem: P, agent: A, record: RunResults[U, S]
    ) -> RunValues | None:
        # Runs cut short by their budget do not say how many samples halting takes.
        if record.all_runs.stopped:
            return None
        samples = record.all_runs.samples.astype(float)
        if self.default_budget(problem, agent) is not None:
            return RunValues.of(samples, 0, self.goal(problem, agent).budget)
        if np.ptp(samples):
            # A tree's size varies where states allow different numbers of actions.
            return RunValues.of(samples, 0, float(record.all_runs.bound.max()))
        return RunValues.of(np.full(self.runs, samples[0]), samples[0], samples[0])

    def theory(self, measure: str, problem: P, agent: A, record: RunResults[U, S]) -> list[Theory]:
        proven = self.guarantee(problem, agent) == "proven"
        if measure == "samples" and record.finished:
            return finite([Theory("its own bound", float(record.finished.bound.mean()), "upper")])
        if measure == "failures" and proven:
            return [Theory("δ, the failures allowed", self.delta, "upper")]
        if measure == "loss" and proven:
            return [Theory("ε, kept with chance 1 - δ", self.epsilon, "upper")]
        return []

    def cut_short(self, agent: A, runs: U) -> bool:
        """Whether the budget stopped runs that were meant to halt by themselves."""
        return runs.stopped > 0

    def stoppage(self, problem: P, agent: A, runs: U) -> str:
        budget = self.goal(problem, agent).budget
        return f"{runs.stopped:,} of {len(runs):,} runs stopped at the budget of {budget:,.0f}"

    def audit(self, problem: P, agent: A, runs: U) -> "Audit":
        budget, notes = self.goal(problem, agent).budget, self.remarks(problem, agent, runs)
        bound = float(runs.bound.mean())
        guarantee = self.guarantee(problem, agent)
        return Audit(guarantee, runs.mean_samples, budget, bound, runs.failures, notes)


def mean_of(
    values: Callable[[Job[Any, Any, Any], Any], Array | None],
) -> Callable[[Job[Halting], RunResults, Steps | None], Reading | None]:
    """Reads a measure from its value in each finished run, if every run has one."""

    def read(job: Job[Halting], record: RunResults, steps: Steps | None) -> Reading | None:
        runs = record.finished
        if not runs or (each := values(job, runs)) is None or np.isnan(each).any():
            return None
        return Reading.of(Estimate.of(each))._replace(cut_short=job.kind.cut_short(job.agent, runs))

    return read


def _failures(job: Job[Halting], record: RunResults, steps: Steps | None) -> Reading | None:
    if not (runs := record.finished):
        return None
    failed, count, low, high = runs.failures
    return Reading(failed / count, low, high, job.kind.cut_short(job.agent, runs))


SAMPLES = Measure("samples", "Samples", mean_of(lambda job, runs: runs.samples), form="total")
LOSS = Measure("loss", "Loss", mean_of(lambda job, runs: runs.loss), is_exported=False)
# No failure would give no standard error, so the interval is exact.
FAILURES = Measure(
    "failures", "Share of runs that fail", _failures, form="share", is_exact=True, is_exported=False
)


class Audit(NamedTuple):
    """What a method promises, beside how its runs went."""

    guarantee: str
    samples: Estimate
    budget: float
    bound: float
    failures: Failures
    notes: list[str]

    def fields(self) -> Fields:
        return self._asdict() | {"failures": self.failures._asdict()}
