"""Between an Experiment and the plain tables that files, flags and results hold."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, fields, replace
from typing import Any, NamedTuple

from bandit_tui.components import Component, normal_keys
from bandit_tui.errors import InputError, at, quoted, unknown
from bandit_tui.experiments import catalog
from bandit_tui.experiments.axes import ParamAxis, build, read_axis
from bandit_tui.experiments.changes import check_plan
from bandit_tui.experiments.experiment import MAX_AGENTS, Entry, Experiment, label_with_lists
from bandit_tui.experiments.kind import Kind
from bandit_tui.experiments.lesson import Claim, Notes, TryPlan, TryStep
from bandit_tui.experiments.saved_view import check_view, usable_view
from bandit_tui.experiments.shorthand import appearance, spec_table
from bandit_tui.experiments.view_settings import SavedView
from bandit_tui.params import Param, items

FORMAT = 1
# What a file, an option or a caller gave, before it has been checked.
Table = dict[str, Any]
NOTES = [field.name for field in fields(Notes)]
_LABEL = Param("", name="label", type=str)
_HIDDEN = Param(False, name="hidden", type=bool)
# Counted from 1, like the agents whose places give the usual colours.
_COLOUR = Param(1, name="colour", type=int, low=1, high=MAX_AGENTS)
_DROP = Param(1, name="each of drops", type=int, low=1, high=MAX_AGENTS)
_PLAN_KEYS = [field.name for field in fields(TryPlan)]
_FLAGS: dict[catalog.Role, str] = {"agent": "-a", "problem": "-p"}


class Listed(NamedTuple):
    """An agent as it was given."""

    entry: Entry
    axes: tuple[ParamAxis, ...] = ()
    chose_colour: bool = False


def part_table(raw: object) -> Table:
    """An agent or a problem as a table, however it was written."""
    if isinstance(raw, str):
        return normal_keys(spec_table(raw))
    if not isinstance(raw, Mapping):
        raise InputError(f"expected a table with a type, not {quoted(raw)}")
    return normal_keys(raw)


def read_entry(raw: object, index: int = 0) -> Listed:
    """The agent that is to stand at `index` in the list."""
    if isinstance(raw, Component):
        return Listed(Entry(raw, slot=index))
    table = part_table(raw)
    agent_type = catalog.find("agent", table.pop("type", None))
    label = _LABEL.read(table.pop("label", ""))
    hidden = _HIDDEN.read(table.pop("hidden", False))
    chose_colour = "colour" in table
    slot = _COLOUR.read(table.pop("colour")) - 1 if chose_colour else index
    with at(agent_type.name):
        for key in table:
            if key not in agent_type.params:
                raise unknown("key", key, [*agent_type.params, "label", "colour"])
        agent, axes = build(agent_type, index, table)
    return Listed(Entry(agent, label, hidden, slot), axes, chose_colour)


def add_agent(experiment: Experiment, raw: object) -> Experiment:
    """`experiment` with one more agent, in a colour that is free."""
    index = len(experiment.entries)
    entry, axes, _ = read_entry(raw, index)
    catalog.check_belongs("agent", entry.agent, type(experiment.kind))
    return experiment.with_entry(index, replace(entry, slot=experiment.free_slot()), axes)


def _read_agents(table: Table) -> list[Listed]:
    items = table.pop("agents", None)
    if isinstance(items, str | Mapping | Component):
        items = [items]
    if not isinstance(items, list | tuple) or not 1 <= len(items) <= MAX_AGENTS:
        for key in table:
            if key.startswith("agen"):
                raise unknown("key", key, ["agents"])
        raise InputError(f'list 1 to {MAX_AGENTS} agents, each as [[agents]] with type = "..."')
    agents = []
    for index, item in enumerate(items):
        with at(f"agent {index + 1}"):
            agents.append(read_entry(item, index))
    return agents


def _with_distinct_colours(agents: Sequence[Listed]) -> tuple[Entry, ...]:
    """A colour that is asked for goes before one that comes by place."""
    owners: dict[int, int] = {}
    for index, (entry, _, chose_colour) in enumerate(agents):
        if chose_colour and owners.setdefault(entry.slot, index) != index:
            raise InputError(
                f"agent {index + 1}: agent {owners[entry.slot] + 1} has colour {entry.slot + 1}; "
                "choose another"
            )
    entries = [agent.entry for agent in agents]
    for index, entry in enumerate(entries):
        if owners.get(entry.slot, index) != index:
            free = set(range(len(entries))) - {other.slot for other in entries}
            entries[index] = replace(entry, slot=min(free))
    return tuple(entries)


def read_problem(raw: object) -> Component:
    """The problem, at the first value of any list."""
    return _problem_and_axes(raw)[0]


def read_problem_label(raw: object) -> str:
    """With its lists, and not only their first values."""
    problem, axes = _problem_and_axes(raw)
    return label_with_lists(problem, {axis.key: list(axis.values) for axis in axes})


def _problem_and_axes(raw: object) -> tuple[Component, tuple[ParamAxis, ...]]:
    if isinstance(raw, Component):
        return raw, ()
    table = part_table(raw)
    problem_type = catalog.find("problem", table.pop("type", None))
    with at(problem_type.name):
        return build(problem_type, "problem", table)


def _named_kind(name: object) -> type[Kind]:
    spelt = str(name).strip().lower()
    if spelt not in catalog.KINDS:
        raise unknown("kind", name, catalog.KINDS)
    return catalog.KINDS[spelt]


def _implied_kind(agents: Sequence[Listed], table: Table) -> type[Kind]:
    names = catalog.kinds_of("agent", type(agents[0].entry.agent)) or list(catalog.KINDS)
    kinds = [catalog.KINDS[name] for name in names]
    axes = [axis for agent in agents for axis in agent.axes]
    with at("problem"):
        axes += _problem_and_axes(table.get("problem", kinds[0].default_problem))[1]
    for key, spec in kinds[0].params.items():
        if axis := read_axis("settings", spec, table.get(key)):
            axes.append(axis)
    return next((kind for kind in kinds if kind.takes_axes == bool(axes)), kinds[0])


def implied_kind(table: Table) -> str:
    """The kind that a table's agents ask for."""
    return _implied_kind(_read_agents(dict(table)), table).name


def kind_for(table: Table) -> str:
    """The kind that a table without agents asks for."""
    if "kind" in table:
        return _named_kind(table["kind"]).name
    names = []
    if "problem" in table:
        names = catalog.kinds_of("problem", type(read_problem(table["problem"])))
    return (names or list(catalog.KINDS))[0]


def misplaced(key: str, kind: type[Kind]) -> InputError:
    """The error for a top-level key that this kind does not use."""
    for role, flag in _FLAGS.items():
        members = catalog.members(catalog.base(kind, role)).values()
        owners = [member for member in members if key in member.params]
        if owner := min(owners, key=lambda owner: owner.headline != key, default=None):
            return InputError(
                f"{key} is not a setting of the kind {kind.name}; give it to the {role}, "
                f"as in {flag} {owner.name}:{key}=..."
            )
    if others := [name for name, other in catalog.KINDS.items() if key in other.params]:
        return InputError(
            f"{key} is a setting of the kind {' and '.join(others)}, and this experiment is of "
            f"kind {kind.name}, which takes {', '.join(kind.params)}"
        )
    return unknown(
        "key", key, [*kind.params, "kind", "problem", "agents", "claims", "view", "try", *NOTES]
    )


def _read_claims(listed: object) -> tuple[Claim, ...]:
    if not isinstance(listed, list | tuple) or len(listed) > MAX_AGENTS:
        raise InputError(f"list up to {MAX_AGENTS} claims, each as [[claims]]")
    claims = []
    for number, item in enumerate(listed, 1):
        with at(f"claim {number}"):
            claims.append(Claim(**part_table(item)))
    return tuple(claims)


def _section(raw: object, example: str) -> Table:
    if not isinstance(raw, Mapping):
        raise InputError(f"expected a table, such as {example}, not {quoted(raw)}")
    return normal_keys(raw)


def _read_plan(raw: object) -> TryPlan:
    table = _section(raw, "[try]")
    for key in table:
        if key not in _PLAN_KEYS:
            raise unknown("key", key, _PLAN_KEYS)
    listed, example = table.get("steps", []), '{set = "steps", to = 50}'
    if not isinstance(listed, list | tuple) or len(listed) > MAX_AGENTS or (table and not listed):
        raise InputError(f"list 1 to {MAX_AGENTS} steps, as in steps = [{example}]")
    steps = []
    for number, item in enumerate(listed, 1):
        with at(f"step {number}"):
            steps.append(TryStep(**_section(item, example)))
    caption = Param("", name="caption", type=str).read(table.get("caption", ""))
    drops = tuple(_DROP.read(item) for item in items(table.get("drops", ()), "drops"))
    return TryPlan(tuple(steps), caption, drops, _read_claims(table.get("claims", ())))


def _plan_table(plan: TryPlan) -> Table:
    table = {
        "steps": [step.changed() for step in plan.steps],
        "caption": plan.caption,
        "drops": list(plan.drops),
        "claims": [claim.values() for claim in plan.claims],
    }
    return {key: value for key, value in table.items() if value}


def from_table(
    raw: Mapping[str, object], attach: Callable[[Component], Component] | None = None
) -> Experiment:
    """`attach` reads whatever file the problem names."""
    table = normal_keys(raw)
    if (version := table.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"format {quoted(version)} is not format {FORMAT}; upgrade bandit-tui")
    agents = _read_agents(table)
    entries = _with_distinct_colours(agents)
    name = table.pop("kind", None)
    kind = _implied_kind(agents, table) if name is None else _named_kind(name)
    with at("problem"):
        problem, problem_axes = _problem_and_axes(table.pop("problem", kind.default_problem))
    for entry in entries:
        catalog.check_belongs("agent", entry.agent, kind)
    catalog.check_belongs("problem", problem, kind)
    notes = {key: Param("", name=key, type=str).read(table.pop(key, "")) for key in NOTES}
    claims = _read_claims(table.pop("claims", ()))
    with at("view"):
        view = SavedView(**_section(table.pop("view", {}), "[view]"))
    with at("try"):
        plan = _read_plan(table.pop("try", {}))
    for key in table:
        if key not in kind.params:
            raise misplaced(key, kind)
    if attach:
        problem = attach(problem)
    settings, settings_axes = build(kind, "settings", table)
    axes = (*(axis for agent in agents for axis in agent.axes), *problem_axes, *settings_axes)
    experiment = Experiment(settings, problem, entries, Notes(**notes), claims, axes, view, plan)
    with at("view"):
        check_view(experiment)
    with at("try"):
        check_plan(experiment)
    return experiment


def merged(table: Table, overrides: Table) -> Table:
    """`table` with `overrides`. Its own lists keep their order as axes, and new ones follow."""
    kept = {
        key: value
        for key, value in table.items()
        if key not in overrides or isinstance(value, list | tuple)
    }
    return kept | overrides


def to_table(experiment: Experiment) -> Table:
    """The experiment with every default filled in."""
    table: Table = {key: text for key, text in asdict(experiment.notes).items() if text}
    table |= {"kind": experiment.kind.name} | experiment.values_of("settings")
    table["problem"] = {"type": experiment.problem.name} | experiment.values_of("problem")
    table["agents"] = [
        {"type": entry.agent.name} | experiment.values_of(index) | appearance(entry, index)
        for index, entry in enumerate(experiment.entries)
    ]
    if experiment.claims:
        table["claims"] = [claim.values() for claim in experiment.claims]
    if view := usable_view(experiment).changed():
        table["view"] = view
    if experiment.plan.steps:
        # Edits may have taken away what the exercise speaks of, and the file must still open.
        with suppress(InputError):
            check_plan(experiment)
            table["try"] = _plan_table(experiment.plan)
    return table
