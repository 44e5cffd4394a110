"""R-max and its relatives give the same results whether they leap or take every step."""

import numpy as np
import pytest

from bandit_tui.experiments.mdp.task import score
from bandit_tui.mdp.learners.e3 import E3
from bandit_tui.mdp.learners.factored_r_max import FactoredRMax
from bandit_tui.mdp.learners.interval_halting import IntervalHalting
from bandit_tui.mdp.learners.r_max import RMax
from bandit_tui.mdp.learners.robust import Robust
from bandit_tui.mdp.model import AVERAGE, Objective
from bandit_tui.mdp.model_based import LeapingWalk, ModelBased
from bandit_tui.mdp.quotas import SLACK
from bandit_tui.mdp.worlds.riverswim import RiverSwim
from bandit_tui.mdp.worlds.sysadmin import SysAdmin
from tests.mdp.helpers import (
    DISCOUNT,
    HORIZON,
    assert_alike,
    finished,
    setting_of,
    tangle,
    world_of,
)


def sticky(enter, leave):
    """Two states that are seldom left. In both, the second action loses 1."""
    return world_of([[[1 - enter, enter]] * 2, [[leave, 1 - leave]] * 2], [[1, 0], [1, 0]])


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


WORLDS = {
    "sticky": sticky(0.0005, 0.0005),
    "bursts": sticky(0.002, 0.05),
    "rare": sticky(0.002, 1),
    "trap": sticky(0.001, 0),
    "tangle": tangle(False),
    "river": RiverSwim(),
    "ring": SysAdmin(machines=2),
}
EVERY_SETTING = pytest.mark.parametrize(
    ("objective", "episodic"),
    [(HORIZON, False), slow(HORIZON, True), slow(DISCOUNT, False), slow(DISCOUNT, True)],
)


def walked(method, world, setting, runs, group):
    """The memory, and for each run its samples, regret, reward and loss."""
    walk = finished(method, world, setting, runs, group)
    found = score(method, world, setting, walk.conclusion())
    return walk.m, np.array([found.samples, found.regret, found.gathered, found.loss]).T


def leapt_and_stepped(monkeypatch, method, world, setting, runs):
    monkeypatch.setattr(LeapingWalk, "_leaping_pays", lambda walk: True)
    # As if leaps were all but free, so that it takes as few steps as it can.
    monkeypatch.setattr(LeapingWalk, "_leap_cost", lambda walk, steps: 4)
    leapt = walked(method, world, setting, runs, 0)
    monkeypatch.setattr(LeapingWalk, "_leaping_pays", lambda walk: False)
    return leapt, walked(method, world, setting, runs, 1)


@pytest.mark.parametrize("objective", [Objective(20), AVERAGE])
@pytest.mark.parametrize("budget", [10_000, 10_001, slow(10**9)])
def test_a_sticky_state_gets_m_samples_of_its_bad_action_and_no_more(budget, objective):
    world = WORLDS["sticky"]
    setting = setting_of(world, objective, budget=budget)
    m, results = walked(RMax(m=5, halt=False), world, setting, 200, 0)
    assert m.leapt == (budget > 10_000)
    assert results[:, 1].max() == pytest.approx(10) and results[:, 1].mean() > 9.8


@EVERY_SETTING
@pytest.mark.parametrize(
    ("name", "method"),
    [
        ("bursts", RMax(m=20, halt=False)),
        ("tangle", RMax(m=30, known="pair")),
        ("ring", FactoredRMax(m=60)),
        slow("sticky", RMax(m=300, halt=False)),
        slow("sticky", E3(m=5, halt=False)),
        slow("rare", RMax(m=2, halt=False)),
        slow("trap", RMax(m=100, known="pair", halt=False)),
        slow("sticky", RMax(m=1001, halt=False)),
        slow("tangle", RMax(m=1001)),
        slow("tangle", E3(m=100)),
        slow("river", RMax(m=150, known="pair")),
        slow("river", RMax(m=150)),
        slow("river", E3(m=3)),
    ],
)
def test_leaps_change_no_result(monkeypatch, name, method, objective, episodic):
    world = WORLDS[name]
    setting = setting_of(world, objective, episodic, budget=4000)
    (m, leapt), (_, stepped) = leapt_and_stepped(monkeypatch, method, world, setting, 200)
    assert m.leapt
    assert_alike(leapt, stepped)
    if name != "ring":
        # Frequencies that were frozen at m samples are whole numbers of m-ths.
        counts = m.models.probability * method.m
        assert counts == pytest.approx(counts.round())


@pytest.mark.slow
@pytest.mark.parametrize("episodic", [False, True])
def test_the_slack_of_a_large_m_changes_no_result(monkeypatch, episodic):
    world = WORLDS["tangle"]
    setting = setting_of(world, HORIZON, episodic)
    (_, leapt), (_, stepped) = leapt_and_stepped(monkeypatch, RMax(m=5000), world, setting, 200)
    assert_alike(leapt, stepped)


def test_a_burst_passes_a_large_m_by_no_more_than_the_slack():
    world = sticky(1e-9, 1e-7)
    setting = setting_of(world, HORIZON, budget=10**11)
    m = finished(RMax(m=10**6, halt=False), world, setting, 10).m
    assert m.frozen.all() and (m.seen.tries[:, 1] <= 10**6 * (1 + SLACK)).all()


def test_wandering_is_balanced():
    world = RiverSwim()
    m = finished(RMax(m=1000), world, setting_of(world, HORIZON, budget=500), 20).m
    assert np.ptp(m.seen.tries, axis=1).max() == 1


@pytest.mark.slow
@pytest.mark.parametrize("method", [RMax(m=400), E3(m=1200), IntervalHalting(), Robust()])
def test_a_world_too_large_to_leap_in_gives_the_same_results(monkeypatch, method):
    world = RiverSwim()
    setting = setting_of(world, Objective(10), budget=20_000)
    m, leapt = walked(method, world, setting, 200, 0)
    monkeypatch.setattr(ModelBased, "can_leap", lambda *_: False)
    plain, stepped = walked(method, world, setting, 200, 1)
    assert m.leapt and not plain.leapt
    assert_alike(leapt, stepped)
