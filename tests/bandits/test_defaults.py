"""Every bandit agent and best-arm method with its defaults: on every problem, and in any unit."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

import bandit_tui
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.errors import InputError
from bandit_tui.experiments import catalog
from bandit_tui.pac.method import Method
from tests.helpers import agents, agrees, experiment

AGENTS, METHODS = catalog.members(Agent), catalog.members(Method)
JACKPOT = f"table:path={Path(__file__).parents[1] / 'inputs' / 'jackpot.csv'}"
FRUIT = Path(bandit_tui.__file__).parent / "lessons" / "fruit-generated.csv"
PROBLEMS = {name: name for name in catalog.members(Bandit)} | {
    "table": JACKPOT,
    "classes": f"classes:path={FRUIT},label=fruit",
}
REFUSED = {
    "exp3": {"gaussian", "student", "linear"},
    "tsallis-inf": {"gaussian", "student", "linear"},
    "gittins": {"gaussian", "student", "linear", "table"},
} | dict.fromkeys(METHODS, frozenset({"student", "adversary", "linear", "classes"}))
# In their papers, these leave a wrong arm sooner or later.
RECOVERING = ["imed", "kl-ucb", "moss", "robust-ucb", "thompson", "tsallis-inf", "ucb", "ucb-v"]
# And these never stop trying every arm, or may keep to a wrong one for good.
OTHERS = sorted(set(AGENTS) - set(RECOVERING))


def table(folder, rewards):
    """The option for a table with these rewards, shaped (rows, arms)."""
    path = folder / f"{len(list(folder.iterdir()))}.csv"
    np.savetxt(path, rewards, "%.17g", ",", header=",".join("ABC"[: len(rewards.T)]), comments="")
    return f"-p table:path={path}"


def conversions(*percents):
    return (np.arange(100)[:, None] < percents).astype(float)


@cache
def even_split(problem):
    return agents(f"-a uniform -p {PROBLEMS[problem]}")[0]["regret"]["mean"]


def pairs(names, refused):
    return [(n, p) for n in names for p in PROBLEMS if (p in REFUSED.get(n, ())) == refused]


@pytest.mark.parametrize(("name", "problem"), pairs(REFUSED, refused=True))
def test_a_refusal_comes_before_the_run_and_says_what_to_change(name, problem):
    with pytest.raises(InputError, match=r"; (use|run) "):
        experiment(f"-a {name} -p {PROBLEMS[problem]}")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "problem"), pairs(AGENTS, refused=False))
def test_every_agent_on_every_problem(name, problem):
    (found,) = agents(f"-a {name} -p {PROBLEMS[problem]}")
    share = found["regret"]["mean"] / even_split(problem)
    if name == "uniform" or (problem in ("linear", "classes") and not name.startswith("lin-")):
        assert share == pytest.approx(1, abs=0.03)
    elif problem == "table" and name in OTHERS:
        # A jackpot comes once in fifty pulls, which is too late for an agent that settles early.
        assert share < (1.7 if "greedy" in name or "epsilon" in name or "commit" in name else 1)
    else:
        assert share < (1 if problem in ("table", "adversary") else 0.75)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "problem"), pairs(METHODS, refused=False))
def test_every_method_on_every_problem(name, problem):
    (found,) = agents(f"-a {name} -p {PROBLEMS[problem]}")
    assert found["failures"]["failed"] <= 0.05 * len(found["runs"])
    halted = np.mean([run["halted"] for run in found["runs"]])
    if problem == "table" and name in ("lil-ucb", "successive-elimination"):
        # They go by the range alone, which a jackpot makes wide.
        assert "raise budget" in found["notes"][0]
    elif found["guarantee"] != "none":
        assert halted > 0.9


@pytest.mark.slow
@pytest.mark.parametrize("name", RECOVERING)
def test_no_run_keeps_to_the_wrong_arm(name, tmp_path):
    problem = table(tmp_path, 50 * conversions(10, 15))
    (found,) = agents(f"-a {name} {problem} --steps 20000 --runs 100")
    # Keeping to it would cost 2.5 at each step.
    assert found["spread"]["worst"] < 0.5 * 2.5 * 20_000


@pytest.mark.parametrize("name", sorted(set(AGENTS) - {"gittins"}))
def test_the_unit_and_the_origin_of_a_table_change_no_choice(name, tmp_path):
    rewards = np.random.default_rng(0).beta([2, 3, 4], 3, (200, 3))
    first, *others = (
        agents(f"-a {name} {table(tmp_path, shift + scale * rewards)} --runs 10 --steps 150")[0]
        for scale, shift in ((1, 0), (0.01, 0), (50, 1000), (3, -7))
    )
    for other in others:
        assert other["arms"]["pulls"] == first["arms"]["pulls"]


@pytest.mark.parametrize("name", ["ucb", "robust-ucb", "thompson"])
def test_conversions_coded_0_and_50_are_learnt_as_0_and_1(name, tmp_path):
    ones, fifties = (
        agents(f"-a {name} {table(tmp_path, unit * conversions(10, 15))} --runs 200")[0]["optimal"]
        for unit in (1, 50)
    )
    assert agrees(fifties, ones["mean"], ones["se"])


@pytest.mark.parametrize(
    ("runs", "steps"), [(50, 10_000), pytest.param(200, 50_000, marks=pytest.mark.slow)]
)
def test_thompson_finds_a_rare_jackpot_sooner_than_with_coins(runs, steps):
    both = "-a thompson -a thompson:model=coins"
    found, coins = agents(f"{both} -p {JACKPOT} --runs {runs} --steps {steps}")
    assert found["regret"]["mean"] < min(coins["regret"]["mean"], 1000)


def test_eb_tc_names_the_best_of_three_low_rates():
    (found,) = agents("-a eb-tc -p bernoulli:means=[0.01,0.02,0.03] --runs 100")
    assert all(run["halted"] and run["arm"] == 2 for run in found["runs"])


@pytest.mark.parametrize(
    ("options", "epsilon"),
    [
        ("", 0.1),
        ("-p gaussian", 0.1),
        ("-p bernoulli:means=[0.01,0.02,0.03]", 0.005),
        ("-p bernoulli:means=[0.01,0.02,0.03] --epsilon 0.1", 0.1),
        ("-p bernoulli:means=[0.01,0.05,0.12]", 0.02),
        ("-p bernoulli:means=[0.5,0.5]", 0.1),
        ("-p gaussian:spread=0.01,noise=0.01", 0.005),
    ],
)
def test_the_default_epsilon_fits_the_problem(options, epsilon):
    assert experiment(f"-a eb-tc {options}").kind.epsilon == epsilon


def test_the_default_epsilon_follows_a_tables_unit(tmp_path):
    problem = table(tmp_path, 7 + 50 * conversions(1, 2, 3))
    assert experiment(f"-a eb-tc {problem}").kind.epsilon == 50 * 0.005


def test_a_sweep_has_one_epsilon_that_fits_its_closest_arms():
    found = experiment("-a eb-tc -p bernoulli:gap=[0.4,0.05,0.1]")
    assert {found.kind.epsilon, *(point.job.kind.epsilon for point in found.points)} == {0.01}
