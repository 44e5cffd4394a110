"""The world as a learner meets it: one step at a time, in all runs together."""

from collections.abc import Callable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints, Rng
from bandit_tui.mdp.memory import Step, WalkMemory
from bandit_tui.mdp.model import Mdp

M = TypeVar("M", bound=WalkMemory)
# A stretch has about this many steps at most, counting all runs, as its luck is drawn at once.
_MOST_STEPS = 200_000


class Outcomes(NamedTuple):
    """Every possible outcome of every (state, action), end to end."""

    # Pair p = state * actions + action has the outcomes whose edges lie between p and p + 1.
    edges: Floats
    pair: Ints
    # Its place among its pair's outcomes in the Chain.
    number: Ints
    next_state: Ints
    reward: Floats


@lru_cache(maxsize=2)
def outcomes_of(model: Mdp) -> Outcomes:
    chain = model.chain
    possible = chain.probability > 0
    pair, number = possible.reshape(-1, possible.shape[2]).nonzero()
    edges = chain.probability.cumsum(axis=2)
    edges /= edges[:, :, -1:]
    reward = np.broadcast_to(model.paid, possible.shape)[possible]
    return Outcomes(pair + edges[possible], pair, number, chain.next_states[possible], reward)


class Trajectory(NamedTuple):
    """Some consecutive steps. Each array is shaped (step, run)."""

    outcome: Ints
    left: Ints
    # Whether an episode ended with the step.
    ended: Bools


class Stepper(Generic[M]):
    """Holds each run's true state. Every learner gets the same draws from `rng`."""

    def __init__(self, model: Mdp, m: M, cells: Ints | None, rng: Rng) -> None:
        self.m, self.cells, self.rng = m, cells, rng
        self._start_edges = model.start.cumsum() / model.start.cumsum()[-1]
        self.move_to(self._draw_starts(rng.random((m.runs,))))
        # By (step, draw, run): the learner's coin and dice, a draw for the outcome and, in
        # episodes, draws for whether a discount ends this one and for where the next starts.
        self._luck = np.empty((0, 5 if m.setting.episodic else 3, m.runs))
        # How far into that each run is. They differ once some have taken steps back.
        self.lead = np.zeros(m.runs, np.int64)

    def _draw_luck(self, steps: int) -> Floats:
        """The luck of each run's next steps. What an earlier stretch left unused comes first."""
        used = self.lead.min()
        self._luck, self.lead = self._luck[used:], self.lead - used
        farthest = int(self.lead.max())
        if (short := farthest + steps - len(self._luck)) > 0:
            more = self.rng.random((short + farthest, *self._luck.shape[1:]))
            # Scaled down a hair, so that adding it can never round up to the next pair.
            more[:, 2] *= 1 - 1e-9
            self._luck = np.concatenate([self._luck, more])
        if not farthest:
            return self._luck[:steps]
        own = self._luck[self.lead + np.arange(steps)[:, None], :, self.m.run]
        return own.swapaxes(1, 2)

    def _draw_starts(self, draws: Floats) -> Ints:
        return np.asarray(self._start_edges.searchsorted(draws, "right"))

    def _as_seen(self, state: Ints) -> Ints:
        return state if self.cells is None else self.cells[state]

    def move_to(self, state: Ints) -> None:
        self.state = state
        self.m.state = self.m.choosing_in = self._as_seen(state)

    def take_back(self, model: Mdp, stretch: Trajectory, kept: Ints) -> None:
        """Return each run to where it was after the first `kept` of the stretch's steps."""
        m, steps = self.m, len(stretch.outcome)
        place, whole = (np.minimum(kept, steps - 1), m.run), kept == steps
        state = outcomes_of(model).pair[stretch.outcome[place]] // m.actions
        self.move_to(np.where(whole, self.state, state))
        m.left = np.where(whole, m.left, stretch.left[place])
        self.lead -= steps - kept

    def walk(
        self,
        model: Mdp,
        act: Callable[[M], Ints],
        learn: Callable[[M, Step], None] | None,
        steps: int,
    ) -> Trajectory:
        """Take `steps` steps, or fewer if the learner interrupts."""
        m, table = self.m, outcomes_of(model)
        phases, episodic = m.setting.objective.phases, m.setting.episodic
        terminal = model.terminal & episodic
        steps = min(steps, _MOST_STEPS // m.runs + 1)
        outcomes, lefts = [], []
        ended = np.zeros((steps, m.runs), bool)
        # Looking these up by state or by steps left is quicker than working them out at each step.
        first_pair = np.arange(len(terminal)) * float(m.actions)
        one_fewer, is_last = np.arange(-1, phases), np.arange(phases + 1) == 1
        one_fewer[1] = phases
        m.interrupt = False
        for over, draws in zip(ended, self._draw_luck(steps), strict=True):
            m.coin, m.dice = draws[0], draws[1]
            m.action = action = act(m)
            if m.bars:
                # Only a plugin that does without `m.best` and `m.explore` can name a barred one.
                action = np.where(m.allowed[m.state, action], action, m.at_random())
            came = table.edges.searchsorted(first_pair[self.state] + action + draws[2], "right")
            state = table.next_state[came]
            outcomes.append(came)
            lefts.append(m.left)
            m.t += 1
            if learn:
                m.choosing_in = self._as_seen(state)
                learn(m, Step(table.reward[came], m.choosing_in, terminal[state]))
            if episodic:
                timed_out = is_last[m.left] if m.horizon else draws[3] >= m.gamma
                np.logical_or(terminal[state], timed_out, out=over)
            m.left, m.fresh = one_fewer[m.left], over
            if episodic and np.count_nonzero(over):
                state = np.where(over, self._draw_starts(draws[4]), state)
                m.left[over] = phases
            self.move_to(state)
            if m.interrupt:
                break
        self.lead += len(outcomes)
        return Trajectory(np.array(outcomes), np.array(lefts), ended[: len(outcomes)])
