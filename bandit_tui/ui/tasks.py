"""Slow calls, kept off the thread that reads keys. Their results are taken in on that thread."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from bandit_tui.ui.data_files import FileReading
from bandit_tui.ui.dialogs import Dialog

T = TypeVar("T")

# A wait of this many seconds is shown, and can be overtaken or given up.
_NOTICEABLE = 0.15


class Pending(NamedTuple):
    """A call that is under way, and the `finish` that takes in its result."""

    # An export goes by the path that it writes.
    name: str | Path
    future: Future[Any]
    finish: Callable[[], None]
    # Its end is drawn at once, even during a slow command. Any other lets that command end first.
    urgent: bool = False
    # The dialog that was answered, which comes back if `finish` fails.
    dialog: Dialog | None = None


class Wait(NamedTuple):
    """The one task that keys wait for: the slow part of a command."""

    task: Pending
    doing: str
    began: float
    reading: FileReading


def in_thread(compute: Callable[[], T]) -> Future[T]:
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(compute())
        except BaseException as error:
            future.set_exception(error)

    # Unlike the threads of an executor, a daemon does not hold up quitting.
    threading.Thread(target=run, daemon=True).start()
    return future


class Tasks:
    def __init__(self) -> None:
        # Called, from another thread, when a task ends.
        self.wake: Callable[[], None] = lambda: None
        self.pending: list[Pending] = []
        self.wait: Wait | None = None
        self._last_noticed = -math.inf

    def __contains__(self, name: str) -> bool:
        return any(task.name == name for task in self.pending)

    def add(self, task: Pending) -> None:
        self.pending.append(task)
        task.future.add_done_callback(lambda _: self.wake())

    def start(
        self, name: str, compute: Callable[[], T], then: Callable[[T], None], urgent: bool = False
    ) -> None:
        """`compute` runs in a thread and must not change the state. `then` gets its result."""
        future = in_thread(compute)
        self.add(Pending(name, future, lambda: then(future.result()), urgent))

    def wait_for(self, task: Pending, doing: str, reading: FileReading) -> None:
        self.give_up()
        began = time.monotonic()
        if began - self._last_noticed < _NOTICEABLE:
            # Under a held key, one slow edit follows another, and the user sees a single wait.
            began -= _NOTICEABLE
        self.wait = Wait(task, doing, began, reading)
        self.add(task)

    def give_up(self) -> None:
        if self.wait:
            self.wait.reading.given_up = True
            self.pending.remove(self.wait.task)
            self.wait = None

    @property
    def doing(self) -> str:
        """What the keys wait for, once it has taken long enough to be noticed."""
        if self.wait and time.monotonic() - self.wait.began > _NOTICEABLE:
            return self.wait.doing
        return ""

    def ended(self) -> Iterator[Pending]:
        """Take out those that can be finished now, the urgent ones first."""
        for task in sorted(self.pending, key=lambda task: not task.urgent):
            if task in self.pending and task.future.done() and (task.urgent or not self.wait):
                self.pending.remove(task)
                if self.wait and task is self.wait.task:
                    if self.doing:
                        self._last_noticed = time.monotonic()
                    self.wait = None
                yield task
