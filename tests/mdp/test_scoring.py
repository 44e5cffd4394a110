"""Regret, loss and returns, for agents whose exact scores are known."""

import numpy as np
import pytest

from bandit_tui.mdp.model_based import LeapingWalk, Replanning
from tests.helpers import agents, agrees
from tests.mdp.helpers import (
    DISCOUNT,
    HORIZON,
    near,
    policy_values,
    scored,
    setting_of,
    solved,
    tangle,
)


def follower(plan, answer, noise=0):
    class Follower(Replanning):
        growth = 1

        def replan(self, m):
            m.answer[:], m.wander = answer, m.table(noise / m.actions)
            return plan

    return Follower()


@pytest.fixture(params=["stepping", "leaping"])
def pace(request, monkeypatch):
    """A leaping walk takes its first steps one at a time, so that it leaps from mid-episode."""
    leaps = request.param == "leaping"
    monkeypatch.setattr(LeapingWalk, "_leaping_pays", lambda walk: leaps and walk.m.t > 5)


def action_values(model, objective):
    """Q* in the world's units, by (steps left - 1, state, action)."""
    chance, returns, rows = model.chain.dense(), np.zeros(model.chain.states), []
    for _ in range(objective.horizon or 300):
        rows.append(model.reward + objective.gamma * chance @ returns)
        returns = rows[-1].max(axis=1)
    return np.array(rows[-objective.phases :])


def random_regret(model, objective, episodic, steps):
    """The exact mean, by following the chance of each (steps left, state)."""
    q, moves = action_values(model, objective), model.chain.dense().mean(axis=1)
    lost, here, regret = q.max(axis=2) - q.mean(axis=2), np.zeros(q.shape[:2]), 0
    here[-1] = model.start
    for _ in range(steps):
        regret += (here * lost).sum()
        here = np.roll(here @ moves, -1, axis=0)
        if episodic:
            here[:, model.terminal] = 0
            here[-1] *= 0 if objective.horizon else objective.gamma
            here[-1] += (1 - here.sum()) * model.start
    return regret


@pytest.mark.parametrize("episodic", [False, True])
@pytest.mark.parametrize("objective", [HORIZON, DISCOUNT])
@pytest.mark.usefixtures("pace")
class TestInEverySetting:
    def test_the_true_model_has_no_regret_and_a_bad_answer_is_scored(self, objective, episodic):
        world = tangle(episodic)
        model, setting = world.model, setting_of(world, objective, episodic, budget=203)
        best, worst = solved(model, objective), solved(model, objective, -model.reward / model.span)
        runs = scored(follower(best.policy, best.policy), world, setting, 20)
        assert (runs.samples == 203).all() and not runs.regret.any() and not runs.loss.any()
        assert not runs.curves.regret.mean.any()
        runs = scored(follower(best.policy, worst.policy), world, setting, 20)
        at_stake = (best.values + model.low / model.span + worst.values)[:, 0]
        assert runs.loss == pytest.approx(at_stake[runs.state]) and runs.failed.all()
        assert not runs.regret.any()
        if episodic:
            assert runs.loss == pytest.approx(at_stake[:2].max())

    def test_a_random_agents_regret_has_its_exact_mean(self, objective, episodic):
        world = tangle(episodic)
        plan = solved(world.model, objective).policy
        setting = setting_of(world, objective, episodic, budget=203)
        runs = scored(follower(plan, plan, noise=1), world, setting, 500)
        assert near(runs.regret, random_regret(world.model, objective, episodic, 203))
        assert runs.curves.regret.mean[-1] == pytest.approx(runs.regret.mean())


@pytest.mark.parametrize("objective", [HORIZON, DISCOUNT])
@pytest.mark.usefixtures("pace")
def test_the_best_policys_episodes_return_the_optimal_value(objective):
    world = tangle(terminal=True)
    plan, setting = solved(world.model, objective).policy, setting_of(world, objective, True)
    setting = setting._replace(goal=setting.goal._replace(budget=2000))
    runs = scored(follower(plan, plan), world, setting, 100)
    best = action_values(world.model, objective)[-1].max(axis=1) @ world.model.start
    assert near(runs.episode_return, best)


def test_loss_matches_plain_backward_induction():
    world = tangle(terminal=False)
    policy = np.random.default_rng(0).integers(2, size=(4, 5, 1))
    runs = scored(follower(policy, policy), world, setting_of(world, HORIZON, budget=1), 20)
    assert set(runs.state) == {0, 1}
    assert runs.value == pytest.approx(policy_values(world.model, policy[:, :, 0])[runs.state])


@pytest.mark.parametrize(
    "method", ["psrl", "bayesian-vpi", "mbie", "glie", "r-max:m=9,halt=false", "e3:m=9,halt=false"]
)
def test_learners_that_never_halt_run_to_the_budget_below_the_optimum(method):
    (found,) = agents(f"-a {method} -p chain --budget 1000 --runs 12")
    assert found["guarantee"] == "none"
    assert {(run["samples"], run["halted"]) for run in found["runs"]} == {(1000, False)}
    assert 1500 < found["gathered"]["mean"] < 3665.83 + 2 * found["gathered"]["se"]
    curves = found["curves"]
    assert curves["regret"][-1] == pytest.approx(found["regret"]["mean"])
    assert np.dot(curves["reward"], np.diff([0, *curves["step"]])) == pytest.approx(
        found["gathered"]["mean"]
    )


def test_psrl_on_the_river_has_a_small_regret_that_flattens():
    (found,) = agents("-a psrl --episodic --budget 10000 --runs 30")
    regret = found["curves"]["regret"]
    assert regret[-1] < 200 and regret[-1] - regret[99] < regret[99] / 4
    assert agrees(found["regret"], 67, 9)
    assert found["episode_return"]["mean"] == pytest.approx(20 * 0.1699, rel=0.05)


def test_strehl_and_littmans_comparison():
    mbie, r_max, e3 = (found["gathered"] for found in agents("mbie-river --runs 40 --gamma 0.95"))
    assert mbie["mean"] == pytest.approx(3.17e6, rel=0.04)
    assert r_max["mean"] == pytest.approx(3.01e6, rel=0.06)
    assert e3["mean"] == pytest.approx(3.02e6, rel=0.08)
    assert mbie["mean"] > max(r_max["mean"], e3["mean"])
    # R-max's totals also match those of a separate simulation.
    assert agrees(r_max, 2.90e6, 7e4)
    mbie, r_max, e3 = (
        found["gathered"] for found in agents("mbie-six-arms --runs 40 --gamma 0.95")
    )
    assert mbie["mean"] > 2 * max(r_max["mean"], e3["mean"])
    assert agrees(r_max, 2.95e6, 3e5)


def test_sutton_and_bartos_cliff():
    rule = "epsilon=0.1,alpha=0.5,discount=1"
    q_learning, sarsa = agents(
        f"-a q-learning:{rule} -a sarsa:{rule} -p cliff --horizon 200 --budget 20000 --runs 40"
    )
    assert agrees(q_learning["episode_return"], -49.9, 0.3)
    assert agrees(sarsa["episode_return"], -26.2, 0.5)


def test_in_the_deep_sea_optimism_and_psrl_find_what_dithering_does_not():
    # These are 500 episodes, where dithering needs about 2^12.
    options = "-a q-learning -a psrl -a r-max:m=1 -p deep-sea:size=12 --budget 6000 --runs 8"
    dithering, psrl, r_max = ([run["loss"] < 0.01 for run in a["runs"]] for a in agents(options))
    assert sum(dithering) <= 1 and sum(psrl) >= 6 and all(r_max)
