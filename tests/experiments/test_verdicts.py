"""A verdict is wrong no more often than it says, whatever the problem and the number of runs."""

import itertools
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import bandit_tui
from bandit_tui.experiments.lesson import Claim
from bandit_tui.experiments.margins import Difference, RunValues
from bandit_tui.experiments.verdicts import judge, judge_shares, standings
from tests.helpers import User, agents

INPUTS = Path(__file__).parents[1] / "inputs"
SEEDS = range(100)
# At a rate of 2.5%, more wrong verdicts than this in 100 have a chance under 2%.
ALLOWED = 6


def is_decided_above_zero(values):
    difference = Difference.of(RunValues.of(np.array(values, float), -1, 1))
    return difference.mean > difference.margin()


@pytest.mark.parametrize("runs", [1, 2, 3, 4, 6, 10, 30, 100, 400])
def test_the_exact_error_rate_when_a_small_win_hides_a_rare_total_loss(runs):
    for chance in np.geomspace(0.3 / runs, 0.5, 40):
        win = chance / (1 - chance)
        wrong = sum(
            stats.binom.pmf(losses, runs, chance)
            for losses in range(runs // 2 + 1)
            if is_decided_above_zero([-1] * losses + [win] * (runs - losses))
        )
        assert wrong <= 0.025


@pytest.mark.parametrize("runs", [5, 12, 40])
def test_the_exact_error_rate_with_three_outcomes(runs):
    counts = [(a, b, runs - a - b) for a in range(runs // 2) for b in range(runs + 1 - a)]
    for loss, large in itertools.product([0.02, 0.08, 0.2, 0.4], [0.1, 0.5, 0.9]):
        chances = [loss, loss * large, 1 - loss - loss * large]
        outcomes = [-1, 1, min(1, (chances[0] - chances[1]) / chances[2])]
        wrong = [c for c in counts if is_decided_above_zero(np.repeat(outcomes, c))]
        assert sum(stats.multinomial.pmf(c, runs, chances) for c in wrong) <= 0.025


GREEDY = "greedy:try_each=true"
# A problem, the worse agent, the better one, and settings. The worse one wins most runs.
SKEWED = {
    "a rare lock-in": ("gaussian:means=[1,0],noise=0.4", GREEDY, "thompson", {"runs": 100}),
    "coins": ("bernoulli:means=[0.97,0.5]", GREEDY, "ucb:c=0.6", {"runs": 30, "steps": 600}),
    "few runs": ("gaussian:means=[1,0],noise=0.6", GREEDY, "ucb:c=1", {"runs": 4, "steps": 400}),
    "drawn means": ("gaussian:arms=2", GREEDY, "ucb:c=1", {"runs": 10, "steps": 500}),
}


@pytest.mark.parametrize("case", SKEWED)
def test_the_worse_agent_is_seldom_called_ahead(case):
    problem, worse, better, settings = SKEWED[case]

    def run(**more):
        return bandit_tui.run(problem=problem, agents=[worse, better], **settings | more)

    enough = 50_000 if case == "a rare lock-in" else 12_000
    assert run(runs=enough, seed=1000)[1].more["verdict"] == "ahead"
    assert sum(run(seed=seed)[0].more["verdict"] == "ahead" for seed in SEEDS) <= ALLOWED


@pytest.mark.slow
def test_a_rarer_lock_in_over_a_longer_run():
    options = f"-p gaussian:means=[1,0],noise=0.3 -a {GREEDY} -a thompson --steps 20000"
    verdicts = [agents(f"{options} --seed {seed}")[0]["verdict"] for seed in SEEDS]
    assert verdicts.count("ahead") <= ALLOWED and "usually ahead" in verdicts


def test_a_false_claim_about_an_mdp_seldom_holds_from_three_runs():
    # Runs are independent, so these are a hundred experiments of three runs each.
    own, rival = (a.runs["gathered"] for a in bandit_tui.run(INPUTS / "mdp_claim.toml", runs=300))
    claim, verdicts = Claim(text="x", than=[2], measure="gathered"), []
    for runs in np.arange(300).reshape(100, 3):
        sides = ([RunValues.of(side[runs], 0, 5000 * 10_000)] for side in (own, rival))
        verdicts.append(judge(claim, *sides).verdict)
    assert own.mean() < rival.mean() and verdicts.count("holds") <= ALLOWED


@pytest.mark.parametrize(
    "name", ["sweep_claim.toml", pytest.param("mdp_claim.toml", marks=pytest.mark.slow)]
)
def test_a_false_claim_seldom_holds(name):
    verdicts = [bandit_tui.run(INPUTS / name, seed=seed).claims[0]["verdict"] for seed in SEEDS]
    assert verdicts.count("holds") <= ALLOWED


def test_a_verdict_rests_on_every_run_and_never_contradicts_the_means():
    options = f"--kind sweep -p gaussian:means=[1,0],noise=0.3 -a {GREEDY} -a thompson"
    for seed in range(5):
        found = agents(f"{options} --runs 16000 --steps 150 --seed {seed}")
        best, other = sorted(found, key=lambda agent: agent["regret"]["mean"])
        assert "ahead" not in other["verdict"] and "behind" not in best["verdict"]
        gap = (best["regret"]["mean"] - other["regret"]["mean"]) / 150
        assert other["against_best"]["mean"] == pytest.approx(gap, rel=1e-4)


def test_nothing_is_decided_against_the_noisy_rewards_that_are_shown():
    better = RunValues.of(np.full(1000, -0.1), -1, 0)._replace(shown=0.5)
    worse = RunValues.of(np.full(1000, -0.2), -1, 0)._replace(shown=0.51)
    for standing in standings([better, worse], "reward"):
        assert standing.verdict == "too close to call"
        assert standing.margin >= abs(standing.difference.mean)


def test_batches_give_the_standard_error_of_all_the_runs():
    values = np.random.default_rng(0).exponential(size=9_500)
    batches = np.bincount(np.arange(len(values)) % 2000, values)
    found = Difference.of(RunValues(len(values), values[:2000], batches, 0, 50, 1))
    assert found.mean == pytest.approx(values.mean())
    assert found.se == pytest.approx(stats.sem(values), rel=0.06)


@pytest.mark.parametrize("wins", range(55, 66))
def test_usually_is_the_exact_sign_test_with_ties_against(wins):
    values = np.array([1e-3] * wins + [0] * 10 + [-1e-4] * (90 - wins))
    rejects = stats.binomtest(wins, 100, alternative="greater").pvalue <= 0.025
    assert Difference.of(RunValues.of(values, -1, 1)).usual_sign() == int(rejects)


def coins(rng, chance, runs=300):
    return RunValues.of((rng.random(runs) < chance).astype(float), 0, 1)


def test_the_best_of_many_equal_settings_is_seldom_called_better_or_worse():
    claim, verdicts = Claim(text="x", than=[2]), []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        verdicts.append(
            judge(claim, [coins(rng, 0.5) for _ in range(20)], [coins(rng, 0.5)]).verdict
        )
    assert verdicts.count("holds") <= 10 and verdicts.count("does not hold") <= 10


def test_equal_shares_of_a_grid_are_seldom_told_apart():
    claim, verdicts = Claim(text="x", explains="rows"), []
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        grid = [[coins(rng, 0.1 + 0.4 * (i + j)) for i in (0, 1)] for j in (0, 1)]
        verdicts.append(judge_shares(claim, grid).verdict)
    assert verdicts.count("too close to call") >= 100 - ALLOWED


@pytest.mark.parametrize("direction", ["above", "below", "near"])
def test_a_claim_is_decided_exactly_when_its_gap_clears_its_margin(direction):
    claim, seen = Claim(text="x", than=[2], direction=direction, within=0.1), set()
    for seed, chance in enumerate(np.linspace(0.2, 0.8, 61)):
        rng = np.random.default_rng(seed)
        verdict, gap, margin, *_ = judge(claim, [coins(rng, chance, 2000)], [coins(rng, 0.5, 2000)])
        slack = {"above": gap, "below": -gap, "near": 0.1 - abs(gap)}[direction]
        assert (verdict == "holds", verdict == "does not hold") == (slack > margin, slack < -margin)
        seen.add(verdict)
    assert len(seen) == 3


@pytest.mark.parametrize("runs", [2000, 500])
def test_the_opening_testbed_gets_its_full_verdicts(runs):
    found = bandit_tui.run("testbed", runs=runs).to_dict()
    assert [agent["verdict"] for agent in found["agents"]] == ["behind", "behind", "ahead"]
    assert found["claims"][0]["verdict"] == "holds"


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
def test_one_key_runs_enough_to_settle_an_open_question(size):
    options = "-p gaussian:means=[1,0],noise=0.1 -a ucb:c=1 -a ucb:c=2 --runs 100"
    needed = agents(options)[1]["runs_to_settle"]
    user = User(options, size).press("G")
    assert "ahead in 100/100" in user.text.replace(" of ", "/")
    assert f"About {needed:,} runs may settle the gap in means." in user.text
    text = user.press("+").text
    assert user.experiment.kind.runs == needed and "ahead" in text and "ahead in" not in text
    assert "nothing is open" in user.press("+").text


def test_the_band_covers_the_truth_when_no_run_has_locked_in_yet():
    options = f"-p gaussian:means=[1,0],noise=0.4 -a {GREEDY} --steps 200"
    truth, misses = agents(f"{options} --runs 100000")[0]["regret"]["mean"], 0
    for seed in SEEDS:
        (found,) = agents(f"{options} --runs 50 --seed {seed}")
        misses += abs(found["regret"]["mean"] - truth) > found["curves_margin"]["regret"][-1]
    assert misses <= ALLOWED


def test_a_claim_about_a_step_past_the_last_is_not_judged_at_the_last():
    claim = {"text": "x", "than": [2], "at": 20_000}
    found = bandit_tui.run(agents=["ucb", "greedy"], steps=200, claims=[claim])
    assert found.claims[0]["verdict"] == "these runs cannot tell"


def test_the_band_allows_for_a_rare_reward():
    (found,) = agents("-p bernoulli:means=[0.01,0.01] -a greedy --runs 20 --steps 200")
    errors = np.abs(np.array(found["curves"]["reward"]) - 0.01)
    assert (errors <= found["curves_margin"]["reward"]).all()
