from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints
from bandit_tui.mdp.confidence import OpenSets, Sets
from bandit_tui.mdp.learners.interval_halting import certify
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.method import (
    Batch,
    Conclusion,
    Guarantee,
    MdpRunner,
    MdpSnapshot,
    Setting,
    Situation,
)
from bandit_tui.mdp.model_based import Replanning, ScheduleMemory
from bandit_tui.mdp.planning import solve
from bandit_tui.mdp.world import World
from bandit_tui.mdp.worlds.mdp_log import MdpLog
from bandit_tui.pac.why import Why


class Robust(Replanning, name="robust"):
    """From a fixed log, finds the policy whose worst plausible value is highest.

    With chance 1 - delta the policy is worth at least the certified value. The log is a random walk
    as long as the budget, or an mdp-log file. The sets are those of interval-halting.
    Nilim and El Ghaoui (2003); Wiewiora (2004), section 9.2.
    """

    reads_logs: ClassVar[bool] = True
    certifies_value: ClassVar[bool] = True
    # Only the last plan counts. The others are for the screen.
    growth: ClassVar[float] = 0.3

    def replan(self, m: ScheduleMemory) -> Ints:
        """Its answer is greedy on L(s) = max over a of the least R + P . L within the sets."""
        sets = Sets(m.seen.packed(), m.setting.goal.delta, m.allowed)
        optimistic, pessimistic, _ = certify(sets, len(m.plan))
        m.answer, m.lower = pessimistic
        # The sets hold at all times, so the limits can be watched as the log grows.
        m.upper, m.values = optimistic.values, m.lower
        # The walk that fills the log takes every action at random, and never follows a plan.
        m.wander = m.table() + (m.allowed / m.allowed.sum(axis=1, keepdims=True))[:, :, None]
        return m.plan[:, :, m.live]

    def findings(self, m: ScheduleMemory, world: World) -> Mapping[str, Array]:
        sets = Sets(m.seen.packed(), m.setting.goal.delta, m.allowed)
        return _findings(m.seen, sets, m.lower, m.starts, m.setting, uniform=True)

    @property
    def guarantee(self) -> Guarantee:
        return "proven"

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        certified, promised = findings["certified"].mean(), findings["promised"].mean()
        remark = f"it certifies a value of {certified:.3f}"
        remark += f", where the plain model promises {promised:.3f}"
        improves = findings.get("improves")
        if world.known:
            remark = f"averaged over the logs of all runs, {remark}"
        if improves is None:
            return [remark]
        if world.known:
            count = f"{improves.sum()} of {len(improves)}"
            return [f"{remark}; it provably beats the logging policy in {count} runs"]
        verdict = "provably beats" if improves[0] else "is not proven to beat"
        return [f"{remark}; it {verdict} the logging policy"]

    def why(self, at: Situation) -> Why:
        move = "It acts at random, only to fill the log that it will plan from."
        return Why(move, "It has no stopping rule: it certifies what the whole log can prove.")

    def default_budget(self, world: World, setting: Setting) -> int:
        # A random walk is slow to reach what is far off, and a short log certifies next to nothing.
        return 10**7

    def seconds(self, world: World, setting: Setting, runs: int) -> float:
        return super().seconds(world, setting, runs) if world.known else 0.0

    def runner(self, world: World, setting: Setting, batch: Batch) -> MdpRunner:
        if isinstance(world, MdpLog):
            return LogReading(world, setting)
        return super().runner(world, setting, batch)

    def pause(self, m: ScheduleMemory) -> None:
        # The leaps that close in on the budget are many and short, and need no plans between them.
        if m.t >= m.due:
            super().pause(m)


def _findings(
    seen: Experience, sets: Sets, lower: Floats, starts: Ints, setting: Setting, uniform: bool
) -> dict[str, Array]:
    """At each run's least certain start. `uniform` is whether the log's actions were random."""
    start = starts[lower[starts].argmin(axis=0)], np.arange(lower.shape[1])
    promised = solve(*seen.estimate(), setting.objective).values
    findings: dict[str, Array] = {"certified": lower[start], "promised": promised[start]}
    if uniform:
        ceiling = np.zeros_like(lower)
        for _ in range(setting.objective.phases):
            hopes = sets.richest + sets.highest(ceiling)
            ceiling = hopes.mean(axis=1, where=sets.allowed[:, :, None])
        ceiling /= setting.objective.phases
        findings["logging_at_most"] = ceiling[start]
        findings["improves"] = (lower - ceiling)[starts].min(axis=0) > 0
    return findings


class LogReading(MdpRunner):
    """Certifies a policy from a user's log. There is no luck in that, so it is one run."""

    def __init__(self, world: MdpLog, setting: Setting) -> None:
        self.world, self.setting = world, setting
        self.starts = np.flatnonzero(world.model.start)
        self._conclusion: Conclusion | None = None
        self._snapshot: MdpSnapshot | None = None

    @property
    def done(self) -> bool:
        return self._conclusion is not None

    @property
    def progress(self) -> float:
        return float(self.done)

    def advance(self) -> None:
        world, setting, log = self.world, self.setting, self.world.log
        sets_type = OpenSets if world.states is None else Sets
        sets = sets_type(log.seen, setting.goal.delta)
        certificate = certify(sets, setting.objective.phases)
        (policy, lower), upper = certificate.pessimistic, certificate.optimistic.values
        uniform = world.behaviour == "uniform"
        self._conclusion = Conclusion(
            samples=np.array([log.steps]),
            halted=np.zeros(1, bool),
            state=self.starts,
            policy=policy,
            lower=lower,
            upper=upper,
            findings=_findings(log.seen, sets, lower, self.starts, setting, uniform),
        )
        tries = log.seen.tries[:, :, 0]
        self._snapshot = MdpSnapshot(
            samples=log.steps,
            state=int(self.starts[0]),
            known=(tries > 0).mean(axis=1),
            visits=np.where(world.model.terminal, 0, tries.sum(axis=1)),
            actions=policy[-1, :, 0],
            upper=upper[:, 0],
            lower=lower[:, 0],
            estimate=lower[:, 0],
            gap=np.full(len(lower), np.nan),
            plans=1,
            halted=False,
        )

    def snapshot(self) -> MdpSnapshot | None:
        return self._snapshot

    def conclusion(self) -> Conclusion:
        assert self._conclusion is not None
        return self._conclusion
