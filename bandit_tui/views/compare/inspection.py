"""One run from the inside: the arms as they are, what the agent thinks, and why it chose."""

from collections.abc import Sequence

import numpy as np

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.agents.uniform import Uniform
from bandit_tui.bandits.problem import Bandit, ContextualBandit
from bandit_tui.experiments.compare.inspection import Inspection, Pull, PullLog
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.compare.record import Curves
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.kind import Job
from bandit_tui.present.numbers import compact, count
from bandit_tui.present.terms import terms_for
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.text import Line, Span, frame, rule, spread, walls, wrap
from bandit_tui.render.terminal.themes import glyph, ink
from bandit_tui.views.compare.belief_rows import arm_rows
from bandit_tui.views.compare.beliefs import picture_of
from bandit_tui.views.compare.contexts import context_rows, has_maps
from bandit_tui.views.compare.reasons import percent, reason
from bandit_tui.views.compare.stepped import BanditContext
from bandit_tui.views.view import View
from bandit_tui.work.outcome import Outcome


class InspectView(View[Compare, Bandit, Agent, Curves]):
    zooms = 2
    guide = (
        "One of the runs behind the charts, as the selected agent saw it just before each pull. "
        "Each arm's row shows what the agent has learned, beside the true mean that it cannot see. "
        "The strip lists the latest pulls. A pull explored if it was made at random, or its arm "
        "was new or lacked the highest estimate. Step with , and . and see the next run with m. "
        "With contexts, the true means and the best arm are those of this step's context."
    )

    def edited(self, before: BanditContext, after: Experiment[Compare, Bandit, Agent]) -> None:
        super().edited(before, after)
        self.arrange(run=min(self.settings.run, after.kind.runs))

    def next_metric(self, experiment: Experiment[Compare, Bandit, Agent]) -> None:
        self.arrange(run=self._run(experiment) % experiment.kind.runs + 1)

    def _run(self, experiment: Experiment[Compare, Bandit, Agent]) -> int:
        return min(self.settings.run, experiment.kind.runs)

    def _job(
        self, experiment: Experiment[Compare, Bandit, Agent], selected: int
    ) -> Job[Inspection, Bandit, Agent]:
        kind = Inspection(**experiment.kind.values(), run=self._run(experiment) - 1)
        return Job(kind, experiment.problem, experiment.entries[selected].agent)

    def extra_jobs(
        self, experiment: Experiment[Compare, Bandit, Agent], selected: int
    ) -> list[Job]:
        return [self._job(experiment, selected)]

    def _outcome(self, context: BanditContext) -> Outcome[PullLog]:
        return context.outcomes[self._job(context.experiment, context.selected)]

    def _pulls(self, context: BanditContext) -> tuple[Pull, ...]:
        """The pulls known so far."""
        record = self._outcome(context).record
        return record.pulls if record else ()

    def _length(self, context: BanditContext) -> int:
        """How many pulls there will be."""
        job = self._job(context.experiment, context.selected)
        return job.kind.recorded(job.problem)

    def _step(self, context: BanditContext) -> int:
        # The first pulls decide the most, so they get the most time.
        return int(self._length(context) ** context.position + 1e-6)

    def _place(self, context: BanditContext, step: int) -> float:
        return float(np.log(max(step, 1)) / np.log(max(self._length(context), 2)))

    def clock(self, context: BanditContext) -> str:
        last = f"{self._length(context):,}"
        return f"pull {self._step(context):>{len(last)},}/{last}"

    def nudge(self, context: BanditContext, direction: int) -> float:
        return self._place(context, self._step(context) + direction)

    def frontier(self, context: BanditContext) -> float:
        if self._outcome(context).pending:
            return self._place(context, len(self._pulls(context)))
        return 1.0

    def draw(self, context: BanditContext, width: int, height: int) -> list[Line]:
        experiment, pulls, step = context.experiment, self._pulls(context), self._step(context)
        entry, runs = experiment.entries[context.selected], experiment.kind.runs
        name = f"{glyph(entry.slot)} {experiment.labels[context.selected]}"
        title = [Span(name, f"{ink(entry.slot)} bold")]
        note = [Span(f"run {self._run(experiment):,} of {runs:,}", "muted", RunAction("metric"))]
        if len(pulls) < step:
            waiting = " failed" if self._outcome(context).error else " computing…"
            return frame([[Span(waiting, "faint")]], width, height, title, note)
        problem, pull = experiment.problem, pulls[step - 1]
        story_height = 2 if height < 16 or width > 140 else 3
        if problem.context_size and width < 60:
            # A prediction and a bonus take a line more to explain.
            story_height = 4 if height >= 14 else 3
        terms = terms_for(problem)
        # The maps have first call on the room.
        mapped = isinstance(problem, ContextualBandit) and has_maps(problem, entry.agent)
        with_strip = height >= (36 if mapped else 22)
        strip = past_pulls(pulls, step, width - 2, terms.strip) if with_strip else []
        if experiment.kind.feedback.is_late:
            strip = [_awaited(experiment.kind, pull, step, problem.names()), *strip]
        room = height - story_height - len(strip) - 2
        picture = picture_of(problem, entry.agent, pull, entry.slot)
        if isinstance(problem, ContextualBandit):
            arms = context_rows(problem, entry.agent, picture, width, room, context.look.theme)
        else:
            arms = arm_rows(picture, problem.names(), width, room, terms)
        return [
            rule(width, "╭╮", title, note),
            *arms,
            *walls(_story(entry.agent, pull, step, problem, width), width, story_height),
            *walls(strip, width, len(strip)),
            rule(width, "╰╯"),
        ]


def _awaited(kind: Compare, pull: Pull, step: int, names: list[str]) -> Line:
    """The rewards of earlier pulls that the agent had not seen, and when the next are due."""
    arrival, total = kind.feedback.next_arrival(step), int(pull.awaited.sum())
    due = f"more after pull {arrival:,}" if arrival < kind.steps else "no more arrive in time"
    words = f" Awaiting {count(total, 'reward')}; {due}."
    arms = [arm for arm in (-pull.awaited).argsort(kind="stable") if pull.awaited[arm]]
    by_arm = ", ".join(f"{names[arm]}: {pull.awaited[arm]:,.0f}" for arm in arms)
    return [Span(words, "warn"), Span(f"  {by_arm}", "muted")]


def _story(agent: Agent, pull: Pull, step: int, problem: Bandit, width: int) -> list[Line]:
    """What just happened, and why."""
    names, best_arm = problem.names(), terms_for(problem).best_arm
    best = f"the {best_arm}" if pull.was_best else f"not the {best_arm}"
    if problem.context_size and width >= 60:
        best += " here"
    what = [
        Span(f" Pull {step:,}: {names[pull.arm]}", "bold"),
        Span(f" paid {compact(pull.reward)} ({best})."),
    ]
    words = reason(agent.score, pull, names)
    if isinstance(agent, Uniform):
        words = "It pulls every arm once in each round, in a random order, whatever they pay."
    why = wrap(words, width - 4, "accent")
    return [what, *([Span(" "), *line] for line in why)]


_LABEL, _TOTAL = 12, 17


def past_pulls(pulls: Sequence[Pull], step: int, width: int, best_arm: str) -> list[Line]:
    """Three lines, with a column for each of the pulls up to `step` that fit."""
    now = pulls[step - 1]
    size = len(str(len(now.means) - 1)) + 1
    first = max(0, step - max(1, (width - _LABEL - _TOTAL) // size))
    shown = pulls[first:step]
    arms = "".join(str(pull.arm).rjust(size) for pull in shown)
    best = "".join(("★" if pull.was_best else " ").rjust(size) for pull in shown)
    explored = "".join(("●" if pull.explored else " ").rjust(size) for pull in shown)
    rows = [
        ("arm pulled", Span(arms, "bold"), f"pulls {first + 1:,}–{step:,}"),
        (best_arm, Span(best, "good"), f"{percent(now.best_pulls / step)} so far"),
        ("explored", Span(explored, "warn"), f"{percent(now.explorations / step)} so far"),
    ]
    return [
        spread([Span(f" {label}".ljust(_LABEL), "muted"), marks], [Span(f"{end} ", "muted")], width)
        for label, marks, end in rows
    ]
