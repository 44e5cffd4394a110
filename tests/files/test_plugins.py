import json
import time
from pathlib import Path

import pytest

from bandit_tui.components import REGISTRY
from bandit_tui.errors import InputError
from bandit_tui.work.pools import Processes
from tests.helpers import User, result

PLUGIN = """\
import os
import numpy as np
from bandit_tui import Agent, Bandit, param

class Mine(Agent, name="mine"):
    c: float = param(2.0, low=0)

    def index(self, m):
        pass
        return m.estimate + self.c * np.sqrt(np.log(m.t) / m.count)

class Coins(Bandit, name="coins"):
    def draw_means(self, rng, runs):
        return rng.random((runs, 3)).T

    def pay(self, arm, mean, luck):
        return luck < mean
"""
SMALL = "--plugin p.py --runs 30 --steps 40"


@pytest.fixture(autouse=True)
def plugin():
    before = dict(REGISTRY)
    Path("p.py").write_text(PLUGIN)
    yield
    REGISTRY.clear()
    REGISTRY.update(before)


def rewrite(old, new):
    Path("p.py").write_text(PLUGIN.replace(old, new))


def test_plugins_match_built_ins_in_sweeps_and_workers():
    mine = result(f"{SMALL} -a mine:c=[1,2]", Processes(2))["agents"]
    mine += result(f"{SMALL} -a gradient -p coins", Processes(2))["agents"]
    built_in = result(f"{SMALL} -a ucb:c=[1,2]")["agents"]
    built_in += result(f"{SMALL} -a gradient -p bernoulli:arms=3")["agents"]
    assert [agent["optimal"] for agent in mine] == [agent["optimal"] for agent in built_in]
    assert (
        result("--plugin p.py -a naive -p coins --runs 3")["agents"][0]["failures"]["failed"] == 0
    )


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("pass", "1 / 0", "p.py, line 9: ZeroDivisionError"),
        ("pass", "raise SystemExit(3)", "p.py, line 9: SystemExit"),
        ("pass", "self.c = 1", "p.py, line 9: AttributeError: mine is immutable"),
        ("pass", "return m.table(np.nan)", "p.py, line 8: index: at step 4"),
        (
            "index(self, m):\n        pass",
            "choose(self, m):\n        return m.arm * 0 - 1",
            "line 8: choose: at step 4 it chose arm -1",
        ),
        (
            "index(self, m):\n        pass",
            "choose(self, m):\n        return 0.5",
            "an integer for each run",
        ),
        ("luck < mean", "luck * np.nan", "p.py, line 16: pay: it gave NaN"),
        ("luck < mean", "luck + 1", "outside 0 to 1"),
        ("(runs, 3)).T", "(runs, 3)).X", "p.py, line 14: AttributeError"),
        ("import os", "import (", "p.py, line 1: SyntaxError"),
        ('"mine"', '"ucb"', "p.py, line 5: the name 'ucb' is taken"),
    ],
)
def test_faults_name_their_file_and_line(cli, old, new, message, jobs):
    rewrite(old, new)
    status, out, errors = cli(f"run {SMALL} -a mine -p coins --jobs {jobs}")
    assert (status, out, errors.count("\n")) == (2, "", 1) and message in errors


def test_prints_stay_out_of_the_result(cli):
    rewrite("pass", "print('hello')")
    assert json.loads(cli(f"run {SMALL} -a mine --json")[1])["format"] == 1


def test_an_experiment_file_cannot_load_code(cli):
    rewrite("import os", "open('ran', 'w')")
    for text in ('plugin = "p.py"\nagents = ["ucb"]', 'agents = ["p.Mine"]'):
        Path("x.toml").write_text(text)
        assert cli("run x.toml")[0] == 2
    assert not Path("ran").exists()


def test_the_app_survives_a_fault_and_reloads():
    rewrite("pass", "1 / 0")
    user = User(f"{SMALL} -a mine -a ucb").press("G")
    assert "p.py, line 9: ZeroDivisionError" in user.text
    assert any(
        "■ UCB 2  " in row and "%" in row and "┤" not in row for row in user.text.splitlines()
    )
    rewrite("import os", "import (")
    assert "line 1: SyntaxError" in user.press("L").text
    rewrite("2.0", "0.5")
    assert "Reloaded mine" in user.press("L").text and "failed" not in user.text
    assert user.experiment.entries[0].agent.c == 0.5


def test_reloading_drops_an_axis_that_the_problem_has_lost():
    rewrite("    def draw_means", "    bias: float = param(0.0)\n\n    def draw_means")
    user = User(f"{SMALL} -a gradient -p coins:bias=[1,2]")
    rewrite("pass", "pass")
    assert not user.press("L").experiment.axes


def test_an_endless_loop_can_be_cancelled():
    rewrite("pass", "while True: pass")
    pool = Processes(1)
    user = User(f"{SMALL} -a ucb", pool=pool)
    for key in ("a", *"mine", "enter"):
        user.send(key)
    time.sleep(0.3)
    assert "computing" in user.text
    assert "computing" not in user.press("d", "right", "G").text and "UCB 2.25" in user.text
    pool.close()


def test_a_killed_worker_is_retried_and_changes_nothing():
    whole = result(f"{SMALL} -a mine")
    rewrite("pass", "if m.t == 20 and not os.path.exists('died'): open('died', 'w'); os._exit(9)")
    assert result(f"{SMALL} -a mine", Processes(2)) == whole and Path("died").exists()


def test_a_worker_that_always_dies_is_an_error():
    rewrite("pass", "os._exit(9)")
    with pytest.raises(InputError, match="mine: its worker died 3 times"):
        result(f"{SMALL} -a ucb -a mine", Processes(2))


def test_a_faulty_problem_does_not_end_the_game_or_the_app():
    rewrite("luck < mean", "1 / 0")
    user = User(f"{SMALL} -a ucb -p coins")
    assert "p.py, line 17: ZeroDivisionError" in user.press("p", "0").text
    assert "failed" in user.press("escape", "i").text
