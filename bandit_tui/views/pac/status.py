"""The lines under the arms: why it pulled as it did, and why it has not stopped, or has."""

from bandit_tui.experiments.pac.kind import Pac
from bandit_tui.experiments.pac.record import PacFrame
from bandit_tui.pac.method import Method, explain
from bandit_tui.present.numbers import count
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.audit.banner import (
    OUT_OF_BUDGET,
    ended,
    going_on,
    halt_headline,
    headline,
    verdict,
)
from bandit_tui.views.audit.gauge import gauge_line


def status(
    kind: Pac,
    method: Method,
    now: PacFrame,
    names: list[str],
    width: int,
    rows: int,
    undecided: bool = False,
) -> list[Line]:
    """`undecided` says that the arms come from data that do not separate them."""
    search, aims_to_halt = now.search, method.guarantee != "none"
    why, samples = explain(method, search, names, bool(now.halted)), count(now.samples, "sample")
    gauge: Line = []
    if search.rewards.span and (search.count.all() or (now.samples and not method.opens)):
        ending = "halts" if aims_to_halt else "ends"
        gauge = gauge_line(method.gauge(search), kind.epsilon, bool(now.halted), width, ending)
    if now.halted is None:
        return going_on([Span(f" {samples} so far", "muted")], why, gauge, width, rows)
    arm = search.leader[0]
    loss = now.means.max() - now.means[arm]
    head = halt_headline(kind, now.halted, f"{names[arm]} after {samples}", loss, width)
    reason = OUT_OF_BUDGET if aims_to_halt and not now.halted else why.stop
    claim = verdict(kind, method.guarantee, now.halted, loss, width)
    if undecided and now.halted:
        head = headline("HALTED", "warn", f"{names[arm]} after {samples}")
        claim = [Span(" A replay only: the real best arm is not known.", "warn")]
        reason = ""
    elif undecided:
        claim = [Span(" It makes no claim.")]
    return ended(head, claim, reason, gauge, width, rows)
