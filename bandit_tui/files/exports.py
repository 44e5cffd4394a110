"""Writes a result, in the form that the file's extension names."""

import csv
import io
import json
import os
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from bandit_tui.components import FromFile
from bandit_tui.errors import InputError, printable
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.report import Fields, Row
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.serialize import to_table
from bandit_tui.files.disk import write_bytes
from bandit_tui.files.experiments import anchored, portable
from bandit_tui.present.showing import OnScreen, saved_screen

FIGURES = ("png", "svg", "pdf")
FORMS = ("json", "csv", *FIGURES)


class Exported(NamedTuple):
    """Why the file was not written, or else what is amiss in it. Both are empty if all is well."""

    error: str = ""
    warning: str = ""


def form_of(path: Path) -> str:
    """Called before the work too, so that a mistake in the path does not waste it."""
    form = path.suffix[1:].lower()
    if form not in FORMS:
        *others, last = (f".{known}" for known in FORMS)
        raise InputError(f"{path}: end the name with {', '.join(others)} or {last}")
    if form in FIGURES and not find_spec("matplotlib"):
        raise InputError(
            f"{path}: figures need matplotlib; install the extra `plots`, or matplotlib itself"
        )
    if not os.path.isdir(path.parent):  # noqa: PTH112 - Path's own raises on a very long name
        raise InputError(f"{path}: there is no folder {path.parent}; create it first")
    return form


def to_json(fields: Fields) -> str:
    return json.dumps(fields, allow_nan=False)


def export(
    results: Results, path: Path, began_in: Path | None = None, screen: OnScreen | None = None
) -> str:
    """Returns a warning, if there is one. A figure shows what `screen` does.

    `began_in` is the folder that the experiment's paths start from, if not the current one.
    """
    form, boxes = form_of(path), ""
    if form == "json":
        data = f"{to_json(fields_for(results, path, began_in))}\n".encode()
    elif form == "csv":
        data = tidy_csv(results)
    else:
        from bandit_tui.figures.render import render

        data, boxes = render(results, form, screen or saved_screen(results.experiment))
    write_bytes(path, data)
    return boxes_warning(path, boxes)


def fields_for(results: Results, path: Path, began_in: Path | None = None) -> Fields:
    """The JSON result as it should stand in the file at `path`."""
    table = to_table(results.experiment)
    if began_in:
        table = anchored(table, began_in)
    return results.to_json() | {"experiment": portable(table, path)}


def boxes_warning(path: Path, boxes: str) -> str:
    if boxes:
        return (
            f"{path} has boxes for {boxes[:8]}: install a font with those characters, "
            "such as Noto, or export as .svg"
        )
    return ""


def try_export(results: Results, path: Path, screen: OnScreen | None = None) -> Exported:
    try:
        return Exported(warning=export(results, path, screen=screen))
    except InputError as error:
        return Exported(error=str(error))


def _inert(value: object) -> object:
    """Text that no spreadsheet runs as a formula, and no terminal as a command."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def tidy_csv(results: Results) -> bytes:
    return rows_as_csv(list(results.csv_rows()))


def rows_as_csv(rows: Sequence[Row]) -> bytes:
    columns = list(dict.fromkeys(key for row in rows for key in row))
    out = io.StringIO()
    writer = csv.DictWriter(out, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _inert(value) for key, value in row.items()} for row in rows)
    return out.getvalue().encode()


def inputs_of(
    experiment: Experiment, plugins: Iterable[Path] = (), source: Path | None = None
) -> dict[Path, str]:
    """The files that a run reads, each with what it is. The paths outlast a change of folder."""
    found = {path.absolute(): "a plugin" for path in plugins}
    if source:
        found[source.absolute()] = "the experiment's own file"
    if isinstance(experiment.problem, FromFile) and experiment.problem.path:
        found[Path(experiment.problem.path).absolute()] = "the experiment's own data"
    return found
