"""Decks: experiments in an order, from a deck file, a folder or several sources."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from bandit_tui.components import Component, FromFile, normal_keys
from bandit_tui.errors import InputError, at, unknown
from bandit_tui.experiments.catalog import KINDS
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.serialize import Table, from_table
from bandit_tui.files import experiments
from bandit_tui.files.course import chapters
from bandit_tui.files.data import attach
from bandit_tui.files.deck_listing import INLINE, Listing, Stamp, deck_path, read_listing
from bandit_tui.files.disk import expand

MAX_SLIDES = 200
MAX_DEPTH = 10

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Slide:
    """An experiment, or else the `error` that keeps it from being one."""

    # A lesson's name, a path, or "#name" within a deck file. Empty if it has never been saved.
    source: str = ""
    file: Path | None = None
    experiment: Experiment | None = None
    error: str = ""
    # What the deck file holds for a "#name", or the table that a program gave.
    inline: Table | None = field(default=None, compare=False, repr=False)
    stamps: tuple[Stamp, ...] = field(default=(), compare=False, repr=False)

    @property
    def title(self) -> str:
        if self.experiment is None:
            return self.source
        return self.experiment.notes.title or self.source or self.experiment.problem_label

    def changed(self) -> bool:
        """Whether its file or its data has changed since it was read. This reads neither."""
        return any(stamp.changed() for stamp in self.stamps)


@dataclass(frozen=True)
class Deck:
    title: str
    slides: tuple[Slide, ...]
    # What `load` was given, and so what opens it again.
    sources: tuple[str, ...] = ()
    # The deck file, if one decides the order.
    file: Path | None = None
    caption: str = ""
    # Options such as runs, which are laid over each slide that has them.
    overrides: Table = field(default_factory=dict, compare=False, repr=False)
    # Of the deck files and folders that list the slides.
    stamps: tuple[Stamp, ...] = field(default=(), compare=False, repr=False)

    def faults(self) -> list[str]:
        """A line for each broken slide."""
        numbered = enumerate(self.slides, 1)
        return [f"slide {number}: {slide.error}" for number, slide in numbered if slide.error]

    def changed(self) -> bool:
        """Whether `reload` may find something new. This reads no file."""
        relisted = any(stamp.changed() for stamp in self.stamps)
        return relisted or any(slide.changed() for slide in self.slides)


def is_deck(sources: Sequence[str]) -> bool:
    """Whether the sources make a deck: there are several, or a chapter, folder or deck file."""
    if len(sources) != 1:
        return len(sources) > 1
    return deck_path(sources[0], Path()) is not None


def load(
    sources: Sequence[str], overrides: Table | None = None, warn: Warn = warnings.warn
) -> Deck:
    """A slide that cannot be read is kept, as broken. A deck that cannot be is an InputError."""
    return _with_slides_read(listed(sources), overrides or {}, warn)


def load_mixed(sources: Sequence[str | Table], overrides: Table) -> Deck:
    """As `load`, but a source may also be a table shaped like an experiment file."""
    names = [source for source in sources if isinstance(source, str)]
    if len(names) == len(sources):
        return load(names, overrides)
    parts = [
        listed([source]) if isinstance(source, str) else Deck("", (Slide(inline=source),))
        for source in sources
    ]
    slides = tuple(slide for part in parts for slide in part.slides)
    _check_length(slides, "the deck")
    stamps = tuple(stamp for part in parts for stamp in part.stamps)
    return _with_slides_read(Deck("", slides, stamps=stamps), overrides, warnings.warn)


def _with_slides_read(deck: Deck, overrides: Table, warn: Warn) -> Deck:
    slides = tuple(_read(slide, overrides, warn) for slide in deck.slides)
    _check_overrides(slides, overrides)
    return replace(deck, slides=slides, overrides=overrides)


def reload(deck: Deck, warn: Warn = warnings.warn) -> Deck:
    """The deck as its files stand. A slide that has not changed is the same object as before."""
    latest = listed(deck.sources) if any(stamp.changed() for stamp in deck.stamps) else deck
    slides = []
    for slide in latest.slides:
        same = (old for old in deck.slides if old is slide or _same_origin(old, slide))
        slides.append(_fresh(next(same, None), slide, deck.overrides, warn))
    return replace(latest, slides=tuple(slides), overrides=deck.overrides)


def reload_slide(deck: Deck, slide: Slide, warn: Warn = warnings.warn) -> Slide:
    """One slide, read again with the deck's options."""
    return _read(slide, deck.overrides, warn) if slide.source else slide


def _same_origin(one: Slide, other: Slide) -> bool:
    return (one.source, one.file, one.inline) == (other.source, other.file, other.inline)


def _fresh(old: Slide | None, slide: Slide, overrides: Table, warn: Warn) -> Slide:
    if old is not None and not old.changed():
        return old
    return _read(slide, overrides, warn)


def listed(sources: Sequence[str]) -> Deck:
    """The deck, with its slides named but not read."""
    if not sources:
        raise InputError("a deck takes at least one slide")
    stamps: list[Stamp] = []
    path = deck_path(sources[0], Path()) if len(sources) == 1 else None
    top = read_listing(path, stamps) if path else Listing("", "", list(sources), {}, Path(), None)
    slides = tuple(islice(_walk(top, (), stamps), MAX_SLIDES + 1))
    _check_length(slides, path or "the deck")
    return Deck(top.title, slides, tuple(sources), top.file, top.caption, {}, tuple(stamps))


def _check_length(slides: Sequence[Slide], place: Path | str) -> None:
    if len(slides) > MAX_SLIDES:
        raise InputError(f"{place}: it is past the limit of {MAX_SLIDES} slides; split it")


def _walk(listing: Listing, within: tuple[Path, ...], stamps: list[Stamp]) -> Iterator[Slide]:
    """A listing's slides, with those of the decks that it names. `within` are the decks above."""
    if listing.file:
        if listing.file.resolve() in within:
            raise InputError(f"{listing.file}: the deck includes itself; take that slide out")
        if len(within) >= MAX_DEPTH:
            raise InputError(f"{listing.file}: decks lie more than {MAX_DEPTH} deep in each other")
        within = (*within, listing.file.resolve())
    for name in listing.names:
        if listing.file and name.startswith(INLINE):
            yield Slide(name, listing.file, inline=listing.inline.get(name.removeprefix(INLINE)))
        elif path := deck_path(name, listing.folder):
            try:
                inner = read_listing(path, stamps)
            except InputError as error:
                yield Slide(str(path), path, error=str(error))
            else:
                yield from _walk(inner, within, stamps)
        elif name.lower() in experiments.lessons():
            yield Slide(name.lower(), experiments.lessons()[name.lower()])
        else:
            path = listing.folder / expand(name)
            is_word = path.name == name and not path.suffix and not os.path.lexists(path)
            yield Slide(name if is_word else as_source(path), path)


def as_source(path: Path) -> str:
    """A path, spelt so that it cannot be taken for a name."""
    text = path.as_posix()
    if text.startswith(INLINE) or (path.name == text and not path.suffix):
        return f"./{text}"
    return text


def _read(slide: Slide, overrides: Table, warn: Warn) -> Slide:
    # Stamped first, so that a change made during the reading is still noticed.
    stamps = [Stamp.of(slide.file)] if slide.file and slide.inline is None else []

    def attach_stamped(problem: Component, folder: Path) -> Component:
        if isinstance(problem, FromFile) and problem.path:
            stamps.append(Stamp.of(folder / expand(problem.path)))
        return attach(problem, folder)

    def read(options: Table) -> Experiment:
        if slide.file and slide.source.startswith(INLINE):
            return _read_inline(slide, slide.file, options, warn, attach_stamped)
        if slide.inline is not None:
            return experiments.load(None, experiments.overlaid(slide.inline, options), warn)
        if slide.file and deck_path(slide.source, Path()):
            read_listing(slide.file, [])  # Raises whatever is wrong with that deck.
        if slide.source == "-":
            raise InputError("standard input cannot be a slide; save it as a file")
        if slide.file and slide.source == slide.file.name and not slide.file.suffix:
            names = [*experiments.lessons(), *chapters()]
            if slide.source not in names:
                raise unknown("lesson", slide.source, names)
        return experiments.load(slide.source, options, warn, attach_stamped)

    try:
        experiment = read({})
        options = {key: value for key, value in overrides.items() if key in experiment.kind.params}
        if options:
            experiment = read(options)
    except InputError as error:
        return replace(slide, experiment=None, error=str(error), stamps=tuple(stamps))
    return replace(slide, experiment=experiment, error="", stamps=tuple(stamps))


def _read_inline(
    slide: Slide,
    file: Path,
    options: Table,
    warn: Warn,
    attach: Callable[[Component, Path], Component],
) -> Experiment:
    with at(f"{file}, {slide.source}"):
        if slide.inline is None:
            raise InputError(f"there is no table [slide.{slide.source.removeprefix(INLINE)}]")
        table = experiments.overlaid(normal_keys(slide.inline), options)
        # A slide from a deck's JSON result has these too.
        checksum, error = table.pop("checksum", None), table.pop("error", None)
        if error:
            raise InputError(f"it was broken when the result was written: {error}")
        experiment = from_table(table, lambda problem: attach(problem, file.parent))
    problem = experiment.problem
    if checksum and isinstance(problem, FromFile) and problem.checksum != checksum:
        warn(f"{problem.path} has changed since {file} was written, so the numbers may differ.")
    return experiment


def _check_overrides(slides: Sequence[Slide], overrides: Table) -> None:
    """Refuse an option that would change no slide."""
    settings = [key for kind in KINDS.values() for key in kind.params]
    for key in overrides:
        if key in ("agents", "problem", "kind"):
            raise InputError(
                f"a deck's slides each have their own {key}; give one source that is no deck, "
                "and -a before each agent"
            )
        if key not in settings:
            raise unknown("setting", key, settings)
        if all(slide.experiment and key not in slide.experiment.kind.params for slide in slides):
            raise InputError(f"no slide of this deck has the setting {key}")
