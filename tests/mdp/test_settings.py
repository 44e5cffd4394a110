"""An MDP experiment's defaults, its edge cases, and what it refuses."""

import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from bandit_tui.experiments.shorthand import command_line
from bandit_tui.files import experiments
from bandit_tui.mdp.model import Objective
from bandit_tui.work import runner
from bandit_tui.work.pools import Processes
from tests.helpers import agents, experiment, result
from tests.mdp.helpers import scored, setting_of, world_of

PROVEN = [
    "r-max",
    "r-max:known=pair",
    "e3",
    "interval-halting",
    "mdp-bandit",
    "sparse-sampling:memoised=true",
]
OTHERS = ["psrl", "bayesian-vpi", "mbie", "glie", "robust", "r-max:m=2,halt=false"]
WORLDS = [
    "riverswim",
    "riverswim:variant=original",
    "six-arms",
    "chain",
    "forest",
    "frozen-lake",
    "grid",
    "cliff",
    "deep-sea",
    "random-mdp",
    "sysadmin",
]


@pytest.mark.parametrize("world", WORLDS)
def test_proven_r_max_halts_with_a_real_certificate_at_a_worlds_defaults(world):
    (found,) = agents(f"-a r-max -p {world} --runs 1")
    assert (found["guarantee"], found["notes"]) == ("proven", [])
    assert found["runs"][0]["halted"] and found["failures"]["failed"] == 0


def test_a_certificate_about_a_trap_is_pointed_out():
    (found,) = agents("-a r-max -p frozen-lake --no-episodic --runs 4")
    assert "4 of 4 runs only certified a trap" in found["notes"][0]


def test_a_vacuous_epsilon_is_pointed_out():
    (found,) = agents("-a mdp-bandit -p frozen-lake --epsilon 0.1 --runs 1")
    assert "any policy passes" in found["notes"][0]
    assert "any policy passes" in agents("-a sparse-sampling:width=1 --runs 1")[0]["notes"][1]


def chosen(spec):
    return spec.kind.episodic, spec.kind.epsilon, spec.kind.horizon, spec.kind.gamma


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("-a r-max", (False, 0.1, 20, None)),
        ("-a r-max -p frozen-lake", (True, 0.005, 20, None)),
        ("-a r-max -p frozen-lake --no-episodic --epsilon 0.1", (False, 0.1, 20, None)),
        ("-a r-max -p frozen-lake --gamma 0.99", (True, 0.002, None, 0.99)),
        ("-a r-max -p six-arms", (False, 0.02, 20, None)),
        ("-a policy-iteration", (False, 0.1, None, 0.95)),
    ],
)
def test_defaults_follow_the_world_and_survive_saving_and_copying(options, expected):
    spec = experiment(options)
    experiments.save(spec, Path("x.toml"))
    copied = " ".join(shlex.split(command_line(spec))[2:])
    assert chosen(spec) == chosen(experiment("x.toml")) == chosen(experiment(copied)) == expected


def test_only_what_was_left_out_follows_a_change_of_world():
    lake, river = experiment("-a r-max -p frozen-lake"), experiment("-a r-max")
    assert chosen(replace(river, problem=lake.problem)) == chosen(lake)
    assert chosen(replace(lake, problem=river.problem)) == chosen(river)
    fixed = experiment("-a r-max --no-episodic --epsilon 0.1 --horizon 7")
    assert chosen(replace(fixed, problem=lake.problem)) == (False, 0.1, 7, None)


def test_workers_and_slices_change_nothing(monkeypatch):
    options = "-a r-max:m=20000 -a interval-halting -p forest --horizon 2 --epsilon 0.2 --runs 60"
    expected = result(options)
    assert result(options, Processes(2)) == expected
    monkeypatch.setattr(runner, "_SLICE", 1e-6)
    assert result(options) == expected


@pytest.mark.parametrize("method", PROVEN)
def test_a_method_halts_at_once_when_any_policy_plainly_passes(method):
    for options in ("--epsilon 1", "--epsilon 7 --episodic", "-p random-mdp:actions=1"):
        (found,) = agents(f"-a {method} {options} --runs 2")
        assert [(run["samples"], run["halted"]) for run in found["runs"]] == [(0, True)] * 2


@pytest.mark.parametrize("method", PROVEN)
@pytest.mark.parametrize("budget", [1, 777])
def test_a_run_that_its_budget_stops_claims_nothing(method, budget):
    (stopped,) = agents(f"-a {method} --budget {budget} --runs 2")
    assert all(run["samples"] <= budget and not run["halted"] for run in stopped["runs"])
    assert f"stopped at the budget of {budget}" in " ".join(stopped["notes"])


@pytest.mark.parametrize("method", PROVEN + OTHERS)
@pytest.mark.parametrize("setting", ["--episodic", "--no-episodic"])
def test_the_smallest_problems(method, setting):
    edges = ["-p random-mdp:states=1 --horizon 2", "-p forest --horizon 1"]
    if method.startswith(("r-max", "e3", "mbie")):
        edges.append("-p forest --gamma 0")
    if method in OTHERS:
        edges = [f"{edge} --budget 30" for edge in edges]
        edges += ["--budget 1", "-p random-mdp:actions=1 --budget 30"]
    for edge in edges:
        (found,) = agents(f"-a {method} {setting} {edge} --runs 2")
        assert all(0 <= run["loss"] <= 1 for run in found["runs"])
        if method in PROVEN:
            assert all(run["halted"] for run in found["runs"]) and not found["failures"]["failed"]


@pytest.mark.parametrize("method", PROVEN + OTHERS)
def test_a_barred_action_is_never_named(method):
    transitions = [[[0, 0], [0.5, 0.5], [1, 0]], [[0, 1], [1, 0], [0, 1]]]
    world = world_of(transitions, [[9, 0.2, 0], [1, 0, -np.inf]])
    agent = experiment(f"-a {method}").entries[0].agent
    setting = setting_of(world, Objective(2), epsilon=0.3, budget=1e9 if agent.halts else 40)
    policies = np.array(scored(agent, world, setting, 8).policies)
    assert (policies[..., 0] != 0).all() and (policies[..., 1] != 2).all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-a mdp-bandit --gamma 0.9", "mdp-bandit: it works with a horizon"),
        ("-a policy-iteration --horizon 5", "policy-iteration: it works with a discount"),
        ("-a r-max --horizon 5 --gamma 0.9", "give one"),
        ("-a mdp-bandit --epsilon 1e-200", "never halt"),
        ("-a r-max -p random-mdp:states=2000,actions=500", "past the limits"),
        ("-a r-max -p gaussian", "belongs to the kind"),
        ("-a r-max -p mdp-file", "needs the path"),
    ],
)
def test_refusals(cli, options, message):
    status, _, errors = cli(f"run {options}")
    assert status == 2 and message in errors
