"""The command line's way of writing an agent or a problem: `TYPE:key=value,...`."""

import re
import shlex
from collections.abc import Mapping, Sequence

from bandit_tui.components import Component, named
from bandit_tui.errors import InputError, as_typed, quoted
from bandit_tui.experiments.experiment import Entry, Experiment
from bandit_tui.params import items, show

SYNTAX = "TYPE[:key=value,...]"
# In double quotes, where "" stands for one, or in single quotes.
_TEXT = r""""(?:[^"]|"")*"|'[^']*\'"""
# In brackets, which may hold one more level of brackets.
_LIST = r"\[(?:[^][]|\[[^][]*\])*\]"
# Anything up to a comma that is outside a list.
_BARE = rf"(?:{_LIST}|[^,])*+"
_PAIR = re.compile(rf"\s*(?P<key>[^=,]+?)\s*=\s*(?P<value>{_TEXT}|{_BARE})\s*(?:,|$)")


def _is_verbatim(name: str, key: str) -> bool:
    """Whether a value is text, or has a syntax of its own, whatever it starts with."""
    for owner in named(name.strip().lower().replace("_", "-")):
        if spec := owner.params.get(key.lower().replace("-", "_")):
            return bool(spec.parse) or (spec.type is str and not spec.choices)
    return key.lower() == "label"


def _unquoted(text: str) -> str:
    inside = text[1:-1]
    return inside.replace('""', '"') if text.startswith('"') else inside


def spec_table(text: str) -> dict[str, object]:
    """Values stay text until their parameter reads them."""
    name, _, rest = text.partition(":")
    table: dict[str, object] = {"type": name}
    while rest.strip():
        if not (pair := _PAIR.match(rest)):
            raise InputError(
                f"cannot read {quoted(rest)}; write {SYNTAX}, with a list in [brackets], "
                "a point in decimals, and text that holds a comma in quotes"
            )
        key, value = pair["key"], pair["value"].strip()
        rest = rest[pair.end() :]
        if key in table:
            raise InputError(f"{key} is given twice; keep one")
        if re.fullmatch(_TEXT, value):
            table[key] = _unquoted(value)
        elif value.startswith("[") and not _is_verbatim(name, key):
            table[key] = items(value, key)
        else:
            table[key] = value
    return table


def appearance(entry: Entry, place: int) -> dict[str, object]:
    """The keys that say how an agent is shown, where they differ from the defaults."""
    keys: dict[str, object] = {}
    if entry.label:
        keys["label"] = entry.label
    if entry.hidden:
        keys["hidden"] = True
    if entry.slot != place:
        keys["colour"] = entry.slot + 1
    return keys


def _quoted(value: object) -> str:
    is_names = isinstance(value, list) and all(isinstance(item, str) for item in value)
    if isinstance(value, str) or is_names:
        return as_typed(value)
    return show(value).replace(", ", ",")


def spelt_table(table: Mapping[str, object]) -> str:
    """The reverse of `spec_table`."""
    pairs = ",".join(f"{key}={_quoted(value)}" for key, value in table.items() if key != "type")
    return f"{table['type']}:{pairs}" if pairs else str(table["type"])


def _written(component: Component, last: Mapping[str, object]) -> str:
    """`last` come after its other keys, and in their own order."""
    first = {key: value for key, value in component.changed().items() if key not in last}
    return spelt_table({"type": component.name, **first, **last})


def spelt(component: Component) -> str:
    """As it is typed after -a or -p."""
    return _written(component, {})


def command_line(experiment: Experiment, plugins: Sequence[str] = ()) -> str:
    """The command that repeats an experiment."""
    words = ["bandit-tui", "run"]
    for path in plugins:
        words += ["--plugin", path]
    problem = _written(experiment.problem, experiment.lists_of("problem"))
    words += ["--kind", experiment.kind.name, "-p", problem]
    for index, entry in enumerate(experiment.entries):
        lists = experiment.lists_of(index)
        words += ["-a", _written(entry.agent, lists | appearance(entry, index))]
    return shlex.join([*words, *_setting_options(experiment)])


def _setting_options(experiment: Experiment) -> list[str]:
    """An option for each setting that would otherwise come out differently."""
    kind, agents = experiment.kind, [entry.agent for entry in experiment.entries]
    exclusive = {key: value for key, value in kind.values().items() if key in kind.exclusive}
    usual = type(kind)().edit(**exclusive).fitted(experiment.problem, agents).values()
    needed = {*exclusive, *experiment.lists_of("settings")}
    if experiment.shared_axes:
        # What is usual at the first point may not be at the others.
        needed |= kind.chosen & type(kind)().defaults_for(experiment.problem, agents).keys()
    options = []
    for key, value in experiment.values_of("settings").items():
        if value == usual.get(key) and key not in needed:
            continue
        if isinstance(value, bool):
            options.append(f"--{key}" if value else f"--no-{key}")
        else:
            options.append(f"--{key}={_quoted(value)}")
    return options
