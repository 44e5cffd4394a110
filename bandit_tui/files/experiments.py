"""Experiment files, and the lessons that ship as such files."""

import os
import sys
import tomllib
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from typing import NamedTuple

from bandit_tui.bandits.problem import ContextualBandit
from bandit_tui.components import Component, FromFile, normal_keys
from bandit_tui.errors import InputError, at, unknown
from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.lesson import Notes
from bandit_tui.experiments.serialize import (
    FORMAT,
    NOTES,
    Table,
    from_table,
    kind_for,
    merged,
    read_problem,
    to_table,
)
from bandit_tui.files import toml_text
from bandit_tui.files.course import OPENING, chapters
from bandit_tui.files.course import lessons as lessons
from bandit_tui.files.data import attach, seen_from
from bandit_tui.files.disk import expand, read_bytes, write_bytes
from bandit_tui.files.models import parse_json
from bandit_tui.files.table_source import is_table_file, table_experiment

MAX_MEGABYTES = 500


def locate(source: str) -> Path:
    """The file that a lesson's name, a chapter's name or a path stands for."""
    path = expand(source)
    if source.lower() in lessons():
        return lessons()[source.lower()]
    if source.lower() in chapters():
        return chapters()[source.lower()].path
    if path.name == source and not path.suffix and not os.path.lexists(path):
        raise unknown("lesson", source, [*lessons(), *chapters()])
    return path


def parse(data: bytes) -> Table:
    try:
        return normal_keys(tomllib.loads(data.decode("utf-8-sig")))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'not valid TOML: {error}; write each line as key = value, with text in "quotes", '
            "true and false in lower case, and a point in decimals"
        ) from None


def read_text(path: Path) -> str:
    """The text of a file that `parse` has read."""
    return read_bytes(path, MAX_MEGABYTES).decode(errors="replace")


@cache
def lesson_table(lesson: str) -> Table:
    return read_source(lesson).table


@cache
def notes(lesson: str) -> Notes:
    return Notes(**{key: text for key, text in lesson_table(lesson).items() if key in NOTES})


def first_lesson(kind: str) -> str:
    if kind in OPENING:
        return OPENING[kind]
    raise InputError(f"the kind {kind} has no lesson to take agents from; give some, with -a")


def as_taught(experiment: Experiment) -> Experiment:
    """The lesson that an experiment was edited from, or else the experiment itself."""
    for name in lessons():
        if notes(name).title == experiment.notes.title:
            return load(name)
    return experiment


def file_of(source: str | None) -> Path | None:
    """The file that `load` reads for a source, if there is one."""
    return locate(source) if source and source != "-" else None


class Source(NamedTuple):
    """What the app's first experiment is loaded from."""

    name: str
    overrides: Table
    # Whether it is loaded only once the app is up, since that takes long or needs an answer.
    pending: bool = False


class _Held(NamedTuple):
    table: Table
    # Of the data file that a result was computed from.
    checksum: str | None = None


def _standard_input() -> bytes:
    if sys.stdin is None:
        raise InputError("standard input is closed; pipe an experiment in, or name a file")
    try:
        return sys.stdin.buffer.read(MAX_MEGABYTES * 1_000_000)
    except OSError as error:
        raise InputError(f"standard input cannot be read: {error.strerror}") from None


def read_source(source: str) -> _Held:
    data = _standard_input() if source == "-" else read_bytes(locate(source), MAX_MEGABYTES)
    with at(_place(source)):
        is_json = source.lower().endswith(".json") or data.lstrip().startswith(b"{")
        if not is_json:
            return _Held(parse(data))
        # A result holds its experiment.
        table = parse_json(data)
        inner = table.get("experiment", table)
        if not isinstance(inner, dict):
            raise InputError("its experiment must be an object, in {braces}")
        held = {"format": table.get("format", FORMAT)} | normal_keys(inner)
        return _Held(held, table.get("checksum"))


def _place(source: str) -> str:
    return "standard input" if source == "-" else source


def overlaid(table: Table, overrides: Table) -> Table:
    """`table` with `overrides` in place of its own keys, and of those that they rule out."""
    dropped: set[str] = set()
    for kind in KINDS.values():
        if any(key in overrides for key in kind.exclusive):
            dropped.update(kind.exclusive)
    if overrides.get("average") is True or overrides.get("episodic") is True:
        # The average reward is for an unbroken walk.
        dropped.update(("average", "episodic"))
    if "agents" in overrides or "problem" in overrides:
        # What it says about itself would no longer be true.
        dropped.update(NOTES, ["claims", "view", "try"])
    return merged({key: value for key, value in table.items() if key not in dropped}, overrides)


def _usual_agents(kind: str) -> object:
    return read_source(first_lesson(kind)).table["agents"]


def _compares_on_contexts(options: Table) -> bool:
    if "problem" not in options or kind_for(options) != "compare":
        return False
    return isinstance(read_problem(options["problem"]), ContextualBandit)


def _is_experiment_text(source: str) -> bool:
    """Whether a .txt file holds an experiment, as one that an editor has renamed may."""
    if not source.lower().endswith(".txt"):
        return False
    try:
        text = read_bytes(locate(source), 1)
        return text.lstrip().startswith(b"{") or bool(parse(text))
    except InputError:
        return False


def is_data(source: str) -> bool:
    """Whether a source is a table of rewards, and not an experiment."""
    return is_table_file(source) and not _is_experiment_text(source)


def load(
    source: str | None,
    overrides: Table | None = None,
    warn: Callable[[str], None] = warnings.warn,
    attach: Callable[[Component, Path], Component] = attach,
) -> Experiment:
    """A lesson, a file, a table, or standard input for `-`, with `overrides` laid over it.

    With no source, the first lesson of the kind supplies agents where none are given.
    `attach` reads its data file, and `warn` is told if that has changed since a result was made.
    """
    overrides = overrides or {}
    if source and is_data(source):
        table = table_experiment(source, overrides, attach, _usual_agents)
        with at(f"{source} with these options" if overrides else source):
            return from_table(table)
    if source is None and "agents" not in overrides and _compares_on_contexts(overrides):
        # The usual agents are all blind to a context.
        overrides = overrides | {"agents": read_source("contexts").table["agents"]}
    if source is None and "agents" in overrides:
        return from_table(overrides, lambda problem: attach(problem, Path()))
    name = source or first_lesson(kind_for(overrides))
    table, checksum = read_source(name)
    folder = Path() if "problem" in overrides or name == "-" else locate(name).parent
    place = f"{_place(name)} with these options" if overrides else _place(name)
    with at(place) if source else nullcontext():
        experiment = from_table(overlaid(table, overrides), lambda p: attach(p, folder))
    problem = experiment.problem
    if "problem" in overrides:
        checksum = None
    if checksum and isinstance(problem, FromFile) and problem.checksum != checksum:
        warn(
            f"{problem.path} has changed since the result in {_place(name)} was written, "
            "so the numbers may differ."
        )
    return experiment


def anchored(table: Table, folder: Path) -> Table:
    """An experiment's table, with a data path that starts from `folder` spelt out in full."""
    problem = table["problem"]
    if problem.get("path"):
        problem = problem | {"path": str(folder / problem["path"])}
    return table | {"problem": problem}


def portable(table: Table, path: Path) -> Table:
    """An experiment's table as it should stand in the file at `path`."""
    problem = table["problem"]
    if problem.get("path"):
        problem = problem | {"path": seen_from(problem["path"], path.parent)}
    return table | {"problem": problem}


def save(experiment: Experiment, path: Path) -> None:
    table: Table = {"format": FORMAT} | portable(to_table(experiment), path)
    write_bytes(path, toml_text.written(table).encode(errors="replace"))
