"""An MDP experiment: one run's world and values, reward and regret, or the samples to halt."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from bandit_tui.experiments.mdp.record import MdpRecord
from bandit_tui.figures.world import Ending, draw_world, world_height
from bandit_tui.mdp.learner import Learner
from bandit_tui.mdp.method import MdpMethod
from bandit_tui.mdp.world import World
from bandit_tui.present.charts import Distribution
from bandit_tui.present.curves import walk_charts
from bandit_tui.present.distributions import halting_only, samples_distribution
from bandit_tui.present.numbers import count
from bandit_tui.present.showing import Showing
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
    has_values = np.isfinite([last.now.lower, last.now.upper, last.now.estimate]).any()
    values = has_values and len(record.frames) > 1 and not zoomed
    halting = samples.rows and world.known and not zoomed
    heights = [world_height(world) * (1.4 if zoomed else 1)]
    if values:
        heights.append(1.9)
    if halting:
        heights.append(distribution_height(samples))
    rows = panels(page, heights)
    draw_world(page, rows[0], Ending(world, method, slot, last), showing.settings.colours)
    title = point.label
    if last.samples:
        title += f", run {run:,}" if world.known else ""
        title += f", after {count(last.samples, 'sample')}"
    rows[0].set_title(wrapped(title, 60))
    if values:
        _draw_values(rows[1], world, method, record)
    if halting:
        draw_distribution(rows[-1], samples)


def _draw_values(axes: Axes, world: World, method: MdpMethod, record: MdpRecord) -> None:
    state, place = _judged_at(world, method, record)
    moments = [frame.now for frame in record.frames]
    samples = moments[-1].samples > 0
    x = np.array([now.samples if samples else now.plans for now in moments])
    upper, lower, estimate = np.clip(
        [(now.upper[state], now.lower[state], now.estimate[state]) for now in moments], 0, 1
    ).T
    if method.guarantee == "none" and np.isfinite(estimate).any():
        curves = [("its estimate", estimate, colour(2))]
    elif np.array_equal(lower, upper):
        curves = [("its value", lower, colour(0))]
    else:
        floor = "certified value" if method.certifies_value else "lower limit"
        curves = [("upper limit", upper, colour(5)), (floor, lower, colour(0))]
        axes.fill_between(x, lower, upper, color="0.93", linewidth=0, step="post")
    keys: dict[str, Artist] = {}
    for name, values, ink in curves:
        if (known := np.isfinite(values)).any():
            # Each holds until the next, so a slope would show limits that it never had.
            (keys[name],) = axes.step(
                x[known], values[known], ".-", where="post", color=ink, markevery=[-1]
            )
    if np.isfinite(best := record.frames[0].best[state]):
        decimals = 3 if 0.01 < best < 0.99 else 5
        keys[f"V* = {best:.{decimals}f}"] = axes.axhline(
            best, color="black", linestyle=":", zorder=3
        )
    axes.set(xlabel="Samples" if samples else "Iterations", ylabel="Value, from 0 to 1")
    axes.set_title(f"The value of {place}")
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, steps=[1, 2, 5, 10]))
    plain_numbers(axes.xaxis)
    if keys:
        panel_legend(axes, keys)


def _judged_at(world: World, method: MdpMethod, record: MdpRecord) -> tuple[int, str]:
    """The state that the run's claim is about, as the method sees the states, and its name."""
    state = int(record.all_runs.state[0])
    cover = method.cover(world) if isinstance(method, Learner) else None
    name = f"state {as_text(world.state_name(state))}"
    if cover is not None:
        return int(cover[state]), f"the cell that holds {name}"
    if world.model.start[state] == 1:
        return state, f"the start, {name}"
    return state, name
