"""Exports, the command line that repeats a screen, and the Python API."""

import json
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bandit_tui
from bandit_tui.cli import arguments
from bandit_tui.experiments.shorthand import command_line
from bandit_tui.files.experiments import lessons, load
from tests.helpers import User, experiment, result

KINDS = [
    "-a ucb -a greedy --runs 9 --steps 30",
    "-a ucb:c=[0,1,2] -a moss -a greedy:initial=[0,1],try_each=[true,false] --runs 9 --steps 30",
    "-a naive -a eb-tc --runs 9",
    "-a psrl -a r-max:m=5 -a mdp-bandit -a value-iteration --horizon 4 --runs 2 --budget 300",
]


@pytest.mark.parametrize("options", KINDS)
def test_every_kind_in_every_form(cli, options):
    forms = {
        "png": b"\x89PNG",
        "svg": b"<?xml",
        "pdf": b"%PDF",
        "csv": b"agent,type,",
        "json": b"{",
    }
    assert cli(f"run {options} " + " ".join(f"--out x.{form}" for form in forms))[0] == 0
    assert all(Path(f"x.{form}").read_bytes().startswith(start) for form, start in forms.items())
    whole = result(options)
    assert json.loads(Path("x.json").read_text()) == whole == result("x.json")
    table = pd.read_csv("x.csv")
    assert list(table["agent"].unique()) == [agent["label"] for agent in whole["agents"]]
    first, key = whole["agents"][0], "reward" if "reward" in table else "samples"
    assert table[table["agent"] == first["label"]][key].mean() == pytest.approx(first[key]["mean"])


def test_labels_are_inert_in_exports():
    labels = ["=1+1", "a\x1b[31m", "$x^$", "_under", 'q,"r"']
    found = bandit_tui.run(
        agents=[{"type": "ucb", "label": label} for label in labels], runs=2, steps=2
    )
    found.save("x.csv")
    found.save("x.svg")
    assert list(pd.read_csv("x.csv")["agent"].unique()) == ["'=1+1", "a\\x1b[31m", *labels[2:]]
    assert all(f">{label}<" in Path("x.svg").read_text() for label in ("=1+1", "$x^$", "_under"))


def test_a_bad_path_is_refused_before_the_work(cli):
    Path("t.csv").write_text("a,b\n0,1\n")
    for path, message in (
        ("x.txt", "end the name with"),
        ("no/x.csv", "no folder"),
        ("t.csv", "own data"),
    ):
        status, out, errors = cli(f"run -p table:path=t.csv --runs 1e7 --out {path}")
        assert (status, out) == (2, "") and message in errors


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk_leaves_the_earlier_file_whole():
    import resource

    Path("x.csv").write_text("earlier")
    done = subprocess.run(
        [sys.executable, "-Bm", "bandit_tui", "run", "--runs", "3", "--json", "--out", "x.csv"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    assert done.returncode == 2 and "x.csv: not written: File too large" in done.stderr
    assert json.loads(done.stdout)["agents"]
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("x.csv", "earlier")]


def test_exporting_from_the_app():
    user = User(KINDS[0]).press("e").type("x.json")
    user.state.tick(0)
    assert "Wrote " in user.text and json.loads(Path("x.json").read_text()) == result(KINDS[0])
    assert "x.json exists" in user.press("e").type("x.json").text
    assert "bandit-tui run --kind compare -p gaussian -a ucb" in user.press("escape", "y").text


@pytest.mark.parametrize("name", lessons())
def test_the_command_line_repeats_the_experiment(name):
    lesson = replace(load(name), claims=())
    again = arguments.experiment(arguments.parse(shlex.split(command_line(lesson))[2:], "run"))
    assert again.points == lesson.points and again.kind == lesson.kind


def test_the_command_line_quotes_awkward_text():
    user = User("-a ucb --runs 2 --steps 9 -p gaussian:arms=2,changes=[{after=3,means=[-1,2]}]")
    spec = user.set("label", "a, \"b\" 'c' $d [").experiment
    assert arguments.experiment(arguments.parse(shlex.split(command_line(spec))[2:], "run")) == spec


def test_the_api_takes_a_lesson_a_file_or_code():
    class Stubborn(bandit_tui.Agent):
        def choose(self, m):
            return np.zeros(m.runs, int)

    assert bandit_tui.run("ucb", runs=9).to_dict() == result("ucb --runs 9")
    Path("x.toml").write_text('agents = ["naive"]\nruns = 4')
    assert bandit_tui.run(Path("x.toml"))["naive"].runs["samples"].tolist() == [10_600] * 4
    problem = {"type": "gaussian", "means": np.array([0, 1])}
    found = bandit_tui.run(
        {"agents": [Stubborn(), "ucb:c=1"], "problem": problem}, steps=50, jobs=2
    )
    assert found["Stubborn"].regret == (49, 0) and found[1].curves["reward"].shape == (50,)
    with pytest.raises(bandit_tui.InputError, match="did you mean 'runs'"):
        bandit_tui.run(rnus=3)
    assert (
        bandit_tui.run(agents=["ucb:c=[1,2]"], runs=2).experiment["kind"]
        == experiment("-a ucb:c=[1]").kind.name
    )


def test_a_script_needs_no_main_guard_and_loads_no_screen():
    Path("s.py").write_text(
        "import sys, bandit_tui\n"
        "found = bandit_tui.run(runs=9, jobs=2)\n"
        "print(len(found), {'textual', 'rich', 'plotext'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "s.py"], text=True) == "3 set()\n"
