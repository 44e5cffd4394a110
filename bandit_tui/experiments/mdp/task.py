"""Runs one planner or learner in one group of runs, and scores it against the true model."""

import math
from dataclasses import replace

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.bandits.guards import suspecting
from bandit_tui.experiments.halting import RunResults
from bandit_tui.experiments.kind import Task
from bandit_tui.experiments.mdp.record import MdpFrame, MdpRecord, MdpRuns, WalkCurves
from bandit_tui.experiments.stats import Moments
from bandit_tui.mdp.ledger import Ledger, marks
from bandit_tui.mdp.method import Batch, Conclusion, MdpMethod, Setting
from bandit_tui.mdp.truth import Truth, truth_of
from bandit_tui.mdp.world import World
from bandit_tui.pac.search import missed


class MdpTask(Task[MdpMethod, MdpRecord]):
    def __init__(
        self, world: World, method: MdpMethod, setting: Setting, batch: Batch, filming: bool
    ) -> None:
        self.world, self.method, self.setting, self.filming = world, method, setting, filming
        with suspecting(method):
            self.runner = method.runner(world, setting, batch)
        self.frames: list[MdpFrame] = []
        self._film()

    @property
    def progress(self) -> float:
        return 1.0 if self.runner.done else 0.99 * min(1, self.runner.progress)

    def advance(self) -> None:
        if not self.runner.done:
            with suspecting(self.method):
                self.runner.advance()
            self._film()

    def _film(self) -> None:
        if self.filming and (now := self.runner.snapshot()):
            if now.actions is not None and len(now.actions) == self.setting.states:
                now = replace(now, actions=self.world.model.without_barred(now.actions))
            self.frames.append(MdpFrame(now, self._best_values(len(now.known))))

    def _best_values(self, cells: int) -> Floats:
        if not self.world.known:
            return np.full(cells, np.nan)
        values = truth_of(self.world.model, self.setting.objective).values
        if cells == len(values):
            return values
        # The method pools states, so each cell stands for the state at its middle.
        return values.take(np.array((np.arange(cells) + 0.5) / cells * len(values), np.intp))

    def take(self) -> dict[MdpMethod, MdpRecord]:
        frames, self.frames = tuple(self.frames), []
        runs = None
        if self.runner.done:
            with suspecting(self.method):
                conclusion = self.runner.conclusion()
            runs = score(self.method, self.world, self.setting, conclusion)
        return {self.method: RunResults(runs, frames)}


def score(method: MdpMethod, world: World, setting: Setting, end: Conclusion) -> MdpRuns:
    model, objective, epsilon = world.model, setting.objective, setting.goal.epsilon
    runs = len(end.samples)
    nothing, run = np.full(runs, np.nan), np.arange(runs)
    # A log has no truth, and a planner's answer is the truth.
    truth = truth_of(model, objective) if world.known and end.returns is None else None
    losses = _losses(truth, end) if truth else np.full((setting.states, runs), np.nan)
    state = _claimed_state(method, world, end, losses)
    loss, value, vacuous = losses[state, run], nothing, np.zeros(runs, bool)
    if truth:
        value = truth.values[state] - loss
        if method.halts:
            trivial = _at_stake(truth, end) <= epsilon
            vacuous = trivial[state]
            if end.state is None:
                vacuous &= trivial[model.start > 0].all()
    findings = dict(end.findings)
    if end.action is not None:
        findings["action"] = end.action
    if method.certifies_value and end.lower is not None:
        # The certificate is worked out on the scale of 0 to 1, and rounds on that scale.
        failed = value < end.lower[state, run] - 1e-12
    else:
        failed = missed(loss, epsilon) & (end.halted | (method.guarantee == "none"))
    if method.halts and end.lower is not None and end.upper is not None:
        findings |= {"lower": end.lower[state, run], "upper": end.upper[state, run]}
    ledger = end.ledger if truth else None
    return MdpRuns(
        samples=end.samples,
        halted=end.halted,
        loss=loss,
        failed=failed,
        bound=np.full(runs, method.bound(world, setting) if epsilon < 1 else math.nan, float),
        state=state,
        value=value,
        vacuous=vacuous & end.halted,
        trapped=model.traps[state] & end.halted if method.halts else np.zeros(runs, bool),
        gathered=ledger.now.reward if ledger else nothing,
        regret=ledger.now.regret if ledger else nothing,
        episode_return=ledger.later_return() if ledger else nothing,
        policies=_policies(world, setting, end),
        findings=findings,
        curves=_curves(truth, ledger, setting) if truth and ledger else None,
        values=None if end.returns is None or end.lower is None else end.lower[:, 0],
        returns=end.returns,
        bias=end.bias,
    )


def _losses(truth: Truth, end: Conclusion) -> Floats:
    """V* - V by (state, run). One decision is scored as if the best policy followed it."""
    if end.policy is not None:
        return truth.loss(end.policy)
    if end.action is not None:
        return np.asarray(
            truth.gaps[-1][:, end.action] / (truth.objective.effective_horizon * truth.model.span)
        )
    return np.full((len(truth.values), len(end.samples)), np.nan)


def _at_stake(truth: Truth, end: Conclusion) -> Floats:
    """For each state, the most that any answer could lose there."""
    if end.action is None:
        return truth.at_stake
    return np.asarray(
        truth.gaps[-1].max(axis=1) / (truth.objective.effective_horizon * truth.model.span)
    )


def _claimed_state(method: MdpMethod, world: World, end: Conclusion, losses: Floats) -> Ints:
    """A claim about every start is judged at the start that is worst for it."""
    starts = np.flatnonzero(world.model.start)
    if method.certifies_value and end.lower is not None:
        return np.asarray(starts[end.lower[starts].argmin(axis=0)])
    return starts[losses[starts].argmax(axis=0)] if end.state is None else end.state


def _policies(world: World, setting: Setting, end: Conclusion) -> tuple[Ints | None, ...]:
    if end.policy is None:
        return (None,) * len(end.samples)
    policies = world.model.without_barred(end.policy.transpose(2, 0, 1)).astype(np.int16)
    return tuple(policies if setting.objective.horizon else policies[:, 0])


def _curves(truth: Truth, ledger: Ledger, setting: Setting) -> WalkCurves:
    steps = marks(setting.goal.budget)
    steps = steps[steps <= ledger.now.steps.min()]
    totals = ledger.at(np.repeat(steps[:, None], len(ledger.now.steps), axis=1).astype(float))
    total, regret = Moments.of(totals.reward), Moments.of(totals.regret)
    return WalkCurves(steps, total, regret, truth.model.span, float(truth.gaps.max()))
