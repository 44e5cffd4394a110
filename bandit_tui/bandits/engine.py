"""Steps one agent through a block of luck, in all of a group's runs at once."""

from collections.abc import Callable

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent, Memory
from bandit_tui.bandits.luck import Block, Luck


class Player:
    def __init__(self, agent: Agent, luck: Luck) -> None:
        self.agent, self.problem = agent, luck.problem
        self.memory = Memory(len(luck.means), luck.runs, luck.problem.rewards, luck.agent_stream())
        agent.start(self.memory)

    def play(
        self, block: Block, watch: Callable[[Memory, Floats], None] | None = None
    ) -> tuple[Floats, Floats]:
        """The rewards and the regrets of the block's steps, each shaped (steps, runs).

        `watch` sees each choice and its reward before the agent learns from them.
        """
        m, choose, learn, pay = self.memory, self.agent.choose, self.agent.learn, self.problem.pay
        opening = m.arms if self.agent.tries_each(m) else 0
        rewards, expected = np.empty((2, *block.noise.shape))
        columns, stride = np.arange(m.runs), np.intp(m.runs)
        steps = zip(block.means, block.noise, *block.choices.swapaxes(0, 1), expected, strict=True)
        for row, (means, noise, m.coin, m.dice, mean) in enumerate(steps):
            m.t = block.first + row
            m.arm = arm = m.best(m.count == 0) if m.t <= opening else choose(m)
            m.cell = cell = arm * stride
            cell += columns
            means.take(cell, out=mean, mode="wrap")
            rewards[row] = reward = pay(arm, mean, noise)
            if watch:
                watch(m, reward)
            learn(m, reward)
        return rewards, np.subtract(block.best, expected, out=expected)
