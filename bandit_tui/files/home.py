"""The user's config file, and the state that --resume brings back."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bandit_tui.errors import InputError, at
from bandit_tui.experiments.spec import Experiment
from bandit_tui.experiments.tables import FORMAT, Table, from_table, to_table
from bandit_tui.files.data import attach
from bandit_tui.files.disk import expand, read_bytes, write_bytes
from bandit_tui.files.experiments import MAX_MEGABYTES, parse
from bandit_tui.files.models import parse_json


def config_path() -> Path:
    return expand(os.environ.get("XDG_CONFIG_HOME") or "~/.config") / "bandit-tui" / "config.toml"


def state_path() -> Path:
    return expand(os.environ.get("XDG_STATE_HOME") or "~/.local/state") / "bandit-tui" / "last.json"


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


def remember(experiments: Sequence[Experiment], unread: Sequence[Table] = ()) -> None:
    """Each write is whole, so with two copies running the later one simply wins."""
    tables = [to_table(experiment) for experiment in experiments]
    for table in tables:
        if "path" in table["problem"]:
            table["problem"]["path"] = str(Path(table["problem"]["path"]).absolute())
    with suppress(OSError):
        state_path().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_bytes(state_path(), json.dumps({"format": FORMAT, "tabs": [*unread, *tables]}).encode())


def resume() -> Resumed:
    try:
        tables = parse_json(read_bytes(state_path(), MAX_MEGABYTES)).get("tabs")
    except InputError as error:
        found = os.path.lexists(state_path())
        return Resumed(
            [], f"The saved state is damaged: {error}" if found else "Nothing to resume yet.", []
        )
    experiments, lost, unread = [], "", []
    for table in tables if isinstance(tables, list) else ():
        try:
            experiments.append(from_table(table if isinstance(table, dict) else {}, attach))
        except InputError as error:
            lost = f"A tab could not be resumed: {error}"
            unread += [table] * isinstance(table, dict)
    return Resumed(
        experiments, lost or "The saved state is damaged." * (not experiments), unread[-4:]
    )
