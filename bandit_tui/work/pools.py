"""Places where slices run. Each takes a call and gives a future."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

MAX_WORKERS = 256


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Pool:
    """Runs each slice at once, in the calling process."""

    workers = 1
    # Slices to have under way, so that no worker waits for its next.
    depth = 1

    def submit(self, *call: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(call[0](*call[1:]))
        return future

    def check(self) -> None:
        """Raise InputError if waiting any longer is pointless."""

    def abandon(self, future: Future[Any]) -> None:
        """Free the worker that a slice is stuck on."""

    def close(self) -> None:
        """Abandon whatever is running."""


class Processes(Pool):
    """Local worker processes. With `background` they are silent and yield to the screen.

    Each has a pipe of its own. The standard pools and loky share one, and hang for good if a
    worker is killed while writing to it.
    """

    def __init__(self, workers: int, background: bool = False) -> None:
        self.workers, self.background = workers, background
        self.depth = workers if background else 2 * workers
        self._calls: queue.SimpleQueue[tuple[Future[Any], Any] | None] = queue.SimpleQueue()
        self._running: dict[Future[Any], subprocess.Popen[bytes]] = {}
        self._closed = False
        self._processes = [self._start() for _ in range(workers)]
        for seat in range(workers):
            threading.Thread(target=self._attend, args=(seat,), daemon=True).start()

    def _start(self) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            [sys.executable, "-Pm", "bandit_tui.work.worker", str(10 * self.background)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if self.background else None,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
            # Out of reach of Ctrl+C, which is the parent's to handle.
            process_group=0 if os.name == "posix" else None,
        )

    def _attend(self, seat: int) -> None:
        import cloudpickle

        while (item := self._calls.get()) and not self._closed:
            future, call = item
            process = self._running[future] = self._processes[seat]
            assert process.stdin and process.stdout
            try:
                pickle.dump(cloudpickle.dumps(call), process.stdin)
                process.stdin.flush()
                future.set_result(pickle.load(process.stdout))
            except Exception as error:
                _end(process)
                if not self._closed:
                    self._processes[seat] = self._start()
                gone = isinstance(error, EOFError | OSError | pickle.UnpicklingError)
                future.set_exception(
                    OSError(f"exit status {process.returncode}") if gone else error
                )
            del self._running[future]
        _end(self._processes[seat])

    def submit(self, *call: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._calls.put((future, call))
        return future

    def abandon(self, future: Future[Any]) -> None:
        if process := self._running.get(future):
            process.kill()

    def close(self) -> None:
        self._closed = True
        for process in self._processes:
            process.kill()
            self._calls.put(None)
        for process in self._processes:
            process.wait()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:
        pass  # Leaving the block closes its pipes and reaps it.
