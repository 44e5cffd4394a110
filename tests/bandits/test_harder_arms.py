"""Unequal noise, heavy tails and the adversary, and the agents that are made for them."""

import math
import statistics

import numpy as np
import pytest
from scipy import optimize, stats

from bandit_tui.arrays import stream
from bandit_tui.bandits.agents.cusum_ucb import CusumUcb
from bandit_tui.bandits.agents.explore_then_commit import ExploreThenCommit
from bandit_tui.bandits.agents.robust_ucb import RobustUcb
from bandit_tui.bandits.agents.tsallis_inf import TsallisInf, tsallis_chances
from bandit_tui.bandits.agents.ucb import Ucb
from bandit_tui.bandits.agents.ucb_v import UcbV
from bandit_tui.bandits.engine import AT_ONCE, Feedback, Player
from bandit_tui.bandits.problems.adversary import Adversary
from bandit_tui.bandits.problems.gaussian import Gaussian
from bandit_tui.bandits.problems.student import Student
from bandit_tui.bandits.random_numbers import CommonRandomNumbers
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.errors import InputError
from bandit_tui.experiments.compare.measures import bandit_theory
from bandit_tui.pac.complexity import lower_bound
from bandit_tui.pac.search import Goal
from tests.helpers import agents, agrees, experiment, taught


def paid(problem, arm, draws=5000):
    luck = problem.luck(stream(0), (draws,))
    return problem.pay(np.full(draws, arm), np.full(draws, 2.0), luck)


def test_each_arm_has_its_own_noise_and_agents_are_told_the_largest():
    problem = Gaussian(noises=[0.5, 3, 0])
    assert (problem.size, problem.rewards.sigma) == (3, 3)
    assert [paid(problem, arm).std() for arm in range(3)] == pytest.approx([0.5, 3, 0], rel=0.04)
    arms = np.repeat([0, 1], 5000)
    sums = problem.sums(stream(0), arms, np.zeros(10_000), np.full(10_000, 100))
    assert sums.reshape(2, -1).std(axis=1) == pytest.approx([5, 30], rel=0.04)


def test_noises_are_one_for_each_arm_and_never_an_axis():
    assert len(experiment("-p gaussian:noises=[1,2] -a ucb").points) == 1
    assert Gaussian().edit(noises=[1, 2]).size == 2
    with pytest.raises(InputError, match="noises lists 3 for 2 arms"):
        Gaussian(means=[0, 1], noises=[1, 1, 1])


@pytest.mark.parametrize("df", [1.1, 3])
def test_student_rewards_follow_students_t(df):
    rewards = paid(Student(df=df, noise=0.5), 0)
    assert stats.kstest(rewards, stats.t(df, 2, 0.5).cdf).pvalue > 0.01


def test_student_rewards_must_have_a_mean():
    with pytest.raises(InputError, match="df must be a number above 1"):
        Student(df=1)


@pytest.mark.parametrize("problem", ["student", "adversary"])
def test_best_arm_methods_refuse_what_their_proofs_do_not_cover(problem):
    with pytest.raises(InputError, match=f"naive.*it assumes.*{problem}"):
        experiment(f"-p {problem} -a naive")


def test_theory_is_drawn_only_where_it_holds():
    def labels(problem):
        return {
            theory.label
            for agent in (Ucb(c=3), ExploreThenCommit())
            for theory in bandit_theory("regret", problem, agent, 1000, 0, AT_ONCE)
        }

    assert len(labels(Gaussian(means=[0, 1], noises=[1, 1]))) == 3
    unequal = Gaussian(means=[0, 1], noises=[1, 0.1])
    assert labels(unequal) == {"UCB1's bound"}
    assert labels(Student(means=[0, 1])) == labels(Adversary()) == set()
    goal = Goal(epsilon=0, delta=0.05, budget=1000)
    assert math.isnan(lower_bound(np.array([[0.0], [1.0]]), goal, unequal.rewards))


@pytest.mark.parametrize("runs", [5, 200])
def test_the_reward_band_covers_the_truth_under_heavy_tails(runs):
    (found,) = agents(f"-p student:df=1.1,means=[3] -a uniform --runs {runs} --steps 2000")
    errors = abs(np.array(found["curves"]["reward"]) - 3)
    assert np.mean(errors <= found["curves_margin"]["reward"]) > 0.95
    assert found["arms"]["bias_se"] == [None]


def test_the_adversarys_phases():
    luck, means = CommonRandomNumbers(Adversary(arms=3, gap=0.25), 0, 0, 1, 24), []
    while luck.t < 24:
        means += luck.next().means[:, :, 0].tolist()
    high, low = [[1, 0.75, 0.75]], [[0.25, 0, 0]]
    assert means == high + low + 2 * high + 4 * low + 6 * high + 10 * low


@pytest.mark.parametrize(
    ("steps", "runs", "regrets"),
    [
        (10_000, 40, [750, 518, 332]),
        pytest.param(10_000, 400, [750, 518, 332], marks=pytest.mark.slow),
        pytest.param(40_000, 400, [2833, 1665, 666], marks=pytest.mark.slow),
    ],
)
def test_regret_against_the_adversary_matches_a_separate_simulation(steps, runs, regrets):
    rivals = "-a ucb:c=1.41421356 -a thompson -a exp3"
    found = agents(f"-p adversary {rivals} --runs {runs} --steps {steps}")
    for agent, regret in zip(found, regrets, strict=True):
        assert agrees(agent["regret"], regret, se=0.03 * regret)


def test_ucb_v_index():
    rewards = [[0, 2, 1, 2], [0.5, 0.5]]
    pulls = [(arm, reward) for arm in (0, 1) for reward in rewards[arm]]
    m = taught(UcbV(), pulls, arms=2, rewards=Bounded(0, 2))
    level = 1.2 * math.log(7)
    expected = [
        np.mean(own) + math.sqrt(2 * np.var(own) * level / len(own)) + 3 * 2 * level / len(own)
        for own in rewards
    ]
    assert UcbV().index(m)[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize(("blocks", "pulls"), [(1, 7), (4, 30), (9, 4), (9, 100)])
def test_robust_ucb_takes_the_median_of_means(blocks, pulls):
    rewards = stream(0).standard_t(1.2, pulls)
    agent = RobustUcb(blocks=blocks, moment=1.5)
    m = taught(agent, [(0, reward) for reward in rewards], arms=1)
    median = statistics.median(rewards[first::blocks].mean() for first in range(min(blocks, pulls)))
    assert agent.index(m) == pytest.approx(median + 2 * (math.log(pulls + 1) / pulls) ** (1 / 3))


@pytest.mark.parametrize("feedback", [AT_ONCE, Feedback(batch=7, delay=20)])
def test_robust_ucb_has_every_runs_median_with_late_rewards(feedback):
    luck = CommonRandomNumbers(Student(arms=3), 0, 0, 4, 100)
    player, arms = Player(RobustUcb(blocks=3), luck, feedback), []
    rewards, _ = player.play(luck.next(), lambda m, reward: arms.append(m.arm.copy()))
    known = int(player.memory.count[:, 0].sum())
    for (arm, run), estimate in np.ndenumerate(player.memory.estimate):
        own = rewards[:known, run][np.array(arms)[:known, run] == arm]
        assert estimate == pytest.approx(statistics.median(own[i::3].mean() for i in range(3)))


@pytest.mark.parametrize("arms", [2, 8, 10_000])
@pytest.mark.parametrize("lead", [0, 1, 30, 900, 1000, 1100, 1e7])
def test_tsallis_chances_match_a_root_finder(arms, lead):
    losses = np.append(0, lead * stream(0).uniform(1, 1.1, arms - 1))

    def chances(x):
        return 4 / (2 / math.sqrt(100) * (losses - x)) ** 2

    root = optimize.brentq(lambda x: chances(x).sum() - 1, -1e4, -1, xtol=1e-13)
    assert tsallis_chances(losses[:, None], 100)[:, 0] == pytest.approx(chances(root), rel=1e-5)


def test_tsallis_inf_weighs_a_loss_by_its_chance():
    agent = TsallisInf()
    m = taught(agent, [], arms=4, rewards=Bounded(0, 10))
    agent.choose(m)
    agent.learn(m, np.array([2.5]))
    assert m.loss[:, 0] == pytest.approx([0.75 / 0.25, 0, 0, 0])
    # Inspect takes the highest estimate for the arm that looks best.
    assert agent.shown_belief(m, 0, m.chances[:, 0]).estimates == pytest.approx([-20, 10, 10, 10])


@pytest.mark.parametrize(("before", "after"), [(1, 0), (0, 1)])
def test_cusum_forgets_only_the_arm_that_changed(before, after):
    agent = CusumUcb(warmup=3, slack=0.25, threshold=2)
    pulls = [(1, 0.5)] * 4 + [(0, before)] * 5 + [(0, after)] * 2
    # Each changed reward adds 0.75, so the third sets off the alarm.
    assert taught(agent, pulls, arms=2).count[:, 0].tolist() == [7, 4]
    m = taught(agent, [*pulls, (0, after)], arms=2)
    assert agent.index(m)[:, 0] == pytest.approx([math.inf, 0.5 + math.sqrt(math.log(4) / 4)])


def test_cusum_matches_a_plain_detector():
    rewards = (stream(0).random(400) < np.repeat([0.8, 0.2, 0.6, 0.1], 100)).astype(float)
    kept, rise, fall, alarms = [], 0, 0, 0
    for reward in rewards:
        kept.append(reward)
        if len(kept) > 20:
            rise = max(0, rise + reward - np.mean(kept[:20]) - 0.1)
            fall = max(0, fall + np.mean(kept[:20]) - reward - 0.1)
        if max(rise, fall) >= 5.01:
            kept, rise, fall, alarms = [], 0, 0, alarms + 1
    m = taught(CusumUcb(warmup=20, threshold=5.01), [(0, reward) for reward in rewards], arms=1)
    assert alarms >= 3
    assert (m.count.item(), m.estimate.item()) == pytest.approx((len(kept), np.mean(kept)))


@pytest.mark.parametrize("agent", ["ucb-v", "robust-ucb", "tsallis-inf", "cusum-ucb"])
def test_they_learn_from_late_rewards(agent):
    late = "--runs 20 --steps 600 --batch 10 --delay 25"
    (found,) = agents(f"-p bernoulli:means=[0.1,0.9] -a {agent} {late}")
    assert np.mean(found["curves"]["optimal"][-200:]) > 0.85
