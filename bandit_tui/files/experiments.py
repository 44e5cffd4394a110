"""Experiment files, and the lessons that ship as such files."""

import os
import sys
import tomllib
from pathlib import Path

import tomli_w

from bandit_tui.components import normal_keys
from bandit_tui.errors import InputError, at, unknown
from bandit_tui.experiments.spec import Experiment
from bandit_tui.experiments.tables import FORMAT, Table, from_table, to_table
from bandit_tui.files.disk import read_bytes, write_bytes

MAX_MEGABYTES = 20


def lessons() -> dict[str, Path]:
    """Each lesson's file by its name, in teaching order."""
    files = sorted((Path(__file__).parent.parent / "lessons").glob("*.toml"))
    return {path.stem.partition("-")[2]: path for path in files}


def locate(source: str) -> Path:
    """The file that a lesson's name or a path stands for."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 - Path's raises on "~typo"
    if source.lower() in lessons():
        return lessons()[source.lower()]
    if path.name == source and not path.suffix and not os.path.exists(path):  # noqa: PTH110
        raise unknown("lesson", source, lessons())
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


def read_table(source: str) -> Table:
    """The table in a lesson, a file, or standard input for `-`."""
    if source == "-":
        data = sys.stdin.buffer.read(MAX_MEGABYTES * 1_000_000)
    else:
        data = read_bytes(locate(source), MAX_MEGABYTES)
    with at(place(source)):
        return parse(data)


def place(source: str) -> str:
    return "standard input" if source == "-" else source


def load(source: str) -> Experiment:
    table = read_table(source)
    with at(place(source)):
        return from_table(table)


def save(experiment: Experiment, path: Path) -> None:
    table = {"format": FORMAT} | to_table(experiment)
    agents = table.pop("agents")
    # The library would put short agents on one line each; sections are easier to edit.
    sections = [tomli_w.dumps(table), *(f"[[agents]]\n{tomli_w.dumps(a)}" for a in agents)]
    write_bytes(path, "\n".join(sections).encode(errors="replace"))
