"""Results as DataFrames, and DataFrames as problems. pandas is optional, and loaded on demand."""

import sys
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Literal, TypeGuard

import numpy as np

from bandit_tui.components import Component
from bandit_tui.data import table_from_columns
from bandit_tui.errors import Ambiguous, InputError, at, quoted, unknown
from bandit_tui.experiments.report import Fields, Row
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.stats import Estimate

if TYPE_CHECKING:
    from pandas import DataFrame

Rows = Literal["agents", "tidy"]


def rows_of(results: Results, rows: Rows) -> list[Row]:
    if rows == "tidy":
        return list(results.csv_rows())
    if rows == "agents":
        return [_agent_row(fields) for fields in results.agent_fields()]
    raise unknown("rows", rows, ["agents", "tidy"])


def _agent_row(fields: Fields) -> Row:
    """An agent's single values. Curves, runs and policies have no place in one row."""
    results: Row = {}
    for key, value in fields.items():
        if key not in ("label", "type", "params", "at"):
            results |= _columns(key, value)
    row: Row = {"agent": fields["label"], "type": fields["type"]}
    for part in ("params", "at"):
        values = fields[part]
        assert isinstance(values, Mapping)
        for key, value in values.items():
            taken = key in row or key in results
            row[f"{part}_{key}" if taken else key] = value
    return row | results


def _columns(name: str, value: object) -> Row:
    if isinstance(value, Estimate):
        return {name: value.mean, f"{name}_se": value.se}
    if isinstance(value, Mapping):
        columns: Row = {}
        for key, item in value.items():
            columns |= _columns(f"{name}_{key}", item)
        return columns
    if isinstance(value, np.ndarray | list | tuple):
        return {}
    return {name: value}


def frame_of(rows: Iterable[Row]) -> "DataFrame":
    if not find_spec("pandas"):
        raise ModuleNotFoundError("to_frame() needs pandas: pip install pandas", name="pandas")
    from pandas import DataFrame

    return DataFrame(list(rows))


def _is_frame(value: object) -> "TypeGuard[DataFrame]":
    # Whoever has a DataFrame has imported pandas.
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def with_frame_read(problem: object) -> object:
    """A table for a DataFrame, or for {"data": frame, "arm": ...}. Any other problem is kept."""
    if _is_frame(problem):
        problem = {"data": problem}
    if not isinstance(problem, Mapping) or not _is_frame(problem.get("data")):
        return problem
    params = dict(problem)
    frame = params.pop("data")
    with at("the DataFrame"):
        if params.pop("type", "table") != "table":
            raise InputError("it can only be a problem of type table")
        if "path" in params:
            raise InputError("give data or path, not both")
        return _table_of(frame, params)


def _table_of(frame: "DataFrame", params: Mapping[str, object]) -> Component:
    # After groupby or set_index, the arms' names are in the index.
    index = frame.index
    levels = [index.get_level_values(level) for level in range(index.nlevels)]
    named = [
        (level.name or "arm", level)
        for level in levels
        if level.name not in frame.columns and (level.name or level.inferred_type == "string")
    ]
    columns: dict[str, list[object]] = {}
    for name, column in [*named, *frame.items()]:
        if str(name) in columns:
            raise InputError(f"two columns are called {quoted(name)}; rename one")
        pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
        columns[str(name)] = [None if missing else value for value, missing in pairs]
    try:
        return table_from_columns(columns, **params)
    except Ambiguous as error:
        keys = "".join(f", {key!r}: {value!r}" for key, value in error.guess.items())
        raise InputError(f"{error.doubt} Best guess: problem={{'data': frame{keys}}}") from None
