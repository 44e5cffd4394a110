"""The theme, marker and keys: from the config file, or else from what the terminal can show."""

import os
import sys
from typing import NamedTuple

import bandit_tui.ui.commands  # noqa: F401
from bandit_tui.components import normal_keys
from bandit_tui.errors import InputError, at, quoted, unknown
from bandit_tui.experiments.serialize import Table
from bandit_tui.files.home import config_path, read_config
from bandit_tui.params import Param
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.raster import MARKERS
from bandit_tui.render.terminal.themes import THEMES
from bandit_tui.ui.actions import ACTIONS, default_keys

Keys = dict[str, tuple[str, ...]]


class Preferences(NamedTuple):
    look: Look
    keys: Keys


def _fitting_look() -> Look:
    from rich.console import Console

    console = Console(file=sys.__stderr__, force_terminal=True)
    # With 16 colours or none, our own palettes would collapse into look-alikes.
    rich = console.color_system in ("256", "truecolor") and not os.environ.get("NO_COLOR")
    braille = console.encoding.startswith("utf") and os.environ.get("TERM") != "linux"
    return Look("dark" if rich else "terminal", "braille" if braille else "ascii")


def _read_keys(table: Table) -> Keys:
    from textual.keys import Keys as Named

    keys, known = default_keys(), {key.value for key in Named} - {"ctrl+c"}
    chosen: dict[str, str] = {}
    for written, value in normal_keys(table).items():
        name = written.replace("_", "-")
        if name not in ACTIONS:
            raise unknown("action", name, ACTIONS)
        keys[name] = ()
        for typed in map(str, value if isinstance(value, list) else [value]):
            key = typed if len(typed) == 1 else typed.lower()
            if len(key) != 1 and key not in known:
                raise InputError(
                    f"{name}: {quoted(typed)} is no key; give a character or a name like f5"
                )
            if chosen.setdefault(key := " " if key == "space" else key, name) != name:
                raise InputError(f"{quoted(typed)} is given to both {chosen[key]} and {name}")
            keys[name] += (key,)
    # A key that is given a new job loses its old one.
    return {
        name: tuple(k for k in own if chosen.get(k, name) == name) for name, own in keys.items()
    }


def load_preferences() -> Preferences:
    config, look = read_config(), _fitting_look()._asdict()
    with at(str(config_path())):
        if strangers := sorted(config.keys() - {*look, "keys"}):
            raise unknown("key", strangers[0], [*look, "keys"])
        for key, choices in (("theme", THEMES), ("marker", MARKERS)):
            look[key] = Param("", name=key, type=str, choices=tuple(choices)).read(
                config.get(key, look[key])
            )
        if not isinstance(keys := config.get("keys", {}), dict):
            raise InputError('keys must be a section: [keys], then lines such as quit = "Q"')
        return Preferences(Look(**look), _read_keys(keys))
