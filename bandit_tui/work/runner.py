"""Runs an experiment to its end."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from typing import NamedTuple

from bandit_tui.errors import InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.saved_view import view_jobs
from bandit_tui.params import Param
from bandit_tui.work.outcome import Outcome, results_of
from bandit_tui.work.pools import MAX_WORKERS, Pool, Processes, cores
from bandit_tui.work.session import Session

# Starting workers pays only when at least this many seconds of work are left.
_WORTH_WORKERS = 0.8
# Seconds in a slice. They are short while it is still open whether to start workers.
_SLICE = 0.25
_TRIAL_SLICE = 0.05


class Finished(NamedTuple):
    results: Results
    outcomes: dict[Job, Outcome]


def read_jobs(raw: object) -> int:
    return int(Param(1, low=1, high=MAX_WORKERS, name="jobs", type=int).read(raw))


def pool_for(jobs: object, scheduler: str | None) -> Pool | None:
    """With neither given, None leaves the choice to the size of the work."""
    if scheduler:
        from bandit_tui.work.cluster import Cluster

        return Cluster(scheduler)
    if jobs is None:
        return None
    workers = read_jobs(jobs)
    return Pool() if workers == 1 else Processes(workers)


def _raise_first_failure(experiment: Experiment, outcomes: Mapping[Job, Outcome]) -> None:
    for point in experiment.points:
        outcome = outcomes[point.job]
        if outcome.bug:
            raise outcome.bug
        if outcome.error:
            raise InputError(f"{point.label}: {outcome.error}")


def _is_long(spent: float, done: float) -> bool:
    """Whether enough is left to pay for workers, if the share `done` took `spent` seconds."""
    return spent > 0.1 and spent * (1 - done) > _WORTH_WORKERS * done


class Runner:
    """Runs experiments in turn on one pool.

    Without a pool, it starts here and moves to all cores once an experiment proves long.
    """

    def __init__(self, pool: Pool | None) -> None:
        self._session = Session(pool, _SLICE) if pool else Session(Pool(), _TRIAL_SLICE)
        self._may_start_workers = pool is None

    def close(self) -> None:
        self._session.pool.close()

    def finish(
        self,
        experiment: Experiment,
        report: Callable[[float], object] | None = None,
        extra: Iterable[Job] = (),
    ) -> Finished:
        """`report` is told the share of the work that is done. `extra` jobs are run too."""
        session, began = self._session, time.monotonic()
        jobs = [*(point.job for point in experiment.points), *extra]
        session.want(jobs)
        outcomes = {job: session.outcomes[job] for job in jobs}
        while session.busy:
            session.pump(timeout=0.2)
            _raise_first_failure(experiment, outcomes)
            done = sum(outcome.progress for outcome in outcomes.values()) / len(outcomes)
            if report:
                report(done)
            if self._may_start_workers and _is_long(time.monotonic() - began, done):
                workers = min(cores(), session.tasks_left)
                if workers > 1:
                    self._may_start_workers = False
                    session.pool = Processes(workers)
                    session.seconds = _SLICE
        # A job may have failed already, in an earlier experiment.
        _raise_first_failure(experiment, outcomes)
        results = results_of(experiment, outcomes)
        assert results
        return Finished(results, outcomes)


def finish(
    experiment: Experiment, pool: Pool | None, report: Callable[[float], object] | None = None
) -> Finished:
    """Run one experiment, and close the pool."""
    with closing(Runner(pool)) as runner:
        return runner.finish(experiment, report)


def view_outcomes(experiment: Experiment) -> dict[Job, Outcome]:
    """The finished outcomes of those jobs. For most views there are none."""
    own = {point.job for point in experiment.points}
    session = Session(Pool(), 0.25)
    session.want(job for job in view_jobs(experiment) if job not in own)
    while session.busy:
        session.pump(timeout=0.2)
    return session.outcomes
