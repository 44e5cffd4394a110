"""MDP files: JSON, .npz or CSV."""

import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.components import normal_keys
from bandit_tui.data import read_model_rows
from bandit_tui.errors import InputError, printable, quoted, unknown
from bandit_tui.mdp.building import MAX_ENTRIES, make_mdp
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.worlds.mdp_file import MdpFile, ModelFile

_KEYS = ("transitions", "rewards", "start")
_OPTIONAL = ("terminal", "states", "actions")
_INDICES = ("state", "action", "next state")
_ACTION_FIRST = ("action", "state", "next state")


def parse_json(data: bytes) -> dict[str, Any]:
    def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(table := dict(pairs)) < len(pairs):
            keys = [key for key, _ in pairs]
            raise InputError(f"{quoted(max(table, key=keys.count))} is given twice; keep one")
        return table

    try:
        table = json.loads(data, object_pairs_hook=no_repeats)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(
            f'not valid JSON: {error}; JSON is UTF-8, with keys in "quotes", no comments and no '
            "trailing commas"
        ) from None
    if not isinstance(table, dict):
        raise InputError("it must hold one JSON object, in {braces}")
    return normal_keys(table)


def _parse_npz(data: bytes) -> Mapping[str, Any]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(item.file_size for item in archive.infolist()) > 20 * MAX_ENTRIES:
                raise InputError(f"its arrays are past the limit of {MAX_ENTRIES:,} entries")
        return normal_keys(dict(np.load(io.BytesIO(data), allow_pickle=False)))
    except (ValueError, OSError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise InputError(f"not a .npz file of plain numbers: {error}") from None


def _fault(
    value: Any, shape: list[int], axes: tuple[str, ...], place: tuple[int, ...] = ()
) -> str | None:
    """The first place where nested lists depart from `shape`, or hold something not a number."""
    where = ", ".join(f"{name} {index}" for name, index in zip(axes, place, strict=False))
    if len(place) == len(shape):
        return (
            None if isinstance(value, int | float) else f"{where}: {quoted(value)} is not a number"
        )
    if not isinstance(value, list) or len(value) != shape[len(place)]:
        found = f"{len(value)} entries" if isinstance(value, list) else quoted(value)
        return f"{where}: expected a list of {shape[len(place)]}, and found {found}"
    faults = (_fault(item, shape, axes, (*place, index)) for index, item in enumerate(value))
    return next(filter(None, faults), None)


def _numbers(key: str, value: Any, order: str = "auto") -> Floats:
    try:
        if not np.iscomplexobj(value):
            return np.array(value, float)
    except (ValueError, TypeError, OverflowError):
        pass
    shape: list[int] = []
    inner = value
    while isinstance(inner, list) and inner and len(shape) < 3:
        shape, inner = [*shape, len(inner)], inner[0]
    axes: tuple[str, ...] = _INDICES
    if len(shape) == 3 and order == "action-first":
        axes, shape[2] = _ACTION_FIRST, shape[1]
    elif len(shape) == 3 and key == "transitions":
        shape[2] = shape[0]
    fault = _fault(value, shape, axes) or "must be real numbers"
    raise InputError(f"{key}, {fault}".replace(", : ", ": "))


def read_model(data: bytes) -> Mdp:
    return _read_arrays(data, "auto").model


def read_model_file(data: bytes, problem: MdpFile) -> ModelFile:
    is_json = problem.path.lower().endswith(".json") or re.match(rb"\W*\{", data)
    if is_json or data.startswith(b"PK"):
        return _read_arrays(data, problem.order)
    return read_model_rows(data, problem)


def _read_arrays(data: bytes, order: str) -> ModelFile:
    table = _parse_npz(data) if data.startswith(b"PK") else parse_json(data)
    notes = _check_keys(table)
    transitions = _numbers("transitions", table["transitions"], order)
    rewards = _numbers("rewards", table["rewards"], order)
    if transitions.ndim != 3:
        shape = transitions.shape
        raise InputError(f"transitions must be shaped [state][action][next state], not {shape}")
    if _is_action_first(transitions.shape, order, notes):
        transitions, rewards = _state_first(transitions, rewards)
    states = _names(table, "states", transitions.shape[0])
    actions = _names(table, "actions", transitions.shape[1])
    if rewards.shape == (len(states),):
        rewards = np.repeat(rewards[:, None], len(actions), axis=1)
    start = _numbers("start", _by_number("start", table.get("start", 0), states, notes))
    terminal = _by_number("terminal", table.get("terminal", []), states, notes)
    model = make_mdp(transitions, rewards, start, _numbers("terminal", terminal))
    if barred := np.count_nonzero(model.stand_in != np.arange(len(actions))):
        notes.append(f"a row of zeros or a reward of -inf bars {barred:,} of the states' actions")
    return ModelFile(model, states, actions, notes)


def _check_keys(table: Mapping[str, Any]) -> list[str]:
    """Other keys may be the user's own notes, but a near miss is a mistake."""
    missing = [name for name in _KEYS if name not in table]
    notes = []
    for key in table:
        if key in _KEYS or key in _OPTIONAL:
            continue
        if close := get_close_matches(key, missing, 1, 0.8) or [n for n in missing if n in key]:
            raise unknown("key", key, close)
        if "terminal" not in table and get_close_matches(key, ["terminal"], 1, 0.65):
            notes.append(f"the key {quoted(key)} is not read; terminal lists the terminal states")
    for key in _KEYS[:2]:
        if key not in table:
            raise InputError(f"it has no {key}; it needs transitions[s][a][s'] and rewards[s][a]")
    return notes


def _is_action_first(shape: tuple[int, ...], order: str, notes: list[str]) -> bool:
    first, second, states = shape
    if order == "action-first" and second != states:
        raise InputError(f"with order=action-first, transitions must be [a][s][s'], not {shape}")
    if order != "auto":
        return order == "action-first"
    if first == second == states > 1:
        notes.append(
            "transitions are read as [state][action][next state]; if the action comes first, as "
            "in pymdptoolbox, set order to action-first"
        )
    return first != states and second == states


def _state_first(transitions: Floats, rewards: Floats) -> tuple[Floats, Floats]:
    """pymdptoolbox has rewards[a][s][s'] but rewards[s][a], which is meant if both would fit."""
    actions, states, _ = transitions.shape
    if rewards.ndim == 3 or (actions != states and rewards.shape == (actions, states)):
        rewards = rewards.swapaxes(0, 1).copy()
    return transitions.swapaxes(0, 1).copy(), rewards


def _names(table: Mapping[str, Any], key: str, count: int) -> list[str]:
    """The file's names for its states or actions. It may give only how many there are."""
    given = table.get(key)
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if not isinstance(given, list):
        return [str(number) for number in range(count)]
    if len(given) != count:
        raise InputError(f"{key} has {len(given)} names, and transitions has {count} {key}")
    names = [printable(str(name)) for name in given]
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"{key} has the name {quoted(name)} twice; rename one")
    return names


def _by_number(key: str, value: Any, states: list[str], notes: list[str]) -> Any:
    """`value`, with states' numbers in place of their names."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list):
        if key == "terminal":
            return [_state_number(key, item, states, notes) for item in value]
        if value and all(isinstance(item, str) and item in states for item in value):
            return [value.count(name) / len(value) for name in states]
        return value
    return _state_number(key, value, states, notes)


def _state_number(key: str, value: Any, states: list[str], notes: list[str]) -> Any:
    if isinstance(value, str):
        if printable(value) not in states:
            raise unknown(f"{key} state", value, states[:30])
        return states.index(printable(value))
    if isinstance(value, int) and str(value) in states and states.index(str(value)) != value:
        notes.append(f'{key} {value} counts from 0; for the state of that name, write "{value}"')
    return value
