"""A result's figure, for a notebook to show."""

import io
import warnings

from matplotlib.figure import Figure

from bandit_tui.experiments.results import Results
from bandit_tui.figures.render import draw_titled, filled, styled
from bandit_tui.present.showing import saved_screen


class ShownFigure(Figure):
    """Shows itself as a cell's value. pyplot does not know of it, and so cannot show it again."""

    def _repr_png_(self) -> bytes:
        out = io.BytesIO()
        self.savefig(out, format="png", dpi=120)
        return out.getvalue()


def figure_of(results: Results) -> Figure:
    screen = saved_screen(results.experiment)
    with styled():
        page, boxes = filled(lambda page: draw_titled(page, results, screen), ShownFigure)
        # Ticks are made at the first drawing, and take the style that holds then.
        page.draw_without_rendering()
    if boxes:
        warnings.warn(f"no installed font has {boxes[:8]}; install one, such as Noto", stacklevel=3)
    return page
