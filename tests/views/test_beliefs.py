"""What agents say that they believe, and how Inspect draws it."""

import numpy as np
import pytest
from scipy import stats

from bandit_tui.bandits.beliefs import BetaPosterior, NormalPosterior
from tests.helpers import User
from tests.views.test_one_run import diary


def beta(wins, losses):
    return BetaPosterior.of(np.array(wins, float), np.array(losses, float), np.zeros(len(wins)))


def test_the_chance_of_being_best_on_paper():
    # A uniform mean beats another with chance 1 less the other's expectation.
    assert beta([1, 2], [1, 1]).chances_of_being_best() == pytest.approx([1 / 3, 2 / 3], abs=1e-3)
    assert beta([1, 9000], [1, 1000]).chances_of_being_best() == pytest.approx([0.1, 0.9], abs=1e-3)
    assert beta([1] * 100, [1] * 100).chances_of_being_best() == pytest.approx(0.01, abs=1e-5)


@pytest.mark.parametrize("sds", [(1, 1), (0.01, 1), (1, 0.01), (0.2, 0.1)])
def test_the_chance_of_being_best_between_two_normals(sds):
    belief = NormalPosterior(np.array([0, 0.3]), np.zeros(2), sds=np.array(sds, float))
    exact = stats.norm.cdf(0.3 / np.hypot(*sds))
    assert belief.chances_of_being_best() == pytest.approx([1 - exact, exact], abs=1e-3)


def test_beta_posteriors_agree_with_scipy():
    wins, losses, points = [1, 3, 900, 1], [1, 7, 100, 500], np.linspace(0, 1, 333)
    exact = [stats.beta.cdf(points, *pair) for pair in zip(wins, losses, strict=True)]
    assert beta(wins, losses).cdf(points, slice(None)) == pytest.approx(np.array(exact), abs=1e-4)


def inspecting(agent, problem="bernoulli:arms=3"):
    return User(f"-a {agent} -p {problem} --runs 2 --steps 30", (120, 36)).press("i", "G")


def test_a_posterior_holds_the_rewards_before_its_pull():
    user = inspecting("thompson")
    pulls = diary(user)
    wins = [1 + sum(p.reward for p in pulls[:-1] if p.arm == arm) for arm in range(3)]
    assert pulls[-1].belief.wins.tolist() == wins
    assert pulls[0].belief.wins.tolist() == [1, 1, 1]
    assert user.press("g").text.count("33%") == 3


def test_the_scale_reaches_indices_above_one():
    user = inspecting("ucb", "bernoulli:means=[1,0,0]").press("g", ".", ".", ".")
    # The highest index is 1 + 2 sqrt(ln 4) = 3.35.
    assert "plus bonus 2.35" in user.text and "off the scale" not in user.text
    assert "─ 3 ─" in user.text or "─ 3.0 ─" in user.text
    assert "off the scale" in inspecting("ucb:c=100").text


@pytest.mark.parametrize(("agent", "learned"), [("gradient", "preference"), ("exp3", "ln weight")])
def test_chances_are_drawn_beside_what_was_learned(agent, learned):
    text = inspecting(agent).text
    assert learned in text and "chance of being pulled" in text and "█████" in text


def test_the_strip_counts_best_pulls_and_explorations():
    user = inspecting("explore-then-commit:pulls=2", "bernoulli:means=[0,1,0]")
    best, explored = (row for row in user.text.splitlines() if "so far" in row)
    assert "87% so far" in best and "20% so far" in explored
    assert "1 1 1 1 1 1" in user.text


@pytest.mark.parametrize("agent", ["thompson", "imed", "sliding-window-ucb:window=2", "softmax"])
@pytest.mark.parametrize("problem", ["gaussian:means=[1,1],noise=0", "bernoulli:means=[1,0.5]"])
def test_no_doubt_and_no_memory_are_drawn_without_nan(agent, problem):
    user = inspecting(agent, problem)
    assert "Pull 30" in user.text and "nan" not in user.text
    assert "Pull 1:" in user.press("g").text and "nan" not in user.text


def test_an_agent_that_says_nothing_is_drawn_from_its_scores(tmp_path):
    plugin = tmp_path / "shy.py"
    plugin.write_text(
        "from bandit_tui import Agent\n"
        "class Shy(Agent, name='shy'):\n"
        "    def index(self, m):\n"
        "        return 700 + 100 * m.estimate\n"
    )
    text = inspecting(f"shy --plugin {plugin}", "bernoulli:means=[0,1]").text
    assert "Its index 800 was highest; next was arm 0 with 700." in text
    assert "800.00" in text and "█████" in text and "off the scale" not in text
