"""Shared luck, the problems' own rules, and the statistics."""

import tracemalloc

import numpy as np
import pytest
from scipy import stats

from bandit_tui.bandits.engine import Player
from bandit_tui.experiments.stats import beta_cdf, critical_value
from bandit_tui.work.pools import Pool, Processes
from bandit_tui.work.session import Session
from tests.helpers import agents, experiment, result

NUMBERS = ("reward", "optimal", "regret", "curves", "curves_se")


def numbers(agent):
    return {key: agent[key] for key in NUMBERS}


def test_other_agents_change_nothing():
    size = "--runs 2100 --steps 60 -p gaussian:drift=0.1"
    alone = [agents(f"-a {agent} {size}")[0] for agent in ("thompson", "epsilon-greedy")]
    crowd = agents(f"-a epsilon-greedy:label=x -a ucb -a gradient -a greedy -a thompson {size}")
    assert [numbers(crowd[4]), numbers(crowd[0])] == [numbers(agent) for agent in alone]


def test_workers_change_nothing():
    options = "-a thompson -a ucb --runs 6500 --steps 80"
    assert result(options, Processes(2)) == result(options)


def test_slice_length_changes_nothing():
    spec = experiment("-a thompson --runs 30 --steps 12000")
    records = []
    for seconds in (0, 100):
        session = Session(Pool(), seconds)
        session.want([spec.points[0].job])
        while session.busy:
            session.pump()
        records.append(session.outcomes[spec.points[0].job].record)
    assert np.array_equal(records[0].points.mean, records[1].points.mean)
    assert np.array_equal(records[0].by_run, records[1].by_run)


def test_a_bad_day_for_one_is_a_bad_day_for_all():
    first, second = agents("-p gaussian:means=[1,1,1] -a greedy -a gradient --runs 1 --steps 50")
    assert first["curves"]["reward"] == second["curves"]["reward"]
    assert np.std(first["curves"]["reward"]) > 0.5


def test_a_small_turn_of_a_parameter_is_a_small_change():
    zero, greedy, a, b = agents(
        "-a epsilon-greedy:epsilon=0 -a greedy -a epsilon-greedy:epsilon=0.1 "
        "-a epsilon-greedy:epsilon=0.1001 --runs 500"
    )
    assert numbers(zero) == numbers(greedy)
    assert abs(a["regret"]["mean"] - b["regret"]["mean"]) < a["regret"]["se"] / 4


def test_seeds_and_groups_differ():
    spec = experiment("--runs 4000")
    means = [spec.kind.edit(seed=s).luck(spec.problem, g).means for s in (0, 1) for g in (0, 1)]
    assert len(np.unique(means)) == np.size(means)


def test_same_bandit_holds_across_groups():
    spec = experiment("-p gaussian:same_bandit=true --runs 4000")
    means = np.hstack([spec.kind.luck(spec.problem, group).means for group in (0, 1)])
    assert np.unique(means, axis=1).shape == (10, 1)


def test_regret_comes_from_true_means():
    # With this start, greedy never leaves its first arm.
    for seed in range(6):
        (found,) = agents(
            f"-p bernoulli:means=[0.2,0.8] -a greedy:initial=-1 --runs 1 --steps 100 --seed {seed}"
        )
        assert found["regret"]["mean"] == pytest.approx(60 * (1 - found["optimal"]["mean"]))
        assert found["optimal"]["mean"] in (0, 1)
        assert min(np.diff(found["curves"]["regret"])) >= 0


def test_a_change_applies_from_the_next_step():
    problem = "gaussian:means=[1,0],noise=0,changes=[{after=50,means=[0.5,2]}]"
    (found,) = agents(f"-p {problem} -a greedy:try_each=true --runs 3 --steps 60")
    assert found["curves"]["reward"][48:52] == [1, 1, 0.5, 0.5]
    assert found["regret"]["mean"] == 1 + 10 * 1.5


def test_an_arm_tied_for_best_counts():
    (found,) = agents("-p bernoulli:means=[0.5,0.5] -a ucb --runs 5 --steps 20")
    assert found["optimal"] == {"mean": 1, "se": 0}


@pytest.mark.parametrize(("runs", "steps"), [(2030, 70), (4, 23_456)])
def test_statistics_match_storing_every_reward(runs, steps):
    options = f"-a epsilon-greedy -p gaussian:mean=1e6 --runs {runs} --steps {steps}"
    spec, (found,) = experiment(options), agents(options)
    groups = []
    for group in range(spec.kind.groups(spec.problem, None)):
        luck, blocks = spec.kind.luck(spec.problem, group), []
        player = Player(spec.entries[0].agent, luck)
        while luck.t < steps:
            blocks.append(player.play(luck.next()))
        groups.append(np.concatenate(blocks, axis=1))
    reward, regret = np.concatenate(groups, axis=2)
    ends = np.array(found["curves"]["step"])
    assert ends[-1] == steps and len(ends) <= 10_000
    binned = np.array([part.mean(axis=0) for part in np.split(reward, ends[:-1])])
    for key, values in (("reward", binned), ("regret", regret.cumsum(axis=0)[ends - 1])):
        assert found["curves"][key] == pytest.approx(values.mean(axis=1), abs=1e-6)
        assert found["curves_se"][key] == pytest.approx(stats.sem(values, axis=1), abs=1e-6)
    totals = {"reward": reward.mean(0), "optimal": (regret == 0).mean(0), "regret": regret.sum(0)}
    for key, values in totals.items():
        assert found[key] == pytest.approx(
            {"mean": values.mean(), "se": stats.sem(values)}, abs=1e-6
        )


def test_error_bands_mean_something():
    (still,) = agents("-p gaussian:means=[0.1],noise=0 -a greedy --runs 2500 --steps 30")
    assert still["reward"]["se"] == 0 == max(still["curves_se"]["reward"])
    few, many = (agents(f"-a ucb --steps 30 --runs {n}")[0]["reward"]["se"] for n in (2000, 8000))
    assert few / many == pytest.approx(2, rel=0.08)


def test_verdicts_are_paired():
    best, near, twin = agents("-a ucb:c=1.9 -a ucb:c=2 -a ucb:c=1.9 --runs 3000")
    assert best["reward"]["mean"] - near["reward"]["mean"] < 2 * best["reward"]["se"]
    assert near["verdict"] == "behind"
    assert near["against_best"]["mean"] == pytest.approx(
        near["reward"]["mean"] - best["reward"]["mean"], abs=1e-6
    )
    assert best["verdict"] == twin["verdict"] == "too close to call"


def test_equal_agents_are_rarely_told_apart():
    # In the opening steps, every one of these picks its arms at random.
    equal = "-a ucb -a epsilon-greedy:epsilon=1 -a gradient:alpha=1e-12 --runs 100 --steps 10"
    calls = [
        any(a["verdict"] == "behind" for a in agents(f"{equal} --seed {s}")) for s in range(200)
    ]
    assert np.mean(calls) <= 0.08


@pytest.mark.parametrize(
    ("small", "large"), [((20_000, 64), (200_000, 64)), ((5, 12_000), (5, 60_000))]
)
def test_memory_is_flat(small, large):
    peaks = []
    for runs, steps in (small, large):
        tracemalloc.start()
        agents(f"-a greedy --runs {runs} --steps {steps}")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize("runs", [2, 3, 10, 2000, 20_000])
@pytest.mark.parametrize("comparisons", [1, 28, 4950])
def test_critical_values(runs, comparisons):
    expected = stats.t.isf(0.025 / comparisons, runs - 1)
    assert critical_value(runs, comparisons) == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize(("a", "b"), [(0.5, 0.5), (1, 200), (37, 964), (5e4, 95e4), (3, 1e7)])
def test_beta_cdf(a, b):
    for level in (0.025, 0.5, 0.975):
        assert beta_cdf(stats.beta.ppf(level, a, b), a, b) == pytest.approx(level, abs=1e-6)
