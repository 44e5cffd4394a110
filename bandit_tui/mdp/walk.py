"""Walks one learner through a world in a group of runs, and keeps the books."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Generic

import numpy as np
from typing_extensions import TypeVar

from bandit_tui.arrays import Bools, Ints, stream
from bandit_tui.bandits.guards import fault, protect
from bandit_tui.mdp.ledger import Ledger
from bandit_tui.mdp.memory import Experience, WalkMemory
from bandit_tui.mdp.method import Batch, Conclusion, MdpRunner, MdpSnapshot, Setting
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.stepping import Stepper, Trajectory, outcomes_of
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.world import World

if TYPE_CHECKING:
    from bandit_tui.mdp.learner import Learner

M = TypeVar("M", bound=WalkMemory, default=WalkMemory)
_WORLD, _LEARNER = 20, 21
# Steps between two pauses, at most.
_LONGEST_STRETCH = 1000
# What the walk tells a learner, and the methods that it relies on.
_READ_ONLY = {"setting", "states", "actions", "runs", "horizon", "gamma", "low", "high", "starts"}
_READ_ONLY |= {"seen", "run", "live", "t", "state", "action", "left", "fresh", "coin", "dice"}
_READ_ONLY |= {"allowed", "bars", "choosing_in", "average"}
_READ_ONLY |= {"_action_places", *vars(WalkMemory)}
# The screen shows these as a certificate, so only a learner that claims one may set them.
_CERTIFICATE = {"known", "upper", "lower", "gap", "margin"}


class Walk(MdpRunner, Generic[M]):
    def __init__(self, learner: "Learner[M]", world: World, setting: Setting, batch: Batch) -> None:
        self.learner, self.world, self.setting = learner, world, setting
        self.cells, self.watched = learner.cover(world), batch.watched
        self.m = self._new_memory(batch)
        luck = stream(batch.seed, _WORLD, batch.group)
        self.stepper = Stepper(world.model, self.m, self.cells, luck)
        self.ledger = Ledger(batch.runs, setting.goal.budget)
        self.halted = np.zeros(batch.runs, bool)
        # Where each run started, or where it halted.
        self.claimed_state = self.stepper.state.copy()
        self._visits = np.zeros(self.m.states)
        self._trail: list[Ints] | None = []
        self._shown: float | None = None
        self._shown_end = False
        if learner.is_plugin:
            protect_memory(learner, self.m)
        learner.start(self.m)
        self._pause()

    def _new_memory(self, batch: Batch) -> M:
        model, setting = self.world.model, self.setting
        if setting.objective.average and not self.learner.is_stationary:
            setting = setting._replace(objective=Objective(self.world.usual_horizon))
        starts, allowed = np.flatnonzero(model.start), model.allowed
        if self.cells is None:
            shape = (
                *allowed.shape,
                model.chain.probability.shape[2] if self.learner.has_model else 0,
            )
            seen = Experience.empty(shape, batch.runs, model.chain.successor)
            if setting.episodic and self.learner.has_model:
                seen.know_terminal(np.flatnonzero(model.terminal), -model.low / model.span)
        else:
            cells, starts = int(self.cells.max()) + 1, np.unique(self.cells[starts])
            seen = Experience.empty((cells, setting.actions, cells), batch.runs)
            setting = setting._replace(states=cells)
            allowed = np.ones((cells, setting.actions), bool)
        rng = stream(batch.seed, _LEARNER, batch.group)
        memory_type: type[M] = self.learner.memory_type  # type: ignore[assignment]
        m = memory_type(setting, seen, (model.low, model.high), starts, allowed, rng)
        if self.setting.objective.average:
            m.average, m.horizon = True, self.world.usual_horizon
        return m

    @property
    def done(self) -> bool:
        return not len(self.m.live)

    @property
    def progress(self) -> float:
        shares = self.ledger.now.steps / self.setting.goal.budget
        if self.learner.halts and self.m.known is not None:
            shares = np.maximum(shares, self.m.known.mean(axis=0))
        return 1 - float((1 - shares[self.m.live]).sum() / self.m.runs)

    @property
    def learns_each_step(self) -> bool:
        return True

    def longest_stretch(self) -> float:
        """Short enough that the walk can be watched."""
        budget = self.setting.goal.budget
        between_frames = budget // 200 if budget <= 1e5 else self.m.t // 20
        return min(max(between_frames, 25), _LONGEST_STRETCH)

    def advance(self) -> None:
        m, learner = self.m, self.learner
        steps = min(learner.stretch(m), self.setting.goal.budget - m.t, self.longest_stretch())
        act = checked_act(learner) if learner.is_plugin else learner.act
        learn = learner.learn if self.learns_each_step else None
        self._book(self.stepper.walk(self.world.model, act, learn, int(steps)))
        self._pause()

    def settled(self) -> Bools:
        """By (state, run): where the learner's certificate is good enough to halt on."""
        return np.asarray(self.m.gap <= self.m.margin)

    def _pause(self) -> None:
        """Let the learner catch up, and end the runs that are certified or out of budget."""
        m = self.m
        m.live = m.live[~self.halted[m.live]]
        if len(m.live):
            self.learner.pause(m)
        if self.learner.halts:
            settled = self.settled()
            if self.setting.episodic:
                certified = np.asarray(settled[m.starts].all(axis=0))
            else:
                certified = settled[m.state, m.run]
            self._halt(m.live[certified[m.live]], self.stepper.state)
        spent = self.ledger.now.steps >= self.setting.goal.budget
        m.live = m.live[~(self.halted | spent)[m.live]]

    def _halt(self, runs: Ints, state: Ints) -> None:
        self.halted[runs], self.claimed_state[runs] = True, state[runs]

    def _book(self, stretch: Trajectory, kept: Ints | None = None) -> None:
        """`kept` is how many of its steps count in each run, if not all."""
        m, model = self.m, self.world.model
        table, outcome = outcomes_of(model), stretch.outcome
        state, action = np.divmod(table.pair[outcome], m.actions)
        seen_state = state if self.cells is None else self.cells[state]
        # Runs that have ended go on stepping with the others, but none of it counts.
        counted = np.zeros(outcome.shape, bool)
        counted[:, m.live] = True
        if kept is not None:
            counted &= np.arange(len(counted))[:, None] < kept
        if self.learner.halts and not self.setting.episodic:
            arrived = self.settled()[seen_state, m.run] & counted
            self._halt(np.flatnonzero(arrived.any(axis=0)), state[arrived.argmax(axis=0), m.run])
            counted &= ~np.logical_or.accumulate(arrived)
        reward = np.where(counted, table.reward[outcome], 0)
        gaps = truth_of(model, self.setting.objective).gaps
        row = 0 if m.average else stretch.left - 1
        regret = np.where(counted, gaps[row, state, action], 0)
        self.ledger.add(counted.sum(axis=0), reward.copy(), regret, stretch.ended & counted)

        seen, pair = m.seen, seen_state * m.actions + action
        cell = (pair * m.runs + m.run)[counted]
        np.add.at(seen.tries.reshape(-1), cell, 1.0)
        if self.learner.has_model:
            number = table.number[outcome]
            if self.cells is not None:
                number = self.cells[table.next_state[outcome]]
            came = ((pair * seen.counts.shape[2] + number) * m.runs + m.run)[counted]
            np.add.at(seen.counts.reshape(-1), came, 1.0)
            np.add.at(seen.earned.reshape(-1), cell, model.scaled(reward[counted]))
        passed = seen_state[counted[:, self.watched], self.watched]
        np.add.at(self._visits, passed, 1.0)
        if self._trail is not None:
            self._trail.append(passed.astype(np.int16))

    def snapshot(self) -> MdpSnapshot | None:
        m, run, budget = self.m, self.watched, self.setting.goal.budget
        samples, ended = self.ledger.now.steps[run], run not in m.live
        wait = budget / 250 if budget <= 1e5 else 0.01 * samples
        early = self._shown is not None and samples < self._shown + wait
        if self._shown_end or (early and not ended):
            return None
        self._shown, self._shown_end = samples, ended
        trail, self._trail = self._trail, []
        state = self.claimed_state[run] if self.halted[run] else self.stepper.state[run]
        tried = np.mean(m.seen.tries[:, :, run] > 0, axis=1, where=m.allowed)
        if self.setting.episodic and self.cells is None:
            tried[self.world.model.terminal] = 1
        return MdpSnapshot(
            samples=int(samples),
            state=int(state if self.cells is None else self.cells[state]),
            known=tried if m.known is None else m.known[:, run].copy(),
            visits=self._visits.copy(),
            actions=self.learner.first_actions(m, run),
            upper=m.upper[:, run].copy(),
            lower=m.lower[:, run].copy(),
            estimate=self.learner.estimate(m, run),
            gap=m.gap[:, run].copy(),
            margin=m.margin,
            plans=m.plans,
            episodes=int(self.ledger.now.episodes[run]),
            gathered=float(self.ledger.now.reward[run]),
            regret=float(self.ledger.now.regret[run]),
            stage=self.learner.stage(m, run),
            headings=self.learner.headings(m, run),
            trail=np.concatenate(trail) if trail else None,
            halted=bool(self.halted[run]) if ended else None,
        )

    def conclusion(self) -> Conclusion:
        m, learner = self.m, self.learner
        findings = learner.findings(m, self.world)
        policy = checked_policy(learner, m) if learner.is_plugin else learner.policy(m)
        if m.average:
            policy = policy[-1:]
        lower, upper = m.lower, m.upper
        if self.cells is not None:
            policy, lower, upper = policy[:, self.cells], lower[self.cells], upper[self.cells]
        claims = learner.guarantee != "none"
        return Conclusion(
            samples=self.ledger.now.steps.astype(np.int64),
            halted=self.halted,
            state=None if self.setting.episodic else self.claimed_state,
            policy=policy,
            lower=lower if claims else None,
            upper=upper if claims else None,
            ledger=self.ledger,
            findings=findings,
        )


def protect_memory(learner: "Learner[M]", m: M) -> None:
    """This and the checks below are for users' learners. Built-in ones are spared the cost."""
    protect(m, "m", _READ_ONLY | _CERTIFICATE if learner.guarantee == "none" else _READ_ONLY)


def checked_act(learner: "Learner[M]") -> Callable[[M], Ints]:
    def act(m: M) -> Ints:
        try:
            action = np.asarray(learner.act(m))
        except FloatingPointError:
            raise fault(learner, f"at step {m.t + 1}, a score is NaN", "act") from None
        if action.shape != (m.runs,) or action.dtype.kind not in "iu":
            found = f"{action.dtype} shaped {action.shape}"
            raise fault(learner, f"it must return an integer for each run, not {found}", "act")
        _check_range(learner, m, action, "act")
        return action.astype(np.intp)

    return act


def checked_policy(learner: "Learner[M]", m: M) -> Ints:
    """It may leave out the first axis, if its policy ignores the steps left."""
    policy = np.asarray(learner.policy(m))
    shape = (m.setting.objective.phases, m.states, m.runs)
    if policy.shape not in (shape, shape[1:]) or policy.dtype.kind not in "iu":
        cause = f"it must return integers shaped {shape[1:]} or {shape}, not {policy.shape}"
        raise fault(learner, cause, "policy")
    _check_range(learner, m, policy, "policy")
    return np.broadcast_to(policy, shape)


def _check_range(learner: "Learner[M]", m: M, actions: Ints, method: str) -> None:
    if (bad := actions[(actions < 0) | (actions >= m.actions)]).size:
        cause = f"it chose action {bad[0]}; actions run from 0 to {m.actions - 1}"
        raise fault(learner, cause, method, "act")
