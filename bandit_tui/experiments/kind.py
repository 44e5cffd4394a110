"""What a kind of experiment answers for: its settings, its tasks, their records and its report."""

import importlib
import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from types import ModuleType
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Protocol, Self

from typing_extensions import TypeVar

from bandit_tui.components import Component, normal_keys
from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.margins import RunValues
from bandit_tui.experiments.measures import Measure, Theory
from bandit_tui.experiments.report import Fields, Report
from bandit_tui.experiments.verdicts import Standing
from bandit_tui.params import param

if TYPE_CHECKING:
    from bandit_tui.experiments.experiment import Experiment

MAX_RUNS = 10_000_000


class Record(Protocol):
    """One agent's results over some runs and some stretch of time."""

    @property
    def runs(self) -> int: ...

    @property
    def nbytes(self) -> int: ...

    def append_steps(self, later: Self) -> Self:
        """These runs, with what they did next."""

    def merge_runs(self, other: Self) -> Self:
        """These finished runs, and the next group's."""

    def __hash__(self) -> int: ...


# A kind's problem, agent and record. Code that serves every kind writes a bare `Kind` or `Task`,
# and only hands back to a kind what came from it.
P = TypeVar("P", bound=Component, default=Any)
A = TypeVar("A", bound=Component, default=Any)
R = TypeVar("R", bound=Record, default=Any)
# What a task keeps its records under: agents, or whole jobs.
Key = TypeVar("Key", bound=Hashable, default=Any)


class Task(ABC, Generic[Key, R]):
    """Some agents in one group of runs. It can be pickled between any two calls."""

    @property
    @abstractmethod
    def progress(self) -> float:
        """From 0 to 1, and 1 only when done."""

    @abstractmethod
    def advance(self) -> None:
        """Do a few milliseconds of work."""

    @abstractmethod
    def take(self) -> Mapping[Key, R]:
        """For each agent, what is new since the last call."""

    @property
    def baggage(self) -> int:
        """The bytes that it carries from slice to slice, where they can be many."""
        return 0

    def drop(self, key: Key, /) -> None:
        """Stop working on one of several agents."""


class Kind(Component, ABC, Generic[P, A, R]):
    """An experiment's top-level settings, and how that kind of experiment is run."""

    # Its place among the tabs.
    tab: ClassVar[int]
    agent_type: ClassVar[type[Component]]
    problem_type: ClassVar[type[Component]]
    default_problem: ClassVar[Mapping[str, object]]
    measures: ClassVar[Sequence[Measure]] = ()
    # The keys of the measures that a claim can be about, and of the one that a study opens on.
    claimable: ClassVar[tuple[str, ...]] = ()
    studied_by: ClassVar[str] = ""
    # Agents that share a task, and so the cost of drawing their luck.
    agents_per_task: ClassVar[int] = 1
    # Every kind takes lists. This one is chosen for them, where agents belong to several kinds.
    takes_axes: ClassVar[bool] = False
    # Settings of which giving one removes the others.
    exclusive: ClassVar[tuple[str, ...]] = ()

    runs: int = param(2000, low=1, high=MAX_RUNS, help="Independent repetitions")
    seed: int = param(0, low=0, high=1e15, step=1, help="Decides every random draw")

    def __init__(self, /, **values: object) -> None:
        super().__init__(**values)
        given = (key for key in normal_keys(values) if self.values().get(key) is not None)
        self._fill_in("_chosen", frozenset(given))

    @property
    def chosen(self) -> frozenset[str]:
        """The settings that the user gave. The others follow the problem and the agents."""
        return frozenset(vars(self)["_chosen"])

    def edit(self, /, **changes: object) -> Self:
        if any(self.params[key].read(changes.get(key)) is not None for key in self.exclusive):
            changes = dict.fromkeys(self.exclusive) | changes
        edited = super().edit(**changes)
        edited._fill_in("_chosen", edited.chosen & (self.chosen | changes.keys()))
        return edited

    def defaults_for(self, problem: P, agents: Sequence[A]) -> dict[str, object]:
        """Defaults that depend on the problem or the agents."""
        return {}

    def sets_defaults(self, problems: Iterable[P]) -> P | None:
        """The one of a sweep's problems that decides the defaults for all, if one does."""
        return None

    def fitted(self, problem: P, agents: Sequence[A]) -> Self:
        """With whatever was not chosen set to suit this problem and these agents."""
        defaults = self.defaults_for(problem, agents)
        return self.with_defaults(defaults) if defaults else self

    def with_defaults(self, defaults: dict[str, object]) -> Self:
        chosen = {key: value for key, value in self.values().items() if key in self.chosen}
        fitted = type(self)(**defaults | chosen)
        fitted._fill_in("_chosen", self.chosen)
        return fitted

    def for_computing(self) -> Self:
        """Without whatever only changes the display, so that changing it recomputes nothing."""
        return self

    def marks(self, claims: Sequence[Claim]) -> tuple[int, ...]:
        """Steps at which these claims need each run's totals."""
        return ()

    def check(self, problem: P, agent: A) -> None:
        """Raise InputError if this agent cannot be run on this problem."""

    def footprint(self, problem: P, agent: A) -> float:
        """Roughly the bytes that one agent's state and results take, where that can be large."""
        return 0

    @abstractmethod
    def group_size(self, problem: P, agent: A) -> int:
        """How many runs are stepped together."""

    def groups(self, problem: P, agent: A) -> int:
        return -(-self.runs // self.group_size(problem, agent))

    def runs_in(self, problem: P, agent: A, group: int) -> int:
        size = self.group_size(problem, agent)
        return min(size, self.runs - group * size)

    @abstractmethod
    def task(
        self, problem: P, agents: Sequence[A], group: int, marks: tuple[int, ...]
    ) -> Task[A, R]:
        """The work for one group of runs."""

    def stem(self, problem: P, agent: A) -> Self | None:
        """The same for all the settings that one run of this agent can serve, if there are more."""
        return None

    def joint_task(self, jobs: Sequence["Job[Self, P, A]"], group: int) -> Task["Job", R]:
        """One task for jobs that differ only in their agent, or in settings with one stem."""
        _, problem, _, marks = jobs[0]
        return _ByJob(self.task(problem, [job.agent for job in jobs], group, marks), jobs)

    def claimed_values(self, claim: Claim, problem: P, agent: A, record: R) -> RunValues | None:
        """The claim's measure in each of an agent's runs, or None if these runs do not give it."""
        return None

    def measures_for(self, job: "Job[Self, P, A]") -> list[Measure]:
        """Those that this job gives, the most telling first."""
        return [each for each in self.measures if each.applies is None or each.applies(job)]

    def theory(self, measure: str, problem: P, agent: A, record: R) -> list[Theory]:
        """What is known of the measure with that key, if its assumptions hold here."""
        return []

    def charts(self, experiment: "Experiment[Self, P, A]") -> tuple[str, ...]:
        """The names of its charts, in the order of the metric key."""
        return ("main",)

    def facts(self, problem: P) -> Fields:
        """What the result says of the problem itself."""
        return {}

    def ranking(
        self, experiment: "Experiment[Self, P, A]", records: Sequence[R]
    ) -> dict[int, Standing]:
        """The final standings that the screen shows, by the index of the point."""
        return {}

    def reports(
        self, experiment: "Experiment[Self, P, A]", records: Sequence[R]
    ) -> Sequence[Report]:
        """This kind's part of the result, for each of the experiment's points."""
        return []


K_co = TypeVar("K_co", bound=Kind, default=Kind, covariant=True)
P_co = TypeVar("P_co", bound=Component, default=Component, covariant=True)
A_co = TypeVar("A_co", bound=Component, default=Component, covariant=True)


class Job(NamedTuple, Generic[K_co, P_co, A_co]):
    """All that one agent's record depends on, and so the key that it is cached under."""

    kind: K_co
    problem: P_co
    agent: A_co
    marks: tuple[int, ...] = ()


class _ByJob(Task[Job, R]):
    """A task with one job for each of its agents."""

    def __init__(self, task: Task, jobs: Sequence[Job]) -> None:
        self.task = task
        self.jobs = {job.agent: job for job in jobs}

    @property
    def progress(self) -> float:
        return self.task.progress

    def advance(self) -> None:
        self.task.advance()

    def take(self) -> dict[Job, R]:
        return {self.jobs[agent]: record for agent, record in self.task.take().items()}

    def drop(self, job: Job) -> None:
        self.task.drop(job.agent)


def import_all(*packages: ModuleType) -> None:
    """Import every module in some packages, which registers the algorithms in them."""
    for package in packages:
        for module in pkgutil.iter_modules(package.__path__):
            importlib.import_module(f"{package.__name__}.{module.name}")
