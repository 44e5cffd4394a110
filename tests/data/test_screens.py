"""The verdict on a table's data, as the user meets it."""

import json
import sys
from pathlib import Path

import pytest

import bandit_tui
from bandit_tui.cli.main import main
from bandit_tui.data.words import rounded_up
from bandit_tui.files import data
from tests.helpers import User

QUICK = "--runs 4 --steps 40"


def log(name, a, b, each=10_000, header="arm,reward"):
    rows = [f"{arm},{int(row < won)}" for arm, won in (("A", a), ("B", b)) for row in range(each)]
    Path(name).write_text("\n".join([header, *rows]))
    return name


def printed(capsys, options):
    status = main(["run", *options.split()])
    out, err = capsys.readouterr()
    return " ".join((err if status else out).split())


def test_an_a_a_test_opens_on_the_verdict_and_one_key_turns_to_the_simulations():
    user = User(f"{log('aa.csv', 191, 206)} {QUICK}", size=(80, 24))
    for words in ("NOT DECIDED", "2.06%", "10,000", "0.58 percentage points", "p = 0.45"):
        assert words in user.text
    simulations = user.press("f").text
    assert "even split" in simulations and "NOT DECIDED" in simulations
    assert "optimal" not in simulations.lower()
    assert "p = 0.45" in user.press("f").text


@pytest.mark.parametrize(
    "rows",
    [
        "date,arm,visitors,conversions 1,A,99000,1980 1,B,1000,20 2,A,50000,2000 2,B,50000,2000",
        "date,variant,visitors,conversions 1,A,99000,1980 2,B,50000,2000 2,A,50000,2000",
        "day,a_views,a_clicks,b_views,b_clicks 1,99000,1980,1000,20 2,50000,2000,50000,2000",
    ],
)
def test_arms_that_are_equal_every_day_are_not_decided_by_a_ramp(capsys, rows):
    Path("ramp.csv").write_text(rows.replace(" ", "\n"))
    text = printed(capsys, f"ramp.csv {QUICK} -p table:totals=separate")
    assert "NOT DECIDED" in text and "give by=da" in text and "p <" not in text


@pytest.mark.parametrize(
    "rows",
    [
        "1,A,99000,1980 1,B,1000,30 2,A,50000,1000 2,B,50000,1500",
        "1,A,50000,1000 1,B,50000,1500 2,A,20000,1000 2,B,20000,1200",
    ],
)
def test_a_ramp_alone_or_a_sale_alone_is_still_decided(capsys, rows):
    Path("days.csv").write_text(f"date,variant,visitors,conversions {rows}".replace(" ", "\n"))
    assert "B is the best" in printed(capsys, f"days.csv {QUICK} -p table:totals=separate")


def test_a_few_huge_orders_are_pointed_out(capsys):
    rows = [f"{arm},{row % 11}" for arm in "AB" for row in range(110)] + ["B,550"] * 3
    Path("orders.csv").write_text("\n".join(["arm,revenue", *rows]))
    assert "113 rewards of 'B' make 75%" in printed(capsys, f"orders.csv {QUICK}")


def test_undecided_data_export_no_proven_guarantee():
    result = bandit_tui.run(log("aa.csv", 50, 52, 100), epsilon=0.3, runs=2)
    assert {agent["guarantee"] for agent in result.to_dict()["agents"]} == {"none"}
    result.save("out.csv")
    assert "proven" not in Path("out.csv").read_text()


def test_the_delta_of_pac_goes_with_the_table():
    user = User(f"{log('won.csv', 20, 80, 100)} --epsilon 0.3 --delta 0.01 --runs 2")
    assert "99% confidence" in user.press("1").text and "even split" in user.text


def test_run_prints_the_verdict_first_and_takes_delta_with_any_agent(capsys):
    text = printed(capsys, f"{log('won.csv', 200, 300)} {QUICK} -a ucb --delta 0.01")
    assert text.index("B is the best. You can stop.") < text.index("UCB")
    assert "99% confidence" in text
    assert bandit_tui.run("won.csv", runs=2, steps=10).to_dict()["data"]["decided"]


@pytest.mark.parametrize(("b", "proven"), [(52, False), (90, True)])
def test_a_simulated_winner_is_proven_only_if_the_data_decide(capsys, b, proven):
    options = f"{log('t.csv', 50, b, each=100)} -a successive-elimination --epsilon 0.3 --runs 2"
    text = printed(capsys, options)
    assert ("proven" in text, "✓" in text) == (proven, proven)
    notes = json.loads(printed(capsys, f"{options} --json"))["notes"]
    assert any("do not decide" in note for note in notes) != proven


def test_columns_are_named_with_no_path(capsys):
    log("t.csv", 5, 9, each=20, header="x,y")
    assert "B leads" in printed(capsys, f"t.csv -p table:arm=x,reward=y,better=higher {QUICK}")
    assert "-p table:arm=variant" in printed(capsys, "t.csv -p gaussian")


def test_a_mistyped_arm_is_named_as_what_stands_in_the_way(capsys):
    path = Path(log("t.csv", 5, 95, each=100))
    path.write_text(path.read_text() + "\nBb,0")
    assert "B beats every arm but Bb" in printed(capsys, f"t.csv {QUICK}")


def test_the_progress_bar_leaves_the_results_on_standard_output(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setattr("bandit_tui.cli.run._BAR_AFTER", 0)
    assert main(["run", log("t.csv", 5, 9, each=20), "--json", *QUICK.split()]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out)["data"]["leader"] == "B"
    assert "Reading" in err and "Running" in err


def test_a_table_can_be_a_slide(capsys):
    first, second = log("a.csv", 5, 6, each=20), log("b.tsv", 5, 95, each=100)
    text = printed(capsys, f"{first} {second} {QUICK}")
    assert text.index("NOT DECIDED") < text.index("You can stop")


def test_the_problem_goes_along_and_undo_brings_back_the_tabs_own():
    user = User(f"-p bernoulli:means=[0.2,0.7] {QUICK}")
    own = user.state.tab.experiment.problem
    assert user.send("3").state.tab.experiment.problem == own
    assert user.send("u").state.tab.experiment.problem.size == 10
    assert user.send("1").state.tab.experiment.problem == own


def test_an_edited_tab_keeps_its_problem():
    user = User("best-arm --runs 2")
    edited = user.send("right").state.tab.experiment
    user.send("o", *log("t.csv", 5, 9, each=20), "enter", "3")
    assert user.state.tab.experiment == edited


def test_a_large_file_is_read_once_the_app_is_up(monkeypatch):
    monkeypatch.setattr(data, "LARGE_BYTES", 10)
    assert "B leads" in User(f"{log('t.csv', 5, 9, each=20)} {QUICK}").text


def test_a_file_that_reads_two_ways_is_asked_about(capsys):
    Path("t.csv").write_text("a;b\n1,234;2,345\n3,456;4,567\n")
    assert "decimal=comma'" in printed(capsys, "t.csv")
    user = User(f"t.csv {QUICK}")
    assert "reads two ways" in user.text
    assert user.press("enter").state.tab.experiment.problem.decimal == "comma"
    assert "b has the higher mean, 3.46 against 2.34" in user.text


@pytest.mark.parametrize(
    ("value", "text"), [(0.571, "0.58"), (0.57, "0.57"), (461_001, "470,000"), (5, "5")]
)
def test_limits_are_rounded_up(value, text):
    assert rounded_up(value) == text


def test_a_swept_test_then_commit_has_a_whole_name(capsys):
    text = printed(capsys, f"-p bernoulli -a explore-then-commit:pulls=[2,5] {QUICK}")
    assert "test-then-commit pulls=" in text
