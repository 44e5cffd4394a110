"""The lines under the map: why it moves as it does, and why it has not stopped, or has."""

import math

import numpy as np

from bandit_tui.mdp.method import Situation, explain
from bandit_tui.mdp.planner import Planner
from bandit_tui.pac.method import Gauge
from bandit_tui.pac.why import Why
from bandit_tui.present.numbers import count
from bandit_tui.present.watched import Watched
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.audit.banner import (
    OUT_OF_BUDGET,
    ended,
    gauge_line,
    going_on,
    halt_headline,
    headline,
    true_loss,
    verdict,
)


def status(run: Watched, width: int, rows: int) -> list[Line]:
    """Exactly `rows` lines, so that nothing moves when the run ends."""
    now = run.now
    why = explain(run.method, Situation(now, _gap(run), run.kind.objective.horizon, run.state_name))
    if isinstance(run.method, Planner):
        return _plan(run, why, width, rows)
    gauge = _gauge(run, width)
    if now.halted is None:
        return going_on(_counters(run), why, gauge, width, rows)
    if run.method.certifies_value:
        head, claim = _certificate(run, width)
    elif run.method.guarantee == "none":
        head, claim = _finish(run)
    else:
        head, claim = _halt(run, width)
    reason = OUT_OF_BUDGET if run.method.halts and not now.halted else why.stop
    return ended(head, claim, reason, gauge, width, rows)


def _gap(run: Watched) -> float:
    """What its stopping rule looks at: in episodes the worst start, or else where it stands."""
    now = run.now
    gap = float(now.gap[run.starts].max() if run.in_episodes else now.gap[now.state])
    # Plans break ties by a trace of reward, which is no part of the gap.
    return 0.0 if gap < 1e-10 else gap


def _gauge(run: Watched, width: int) -> Line:
    now, method = run.now, run.method
    if not run.world.known or (now.halted and not now.samples):
        return []
    if method.halts and math.isfinite(now.margin):
        gap = _gap(run)
        gauge = Gauge(method.gap_name, gap, now.margin, now.margin / max(gap, 1e-300), falls=True)
        return gauge_line(gauge, run.kind.epsilon, bool(now.halted), width)
    setting = run.kind.setting(run.world, method)
    planned = setting.goal.budget if run.walks else method.bound(run.world, setting)
    if not planned > 0:
        return []
    gauge = Gauge("steps" if run.walks else "samples", now.samples, planned, now.samples / planned)
    ending = "ends" if run.walks else "halts"
    return gauge_line(gauge, run.kind.epsilon, bool(now.halted), width, ending)


def known_share(run: Watched) -> str:
    known = np.delete(run.now.known, run.terminal) >= 1
    return f"{known.sum()} of {len(known)}"


def _counters(run: Watched) -> Line:
    now, counts = run.now, [count(run.now.samples, "sample")]
    if run.in_episodes:
        counts.append(count(now.episodes, "episode"))
    if run.knows_states:
        counts.append(f"{known_share(run)} states known")
    stage = [Span(f" {now.stage} ", "accent bold")] if now.stage and not run.walks else []
    return [*stage, Span(f" {', '.join(counts)}", "muted")]


def _halt(run: Watched, width: int) -> tuple[Line, Line]:
    now, runs = run.now, run.record.finished
    text = f"after {count(now.samples, 'sample')}"
    if now.halted:
        place = "for the start" if run.in_episodes else f"at state {run.state_name(now.state)}"
        text = f"{place} {text}"
    if runs and runs.trapped[0]:
        warning = Span(" It only certified a trap, not the start.", "warn")
        return headline("TRAPPED", "warn", text), [warning]
    if run.in_episodes and width >= 80:
        text += f" in {count(now.episodes, 'episode')}"
    loss = float(runs.loss[0]) if runs else math.nan
    guarantee, halted = run.method.guarantee_in(run.world), bool(now.halted)
    head = halt_headline(run.kind, halted, text, loss, width)
    return head, verdict(run.kind, guarantee, halted, loss, width)


def _finish(run: Watched) -> tuple[Line, Line]:
    """A learner that never halts claims nothing, so its last policy is only measured."""
    now, runs = run.now, run.record.finished
    length = count(now.samples, "step")
    if run.in_episodes:
        length += f", {count(now.episodes, 'episode')}"
    detail = [Span(" It makes no claim about its final policy.")]
    if runs and math.isfinite(runs.loss[0]):
        detail.append(Span(f" {true_loss(runs.loss[0], run.kind.epsilon)}"))
    return headline("FINISHED", "muted", length), detail


def _certificate(run: Watched, width: int) -> tuple[Line, Line]:
    """What this run's log certifies, beside what its plain model promises and the truth."""
    now, runs = run.now, run.record.finished
    claim = f"value ≥ {now.lower[run.start]:.3f} from {count(now.samples, 'step')}"
    head = headline("CERTIFIED", "good", claim)
    if width >= 80:
        head.append(Span(" of this log, in the worst plausible model"))
    if not runs:
        return head, []
    detail = [Span(f" The plain model promises {runs.findings['promised'][0]:.3f}.")]
    if run.world.known:
        sign, tone = ("✗", "bad") if runs.failed[0] else ("✓", "good")
        detail.append(Span(f" The policy's true value is {runs.value[0]:.3f}. {sign}", tone))
    return head, detail


def _plan(run: Watched, why: Why, width: int, rows: int) -> list[Line]:
    """A planner's progress, and at its end the return, which is in the world's own units."""
    now, runs, name = run.now, run.record.finished, run.state_name(run.now.state)
    value: Line = []
    if now.plans:
        sign = "=" if now.halted else "≥"
        limit, estimate = now.lower[now.state], now.estimate[now.state]
        words = f" V*({name}) {sign} {limit:.6f} on the scale of 0 to 1"
        if not now.halted and abs(estimate - limit) >= 5e-4:
            # The map shows the estimate, which would seem to contradict a limit given alone.
            words = f" V*({name}) ≥ {limit:.3f} for sure; estimated at {estimate:.3f}"
        value = [Span(words)]
    if not (now.halted and runs and runs.returns is not None):
        return going_on([Span(f" {now.stage}", "accent bold")], why, value, width, rows)
    answer = f"a return of {runs.returns[now.state]:,.6g} from state {name}"
    if run.kind.average:
        answer = f"{runs.returns[now.state]:,.6g} per step, in the long run"
    return ended(headline("SOLVED", "good", answer), [], why.stop, value, width, rows)
