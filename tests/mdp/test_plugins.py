"""Users' learners, worlds and best-arm methods, starting from the examples in the docs."""

from pathlib import Path

import pytest

import bandit_tui
from bandit_tui.components import REGISTRY
from bandit_tui.mdp.learners.r_max import RMax
from bandit_tui.work.pools import Processes
from tests.helpers import User, agents, result
from tests.test_docs import BLOCK, ROOT

PAGE = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
EXAMPLES = {title: body for _, title, body in BLOCK.findall(PAGE) if title}
OPTIONS = {
    "my_q.py": "--plugin my_q.py -a my-q --runs 10 --budget 300",
    "streak.py": "--plugin streak.py -a streak --runs 10",
    "ladder.py": "--plugin ladder.py -p ladder -a ucbvi --runs 10 --budget 300",
}
JUDGE = "    def judge("


@pytest.fixture(autouse=True)
def examples():
    before = dict(REGISTRY)
    for name, body in EXAMPLES.items():
        Path(name).write_text(body, encoding="utf-8")
    yield
    REGISTRY.clear()
    REGISTRY.update(before)


def rewrite(name, old, new):
    assert old in EXAMPLES[name]
    Path(name).write_text(EXAMPLES[name].replace(old, new), encoding="utf-8")


def test_the_documented_learner_walks_as_ours_does():
    mine, ours = agents(f"{OPTIONS['my_q.py']} -a q-learning:alpha=0.5,discount=0.95")
    assert mine["curves"] == ours["curves"]
    assert mine["guarantee"] == "none"


def test_the_documented_world_has_its_worked_value():
    (planner,) = agents("--plugin ladder.py -p ladder:rungs=2 -a value-iteration --horizon 2")
    # Two climbs succeed with chance 0.81; after a first slip, one rest pays 0.01.
    assert planner["returns"][0] == pytest.approx(0.81 + 0.1 * 0.01)


def test_a_methods_own_arrays_follow_their_runs():
    # Run r stops in round r + 1, after 10 opening pulls and 2 in each later round.
    body = EXAMPLES["streak.py"].replace("np.zeros(s.runs)", "np.arange(s.runs)")
    Path("streak.py").write_text(body.split(JUDGE)[0] + f"{JUDGE}s, t): return t.turn > t.streak")
    (method,) = agents(OPTIONS["streak.py"])
    assert [run["samples"] for run in method["runs"]] == list(range(10, 30, 2))


@pytest.mark.parametrize("name", OPTIONS)
def test_workers_give_the_same_result(name):
    assert result(OPTIONS[name], Processes(2))["agents"] == agents(OPTIONS[name])


def test_the_app_shows_a_method_before_and_after_it_halts():
    user = User(OPTIONS["streak.py"])
    assert "budget" in user.press("home").text
    assert "unproven" in user.press("end").text


def test_a_method_is_proven_only_if_it_says_so():
    assert agents(OPTIONS["streak.py"])[0]["guarantee"] == "heuristic"
    rewrite("streak.py", JUDGE, f'    guarantee = "proven"\n\n{JUDGE}')
    assert agents(OPTIONS["streak.py"])[0]["guarantee"] == "proven"


@pytest.mark.parametrize("parent", ["eb-tc", "naive", "successive-elimination"])
def test_a_subclass_inherits_no_proof(parent):
    class Changed(REGISTRY["agent", parent]):
        pass

    assert (REGISTRY["agent", parent]().guarantee, Changed().guarantee) == ("proven", "heuristic")


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("my_q.py", "m.q = m", "m.best = m", "line 13: AttributeError: m.best belongs"),
        ("my_q.py", "m.q = m", "m.upper = m", "line 13: AttributeError: m.upper belongs"),
        ("my_q.py", "later = m", "m.t = m", "line 20: AttributeError: m.t belongs"),
        ("my_q.py", "m.explore(greedy, self.epsilon)", "greedy + 2", "line 15: act: it chose"),
        ("my_q.py", "step.reward", "step.pay", "line 21: AttributeError"),
        ("streak.py", "s.streak = np.z", "s.count = np.z", "line 12: AttributeError: s.count"),
        ("streak.py", "s.ask(s.leader, runner_up)", "s.leader", "line 14: request: it must"),
        ("streak.py", "s.ask(s.leader, runner_up)", "s.table()", "line 14: request: it must ask"),
        ("streak.py", "runner_up)", "runner_up) / 2", "line 14: request: it asked for 0.5"),
        ("streak.py", " >= self.rounds", "", "line 18: judge: it must return True or False"),
        ("streak.py", "s.leader.copy()", "s.leader = s.leader + 10", "line 18: judge: s.leader"),
        ("streak.py", "s.runs, -1)", "s.runs, -1); s.w = np.ones(3)", "line 10: streak: s.w is"),
        ("streak.py", JUDGE, f"    def interval(self, s): pass\n{JUDGE}", "line 18: interval: it"),
        ("ladder.py", "1 - self.slip", "1", "line 21: state 0, action 1: transitions sum to 1.1"),
        ("ladder.py", "return make_mdp", "make_mdp", "line 11: "),
    ],
)
def test_faults_name_their_file_and_line(cli, name, old, new, message):
    rewrite(name, old, new)
    status, _, errors = cli(f"run --jobs 1 {OPTIONS[name]}")
    assert status and f"{name}, {message}" in errors


def test_a_subclass_of_a_proven_learner_inherits_no_proof():
    class Hasty(RMax):
        def error_bound(self, setting, pairs):
            return 0.1

    assert bandit_tui.run(agents=[Hasty()], runs=1)[0].guarantee == "heuristic"
