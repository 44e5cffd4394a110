import math

import numpy as np
import pytest
from scipy import optimize, special, stats

from bandit_tui.arrays import stream
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.problems.bernoulli import Bernoulli
from bandit_tui.bandits.rewards import Bounded, Normal
from bandit_tui.experiments import catalog
from bandit_tui.experiments.stats import binomial_interval
from bandit_tui.pac.complexity import allocation, lower_bound
from bandit_tui.pac.evidence import separation
from bandit_tui.pac.method import Method
from bandit_tui.pac.methods.sequential_halving import SequentialHalving
from bandit_tui.pac.methods.successive_rejects import SuccessiveRejects
from bandit_tui.pac.search import Goal
from bandit_tui.work.pools import Processes
from tests.helpers import User, agents, agrees, result

METHODS = catalog.members(Method)
PROVEN = [name for name, method in METHODS.items() if method().guarantee == "proven"]
ADAPTIVE = [name for name, method in METHODS.items() if method.opens]
A = "-p bernoulli:means=[0.5,0.45,0.43,0.4] --delta 0.1"


def kl(p, q):
    return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q)


def test_the_surveys_counts_are_exact():
    both = "-a naive -a median-elimination --runs 3"
    for options, counts in (("", [10_600, 1_486_689]), (f"{A} --epsilon 0.05", [11_808, 855_034])):
        found = agents(f"{both} {options}")
        assert [a["samples"] for a in found] == [{"mean": n, "se": 0} for n in counts]
        assert [a["bound"] for a in found] == counts


def test_eb_tc_needs_a_thirtieth_of_naive():
    (found,) = agents("-a eb-tc --runs 1000")
    assert found["guarantee"] == "proven" and found["samples"]["mean"] <= 320


@pytest.mark.parametrize(
    ("method", "on_a", "on_b"),
    [
        ("successive-elimination", 52_527, 4748),
        ("kl-lucb", 16_403, 595),
        ("eb-tc", 6945, 300),
        ("eb-tc:threshold=heuristic", 4025, 172),
    ],
)
def test_mean_samples_match_a_separate_simulation(method, on_a, on_b):
    for options, mean in ((f"{A} --epsilon 0 --budget 1e7", on_a), ("", on_b)):
        (found,) = agents(f"-a {method} {options}")
        assert agrees(found["samples"], mean, found["samples"]["se"] * (200 / 150) ** 0.5)
        assert found["guarantee"] == ("proven" if method in PROVEN else "heuristic")
        assert max(run["samples"] for run in found["runs"]) <= (found["bound"] or math.inf)


@pytest.mark.slow
def test_track_and_stop_matches_a_separate_simulation():
    (found,) = agents(f"-a track-and-stop:threshold=heuristic {A} --epsilon 0")
    assert agrees(found["samples"], 3987, found["samples"]["se"] * (200 / 150) ** 0.5)


def test_lil_ucb_takes_the_practical_constants():
    # These arms always pay 0 and 1, so the run can be worked out one pull at a time.
    counts = [2, 2]
    while counts[1] < 1 + (1 + 10 / 2) * counts[0]:
        bonus = [1.5 * math.sqrt(2 * 0.25 * math.log(math.log(n) / 0.01) / n) for n in counts]
        counts[0 if bonus[0] > 1 + bonus[1] else 1] += 1
    (found,) = agents("-a lil-ucb -p bernoulli:means=[0,1] --runs 3")
    assert (found["guarantee"], found["samples"]["mean"]) == ("heuristic", sum(counts))


def test_fixed_budget_error_rates():
    options = f"{A} --epsilon 0 --runs 10000 -a successive-rejects -a sequential-halving"
    for found, rate in zip(agents(options), (0.043, 0.074), strict=True):
        assert found["failures"]["failed"] / 1e4 == pytest.approx(rate, abs=0.012)
        assert (found["guarantee"], found["budget"]) == ("none", 2000)
        assert all(run["samples"] <= 2000 and not run["halted"] for run in found["runs"])


def test_fixed_budget_schedules():
    goal = Goal(0, 0.1, 100)
    assert [r[:3] for r in SequentialHalving().rounds(5, goal, 1)] == [
        (5, 6, 3),
        (3, 11, 2),
        (2, 16, 1),
    ]
    assert [r[:3] for r in SuccessiveRejects().rounds(3, goal, 1)] == [(3, 25, 2), (2, 12, 1)]


@pytest.mark.parametrize("method", PROVEN)
@pytest.mark.parametrize(
    ("problem", "epsilon"),
    [
        ("bernoulli:means=[0.399,0.5,0.399,0.399]", 0.1),
        ("bernoulli:means=[0.5,0.299,0.5]", 0.2),
        ("bernoulli:means=[0,1,1]", 0.1),
        ("bernoulli:means=[0,0.101]", 0.1),
        ("gaussian:means=[0,1],noise=5", 0.99),
    ],
)
def test_proven_methods_keep_their_promise(method, problem, epsilon):
    (found,) = agents(f"-a {method} -p {problem} --epsilon {epsilon} --runs 300 --budget 1e9")
    assert all(run["halted"] for run in found["runs"])
    failed = sum(run["loss"] > epsilon for run in found["runs"])
    assert failed == found["failures"]["failed"] <= 0.05 * 300


def test_the_heuristic_threshold_errs_more():
    proven, heuristic = agents(
        "-p bernoulli:means=[0.5,0.399,0.399,0.399] --epsilon 0.1 --delta 0.1 --runs 1000 "
        "-a eb-tc -a eb-tc:threshold=heuristic"
    )
    assert proven["failures"]["failed"] <= 15 and heuristic["failures"]["failed"] >= 30


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("options", "samples"),
    [("-p bernoulli:arms=1", 0), ("--epsilon 1", 0), ("-p gaussian:noise=0", 10)],
)
def test_edges(method, options, samples):
    (found,) = agents(f"-a {method} {options} --runs 5")
    assert {(r["samples"], r["halted"]) for r in found["runs"]} == {(samples, True)}
    assert found["failures"]["failed"] == 0
    assert "HALTED" in User(f"-a {method} {options} --runs 2").press("G").text


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("budget", [3, 45])
def test_a_budget_is_never_a_halt(method, budget, cli):
    options = f"-a {method} --budget {budget} --epsilon 0.01 --runs 9"
    if budget == 3 and METHODS[method]().guarantee == "none":
        assert "need a budget of at least" in cli(f"run {options}")[2]
        return
    assert all(r["samples"] <= budget and not r["halted"] for r in agents(options)[0]["runs"])
    out = cli(f"run {options}")[1]
    assert "STOPPED BY BUDGET" in out and "HALTED" not in out


@pytest.mark.parametrize("method", ADAPTIVE)
def test_ties_at_epsilon_zero_end_at_the_budget_and_say_why(method):
    (found,) = agents(f"-a {method} -p bernoulli:means=[1,1,0] --epsilon 0 --runs 2 --budget 9000")
    assert {(r["samples"], r["halted"]) for r in found["runs"]} == {(9000, False)}
    assert "tie" in found["notes"][0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-a eb-tc -p gaussian:drift=0.1", "eb-tc: it assumes that the means stay put"),
        ("-a naive -p gaussian:arms=1,changes=[{after=1,means=[1]}]", "has changes"),
        ("-a naive --epsilon 0", "naive: its sample count is infinite"),
        ("-a naive --epsilon 1e-9", "past 1e15"),
        ("-a naive --delta 1", "below 1"),
        ("-a naive --steps 5", "steps is a setting of the kind compare"),
        ("-a naive -a ucb", "ucb belongs to the kind compare"),
    ],
)
def test_refusals(cli, options, message):
    status, _, errors = cli(f"run {options}")
    assert status == 2 and message in errors


@pytest.mark.parametrize(
    "method", ["naive", "successive-elimination", "kl-lucb", "eb-tc", "track-and-stop"]
)
def test_gaussian_arms_have_no_scale_of_their_own(method):
    unit, wide = (
        agents(
            f"-a {method} -p gaussian:means=[0,{k},{k / 2}],noise={k} --epsilon {k / 4} --runs 20"
        )
        for k in (1, 64)
    )
    assert [r["samples"] for r in unit[0]["runs"]] == [r["samples"] for r in wide[0]["runs"]]


@pytest.mark.parametrize(("b", "a"), [(0.6, 0.4), (1, 1), (0, 0), (1, 0), (0.05, 0.01)])
def test_the_stopping_statistic_is_the_minimum(b, a):
    x = np.linspace(0, 0.9, 900_001)
    least = (30 * kl(b, x) + 7 * kl(a, x + 0.1)).min()
    arrays = [np.array([float(value)]) for value in (b, 30, a, 7)]
    assert separation(Bounded(), 0.1, *arrays) == pytest.approx(least, abs=1e-6)
    assert separation(Bounded(), 0.1, *arrays, exact=False) >= least - 1e-6


def test_the_lower_bound_on_garivier_and_kaufmanns_instance():
    means = np.array([[0.5], [0.45], [0.43], [0.4]])
    weights, time = allocation(means, Bounded())
    assert weights[:, 0] == pytest.approx([0.417, 0.390, 0.136, 0.057], abs=1e-3)
    assert time == pytest.approx(989.7, abs=0.1)
    assert lower_bound(means, Goal(0, 0.1), Bounded(binary=True)) == pytest.approx(1740, abs=0.5)
    assert math.isnan(lower_bound(means, Goal(0.1, 0.1), Bounded(binary=True)))
    assert allocation(np.array([[0.0], [1]]), Normal(2))[1] == pytest.approx(8 * 2**2)


@pytest.mark.parametrize("means", [[1, 0, 0.5], [0.02, 0, 0.001], [0.999, 0.9, 0.01]])
def test_the_allocation_matches_a_general_optimiser(means):
    def value(logits):
        w = special.softmax([0, *logits])
        mixes = [(w[0] * means[0] + w[a] * means[a]) / (w[0] + w[a]) for a in (1, 2)]
        return min(w[0] * kl(means[0], z) + w[a] * kl(means[a], z) for a, z in enumerate(mixes, 1))

    options = {"xatol": 1e-9, "fatol": 1e-14}
    best = optimize.minimize(lambda x: -value(x), [0.1, -1], method="Nelder-Mead", options=options)
    time = allocation(np.array(means, float)[:, None], Bounded(), passes=40)[1]
    assert time == pytest.approx(-1 / best.fun, rel=1e-5)


@pytest.mark.parametrize(("hits", "trials"), [(0, 200), (3, 200), (1, 1), (500, 10**6)])
def test_the_binomial_interval_is_exact(hits, trials):
    expected = stats.binomtest(hits, trials).proportion_ci()
    assert binomial_interval(hits, trials) == pytest.approx(tuple(expected), abs=1e-8)


def test_sums_drawn_pull_by_pull():
    pulls = np.array([150_000, 1, 70_000])
    sums = Bandit.sums(Bernoulli(), stream(0), np.arange(3), np.array([1, 0, 0.5]), pulls)
    assert sums == pytest.approx([150_000, 0, 35_000], rel=0.02)


def test_workers_change_nothing():
    options = "-a eb-tc -a naive -p gaussian:arms=3 --epsilon 1 --runs 1100"
    assert result(options, Processes(2)) == result(options)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
def test_the_tab_plays_the_first_run_of_the_audit(method, size):
    options = f"-a {method} -p bernoulli:means=[0.2,0.9,0.4] --runs 4"
    user, first = User(options, size), agents(options)[0]["runs"][0]
    assert "leader" in user.press(">", ">").text and "HALTED" not in user.text
    assert f"arm {first['arm']} after {first['samples']:,} samples" in user.press("G").text


def test_arrows_change_epsilon_and_the_scaling_charts_follow():
    user = User("-a naive -a median-elimination --runs 3").press("left")
    assert "42,390" in user.text
    assert "Samples to halt" in user.press("m").text
    for variable in ("ε", "δ", "arms"):
        assert f"Samples against {variable}" in user.press("m").text
        assert user.text.count("■") >= 5 + 2
