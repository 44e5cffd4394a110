"""What `run` prints: each slide's charts and tables, or only its verdicts."""

import sys
from collections import Counter
from collections.abc import Sequence

from rich.console import Console

from bandit_tui import data
from bandit_tui.cli import printing
from bandit_tui.decks.showing import selected_in, view_of
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.verdicts import Ruling
from bandit_tui.files.table_source import is_table_file
from bandit_tui.pac.why import capital
from bandit_tui.present.showing import Played, rulings
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.text import Line, Span, wrap
from bandit_tui.views.claims import claim_lines
from bandit_tui.views.data.page import verdict_page
from bandit_tui.views.text_page import markdown_lines
from bandit_tui.views.view import ViewContext, problem_note


def _heading(slides: Sequence[Played], index: int, is_deck: bool) -> list[Line]:
    slide = slides[index]
    if not is_deck:
        title = slide.results.experiment.notes.title if slide.results else ""
        if slide.results and is_table_file(title):
            return []  # The verdict names its file.
        return [[Span(title, "bold")]] if title else []
    lines = [[Span(f"{index + 1} of {len(slides)}  ", "accent"), Span(slide.title, "bold")]]
    if slide.error:
        lines.append([Span(" ✗ Did not run: ", "bad bold"), Span(slide.error)])
    return [[], *lines] if index else lines


def _width(out: Console) -> int:
    return max(40, min(out.width, 120))


def print_verdict(experiment: Experiment) -> None:
    out = printing.console()
    printing.show(out, [*verdict_page(experiment, _width(out)), []])


def print_slides(slides: Sequence[Played], is_deck: bool, verdicts: bool = True) -> None:
    """Without `verdicts`, a table's verdict has been printed already."""
    out = printing.console()
    width = _width(out)
    look = Look("terminal", "braille" if out.encoding.startswith("utf") else "ascii")
    for index, slide in enumerate(slides):
        lines = _heading(slides, index, is_deck)
        if slide.results:
            experiment = slide.results.experiment
            if verdicts and (page := verdict_page(experiment, width)):
                lines += [*page, []]
            context = ViewContext(experiment, slide.outcomes, look=look)
            if experiment.view.changed():
                context = context._replace(selected=selected_in(experiment))
            lines += _body(context, width)
        elif slide.text:
            lines += markdown_lines(slide.text, width)
        printing.show(out, lines)


def _body(context: ViewContext, width: int) -> list[Line]:
    experiment = context.experiment
    view = view_of(experiment)
    settings = ", ".join(
        f"{key} {value}" for key, value in experiment.values_of("settings").items()
    )
    lines = wrap(experiment.notes.cited, width)
    lines += wrap(f"{experiment.problem_label}; {settings}", width, "faint")
    if caveat := data.words.simulation_caveat(experiment):
        lines += wrap(f"{capital(caveat)}.", width, "warn")
    lines += wrap(problem_note(experiment.problem), width, "warn")
    lines += view.draw(context, width, view.printed_height(experiment))
    lines += view.printed_after(context, width)
    return lines + claim_lines(context, width)


def print_check(slides: Sequence[Played], is_deck: bool, aside: bool) -> None:
    """Every verdict, and their count. `aside` leaves standard output to the JSON result."""
    out = printing.console()
    if aside:
        out.file = sys.stderr
    lines: list[Line] = []
    for index, slide in enumerate(slides):
        if slide.text is not None:
            continue
        lines += _heading(slides, index, is_deck)
        if slide.results and slide.results.experiment.claims:
            # A verdict keeps its evidence, however narrow the terminal.
            context = ViewContext(slide.results.experiment, slide.outcomes)
            lines += claim_lines(context, sys.maxsize)
        elif slide.results and is_deck:
            lines.append([Span(" No claims", "muted")])
    if is_deck:
        lines.append([])
    printing.show(out, [*lines, [_summary(slides)]])


def _summary(slides: Sequence[Played]) -> Span:
    counts = Counter(rulings(slides))
    held, total = counts[Ruling.HOLDS], counts.total()
    if any(slide.error for slide in slides):
        return Span(
            f"Not passed: not every slide ran. Claims that hold: {held} of {total}.", "bad bold"
        )
    if not total:
        return Span("Not passed: there are no claims to check; add some as [[claims]].", "bad bold")
    if held < total:
        return Span(f"Not passed. Claims that hold: {held} of {total}.", "bad bold")
    return Span(f"Passed. Claims that hold: {held} of {total}.", "good bold")
