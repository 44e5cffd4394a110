"""What the pictures of the worlds that are not grids show."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from bandit_tui.mdp.worlds.line import Line
from bandit_tui.present.watched import Watched
from bandit_tui.render.terminal.chart import Look
from bandit_tui.render.terminal.symbols import LOOKALIKE
from bandit_tui.render.terminal.text import cells
from bandit_tui.views.mdp.pictures import picture_of
from bandit_tui.views.mdp.pictures.colours import meanings
from bandit_tui.views.mdp.pictures.scene import Room, Scene
from tests.helpers import User

PLANNER = "-a value-iteration"
WORLDS = [
    "riverswim", "riverswim:states=2", "riverswim:states=300", "chain", "forest:states=50",
    "six-arms", "sysadmin:machines=3", "sysadmin:machines=7", "line:points=20", "line:points=200",
    "random-mdp:states=1", "random-mdp:states=300",
]  # fmt: skip


@cache
def scene_of(options):
    context = User(f"{options} --runs 1").state.context
    item, experiment = context.visible()[0], context.experiment
    last = len(item.record.frames) - 1
    run = Watched(experiment.kind, experiment.problem, item.agent, item.slot, item.record, last)
    return Scene(run, Look(), meanings(run)[0], run.now.state if run.walks else None)


def text_of(scene, width=100, height=14):
    lines = picture_of(scene).draw(width, height)
    return "\n".join("".join(span.text for span in line) for line in lines)


@pytest.mark.parametrize("world", WORLDS)
def test_a_picture_keeps_to_its_room_and_has_ascii_for_its_marks(world):
    walked = scene_of(f"-p {world} -a q-learning --budget 50")
    scene = replace(walked, trail=(0,), leap=walked.now.visits)
    for room in [(1, 1), (20, 3), (47, 5), (47, 8), (85, 12), (197, 45)]:
        picture = picture_of(scene)
        wanted, lines = picture.wants(Room(*room)), picture.draw(*room)
        assert wanted.width <= room[0] and wanted.height <= room[1]
        assert len(lines) <= room[1] and max(map(cells, lines)) <= room[0]
    assert "●" in text_of(scene, 77, 8)
    assert b"?" not in text_of(scene).replace("?", "").encode("ascii", LOOKALIKE)


def test_the_river_shows_its_currents_and_its_prizes_in_its_own_units():
    text = text_of(scene_of(f"-p riverswim:variant=original {PLANNER}"))
    assert "+5 left" in text and "+10k right" in text
    stays, ahead = ["0.7", *["0.6"] * 4, "0.3"], ["0.3"] * 5
    back = [*["0.1"] * 4, "0.7"]
    assert re.findall(r"0\.\d(?!\d)", text) == stays + ahead + back


def test_a_long_row_keeps_both_ends_and_the_agent():
    scene = replace(scene_of("-p riverswim:states=300 -a q-learning --budget 50"), agent=150)
    text = text_of(scene)
    for mark in (" 0 ", " 150 ", " 299 ", "+1 right", "all 300 states"):
        assert mark in text


def test_the_hub_pairs_each_door_with_its_prize():
    text = text_of(scene_of(f"-p six-arms {PLANNER}"))
    assert re.findall(r"▼ (\d+)%", text) == ["100", "15", "10", "5", "3", "1"]
    assert re.findall(r"\+(\d+)", text) == ["50", "133", "300", "800", "1660", "6000"]


def test_the_ring_reboots_the_one_machine_that_is_down():
    text = text_of(replace(scene_of(f"-p sysadmin {PLANNER}"), agent=0b1011))
    assert (text.count("▲ up"), text.count("▼ down")) == (3, 1)
    assert "Policy: reboot 2" in text and "↻ reboot" in text


def test_the_line_is_named_by_position():
    assert Line(points=10).state_name(9) == Line().state_name(900) == "0.9"
    scene = scene_of("-p line:points=50 -a metric-r-max:m=100,cells=5")
    arrows = re.findall("→ right|← left", text_of(scene))
    assert arrows == [("← left", "→ right")[action] for action in scene.now.actions]
    assert len(arrows) == 5


def test_a_leap_shows_each_states_share_of_the_time():
    scene = scene_of("-p chain -a q-learning --budget 50")
    text = text_of(replace(scene, leap=np.array([750.0, 250, 0, 0, 0])))
    assert re.findall(r"▆ (\d+%)", text) == ["75%", "25%"]


def test_e3_shows_the_plan_that_it_follows():
    # While only the left bank is known, exploiting would stay there, and exploring swims right.
    scene = scene_of("-a e3:m=30")
    frames = scene.run.record.frames
    at = next(i for i, frame in enumerate(frames) if frame.now.known[0] >= 1 > frame.now.known[1])
    text = text_of(replace(scene, run=scene.run._replace(at=at)))
    assert "→ right" in text and "← left" not in text


def test_the_usual_river_fits_whole_in_a_small_terminal():
    text = text_of(scene_of(f"-p riverswim {PLANNER}"), 51, 8)
    assert re.findall(r"╭ (\d) ╮", text) == list("012345")
