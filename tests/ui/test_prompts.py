"""Typing, pasting, checking and completing in dialogs."""

from pathlib import Path

import pytest

from bandit_tui.components import REGISTRY
from bandit_tui.files import data
from bandit_tui.ui.keys import Pasted
from tests.helpers import User, experiment

SMALL = "--runs 5 --steps 10"


@pytest.mark.parametrize(
    ("keys", "label"),
    [
        (["ctrl+w"], "one"),
        (["ctrl+a", "x", "ctrl+e", "y"], "xone twoy"),
        (["left", "ctrl+b", "ctrl+k"], "one t"),
        (["ctrl+a", "ctrl+d", "q", "?", "j"], "q?jne two"),
    ],
)
def test_readline_keys(keys, label):
    user = User(SMALL).field("label").press(*"one two", *keys, "enter")
    assert user.experiment.entries[0].label == label


def test_a_pasted_map_keeps_its_rows():
    user = User("-p grid -a value-iteration --runs 1").field("map")
    user.press(Pasted("SFFFF\r\nFHFFF\r\nFFFHG\r\n"), "enter")
    assert user.experiment.problem.map == "SFFFF/FHFFF/FFFHG"


def test_a_pasted_column_of_numbers_is_a_list():
    user = User(SMALL).field("means").press(Pasted("1\r\n-2.5\r\n.5\r\n"))
    assert "must be" not in user.text
    assert user.press("enter").experiment.problem.means == (1, -2.5, 0.5)


@pytest.mark.parametrize(("key", "message"), [(":", "Nothing matches"), ("a", "No name matches")])
def test_a_menu_says_under_its_field_that_nothing_matches(key, message):
    lines = User(SMALL).press(key, *"zzzz").text.splitlines()
    field = next(i for i, line in enumerate(lines) if "zzzz" in line)
    assert message in lines[field + 1]


def test_a_paste_that_is_too_long_gets_a_message():
    user = User(SMALL).field("means").press(Pasted("1 " * 101_500))
    assert "203,000 characters" in user.text and user.app.focused.value == "auto"


def test_a_value_is_checked_as_it_is_typed():
    user = User(SMALL).field("runs").press("2", ".", "5")
    assert "must be a whole number" in user.text
    assert "must be" not in user.press("backspace", "backspace").text


def test_tab_completes_paths_and_names():
    Path("my data").mkdir()
    Path("my data/table.csv").write_text("a,b\n0,1\n1,1\n")
    user = User(SMALL).field("type").type("table").press("m", "tab", "t", "tab", "enter")
    assert user.experiment.problem.names() == ["a", "b"]
    user.press("a", *"gradi", "tab").type(":alpha=0.3")
    assert user.experiment.labels[-1] == "gradient 0.3"


def test_the_palette_forgives_missing_letters():
    user = User(SMALL).press(":").type("thme")
    assert "Theme: light" in user.text and user.app.theme == "light"


def test_a_large_file_is_read_by_another_process(monkeypatch):
    monkeypatch.setattr(data, "LARGE_BYTES", 5)
    Path("t.csv").write_text("a,b\n0,1\n1,oops\n")
    user = User(SMALL).field("type").type("table").type("t.csv")
    assert "oops" in user.text
    Path("t.csv").write_text("a,b\n0,1\n1,1\n")
    assert user.press("enter").experiment.problem == experiment("-p table:path=t.csv").problem


def test_a_problem_may_name_a_parameter_as_a_setting_is_named():
    Path("mine.py").write_text(
        "from bandit_tui import param\n"
        "from bandit_tui.bandits.problems.gaussian import Gaussian\n"
        "class Stairs(Gaussian, name='stairs'):\n"
        "    steps: int = param(3, low=1)\n"
    )
    try:
        user = User(f"--plugin mine.py -p stairs -a ucb {SMALL}").set("steps", "20")
        user.press("shift+tab", "down", "enter").type("7")
        assert (user.experiment.kind.steps, user.experiment.problem.steps) == (20, 7)
    finally:
        REGISTRY.pop(("problem", "stairs"), None)
