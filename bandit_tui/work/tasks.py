"""Jobs are dealt into tasks that share their luck or their steps, and a task advances in slices."""

import math
import time
from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from bandit_tui.arrays import tuned
from bandit_tui.errors import BugError, InputError, blame
from bandit_tui.experiments.kind import Job, Record, Task

# Each job in a task keeps totals of its own, which travel with every slice.
_MOST_IN_ONE_RUN = 50
_BYTES_PER_SECOND = 3e7
_LONGEST = 0.5


def _runs(jobs: Iterable[Job]) -> list[list[Job]]:
    """The jobs, in lists that one run of one agent can serve."""
    by_stem: dict[Hashable, list[Job]] = {}
    for job in jobs:
        stem = job.kind.stem(job.problem, job.agent)
        by_stem.setdefault(job if stem is None else (stem, job.problem, job.agent), []).append(job)
    return [
        alike[start : start + _MOST_IN_ONE_RUN]
        for alike in by_stem.values()
        for start in range(0, len(alike), _MOST_IN_ONE_RUN)
    ]


def _deal(runs: list[list[Job]], workers: int) -> list[list[Job]]:
    """Deal out runs that differ only in their agent."""
    kind, _, agent, _ = runs[0][0]
    # A user's agent may never return, and must not hold others up.
    size = 1 if agent.is_plugin else kind.agents_per_task
    count = math.ceil(len(runs) / size)
    if count > 1:
        # A whole number of rounds for the workers, where that leaves luck worth sharing.
        rounds = math.ceil(count / workers)
        count = min(len(runs), rounds * workers)
    return [[job for run in runs[start::count] for job in run] for start in range(count)]


def divide(jobs: Iterable[Job], workers: int) -> list[list[Job]]:
    """The jobs, in lists that share their tasks."""
    alike: dict[Hashable, list[list[Job]]] = {}
    for run in _runs(jobs):
        settings = frozenset((job.kind, job.marks) for job in run)
        alike.setdefault((settings, run[0].problem, run[0].agent.is_plugin), []).append(run)
    return [hand for runs in alike.values() for hand in _deal(runs, workers)]


class Start(NamedTuple):
    """A task that has not been built yet. Building allocates, so the worker does it."""

    jobs: tuple[Job, ...]
    group: int

    def build(self) -> Task:
        task: Task = self.jobs[0].kind.joint_task(self.jobs, self.group)
        return task


class Slice(NamedTuple):
    """What is new after a moment's work. `task` is None once it is done."""

    task: Task | None
    progress: float
    records: Mapping[Job, Record]


Reply = Slice | InputError | BugError


def advance(state: Start | Task, seconds: float) -> Reply:
    """Work for about `seconds`. Where a slice ends never changes a number."""
    began = time.monotonic()
    try:
        with tuned():
            task = state.build() if isinstance(state, Start) else state
            task.advance()
            # A large task works for longer, or sending it to and fro would take most of the time.
            deadline = began + max(seconds, min(task.baggage / _BYTES_PER_SECOND, _LONGEST))
            while task.progress < 1 and time.monotonic() < deadline:
                task.advance()
            return Slice(task if task.progress < 1 else None, task.progress, task.take())
    except InputError as error:
        return error
    except (Exception, SystemExit) as error:
        return blame(error)
