"""Gives a problem that names a file the contents of that file."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import singledispatch
from pathlib import Path
from typing import NamedTuple

from bandit_tui.bandits.problems.classes import Classes, Examples
from bandit_tui.bandits.problems.table import RewardRows, RewardTable
from bandit_tui.components import Component, FromCsv, FromFile
from bandit_tui.data import (
    Sample,
    ask_early,
    picked_keys,
    read_examples,
    read_log,
    read_rewards,
    sample_of,
)
from bandit_tui.errors import Ambiguous, InputError, at
from bandit_tui.files.disk import expand, read_bytes
from bandit_tui.files.models import read_model, read_model_file
from bandit_tui.mdp.worlds.mdp_file import MdpFile, ModelFile
from bandit_tui.mdp.worlds.mdp_log import Log, MdpLog

MAX_MEGABYTES = 500
# Parsing more than this can hold Python's lock, and so the app's keys, even from a thread.
LARGE_BYTES = 2_000_000


@singledispatch
def read_data(problem: FromFile, raw: bytes) -> object:
    """A file's contents, by the reader registered for the problem's type, or else as a model."""
    return read_model(raw)


@read_data.register
def _model(problem: MdpFile, raw: bytes) -> ModelFile:
    return read_model_file(raw, problem)


@read_data.register
def _rewards(problem: RewardTable, raw: bytes) -> RewardRows:
    return read_rewards(raw, problem)


@read_data.register
def _examples(problem: Classes, raw: bytes) -> Examples:
    return read_examples(raw, problem)


@read_data.register
def _log(problem: MdpLog, raw: bytes) -> Log:
    return read_log(raw, problem)


def attach(problem: Component, folder: Path = Path()) -> Component:
    """`problem` ready to run. A relative path starts from `folder`."""
    if not isinstance(problem, FromFile) or not problem.path:
        return problem
    path = folder / expand(problem.path)
    ask_before_reading(problem, folder)
    raw = read_bytes(path, MAX_MEGABYTES)
    with _reading(problem, path):
        data = read_data(problem, raw)
    return problem.edit(path=str(path)).attach(data, hashlib.sha256(raw).hexdigest())


@contextmanager
def _reading(problem: FromFile, path: Path) -> Iterator[None]:
    """An error names the file, and a question knows the whole option that answers it."""
    try:
        with at(str(path)):
            yield
    except Ambiguous as question:
        raise question.about(problem.name, problem.edit(path=str(path)).changed()) from None


def sample(problem: FromFile, folder: Path = Path()) -> Sample:
    path = folder / expand(problem.path)
    try:
        if path.is_file():  # A pipe cannot be read twice.
            with path.open("rb") as file:
                return sample_of(file)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    raise InputError(f"{path}: it is not a file that can be read again")


def ask_before_reading(problem: FromFile, folder: Path) -> None:
    """Raises Ambiguous if a sample of a large CSV file is enough to show a doubt."""
    if isinstance(problem, FromCsv) and picked_keys(problem) and is_large(problem, folder):
        path = folder / expand(problem.path)
        # One past the limit is refused with no question.
        if path.is_file() and path.stat().st_size <= MAX_MEGABYTES * 1_000_000:
            rows = sample(problem, folder)
            with _reading(problem, path):
                ask_early(rows, problem)


def is_large(problem: FromFile, folder: Path) -> bool:
    try:
        return (folder / expand(problem.path)).stat().st_size >= LARGE_BYTES
    except (OSError, ValueError):  # Reading it will say what is wrong.
        return False


class _Seen(NamedTuple):
    """A file's size and times when it was last read, and its checksum then."""

    stamp: tuple[int, ...]
    checksum: str


class Watcher:
    """Tells whether a problem's file still holds what was read from it."""

    def __init__(self) -> None:
        self._seen: dict[str, _Seen] = {}

    def checksum(self, problem: FromFile, thorough: bool = False) -> str | None:
        """The file's checksum at present, or None if it is gone or is a pipe.

        Unless `thorough`, a file whose size and times are the same is not read again.
        """
        path = Path(problem.path)
        try:
            if not path.is_file():
                return None
            info = path.stat()
            stamp = (info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns)
            seen = self._seen.get(problem.path)
            if thorough or seen is None or seen.stamp != stamp:
                with path.open("rb") as file:
                    seen = _Seen(stamp, hashlib.file_digest(file, "sha256").hexdigest())
                self._seen[problem.path] = seen
        except OSError:
            return None
        return seen.checksum


def seen_from(path: str, folder: Path) -> str:
    """`path` as a file in `folder` should name it, so that the two can be moved together."""
    target, base = Path(path).resolve(), folder.resolve()
    inside_folder = target.is_relative_to(base)
    both_start_here = not Path(path).is_absolute() and base.is_relative_to(Path.cwd())
    if inside_folder or both_start_here:
        return Path(os.path.relpath(target, base)).as_posix()
    return target.as_posix()
