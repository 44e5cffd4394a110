"""What every kind's display shares: the context that it draws, and its place on the timeline."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar, Generic, NamedTuple

from typing_extensions import TypeVar

from bandit_tui.bandits.problem import Bandit
from bandit_tui.components import Component
from bandit_tui.experiments.experiment import Experiment, Point
from bandit_tui.experiments.kind import A, Job, Kind, P, R
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.saved_view import chart_names, chart_of
from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.present.framing import Window
from bandit_tui.present.showing import Showing, Shown
from bandit_tui.render.terminal.axes import SteadyAxes
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.clicks import SelectAgent, Touch
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.render.terminal.themes import glyph, ink
from bandit_tui.work.outcome import Outcome, results_of

# As with P, A and R, the default lets code that serves every kind write a bare `View`.
K = TypeVar("K", bound=Kind, default=Any)

# New values for some of the problem's parameters.
ProblemChanges = Mapping[str, object]

_MOST_NAMES = 12


class VisibleAgent(NamedTuple, Generic[K, P, A, R]):
    """A point that is not hidden, with its results so far."""

    point: Point[K, P, A]
    slot: int
    selected: bool
    outcome: Outcome[R]

    @property
    def agent(self) -> A:
        return self.point.job.agent

    @property
    def record(self) -> R | None:
        return self.outcome.record

    def name(self, label: str = "") -> Line:
        style = f"{ink(self.slot)} bold" if self.selected else ink(self.slot)
        text = f"{glyph(self.slot)} {label or self.point.label}"
        return [Span(text, style, SelectAgent(self.point.entry))]

    def waiting(self) -> Line:
        """What stands in for results that are not there."""
        return [Span("failed", "bad") if self.outcome.error else Span("computing…", "faint")]


class ViewContext(NamedTuple, Generic[K, P, A, R]):
    """`position` runs from 0 to 1 over the playback. `selected` indexes the entries."""

    experiment: Experiment[K, P, A]
    # For the experiment's own jobs, and for the view's extra jobs, whose records may differ.
    outcomes: Mapping[Job, Outcome]
    position: float = 1.0
    selected: int = -1
    look: Look = Look()

    def visible(self) -> list[VisibleAgent[K, P, A, R]]:
        return list(_visible(self.experiment, tuple(self.outcomes.values()), self.selected))

    def showing(self, settings: ViewSettings, step: int | None = None) -> Showing:
        points = [
            Shown(item.point, item.slot, item.selected, item.record, item.outcome.done)
            for item in self.visible()
        ]
        return Showing(self.experiment, points, settings, step=step)

    def records(self) -> dict[Job, R]:
        """Of the jobs that are done."""
        return {job: out.record for job, out in self.outcomes.items() if out.done and out.record}

    def results(self) -> Results[K, P, A, R] | None:
        """None until every point is done."""
        return results_of(self.experiment, self.outcomes)


# A frame asks several times, and looking up a thousand jobs takes milliseconds. The answer holds
# while results arrive, since an outcome takes them in place.
@lru_cache(maxsize=2)
def _visible(
    experiment: Experiment, outcomes: tuple[Outcome, ...], selected: int
) -> list[VisibleAgent]:
    by_job = {outcome.job: outcome for outcome in outcomes}
    visible: list[VisibleAgent] = []
    for point in experiment.points:
        entry = experiment.entries[point.entry]
        if not entry.hidden:
            outcome = by_job[point.job]
            visible.append(VisibleAgent(point, entry.slot, point.entry == selected, outcome))
    return visible


class Stretch(NamedTuple):
    """The steps that a chart shows, the playhead's step, and whether the chart is fitted."""

    window: Window
    step: float
    fitted: bool


class View(ABC, Generic[K, P, A, R]):
    """Draws one kind of experiment, and remembers how the viewer has arranged it."""

    # How many states the zoom key goes through.
    zooms = 1
    frames_per_second = 15
    # Whether the clock moves the playhead, or it simply stands at the frontier.
    paced = True
    # The footer's keys and their words, if it takes keys for itself.
    keys: ClassVar[dict[str, str]] = {}
    # How to read it, for the help screen.
    guide = ""

    def __init__(self) -> None:
        self.settings = ViewSettings()
        self.axes = SteadyAxes()

    def arrange(self, **changes: object) -> None:
        """Change some of its settings."""
        self.settings = self.settings.edit(**changes)

    def chart(self, experiment: Experiment[K, P, A]) -> str:
        return chart_of(experiment, self.settings)

    def next_metric(self, experiment: Experiment[K, P, A]) -> None:
        """Act on the metric key."""
        names = chart_names(experiment)
        place = names.index(self.chart(experiment)) + 1
        self.arrange(chart=names[place] if place < len(names) else None)

    @property
    def zoom(self) -> int:
        return self.settings.zoom % self.zooms

    @abstractmethod
    def draw(self, context: ViewContext[K, P, A, R], width: int, height: int) -> list[Line]:
        """The results as of the playhead. It changes nothing in the view but `axes`."""

    def table(self, context: ViewContext[K, P, A, R], width: int, height: int) -> list[Line]:
        """The table of results under its charts, in a view of that height."""
        return []

    @abstractmethod
    def clock(self, context: ViewContext[K, P, A, R]) -> str:
        """The playhead's place, in words."""

    @abstractmethod
    def nudge(self, context: ViewContext[K, P, A, R], direction: int) -> float:
        """The position one step away."""

    @abstractmethod
    def frontier(self, context: ViewContext[K, P, A, R]) -> float:
        """The furthest position that has been computed."""

    def step_length(self, context: ViewContext[K, P, A, R]) -> float | None:
        """The share of the playback that one step takes here, if slow speeds should show each."""

    def stretch(self, context: ViewContext[K, P, A, R]) -> Stretch | None:
        """None unless it shows curves over the steps, which the chart keys can arrange."""
        return None

    def edited(self, before: ViewContext[K, P, A, R], after: Experiment[K, P, A]) -> None:
        """Hear that the experiment is about to change."""
        if before.experiment.problem != after.problem:
            self.axes.clear()

    def takes(self, key: str) -> bool:
        """Whether it takes the key for itself."""
        return False

    def press(self, context: ViewContext[K, P, A, R], key: str) -> ProblemChanges | None:
        """Act on a key that it takes."""

    def touch(
        self, context: ViewContext[K, P, A, R], first: Touch, now: Touch
    ) -> ProblemChanges | None:
        """The mouse went down on `first`, and has been dragged to `now`, which may be the same."""

    def pick(self, context: ViewContext[K, P, A, R], index: int) -> str:
        """Act on a click on one of its own things. Returns what to tell the user, if anything."""
        return ""

    def extra_jobs(self, experiment: Experiment[K, P, A], selected: int) -> list[Job]:
        """Jobs that the current arrangement needs besides the experiment's own."""
        return []

    def printed_height(self, experiment: Experiment[K, P, A]) -> int:
        """The lines that `run` should give it."""
        return 28 + len(experiment.entries)

    def printed_after(self, context: ViewContext[K, P, A, R], width: int) -> list[Line]:
        """Whatever else `run` should print under it."""
        return []


def problem_note(problem: Component) -> str:
    """What a file gave: its arms' names, and anything to beware of."""
    if not (caveats := problem.caveats()):
        return ""
    parts = [caveats[0]]
    if isinstance(problem, Bandit) and (names := problem.names()):
        arms = f"arms: {', '.join(names[:_MOST_NAMES])}"
        if len(names) > _MOST_NAMES:
            arms += f" and {len(names) - _MOST_NAMES:,} more"
        parts.append(arms)
    note = "; ".join(parts + caveats[1:])
    return note[0].upper() + note[1:] + "."
