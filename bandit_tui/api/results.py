"""What `bandit_tui.run` returns."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from bandit_tui.api.frames import Rows, frame_of, rows_of
from bandit_tui.api.summary import deck_summary, summary
from bandit_tui.arrays import Array
from bandit_tui.components import FromFile
from bandit_tui.decks import exports as deck_exports
from bandit_tui.errors import unknown
from bandit_tui.experiments.compare.record import Curves
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.serialize import to_table
from bandit_tui.experiments.stats import Estimate
from bandit_tui.files import exports
from bandit_tui.files.disk import check_destination
from bandit_tui.present.showing import Played
from bandit_tui.render.blocks import as_html, as_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

# Part of the JSON result. Its keys depend on the kind, and callers use the values unchecked.
Json = dict[str, Any]


@dataclass(frozen=True)
class AgentResult:
    """One agent's results. What its kind of experiment does not measure is None or empty."""

    label: str
    type: str
    params: Json
    reward: Estimate | None = None
    optimal: Estimate | None = None
    regret: Estimate | None = None
    guarantee: str | None = None
    samples: Estimate | None = None
    curves: dict[str, Array] = field(default_factory=dict, repr=False)
    curves_se: dict[str, Array] = field(default_factory=dict, repr=False)
    # An array for each key of the JSON result's runs; on compare and sweep, each run's regret.
    runs: dict[str, Array] = field(default_factory=dict, repr=False)
    policy: Array | None = field(default=None, repr=False)
    values: Array | None = field(default=None, repr=False)
    returns: Array | None = field(default=None, repr=False)
    # The JSON result's other keys.
    more: Json = field(default_factory=dict, repr=False)
    # Its values on the axes of the problem and the settings.
    at: Json = field(default_factory=dict, repr=False)
    # Compare and sweep: arrays of each arm's `pulls` and `bias`, as in the JSON result.
    arms: Json = field(default_factory=dict, repr=False)

    @property
    def verdict(self) -> str | None:
        return self.more.get("verdict")

    @property
    def failures(self) -> Json | None:
        return self.more.get("failures")

    @property
    def gathered(self) -> Estimate | None:
        return self.more.get("gathered")

    def __getattr__(self, name: str) -> Any:
        """Any other key of the JSON result."""
        # An instance that is being unpickled has no fields yet.
        more = vars(self).get("more", {})
        if name not in more:
            raise AttributeError(str(unknown("key", name, [*vars(self), *more])))
        return more[name]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self.more})


def _agent_result(report: Json, record: object) -> AgentResult:
    known = {key: value for key, value in report.items() if key in AgentResult.__annotations__}
    rows = report.get("runs", [{}])
    known["runs"] = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    if isinstance(record, Curves) and record.endings and record.endings.regrets is not None:
        known["runs"]["regret"] = record.endings.regrets.copy()
    more = {key: value for key, value in report.items() if key not in known}
    return AgentResult(**known, more=more)


class Result:
    """`result[0]`, `result["label"]` and `result["type"]` each give an agent's results."""

    def __init__(self, results: Results, inputs: Mapping[Path, str]) -> None:
        self._results = results
        self._inputs = inputs
        self._folder = Path.cwd()
        self.experiment = to_table(results.experiment)
        self.claims: list[Json] = results.claim_fields()
        pairs = zip(results.agent_fields(), results.records, strict=True)
        self.agents = [_agent_result(fields, record) for fields, record in pairs]

    def __getitem__(self, key: int | str) -> AgentResult:
        if not isinstance(key, str):
            return self.agents[key]
        folded = key.casefold()
        found = (
            [agent for agent in self.agents if agent.label == key]
            or [agent for agent in self.agents if agent.label.casefold() == folded]
            or [agent for agent in self.agents if agent.type.casefold() == folded]
        )
        if not found:
            names = [name for agent in self.agents for name in (agent.label, agent.type)]
            raise KeyError(str(unknown("label", key, dict.fromkeys(names))))
        if len(found) > 1:
            labels = ", ".join(repr(agent.label) for agent in found)
            raise KeyError(f"{key!r} fits {len(found)} agents; give a position, or one of {labels}")
        return found[0]

    def __iter__(self) -> Iterator[AgentResult]:
        return iter(self.agents)

    def __len__(self) -> int:
        return len(self.agents)

    def __repr__(self) -> str:
        return as_text(summary(self._results))

    def _repr_html_(self) -> str:
        return as_html(summary(self._results))

    @cached_property
    def _json(self) -> Json:
        return self.to_dict()

    @property
    def data(self) -> Json | None:
        """The verdict on the data, if the problem is a table."""
        return self._json.get("data")

    @property
    def checksum(self) -> str | None:
        return self._json.get("checksum")

    def __getattr__(self, name: str) -> Any:
        """Any other key of the JSON result."""
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._json:
            raise AttributeError(str(unknown("key", name, self._json)))
        return self._json[name]

    def to_frame(self, rows: Rows = "agents") -> "DataFrame":
        """A row for each agent or point, or with "tidy" the rows of the CSV export."""
        return frame_of(rows_of(self._results, rows))

    def plot(self) -> "Figure":
        """The figure that `save` writes. A notebook shows it if it is a cell's last value."""
        if not find_spec("matplotlib"):
            message = "plot() needs matplotlib: pip install matplotlib"
            raise ModuleNotFoundError(message, name="matplotlib")
        from bandit_tui.api.figure import figure_of

        return figure_of(self._results)

    def to_dict(self) -> Json:
        """What `bandit-tui run --json` prints."""
        return self._results.to_json()

    def save(self, path: str | PathLike[str]) -> None:
        """Write .json, .csv, .png, .svg or .pdf, by the extension, but never over an input."""
        target = Path(path)
        exports.form_of(target)
        check_destination(target, self._inputs)
        began_in = None if Path.cwd() == self._folder else self._folder
        if warning := exports.export(self._results, target, began_in):
            warnings.warn(warning, stacklevel=2)
        _warn_of_unsaved_data(target, [self])


class DeckResult:
    """`result[0]` gives the first Result, and a loop gives each in turn. A text slide has none."""

    def __init__(self, title: str, played: Sequence[Played], inputs: Mapping[Path, str]) -> None:
        self._played = played
        self._inputs = inputs
        self._folder = Path.cwd()
        self.title = title
        self.slides = [Result(slide.results, inputs) for slide in played if slide.results]

    def __getitem__(self, index: int) -> Result:
        return self.slides[index]

    def __iter__(self) -> Iterator[Result]:
        return iter(self.slides)

    def __len__(self) -> int:
        return len(self.slides)

    def __repr__(self) -> str:
        return as_text(deck_summary(self.title, self._played))

    def _repr_html_(self) -> str:
        return as_html(deck_summary(self.title, self._played))

    def to_frame(self, rows: Rows = "agents") -> "DataFrame":
        """Every slide's rows, under its number and title."""
        return frame_of(
            {"slide": number, "title": slide.title, **row}
            for number, slide in enumerate(self._played, 1)
            if slide.results
            for row in rows_of(slide.results, rows)
        )

    def to_dict(self) -> Json:
        """What `bandit-tui run --json` prints."""
        return deck_exports.to_json(self._played)

    def save(self, path: str | PathLike[str], *, answers: bool = True) -> None:
        """Write .json, .csv or the handout as .pdf, but never over an input.

        With `answers=False` the handout is the students' copy.
        """
        target = Path(path)
        if not answers:
            experiments = [result._results.experiment for result in self.slides]
            deck_exports.check_no_answers("answers=False", [target], experiments)
        deck_exports.form_of(target)
        check_destination(target, self._inputs)
        began_in = None if Path.cwd() == self._folder else self._folder
        if warning := deck_exports.export(self.title, self._played, target, began_in, answers):
            warnings.warn(warning, stacklevel=2)
        _warn_of_unsaved_data(target, self.slides)


def _warn_of_unsaved_data(target: Path, results: Sequence[Result]) -> None:
    problems = [result._results.experiment.problem for result in results]
    in_memory = any(isinstance(problem, FromFile) and not problem.path for problem in problems)
    if in_memory and target.suffix.lower() == ".json":
        warnings.warn(
            f"{target} holds the results, but not the DataFrame's rows. To run it again, give "
            "them as `problem`, or save them as CSV and add -p table:path=FILE.",
            stacklevel=3,
        )
