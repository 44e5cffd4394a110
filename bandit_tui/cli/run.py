"""`bandit-tui run`: the app's numbers and charts, printed."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

from bandit_tui.cli import arguments
from bandit_tui.experiments import tables
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.spec import Experiment
from bandit_tui.work.finish import finish
from bandit_tui.work.outcome import Outcome
from bandit_tui.work.pools import local


def run(options: argparse.Namespace) -> None:
    experiment = arguments.experiment(options)
    with _progress() as report:
        outcomes = finish(experiment, local(options.jobs), report)
    if options.json:
        records = [outcomes[point.job].record for point in experiment.points]
        print(json.dumps(tables.strict(tables.result(experiment, records)), allow_nan=False))
    else:
        _print(experiment, outcomes)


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
    from bandit_tui.views.stage import Scene
    from bandit_tui.views.stages import STAGES
    from bandit_tui.views.text import Span, wrap

    out = printing.console()
    width = max(40, min(out.width, 120))
    stage, notes = STAGES[experiment.kind.name](), experiment.notes
    look = Look("terminal", "braille" if out.encoding.startswith("utf") else "ascii")
    settings = ", ".join(f"{key} {value}" for key, value in experiment.kind.values().items())
    lines = [[Span(notes.title, "bold")]] if notes.title else []
    lines += wrap(notes.caption, width)
    lines += wrap(f"{experiment.problem.label()}; {settings}", width, "faint")
    scene = Scene(experiment, outcomes, look=look)
    printing.show(out, lines + stage.draw(scene, width, stage.printed_height(experiment)))
