"""Whatever is done on screen, the revised table reads back as the same experiment."""

import random
import tomllib

import pytest

from bandit_tui.decks import reading
from bandit_tui.decks.revising import revised
from bandit_tui.errors import InputError
from bandit_tui.experiments import catalog
from bandit_tui.experiments.serialize import add_agent, to_table
from bandit_tui.files import course, toml_text
from tests.decks.helpers import TALK, TESTS

LESSONS = ["testbed", "gradient", "parameter-study", "best-arm", "far-bank", "classifiers"]
VALUES = [1, 2, 3, 0.5, 0.25, True, False, None, [2, 3], [0.1, 0.2], "a, b"]


def edited(experiment, rng):
    choice, count = rng.random(), len(experiment.entries)
    if choice < 0.1 and count > 1:
        return experiment.without_entry(rng.randrange(count))
    if choice < 0.2:
        names = list(catalog.members(experiment.kind.agent_type))
        return add_agent(experiment, rng.choice(names))
    owner = rng.choice(["settings", "problem", *range(count)])
    keys = [key for key in experiment.component(owner).params if key != "path"]
    if not keys or (owner == "problem" and "path" in experiment.problem.params):
        return experiment
    return experiment.with_parameter(owner, rng.choice(keys), rng.choice(VALUES))


@pytest.mark.parametrize("source", [*LESSONS, "talk.toml"])
@pytest.mark.parametrize("seed", range(4))
def test_a_revised_table_and_its_patched_text_hold_the_edited_experiment(source, seed):
    TALK.write_text((TESTS / "inputs" / "talk.toml").read_text())
    slide, rng = reading.load([source]).slides[0], random.Random(seed)
    text = (
        course.lessons()[source].read_text() if slide.is_lesson else toml_text.written(slide.table)
    )
    experiment, edits = slide.experiment, 0
    while edits < 8:
        try:
            experiment = edited(experiment, rng)
        except InputError:
            continue
        edits += 1
        table = tomllib.loads(toml_text.patched(text, revised(slide, experiment).table))
        again = reading.built(slide.with_table(table), {})
        assert not again.error and to_table(again.experiment) == to_table(experiment)
        assert again.experiment.axes == experiment.axes
