"""Reading data files and noticing that they change. All of it is slow, and runs in a thread."""

from collections.abc import Callable, Mapping
from concurrent.futures import wait
from contextlib import closing, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from bandit_tui.components import Component, FromCsv, FromFile
from bandit_tui.data import Picking, Preview, picked_keys, reporting
from bandit_tui.errors import Ambiguous, InputError
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.files.data import Watcher, ask_before_reading, attach, is_large, sample
from bandit_tui.ui.dialogs import Picker
from bandit_tui.work.pools import Processes

T = TypeVar("T")


@dataclass
class FileReading:
    """Shared between a command and the thread that may read a file for it."""

    # The reader's keys that the user has picked.
    answers: Mapping[str, object] = field(default_factory=dict)
    # If the file is not plainly one thing, the question for the user.
    question: "ColumnQuestion | None" = None
    # Of a large file that is being read, and the share of it that is done.
    name: str = ""
    share: float = 0.0
    given_up: bool = False

    def during(self, compute: Callable[[], T]) -> T:
        _READING.set(self)
        return compute()


_READING: ContextVar[FileReading] = ContextVar("reading")


class ColumnQuestion(NamedTuple):
    picking: Picking
    preview: Preview

    @classmethod
    def on(cls, problem: FromCsv, doubt: str, folder: Path = Path()) -> "ColumnQuestion":
        picking = Picking.of(sample(problem, folder), problem, doubt)
        return cls(picking, picking.preview())

    def dialog(self, accept: Callable[[Mapping[str, object]], None]) -> Picker:
        title = f"The columns of {Path(self.picking.problem.path).name}"
        return Picker(title, self.picking, self.preview, self.picking.start, accept)


def _attach_or_refuse(problem: Component, folder: Path, meter: Path) -> Component | InputError:
    """In another process, which keeps the percentage done in the one byte of the file `meter`."""
    with meter.open("r+b", buffering=0) as file:

        def note(share: float) -> None:
            file.seek(0)
            file.write(bytes([round(100 * share)]))

        try:
            with reporting(note):
                return attach(problem, folder)
        except InputError as error:
            return error


def _attach_apart(problem: FromFile, folder: Path, reading: FileReading) -> Component:
    reading.name = Path(problem.path).name
    with TemporaryDirectory() as scratch, closing(Processes(1, background=True)) as reader:
        meter = Path(scratch, "done")
        meter.write_bytes(bytes(1))
        reply = reader.submit(_attach_or_refuse, problem, folder, meter)
        while wait([reply], 0.1).not_done:
            if reading.given_up:
                raise InputError("given up")
            reading.share = meter.read_bytes()[0] / 100
        if crash := reply.exception():
            raise InputError(f"{problem.as_label()}: reading its file failed ({crash})")
        read: Component | InputError = reply.result()
    if isinstance(read, InputError):
        raise read
    return read


def with_data(problem: Component, folder: Path = Path()) -> Component:
    """`problem` with its file read, by another process if the file is large."""
    if not isinstance(problem, FromFile):
        return problem
    reading = _READING.get(FileReading())
    problem = problem.edit(**reading.answers)
    try:
        if is_large(problem, folder):
            ask_before_reading(problem, folder)
            return _attach_apart(problem, folder, reading)
        return attach(problem, folder)
    except Ambiguous as error:
        if isinstance(problem, FromCsv) and picked_keys(problem):
            with suppress(InputError):
                reading.question = ColumnQuestion.on(
                    problem.edit(**error.guess), error.doubt, folder
                )
        raise


class DataChange(NamedTuple):
    """A data file no longer holds what `old` has. `fresh` is None if it cannot be read."""

    old: Experiment
    fresh: Experiment | None
    message: str


class DataWatch:
    def __init__(self) -> None:
        self._watcher = Watcher()
        # Data that could not be read again: the checksum of the file then, and why.
        self._refused: dict[FromFile, tuple[str, str]] = {}

    def look(self, experiment: Experiment, thorough: bool = False) -> DataChange | None:
        """A file that cannot be read is reported once, or whenever the look is `thorough`."""
        problem = experiment.problem
        if not isinstance(problem, FromFile):
            return None
        checksum = self._watcher.checksum(problem, thorough)
        if checksum is None or checksum == problem.checksum:
            return None
        if problem in self._refused and self._refused[problem][0] == checksum:
            return DataChange(experiment, None, self._refused[problem][1]) if thorough else None
        try:
            fresh = replace(experiment, problem=with_data(problem))
        except InputError as error:
            message = f"The data have changed, and these numbers are out of date. {error}"
            self._refused[problem] = checksum, message
            return DataChange(experiment, None, message)
        return DataChange(experiment, fresh, f"{problem.path} has changed, and was read again.")
