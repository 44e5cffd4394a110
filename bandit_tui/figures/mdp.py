"""An MDP experiment: one run's world and values, reward and regret, or the samples to halt."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bandit_tui.figures.world import Ending, draw_world, world_height
from bandit_tui.present.charts import Distribution
from bandit_tui.present.curves import walk_charts
from bandit_tui.present.distributions import halting_only, samples_distribution
from bandit_tui.present.numbers import count
from bandit_tui.present.showing import Showing
from bandit_tui.present.watched import Watched
from bandit_tui.render.figure.distribution import distribution_height, draw_distribution
from bandit_tui.render.figure.page import (
    Page,
    as_text,
    colour,
    panel_legend,
    panels,
    plain_numbers,
    wrapped,
)
from bandit_tui.render.figure.steps import draw_steps


def draw(page: Page, showing: Showing, fitted: Mapping[str, bool]) -> None:
    samples, walks = samples_distribution(halting_only(showing)), walk_charts(showing)
    if showing.chart == "samples" and samples.rows:
        draw_distribution(panels(page, [distribution_height(samples)])[0], samples)
    elif showing.chart in ("reward", "regret") and walks[0].curves:
        draw_steps(page, walks, showing.experiment.kind.runs, fitted)
    else:
        _run(page, showing, samples)


def _run(page: Page, showing: Showing, samples: Distribution) -> None:
    """The world as the open run left it, over its values and every method's samples."""
    point, slot, _, record, _ = showing.selected
    run, record = showing.open_run(point.job, record)
    (_, world, method, _), last = point.job, record.frames[-1]
    zoomed = showing.settings.zoom % 2 == 1
    watched = Watched(showing.experiment.kind, world, method, slot, record, len(record.frames) - 1)
    is_valued = watched.has_values and len(record.frames) > 1 and not zoomed
    states = watched.valued_states if is_valued else []
    halting = samples.rows and world.known and not zoomed
    heights = [world_height(world) * (1.4 if zoomed else 1)]
    heights += [1.9 if len(states) == 1 else 1.4] * len(states)
    if halting:
        heights.append(distribution_height(samples))
    rows = panels(page, heights)
    draw_world(page, rows[0], Ending(world, method, slot, last), showing.settings.colours)
    title = point.label
    if last.samples:
        title += f", run {run:,}" if world.known else ""
        title += f", after {count(last.samples, 'sample')}"
    rows[0].set_title(wrapped(title, 60))
    for axes, state in zip(rows[1:], states, strict=False):
        _draw_values(axes, watched, state)
    if halting:
        draw_distribution(rows[-1], samples)


def _draw_values(axes: Axes, run: Watched, state: int) -> None:
    x, curves = run.clock, run.value_curves(state)
    if len(curves) == 2:
        axes.fill_between(
            x, curves[0].values, curves[1].values, color="0.93", linewidth=0, step="post"
        )
    keys: dict[str, Artist] = {}
    for name, values in curves:
        known, ink = np.isfinite(values), colour({"upper": 5, "its estimate": 2}.get(name, 0))
        # Each holds until the next, so a slope would show limits that it never had.
        (keys[name],) = axes.step(
            x[known], values[known], ".-", where="post", color=ink, markevery=[-1]
        )
    if np.isfinite(best := run.best[state]):
        decimals = 3 if 0.01 < best < 0.99 else 5
        keys[f"V* = {best:.{decimals}f}"] = axes.axhline(best, color="black", ls=":", zorder=3)
    axes.set(xlabel="Samples" if run.last.samples else "Iterations", ylabel="Value, from 0 to 1")
    axes.set_title(f"Value at {as_text(run.place(state))}")
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    plain_numbers(axes.xaxis)
    if keys:
        panel_legend(axes, keys)
