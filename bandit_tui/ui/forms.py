"""Form rows, made from the parameter declarations."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from bandit_tui.data import picked_keys
from bandit_tui.errors import InputError
from bandit_tui.experiments import catalog
from bandit_tui.experiments.axes import Owner
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.params import Param, items, nudge, show
from bandit_tui.ui.data_files import with_data


class Field(NamedTuple):
    """`put` gives the experiment with this field set to a value, or to text that spells one.

    It is slow, so commands call it through `AppState.change`.
    """

    spec: Param
    value: object
    put: Callable[[object], Experiment]
    matters: bool = True
    # Whose parameter it is, if a list can make it an axis.
    owner: Owner | None = None

    @property
    def swept(self) -> bool:
        return self.owner is not None and isinstance(self.value, list)

    @property
    def text(self) -> str:
        return show(self.value)

    @property
    def steps(self) -> bool:
        """Whether arrows change it."""
        scalar = self.spec.numeric or self.spec.type is bool or bool(self.spec.choices)
        return scalar and not isinstance(self.value, list)

    def nudged(self, direction: int, times: int = 1) -> Experiment:
        """With the value stepped `times` over, or as far as it can go."""
        values = [nudge(self.spec, self.value, direction)]
        while len(values) < times:
            values.append(nudge(self.spec, values[-1], direction))
        if self.spec.choices:
            # Pass over choices that cannot be used here.
            tries = values[-1:]
            for _ in self.spec.choices[2:]:
                tries.append(nudge(self.spec, tries[-1], direction))
        else:
            tries = values[::-1]
        for value in tries[:-1]:
            with suppress(InputError):
                return self.put(value)
        return self.put(tries[-1])


def _fields(experiment: Experiment, owner: Owner) -> list[Field]:
    component, values = experiment.component(owner), experiment.values_of(owner)
    fields = []
    for key, spec in component.params.items():
        # An agent's choices can be listed too.
        choice = isinstance(owner, int) and (spec.type is bool or bool(spec.choices))
        listable = spec.numeric or choice
        put = partial(_put_listable if listable else _put, experiment, owner, key)
        field = Field(spec, values.get(key), put, component.matters(key))
        fields.append(field._replace(owner=owner) if listable else field)
    return fields


def _put_listable(experiment: Experiment, owner: Owner, key: str, raw: object) -> Experiment:
    if isinstance(raw, str):
        raw = typed_list(key, raw) or raw
    return experiment.with_parameter(owner, key, raw)


def _put(experiment: Experiment, owner: Owner, key: str, raw: object) -> Experiment:
    if owner == "problem":
        return experiment.with_problem(with_data(experiment.problem.edit(**{key: raw})))
    return experiment.with_parameter(owner, key, raw)


def typed_list(key: str, text: str) -> list[object]:
    """The items of a list as someone typed it; none if it is a single value."""
    if text.strip().startswith("["):
        return list(items(text, key))
    # "0,5" and "1,000,000" are more likely one number than a list.
    if re.fullmatch(r"\s*-?\d+(,\d+|(,\d{3})+)\s*", text):
        raise InputError(
            "write a number without commas and a decimal with a point, "
            f"or a list in brackets: [{text}]"
        )
    listed = list(items(text, key))
    return listed if len(listed) > 1 else []


def agent_form(experiment: Experiment, index: int) -> list[Field]:
    entry = experiment.entries[index]

    def relabel(text: object) -> Experiment:
        return experiment.with_entry(index, replace(entry, label=str(text).strip()))

    label = Param("", "Its name on screen; left empty, one is made up", name="label", type=str)
    return [
        *_fields(experiment, index),
        Field(label, entry.label, relabel),
    ]


def problem_form(experiment: Experiment, earlier: Sequence[Experiment]) -> list[Field]:
    """Going back to a type of problem brings back its settings from `earlier`."""
    kind, problem = experiment.kind, experiment.problem
    types = catalog.members(kind.problem_type)

    def retype(name: object) -> Experiment:
        known = (
            old.problem
            for old in chain([experiment], reversed(earlier))
            if old.problem.name == name
        )
        return experiment.with_problem(next(known, None) or types[str(name)]())

    chooser = Param(
        "",
        f"{problem.summary()} Enter lists all types.",
        name="type",
        type=str,
        choices=tuple(types),
    )
    # The column picker sets these, so they take a row only once they are set.
    hidden = set(picked_keys(problem)) - problem.changed().keys()
    fields = [field for field in _fields(experiment, "problem") if field.spec.name not in hidden]
    return [Field(chooser, problem.name, retype), *fields]


def settings_form(experiment: Experiment) -> list[Field]:
    # What is turned most often comes first, where a small screen shows it.
    places = {"epsilon": -1, "delta": -1, "seed": 1}
    fields = _fields(experiment, "settings")
    return sorted(fields, key=lambda field: places.get(field.spec.name, 0))
