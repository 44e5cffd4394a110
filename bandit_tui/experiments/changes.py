"""What has been edited in an experiment, and whether that is what its exercise asked for."""

from typing import NamedTuple

from bandit_tui.components import Component, plain
from bandit_tui.errors import InputError, at, unknown
from bandit_tui.experiments.axes import Owner
from bandit_tui.experiments.experiment import Experiment
from bandit_tui.experiments.lesson import Claim, TryStep


class OwnedKey(NamedTuple):
    """Where a value is kept. The key `type` stands for the choice of agent or problem."""

    owner: Owner
    key: str


def place_of(step: TryStep) -> OwnedKey:
    """What a step with `set` edits."""
    assert step.set
    if step.agent:
        return OwnedKey(step.agent - 1, step.set)
    if step.set.startswith("problem."):
        return OwnedKey("problem", step.set.removeprefix("problem."))
    return OwnedKey("settings", step.set)


def _components(experiment: Experiment) -> dict[Owner, Component]:
    components: dict[Owner, Component] = {
        "settings": experiment.kind,
        "problem": experiment.problem,
    }
    for index, entry in enumerate(experiment.entries):
        components[index] = entry.agent
    return components


def _values(experiment: Experiment) -> dict[OwnedKey, object]:
    values: dict[OwnedKey, object] = {}
    for owner, component in _components(experiment).items():
        values[OwnedKey(owner, "type")] = component.name
        for key, value in experiment.values_of(owner).items():
            values[OwnedKey(owner, key)] = value
    return values


def changes(before: Experiment, after: Experiment) -> set[OwnedKey]:
    """The edits that could make a sentence about `before` untrue of `after`."""
    if before is after:
        return set()
    old, new = _values(before), _values(after)
    places = {place for place in old | new if old.get(place) != new.get(place)}
    # More runs, or other runs, measure the same thing, unless the seed draws the one bandit.
    places.discard(OwnedKey("settings", "runs"))
    if not new.get(OwnedKey("problem", "same_bandit")):
        places.discard(OwnedKey("settings", "seed"))
    return places


def touches(places: set[OwnedKey], claim: Claim) -> bool:
    """Whether edits at these places change what a claim is about."""
    return any(isinstance(owner, str) or owner in claim.agents for owner, _ in places)


def is_set(step: TryStep, experiment: Experiment) -> bool:
    """Whether the experiment has the value that a step asks for."""
    value, wanted = _values(experiment).get(place_of(step)), plain(step.to)
    if isinstance(value, int | float) and isinstance(wanted, int | float):
        if step.or_more and value > wanted:
            return True
        if step.or_less and value < wanted:
            return True
    return bool(value == wanted)


def beyond_the_exercise(before: Experiment, after: Experiment) -> set[OwnedKey]:
    """The edits that the exercise did not ask for."""
    asked = {place_of(step) for step in after.plan.steps if step.set}
    replaced = {owner for owner, key in asked if key == "type"}
    # A setting that nobody chose follows the world, and another world brings its own.
    chosen = after.kind.chosen
    if "problem" not in replaced:
        chosen |= before.kind.chosen
    refitted = {OwnedKey("settings", key) for key in after.kind.params if key not in chosen}
    edits = changes(before, after) - asked - refitted
    return {place for place in edits if place.owner not in replaced}


def check_plan(experiment: Experiment) -> None:
    """Refuse a `[try]` table that speaks of something that the experiment does not have."""
    plan = experiment.plan
    for number, step in enumerate(plan.steps, 1):
        with at(f"step {number}"):
            _check_step(step, experiment)
    for number in plan.drops:
        if number > len(experiment.claims):
            raise InputError(f"drops names claim {number}, of {len(experiment.claims)}")
    for number, claim in enumerate(plan.claims, 1):
        with at(f"claim {number}"):
            experiment.check_claim(claim)


def _check_step(step: TryStep, experiment: Experiment) -> None:
    agent = step.agent or step.select or 1
    if agent > len(experiment.entries):
        raise InputError(f"it names agent {agent}, of {len(experiment.entries)}")
    if not step.set:
        return
    owner, key = place_of(step)
    params = _components(experiment)[owner].params
    if key == "type":
        return
    if key not in params:
        raise unknown("key", key, params)
    wanted = plain(step.to)
    is_axis = isinstance(wanted, list) and params[key].numeric
    for value in wanted if is_axis else [wanted]:
        params[key].read(value)
