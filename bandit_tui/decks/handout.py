"""A deck as one PDF file, with a page for each slide."""

import io
from collections.abc import Sequence
from functools import partial
from typing import Literal, NamedTuple

from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from bandit_tui.errors import printable
from bandit_tui.experiments.data_verdict import verdict_of
from bandit_tui.experiments.data_words import flag, in_brief, simulation_caveat
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.verdicts import Ruling
from bandit_tui.figures.page import WIDTH, as_text
from bandit_tui.figures.played import Played
from bandit_tui.figures.render import Rendered, draw, filled, styled
from bandit_tui.params import show

# In inches. The paper is A4, and grows longer only if a slide's words need it.
_PAPER_WIDTH, _PAPER_HEIGHT = 8.27, 11.69
_SIDE, _TOP, _BOTTOM = (_PAPER_WIDTH - WIDTH) / 2, 0.85, 0.95
_GAP, _LEAST_FIGURE = 0.15, 4.0
# The column for words such as "Try" and "Holds".
_LABELS = 1.45
_INK, _GREY, _RED = "0.1", "0.4", "#B03A00"
_VERDICT_INKS = {Ruling.HOLDS: "#00704F", Ruling.FAILS: _RED}


class _Paragraph(NamedTuple):
    text: str
    size: float = 10
    ink: str = _INK
    weight: Literal["normal", "bold"] = "normal"
    # Stands in a column to the left of the text.
    label: str = ""
    label_ink: str = _INK
    # Inches of space above it.
    above: float = 0.1

    @property
    def leading(self) -> float:
        return 1.4 * self.size / 72

    def lines(self) -> list[str]:
        width = WIDTH - _LABELS if self.label else WIDTH
        return _broken(self.text, width, FontProperties(size=self.size, weight=self.weight))

    def label_lines(self) -> list[str]:
        return _broken(self.label, _LABELS - 0.1, FontProperties(size=self.size, weight="bold"))

    def height(self) -> float:
        return self.above + self.leading * max(len(self.lines()), len(self.label_lines()))


def handout(title: str, slides: Sequence[Played]) -> Rendered:
    out = io.BytesIO()
    missing: set[str] = set()
    with styled(), PdfPages(out, metadata={"Title": printable(title)}) as pdf:
        for number, slide in enumerate(slides, 1):
            place = f"{number} of {len(slides)}"
            with styled():
                page, boxes = filled(partial(_fill, slide=slide, deck=title, place=place))
                pdf.savefig(page, dpi=200)
            missing.update(boxes)
    return Rendered(out.getvalue(), "".join(sorted(missing)))


def _fill(page: Figure, slide: Played, deck: str, place: str) -> None:
    head = [_Paragraph(slide.title, 17, weight="bold", above=0)]
    if slide.results:
        head.append(_Paragraph(_setting(slide.results), 8.5, _GREY, above=0.04))
        if question := slide.results.experiment.notes.question:
            head.append(_Paragraph(question, 11, label="Predict"))
        foot = _verdict(slide.results) + _words(slide.results)
    else:
        foot = [_Paragraph(slide.error, label="Did not run", label_ink=_RED)]
    figure_top = _TOP + sum(paragraph.height() for paragraph in head) + _GAP
    below = sum(paragraph.height() for paragraph in foot) + _BOTTOM
    room = max(_PAPER_HEIGHT - figure_top - below, _LEAST_FIGURE)
    paper = figure_top + room + below
    page.set_size_inches(_PAPER_WIDTH, paper)
    height = 0.0
    if slide.results:
        # Alone on a page, a figure takes the height that it needs.
        alone = Figure(layout="constrained")
        draw(alone, slide.results, slide.screen)
        height = min(room, alone.get_figheight())
        rows = [figure_top, height, paper - figure_top - height]
        grid = page.add_gridspec(3, 3, height_ratios=rows, width_ratios=[_SIDE, WIDTH, _SIDE])
        draw(page.add_subfigure(grid[1, 1]), slide.results, slide.screen)
    _set(page, head, _TOP)
    _set(page, foot, figure_top + height)
    baseline = paper - 0.55
    if names := _broken(deck, WIDTH - 1, FontProperties(size=8)):
        _write(page, _SIDE, baseline, names[0], _Paragraph("", 8, _GREY))
    right = 1 - _SIDE / _PAPER_WIDTH
    page.text(right, 1 - baseline / paper, place, size=8, color=_GREY, ha="right")


def _verdict(results: Results) -> list[_Paragraph]:
    verdict = verdict_of(results.experiment)
    if verdict is None:
        return []
    words = in_brief(verdict)
    if caveat := simulation_caveat(results.experiment):
        words += f" Note that {caveat}."
    return [_Paragraph(words, label=flag(verdict).capitalize())]


def _setting(results: Results) -> str:
    experiment = results.experiment
    values = experiment.values_of("settings").items()
    settings = ", ".join(f"{key} {show(value)}" for key, value in values)
    return f"{experiment.problem_label}; {settings}"


def _words(results: Results) -> list[_Paragraph]:
    experiment = results.experiment
    notes = experiment.notes
    paragraphs = [_Paragraph(notes.caption, 11, above=0.2)]
    if notes.source:
        paragraphs.append(_Paragraph(f"From {notes.source}.", 9, _GREY, above=0.04))
    if caveats := experiment.problem.caveats():
        paragraphs.append(_Paragraph(f"Note: {'; '.join(caveats)}.", 9, _GREY, above=0.04))
    for claim, judgement in zip(experiment.claims, results.judgements, strict=True):
        ink = _VERDICT_INKS.get(judgement.verdict, _GREY)
        verdict = judgement.verdict.capitalize()
        paragraphs.append(_Paragraph(claim.text + judgement.why, label=verdict, label_ink=ink))
    paragraphs.append(_Paragraph(notes.exercise, label="Try", above=0.16))
    return [paragraph for paragraph in paragraphs if paragraph.text]


def _set(page: Figure, paragraphs: Sequence[_Paragraph], top: float) -> None:
    """Write paragraphs downwards, from `top` inches below the paper's edge."""
    for paragraph in paragraphs:
        first = top + paragraph.above + 0.75 * paragraph.leading
        left = _SIDE + _LABELS if paragraph.label else _SIDE
        for row, line in enumerate(paragraph.lines()):
            _write(page, left, first + row * paragraph.leading, line, paragraph)
        label_style = paragraph._replace(ink=paragraph.label_ink, weight="bold")
        for row, line in enumerate(paragraph.label_lines()):
            _write(page, _SIDE, first + row * paragraph.leading, line, label_style)
        top += paragraph.height()


def _write(page: Figure, left: float, baseline: float, line: str, style: _Paragraph) -> None:
    x, y = left / page.get_figwidth(), 1 - baseline / page.get_figheight()
    page.text(x, y, as_text(line), size=style.size, color=style.ink, weight=style.weight)


def _broken(text: str, inches: float, font: FontProperties) -> list[str]:
    """`text` in lines of that width. A word is cut only if it is longer than a line."""

    def fits(line: str) -> bool:
        points, _, _ = text_to_path.get_text_width_height_descent(line, font, ismath=False)
        return bool(points <= 72 * inches)

    lines: list[str] = []
    for word in map(printable, text.split()):
        if lines and fits(f"{lines[-1]} {word}"):
            lines[-1] += f" {word}"
        elif fits(word):
            lines.append(word)
        else:
            lines.append("")
            for letter in word:
                if not fits(lines[-1] + letter):
                    lines.append("")
                lines[-1] += letter
    return lines
