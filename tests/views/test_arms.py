"""The problem's arms, shown above the results and moved by key or by mouse."""

import pytest
from textual import events

from bandit_tui.bandits.random_numbers import starting_means
from tests.helpers import User


def test_a_key_moves_one_of_the_open_runs_means():
    user = User("-a ucb --runs 20 --steps 20")
    before = user.experiment
    drawn = starting_means(before.problem, 0, 0, 20)[:, 6]
    user.press("I", "up", "enter").type("7").press("v")
    assert "The arms of run 7 of 20" in user.text
    means = user.press("down", "right").experiment.problem.means
    assert means[1] > drawn[1] + 0.1
    assert [means[0], *means[2:]] == pytest.approx([drawn[0], *drawn[2:]], abs=0.005)
    assert "now fixed" in user.text
    assert user.press("u").experiment == before


def test_a_drag_is_one_step_to_undo_and_a_click_is_none():
    user = User("-a ucb -p bernoulli:means=[0.2,0.5] --runs 5 --steps 20").press("v")
    before, rows = user.experiment, user.text.splitlines()
    y = next(y for y, row in enumerate(rows) if "arm 0" in row)
    x = rows[y].rindex("┃")
    assert user.click(x + 9, y).experiment == before
    user.mouse(events.MouseDown, x, y)
    for moved in (5, 20, 40):
        user.mouse(events.MouseMove, x + moved, y)
    user.mouse(events.MouseUp, x + 40, y).settle()
    assert user.text.splitlines()[y].rindex("┃") == x + 40
    assert user.experiment.problem.means[0] > user.experiment.problem.means[1] == 0.5
    assert user.press("u").experiment == before


def test_a_table_says_why_its_means_stay(tmp_path):
    path = tmp_path / "arms.csv"
    path.write_text("red,blue\n1,2\n3,6\n")
    user = User(f"-a ucb --problem table:path={path} --runs 5 --steps 20")
    before = user.experiment
    assert user.press("v", "right").experiment == before
    assert "edit the file" in user.state.hint.text
    assert "blue  4.00 ★" in user.text
