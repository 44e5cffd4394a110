"""Some agents stepping through one group's luck."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.engine import Feedback, Player
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.random_numbers import CommonRandomNumbers, StepBlock
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.experiments.compare.accumulator import CurveAccumulator
from bandit_tui.experiments.compare.arm_results import ArmTally
from bandit_tui.experiments.compare.record import Curves, Timeline
from bandit_tui.experiments.compare.spread import Endings, LastPulls, Spread
from bandit_tui.experiments.kind import Key, Task
from bandit_tui.experiments.stats import Moments


class _Tally:
    """One agent's results up to the end of one timeline."""

    def __init__(
        self, agent: Agent, timeline: Timeline, luck: CommonRandomNumbers, feedback: Feedback
    ) -> None:
        self.problem = luck.problem
        self.agent, self.steps = agent, timeline.steps
        rewards = luck.problem.rewards
        span = rewards.span if isinstance(rewards, Bounded) else 0
        self.curves = CurveAccumulator(timeline, luck.runs, span)
        self.last_pulls = LastPulls(self.steps)
        from_memory = not (agent.is_plugin or feedback.is_late) and agent.keeps_sample_means()
        self.arms = ArmTally(self.steps, from_memory)
        self.endings: Endings | None = None

    def watchers(self, last: int) -> list[LastPulls | ArmTally]:
        """Those that must see the pulls of a block that ends with step `last`."""
        watchers: list[LastPulls | ArmTally] = []
        if last > self.last_pulls.after:
            watchers.append(self.last_pulls)
        if last >= self.steps or not self.arms.from_memory:
            watchers.append(self.arms)
        return watchers

    def add(self, block: StepBlock, reward: Floats, regret: Floats) -> None:
        """Take in as much of the block as lies within the timeline. It overwrites `regret`."""
        rows = min(len(reward), self.steps - block.first + 1)
        self.last_pulls.count(block)
        self.arms.count(reward[:rows])
        self.curves.add(block.first, block.stakes[:rows], reward[:rows], regret[:rows])
        if block.first + rows > self.steps:
            means, regrets = block.means[rows - 1], self.curves.regret
            wrong = None
            if not self.problem.context_size:
                wrong = Moments.of(self.last_pulls.wrong(means)[None])
            arms = self.arms.results(self.problem, means)
            self.endings = Endings(Spread.of(regrets), wrong, arms, regrets)


def _watch(watchers: list[LastPulls | ArmTally], m: Memory, reward: Floats) -> None:
    for watcher in watchers:
        watcher.watch(m, reward)


class CompareTask(Task[Key, Curves]):
    """An agent that is wanted on several timelines is stepped once, to the end of the longest."""

    def __init__(
        self,
        luck: CommonRandomNumbers,
        wanted: Mapping[Key, tuple[Agent, Timeline]],
        feedback: Feedback,
    ) -> None:
        self.luck = luck
        self.tallies = {key: _Tally(*pair, luck, feedback) for key, pair in wanted.items()}
        agents = dict.fromkeys(agent for agent, _ in wanted.values())
        self.players = {agent: Player(agent, luck, feedback) for agent in agents}

    @property
    def progress(self) -> float:
        return min(1.0, self.luck.t / max(tally.steps for tally in self.tallies.values()))

    @property
    def baggage(self) -> int:
        return sum(player.pending.nbytes for player in self.players.values())

    def advance(self) -> None:
        block = self.luck.next()
        unfinished = [tally for tally in self.tallies.values() if tally.endings is None]
        for agent, player in self.players.items():
            tallies = [tally for tally in unfinished if tally.agent == agent]
            if not tallies:
                continue
            watchers = [watcher for tally in tallies for watcher in tally.watchers(self.luck.t)]
            reward, regret = player.play(block, partial(_watch, watchers) if watchers else None)
            for tally in tallies[1:]:
                tally.add(block, reward, regret.copy())
            tallies[0].add(block, reward, regret)

    def take(self) -> dict[Key, Curves]:
        return {
            key: replace(tally.curves.take(), endings=tally.endings)
            for key, tally in self.tallies.items()
        }

    def drop(self, key: Key) -> None:
        agent = self.tallies.pop(key).agent
        if all(tally.agent != agent for tally in self.tallies.values()):
            del self.players[agent]
