"""A deck as one PDF file, with a page for each slide and for each question."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from bandit_tui import data
from bandit_tui.data import verdict_of
from bandit_tui.decks.paper import TerminalPicture, text_blocks
from bandit_tui.decks.showing import arms_lines, position_of, selected_in, view_of
from bandit_tui.errors import printable
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.saved_view import usable_view
from bandit_tui.experiments.verdicts import Ruling
from bandit_tui.figures.render import Rendered, draw, filled, styled
from bandit_tui.params import show
from bandit_tui.present.showing import Played
from bandit_tui.render.figure.page import WIDTH, colour
from bandit_tui.render.figure.typeset import BOLD, GREY, PLAIN, Paragraph, broken, write
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.text import Line
from bandit_tui.render.terminal.themes import ink
from bandit_tui.views.data.page import verdict_page
from bandit_tui.views.view import ViewContext

# In inches. The paper is A4, and grows longer only if a slide's words need it.
_PAPER_WIDTH, _PAPER_HEIGHT = 8.27, 11.69
_SIDE, _TOP, _BOTTOM = (_PAPER_WIDTH - WIDTH) / 2, 0.85, 0.95
_GAP, _LEAST_FIGURE = 0.15, 4.0
# The size of the terminal that pictures are drawn for.
_COLUMNS, _ROWS = 100, 36
_RED = "#B03A00"
_VERDICT_INKS = {Ruling.HOLDS: "#00704F", Ruling.FAILS: _RED}


class _Page(NamedTuple):
    """The figure, if there is one, takes the room between the head and the foot."""

    head: Sequence[Paragraph | TerminalPicture]
    figure: Played | None = None
    foot: Sequence[Paragraph | TerminalPicture] = ()


def handout(title: str, slides: Sequence[Played], answers: bool = True) -> Rendered:
    """Without `answers`, a slide that asks a question has only the question's page."""
    out = io.BytesIO()
    missing: set[str] = set()
    with styled(), PdfPages(out, metadata={"Title": printable(title)}) as pdf:
        for number, slide in enumerate(slides, 1):
            place = f"{number} of {len(slides)}"
            for content in _pages(slide, answers):
                with styled():
                    page, boxes = filled(partial(_fill, content=content, deck=title, place=place))
                    pdf.savefig(page, dpi=200)
                missing.update(boxes)
    return Rendered(out.getvalue(), "".join(sorted(missing)))


def _pages(slide: Played, answers: bool) -> list[Callable[[], _Page]]:
    """Each is made as it is drawn, since its lines break in the fonts that it proves to need."""
    if not (slide.results and slide.results.experiment.notes.question):
        return [partial(_slide_page, slide)]
    question = partial(_question_page, slide.results)
    return [question, partial(_slide_page, slide)] if answers else [question]


def _title(text: str) -> Paragraph:
    return Paragraph([(text, BOLD)], 17, above=0)


def _question_page(results: Results) -> _Page:
    """It has no title of the slide's, since a title can answer its question."""
    experiment = results.experiment
    pairs = zip(experiment.entries, experiment.labels, strict=True)
    agents = "\n".join(label for entry, label in pairs if not entry.hidden)
    return _Page(
        [
            _title("Predict first"),
            Paragraph(experiment.notes.question, 14, above=0.2),
            Paragraph(agents, 11, label="Agents", above=0.3),
            Paragraph(_setting(results), 11, label="Problem"),
            TerminalPicture(arms_lines(experiment, _COLUMNS), _COLUMNS),
        ]
    )


def _slide_page(slide: Played) -> _Page:
    title, results = _title(slide.title), slide.results
    if slide.text is not None:
        return _Page([title, *text_blocks(slide.text)])
    if results is None:
        return _Page([title, Paragraph(slide.error, label="Did not run", label_ink=_RED)])
    experiment = results.experiment
    saved, view = usable_view(experiment), view_of(experiment, may_inspect=True)
    if saved.verdict:
        return _Page([title, TerminalPicture(verdict_page(experiment, _COLUMNS), _COLUMNS)])
    head = [title, Paragraph(_setting(results), 8.5, GREY, above=0.04)]
    foot = _verdict(results) + _words(results)
    position, selected = position_of(experiment), selected_in(experiment)
    context = ViewContext(experiment, slide.outcomes, position, selected, Look("light"))
    height = max(_ROWS, view.printed_height(experiment))
    arms = TerminalPicture(
        arms_lines(experiment, _COLUMNS), _COLUMNS, above=0.15 if saved.arms else 0
    )
    if position == 1 and not (saved.inspect or saved.arms):
        table = _in_figure_colours(view.table(context, _COLUMNS, 3 * height))
        return _Page(head, slide, [TerminalPicture(table, _COLUMNS), *foot])
    if position < 1:
        clock = " ".join(view.clock(context).split())
        judged = " The claims are judged on the finished runs." if experiment.claims else ""
        head.append(Paragraph(f"Paused at {clock}.{judged}", 8.5, above=0.04))
    return _Page(
        [*head, arms, TerminalPicture(view.draw(context, _COLUMNS, height), _COLUMNS), *foot]
    )


def _in_figure_colours(lines: list[Line]) -> list[Line]:
    inks = {ink(slot): colour(slot) for slot in range(8)}

    def restyled(style: str) -> str:
        return " ".join(inks.get(word, word) for word in style.split())

    return [[span._replace(style=restyled(span.style)) for span in line] for line in lines]


def _fill(page: Figure, content: Callable[[], _Page], deck: str, place: str) -> None:
    head, slide, foot = content()
    figure_top = _TOP + sum(block.height for block in head) + _GAP
    below = sum(block.height for block in foot) + _BOTTOM
    room = max(_PAPER_HEIGHT - figure_top - below, _LEAST_FIGURE if slide else 0)
    paper = figure_top + room + below
    page.set_size_inches(_PAPER_WIDTH, paper)
    height = 0.0
    if slide and slide.results:
        # Alone on a page, a figure takes the height that it needs.
        alone = Figure(layout="constrained")
        draw(alone, slide.results, slide.screen)
        height = min(room, alone.get_figheight())
        rows = [figure_top, height, paper - figure_top - height]
        grid = page.add_gridspec(3, 3, height_ratios=rows, width_ratios=[_SIDE, WIDTH, _SIDE])
        draw(page.add_subfigure(grid[1, 1]), slide.results, slide.screen)
    else:
        page.set_layout_engine("none")
    for blocks, top in ((head, _TOP), (foot, figure_top + height)):
        for block in blocks:
            block.draw(page, _SIDE, top)
            top += block.height
    for line in broken([(deck, PLAIN)], 8, WIDTH - 1)[:1]:
        for _, name in line:
            write(page, _SIDE, paper - 0.55, name, 8, GREY)
    write(page, _SIDE + WIDTH - PLAIN.inches(place, 8), paper - 0.55, (place, PLAIN), 8, GREY)


def _verdict(results: Results) -> list[Paragraph]:
    verdict = verdict_of(results.experiment)
    if verdict is None:
        return []
    words = data.words.in_brief(verdict)
    if caveat := data.words.simulation_caveat(results.experiment):
        words += f" Note that {caveat}."
    return [Paragraph(words, label=data.words.flag(verdict).capitalize())]


def _setting(results: Results) -> str:
    experiment = results.experiment
    values = experiment.values_of("settings").items()
    settings = ", ".join(f"{key} {show(value)}" for key, value in values)
    return f"{experiment.problem_label}; {settings}"


def _words(results: Results) -> list[Paragraph]:
    experiment = results.experiment
    notes = experiment.notes
    paragraphs = [Paragraph(notes.caption, 11, above=0.2)]
    if notes.source:
        paragraphs.append(Paragraph(f"From {notes.source}.", 9, GREY, above=0.04))
    if caveats := experiment.problem.caveats():
        paragraphs.append(Paragraph(f"Note: {'; '.join(caveats)}.", 9, GREY, above=0.04))
    for claim, judgement in zip(experiment.claims, results.judgements, strict=True):
        tone = _VERDICT_INKS.get(judgement.verdict, GREY)
        verdict = judgement.verdict.capitalize()
        paragraphs.append(Paragraph(claim.text + judgement.why, label=verdict, label_ink=tone))
    paragraphs.append(Paragraph(notes.exercise, label="Try", above=0.16))
    return [paragraph for paragraph in paragraphs if paragraph.text]
