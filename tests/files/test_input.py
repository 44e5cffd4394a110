"""The command line and experiment files, with good input and bad."""

import io
import json
import os
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bandit_tui.components import REGISTRY
from bandit_tui.errors import InputError
from bandit_tui.experiments import serialize
from bandit_tui.experiments.shorthand import spec_table
from bandit_tui.files import disk, experiments, home
from bandit_tui.params import Param, show
from tests.helpers import experiment, result

FILE = """\
runs = 20
steps = 30
[problem]
type = "bernoulli"
means = [0.1, 0.5]
[[agents]]
type = "epsilon-greedy"
epsilon = 0.2
"""
SAME = "-p bernoulli:means=[0.1,0.5] -a epsilon-greedy:epsilon=0.2 --runs 20 --steps 30"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-a epsilon-greedy:epsilon=2", "epsilon must be a number from 0 to 1, not 2"),
        ("-a epsilon-greedy:epsilon=nan", "epsilon must be a number from 0 to 1"),
        ("-a epsilon-greedy:epsilon=0,1", "a point in decimals"),
        ("-a ucb:c=inf", "c must be a number"),
        ("-a ucb:c=1,c=2", "given twice"),
        ("-a greedy:intial=3", "did you mean 'initial'?"),
        ("-a greedy:update=constnt", "did you mean 'constant'?"),
        ("-a gredy", "did you mean 'greedy'?"),
        ("-a gaussian", "is no agent"),
        ("-p bernoulli:means=[0.5,1.5]", "each of means must be a number from 0 to 1"),
        ("-p bernoulli:means=[]", "means must list 1 to"),
        ("-p gaussian:arms=3,means=[1,2]", "arms is 3 but means lists 2"),
        ("-p gaussian:changes=[{after=5,means=[1]}]", "1 means for 10 arms"),
        ("-p bernoulli:arms=1,changes=[{after=5,means=[2]}]", "from 0 to 1"),
        ("-p gaussian:arms=1e9", "from 1 to 10000"),
        ("-a r-max:m=5 -p riverswim:states=500 --horizon 5000 --runs 500", "past the limit of 2"),
        ("--runs 0", "runs must be a whole number from 1"),
        ("--runs 2.5", "whole number"),
        ("--runs 1,000", "without commas"),
        ("--steps 1e15", "from 1 to 1e9"),
        ("--epsilon 0.1", "-a epsilon-greedy:epsilon=..."),
        ("--run 5", "did you mean '--runs'?"),
        ("--kind compar", "did you mean 'compare'?"),
        ("--jobs 0", "jobs must be"),
        ("--runs", "expected one argument"),
        ("missing.toml", "missing.toml: no such file"),
        ("testbd", "did you mean 'testbed'?"),
        (".", "has no experiment files"),
    ],
)
def test_bad_options(cli, options, message):
    status, out, errors = cli(f"run {options}")
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert message in errors


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("steps = 30", "steps = ", "line 2"),
        ("steps", "stpes", "did you mean 'steps'?"),
        ("0.2", "true", "agent 1: epsilon-greedy: epsilon must be"),
        ("[[agents]]", "[[agent]]", "did you mean 'agents'?"),
        ('type = "bernoulli"', "", "problem: it has no type"),
        ("runs = 20", "format = 2", "upgrade bandit-tui"),
    ],
)
def test_bad_files(cli, old, new, message):
    Path("x.toml").write_text(FILE.replace(old, new))
    status, _, errors = cli("run x.toml")
    assert status == 2 and errors.startswith("bandit-tui: x.toml: ") and message in errors


@pytest.mark.parametrize(
    "text",
    [
        FILE,
        "\ufeff" + FILE.replace("\n", "\r\n\r\n"),
        FILE.replace("runs", "Runs").replace("epsilon-greedy", "Epsilon_Greedy"),
        FILE.replace("0.2", '"0.2"').replace("20", "2e1").replace("[[agents]]", "[agents]"),
    ],
)
def test_files_as_people_type_them(text):
    Path("x.toml").write_bytes(text.encode())
    assert experiment("x.toml") == experiment(SAME)


def test_standard_input_and_overrides(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FILE.encode())))
    found = json.loads(cli("run - --json --steps 7 -a ucb")[1])
    assert [agent["type"] for agent in found["agents"]] == ["ucb"]
    assert (found["experiment"]["runs"], found["agents"][0]["curves"]["step"][-1]) == (20, 7)


def test_a_result_holds_all_that_repeats_it(cli):
    found = json.loads(cli(f"run --json {SAME}")[1])
    assert found == result(SAME) and found["format"] == 1
    assert found["experiment"]["agents"][0]["initial"] == 0
    assert serialize.from_table(found["experiment"]) == experiment(SAME)


def test_one_run_has_no_standard_error(cli):
    found = json.loads(cli("run --json --runs 1 --steps 5")[1], parse_constant=pytest.fail)
    assert found["agents"][0]["reward"]["se"] is None


def test_run_prints_charts_and_a_leaderboard(cli):
    status, out, errors = cli("run --runs 500")
    assert (status, errors) == (0, "")
    assert all(text in out for text in ("Average reward", "Optimal pulls", "ε-greedy 0.1", "ahead"))


@pytest.mark.parametrize("label", ["[/]", "[bold]x", "=1+1", "a\x1b[31mb", "腕"])
def test_labels_stay_text(cli, label):
    out = cli("run --runs 5 --steps 5 -a", f"greedy:label={label}")[1]
    assert label.replace("\x1b", "\\x1b") in out and "\x1b" not in out


def test_list_shows_every_declaration(cli):
    out = cli("list")[1]
    for (_, name), component in REGISTRY.items():
        if component.__module__.startswith("bandit_tui."):
            assert f"  {name} " in out
            assert all(f"    {key} = " in out for key in component.params)
    assert "Auer" in cli("list ucb")[1]
    assert "did you mean 'agents'" in cli("list agnts")[2]


def test_the_app_needs_a_terminal(cli):
    status, _, errors = cli("")
    assert status == 2 and "bandit-tui run" in errors and "ssh -t" in errors


def test_the_promised_sizes_are_allowed():
    spec = experiment("-p gaussian:arms=1000 --runs 1000000 --steps 10000000")
    assert spec.kind.groups(spec.problem, None) == 4000


@given(st.text(), st.floats(-1e12, 1e12), st.booleans())
def test_saving_loses_nothing(label, initial, hidden):
    agent = {"type": "greedy", "initial": initial, "label": label, "hidden": hidden}
    problem = {"type": "gaussian", "arms": 1, "changes": [{"after": 3, "means": [initial]}]}
    spec = serialize.from_table({"agents": [agent], "problem": problem, "title": label})
    experiments.save(spec, Path("x.toml"))
    assert experiments.load("x.toml") == spec
    assert Param(0).read(show(initial)) == initial


@given(st.text("ucb:=,[]{}'\" .019-e", max_size=25))
def test_any_agent_option_reads_or_is_refused(text):
    try:
        assert serialize.read_entry(spec_table("ucb:" + text)).entry.agent.c >= 0
    except InputError as error:
        assert str(error)


JUNK = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner),
    max_leaves=4,
)


@given(
    JUNK, st.sampled_from(["kind", "runs", "agents", "problem", "title", "means", "changes", "c"])
)
def test_any_value_anywhere_reads_or_is_refused(value, key):
    table = {"agents": [{"type": "ucb"}], "problem": {"type": "gaussian"}}
    places = {"c": table["agents"][0], "means": table["problem"], "changes": table["problem"]}
    places.get(key, table)[key] = value
    try:
        assert serialize.from_table(table).points
    except InputError as error:
        assert str(error)


def test_a_failed_write_leaves_the_old_file(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("x").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="x: not written: No space left"):
        disk.write_bytes(Path("x"), b"new")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("x", "old")]


# Decks, and their unsaved state, are opened by the tests in decks/.
SAVED = [
    path
    for path in sorted((Path(__file__).parents[1] / "saved").iterdir())
    if "deck" not in path.name and "unsaved" not in path.name
]


@pytest.mark.parametrize("path", SAVED, ids=lambda path: path.name)
def test_files_saved_by_a_release_open_whole(path):
    """These are never regenerated: every later release must read all that they hold."""
    text = path.read_text(encoding="utf-8")
    saved = json.loads(text) if path.suffix == ".json" else tomllib.loads(text)
    if "tabs" in saved:
        home.state_path().parent.mkdir(parents=True)
        home.state_path().write_text(text, encoding="utf-8")
        resumed = home.resume()
        assert not resumed.lost
        assert _within(saved["tabs"], [serialize.to_table(tab) for tab in resumed.experiments])
    else:
        held = saved.get("experiment", saved)
        held.pop("format", None)
        assert _within(held, serialize.to_table(experiments.load(str(path))))


def _within(old, new):
    if isinstance(old, dict):
        return all(key in new and _within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(_within, old, new))
    return old == new
