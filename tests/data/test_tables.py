"""Users' CSV files: reward tables and logs of experience."""

import re
from pathlib import Path

import numpy as np
import pytest

from bandit_tui.arrays import stream
from bandit_tui.errors import InputError
from tests.helpers import User, agents, experiment, result

WIDE = "café,b\n0.5,1\n0.25,\n-1,1200.5\n"
ARMS = {"café": [-1, 0.25, 0.5], "b": [1, 1200.5]}
LOG = "when,Arm,Reward\n1,café,0.5\n2,b,1\n3,café,0.25\n4,b,1200.5\n5,café,-1\n"


def read(text, options="", encoding="utf-8"):
    Path("t.csv").write_bytes(text.encode(encoding))
    rows = experiment(f"-a ucb -p table:path=t.csv{options}").problem.rows
    parts = [np.repeat(*rows.tally(arm)) for arm in range(len(rows.names))]
    return {name: part.tolist() for name, part in zip(rows.names, parts, strict=True)}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("clean", [WIDE, LOG])
@pytest.mark.parametrize(
    "change",
    [
        lambda t: t,
        lambda t: t.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        lambda t: t.replace(",\n", ",NA\n").replace(",", "\t"),
        lambda t: "sep=|\n" + t.replace(",", "|"),
        lambda t: "Results, as exported\n\n" + t.replace("\n", "\n\n"),
        lambda t: "Exported,2024\n" + t + ",\n",
        lambda t: (
            t.replace("1200.5", '"1,200.5"').replace("0.25", "25%").replace(",1\n", ",TRUE\n")
        ),
        lambda t: "".join(f"{n or ''},{row}\n" for n, row in enumerate(t.splitlines())),
        lambda t: "".join(f"{n * 7 or 'User ID'},{row}\n" for n, row in enumerate(t.splitlines())),
        lambda t: (
            "".join(f"x{n}, {row},\n" for n, row in enumerate(t.splitlines())) + "Total,9,9\n"
        ),
    ],
)
def test_tables_as_spreadsheets_save_them(clean, change, encoding):
    assert read(change(clean), encoding=encoding) == ARMS


def test_utf_8_is_never_taken_for_a_windows_encoding():
    assert read(WIDE.replace("-", "−")) == ARMS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n1,2\n\n3,oops\n", "row 4, column 2 (b): 'oops' is not a number"),
        ("a,b\n1,NaN\n1,1\n", "row 2, column 2 (b): 'NaN'"),
        ("a,b\n1,1e999\n", "row 2, column 2 (b)"),
        ("a;b\n1,234;2\n", "row 2, column 1 (a): '1,234' reads two ways"),
        ("a;b\n0,5;0.25\n", "is not a number"),
        ("a,b\n0,5,0,25\n", "row 2"),
        ("1,0\n0,1\n1,1\n", "No row seems to name its columns"),
        ("k,a\n1,0\n2,1\n3,1\n", "Is k an arm?"),
        ("colour,won\nA,1\nB,0\nA,1\n", "arm=colour,reward=won"),
        ("arm,id\nA,1\n", "Its columns are arm (A), id (1)"),
        ("arm,reward\nA,1\na,0\n", "row 3, column 1 (arm): 'a' is also spelt 'A'"),
        ("arm,reward\nA,1\nB,\n", "the arm 'B' has no reward"),
        ("arm,reward\nA,1\n,0\n", "row 3, column 1 (arm): it is empty"),
        ("a,A\n1,0\n", "two columns are called"),
        ("", "no numbers"),
        ("a,b\n\0\0", "not a text file"),
    ],
)
def test_what_is_bad_or_ambiguous_is_named(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(text)


def test_options_settle_what_is_ambiguous():
    assert read("a;b\n1,234;2\n", ",decimal=comma") == {"a": [1.234], "b": [2]}
    assert read("k,a\n1,0\n2,1\n3,1\n", ",columns=[k,a]") == {"k": [1, 2, 3], "a": [0, 1, 1]}
    assert read("1,2\n0,1\n", ",header=1") == {"1": [0], "2": [1]}
    assert read("v,won\n10,1\n9,0\n", ",arm=v,reward=won") == {"9": [0], "10": [1]}


def test_names_and_what_was_left_out_are_shown():
    read("id,[bold]x,y\n1,0,1\n2,0,1\n3,1,0\n")
    found = result("-a naive -p table:path=t.csv --runs 3")
    assert found["names"] == ["[bold]x", "y"] and "column 1 (id)" in found["notes"][1]
    for agent in ("naive", "ucb", "ucb:c=[1,2]"):
        text = User(f"-a {agent} -p table:path=t.csv --runs 3").text
        assert "[bold]x" in text and "about the 6 rewards given" in text


def test_a_pull_draws_a_row_and_sums_agree():
    read("a,b\n10,12\n20,12\n60,\n")
    (found,) = agents("-a epsilon-greedy:epsilon=1 -p table:path=t.csv --runs 400 --steps 50")
    assert found["reward"]["mean"] == pytest.approx(21, abs=0.5)
    problem = experiment("-a ucb -p table:path=t.csv").problem
    for pulls in (30, 10**6):
        sums = problem.sums(
            stream(0), np.zeros(2000, int), np.full(2000, 30.0), np.full(2000, pulls)
        )
        assert sums.mean() / pulls == pytest.approx(30, rel=0.01)
        assert sums.var() / pulls == pytest.approx(1400 / 3, rel=0.1)


def test_bounded_rewards_take_their_own_scale():
    samples = []
    for text, epsilon in (("a,b\n0,1\n0.5,0.75\n", 0.125), ("a,b\n-8,8\n0,4\n", 2)):
        read(text)
        methods = "-a naive -a eb-tc -a kl-lucb -a successive-elimination"
        found = agents(f"{methods} -p table:path=t.csv --epsilon {epsilon} --runs 20")
        samples.append([agent["samples"]["mean"] for agent in found])
    assert samples[0] == pytest.approx(samples[1])


def test_an_edited_file_is_a_new_problem():
    read(WIDE)
    before = experiment("-a ucb -p table:path=t.csv").problem
    read(WIDE.replace("0.5", "0.6"))
    assert experiment("-a ucb -p table:path=t.csv").problem != before


def test_choosing_a_table_in_the_app():
    read(WIDE)
    user = User()
    user.field("type")
    assert "no such file" in user.type("table").type("x.csv").text
    assert "arms: café, b" in user.press("ctrl+u").type("t.csv").text


def test_a_log_of_experience(cli):
    steps = ["home;stay;0,2;home", "home;go;0;away", "away;stay;1;away", "away;go;0;home"] * 500
    Path("log.csv").write_text("\n".join(["State;Action;Reward;Next State", *steps]))
    options = "-a robust -p mdp-log:path=log.csv,behaviour=uniform --horizon 4"
    (run,) = agents(options)[0]["runs"]
    assert (run["promised"], run["loss"], run["improves"], run["policy"][-1]) == (
        0.75,
        None,
        True,
        [1, 0, 0],
    )
    assert 0.6 < run["certified"] < 0.75 and "CERTIFIED" in cli(f"run {options}")[1]
    assert "is a log; use robust" in cli("run -a r-max -p mdp-log:path=log.csv")[2]
    assert "row 4, column 3" in cli("run -a robust -p mdp-log:path=log.csv,high=0.5")[2]
