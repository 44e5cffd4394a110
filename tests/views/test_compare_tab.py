from pathlib import Path

import pytest

from bandit_tui.files import experiments
from bandit_tui.ui.actions import ACTIONS
from tests.helpers import User, agents, experiment


@pytest.mark.parametrize("size", [(120, 36), (80, 24), (80, 23)])
def test_both_charts_and_the_leaderboard_fit(size):
    user = User("--runs 500", size).press("G")
    assert all(text in user.text for text in ("Average reward", "Optimal pulls", "ahead", "? help"))
    assert [strip.cell_length for strip in user.strips] == [size[0]] * size[1]


def test_the_leaderboard_shows_the_numbers_of_run_at_the_playhead():
    user = User("--runs 200 --steps 100").press("g", *">" * 8, ".")
    assert "step  41/100" in user.text
    for agent in agents("--runs 200 --steps 41"):
        row = next(
            r
            for r in user.text.splitlines()
            if f"{agent['label']}  " in r and "%" in r and "┤" not in r
        )
        assert f"{agent['optimal']['mean']:.1%}" in row and f"{agent['reward']['mean']:.2f}" in row


def test_playback_takes_six_seconds_and_obeys_its_keys():
    user = User()
    user.state.tick(3)
    assert "step  50/100" in user.text
    user.press(" ").state.tick(3)
    assert "step  49/100" in user.press(",").text
    user.press("r", "]").state.tick(3)
    assert "step 100/100  2x" in user.text and not user.state.moving


def test_an_edit_recomputes_one_agent_and_leaves_its_old_curve():
    user = User().press("G")
    before = dict(user.state.session.outcomes)
    user.send("right")
    assert [job.agent.initial for job, o in user.state.session.outcomes.items() if o.pending] == [
        0.5
    ]
    assert "before the edit" in user.press().text
    assert any(span.style.startswith("faded0") for line in user.lines[3:10] for span in line)
    user.send("u")
    assert not user.state.session.busy
    assert all(user.state.session.outcomes[job] is before[job] for job in before)


def test_a_burst_of_presses_is_merged_not_dropped():
    user = User().press("G")
    original = user.state.context.visible()[0].record
    user.press(*["right"] * 6)
    assert user.experiment.entries[0].agent.initial == 3
    assert user.state.tab.view.earlier[0] is original


def test_adding_hiding_and_deleting():
    user = User().press("a").type("ucb").press("right", "down", "d", "x")
    assert user.experiment.labels == ["ε-greedy 0.01", "ε-greedy 0.1", "UCB 2.25"]
    assert [(e.slot, e.hidden) for e in user.experiment.entries] == [
        (1, True),
        (2, False),
        (3, False),
    ]
    assert "the only agent" in user.press("d", "d", "d").text


@pytest.mark.parametrize(("key", "text"), [("runs", "0"), ("initial", "nan"), ("means", "[1,x]")])
def test_bad_input_keeps_the_chart_and_what_was_typed(key, text):
    user = User().press("G")
    before = user.text.splitlines()[:-3]
    assert "must be" in user.set(key, text).text and user.app.focused.value == text
    assert [row[31:] for row in user.press("escape").text.splitlines()[:-3]] == [
        r[31:] for r in before
    ]


def test_saving_asks_before_replacing_and_opens_again():
    user = User().set("label", "[bold]x").set("means", "0.5 1 2")
    Path("a.toml").write_text("precious")
    assert "a.toml exists" in user.press("w").type("a").text
    user.press("enter", "escape")
    assert Path("a.toml").read_text() == "precious"
    user.press("w").type("a").press("down", "enter")
    assert experiments.load("a.toml").points == user.experiment.points
    assert User().press("o").type("a.toml").experiment.points == user.experiment.points
    assert "no such file" in User().press("o").type("nope.toml").text


def test_help_and_palette_list_every_action():
    user = User()
    page = user.press("?").text
    assert all(action.help in page for action in user.state.actions())
    assert user.press("escape", ":").type("theme").state.look.theme == "light"
    keys = [key for action in ACTIONS.values() for key in action.keys]
    assert len(keys) == len(set(keys))


def test_regret_and_zoom():
    user = User().press("G", "m")
    assert "Total regret" in user.text
    assert "Optimal pulls" not in user.press("z").text and "Agents" not in user.text


def test_a_long_job_plays_before_it_ends():
    user = User()
    user.state.open(experiment("--steps 1e7"))
    for _ in range(3):
        user.state.session.pump()
    user.state.tick(100)
    assert 0 < user.state.tab.playback.position < 1
    assert "computing 0%" in user.text and "1M" in user.text and "±" in user.text
