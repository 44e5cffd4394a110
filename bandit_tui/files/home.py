"""The user's config file, the state that --resume brings back, and the recent experiments.

Each recent experiment has a file of its own, so copies of the app never clash.
"""

import json
import os
import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bandit_tui.errors import InputError, at
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import (
    FORMAT,
    Table,
    from_table,
    read_entry,
    read_problem_label,
    to_table,
)
from bandit_tui.files.data import attach
from bandit_tui.files.disk import expand, read_bytes, write_bytes
from bandit_tui.files.experiments import MAX_MEGABYTES, anchored, parse
from bandit_tui.files.models import parse_json

# How many tabs that cannot be opened are kept for another try.
_MAX_UNREAD = 4
MAX_RECENT = 30


def _folder(variable: str, default: str) -> Path:
    # The XDG specification says to ignore a relative path.
    given = expand(os.environ.get(variable, ""))
    return (given if given.is_absolute() else expand(default)) / "bandit-tui"


def config_path() -> Path:
    return _folder("XDG_CONFIG_HOME", "~/.config") / "config.toml"


def state_path() -> Path:
    return _folder("XDG_STATE_HOME", "~/.local/state") / "last.json"


def read_config() -> Table:
    if not os.path.lexists(path := config_path()):
        return {}
    data = read_bytes(path, 1)
    with at(str(path)):
        return parse(data)


class Resumed(NamedTuple):
    """The tab that was in front comes last. `lost` says what could not be brought back."""

    experiments: list[Experiment]
    lost: str
    # Tables that could not be opened now, such as those that need a plugin.
    unread: list[Table]
    # How many of the experiments come from the state, and not from the command line.
    restored: int = 0


def write_state(path: Path, tables: Sequence[Table]) -> None:
    """Each write is whole, so with two copies running the later one simply wins."""
    with suppress(OSError):  # The write that follows says what is wrong.
        state_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        path.parent.mkdir(exist_ok=True)
    write_bytes(path, json.dumps({"format": FORMAT, "tabs": tables}, default=str).encode())


def read_state(path: Path) -> list[Table]:
    data = read_bytes(path, MAX_MEGABYTES)
    with at(f"{path} is damaged"):
        state = parse_json(data)
    if state.get("format", FORMAT) != FORMAT:
        raise InputError(f"{path} is from a newer release; upgrade bandit-tui")
    tables = state.get("tabs")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"{path} is damaged: it holds no list of tabs")
    return tables


def state_table(experiment: Experiment) -> Table:
    """An experiment in a form that opens from any folder."""
    table = to_table(experiment)
    return anchored(table, Path.cwd()) if "path" in table["problem"] else table


def remember(experiments: Sequence[Experiment], unread: Sequence[Table] = ()) -> None:
    _set_aside_if_unreadable(state_path())
    write_state(state_path(), [*unread, *map(state_table, experiments)])


def _set_aside_if_unreadable(path: Path) -> None:
    """A newer release, or a person with an editor, may still make sense of it."""
    try:
        read_state(path)
    except InputError:
        try:
            path.rename(path.with_name(f"unreadable-{secrets.token_hex(4)}.json"))
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            raise InputError(f"{path}: not written: {error.strerror}") from None


def resume() -> Resumed:
    if not os.path.lexists(state_path()):
        return Resumed([], "Nothing to resume yet.", [])
    try:
        tables = read_state(state_path())
    except InputError as error:
        return Resumed([], f"Not resumed, but kept in its folder: {error}", [])
    experiments: list[Experiment] = []
    unread: list[Table] = []
    lost = ""
    for table in tables:
        try:
            experiments.append(from_table(table, attach))
        except InputError as error:
            lost = f"A tab could not be resumed: {error}"
            unread.append(table)
    return Resumed(experiments, lost, unread[-_MAX_UNREAD:], len(experiments))


class Recent(NamedTuple):
    path: Path
    # Seconds since the epoch.
    edited: float
    table: Table

    @property
    def title(self) -> str:
        return str(self.table.get("title") or self.table.get("kind"))

    @property
    def summary(self) -> str:
        """Its agents and its problem. A data file is not read for this."""
        try:
            agents = [read_entry(agent).entry for agent in self.table["agents"]]
            problem = read_problem_label(self.table["problem"])
        except InputError as error:
            return str(error)
        except (KeyError, TypeError):
            return f"{self.path} is damaged."
        names = ", ".join(entry.label or entry.agent.as_label() for entry in agents)
        return f"{names} on {problem}"

    def load(self) -> Experiment:
        return from_table(self.table, attach)


def _recent_folder() -> Path:
    return state_path().with_name("recent")


def keep_recent(name: str, experiment: Experiment) -> None:
    """Write the experiment in place of any earlier one of this name, and drop the oldest."""
    path = _recent_folder() / f"{name}.json"
    is_new = not path.exists()
    write_state(path, [state_table(experiment)])
    if is_new:
        for old in _newest_first()[MAX_RECENT:]:
            old.path.unlink(missing_ok=True)


def recent() -> list[Recent]:
    """The newest first, and each experiment once."""
    found: list[Recent] = []
    for item in _newest_first():
        if all(item.table != other.table for other in found):
            found.append(item)
    return found


def _newest_first() -> list[Recent]:
    found = []
    with suppress(OSError):
        for path in _recent_folder().glob("*.json"):
            # A file that cannot be read is neither offered nor dropped.
            with suppress(InputError, OSError):
                found += [Recent(path, path.stat().st_mtime, table) for table in read_state(path)]
    return sorted(found, key=lambda item: item.edited, reverse=True)
