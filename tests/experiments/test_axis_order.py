"""Lists make axes in the order in which they are given, and keep it wherever they are written."""

import json
import shlex

import pytest

import bandit_tui
from bandit_tui.cli import arguments
from bandit_tui.decks import reading, saving
from bandit_tui.decks.model import Deck
from bandit_tui.experiments.shorthand import command_line
from bandit_tui.files import experiments

SEED, DELTA = "seed = [1, 2]\n", "delta = [0.1, 0.01]\n"
NAIVE = '[[agents]]\ntype = "naive"\n'
GRIDS = [
    SEED + DELTA + NAIVE,
    DELTA + SEED + NAIVE,
    SEED + '[problem]\ntype = "gaussian"\nnoise = [1, 2]\n[[agents]]\ntype = "ucb"\n',
    '[[agents]]\ntype = "greedy"\ninitial = [0, 1]\nalpha = [0.1, 0.2]\n',
    '[[agents]]\ntype = "greedy"\nalpha = [0.1, 0.2]\ninitial = [0, 1]\n',
]


def typed(command):
    return arguments.experiment(arguments.parse(shlex.split(command), "run"))


def keys(experiment):
    return [axis.key for axis in experiment.axes]


@pytest.mark.parametrize("text", GRIDS)
def test_the_command_and_every_saved_form_have_the_same_points_in_order(tmp_path, text):
    (tmp_path / "grid.toml").write_text("runs = 2\n" + text)
    experiment = experiments.load(str(tmp_path / "grid.toml"))
    assert keys(experiment) == sorted(keys(experiment), key=text.index) or "noise" in text
    assert (
        typed(command_line(experiment).removeprefix("bandit-tui run")).points == experiment.points
    )
    experiments.save(experiment, tmp_path / "saved.toml")
    bandit_tui.run(tmp_path / "grid.toml").save(tmp_path / "saved.json")
    for name in ("saved.toml", "saved.json"):
        assert experiments.load(str(tmp_path / name)).points == experiment.points
    saving.save(Deck("", ()), Deck("", (reading.slide_of(experiment),)), tmp_path / "deck.toml")
    assert reading.load(["deck.toml"]).slides[0].experiment.points == experiment.points


@pytest.mark.parametrize("order", [["seed", "runs"], ["runs", "seed"]])
@pytest.mark.parametrize("source", ["", "testbed", "-a ucb"])
def test_options_make_axes_in_the_order_typed(source, order):
    assert keys(typed(f"{source} --{order[0]}=[2,3] --{order[1]}=[2,3]")) == order


def test_an_option_that_replaces_a_list_keeps_its_place(tmp_path):
    path = tmp_path / "grid.json"
    path.write_text(json.dumps({"seed": [1, 2], "delta": [0.1, 0.01], "agents": ["naive"]}))
    assert keys(typed(f"{shlex.quote(str(path))} --seed=[3,4]")) == ["seed", "delta"]
