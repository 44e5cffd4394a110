"""A reward table given as SOURCE: the experiment that it opens."""

import shlex
from collections.abc import Callable
from pathlib import Path

from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.components import Component, FromFile
from bandit_tui.data import simulations
from bandit_tui.errors import Ambiguous, InputError, at
from bandit_tui.experiments import catalog, serialize
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.pac.kind import Pac
from bandit_tui.experiments.serialize import Table
from bandit_tui.experiments.shorthand import spelt

SUFFIXES = (".csv", ".tsv", ".txt")


def is_table_file(source: str) -> bool:
    return source.lower().endswith(SUFFIXES)


def _problem(source: str, options: Table) -> Component:
    """The table, with the reader's keys from `-p table:key=value`."""
    problem = serialize.read_problem(options.get("problem", RewardTable()))
    if isinstance(problem, FromFile) and not isinstance(problem, RewardTable):
        option = shlex.quote(spelt(problem.edit(path=source)))
        raise InputError(f"{source} on its own is a reward table; give only -p {option}")
    if not isinstance(problem, RewardTable) or problem.path not in ("", source):
        raise InputError(
            f"{source} is the problem, so no other can be given; "
            "to name its columns, leave the path out, as in -p table:arm=variant"
        )
    # Only PAC has a delta of its own, which the verdict follows there.
    if "delta" in options and _kind(options) != Pac.name:
        with at("delta"):
            problem = problem.edit(risk=options["delta"])
    return problem.edit(path=source)


def _read(problem: Component, attach: Callable[[Component, Path], Component]) -> Component:
    """An error that asks for one of the reader's keys says how to give it."""
    given = spelt(problem.edit(path="", risk=None))
    lead = f"{given}," if ":" in given else f"{given}:"
    try:
        return attach(problem, Path())
    except Ambiguous as doubt:
        raise doubt.about(problem.name, problem.edit(path="", risk=None).changed()) from None
    except InputError as error:
        if asked := [key for key in RewardTable.params if f" {key}=" in str(error)]:
            keys = ",".join(f"{key}=..." for key in asked)
            raise InputError(f"{error} (as in -p {lead}{keys})") from None
        raise


def _kind(options: Table) -> str:
    if "kind" in options:
        return serialize.kind_for(options)
    if "agents" in options:
        return serialize.implied_kind(options)
    own = options.keys() & Pac.params.keys() - Compare.params.keys() - {"delta"}
    return Pac.name if own else Compare.name


def table_experiment(
    source: str,
    options: Table,
    attach: Callable[[Component, Path], Component],
    agents_for: Callable[[str], object],
) -> Table:
    """It opens on the verdict. `agents_for` gives a kind's usual agents."""
    kind, problem = _kind(options), _read(_problem(source, options), attach)
    steps = options.get("steps")
    with at(source):
        # A list of steps gives no one length for the test to take its share of.
        is_one = steps is not None and not str(steps).startswith("[")
        table = simulations(problem, kind, Compare.params["steps"].read(steps) if is_one else None)
    if not table and "agents" not in options:
        table = {"agents": agents_for(kind)}
    table["title"] = Path(source).name
    table["view"] = table.get("view", {}) | {"verdict": True}
    if "agents" in options:
        table.pop("caption", None)
        table["view"] = {"verdict": True}
    table = serialize.merged(table, options | {"kind": kind, "problem": problem})
    if "delta" not in catalog.KINDS[kind].params:
        table.pop("delta", None)
    return table
