import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui.render.terminal.axes import Axis, SteadyAxes, across, upward
from bandit_tui.render.terminal.chart import Look, Panel, Series, plot
from bandit_tui.render.terminal.raster import MARKERS, raster
from bandit_tui.render.terminal.text import Span, cells, fit, wrap


@given(
    st.lists(st.tuples(st.floats(), st.floats()), max_size=12),
    st.integers(0, 90),
    st.integers(0, 20),
    st.sampled_from(list(MARKERS)),
)
def test_nothing_at_the_door_can_abort_plotext(points, width, height, marker):
    x, y = np.reshape(points, (-1, 2)).T
    chars = raster(x, y, width, height, marker)
    assert chars.shape == (height, width)
    assert chars.any() == bool(width and height and (np.isfinite(x) & np.isfinite(y)).any())


@given(st.floats(-1e12, 1e12), st.floats(0, 1e12), st.integers(3, 80))
def test_vertical_axes_hold_their_data(low, size, rows):
    axis = upward(low, low + size, rows)
    slack = 1e-12 * (abs(low) + size)
    assert axis.low - slack <= low and low + size <= axis.high + slack and axis.low < axis.high


@pytest.mark.parametrize("rows", range(3, 30))
def test_a_line_sits_on_the_row_of_its_tick(rows):
    axis = upward(0, 1.5, rows)
    for value, label in axis.ticks:
        assert float(label) == pytest.approx(value)
        assert float(axis.place(value)) * rows % 1 == pytest.approx(0.5)
        line = Series(np.array([0, 1]), np.full(2, value), "s0")
        drawn = plot(Panel("", [line], axis, rows), Axis(0, 1), 10, None, Look())
        filled = [row for row, spans in enumerate(drawn) if spans[0].text.strip()]
        assert filled == [int((1 - axis.place(value)) * rows)]


def test_ticks_are_round():
    assert [label for _, label in across(0, 1000, 70).ticks] == [
        "0",
        "200",
        "400",
        "600",
        "800",
        "1000",
    ]
    assert [label for _, label in across(1, 1e6, 30, log=True).ticks] == ["1", "100", "10k", "1M"]


def test_axes_hold_still_until_data_overflows():
    axes = SteadyAxes()
    first = axes.around("a", 0, 1.4, 12)
    assert axes.around("a", 0.5, 1, 12) == first
    assert axes.around("a", 0.5, 3, 12).holds(0, 3)


@given(st.text("a腕\x1b\n é\u0301", max_size=20), st.integers(0, 30))
def test_lines_fit_exactly(text, width):
    line = fit([Span(text), Span(text, "bold")], width)
    assert cells(line) == width and all(span.text.isprintable() for span in line)


def test_text_wraps_by_cells_and_stays_text():
    assert [line[0].text for line in wrap("腕腕腕 腕腕 [b]\x1b", 8)] == [
        "腕腕腕",
        "腕腕",
        "[b]\\x1b",
    ]
    assert wrap("", 8) == []


def test_plotext_is_imported_only_when_asked_for():
    code = (
        "import sys, bandit_tui.views.catalog\n"
        "from bandit_tui.render.terminal.raster import preload\n"
        "print('plotext' in sys.modules); preload(); print('plotext' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).split() == [b"False", b"True"]
