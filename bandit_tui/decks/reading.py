"""Reads a deck's slides from a deck file, a folder or several sources, and builds them."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from pathlib import Path

from bandit_tui.components import FromFile, normal_keys
from bandit_tui.decks.listing import INLINE, Listing, Stamp, as_source, deck_path, read_listing
from bandit_tui.decks.model import MAX_SLIDES, Deck, Slide
from bandit_tui.errors import InputError, at, unknown
from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import Table, from_table, implied_kind
from bandit_tui.files import course, experiments
from bandit_tui.files.data import attach
from bandit_tui.files.disk import expand
from bandit_tui.files.home import state_table
from bandit_tui.files.table_source import is_table_file

MAX_DEPTH = 10

Warn = Callable[[str], None]


def load(
    sources: Sequence[str | Table],
    overrides: Table | None = None,
    warn: Warn = warnings.warn,
    lazily: bool = False,
) -> Deck:
    """A slide that cannot be built is kept, as broken. A deck that cannot be is an InputError.

    `lazily` leaves lessons unbuilt, since they are sound unless an option breaks them.
    """
    deck, options = read(sources), overrides or {}
    waits = lazily and not options
    slides = tuple(s if waits and s.is_lesson else built(s, options, warn) for s in deck.slides)
    deck = replace(deck, slides=slides, overrides=options)
    _check_overrides(deck)
    return deck


def read(sources: Sequence[str | Table]) -> Deck:
    """The deck as its files stand, with no slide built. A program may give tables too."""
    if not sources:
        raise InputError("a deck takes at least one slide")
    stamps: list[Stamp] = []
    first = sources[0]
    path = deck_path(first, Path()) if len(sources) == 1 and isinstance(first, str) else None
    top = read_listing(path, stamps) if path else Listing(list(sources), Path())
    walked = (
        replace(slide, entry=entry)
        for entry, name in enumerate(top.names)
        for slide in _slides(name, top, (), stamps)
    )
    slides = _told_apart(islice(walked, MAX_SLIDES + 1))
    if len(slides) > MAX_SLIDES:
        place = path or "the deck"
        raise InputError(f"{place}: it is past the limit of {MAX_SLIDES} slides; split it")
    stamps += [Stamp.of(data) for slide in slides if (data := slide.data)]
    names = tuple(name for name in top.names if isinstance(name, str))
    opens = tuple(anchored(source) for source in sources if isinstance(source, str))
    if top.file and opens[0] not in course.chapters():
        opens = (anchored(str(top.file)),)
    return Deck(
        top.title, slides, top.caption, opens, top.file, top.text, names, stamps=tuple(stamps)
    )


def read_alone(source: str) -> Deck:
    """One experiment file, as a deck of one."""
    deck = read([source])
    (slide,) = deck.slides
    if slide.table is None:
        raise InputError(slide.error)
    text = experiments.read_text(slide.file) if slide.file and slide.table else ""
    return replace(deck, file=slide.file if text else None, text=text, alone=True)


def read_again(deck: Deck) -> Deck:
    if not deck.sources:
        return deck
    fresh = read_alone(deck.sources[0]) if deck.alone else read(deck.sources)
    if deck.file and not fresh.file:
        # It is gone, or no longer lists slides, and so was taken for one slide.
        raise InputError(fresh.slides[0].error or f"{deck.file}: it no longer lists any slides")
    return replace(fresh, overrides=deck.overrides)


def anchored(source: str) -> str:
    """A source, spelt alike from every folder."""
    if source.lower() in course.lessons() or source.lower() in course.chapters():
        return source.lower()
    return os.path.realpath(expand(source))


def _told_apart(slides: Iterable[Slide]) -> tuple[Slide, ...]:
    """A slide that is listed again has a key of its own there."""
    times: Counter[str] = Counter()
    distinct = []
    for slide in slides:
        times[slide.key] += 1
        again = f"*{times[slide.key]}" if times[slide.key] > 1 else ""
        distinct.append(replace(slide, key=slide.key + again))
    return tuple(distinct)


def _slides(
    name: str | Table, listing: Listing, within: tuple[Path, ...], stamps: list[Stamp]
) -> Iterator[Slide]:
    """What one entry of a listing stands for. `within` are the deck files above that one."""
    if not isinstance(name, str):
        yield Slide(table=name)
    elif listing.file and name.startswith(INLINE):
        table = listing.inline.get(name.removeprefix(INLINE))
        error = f"{listing.file}, {name}: there is no table [slide.{name[1:]}]"
        key = os.path.realpath(listing.file) + name
        yield Slide(key, table, name, listing.file, error=error if table is None else "")
    elif path := deck_path(name, listing.folder):
        try:
            inner = read_listing(path, stamps)
        except InputError as error:
            yield Slide(os.path.realpath(path), None, as_source(path), path, error=str(error))
            return
        if listing.file:
            within = (*within, listing.file.resolve())
        if inner.file and inner.file.resolve() in within:
            raise InputError(f"{inner.file}: the deck includes itself; take that slide out")
        if len(within) >= MAX_DEPTH:
            raise InputError(f"{path}: decks lie more than {MAX_DEPTH} deep in each other")
        for each in inner.names:
            yield from _slides(each, inner, within, stamps)
    else:
        yield linked(name, listing.folder, stamps)


def linked(name: str, folder: Path, stamps: list[Stamp]) -> Slide:
    """A lesson, or a file of one slide."""
    if name.lower() in course.lessons():
        source = name.lower()
        return Slide(source, experiments.lesson_table(source), source, course.lessons()[source])
    path = folder / expand(name)
    # A mere word that is no file is more likely a misspelt lesson.
    is_word = Path(name).name == name and not path.suffix and not os.path.lexists(path)
    slide = Slide(os.path.realpath(path), {}, name if is_word else as_source(path), path)
    # Stamped first, so that a change made during the reading is still noticed.
    stamps.append(Stamp.of(path))
    try:
        if name == "-":
            raise InputError("standard input cannot be a slide; save it as a file")
        if experiments.is_data(slide.source):
            return slide
        table, checksum = experiments.read_source(slide.source)
    except InputError as error:
        return replace(slide, table=None, error=str(error))
    return slide.with_table(table | {"checksum": checksum} if checksum else table)


def slide_of(experiment: Experiment) -> Slide:
    """A new slide, with every value spelt out."""
    return Slide(table=state_table(experiment), experiment=experiment)


def built(slide: Slide, overrides: Table, warn: Warn = lambda _: None) -> Slide:
    """With its experiment, or its error. Of the `overrides`, it takes those that it has."""
    if slide.table is None or slide.experiment:
        return slide
    try:
        if slide.table or not is_table_file(slide.source):
            place = f"{slide.file}, {slide.source}" if slide.is_inline else slide.source
            with at(place) if place else nullcontext():
                experiment = _experiment(slide, normal_keys(slide.table), overrides, warn)
        else:
            options = _options_for({"kind": "compare"}, overrides)
            experiment = experiments.load(slide.source, options, warn)
    except InputError as error:
        return replace(slide, error=str(error))
    return replace(slide, experiment=experiment, error="")


def _options_for(table: Table, overrides: Table) -> Table:
    if not overrides:
        return {}
    kind = KINDS.get(str(table.get("kind") or implied_kind(table)).strip().lower())
    return {key: value for key, value in overrides.items() if kind and key in kind.params}


def _experiment(slide: Slide, table: Table, overrides: Table, warn: Warn) -> Experiment | None:
    if "text" in table:
        _check_text(table)
        return None
    # A slide from a JSON result has these too.
    checksum, error = table.pop("checksum", None), table.pop("error", None)
    if error:
        raise InputError(f"it was broken when the result was written: {error}")
    if slide.file is None and "agents" not in table:
        return experiments.load(None, experiments.overlaid(table, overrides), warn)
    table = experiments.overlaid(table, _options_for(table, overrides))
    experiment = from_table(table, lambda problem: attach(problem, slide.folder))
    problem = experiment.problem
    if checksum and isinstance(problem, FromFile) and problem.checksum != checksum:
        warn(
            f"{problem.path} has changed since {slide.file} was written, so the numbers may differ."
        )
    return experiment


def _check_text(table: Table) -> None:
    if "agents" in table:
        raise InputError("a slide has text or agents, not both; words under a chart are a caption")
    for key, value in table.items():
        if key not in ("title", "text", "format"):
            raise InputError(f"a text slide takes only title and text, not {key}")
        if key != "format" and not isinstance(value, str):
            raise InputError(f'its {key} must be text, in "quotes"')


def _check_overrides(deck: Deck) -> None:
    """Refuse an option that would change no slide."""
    settings = [key for kind in KINDS.values() for key in kind.params]
    for key in deck.overrides:
        if key in ("agents", "problem", "kind"):
            raise InputError(
                f"a deck's slides each have their own {key}; give one source that is no deck, "
                "and -a before each agent"
            )
        if key not in settings:
            raise unknown("setting", key, settings)
        if not any(
            s.error or (s.experiment and key in s.experiment.kind.params) for s in deck.slides
        ):
            raise InputError(f"no slide of this deck has the setting {key}")
