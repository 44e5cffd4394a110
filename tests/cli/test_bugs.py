"""Whose fault a failure is said to be, and what happens with nowhere to say it."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import bandit_tui
from bandit_tui import Agent, Bandit, BugError, InputError
from bandit_tui.bandits.agents.ucb import Ucb
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.results import Results
from bandit_tui.work.pools import Processes
from bandit_tui.work.tasks import Start, advance
from tests.helpers import User

SMALL = "-a ucb --runs 5 --steps 20"


def break_ours(monkeypatch, owner, name):
    names = {"__name__": "bandit_tui.broken"}
    exec("def broken(*arguments): return 1 / 0", names)
    monkeypatch.setattr(owner, name, names["broken"])


@pytest.mark.parametrize(("owner", "name"), [(Ucb, "index"), (Results, "to_json")])
def test_the_command_reports_a_bug_with_its_traceback(cli, monkeypatch, owner, name):
    break_ours(monkeypatch, owner, name)
    status, out, errors = cli(f"run {SMALL} --json")
    assert (status, out) == (1, "")
    assert "in broken" in errors and "a bug in bandit-tui" in errors.splitlines()[-1]


def test_a_bug_is_ours_even_beside_a_users_agent(monkeypatch):
    class Mine(Agent):
        pass

    break_ours(monkeypatch, Compare, "joint_task")
    with pytest.raises(BugError, match="ZeroDivisionError") as caught:
        bandit_tui.run(agents=[Mine()], runs=5)
    assert not isinstance(caught.value, InputError) and "in broken" in caught.value.__notes__[0]


def test_the_traceback_comes_back_from_a_worker():
    pool = Processes(1)
    try:
        bug = pool.submit(advance, Start((Job(Compare(), None, Ucb()),), 0), 0.1).result(60)
    finally:
        pool.close()
    assert isinstance(bug, BugError) and "in advance" in bug.__notes__[0]


def test_the_app_says_that_it_is_a_bug(monkeypatch):
    break_ours(monkeypatch, Ucb, "index")
    user = User(SMALL).press("G")
    assert "a bug in bandit-tui; quit to see its traceback" in user.text
    assert len(user.state.session.bugs) == 1


class Vague(Agent):
    def tries_each(self, m):
        return None


class Unpaid(Bandit):
    def draw_means(self, rng, runs):
        return rng.random((3, runs))

    def pay(self, arm, mean, luck):
        return None


class Unlucky(Unpaid):
    def luck(self, rng, shape):
        return 0.5


@pytest.mark.parametrize(
    ("agent", "problem"), [(Vague(), "gaussian"), ("ucb", Unpaid()), ("ucb", Unlucky())]
)
def test_a_users_fault_that_surfaces_in_our_code_is_still_theirs(agent, problem):
    with pytest.raises(InputError, match=r"test_bugs\.py, line \d+"):
        bandit_tui.run(agents=[agent], problem=problem, runs=5, steps=20)


def shell(line):
    command = ["sh", "-c", f'"$0" -m bandit_tui {line}', sys.executable]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_closed_standard_output_is_a_message():
    done = shell(f"run {SMALL} >&-")
    assert done.returncode == 2 and done.stderr.count("\n") == 1 and "is closed" in done.stderr
    assert shell(f"run {SMALL} >&- 2>&-").returncode == 2


def test_closed_standard_error_costs_only_the_messages():
    done = shell(f"run {SMALL} --json --jobs 2 --out r.csv 2>&-")
    assert done.returncode == 0 and json.loads(done.stdout)["agents"] and Path("r.csv").exists()
    refused = shell("run no-such-lesson 2>&-")
    assert (refused.returncode, refused.stdout) == (2, "")
