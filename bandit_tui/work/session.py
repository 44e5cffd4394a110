"""Keeps a pool busy with the jobs that are wanted, and remembers finished ones."""

import queue
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass

from bandit_tui.errors import BugError, InputError
from bandit_tui.experiments.kind import Job, Task
from bandit_tui.work.outcome import Outcome
from bandit_tui.work.pools import Pool
from bandit_tui.work.tasks import Reply, Start, advance, divide

CACHE_BYTES = 48_000_000
# Seconds that an unwanted slice may hold a worker before the worker is killed.
PATIENCE = 1.0
_OPEN_BATCHES = 25
_RETRIES = 2
# Work done ahead comes in slices this much shorter, so that it soon makes way.
_AHEAD_SHARE = 0.4


@dataclass(eq=False)
class _Batch:
    """Jobs that share their tasks."""

    outcomes: dict[Job, Outcome]
    # How many of its groups have been given a ticket.
    started: int = 0
    held: bool = False
    # Held, but free to use workers that have nothing else to do.
    ahead: bool = False

    @property
    def first(self) -> Outcome:
        """Any one of its outcomes speaks for all, since they advance together."""
        return next(iter(self.outcomes.values()))

    @property
    def pending(self) -> bool:
        return any(outcome.pending for outcome in self.outcomes.values())


@dataclass(eq=False)
class _Ticket:
    """One task of a batch, between slices or out with a worker."""

    batch: _Batch
    group: int
    jobs: set[Job]
    task: Task | None = None
    sent: float = 0.0
    crashes: int = 0


class Session:
    """Call `want`, then `pump` whenever `wake` is called. It never blocks unless asked to."""

    def __init__(
        self, pool: Pool, seconds: float, wake: Callable[[], object] | None = None
    ) -> None:
        self.pool = pool
        # The length of a slice.
        self.seconds = seconds
        # Called, from any thread, when a slice comes back.
        self.wake = wake
        # Those that were wanted longest ago come first.
        self.outcomes: dict[Job, Outcome] = {}
        # Our own faults, one for each message, to be printed when the screen is free.
        self.bugs: dict[str, BugError] = {}
        self._batches: list[_Batch] = []
        self._waiting: list[_Ticket] = []
        self._out: dict[Future[Reply], _Ticket] = {}
        self._back: queue.SimpleQueue[Future[Reply]] = queue.SimpleQueue()

    @property
    def busy(self) -> bool:
        """Whether slices are out, other than those of work done ahead."""
        return any(not ticket.batch.ahead for ticket in self._out.values())

    @property
    def tasks_left(self) -> int:
        return sum(batch.first.groups - batch.first.merged for batch in self._batches)

    def want(
        self, jobs: Iterable[Job], hold: Iterable[Job] = (), ahead: Iterable[Job] = ()
    ) -> None:
        """Work on `jobs` and then on `ahead`, pause `hold`, and cancel the rest.

        Nothing known is started again.
        """
        # Dicts serve as sets that keep their order.
        active = dict.fromkeys(jobs)
        paused = dict.fromkeys(job for job in hold if job in self.outcomes)
        later = dict.fromkeys(ahead)
        wanted = active | paused | later
        self._narrow_batches(wanted)

        outcomes = self._worth_caching(wanted)
        fresh = []
        for job in wanted:
            if job in self.outcomes:
                outcomes[job] = self.outcomes[job]
            else:
                outcomes[job] = Outcome(job)
                fresh.append(job)
        self.outcomes = outcomes

        # Work done ahead shares no task with the present work, which it would slow.
        present = divide([job for job in fresh if job in active], self.pool.workers)
        coming = divide([job for job in fresh if job not in active], self.pool.workers)
        # The newest work goes first.
        self._batches[:0] = [
            _Batch({job: outcomes[job] for job in hand}) for hand in (*present, *coming)
        ]
        for batch in self._batches:
            batch.held = not any(job in active for job in batch.outcomes)
            batch.ahead = batch.held and any(job in later for job in batch.outcomes)
        self._dispatch()

    def _narrow_batches(self, wanted: Collection[Job]) -> None:
        """Take unwanted jobs out of their batches."""
        for batch in self._batches:
            batch.outcomes = {
                job: outcome for job, outcome in batch.outcomes.items() if job in wanted
            }

    def _worth_caching(self, wanted: Collection[Job]) -> dict[Job, Outcome]:
        """The latest of the finished outcomes that are not wanted, as many as fit the cache."""
        kept = []
        size = 0
        for job, outcome in reversed(self.outcomes.items()):
            if outcome.done and job not in wanted:
                size += outcome.nbytes
                if size > CACHE_BYTES:
                    break
                kept.append(outcome)
        return {outcome.job: outcome for outcome in reversed(kept)}

    def pump(self, timeout: float = 0) -> bool:
        """Take in finished slices and send out more. Returns whether any present work came in."""
        self.pool.check()
        arrived = list(self._arrivals(timeout))
        news = any(not self._out[future].batch.ahead for future in arrived)
        for future in arrived:
            self._receive(future, self._out.pop(future))
        for future, ticket in self._out.items():
            if not ticket.batch.outcomes and time.monotonic() - ticket.sent > PATIENCE:
                self.pool.abandon(future)
        self._dispatch()
        return news

    def _arrivals(self, timeout: float) -> Iterator[Future[Reply]]:
        try:
            yield self._back.get(timeout=timeout)
            while True:
                yield self._back.get_nowait()
        except queue.Empty:
            return

    def _receive(self, future: Future[Reply], ticket: _Ticket) -> None:
        if not ticket.batch.outcomes:
            return
        if future.cancelled() or future.exception():
            self._retry(ticket, "cancelled" if future.cancelled() else str(future.exception()))
            return
        reply = future.result()
        if isinstance(reply, InputError):
            self._fail(ticket.batch, str(reply))
        elif isinstance(reply, BugError):
            self.bugs[str(reply)] = reply
            message = f"a bug in bandit-tui; quit to see its traceback. {reply}"
            self._fail(ticket.batch, message, reply)
        else:
            for job, outcome in ticket.batch.outcomes.items():
                outcome.receive(ticket.group, reply.records[job], reply.progress)
            if reply.task:
                ticket.task, ticket.crashes = reply.task, 0
                self._waiting.append(ticket)

    def _retry(self, ticket: _Ticket, cause: str) -> None:
        # The ticket still holds the task as it was before the slice.
        ticket.crashes += 1
        self._waiting.append(ticket)
        if ticket.crashes > _RETRIES:
            self._fail(ticket.batch, f"its worker died {ticket.crashes} times ({cause})")

    def _fail(self, batch: _Batch, message: str, bug: BugError | None = None) -> None:
        outcomes, batch.outcomes = batch.outcomes, {}
        for job, outcome in outcomes.items():
            outcome.reset()
            if len(outcomes) == 1:
                outcome.error, outcome.bug = message, bug
            else:
                # Run each alone, to learn whose fault it was.
                self._batches.append(_Batch({job: outcome}, 0, batch.held, batch.ahead))

    def _dispatch(self) -> None:
        self._batches = [batch for batch in self._batches if batch.pending]
        self._waiting = [ticket for ticket in self._waiting if ticket.batch.outcomes]
        running = [batch for batch in self._batches if not batch.held]
        depth = self.pool.depth
        if not running:
            running = [batch for batch in self._batches if batch.ahead]
            # One worker stays free for the user's next edit.
            depth = max(1, self.pool.workers - 1)
        for batch in running[:_OPEN_BATCHES]:
            first = batch.first
            # Staying near the merged groups keeps memory flat.
            while batch.started < min(first.groups, first.merged + self.pool.depth):
                self._waiting.append(_Ticket(batch, batch.started, set(batch.outcomes)))
                batch.started += 1
        # First groups are what the screen plays; within a group, tasks take turns.
        self._waiting.sort(key=lambda ticket: (ticket.group, ticket.sent))
        room = max(0, depth - len(self._out))
        may_run = set(running)
        ready = [ticket for ticket in self._waiting if ticket.batch in may_run]
        for ticket in ready[:room]:
            self._waiting.remove(ticket)
            self._send(ticket)

    def _send(self, ticket: _Ticket) -> None:
        jobs = ticket.batch.outcomes
        if ticket.task:
            for job in ticket.jobs - jobs.keys():
                ticket.task.drop(job)
        ticket.jobs, ticket.sent = set(jobs), time.monotonic()
        state = ticket.task or Start(tuple(jobs), ticket.group)
        seconds = self.seconds * _AHEAD_SHARE if ticket.batch.ahead else self.seconds
        future = self.pool.submit(advance, state, seconds)
        self._out[future] = ticket
        future.add_done_callback(self._returned)

    def _returned(self, future: Future[Reply]) -> None:
        self._back.put(future)
        if self.wake:
            self.wake()
