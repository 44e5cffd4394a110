"""An experiment: settings, a problem and agents. It is checked when made, and never changes."""

import copy
import itertools
import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Generic, NamedTuple, Self

from bandit_tui.bandits.guards import suspecting
from bandit_tui.components import Component
from bandit_tui.errors import InputError, at
from bandit_tui.experiments.axes import (
    MAX_POINTS,
    Owner,
    ParamAxis,
    Setting,
    describe,
    expand,
    read_axis,
    refuse_for_files,
)
from bandit_tui.experiments.kind import A_co, Job, K_co, P_co
from bandit_tui.experiments.lesson import Claim, Notes, TryPlan
from bandit_tui.experiments.view_settings import SavedView
from bandit_tui.params import glimpse

MAX_AGENTS = 100
MAX_BYTES = 2e9


@dataclass(frozen=True)
class Entry(Generic[A_co]):
    """An agent as it is listed in an experiment."""

    agent: A_co
    label: str = ""
    hidden: bool = False
    # Picks its colour, which it keeps when others are added or deleted.
    slot: int = 0


class Point(NamedTuple, Generic[K_co, P_co, A_co]):
    """One agent with every parameter fixed, and the index of the entry that it comes from."""

    entry: int
    label: str
    job: Job[K_co, P_co, A_co]
    # Its value on each of its axes, and on those alone that the problem and the settings own.
    setting: Setting = ()
    at: Setting = ()


class Place(NamedTuple, Generic[K_co, P_co]):
    """The settings and the problem at one value of each axis that all agents share."""

    kind: K_co
    problem: P_co


@dataclass(frozen=True)
class Experiment(Generic[K_co, P_co, A_co]):
    kind: K_co
    problem: P_co
    entries: tuple[Entry[A_co], ...]
    notes: Notes = field(default_factory=Notes)
    claims: tuple[Claim, ...] = ()
    # In the order of their owners. An owner itself holds the first value of each of its axes.
    axes: tuple[ParamAxis, ...] = ()
    view: SavedView = field(default_factory=SavedView)
    plan: TryPlan = field(default_factory=TryPlan)

    def __post_init__(self) -> None:
        self._check_size()
        with suspecting(self.problem):
            problem = self._sets_defaults or self.problem
            fitted = self.kind.fitted(problem, [entry.agent for entry in self.entries])
        object.__setattr__(self, "kind", fitted)
        for point in self.points:
            kind, problem, agent, _ = point.job
            with at(_where(agent.name, point.at)), suspecting(agent, problem):
                kind.check(problem, agent)
                kind.groups(problem, agent)
        size = sum(p.job.kind.footprint(p.job.problem, p.job.agent) for p in self.points)
        if size > MAX_BYTES:
            raise InputError(
                f"it would take {size / 1e9:.1f} GB, past the limit of {MAX_BYTES / 1e9:g}; use "
                "fewer runs or agents, or a shorter window, horizon, batch or delay"
            )
        for number, claim in enumerate(self.claims, 1):
            with at(f"claim {number}"):
                self.check_claim(claim)

    def _check_size(self) -> None:
        if not 1 <= len(self.entries) <= MAX_AGENTS:
            raise InputError(
                f"an experiment takes 1 to {MAX_AGENTS} agents, not {len(self.entries)}"
            )
        each = [self.axes_of(index) for index in range(len(self.entries))]
        count = sum(math.prod(len(axis.values) for axis in axes) for axes in each)
        if count > MAX_POINTS:
            raise InputError(f"the sweep has {count:,} points; shorten it to {MAX_POINTS:,}")
        for entry, axes in zip(self.entries, each, strict=True):
            if len(axes) > 2:
                raise InputError(
                    f"{entry.agent.name}: at most two parameters can be lists, counting the "
                    f"problem's and the settings; give one value for one of "
                    f"{', '.join(axis.key for axis in axes)}"
                )
        if both := self.lists_of("problem").keys() & self.lists_of("settings").keys():
            raise InputError(
                f"{min(both)} is a list in both the problem and the settings; keep one"
            )

    def check_claim(self, claim: Claim) -> None:
        if max(claim.agents) >= len(self.entries):
            raise InputError(f"it names agent {max(claim.agents) + 1}, of {len(self.entries)}")
        if claim.measure not in self.kind.claimable:
            raise InputError(f"measure must be {' or '.join(self.kind.claimable)} in this kind")
        if not _has_grid(claim, self.axes):
            raise InputError(
                f"agent {claim.agent} has no grid of two lists with {claim.explains} "
                "among its own parameters"
            )

    def axes_of(self, index: int) -> tuple[ParamAxis, ...]:
        """The axes that an entry's points lie along: its own, and those that all entries share."""
        return _axes_of(index, self.axes)

    @property
    def shared_axes(self) -> tuple[ParamAxis, ...]:
        """Those of the problem and the settings."""
        return tuple(axis for axis in self.axes if isinstance(axis.owner, str))

    def component(self, owner: Owner) -> Component:
        if isinstance(owner, int):
            return self.entries[owner].agent
        return self.kind if owner == "settings" else self.problem

    def lists_of(self, owner: Owner) -> dict[str, object]:
        return {axis.key: list(axis.values) for axis in self.axes if axis.owner == owner}

    @cached_property
    def _sets_defaults(self) -> P_co | None:
        first = Job(self.kind, self.problem, self.entries[0].agent)
        jobs = expand(first, self.shared_axes) if self.shared_axes else ()
        problem: P_co | None = self.kind.sets_defaults(job.problem for _, job in jobs)
        return problem

    @cached_property
    def places(self) -> dict[Setting, Place[K_co, P_co]]:
        """By a point's `at`. Whatever was not chosen is fitted to the problem at each."""
        if not self.shared_axes:
            return {(): Place(self.kind, self.problem)}
        agents = [entry.agent for entry in self.entries]
        places = {}
        for shared, job in expand(Job(self.kind, self.problem, agents[0]), self.shared_axes):
            with at(f"at {describe(shared)}"), suspecting(job.problem):
                fitted = job.kind.fitted(self._sets_defaults or job.problem, agents)
                places[shared] = Place(fitted, job.problem)
        return places

    @cached_property
    def following(self) -> frozenset[str]:
        """The settings that have no one value, because their defaults follow an axis."""
        first, *others = (place.kind.values() for place in self.places.values())
        varying = {key for key in first for other in others if other.get(key) != first[key]}
        return frozenset(varying - self.lists_of("settings").keys())

    def values_of(self, owner: Owner) -> dict[str, object]:
        """Every parameter that is set. Lists come last, in the order that decides the points'."""
        values = self.component(owner).values()
        if owner == "settings":
            values = {key: value for key, value in values.items() if key not in self.following}
        lists = self.lists_of(owner)
        return {key: value for key, value in values.items() if key not in lists} | lists

    @property
    def problem_label(self) -> str:
        """With its lists, and not only their first values."""
        return label_with_lists(self.problem, self.lists_of("problem"))

    @cached_property
    def labels(self) -> list[str]:
        """A distinct name for each entry."""
        labels = []
        for index, entry in enumerate(self.entries):
            swept = tuple(axis.key for axis in self.axes if axis.owner == index)
            labels.append(entry.label or entry.agent.as_label(omit=swept))
        return _distinct(labels)

    @cached_property
    def points(self) -> list[Point[K_co, P_co, A_co]]:
        firsts = {
            shared: (kind.for_computing(), problem, kind.marks(self.claims + self.plan.claims))
            for shared, (kind, problem) in self.places.items()
        }
        points = []
        for index, entry in enumerate(self.entries):
            own_axes = [axis for axis in self.axes if axis.owner == index]
            for own, job in expand(Job(self.kind, self.problem, entry.agent), own_axes):
                for shared, (kind, problem, marks) in firsts.items():
                    setting = own + shared
                    label = (
                        f"{self.labels[index]} {describe(setting)}"
                        if setting
                        else self.labels[index]
                    )
                    points.append(
                        Point(index, label, Job(kind, problem, job.agent, marks), setting, shared)
                    )
        labels = _distinct([point.label for point in points])
        return [point._replace(label=label) for point, label in zip(points, labels, strict=True)]

    @property
    def visible_points(self) -> list[int]:
        """The indices of the points that are not hidden."""
        return [i for i, point in enumerate(self.points) if not self.entries[point.entry].hidden]

    def with_view(self, view: SavedView) -> Self:
        """Instant, since no number depends on the view and nothing need be checked again."""
        return self._unchecked(view=view)

    def as_tried(self) -> Self:
        """With the caption and claims that apply once its exercise is done, and no exercise."""
        plan = self.plan
        kept = [claim for number, claim in enumerate(self.claims, 1) if number not in plan.drops]
        notes = replace(self.notes, exercise="")
        if plan.caption:
            notes = replace(notes, caption=plan.caption)
        return self.with_words(notes, (*kept, *plan.claims), TryPlan())

    def with_words(self, notes: Notes, claims: tuple[Claim, ...], plan: TryPlan) -> Self:
        """Instant, so each of the claims must be one that it or its plan has already."""
        return self._unchecked(notes=notes, claims=claims, plan=plan)

    def _unchecked(self, **changes: object) -> Self:
        """A copy with the same points."""
        twin = copy.copy(self)
        vars(twin).update(changes, points=self.points)
        return twin

    @property
    def rivals(self) -> list[list[int]]:
        """The visible points, in groups that face the same problem with the same settings."""
        groups: dict[Setting, list[int]] = {}
        for index in self.visible_points:
            groups.setdefault(self.points[index].at, []).append(index)
        return list(groups.values())

    def free_slot(self) -> int:
        return min(set(range(len(self.entries) + 1)) - {entry.slot for entry in self.entries})

    def with_parameter(self, owner: Owner, key: str, raw: object) -> Self:
        """With a parameter of an agent, the problem or the settings set. A list makes it an axis.

        A problem that is read from a file must be read again, and given to `with_problem`.
        """
        own = {other.key: other for other in self.axes if other.owner == owner}
        if axis := read_axis(owner, self.component(owner).params[key], raw):
            refuse_for_files(type(self.component(owner)), axis)
            own[key], raw = axis, axis.values[0]
        else:
            own.pop(key, None)
        if isinstance(owner, int):
            entry = self.entries[owner]
            edited = replace(entry, agent=entry.agent.edit(**{key: raw}))
            return self.with_entry(owner, edited, tuple(own.values()))
        kind, problem = self.kind, self.problem
        if owner == "settings":
            kind = kind.edit(**{key: raw})
        else:
            problem = problem.edit(**{key: raw})
        others = [other for other in self.axes if other.owner != owner]
        return self._with_shared(kind, problem, in_order([*others, *own.values()]))

    def with_problem(self, problem: Component) -> Self:
        """With another problem. An axis stays if this one is of the same type and starts on it."""
        same_type = problem.name == self.problem.name
        axes = tuple(axis for axis in self.axes if same_type or axis.owner != "problem")
        return self._with_shared(self.kind, problem, axes)

    def _with_shared(
        self, kind: Component, problem: Component, axes: tuple[ParamAxis, ...]
    ) -> Self:
        # One parameter may displace another, as gamma does horizon, and then its axis goes too.
        held: dict[Owner, dict[str, object]] = {
            "settings": kind.values(),
            "problem": problem.values(),
        }
        axes = tuple(
            axis
            for axis in axes
            if axis.owner not in held or held[axis.owner].get(axis.key) == axis.values[0]
        )
        claims = tuple(claim for claim in self.claims if _has_grid(claim, axes))
        return replace(self, kind=kind, problem=problem, claims=claims, axes=axes)  # type: ignore[arg-type]

    def with_entry(
        self, index: int, entry: Entry, axes: tuple[ParamAxis, ...] | None = None
    ) -> Self:
        """With the entry at `index` replaced, or added at the end; `axes` replace its own."""
        entries = (*self.entries[:index], entry, *self.entries[index + 1 :])
        every = self.axes
        if axes is not None:
            every = in_order([*(axis for axis in every if axis.owner != index), *axes])
        claims = tuple(claim for claim in self.claims if _has_grid(claim, every))
        return replace(self, entries=entries, claims=claims, axes=every)  # type: ignore[arg-type]

    def without_entry(self, index: int) -> Self:
        axes = []
        for axis in self.axes:
            if isinstance(axis.owner, str) or axis.owner < index:
                axes.append(axis)
            elif axis.owner > index:
                axes.append(axis._replace(owner=axis.owner - 1))
        # A claim goes when the agents that it names by number are no longer the same.
        claims = tuple(claim for claim in self.claims if max(claim.agents) < index)
        entries = self.entries[:index] + self.entries[index + 1 :]
        return replace(self, entries=entries, claims=claims, axes=tuple(axes), plan=TryPlan())


def in_order(axes: list[ParamAxis]) -> tuple[ParamAxis, ...]:
    """Entries' axes by entry, and then the shared ones, so that equal experiments are equal."""
    own = [axis for axis in axes if isinstance(axis.owner, int)]
    shared = [axis for axis in axes if isinstance(axis.owner, str)]
    return tuple(axis for group in (own, shared) for axis in sorted(group, key=lambda a: a.owner))


def _where(name: str, shared: Setting) -> str:
    return f"{name} at {describe(shared)}" if shared else name


def _axes_of(index: int, axes: tuple[ParamAxis, ...]) -> tuple[ParamAxis, ...]:
    return tuple(axis for axis in axes if axis.owner == index or isinstance(axis.owner, str))


def _has_grid(claim: Claim, axes: tuple[ParamAxis, ...]) -> bool:
    """Whether the grid is there, if the claim is about one."""
    # Rewards on different problems cannot be compared, so both lists must be the agent's own.
    keys = [axis.key for axis in axes if axis.owner == claim.agents[0]]
    return not claim.explains or (claim.explains in keys and len(keys) == 2)


def label_with_lists(component: Component, lists: dict[str, object]) -> str:
    words = [f"{key}={glimpse(values)}" for key, values in lists.items()]
    return " ".join([component.as_label(omit=tuple(lists)), *words])


def _distinct(labels: list[str]) -> list[str]:
    """The labels, with each repeat given the first number that no other label has."""
    taken = set(labels)
    distinct: dict[str, None] = {}
    for label in labels:
        name = label
        if label in distinct:
            numbered = (f"{label} #{number}" for number in itertools.count(2))
            name = next(text for text in numbered if text not in taken)
            taken.add(name)
        distinct[name] = None
    return list(distinct)
