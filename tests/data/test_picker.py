"""The column picker, and the same question as `run` prints it."""

import csv
import io
import json
import shlex
import shutil
from pathlib import Path

import pytest

from bandit_tui.cli.main import main
from bandit_tui.data import sample_of
from bandit_tui.files import data
from bandit_tui.ui.dialogs import Picker
from bandit_tui.ui.tab import PaneId
from tests.helpers import User

INPUTS = Path(__file__).parents[1] / "inputs"
QUICK = "--runs 2 --steps 20"


def opened(name, size=(120, 36)):
    shutil.copy(INPUTS / name, name)
    return User(f"{name} {QUICK}", size=size)


def write(name, rows):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)


def click(user, text):
    lines = user.text.splitlines()
    y = max(y for y, line in enumerate(lines[:-2]) if text in line)
    return user.click(lines[y].index(text) + 1, y)


def give(user, column, role):
    """With the arrow keys alone."""

    def item():
        return user.state.dialog.picking.items[user.state.dialog.cursor]

    for key, is_there in (
        ("right", lambda: item().name == column),
        ("down", lambda: item().value == role),
    ):
        for _ in range(12):
            if not is_there():
                user.press(key)
        assert is_there()
    return user


def keys_of(user):
    return {key: value for key, value in user.experiment.problem.changed().items() if key != "path"}


def test_any_column_can_be_picked_and_the_means_follow():
    user = give(give(opened("choices.csv"), "side_choice", "arm"), "observed_reward", "reward")
    rows = list(csv.DictReader(io.StringIO(Path("choices.csv").read_text())))
    left = [int(row["observed_reward"]) for row in rows if row["side_choice"] == "LEFT"]
    assert f"{sum(left) / len(left):.2%}   {len(left)} samples" in user.text
    user.press("enter")
    assert keys_of(user) == {"arm": "side_choice", "reward": "observed_reward"}
    assert user.state.tab.on_verdict


def test_a_role_that_was_only_passed_through_goes_back_to_its_column():
    user = opened("item_id_log.csv")
    before = user.state.dialog.picking.keys()
    give(user, "user_id", "unit")
    assert user.state.dialog.picking.keys() == before | {"unit": "user_id"}


@pytest.mark.parametrize(
    "name",
    ["choices", "wide_counts", "item_id_log", "ramp_running", "ads_blank_zero", "oui_non"],
)
def test_enter_alone_gets_through_every_question(name):
    user = opened(f"{name}.csv", size=(80, 24))
    for _ in range(3):
        if user.state.dialog:
            assert "Read as" in user.text and "╰" in user.text
            user.press("enter")
    assert user.state.dialog is None and user.state.tab.on_verdict


def test_two_columns_of_counts_for_each_arm():
    user = opened("wide_counts.csv")
    roles = [item.value for item in user.state.dialog.picking.items[1:5]]
    assert roles == ["successes", "successes", "trials", "trials"]
    assert f"{244 / 5910:.2%}" in user.text


def test_escape_gives_up_and_leaves_the_experiment_alone():
    shutil.copy(INPUTS / "choices.csv", "c.csv")
    user = User(QUICK)
    before = user.experiment
    assert isinstance(user.press("o").type("c.csv").state.dialog, Picker)
    assert user.press("escape").state.dialog is None and user.experiment == before


def test_three_keys_settle_a_doubt_and_undo_takes_it_back():
    user = opened("bounces.csv")
    if user.state.dialog:
        user.press("enter")
    assert "K columns" in user.text and "or K to change" in user.text
    assert "better" not in [field.spec.name for field in user.state.tab.form(PaneId.PROBLEM)[0]]
    user.press("K", "up")
    assert "45.00%" in user.text  # The file's own mean, and not turned over.
    assert user.press("enter").experiment.problem.better == "lower"
    assert "better" in [field.spec.name for field in user.state.tab.form(PaneId.PROBLEM)[0]]
    assert user.press("u").experiment.problem.better is None


def test_the_cursor_starts_on_the_column_in_doubt():
    rows = "arm,date,visitors,orders A,1,9000,900 B,1,1000,110 A,2,5000,200 B,2,5000,220"
    Path("ramp.csv").write_text(rows.replace(" ", "\n"))
    user = User(f"ramp.csv {QUICK} -p table:totals=separate")
    assert user.press("K", "down", "enter").experiment.problem.by == ("date",)


def test_trials_that_are_given_no_role_are_not_guessed_again():
    write("t.csv", [["arm", "visits", "revenue"], *[["AB"[n % 2], 2, n] for n in range(8)]])
    user = User(f"t.csv {QUICK}").press("K")
    give(user, "visits", "none").press("enter")
    assert user.experiment.problem.means.tolist() == [3, 4]


def test_the_mouse_picks_and_a_wide_file_scrolls():
    names = [f"measure{n}" for n in range(12)]
    write("w.csv", [["kind", *names], *[["ab"[n % 2], *range(n, n + 12)] for n in range(6)]])
    user = User(f"w.csv {QUICK}", size=(80, 24))
    assert "measure7" not in user.text
    click(click(click(user, "more →"), "measure7"), " reward  trials").press("enter")
    assert keys_of(user)["reward"] == "measure7"


def test_setting_a_path_asks_too():
    user = opened("item_id_log.csv").press("enter", "f")
    write("two.csv", [["item_id", "response"], *[["ab"[n % 2], "xyy"[n % 3]] for n in range(6)]])
    assert "Which word in response" in user.set("path", "two.csv").text
    assert user.press("down", "enter").experiment.problem.pays == "y"


def test_a_missing_role_is_named_and_enter_keeps_the_picker_open():
    user = give(opened("item_id_log.csv"), "response", "none")
    assert "Choose an arm and a reward" in user.press("enter").text


def test_labels_and_logs_are_picked_alike():
    write("c.csv", [["x", "label", "size"], *[[n, "ab"[n % 2], "SML"[n % 3]] for n in range(30)]])
    user = User(f"-p classes:path=c.csv {QUICK}")
    assert "Press K" in user.text
    give(user.press("K"), "size", "label").press("enter")
    assert user.experiment.problem.names() == ["L", "M", "S"]
    steps = [[n % 2, "go", 0, (n + 1) % 2, 1] for n in range(9)]
    write("l.csv", [["s", "a", "r", "next", "bonus"], *steps])
    user = User("-p mdp-log:path=l.csv -a robust").press("K")
    assert "9 steps" in user.text
    give(user, "bonus", "reward").press("enter")
    assert user.experiment.problem.reward == "bonus"


def test_a_large_file_is_asked_about_before_it_is_read(monkeypatch):
    rows = (f"{arm},{n % 2},{n % 7}\n" for arm in ("red", "tan", "sky") for n in range(100_000))
    Path("big.csv").write_text("colour,x,y\n" + "".join(rows))
    monkeypatch.setattr(data, "read_bytes", None)
    monkeypatch.setattr("bandit_tui.ui.data_files._attach_apart", None)
    user = User(f"big.csv {QUICK}")
    assert "From a sample" in user.text
    assert [arm[0] for arm in user.state.dialog.preview.arms] == ["red", "tan", "sky"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("remark", ["plain", "two\nlines, and more"])
def test_a_sample_holds_only_whole_rows(encoding, remark):
    text = io.StringIO()
    csv.writer(text).writerows([["é", remark, "1"]] * 30_000)
    sample = sample_of(io.BytesIO(text.getvalue().encode(encoding)))
    rows = list(csv.reader(io.StringIO(sample.data.decode(), newline="")))
    assert 500 < len(rows) < 20_000 and all(row == ["é", remark, "1"] for row in rows)


def pasted(capsys, *options, quick=QUICK):
    """The problem that runs when the best guess is pasted in place of the last -p."""
    assert main(["run", *options, *quick.split()]) == 2
    _, columns, guess = capsys.readouterr().err.splitlines()
    assert columns.startswith("Its columns are")
    option = shlex.split(guess.removeprefix("Best guess: "))
    source = options[:-2] if "-p" in options else options
    assert main(["run", *source, *option, "--json", *quick.split()]) == 0
    return json.loads(capsys.readouterr().out)["experiment"]["problem"]


@pytest.mark.parametrize("name", ["a b", "a, b", 'the "b"', "it's", "b [ms]", "b]", '5"'])
def test_the_best_guess_can_be_pasted(capsys, name):
    write("a, b.csv", [[name, "x", "y"], *[["pq"[n % 2], n % 3, n % 5] for n in range(9)]])
    assert pasted(capsys, "a, b.csv")["arm"] == name
    problem = pasted(capsys, "-p", 'table:path="a, b.csv",better=lower')
    assert (problem["arm"], problem["better"]) == (name, "lower")
    write("w.csv", [["k", name, "z"], *[[n, n % 3, n % 5] for n in range(9)]])
    assert pasted(capsys, "w.csv")["columns"] == [name, "z"]


def test_the_best_guess_for_labels_or_a_log_can_be_pasted(capsys):
    write("c.csv", [["x", "the, size"], *[[n % 7, "SML"[n % 3]] for n in range(30)]])
    assert pasted(capsys, "-p", "classes:path=c.csv")["label"] == "the, size"
    steps = [[n % 2, "go", 0.5, (n + 1) % 2] for n in range(9)]
    write("l.csv", [["from", "my move", "gain", "to"], *steps])
    problem = pasted(capsys, "-a", "robust", "-p", "mdp-log:path=l.csv", quick="")
    assert (problem["action"], problem["next_state"]) == ("my move", "to")
