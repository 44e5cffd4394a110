"""Turns a kind's figure into a file, in one style and in fonts that have its characters."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.text import Text

from bandit_tui import data
from bandit_tui.data import verdict_of
from bandit_tui.errors import InputError
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.studies import is_study
from bandit_tui.present.numbers import count
from bandit_tui.present.showing import OnScreen
from bandit_tui.present.studies import study_charts
from bandit_tui.render.figure.page import Page, wrapped
from bandit_tui.render.figure.trends import draw_studies
from bandit_tui.render.figure.typeset import OWN_FONT, fonts_for


class Rendered(NamedTuple):
    data: bytes
    # The characters that are drawn as boxes, since no installed font has them.
    boxes: str


def draw(page: Page, results: Results, screen: OnScreen) -> None:
    """The figure of any kind. A Figure is given the height that it needs; a SubFigure is filled."""
    experiment, showing = results.experiment, screen.showing(results)
    kind = experiment.kind
    if not (kind.takes_axes or is_study(experiment)):
        import_module(f"bandit_tui.figures.{kind.name}").draw(page, showing, screen.fitted)
        return
    is_zoomed = not is_study(experiment) and screen.settings.zoom % 3 > 0
    if not (stacked := study_charts(showing, featured=is_zoomed)):
        raise InputError(f"the kind {kind.name} has no measure to draw against a list")
    is_listed = "runs" in experiment.lists_of("settings")
    draw_studies(page, stacked, "means" if is_listed else f"mean of {count(kind.runs, 'run')}")


def draw_titled(page: Figure, results: Results, screen: OnScreen) -> None:
    draw(page, results, screen)
    lines = [wrapped(results.experiment.notes.title, 65)]
    if verdict := verdict_of(results.experiment):
        lines.append(
            wrapped(f"{data.words.flag(verdict).capitalize()}: {data.words.in_brief(verdict)}", 75)
        )
    if data.words.undecided(results.experiment):
        lines.append("Simulated from the file's rows, and no evidence about the real arms.")
    if title := "\n".join(lines).strip():
        page.suptitle(title, fontsize=10 if verdict else 11)


def render(results: Results, form: str, screen: OnScreen) -> Rendered:
    """The figure under its title, as a png, svg or pdf file."""
    return render_page(lambda page: draw_titled(page, results, screen), form)


def render_page(fill: Callable[[Figure], None], form: str) -> Rendered:
    """The page that `fill` draws."""
    with styled():
        page, boxes = filled(fill)
        out = io.BytesIO()
        page.savefig(out, format=form, dpi=200)
    # An SVG file holds its text as text, and whatever shows it finds the fonts.
    return Rendered(out.getvalue(), "" if form == "svg" else boxes)


@contextmanager
def styled() -> Iterator[None]:
    """Pages are filled and saved inside this."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        _set_style()
        # They are reported once, as boxes.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def filled(fill: Callable[[Figure], None], blank: type[Figure] = Figure) -> tuple[Figure, str]:
    """A page in fonts that have its characters, and the characters that no font has."""
    page = blank(layout="constrained")
    fill(page)
    families, boxes = fonts_for("".join(text.get_text() for text in page.findobj(Text)))
    if len(families) > 1:
        matplotlib.rc("font", family=families)
        page = blank(layout="constrained")
        fill(page)
    return page, boxes


def _set_style() -> None:
    matplotlib.rc("axes", titlesize=9, titlelocation="left", linewidth=0.6, axisbelow=True)
    matplotlib.rc("axes.spines", top=False, right=False)
    matplotlib.rc("font", size=8.5, family=[OWN_FONT, "sans-serif"])
    matplotlib.rc("grid", color="0.92", linewidth=0.6)
    matplotlib.rc("legend", frameon=False, fontsize=8)
    matplotlib.rc("lines", linewidth=1.3, markersize=4)
    matplotlib.rc("pdf", fonttype=42)
    matplotlib.rc("svg", fonttype="none")
