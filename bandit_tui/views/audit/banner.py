"""Under a run: the gauge of its stopping rule, and the banner once it has halted."""

import math
from collections.abc import Sequence

from bandit_tui.experiments.halting import Halting
from bandit_tui.pac.method import Gauge
from bandit_tui.pac.search import missed
from bandit_tui.pac.why import Why
from bandit_tui.present.numbers import compact
from bandit_tui.render.terminal.text import Line, Span, cells, fit, wrap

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


OUT_OF_BUDGET = "The budget ran out before its stopping rule was met."


def headline(flag: str, tone: str, text: str) -> Line:
    return [Span(" "), Span(f" {flag} ", f"{tone} reverse bold"), Span(f" {text}", "bold")]


def _sentences(text: str, width: int, style: str = "") -> list[Line]:
    return [[Span(" "), *line] for line in wrap(text, width - 1, style)]


def _padded(lines: list[Line], rows: int) -> list[Line]:
    return lines[:rows] + [[]] * (rows - len(lines))


def going_on(counters: Line, why: Why, gauge: Line, width: int, rows: int) -> list[Line]:
    """Exactly `rows` lines. The counters are the first to give way."""
    words = _sentences(why.move, width, "bold") + _sentences(why.stop, width)
    if len(words) >= rows:
        words = _sentences(f"{why.move} {why.stop}", width)
    if len(words) >= rows:
        words = _sentences(why.move, width)
    elif len(words) < rows - 1 and width > 70:
        words.insert(0, counters)
    return [*_padded(words, rows - 1), gauge]


def ended(
    head: Line, verdict: Sequence[Span], reason: str, gauge: Line, width: int, rows: int
) -> list[Line]:
    """Exactly `rows` lines. `verdict` has a sentence in each span, which starts with a space."""
    words = [[span] for span in verdict]
    if verdict and cells(verdict) <= width:
        words = [list(verdict)]
    # Where only one sentence fits, it is the truth, which comes last.
    words = words[-(rows - 2) :]
    why = _sentences(reason, width)
    if len(words) + len(why) <= rows - 2:
        words += why
    return [head, *_padded(words, rows - 2), gauge]


def halt_headline(kind: Halting, halted: bool, text: str, loss: float, width: int) -> Line:
    if halted:
        return headline("HALTED", "bad" if missed(loss, kind.epsilon) else "good", text)
    return headline("STOPPED BY BUDGET" if width > 60 else "STOPPED", "warn", text)


def verdict(kind: Halting, guarantee: str, halted: bool, loss: float, width: int) -> Line:
    """The claim and the truth. `loss` is how far below the best it is, or NaN if not known."""
    truth: Line = []
    if math.isfinite(loss):
        sign, tone = ("✗", "bad") if missed(loss, kind.epsilon) else ("✓", "good")
        truth = [Span(f" {true_loss(loss, kind.epsilon)} {sign}", tone)]
    if not halted:
        return [Span(" It makes no claim."), *truth]
    in_full = [Span(f" {_claim(kind, guarantee, wide=True)}"), *truth]
    if cells(in_full) <= width:
        return in_full
    return [Span(f" {_claim(kind, guarantee, wide=False)}"), *truth]


def _claim(kind: Halting, guarantee: str, wide: bool) -> str:
    within = f"within ε = {kind.epsilon:g} of the best" if wide else "within ε of the best"
    if guarantee != "proven":
        return f"It claims, unproven, to be {within}."
    chance = f"{100 * (1 - kind.delta):.6g}%" if kind.delta > 1e-6 else f"1 − {kind.delta:g}"
    return f"With {chance} confidence it is {within}."


def true_loss(loss: float, epsilon: float) -> str:
    if loss == 0:
        return "In truth it is the best."
    if loss < epsilon / 100:
        return f"Its true loss is under {compact(epsilon / 100)}."
    return f"Its true loss is {compact(loss)}."
