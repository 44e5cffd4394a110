"""Places where slices run. Each takes a call and gives a future."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ParamSpec, TypeVar

from bandit_tui.work.worker import Held, Unpacker, pack_call, serve_as_copy

MAX_WORKERS = 256
_BACKGROUND_NICENESS = 10

P = ParamSpec("P")
T = TypeVar("T")


def cores() -> int:
    if sys.platform == "linux":
        # A container or a batch system may allow only some of the machine's cores.
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_fork() -> bool:
    """Forking is safe only on Linux, with one thread. numpy's own threads count too."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


class Pool:
    """Runs each slice at once, in the calling process."""

    workers = 1
    # Slices to have under way, so that no worker waits for its next.
    depth = 1

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*args, **kwargs))
        return future

    def check(self) -> None:
        """Raise InputError if waiting any longer is pointless."""

    def abandon(self, future: Future[T]) -> None:
        """Free the worker that a slice is stuck on."""

    def close(self) -> None:
        """Abandon whatever is running."""


class Processes(Pool):
    """Local worker processes. With `background` they are silent and yield to the screen.

    Each has a pipe of its own. The standard pools and loky share one, and hang for good if a
    worker is killed while writing to it.

    With `fork`, the first workers are copies of this process, and so have nothing to import.
    """

    def __init__(self, workers: int, background: bool = False, fork: bool = False) -> None:
        self.workers, self.background = workers, background
        self.depth = workers if background else 2 * workers
        # Each errand is given the seat of the worker that is free. None tells a thread to end.
        self._errands: queue.SimpleQueue[Callable[[int], None] | None] = queue.SimpleQueue()
        # By future, the process that is working on it.
        self._running: dict[Hashable, subprocess.Popen[bytes]] = {}
        # By seat, the large arrays that its worker has been sent.
        self._held: list[Held] = [{} for _ in range(workers)]
        self._closed = False
        self._processes = [self._start(fork) for _ in range(workers)]
        for seat in range(workers):
            threading.Thread(target=self._attend, args=(seat,), daemon=True).start()

    def _start(self, fork: bool = False) -> subprocess.Popen[bytes]:
        niceness = _BACKGROUND_NICENESS if self.background else 0
        return subprocess.Popen(
            [sys.executable, "-Pm", "bandit_tui.work.worker", str(niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if self.background else None,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            # Out of reach of Ctrl+C, which is the parent's to handle.
            process_group=0 if os.name == "posix" else None,
            # It never returns, so a copy keeps the pipes and does not run the command.
            preexec_fn=partial(serve_as_copy, niceness) if fork else None,
        )

    def _attend(self, seat: int) -> None:
        """A thread's work: hand calls to one worker, one at a time."""
        while (errand := self._errands.get()) and not self._closed:
            errand(seat)
        _end(self._processes[seat])

    def _ask(self, call: Callable[[], T], future: Future[T], seat: int) -> None:
        """Send a call to a worker and wait for its answer. A worker that fails is replaced."""
        process, held = self._processes[seat], self._held[seat]
        self._running[future] = process
        assert process.stdin and process.stdout
        try:
            pickle.dump(pack_call(call, held), process.stdin, protocol=5)
            process.stdin.flush()
            future.set_result(Unpacker(pickle.load(process.stdout), held).load())
        except Exception as error:
            _end(process)
            held.clear()
            if not self._closed:
                self._processes[seat] = self._start()
            if isinstance(error, EOFError | OSError | pickle.UnpicklingError):
                future.set_exception(OSError(f"exit status {process.returncode}"))
            else:
                future.set_exception(error)
        del self._running[future]

    def submit(self, function: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        future: Future[T] = Future()
        call = partial(function, *args, **kwargs)
        self._errands.put(partial(self._ask, call, future))
        return future

    def abandon(self, future: Future[T]) -> None:
        if process := self._running.get(future):
            process.kill()

    def close(self) -> None:
        self._closed = True
        for process in self._processes:
            process.kill()
            self._errands.put(None)
        for process in self._processes:
            process.wait()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:
        pass  # Leaving the block closes its pipes and reaps it.
