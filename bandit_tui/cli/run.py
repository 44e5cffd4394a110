"""`bandit-tui run`: the app's numbers and charts, printed."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from pathlib import Path

from bandit_tui.cli import arguments
from bandit_tui.data import has_verdict, reporting
from bandit_tui.decks import exports as deck_exports
from bandit_tui.decks.model import Deck, Slide
from bandit_tui.decks.playing import play
from bandit_tui.errors import InputError, printable
from bandit_tui.experiments.report import Fields
from bandit_tui.experiments.verdicts import Ruling
from bandit_tui.files import exports
from bandit_tui.files.disk import check_destination, expand
from bandit_tui.files.experiments import file_of
from bandit_tui.files.exports import Exported, inputs_of
from bandit_tui.present.showing import Played, rulings
from bandit_tui.work.runner import Runner, pool_for

# Seconds of work before a progress bar appears.
_BAR_AFTER = 0.7
# Exit statuses.
_NOT_SHOWN_TO_HOLD, _BAD_INPUT = 1, 2


def run(options: arguments.Options) -> int:
    """Returns the exit status."""
    with _progress("Reading") as report, reporting(report):
        deck = arguments.deck(options)
    if options.no_answers and not deck:
        raise InputError("--no-answers is for a deck's handout; give a deck, or several sources")
    return _run_deck(deck, options) if deck else _run_experiment(options)


def _run_experiment(options: arguments.Options) -> int:
    with _progress("Reading") as report, reporting(report):
        experiment = arguments.experiment(options)
    taken = inputs_of(experiment, options.plugin, file_of(options.source))
    paths = _destinations(options, taken, exports.form_of)
    if _verdict_is_early(options) and has_verdict(experiment.problem):
        from bandit_tui.cli.reporting import print_verdict

        print_verdict(experiment)
        sys.stdout.flush()
    with _running(options) as (runner, report):
        played = play(Slide(experiment=experiment), runner, report, _is_drawn(options))
    results = played.results
    assert results
    # Files come first, since the reader of a pipe may leave at any moment.
    endings = {path: exports.try_export(results, path, played.screen) for path in paths}

    return _end(options, [played], endings, results.to_json, is_deck=False)


def _verdict_is_early(options: arguments.Options) -> bool:
    """Whether a table's verdict is printed before the simulations are run."""
    return not (options.out or options.json or options.check)


def _run_deck(deck: Deck, options: arguments.Options) -> int:
    paths = _destinations(options, deck_exports.inputs(deck, options.plugin), deck_exports.form_of)
    if options.no_answers:
        experiments = [slide.experiment for slide in deck.slides if slide.experiment]
        deck_exports.check_no_answers("--no-answers", paths, experiments)
    for fault in deck.faults():
        _tell(fault)
    slides: list[Played] = []
    with _running(options) as (runner, report):

        def report_slide(done: float) -> None:
            report((len(slides) + done) / len(deck.slides))

        for number, slide in enumerate(deck.slides, 1):
            try:
                slides.append(play(slide, runner, report_slide, _is_drawn(options)))
            except InputError as error:
                slides.append(Played(slide.source, slide.title, error=str(error)))
                _tell(f"slide {number}: {slide.source}: {error}")
    answers = not options.no_answers
    endings = {path: deck_exports.try_export(deck.title, slides, path, answers) for path in paths}

    return _end(options, slides, endings, lambda: deck_exports.to_json(slides), is_deck=True)


def _is_drawn(options: arguments.Options) -> bool:
    return bool(options.out) or not (options.json or options.check)


def _status(slides: Sequence[Played], check: bool) -> int:
    if any(slide.error for slide in slides):
        return _BAD_INPUT
    if check and set(rulings(slides)) != {Ruling.HOLDS}:
        return _NOT_SHOWN_TO_HOLD
    return 0


def _end(
    options: arguments.Options,
    slides: Sequence[Played],
    endings: Mapping[Path, Exported],
    fields: Callable[[], Fields],
    is_deck: bool,
) -> int:
    """Print the results, say how the files fared, and return the exit status."""
    status = _status(slides, options.check)
    failures = [ending.error for ending in endings.values() if ending.error]
    try:
        if options.json:
            print(exports.to_json(fields()))
        if options.check:
            from bandit_tui.cli.reporting import print_check

            print_check(slides, is_deck, aside=options.json)
        elif not options.json:
            from bandit_tui.cli.reporting import print_slides

            print_slides(slides, is_deck, verdicts=is_deck or not _verdict_is_early(options))
        sys.stdout.flush()
    except (OSError, SystemExit):  # Rich answers a broken pipe by exiting.
        if not failures and not status:
            raise
        # The failure is what to report. Python flushes again on exit, and must not fail there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    for path, (error, warning) in endings.items():
        if not error:
            print(f"Wrote {printable(str(path))}", file=sys.stderr)
        if warning:
            _tell(warning)
    if broken := [str(number) for number, slide in enumerate(slides, 1) if slide.error]:
        _tell(f"of {len(slides)} slides, these did not run: {', '.join(broken)}")
    if failures:
        raise InputError(". ".join(failures))
    return status


def _tell(message: str) -> None:
    print(f"bandit-tui: {printable(message)}", file=sys.stderr)


def _destinations(
    options: arguments.Options, inputs: Mapping[Path, str], check_form: Callable[[Path], str]
) -> list[Path]:
    """Every --out, checked before the work so that a mistake does not waste it."""
    paths = [expand(text) for text in options.out]
    taken = dict(inputs)
    for path in paths:
        check_form(path)
        check_destination(path, taken)
        taken[path] = "given to --out twice"
    return paths


@contextmanager
def _running(options: arguments.Options) -> Iterator[tuple[Runner, Callable[[float], None]]]:
    # A plugin's prints are not results.
    with (
        _progress("Running") as report,
        redirect_stdout(sys.stderr),
        closing(Runner(pool_for(options.jobs, options.scheduler))) as runner,
    ):
        yield runner, report


@contextmanager
def _progress(doing: str) -> Iterator[Callable[[float], None]]:
    """A bar on standard error, which appears only once the work has proved long."""
    began = time.monotonic()
    show: Callable[[float], None] | None = None

    def report(done: float) -> None:
        nonlocal show
        if show is None and time.monotonic() - began > _BAR_AFTER and sys.stderr.isatty():
            show = stack.enter_context(_bar(doing))
        if show:
            show(done)

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar(doing: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    # Rich would put back the standard output that it found, which by then is standard error.
    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as progress:
        task = progress.add_task(doing, total=1)
        yield lambda done: progress.update(task, completed=done)
