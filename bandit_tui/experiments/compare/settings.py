"""What every kind that steps bandit agents through shared luck has in common."""

from collections.abc import Mapping
from typing import ClassVar

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.engine import Feedback, RewardQueue
from bandit_tui.bandits.guards import check_luck
from bandit_tui.bandits.problem import Bandit, check_size
from bandit_tui.bandits.random_numbers import CommonRandomNumbers, group_size
from bandit_tui.components import Component
from bandit_tui.experiments.kind import Kind, R
from bandit_tui.params import param


class FeedbackSettings(Component):
    """A class of their own, so that forms list these after the runs and the seed."""

    batch: int = param(
        1,
        low=1,
        high=1e9,
        sweep=(1, 2, 5, 10, 20, 50, 100, 200, 500),
        help="Rewards reach the agent this many at a time",
    )
    delay: int = param(
        0,
        low=0,
        high=1e9,
        sweep=(0, 1, 2, 5, 10, 20, 50, 100, 200),
        help="Further pulls that are made before a reward, or a batch, arrives",
    )

    @property
    def feedback(self) -> Feedback:
        return Feedback(self.batch, self.delay)


class BanditKind(Kind[Bandit, Agent, R], FeedbackSettings):
    agent_type: ClassVar[type[Component]] = Agent
    problem_type: ClassVar[type[Component]] = Bandit
    default_problem: ClassVar[Mapping[str, object]] = {"type": "gaussian"}

    steps: int = param(
        1000,
        low=1,
        high=1e9,
        sweep=(100, 200, 500, 1000, 2000, 5000, 10_000),
        help="Pulls in each run",
    )

    def check(self, problem: Bandit, agent: Agent) -> None:
        if problem.is_plugin:
            check_luck(problem)
        if problem.context_size:
            check_size(problem.size, problem.context_size)
        problem.check_resolution(self.steps)
        agent.check(problem.rewards)

    def footprint(self, problem: Bandit, agent: Agent) -> float:
        runs = self.runs_in(problem, agent, 0)
        # An agent that draws by chances may keep them with each choice, and so may any plugin.
        chances = problem.size if agent.score == "chance" or agent.is_plugin else 0
        draws = 2 if agent.is_plugin or agent.learns_by_draws() else 0
        extras = chances + draws + problem.context_size
        queue = self.feedback.most_queued(self.steps) * RewardQueue.step_bytes(runs, extras)
        return agent.history(self.steps) * runs + queue

    def group_size(self, problem: Bandit, agent: Agent) -> int:
        return group_size(problem.size, problem.context_size)

    def luck(self, problem: Bandit, group: int) -> CommonRandomNumbers:
        # The groups are the same for every agent, since they share their luck.
        size = group_size(problem.size, problem.context_size)
        return CommonRandomNumbers(
            problem, self.seed, group, min(size, self.runs - group * size), self.steps
        )
