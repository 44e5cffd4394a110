"""`bandit-tui run`: the app's numbers and charts, printed."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any

from bandit_tui.cli import arguments
from bandit_tui.errors import printable
from bandit_tui.experiments import tables
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.spec import Experiment
from bandit_tui.files import exports
from bandit_tui.files.disk import expand
from bandit_tui.work.finish import finish, pool_for
from bandit_tui.work.outcome import Outcome


def run(options: argparse.Namespace) -> None:
    experiment, paths = arguments.experiment(options), [expand(text) for text in options.out or ()]
    for path in paths:
        exports.form_of(path)
        exports.check_not_input(path, experiment)
    # A plugin's prints are not results.
    with _progress() as report, redirect_stdout(sys.stderr):
        outcomes = finish(experiment, pool_for(options.jobs, options.scheduler), report)
    result = tables.result(experiment, outcomes) if options.json or paths else {}
    # Printed first, so that a file that cannot be written does not cost the numbers.
    if options.json:
        print(exports.to_json(result))
    else:
        _print(experiment, outcomes)
    for path in paths:
        exports.export(result, path)
        print(f"Wrote {printable(str(path))}", file=sys.stderr)


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    """A bar on standard error, which appears only once the work has proved long."""
    began = time.monotonic()
    bars: list[Any] = []

    def report(done: float) -> None:
        if not bars and time.monotonic() - began > 0.7 and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            bars.append(stack.enter_context(Progress(console=Console(stderr=True), transient=True)))
            bars[0].add_task("Running", total=1)
        for bar in bars:
            bar.update(bar.task_ids[0], completed=done)

    with ExitStack() as stack:
        yield report


def _print(experiment: Experiment, outcomes: Mapping[Job, Outcome]) -> None:
    from bandit_tui.cli import printing
    from bandit_tui.views.chart import Look
    from bandit_tui.views.claims import claim_lines
    from bandit_tui.views.stage import Scene, problem_note
    from bandit_tui.views.stages import STAGES
    from bandit_tui.views.text import Span, wrap

    out = printing.console()
    width = max(40, min(out.width, 120))
    stage, notes = STAGES[experiment.kind.name](), experiment.notes
    look = Look("terminal", "braille" if out.encoding.startswith("utf") else "ascii")
    settings = ", ".join(f"{key} {value}" for key, value in experiment.kind.values().items())
    lines = [[Span(notes.title, "bold")]] if notes.title else []
    lines += wrap(notes.cited, width)
    lines += wrap(f"{experiment.problem.label()}; {settings}", width, "faint")
    lines += wrap(problem_note(experiment.problem), width, "warn")
    scene = Scene(experiment, outcomes, look=look)
    lines += stage.draw(scene, width, stage.printed_height(experiment))
    printing.show(out, lines + claim_lines(scene, width))
