"""Results against a separate scalar simulation of 10,000 to 20,000 runs."""

import pytest

from tests.helpers import agents, agrees

E01, E1 = "epsilon-greedy:epsilon=0.01", "epsilon-greedy:epsilon=0.1"
# Problem: {agent: (reward, optimal, regret, regret's standard error)}
TESTBED = {
    "gaussian": {
        "greedy": (1.026, 0.354, 510.9, 4.1),
        "greedy:initial=3": (1.398, 0.676, 136.4, 1.7),
        "greedy:initial=-3": (0.040, 0.104, 1498.7, 7.3),
        "greedy:try_each=true": (1.404, 0.679, 136.8, 1.8),
        E01: (1.194, 0.492, 344.0, 3.0),
        f"{E01},initial=3": (1.401, 0.706, 129.1, 1.5),
        f"{E01},initial=-3": (0.864, 0.348, 673.2, 4.2),
        f"{E01},try_each=true": (1.409, 0.706, 129.7, 1.5),
        E1: (1.307, 0.706, 235.6, 0.9),
        f"{E1},initial=3": (1.328, 0.737, 209.1, 0.7),
        f"{E1},initial=-3": (1.271, 0.690, 266.5, 1.0),
        f"{E1},try_each=true": (1.330, 0.739, 208.5, 0.7),
        "greedy:initial=5,update=constant": (1.293, 0.710, 241.6, 0.3),
        f"{E1},update=constant": (1.245, 0.621, 288.7, 1.4),
        "greedy:update=unbiased": (1.195, 0.478, 335.7, 3.2),
        "greedy:update=unbiased,initial=3": (1.451, 0.762, 89.4, 1.2),
        "greedy:update=unbiased,initial=-3": (0.046, 0.102, 1487.7, 7.2),
        "ucb:c=2": (1.394, 0.756, 148.1, 0.2),
        "ucb:c=1": (1.483, 0.860, 59.6, 0.2),
    },
    "gaussian:noise=5": {
        "greedy:try_each=true": (0.924, 0.346, 614.6, 4.6),
        f"{E01},try_each=true": (0.972, 0.372, 566.3, 4.1),
        f"{E1},try_each=true": (1.034, 0.444, 504.2, 2.6),
    },
    "gaussian:mean=4": {
        "gradient": (5.352, 0.739, 186.6, 0.9),
        "gradient:baseline=false": (5.083, 0.435, 455.9, 4.4),
    },
}


@pytest.mark.parametrize(("problem", "agent"), [(p, a) for p in TESTBED for a in TESTBED[p]])
def test_ten_armed_testbed(problem, agent):
    reward, optimal, regret, se = TESTBED[problem][agent]
    (found,) = agents(f"-p {problem} -a {agent} --runs 4000")
    assert agrees(found["reward"], reward, 0.007)
    assert agrees(found["optimal"], optimal, 0.004)
    assert agrees(found["regret"], regret, se)


def test_drifting_means():
    average, constant = agents(
        f"-p gaussian:spread=0,drift=0.01 -a {E1} -a {E1},update=constant --steps 10000 --runs 500"
    )
    assert agrees(average["regret"], 3216, 38)
    assert agrees(constant["regret"], 1522, 5)


@pytest.mark.parametrize(
    ("agent", "regret", "se"),
    [
        ("greedy", 285.5, 1.2),
        (f"ucb:c={2**0.5}", 143.1, 0.2),
        ("kl-ucb", 29.3, 0.3),
        ("thompson", 24.1, 0.2),
    ],
)
def test_bernoulli_regret(agent, regret, se):
    means = ",".join(f"0.{digit}5" for digit in range(10))
    (found,) = agents(f"-p bernoulli:means=[{means}] -a {agent}")
    assert agrees(found["regret"], regret, se)
