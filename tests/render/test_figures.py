"""Exported figures show the view on screen, and say what each mark is."""

import math
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

import bandit_tui
from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.figures.render import draw
from bandit_tui.present.showing import OnScreen
from bandit_tui.render.figure.typeset import fonts_for


@cache
def coins():
    problem = {"type": "bernoulli", "means": [0.5, 0.75]}
    return bandit_tui.run(problem=problem, agents=["greedy", "ucb"], steps=1000, runs=20, jobs=1)


def drawn(result, page=None, **settings):
    page = page or Figure(layout="constrained")
    draw(page, result._results, OnScreen(ViewSettings(**settings)))
    return page


def words(page):
    return "\n".join(text.get_text() for text in page.findobj(Text))


def test_noisy_curves_are_binned_and_the_axis_says_so():
    reward, _, regret = drawn(coins()).axes
    assert "bins of 10 steps" in reward.get_ylabel()
    x, y = reward.lines[0].get_data()
    assert x[2] == 14.5
    assert y[2] == pytest.approx(coins()[0].curves["reward"][9:19].mean())
    assert regret.lines[0].get_ydata()[-1] == pytest.approx(coins()[0].regret.mean)


def test_it_follows_the_window_the_axis_and_the_differences():
    view = {"chart": "regret", "zoom": 1, "first_step": 100, "last_step": 500, "log": True}
    (axes,) = drawn(coins(), differences=True, agent=2, **view).axes
    assert (axes.get_xscale(), axes.get_xlim()) == ("log", (100, 500))
    greedy, ucb = (agent.curves["regret"][99:500] for agent in coins().agents)
    assert axes.lines[0].get_ydata() == pytest.approx(greedy - ucb)
    assert axes.lines[1].get_zorder() > axes.lines[0].get_zorder()
    assert not axes.collections, "the curves' own bands say nothing of their difference"


def test_the_lai_robbins_rate_is_drawn_and_named():
    rate = 0.25 / (0.5 * math.log(0.5 / 0.75) + 0.5 * math.log(0.5 / 0.25))
    page = drawn(coins())
    assert page.axes[2].lines[-1].get_ydata()[-1] == pytest.approx(rate * math.log(1000))
    assert "Lai-Robbins rate, 1.74 ln t" in words(page)


def test_a_subfigure_is_filled_and_its_page_keeps_its_size():
    page = Figure((8, 11), layout="constrained")
    top, bottom = page.subfigures(2)
    drawn(coins(), top)
    page.draw_without_rendering()
    assert tuple(page.get_size_inches()) == (8, 11)
    assert not bottom.axes
    assert all(axes.bbox.y0 > top.legends[0].get_window_extent().y1 for axes in top.axes)


def test_a_heat_map_has_every_score_and_marks_the_highest():
    result = bandit_tui.run("initial-vs-epsilon", runs=5, jobs=1)
    axes = drawn(result).axes[0]
    scores = [agent.reward.mean for agent in result.agents]
    assert [float(text.get_text()) for text in axes.texts] == pytest.approx(scores, abs=0.006)
    row, column = divmod(np.argmax(scores), 3)
    assert axes.patches[0].get_xy() == (column - 0.5, row - 0.5)


def test_a_planned_maze_has_its_values_and_its_policy():
    result = bandit_tui.run(problem="cliff", agents=["value-iteration"], jobs=1)
    axes = drawn(result, zoom=1).axes[0]
    assert {"S↑", "G", "C"} <= {text.get_text() for text in axes.texts}
    assert axes.collections[1].get_array().ravel().tolist() == pytest.approx(result[0].values)


def test_another_font_is_found_for_what_matplotlibs_own_lacks(monkeypatch):
    stix = font_manager.findfont("STIXGeneral")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [__file__, str(stix)])
    script_a = "\N{MATHEMATICAL SCRIPT CAPITAL A}"
    assert fonts_for(f"ε {script_a} 貪") == (["DejaVu Sans", "STIXGeneral"], "貪")


def test_boxes_are_never_written_silently(monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    result = bandit_tui.run(agents=[{"type": "greedy", "label": "貪"}], steps=5, runs=2, jobs=1)
    with pytest.warns(UserWarning, match="x.pdf has boxes for 貪: install a font"):
        result.save("x.pdf")
    assert Path("x.pdf").read_bytes().startswith(b"%PDF")


def test_the_spread_has_each_agents_worst_run_and_wrong_endings():
    page = drawn(coins(), chart="spread")
    worst = [line.get_xdata()[0] for line in page.axes[0].lines if line.get_marker() == "x"]
    assert worst[0] == pytest.approx(coins()[0].more["spread"]["worst"])
    wrong = coins()[0].more["ends_wrong"][0]
    assert f"greedy\n{wrong:.1%} end on a wrong arm" in words(page)
