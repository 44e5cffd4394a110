"""Writes edits to an experiment into its table, and leaves all else as its author spelt it."""

import os
from collections.abc import Callable
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from bandit_tui.components import normal_key, normal_keys, plain
from bandit_tui.decks.model import Slide
from bandit_tui.experiments import catalog
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import (
    Table,
    implied_kind,
    part_table,
    read_entry,
    read_problem,
    to_table,
)
from bandit_tui.experiments.shorthand import spelt_table


def revised(slide: Slide, after: Experiment) -> Slide:
    """A built slide, as `after`. Its options are in both experiments, and so are not written."""
    assert slide.experiment
    old, new = _as_chosen(slide.experiment), _as_chosen(after)
    if old == new:
        return slide.with_table(slide.table, after)
    table = dict(slide.table or old)
    table.pop("checksum", None)
    problem = slide.get("problem") or table.get("problem") or dict(after.kind.default_problem)
    parts: Table = {
        "problem": _part("problem", problem, old["problem"], new["problem"]),
        "agents": _agents(slide.get("agents") or table["agents"], old["agents"], new["agents"]),
    }
    if isinstance(claims := slide.get("claims"), list) and "claims" in new:
        parts["claims"] = _list(claims, old["claims"], new["claims"], _updated, dict)
    if isinstance(view := slide.get("view"), dict) and "view" in new:
        parts["view"] = _updated(view, old.get("view", {}), new["view"])
    if any(old.get(key) != new.get(key) for key in after.kind.exclusive):
        # An option may have hidden the file's own choice among these.
        old = old | {key: None for key in after.kind.exclusive if key not in old}
    edited = {key: part for key, part in parts.items() if old.get(key) != new[key]}
    table = _updated(table, old, new | edited)
    if not slide.get("kind") and implied_kind(normal_keys(table)) != after.kind.name:
        table["kind"] = after.kind.name
    return slide.with_table(table, after)


def _as_chosen(experiment: Experiment) -> Table:
    """Its table, without the settings that merely follow the others."""
    table, kind = to_table(experiment), experiment.kind
    if path := table["problem"].get("path"):
        table["problem"]["path"] = os.path.realpath(path)
    return {k: v for k, v in table.items() if k in kind.chosen or k not in kind.params}


def _updated(raw: Table, old: Table, new: Table) -> Table:
    table, spelt = dict(raw), {normal_key(key): key for key in raw}
    for key in old.keys() - new.keys():
        table.pop(spelt.get(key, key), None)
    for key, value in new.items():
        if value == old.get(key):
            continue
        is_axis = isinstance(value, list) and not isinstance(old.get(key), list)
        if is_axis and any(
            isinstance(new[k], list) for k in new.keys() - {key, "agents", "claims"}
        ):
            # The order of the lists is that of the points, and the newest comes last.
            table.pop(spelt.get(key, key), None)
        table[spelt.get(key, key)] = value
    return table


def _briefly(role: catalog.Role, table: Table) -> Table:
    params = catalog.find(role, table["type"]).params
    return {k: v for k, v in table.items() if k not in params or v != plain(params[k].default)}


def _part(role: catalog.Role, raw: object, old: Table, new: Table) -> Table | str:
    """An agent or a problem. One that was written as `ucb:c=2` stays so."""

    def component(table: Table) -> object:
        table = {key: value for key, value in table.items() if key != "path"}
        return read_problem(table) if role == "problem" else read_entry(table).entry.agent

    if old == new and isinstance(raw, str | dict):
        return raw
    table = _briefly(role, new)
    if old["type"] == new["type"]:
        least = _updated(raw if isinstance(raw, dict) else part_table(raw), old, new)
        # A value that followed from a removed one, as arms does from means, must now be given.
        table = least if component(least) == component(new) else least | table
    return spelt_table(table) if isinstance(raw, str) else table


def _agents(raw: object, old: list[Table], new: list[Table]) -> list[object]:
    listed: list[Any] = raw if isinstance(raw, list) else [raw]

    def added(table: Table) -> object:
        brief = _briefly("agent", table)
        return spelt_table(brief) if isinstance(listed[0], str) else brief

    return _list(listed, old, new, partial(_part, "agent"), added)


def _list(
    raw: list[Table],
    old: list[Table],
    new: list[Table],
    changed: Callable[[Table, Table, Table], object],
    added: Callable[[Table], object],
) -> list[object]:
    def names(tables: list[Table]) -> list[str]:
        return [repr({k: v for k, v in table.items() if k != "colour"}) for table in tables]

    items = []
    for _, start, end, first, last in SequenceMatcher(None, names(old), names(new)).get_opcodes():
        for place, table in enumerate(new[first:last], start):
            items.append(changed(raw[place], old[place], table) if place < end else added(table))
    return items
