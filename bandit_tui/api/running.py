"""`bandit_tui.run`: experiments and decks from Python."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from bandit_tui.api.frames import with_frame_read
from bandit_tui.api.results import DeckResult, Result
from bandit_tui.components import Component
from bandit_tui.decks import exports as deck_exports
from bandit_tui.decks import reading
from bandit_tui.decks.listing import is_deck
from bandit_tui.decks.model import Deck
from bandit_tui.decks.playing import play
from bandit_tui.errors import InputError, at, quoted
from bandit_tui.experiments.serialize import Table, merged
from bandit_tui.files import experiments
from bandit_tui.files.exports import inputs_of
from bandit_tui.files.plugins import load_plugin
from bandit_tui.work.runner import Runner, finish, pool_for

if TYPE_CHECKING:
    from pandas import DataFrame

# An agent or a problem: "ucb:c=2", {"type": "ucb", "c": 2}, or an instance.
Part = str | Mapping[str, object] | Component
# A lesson's name, a path, or a dict shaped like an experiment file.
Source = str | PathLike[str] | Mapping[str, object]


def _name(source: object) -> str:
    if not isinstance(source, str | PathLike):
        raise InputError(f"a source is a lesson's name, a path or a dict, not {quoted(source)}")
    return str(fspath(source))


def _with_frame(table: Mapping[str, object]) -> Table:
    if "problem" not in table:
        return dict(table)
    return {**table, "problem": with_frame_read(table["problem"])}


def _slide_sources(sources: Sequence[Source]) -> list[str | Table]:
    read: list[str | Table] = []
    for number, source in enumerate(sources, 1):
        with at(f"source {number}"):
            read.append(_with_frame(source) if isinstance(source, Mapping) else _name(source))
    return read


def _run_deck(deck: Deck, plugins: Sequence[Path], jobs: int, scheduler: str | None) -> DeckResult:
    if faults := deck.faults():
        raise InputError("\n".join(faults))
    played = []
    with closing(Runner(pool_for(jobs, scheduler))) as runner:
        for number, slide in enumerate(deck.slides, 1):
            with at(f"slide {number}"):
                played.append(play(slide, runner))
    return DeckResult(deck.title, played, deck_exports.inputs(deck, plugins))


@overload
def run(
    source: Mapping[str, object] | None = None,
    *,
    agents: Sequence[Part] | None = None,
    problem: "Part | DataFrame | None" = None,
    jobs: int = 1,
    scheduler: str | None = None,
    plugins: Iterable[str | PathLike[str]] = (),
    **settings: object,
) -> Result: ...


@overload
def run(
    source: list[str] | list[Path] | list[dict[str, Any]] | list[Source] | tuple[Source, ...],
    *,
    agents: Sequence[Part] | None = None,
    problem: "Part | DataFrame | None" = None,
    jobs: int = 1,
    scheduler: str | None = None,
    plugins: Iterable[str | PathLike[str]] = (),
    **settings: object,
) -> DeckResult: ...


@overload
def run(
    source: str | PathLike[str] | Sequence[Source],
    *,
    agents: Sequence[Part] | None = None,
    problem: "Part | DataFrame | None" = None,
    jobs: int = 1,
    scheduler: str | None = None,
    plugins: Iterable[str | PathLike[str]] = (),
    **settings: object,
) -> Result | Any:
    """A name may be a deck's. `Any` lets a caller use either result unchecked."""


def run(
    source: Source | Sequence[Source] | None = None,
    *,
    agents: Sequence[Part] | None = None,
    problem: "Part | DataFrame | None" = None,
    jobs: int = 1,
    scheduler: str | None = None,
    plugins: Iterable[str | PathLike[str]] = (),
    **settings: object,
) -> Result | DeckResult:
    """Run a lesson, a file, or a dict shaped like such a file. Bad input raises InputError.

    A deck, which is a chapter, a deck file, a folder or a list of sources, gives a DeckResult.

    `agents`, `problem` and top-level `settings` such as `runs` override the source. It runs in this
    process unless given `jobs` or a Dask `scheduler`, neither of which changes a number.
    """
    plugin_files = [Path(plugin) for plugin in plugins]
    for plugin in plugin_files:
        load_plugin(plugin)
    overrides = settings | {"agents": agents, "problem": problem}
    given = {key: value for key, value in overrides.items() if value is not None}
    if isinstance(source, Mapping):
        given = merged(dict(source), given)
        source = None
    given = _with_frame(given)
    if isinstance(source, Sequence) and not isinstance(source, str):
        deck = reading.load(_slide_sources(source), given)
        return _run_deck(deck, plugin_files, jobs, scheduler)
    name = None if source is None else _name(source)
    if name and is_deck([name]):
        return _run_deck(reading.load([name], given), plugin_files, jobs, scheduler)
    experiment = experiments.load(name, given)
    inputs = inputs_of(experiment, plugin_files, experiments.file_of(name))
    return Result(finish(experiment, pool_for(jobs, scheduler)).results, inputs)
