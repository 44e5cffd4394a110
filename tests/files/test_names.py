"""Names that a user's class, or a label, can collide with."""

import csv
import json
from pathlib import Path

import pytest

import bandit_tui
from bandit_tui import Agent, InputError
from bandit_tui.bandits.agents.ucb import Ucb
from bandit_tui.components import REGISTRY, named
from bandit_tui.files.plugins import load_plugin

HEAD = """\
from bandit_tui import Agent, Bandit, Normal, param
from bandit_tui.bandits.agents.ucb import Ucb; from tests.files.test_names import Coins
"""
SMALL = {"runs": 5, "steps": 20}


class Coins(bandit_tui.Bandit):
    def draw_means(self, rng, runs):
        return rng.random((2, runs))

    def pay(self, arm, mean, luck):
        return luck < mean


@pytest.fixture(autouse=True)
def own_registry():
    before = dict(REGISTRY)
    yield
    REGISTRY.clear()
    REGISTRY.update(before)


def define(base, body, path="p.py"):
    Path(path).write_text(f'{HEAD}class Mine({base}, name="mine"):\n    {body}\n')
    load_plugin(Path(path))
    return REGISTRY["problem" if base in ("Bandit", "Coins") else "agent", "mine"]


@pytest.mark.parametrize(
    ("base", "names"),
    [
        ("Agent", "score label values history type hidden colour C _x name params index start"),
        ("Bandit", "type path rewards luck names"),
    ],
)
def test_a_colliding_parameter_is_refused_by_name(base, names):
    for name in names.split():
        with pytest.raises(InputError, match=f"p.py, line 3: Mine: rename the parameter '{name}'"):
            define(base, f"{name}: float = param(1.0)")
    assert not named("mine")


def test_no_parameter_can_take_a_column_of_a_sweep():
    bandit_tui.run(agents=["ucb:c=[1,2]"], **SMALL).save("s.csv")
    columns = set(next(csv.reader(Path("s.csv").read_text().splitlines()))) - {"c"}
    assert "regret" in columns
    for column in columns:
        with pytest.raises(InputError, match=f"rename the parameter '{column}'"):
            define("Agent", f"{column}: float = param(1.0)")


@pytest.mark.parametrize("name", ["epsilon", "steps", "seed", "path", "arm", "size", "count"])
def test_a_harmless_parameter_is_swept_saved_and_reopened(name):
    define("Agent", f"{name}: float = param(1.0)")
    first = bandit_tui.run(agents=[{"type": "mine", name: [2, 3]}], **SMALL)
    first.save("r.json")
    assert [agent.params for agent in first.agents] == [{name: 2}, {name: 3}]
    assert bandit_tui.run("r.json").to_dict() == first.to_dict()


@pytest.mark.parametrize("agent", ["ucb", "ucb:c=[1,2]", "eb-tc"])
@pytest.mark.parametrize("name", ["delta", "epsilon", "steps", "runs", "seed", "score"])
def test_a_problems_parameter_may_be_named_like_a_setting(name, agent):
    body = f"""{name}: float = param(0.5)
    def draw_means(self, rng, runs): return rng.random((2, runs)) * 0 + [[0], [self.{name}]]
    def pay(self, arm, mean, luck): return mean"""
    define("Bandit", body)
    settings = {"runs": 5} if agent == "eb-tc" else SMALL
    named = bandit_tui.run(agents=[agent], problem=f"mine:{name}=1", **settings)
    named.save("r.json")
    assert bandit_tui.run("r.json").to_dict() == named.to_dict()
    plain = bandit_tui.run(agents=[agent], problem="bernoulli:means=[0,1]", **settings).to_dict()
    problem = {"type": "mine", name: 1}
    assert named.to_dict()["experiment"] == plain["experiment"] | {"problem": problem}
    if agent != "eb-tc":
        assert named.to_dict()["agents"][0]["regret"] == plain["agents"][0]["regret"]


def test_a_missing_method_is_named():
    define("Bandit", "def draw_means(self, rng, runs): return rng.random((2, runs))")
    with pytest.raises(InputError, match=r"Mine must define pay\(self, arm, mean, luck\)"):
        bandit_tui.run(agents=["ucb"], problem="mine", **SMALL)


@pytest.mark.parametrize(
    ("base", "body", "name"),
    [
        ("Agent", "def score(self, m): pass", "score"),
        ("Agent", "def values(self): pass", "values"),
        ("Agent", "def as_label(self): pass", "as_label"),
        ("Agent", "def summary(self): pass", "summary"),
        ("Agent", "def index(self): pass", "index"),
        ("Agent", "history = []", "history"),
        ("Agent", "params = {}", "params"),
        ("Bandit", "def rewards(self): pass", "rewards"),
        ("Bandit", "walk = 0.1", "walk"),
    ],
)
def test_shadowing_by_accident_is_refused(base, body, name):
    with pytest.raises(InputError, match=f"rename '{name}'"):
        define(base, body)


def test_overriding_on_purpose_works():
    assert define("Agent", "score = 'draw'").score == "draw"
    assert define("Agent", "def index(self, memory, extra=1): return extra")().index(None) == 1
    assert define("Coins", "rewards = Normal(2)")().rewards == bandit_tui.Normal(2)
    assert define("Coins", "size: int = param(3)")(size=4).size == 4


@pytest.mark.parametrize("name", ["t", "best", "arms", "cell", "table"])
def test_an_agent_cannot_replace_what_the_memory_provides(name):
    mine = define("Agent", f"def learn(self, m, reward): m.{name} = m.table()")
    with pytest.raises(InputError, match=rf"p.py, line 4: .*m\.{name} belongs to bandit-tui"):
        bandit_tui.run(agents=[mine()], **SMALL)


def test_an_agent_can_replace_its_own_tables():
    mine = define("Agent", "def start(self, m): m.count, m.estimate = m.table(), m.table()")
    both = bandit_tui.run(agents=[mine(), "greedy:try_each=true"], **SMALL)
    assert both[0].regret == both[1].regret


def test_a_name_belongs_to_one_class():
    first = define("Agent", "pass")
    with pytest.raises(InputError, match=r"q\.py, line 3: the name 'mine' is taken"):
        define("Agent", "pass", "q.py")
    with pytest.raises(InputError, match=r"p\.py, line 5: the name 'mine' is taken"):
        define("Agent", 'pass\nclass Other(Agent, name="mine"): pass')
    assert named("mine") == [first]
    assert define("Agent", "pass") is not first


def test_an_unregistered_namesake_does_not_reopen_as_the_registered_one():
    class Greedy(Agent):
        pass

    class Mine(Agent):
        pass

    define("Agent", "pass")
    for cls in (Greedy, Mine):
        bandit_tui.run(agents=[cls()], **SMALL).save("r.json")
        with pytest.raises(InputError, match="unknown agent"):
            bandit_tui.run("r.json")


@pytest.mark.parametrize("body", ["c: float = 9.0", "c = 9"])
def test_a_plain_value_is_a_new_default(body):
    bold = define("Ucb", body)
    both = bandit_tui.run(agents=["mine", "ucb:c=9", "ucb"], runs=5, steps=100)
    assert both[0].params == {"c": 9} and both[0].regret == both[1].regret != both[2].regret
    assert bold.params["c"].help == Ucb.params["c"].help and bold(c=1).c == 1
    with pytest.raises(InputError, match="c must be a number from 0"):
        bold(c=-1)


@pytest.mark.parametrize("body", ["c = -1", "c = 'wide'", "def c(self): pass"])
def test_a_bad_default_is_refused(body):
    with pytest.raises(InputError, match="line 3: the default in Mine: c must be a number"):
        define("Ucb", body)


def test_labels_are_unique_and_export():
    agents = [{"type": "ucb", "c": c, "label": a} for c, a in enumerate(["a", "a", "a #2"])]
    compared = bandit_tui.run(agents=agents, **SMALL)
    assert [agent.label for agent in compared.agents] == ["a", "a #3", "a #2"]
    compared.save("r.png")
    assert Path("r.png").read_bytes().startswith(b"\x89PNG")


def test_the_points_of_a_sweep_are_unique_and_a_list_value_is_no_axis():
    define("Agent", "weights: tuple[float, ...] = param((1, 2, 3))")
    swept = bandit_tui.run(agents=["ucb:c=[1,2],label=a", "mine:label=a c=1"], **SMALL)
    assert [agent.label for agent in swept.agents] == ["a c=1", "a c=2", "a c=1 #2"]
    swept.save("r.svg")
    assert "weights" not in Path("r.svg").read_text()


def test_an_agent_may_share_its_name_with_a_problem(cli):
    Path("p.py").write_text(f'{HEAD}class Mine(Agent, name="student"):\n    pass\n')
    status, out, _ = cli("run --plugin p.py -a student -p student --runs 2 --steps 20 --json")
    experiment = json.loads(out)["experiment"]
    assert status == 0
    assert experiment["agents"][0]["type"] == experiment["problem"]["type"] == "student"
    assert "df" in experiment["problem"]
