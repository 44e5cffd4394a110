"""What the app opens with."""

from pathlib import Path

from bandit_tui.cli import arguments
from bandit_tui.cli.arguments import Options
from bandit_tui.components import Component, FromCsv
from bandit_tui.decks.model import Deck
from bandit_tui.decks.reading import built
from bandit_tui.errors import Ambiguous, InputError
from bandit_tui.files.data import attach, is_large
from bandit_tui.files.experiments import Source, first_lesson, load
from bandit_tui.files.home import Resumed, resume


class _LargeFileError(Exception):
    """Reading it would keep the app from opening."""


def _attach_if_small(problem: Component, folder: Path) -> Component:
    if isinstance(problem, FromCsv) and is_large(problem, folder):
        raise _LargeFileError
    return attach(problem, folder)


def opening(options: Options) -> tuple[Resumed, Deck | Source]:
    """The tabs, and where the one in front comes from: a deck, a lesson, a file, or nowhere."""
    start = resume() if options.resume else Resumed([], "", [])
    overrides, warnings = arguments.overrides(options), [start.lost]
    if start.experiments and not (options.source or overrides):
        return start, Source("", {})
    source: Deck | Source
    if deck := arguments.deck(options, warnings.append, lazily=True):
        if len(deck.faults()) == len(deck.slides):
            raise InputError(f"no slide of the deck plays; {deck.faults()[0]}")
        sound = (built(slide, overrides).experiment for slide in deck.slides if not slide.error)
        # A deck of text slides alone still needs an experiment behind them.
        first, source = next(filter(None, sound), None) or load(None), deck
    else:
        try:
            first = load(options.source, overrides, warnings.append, _attach_if_small)
        except (Ambiguous, _LargeFileError):
            start.experiments.append(load(None))
            return start, Source(options.source or "", overrides, pending=True)
        source = Source(options.source or "", overrides)
        if not options.source and "agents" not in overrides:
            source = Source(first_lesson(first.kind.name), overrides)
    start.experiments.append(first)
    return start._replace(lost=" ".join(warnings).strip()), source
