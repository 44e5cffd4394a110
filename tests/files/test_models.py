"""Users' models and logs."""

import json
from pathlib import Path

import numpy as np
import pytest

from bandit_tui import InputError
from bandit_tui.mdp.confidence import OpenSets
from bandit_tui.mdp.worlds.mdp_log import LoggedSteps, tally
from tests.helpers import agents, result

INPUTS = Path(__file__).parents[1] / "inputs"
HEADER = "state,action,reward,next_state\n"


@pytest.fixture
def solve(tmp_path):
    def solve(table, keys=""):
        path = tmp_path / "model.json"
        path.write_text(table if isinstance(table, str) else json.dumps(table))
        return result(f"-p mdp-file:path={path}{keys} -a value-iteration --gamma 0.9")

    return solve


@pytest.fixture
def certify(tmp_path):
    def certify(text, keys="", horizon=10):
        path = tmp_path / "log.csv"
        path.write_text(text)
        return result(f"-p mdp-log:path={path}{keys} -a robust --horizon {horizon}")

    return certify


def returns(found):
    return pytest.approx(found["agents"][0]["returns"])


def the_run(found):
    (run,) = found["agents"][0]["runs"]
    return run


def test_barred_actions(solve):
    zeros = {"transitions": [[[1, 0], [0, 1]], [[0, 1], [0, 0]]], "rewards": [[1, 2], [0.5, 99]]}
    for table in ((INPUTS / "minus_inf.json").read_text(), zeros):
        found = solve(table)
        assert returns(found) == [10, 5]
        assert found["agents"][0]["policy"] == [0, 0]


def test_the_action_may_come_first(solve):
    text = (INPUTS / "action_first.json").read_text()
    told = solve(text, ",order=action-first")
    assert returns(told) == [9, 10]
    assert not told["notes"]
    assert returns(solve(text)) == [0, 10]
    assert "action-first" in solve(text)["notes"][0]


def test_the_shape_can_settle_the_order(solve):
    # pymdptoolbox's forest, and the values in its manual.
    wait = [[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]]
    forest = {"transitions": [wait, [[1, 0, 0]] * 3], "rewards": [[0, 0], [0, 1], [4, 2]]}
    assert returns(solve(forest)) == [26.244, 29.484, 33.484]
    with pytest.raises(InputError, match="must be shaped"):
        solve(forest, ",order=state-first")


NAMED = {
    "states": ["sold", "home"],
    "actions": ["rent", "sell"],
    "transitions": [[[0, 1], [0, 1]], [[0, 1], [1, 0]]],
    "rewards": [[5, 5], [0.5, 7]],
    "start": "home",
    "terminal": ["sold"],
}


def test_names_and_terminal_states(solve, tmp_path):
    np.savez(tmp_path / "model.npz", **NAMED)
    packed = result(f"-p mdp-file:path={tmp_path}/model.npz -a value-iteration --gamma 0.9")
    for found in (solve(NAMED), packed, solve(NAMED | {"start": 1, "terminal": [True, False]})):
        assert returns(found) == [0, 7]
        assert found["names"] == ["sold", "home"]
        assert "actions: 0 is rent, 1 is sell" in found["notes"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"start": "hom"}, "did you mean 'home'"),
        ({"terminal": ["home"]}, "both a start and terminal"),
        ({"terminal": [2]}, "terminal must list"),
        ({"states": ["a", "a"]}, "twice"),
        ({"actions": ["a"]}, "actions has 1 names"),
    ],
)
def test_bad_models(solve, change, cause):
    with pytest.raises(InputError, match=cause):
        solve(NAMED | change)


def test_an_episode_ends_at_done_or_at_a_blank(certify):
    found = certify((INPUTS / "episodes.csv").read_text())
    run = the_run(found)
    assert run["promised"] == pytest.approx(0.55)
    assert 0.1 < run["certified"] < 0.55
    assert run["loss"] is None
    assert found["agents"][0]["failures"] is None
    short = "s,a,r,sp,d\n" + "home,sell,1,home,1\nhome,rent,0.5,home,0\n" * 100
    assert the_run(certify(short)) == run
    for blank in ("", "None"):
        assert the_run(certify(HEADER + f"home,sell,1,{blank}\nhome,rent,0.5,home\n" * 100)) == run


def test_nothing_is_paid_after_the_end_whatever_the_scale(certify):
    found = certify(HEADER + "a,go,-1,\n" * 2000, ",low=-2,high=-1")
    assert found["agents"][0]["reward_range"] == [-2, 0]
    assert the_run(found)["promised"] == pytest.approx(0.95)
    assert 0.9 < the_run(found)["certified"] < 0.95


def test_it_allows_for_states_that_the_log_never_saw(certify):
    # A world worth 0.788, which breaks for good with chance 0.005 a step, often gives this log.
    log = HEADER + "fine,run,1,fine\n" * 200
    assert 0.1 < the_run(certify(log, horizon=100))["certified"] < 0.788
    assert the_run(certify(log, ",states=1", horizon=100))["certified"] > 0.9


def test_open_sets_cover_a_world_of_many_rare_states():
    rng, misses = np.random.default_rng(0), 0
    for _ in range(200):
        # State 0 is kept with chance 0.6, and all others are worth nothing.
        drawn = np.where(rng.random(60) < 0.6, 0, rng.integers(1, 40, 60))
        zeros = np.zeros(60, int)
        sets = OpenSets(tally(LoggedSteps(zeros, zeros, np.zeros(60), drawn), 41, 1), 0.05)
        least = -sets.highest(-np.eye(41, 1))[0, 0, 0]
        misses += least > 0.6
        assert least > 0
    assert misses <= 10


def test_only_the_labels_that_appear_count(certify):
    def log(a, b, go, stay, next_a):
        return HEADER + f"{a},{go},0,{b}\n{b},{stay},1,{b}\n{b},{go},0,{next_a}\n" * 100

    plain, odd = certify(log(0, 1, 0, 1, 0)), certify(log(101, 103, 10, 20, "101.0"))
    assert the_run(odd) == the_run(plain)
    assert odd["names"] == ["101", "103", "(unseen)"]


def test_columns_by_other_names(certify):
    short = (INPUTS / "short_names.csv").read_text()
    rows = short.partition("\n")[2] * 50
    usual = the_run(certify(HEADER + rows))
    assert usual["certified"] > 0
    assert the_run(certify("s,a,r,sp\n" + rows)) == usual
    keys = ",state=from,action=did,reward=got,next_state=to"
    assert the_run(certify("from,did,got,to\n" + rows, keys)) == usual
    with pytest.raises(InputError, match="Which column holds each of these: state, action"):
        certify("from,did,got,to\n" + rows)


@pytest.mark.parametrize(
    ("row", "cause"), [("a,b,1,,False", "no next state"), ("a,b,1,a,2", "true or false")]
)
def test_bad_ends(certify, row, cause):
    with pytest.raises(InputError, match=f"row 2, column 5.*{cause}"):
        certify(f"state,action,reward,next_state,done\n{row}\n")


def test_a_walks_certificate_is_about_the_state_that_it_names():
    world = "riverswim:variant=original,states=3"
    (found,) = agents(f"-p {world} -a robust --runs 20 --horizon 5")
    best = agents(f"-p {world} -a value-iteration --horizon 5")[0]["values"]
    for run in found["runs"]:
        assert run["state"] == 1
        assert 0 < run["certified"] <= run["value"] <= best[1] + 1e-12
    promised = np.mean([run["promised"] for run in found["runs"]])
    assert promised == pytest.approx(best[1], abs=0.01)
