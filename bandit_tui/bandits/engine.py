"""Steps one agent in all of a group's runs at once, and hands it each reward when that is due."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Array, Floats, Ints, aligned
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.guards import checked_choice, guard, suspecting
from bandit_tui.bandits.memory import Decision, Memory
from bandit_tui.bandits.random_numbers import CommonRandomNumbers, StepBlock

# Sees each choice and its reward before the agent learns from them.
Watcher = Callable[[Memory, Floats], None]
_PAGE_STEPS = 32


class Feedback(NamedTuple):
    """Rewards arrive `batch` at a time, `delay` steps after the last pull of their batch."""

    batch: int = 1
    delay: int = 0

    @property
    def is_late(self) -> bool:
        return self.batch > 1 or self.delay > 0

    def known_before(self, step: int) -> int:
        """How many rewards, from the first on, have arrived when the choice of `step` is made."""
        return self.batch * max(0, (step - 1 - self.delay) // self.batch)

    def next_arrival(self, step: int) -> int:
        """The step after which more rewards arrive: this one, or a later one."""
        return self.known_before(step) + self.batch + self.delay

    def most_queued(self, steps: int) -> int:
        """The most rewards that wait at once, of those that arrive within the run."""
        if not self.is_late:
            return 0
        return min(self.batch + self.delay, self.known_before(steps))


AT_ONCE = Feedback()


class _QueuePage(NamedTuple):
    """Some consecutive steps. The arrays are shaped (steps, runs)."""

    arm: Array
    reward: Floats
    # The coin and the dice, shaped (steps, 2, runs), if they are kept.
    draws: Floats | None
    contexts: list[Floats | None]
    chances: list[Floats]


class RewardQueue:
    """Every step's choice and reward, from step 1 on, until they are taken out in that order.

    They are kept in pages, since a task is sent between processes and many small arrays are slow
    to send. For the same reason the coin and the dice are NaN, unless it `keeps_draws`.
    """

    def __init__(self, runs: int, keeps_draws: bool) -> None:
        self.runs, self.keeps_draws = runs, keeps_draws
        self._columns = np.arange(runs)
        self._no_draw = np.full(runs, np.nan)
        self.taken = 0
        self._pages: deque[_QueuePage] = deque()

    @staticmethod
    def step_bytes(runs: int, extras: int) -> int:
        """Roughly what one waiting step takes, with this many further numbers for each run."""
        return 200 + runs * (10 + 8 * extras)

    @property
    def nbytes(self) -> int:
        if not self._pages:
            return 0
        extras = len(self._pages[0].chances[0]) + (2 if self.keeps_draws else 0)
        if (context := self._pages[0].contexts[0]) is not None:
            extras += len(context)
        return len(self._pages) * _PAGE_STEPS * self.step_bytes(self.runs, extras)

    def put(self, choice: Decision, reward: Floats) -> None:
        row = (choice.t - 1) % _PAGE_STEPS
        if row == 0:
            shape = _PAGE_STEPS, self.runs
            draws = np.zeros((_PAGE_STEPS, 2, self.runs)) if self.keeps_draws else None
            self._pages.append(
                _QueuePage(np.zeros(shape, np.uint16), np.zeros(shape), draws, [], [])
            )
        page = self._pages[-1]
        page.arm[row] = choice.arm
        if page.draws is not None:
            page.draws[row] = choice.coin, choice.dice
        page.reward[row] = reward
        page.contexts.append(choice.context)
        # A copy, since an agent may write its next chances over these.
        page.chances.append(choice.chances.copy() if choice.chances.size else choice.chances)

    def take(self) -> tuple[Decision, Floats]:
        row = self.taken % _PAGE_STEPS
        self.taken += 1
        page = self._pages[0]
        if row == _PAGE_STEPS - 1:
            self._pages.popleft()
        arm = page.arm[row].astype(np.intp)
        cell = arm * self.runs + self._columns
        coin, dice = (self._no_draw, self._no_draw) if page.draws is None else page.draws[row]
        choice = Decision(self.taken, arm, cell, coin, dice, page.contexts[row], page.chances[row])
        return choice, page.reward[row]


class Player:
    """An agent and its memory. `choose` and `learn` are the two halves of a step."""

    def __init__(
        self, agent: Agent, common: CommonRandomNumbers, feedback: Feedback = AT_ONCE
    ) -> None:
        self.agent = agent
        self.feedback = feedback
        self.problem = common.problem
        self._is_plugin = agent.is_plugin
        arms = len(common.means)
        self.memory = agent.memory_type(
            arms, common.runs, common.steps, common.problem.rewards, common.agent_stream()
        )
        if agent.is_plugin:
            guard(self.memory)
        if features := self.problem.context_size:
            # So that `start` can tell the number of features.
            self.memory.context = np.zeros((features, common.runs))
        with suspecting(agent, self.problem):
            agent.start(self.memory)
            # The steps in which it tries every arm, and the first of them that it must hear from.
            self._opening = int(min(arms * agent.tries_each(self.memory), common.steps))
            self._needed = int(min(arms * agent.awaits_each(self.memory), common.steps))
        self._awaited = self._needed
        self.pending = RewardQueue(common.runs, agent.is_plugin or agent.learns_by_draws())
        # Later rewards would arrive after the last choice, so they need no place in the queue.
        self._last_to_arrive = feedback.known_before(common.steps)
        self._untried = np.ones(common.means.shape, bool)
        self._columns = np.arange(common.runs)
        # An array, since numpy takes longer to convert a Python number than to multiply by it.
        self._row_length = np.array(common.runs, np.intp)

    def choose(self, t: int, coin: Floats, dice: Floats, context: Floats | None = None) -> Decision:
        """Each run's pull at step `t`, given that step's common random numbers."""
        m = self.memory
        m.t = t
        m.coin = coin
        m.dice = dice
        if context is not None:
            m.context = context
        if t <= self._opening or self._awaited > 0:
            # Until the opening's rewards are in, an arm may have no estimate to compete with.
            m.arm = self._try_next()
        elif self._is_plugin:
            m.arm = checked_choice(self.agent, m)
        else:
            m.arm = self.agent.choose(m)
        m.cell = m.arm * self._row_length + self._columns
        return Decision.of(m)

    def learn(self, choice: Decision, reward: Floats) -> None:
        """Give the agent the rewards, shaped (runs,), of this choice or any earlier one."""
        m = self.memory
        if choice.t <= self._needed:
            self._awaited -= 1
        if choice.t == m.t:
            self.agent.learn(m, reward)
            return
        present = Decision.of(m)
        choice.restore(m)
        self.agent.learn(m, reward)
        present.restore(m)

    def _learn_when_due(self, choice: Decision, reward: Floats) -> None:
        """Queue this step's reward, and hand over those that arrive before the next choice."""
        if choice.t <= self._last_to_arrive:
            self.pending.put(choice, reward)
        arrived = min(self.feedback.known_before(choice.t + 1), self._last_to_arrive)
        if self.pending.taken < arrived:
            # The memory goes back to each earlier step, and returns to the present only once.
            while self.pending.taken < arrived:
                earlier, paid = self.pending.take()
                earlier.restore(self.memory)
                self.learn(earlier, paid)
            choice.restore(self.memory)
        self.memory.choices_until_reward = self.feedback.next_arrival(choice.t + 1) - choice.t

    def _try_next(self) -> Ints:
        """A random arm among those not yet tried in this round of the opening."""
        m = self.memory
        if (m.t - 1) % m.arms == 0:
            self._untried[:] = True
        arm = m.best(self._untried)
        m.how = "opening" if m.t <= self._opening else "waiting"
        self._untried[arm, self._columns] = False
        return arm

    def play(self, block: StepBlock, watch: Watcher | None = None) -> tuple[Floats, Floats]:
        """The rewards and the regrets of the block's steps, each shaped (steps, runs)."""
        pay = self.problem.checked_pay
        learn = self._learn_when_due if self.feedback.is_late else self.learn
        rewards, pulled_means = aligned((2, *block.noise.shape))
        steps = zip(block.means, block.noise, block.coins, block.dice, pulled_means, strict=True)
        with suspecting(self.agent, self.problem):
            for row, (means, noise, coin, dice, mean) in enumerate(steps):
                context = None if block.contexts is None else block.contexts[row]
                choice = self.choose(block.first + row, coin, dice, context)
                # Fills in `mean`. Every cell is in range, and "wrap" spares numpy a copy.
                means.take(choice.cell, None, mean, "wrap")
                reward = pay(choice.arm, mean, noise)
                rewards[row] = reward
                if watch:
                    watch(self.memory, reward)
                learn(choice, reward)
        return rewards, np.subtract(block.best, pulled_means, out=pulled_means)
