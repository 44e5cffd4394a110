"""The evidence beside the threshold at which a run ends, drawn to scale."""

import math

from bandit_tui.pac.method import Gauge
from bandit_tui.present.numbers import compact
from bandit_tui.render.terminal.text import Line, Span, cells, fit

# Where the threshold stands on a rising gauge, which leaves room to pass it.
_THRESHOLD_AT = 0.9
# A falling gauge is this many times epsilon long.
_EPSILONS = 8


def gauge_line(gauge: Gauge, epsilon: float, met: bool, width: int, ending: str = "halts") -> Line:
    """A bar from zero, with │ at the threshold. A falling one is in epsilon's units."""
    left = [Span(f" {gauge.name} ", "muted"), Span(f"{_figure(gauge):<7} ", "bold")]
    threshold = compact(gauge.target)
    falling = gauge.falls and epsilon > 0
    if falling and gauge.target == epsilon:
        threshold = f"ε = {threshold}"
    elif falling and gauge.target == epsilon / 2:
        threshold = f"ε/2 = {threshold}"
    right = [Span(f" {ending} at ", "muted"), Span(threshold, "bold")]
    right = fit(right, max(cells(right), 15))
    length = max(4, width - cells(left) - cells(right) - 1)
    if falling:
        full = max(epsilon, min(1.0, _EPSILONS * epsilon))
        share = gauge.value / full
        marks = [(epsilon / full, "ε"), (gauge.target / full, "│")]
    else:
        share, marks = gauge.share * _THRESHOLD_AT, [(_THRESHOLD_AT, "│")]
    return [*left, *_bar(share, marks, length, "good" if met else "accent"), *right]


def _figure(gauge: Gauge) -> str:
    if not math.isfinite(gauge.value):
        return "unknown"
    if gauge.value != gauge.target and compact(gauge.value) == compact(gauge.target):
        # More digits show on which side of the threshold it is.
        return f"{gauge.value:.5g}" if gauge.value < 1e4 else compact(gauge.value)
    return compact(gauge.value)


def _bar(share: float, marks: list[tuple[float, str]], length: int, colour: str) -> Line:
    filled = int(min(1.0, max(0.0, share)) * length)
    # A solid bar would pass an unknown amount off as a measured one.
    fill = Span("█", colour) if math.isfinite(share) else Span("░", "faint")
    track = [fill] * filled + [Span("─", "frame")] * (length - filled)
    if share > 1:
        track[-1] = Span("▶", fill.style)
    for place, sign in marks:
        column = min(length - 1, int(place * length))
        on_solid = column < filled and math.isfinite(share)
        track[column] = Span(sign, f"{colour} reverse bold" if on_solid else "bold")
    return track
