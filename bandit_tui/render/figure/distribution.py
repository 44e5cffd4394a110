"""How a number varies from run to run: a histogram and a box for each agent, on one axis."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from bandit_tui.present.charts import Distribution, Sampled, Scale
from bandit_tui.present.numbers import compact
from bandit_tui.render.figure.page import colour, mark, panel_legend, plain_numbers, wrapped

_BINS = 80
# Each mark's sign and size, and its words in the legend.
_MARKS = {
    "q50": ("|", 9, "median"),
    "mean": ("o", 4, "mean"),
    "worst": ("x", 5, "worst"),
    "bound": ("$]$", 9, "its own upper\nbound"),
}


def distribution_height(chart: Distribution) -> float:
    return 0.9 + 0.65 * len(chart.rows)


def draw_distribution(axes: Axes, chart: Distribution) -> None:
    keys: dict[str, Artist] = {
        "5% to 95%": Line2D([], [], color="0.4", linewidth=1),
        "middle half": Line2D([], [], color="0.4", linewidth=5, solid_capstyle="butt"),
    }
    name, low, high, log, _ = chart.across
    for place, row in enumerate(chart.rows):
        keys |= _row(axes, -place, row, chart.across)
    if least := chart.rows[0].marks.get("lower_bound"):
        keys[f"lower bound on\nthe mean, {least:,.0f}"] = axes.axvline(least, color="0.3", ls=":")
    keys["each histogram\nhas its own scale"] = mark("")
    labels = ["\n".join([wrapped(row.label, 26), *row.remarks]) for row in chart.rows]
    axes.set_yticks(0.2 - np.arange(len(labels)), labels, fontsize=7.5)
    axes.tick_params(axis="y", length=0)
    if log:
        axes.set_xscale("log")
    plain_numbers(axes.xaxis)
    axes.set(xlim=(low, high), ylim=(0.55 - len(labels), 0.75))
    axes.set(xlabel=f"{name} (log scale)" if log else name)
    axes.set_title("; ".join(filter(None, [chart.title, chart.note])))
    axes.grid(True, axis="x")
    panel_legend(axes, keys)


def _row(axes: Axes, floor: float, row: Sampled, scale: Scale) -> dict[str, Artist]:
    spaced = np.geomspace if scale.log else np.linspace
    edges, ink = spaced(scale.low, scale.high, _BINS + 1), colour(row.slot)
    counts, _ = np.histogram(row.values, edges, weights=row.weights)
    tops = floor + 0.6 * counts / max(1, counts.max())
    axes.stairs(tops, edges, baseline=floor, fill=True, color=ink, alpha=0.6)
    at, y = {name: max(value, scale.low) for name, value in row.marks.items()}, floor - 0.13
    axes.hlines(y, at["q05"], at["q95"], ink, linewidth=1)
    axes.hlines(y, at["q25"], at["q75"], ink, linewidth=5)
    axes.text(at["mean"], y - 0.1, compact(row.marks["mean"]), ha="center", va="top", fontsize=7)
    keys: dict[str, Artist] = {}
    for name in [name for name in _MARKS if name in at]:
        sign, size, words = _MARKS[name]
        if name == "mean" and row.cut_short:
            sign, words = ">", "mean, cut short\nby the budget"
        if at[name] > scale.high:
            axes.text(scale.high, floor + 0.3, f"{words}: {at[name]:,.1f} →", ha="right", size=7.5)
        else:
            axes.plot(at[name], y, marker=sign, color="black", markersize=size, clip_on=False)
            keys[words] = mark(sign, size=size)
    return keys
