"""Barred actions cost a method with a guarantee nothing: it acts as if they did not exist."""

import numpy as np
import pytest

from bandit_tui.mdp.learners.e3 import E3
from bandit_tui.mdp.learners.interval_halting import IntervalHalting
from bandit_tui.mdp.learners.mdp_bandit import MdpBandit
from bandit_tui.mdp.learners.r_max import RMax
from bandit_tui.mdp.learners.robust import Robust
from bandit_tui.mdp.learners.sparse_sampling import SparseSampling
from bandit_tui.mdp.model import Objective
from tests.mdp.helpers import DISCOUNT, assert_alike, finished, scored, setting_of, world_of

MOVES = np.array([[[0.8, 0.2], [0.3, 0.7]], [[0.6, 0.4], [0.1, 0.9]]])
REWARDS = np.array([[0.2, 0], [0, 1]])
TWO, THREE_STEPS = world_of(MOVES, REWARDS), Objective(3)


def among_ten(places):
    """TWO, with each state's actions at these places among ten. The rest are barred."""
    moves, rewards = np.zeros((2, 10, 2)), np.zeros((2, 10))
    for state, actions in enumerate(places):
        moves[state, actions] = MOVES[state, : len(actions)]
        rewards[state, actions] = REWARDS[state, -len(actions) :]
    return world_of(moves, rewards)


TEN, UNEVEN = among_ten([[3, 7], [5, 9]]), among_ten([[3, 7], [5]])
WALKERS = [RMax(), RMax(m=5), RMax(m=5, known="pair"), E3(m=5), IntervalHalting(), Robust()]
SIMULATORS = [MdpBandit(), MdpBandit(bandit="median-elimination"), SparseSampling()]
SIMULATORS += [SparseSampling(width=3)]
CASES = [(method, THREE_STEPS) for method in WALKERS + SIMULATORS]
CASES += [(RMax(m=5), DISCOUNT), (E3(m=5), DISCOUNT)]


def setting_for(method, world, objective=THREE_STEPS):
    return setting_of(world, objective, budget=1e15 if method.halts else 300)


@pytest.mark.parametrize(("method", "objective"), CASES, ids=repr)
def test_ten_actions_of_which_two_are_allowed_are_as_two(method, objective):
    two, ten = (scored(method, w, setting_for(method, w, objective), 60) for w in (TWO, TEN))
    assert (ten.halted == method.halts).all()
    assert ten.bound == pytest.approx(two.bound, nan_ok=True)
    assert_alike(ten.samples, two.samples)
    assert_alike(ten.loss, two.loss)
    assert_alike(np.nan_to_num(ten.regret), np.nan_to_num(two.regret))
    for name in two.findings.keys() - {"action"}:
        assert_alike(ten.findings[name], two.findings[name])


@pytest.mark.parametrize("method", WALKERS + SIMULATORS, ids=repr)
def test_no_barred_action_is_tried_or_handed_in(method):
    allowed, runs = UNEVEN.model.allowed, 1 if method == SparseSampling(width=3) else 4
    runner = finished(method, UNEVEN, setting_for(method, UNEVEN), runs)
    end = runner.conclusion()
    if end.policy is None:
        assert allowed[0, end.action].all()
    else:
        assert allowed[np.arange(2)[:, None], end.policy].all()
    if method in WALKERS:
        assert not runner.m.seen.tries[~allowed].any()
    else:
        assert (end.samples <= method.bound(UNEVEN, setting_for(method, UNEVEN))).all()
