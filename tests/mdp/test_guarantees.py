"""The proven methods keep their promise, at the cost that their proofs ask for."""

import math

import numpy as np
import pytest

from bandit_tui.mdp.learners.e3 import E3
from bandit_tui.mdp.learners.factored_r_max import FactoredRMax
from bandit_tui.mdp.learners.interval_halting import IntervalHalting
from bandit_tui.mdp.learners.mdp_bandit import MdpBandit
from bandit_tui.mdp.learners.metric_r_max import MetricRMax
from bandit_tui.mdp.learners.r_max import RMax, RMaxRule
from bandit_tui.mdp.learners.robust import Robust
from bandit_tui.mdp.learners.sparse_sampling import SparseSampling
from bandit_tui.mdp.method import Batch
from bandit_tui.mdp.model import Objective
from bandit_tui.mdp.model_based import ModelBased
from bandit_tui.mdp.truth import truth_of
from bandit_tui.mdp.worlds.line import Line
from bandit_tui.mdp.worlds.random_mdp import RandomMdp
from bandit_tui.mdp.worlds.riverswim import RiverSwim
from bandit_tui.mdp.worlds.sysadmin import SysAdmin
from tests.helpers import agents
from tests.mdp.helpers import finished, policy_values, scored, setting_of, solved, world_of

WALKERS = [RMax(), RMax(known="pair"), E3(), IntervalHalting()]
PROVEN = [*WALKERS, MdpBandit(), SparseSampling(memoised=True)]
# In either state, the wrong first action loses 0.101.
CLOSE = world_of([[[0.601, 0.399], [0.399, 0.601]]] * 2, [[0, 0], [1, 1]]), Objective(2)
# One try in twelve reaches a state that pays 1 for as long as the agent stays.
RARE = world_of([[[1, 0], [11 / 12, 1 / 12]], [[1, 0], [0, 1]]], [[0.02, 0], [0, 1]]), Objective(5)


@pytest.mark.parametrize("episodic", [False, True])
@pytest.mark.parametrize(("world", "objective"), [CLOSE, RARE], ids=["close", "rare"])
@pytest.mark.parametrize("method", [*PROVEN, Robust()], ids=lambda method: method.name)
def test_proven_methods_fail_at_most_delta_of_the_time(method, world, objective, episodic):
    assert (truth_of(world.model, objective).at_stake > 0.1).all()
    setting = setting_of(world, objective, episodic, budget=1e15 if method.halts else 500)
    runs = scored(method, world, setting, 200)
    assert len(runs) == 200 and runs.failed.sum() <= 10
    assert runs.halted.all() == method.halts and not runs.vacuous.any()
    assert not (runs.samples > runs.bound).any()


def test_the_hard_worlds_catch_a_method_that_stops_too_soon():
    for world, objective in (CLOSE, RARE):
        assert scored(RMax(m=5), world, setting_of(world, objective, True), 200).failed.sum() > 10


@pytest.mark.parametrize("episodic", [False, True])
@pytest.mark.parametrize("method", [RMax(), E3()], ids=lambda method: method.name)
def test_the_promise_holds_with_a_discount(method, episodic):
    world = CLOSE[0]
    runs = scored(method, world, setting_of(world, Objective(None, 0.5), episodic), 200)
    assert runs.halted.all() and runs.failed.sum() <= 10 and not runs.vacuous.any()


@pytest.mark.parametrize("episodic", [False, True])
def test_factored_r_max_fails_at_most_delta_of_the_time(episodic):
    world = SysAdmin(machines=2)
    setting = setting_of(world, Objective(3), episodic, epsilon=0.01)
    runs = scored(FactoredRMax(), world, setting, 200)
    assert runs.halted.all() and runs.failed.sum() <= 10 and not runs.vacuous.any()


@pytest.mark.parametrize("method", PROVEN, ids=lambda method: method.name)
def test_proven_methods_keep_their_promise_on_random_worlds(method):
    for draw in range(8):
        world = RandomMdp(states=1 + draw % 4, successors=2, draw=draw)
        runs = scored(method, world, setting_of(world, Objective(3), epsilon=0.2), 1)
        best = solved(world.model, Objective(3)).values[runs.state[0], 0]
        value = policy_values(world.model, runs.policies[0])[runs.state[0]]
        assert runs.halted[0] and runs.loss[0] <= 0.2
        assert runs.loss[0] == pytest.approx(best - value)
        if isinstance(method, IntervalHalting):
            assert runs.findings["lower"][0] <= value and best <= runs.findings["upper"][0]


@pytest.mark.parametrize("method", WALKERS, ids=lambda method: method.name)
def test_a_walk_into_a_trap_certifies_only_the_trap_and_episodes_the_start(method):
    world = world_of([[[1, 0], [0, 1]], [[0, 1], [0, 1]]], [[1, 0], [0, 0.5]])
    runs = scored(method, world, setting_of(world, Objective(3), epsilon=0.3), 8)
    assert runs.halted.all() and not runs.loss.any() and runs.trapped.any()
    assert (runs.trapped == (runs.state == 1)).all()
    runs = scored(method, world, setting_of(world, Objective(3), True, epsilon=0.3), 8)
    assert runs.halted.all() and not runs.state.any() and not runs.trapped.any()
    assert all(policy[-1, 0] == 0 for policy in runs.policies)


@pytest.mark.parametrize("method", WALKERS, ids=lambda method: method.name)
def test_episodes_certify_a_rare_start_too(method):
    # Nothing is at stake in the usual start, and only the rare one has a choice to make.
    transitions = [[[1, 0], [1, 0]], [[0, 1], [0, 1]]]
    world = world_of(transitions, [[0.5, 0.5], [0, 1]], np.array([0.9999, 0.0001]))
    runs = scored(method, world, setting_of(world, Objective(2), True, epsilon=0.3), 8)
    assert runs.halted.all() and not runs.vacuous.any() and not (runs.samples > runs.bound).any()
    assert all(policy[-1, 1] == 1 for policy in runs.policies)


@pytest.mark.parametrize(
    ("options", "naive", "median", "width", "memoised", "m"),
    [
        ("--horizon 10 --epsilon 0.2", 7.8e6, 2.8e8, 200_736, 1.5e6, 58_231),
        ("--horizon 20 --epsilon 0.1", 4.7e8, 1.7e10, 7_359_916, 4.9e7, 877_059),
        ("-p grid --horizon 10 --epsilon 0.1", 2.0e8, 1.3e10, 938_166, 3.9e7, 405_200),
    ],
)
def test_proven_costs(options, naive, median, width, memoised, m, cli):
    methods = (
        "-a mdp-bandit -a mdp-bandit:bandit=median-elimination -a sparse-sampling:memoised=true"
    )
    for found, cost in zip(
        agents(f"{methods} {options} --runs 1"), (naive, median, memoised), strict=True
    ):
        assert float(f"{found['samples']['mean']:.2g}") == cost
        assert found["samples"]["mean"] == found["bound"]
    assert agents(f"-a r-max {options} --budget 1 --runs 1")[0]["runs"][0]["m"] == m
    status, _, errors = cli(f"run -a sparse-sampling:memoised=false {options}")
    assert status == 2 and f"width {width:,} it needs about 1e" in errors


def test_r_max_e3_and_intervals_on_the_river():
    r_max, e3, intervals = agents("-a r-max -a e3 -a interval-halting --runs 10")
    assert r_max["samples"]["mean"] == pytest.approx(2.15e7, rel=0.05)
    assert 7000 < intervals["samples"]["mean"] < 14_000
    for found in (r_max, e3, intervals):
        assert (found["guarantee"], found["notes"]) == ("proven", [])
        assert all(run["halted"] and run["loss"] <= 0.1 for run in found["runs"])


def test_r_max_without_random_ties_takes_as_long_as_a_separate_simulation(monkeypatch):
    start = ModelBased.start

    def start_without_ties(learner, m):
        start(learner, m)
        m.tie_breaks[:] = 0

    monkeypatch.setattr(ModelBased, "start", start_without_ties)
    assert agents("-a r-max --runs 4")[0]["samples"]["mean"] == pytest.approx(22.45e6, rel=0.002)


def test_r_max_is_optimistic_enough():
    world = RiverSwim()
    walk = finished(RMax(m=9), world, setting_of(world, Objective(None, 0.95), budget=1), 1)
    assert walk.m.upper == pytest.approx(1)
    (found,) = agents("-a r-max:m=1 -p chain:states=10,slip=0 --gamma 0.95 --epsilon 0.01 --runs 3")
    assert all(run["policy"] == [0] * 10 and run["halted"] for run in found["runs"])
    assert found["guarantee"] == "heuristic" and "proves nothing" in found["notes"][0]


def test_discounted_r_max_with_its_proof():
    (found,) = agents("-a r-max -p forest --gamma 0.5 --epsilon 0.2 --runs 3")
    root = math.sqrt(math.log(480) / 2) + 0.5 * math.sqrt(2 * math.log(1440))
    assert all(
        (r["m"], r["halted"], r["loss"]) == (math.ceil(400 * root**2), True, 0)
        for r in found["runs"]
    )


def test_the_sparse_sampling_tree():
    (proven,) = agents(
        "-a sparse-sampling:memoised=false -p forest --horizon 2 --epsilon 0.2 --runs 1"
    )
    assert (proven["runs"][0]["width"], proven["samples"]["mean"]) == (2314, 4628 + 4628**2)
    for horizon, action in ((4, 1), (6, 0)):
        (found,) = agents(
            f"-a sparse-sampling:width=2 -p chain:states=5,slip=0 --horizon {horizon} --runs 3"
        )
        assert found["guarantee"] == "heuristic"
        assert all(
            (r["action"], r["loss"], r["policy"]) == (action, 0, None) for r in found["runs"]
        )


def test_structure_saves_samples_under_the_same_guarantee():
    factored, flat = agents(
        "-a factored-r-max -a r-max -p sysadmin --horizon 5 --epsilon 0.2 --runs 1"
    )
    assert factored["samples"]["mean"] < flat["samples"]["mean"] / 2
    assert factored["guarantee"] == "proven" and factored["runs"][0]["loss"] <= 0.2


def test_metric_r_max_is_labelled_for_its_cover():
    (found,) = agents("-a metric-r-max:m=500 -p line --horizon 10 --runs 1")
    assert found["guarantee"] == "heuristic" and "10 cells" in found["notes"][0]
    assert all(r["halted"] and r["loss"] < 0.01 and r["vouched"] > 1 for r in found["runs"])


def test_factored_r_max_learns_the_flat_model():
    world = SysAdmin()
    setting = setting_of(world, Objective(10), epsilon=0.001)
    m = finished(FactoredRMax(m=4000), world, setting, 1).m
    assert m.chances[:, 0] == pytest.approx(np.tile([0.1, 0.1, 0.7, 0.95], 4), abs=0.03)
    assert m.upper[15] == pytest.approx(0.92643, abs=0.01)


def test_one_state_per_cell_is_tabular_r_max():
    metric, tabular = agents("-a metric-r-max:m=300 -a r-max:m=300 --runs 2")
    assert metric["runs"] == tabular["runs"]


def test_a_cover_pools_the_samples_of_its_cells(monkeypatch):
    monkeypatch.setattr(RMaxRule, "act", lambda learner, m: (m.coin < 0.5).astype(int))
    world = Line(points=20)
    setting = setting_of(world, Objective(2), budget=500)
    pooled = finished(MetricRMax(cells=5, m=1000), world, setting, 8).m.seen.counts
    plain = finished(RMax(m=1000), world, setting, 8).m.seen.dense_counts()
    assert np.array_equal(pooled, plain.reshape(5, 4, 2, 5, 4, 8).sum(axis=(1, 4)))


def test_e3_switches_from_wandering_to_exploring_to_exploiting():
    world, stages = RiverSwim(), []
    setting = setting_of(world, Objective(20), budget=5000)
    walk = E3(m=30, halt=False).runner(world, setting, Batch(0, 0, 1))
    while not walk.done:
        walk.advance()
        stages.append(walk.learner.stage(walk.m, 0))
    assert (stages[0], stages[-1]) == ("WANDER", "EXPLOIT") and "EXPLORE" in stages
