"""Places where slices run. Each takes a slice and gives a future."""

import os
import signal
import threading
import time
from concurrent.futures import Future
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

    def restart(self) -> None:
        """Abandon whatever is running, and be ready for more."""

    def close(self) -> None:
        """Abandon whatever is running."""


class Processes(Pool):
    """Local worker processes. With `background` they are silent and yield to the screen."""

    def __init__(self, workers: int, background: bool = False) -> None:
        self.workers, self.background = workers, background
        self.depth = workers if background else 2 * workers
        self._open()

    def _open(self) -> None:
        from loky import ProcessPoolExecutor

        self._executor = ProcessPoolExecutor(
            self.workers,
            initializer=_settle_in,
            initargs=(os.getpid(), self.background),
            env={"OPENBLAS_NUM_THREADS": "1"},
        )
        # Workers inherit the mask, which keeps Ctrl+C from them even while they start.
        mask = getattr(signal, "pthread_sigmask", lambda *_: ())
        before = mask(0, {signal.SIGINT})
        try:
            self._executor.submit(int)
        finally:
            mask(2, before)

    def submit(self, *call: Any) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(*call)
        except RuntimeError as error:
            future = Future()
            future.set_exception(error)
        return future

    def restart(self) -> None:
        self.close()
        self._open()

    def close(self) -> None:
        # loky's own killing needs psutil or pgrep, and a slim server may have neither.
        for process in list((self._executor._processes or {}).values()):
            process.terminate()
        self._executor.shutdown(wait=False)


def _settle_in(parent: int, background: bool) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if background:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        getattr(os, "nice", int)(5)
    # A plugin's print must not end up inside the results.
    os.dup2(2, 1)

    def outlive_no_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.25)
        os._exit(1)

    threading.Thread(target=outlive_no_parent, daemon=True).start()
    import bandit_tui.experiments.catalog
    import bandit_tui.work.slices  # noqa: F401
