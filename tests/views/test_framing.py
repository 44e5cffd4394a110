"""Zooming, log axes, differences, fitted axes and the names on charts."""

import numpy as np
import pytest

from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.present.framing import Trace, Window, fitted_range, framed, step_window
from bandit_tui.render.terminal.axes import Axis
from bandit_tui.render.terminal.chart import Fill, Look, Panel, Series, plot
from bandit_tui.render.terminal.table import shortened
from tests.helpers import User

WHOLE = Window(0, 1000, False, 1000)
STEPS = np.arange(1, 1001)


def styles(panel, width=40):
    """The style of each cell, and its character."""
    lines = plot(panel, Axis(0, 1), width, None, Look())
    return [[(span.style, char) for span in line for char in span.text] for line in lines]


def test_zooming_centres_on_the_playhead_and_stays_within_the_run():
    assert WHOLE.scaled(0.5, 400)[:2] == (150, 650)
    assert WHOLE.scaled(0.5, 1000)[:2] == (500, 1000)
    assert WHOLE.scaled(0.5, 400).scaled(2, 400) == WHOLE
    assert Window(1, 10_000, True, 10_000).scaled(0.5, 100)[:2] == (10, 1000)
    assert step_window(ViewSettings(first_step=500, last_step=900), 50)[:2] == (0, 50)


def test_differences_cover_the_window_and_have_no_band():
    line, base = Trace(STEPS, 3.0 * STEPS, np.ones(1000)), Trace(STEPS, 1.0 * STEPS)
    [(x, y, band)] = framed([line], WHOLE._replace(first=10, last=12), base)
    assert (x.tolist(), y.tolist(), band) == ([10, 11, 12], [20, 22, 24], None)


def test_only_crowded_curves_are_fitted_unasked():
    def curves(*levels):
        return [Trace(STEPS, np.where(STEPS > 10, level, 0)) for level in levels]

    assert fitted_range(curves(1.3, 1.4), WHOLE, None, (0, 1.4)) == (1.3, 1.4)
    assert fitted_range(curves(1.3, 1.4), WHOLE, False, (0, 1.4)) is None
    assert fitted_range(curves(0.5, 1.4), WHOLE, None, (0, 1.4)) is None
    assert fitted_range(curves(0.5, 1.4), WHOLE, True, (0, 1.4)) == (0.5, 1.4)


def test_a_band_covers_its_curve_at_a_spike():
    x, y = np.linspace(0, 1, 21), np.full(21, 0.15)
    y[10] = 0.85
    panel = Panel("", [Series(x, y, "s0", band=np.full(21, 0.05))], Axis(0, 1), 10)
    assert "on band" in styles(panel)[1][20][0]


def test_a_line_off_the_chart_is_not_drawn_along_its_edge():
    panel = Panel("", [Series(np.array([0, 1]), np.array([2, 3]), "s0", "●")], Axis(0, 1), 5)
    assert {char for row in styles(panel) for _, char in row} == {" "}


def test_a_fill_covers_the_rows_between_its_curves():
    fill = Fill(np.array([0, 1]), np.full(2, 0.2), np.full(2, 0.6), "faded0")
    rows = styles(Panel("", [], Axis(0, 1), 5, fills=[fill]))
    assert ["on faded0" in row[5][0] for row in rows] == [False, False, True, True, False]


@pytest.mark.parametrize("width", range(10, 30, 3))
@pytest.mark.parametrize(
    "labels",
    [
        ("gradient 0.1", "gradient 0.4", "gradient 0.1 no baseline", "gradient 0.4 no baseline"),
        ("ε-greedy 0.1 initial=-5 unbiased", "ε-greedy 0.1 initial=-5 constant"),
    ],
)
def test_short_names_stay_different(labels, width):
    short = shortened(labels, width)
    assert len({name[:width] for name in short}) == len(labels)


def test_the_keys_arrange_the_chart_and_leave_the_experiment():
    user = User()
    before = user.experiment
    assert "steps 50 to 100" in user.press("G", "=").text
    assert "step  50/100" in user.press("g").text
    assert "log steps" in user.press("0", "X", "G").text
    assert "Average reward minus that of greedy" in user.press("D").text
    assert "axis fitted" in user.press("D", "F").text
    assert "axis fitted" not in user.press("F").text
    assert user.experiment is before


def test_a_sweep_that_is_still_computing_shows_its_points_and_names_no_best():
    user = User("parameter-study --runs 20 --steps 20")
    assert "best setting" in user.press("G").text
    user.state.session.seconds = 0
    user.field("steps").press("ctrl+u").send(*"50000", "enter")
    for _ in range(20):
        user.state.session.pump()
    assert user.state.session.busy
    assert "•" in user.text
    assert "best setting" not in user.text
