"""The pictures of mazes, the walk through them, and drawing one."""

import numpy as np
import pytest
from textual import events

from bandit_tui.render.terminal.text import cells
from bandit_tui.views.mdp.pictures import picture_of
from bandit_tui.views.mdp.pictures.maze import chosen_actions
from tests.helpers import User

SMALL = "-p grid:map=S../.../..G,slip=0 -a value-iteration"
WALK = "-p grid:slip=0 -a r-max:m=5 --runs 1"


def scene(user):
    return user.state.tab.view.scene(user.state.context)


def drawn(user):
    return user.experiment.problem.map


@pytest.mark.parametrize("objective", ["", "--gamma 0.9"])
def test_a_planner_shows_every_shortest_way(objective):
    chosen = chosen_actions(scene(User(f"{SMALL} {objective}").press("G")))
    arrows = ["".join(np.array(list("←↓→↑"))[row]) for row in chosen]
    assert arrows == ["↓→", "↓→", "↓", "↓→", "↓→", "↓", "→", "→", "↓→"]


def test_values_spread_from_the_goal_one_cell_a_sweep():
    user = User(SMALL).press("g")
    reached = [int((scene(user.press(".")).values > 0).sum()) for _ in range(5)]
    assert reached == [1, 3, 6, 8, 9]


def test_the_step_keys_follow_the_trail_and_the_fog_lifts_behind():
    user = User(WALK).press("g")
    walked = np.concatenate([frame.now.trail for frame in scene(user).run.record.frames[1:]])
    for step in range(1, 30):
        now = scene(user.press("."))
        assert (now.now.samples, now.agent) == (step, walked[step])
        assert set(np.flatnonzero(~now.unseen)) == set(walked[:step])
    assert now.trail[-1] == walked[28]
    assert scene(user.press(*"," * 27)).now.samples == 2


def test_the_slowest_speed_takes_two_steps_a_second():
    user = User(WALK).press(*"[[[[r")
    user.state.tick(1.6)
    assert scene(user).now.samples == 3


def test_a_leap_says_so_and_accounts_for_its_steps():
    user = User("-p grid:map=S.G -a r-max:m=100000 --runs 1").press("G")
    run = scene(user).run
    assert scene(user).leap.sum() == run.now.samples - run.record.frames[-2].samples
    assert "leapt" in user.text and "time spent" in user.text


def test_one_key_goes_through_the_colours():
    user = User(WALK).press("G")
    assert [scene(user.press("C")).colours for _ in "1234"] == ["visits", "value", "error", "known"]


@pytest.mark.parametrize("world", ["cliff", "deep-sea:size=30"])
def test_a_picture_keeps_to_any_room(world):
    picture = picture_of(scene(User(f"-p {world} -a value-iteration").press("G")))
    for width, height in (5, 2), (30, 8), (45, 12), (198, 48):
        lines = picture.draw(width, height)
        assert 0 < len(lines) <= height and max(map(cells, lines)) <= width


def test_drawing_by_key_changes_the_results_and_can_be_undone():
    user = User(SMALL).press("V", "right", "w", "down", "h", ">", "+", "left", "s")
    assert drawn(user) == ".#../SH../..G./...."
    assert scene(user).states == 15
    assert drawn(user.press(*"uuuuu")) == "S../.../..G"


@pytest.mark.parametrize(("key", "words"), [("w", "needs its start"), ("<", "needs a goal")])
def test_a_maze_keeps_its_start_and_a_goal(key, words):
    user = User(SMALL).press("V", key)
    assert words in user.text and drawn(user) == "S../.../..G"


def test_a_quick_drag_leaves_no_gap_and_is_one_step_to_undo():
    user = User(SMALL).press("V", "down", "right")
    y, x = next(
        (y, row.index(" + ", 32) + 1)
        for y, row in enumerate(user.text.splitlines())
        if " + " in row[32:]
    )
    user.mouse(events.MouseDown, x - 15, y).settle().mouse(events.MouseMove, x + 15, y).settle()
    assert drawn(user) == "S../###/..G" and "no way leads to a goal" in user.text
    assert drawn(user.mouse(events.MouseUp, x + 15, y).press("u")) == "S../.../..G"


def test_another_world_offers_a_blank_grid():
    user = User("-p riverswim -a value-iteration").press("V", "enter")
    assert "Drawing a maze of 8 × 6" in user.text
    assert user.press("u", "w").experiment.problem.name == "riverswim"


def test_a_chart_beside_a_maze_keeps_its_whole_legend():
    text = User("-p frozen-lake -a r-max:m=2 --runs 1 --epsilon 0.005").press("G").text
    assert all(key in text for key in ("▼ upper", "▲ lower", "─ V* 0.00996", "V* − ε"))


def test_a_small_screen_counts_the_known_states():
    assert "0 of 16 known" in User(WALK, size=(80, 24)).press("g").text


def test_a_cell_is_named_by_its_row_and_column():
    user = User("-p grid:map=..#/.../GS.,slip=0 -a value-iteration").press("G")
    assert "from state (2,1)" in user.text


def test_drawing_keeps_to_the_world_where_the_first_chart_is_of_reward():
    user = User("-p grid:map=S.#/..G -a q-learning --runs 2 --budget 50").press("V")
    view = user.state.tab.view
    assert type(view).__name__ == "DrawingView"
    assert view.chart(user.experiment) == "run" and view.stretch(user.state.context) is None
