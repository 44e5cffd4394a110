import json
import math

import numpy as np
import pytest
from scipy import stats

from bandit_tui.data.verdict import Summary, judge, sample_of
from bandit_tui.pac.stopping import evidence, evidence_at_most, grid_for, threshold


def on_counts(successes, trials, delta=0.05):
    n = np.broadcast_to(trials, len(successes)).astype(float)
    mean = np.array(successes) / n
    names = [str(arm) for arm in range(len(n))]
    return judge(names, Summary(n, mean, mean * (1 - mean), 1, True), delta)


def on_rows(*arms):
    n, mean = (np.array([of(arm) for arm in arms], float) for of in (len, np.mean))
    variance = np.array([np.var(arm, ddof=1) if np.ptp(arm) else 0 for arm in arms])
    summary = Summary(n, mean, variance, np.ptp(np.concatenate(arms)), False)
    return judge("abc"[: len(arms)], summary, 0.05)


@pytest.mark.parametrize(
    ("successes", "trials", "within", "p_value"),
    [
        ((206, 191), 10_000, 0.0057, 0.45),
        ((235, 200), 10_000, 0.0040, 0.09),
        ((8502, 8279), (44_700, 45_489), 0.0014, 0.0016),
        ((300, 200), 10_000, 0, 5.9e-6),
    ],
)
def test_worked_cases(successes, trials, within, p_value):
    verdict = on_counts(successes, trials)
    assert (verdict.leader, verdict.decided, verdict.guarantee) == ("0", within == 0, "proven")
    assert verdict.within == pytest.approx(within, abs=1e-4)
    assert verdict.p_value == pytest.approx(p_value, rel=0.03)


def test_more_is_where_the_verdict_turns_and_the_intervals_part():
    needed = 20_000 + on_counts((230, 200), 10_000).more
    assert 125_000 < needed < 140_000
    for share in (0.5, 0.99, 1.01):
        each = share * needed / 2
        verdict = on_counts((0.023 * each, 0.02 * each), each)
        leader, rival = verdict.arms
        assert verdict.decided == (share > 1) == (rival.high < leader.low)


def test_ties_one_arm_and_many():
    tied = on_counts((50, 50, 1), 100)
    assert (tied.decided, tied.more, tied.p_value) == (False, None, 1) and 0 < tied.within < 1
    alone = on_counts((3,), 10)
    assert (alone.decided, alone.within, alone.more, alone.p_value) == (True, 0, 0, None)
    many = on_counts([20] * 9999 + [90], 100)
    assert (many.leader, many.decided) == ("9999", True)


def test_too_little_decides_nothing():
    plenty = np.random.default_rng(0).normal(10, 1, 1000)
    for few in ([500.0], [500.0] * 50, [-500.0]):
        verdict = on_rows(plenty, few)
        assert (verdict.decided, verdict.within, verdict.more) == (False, math.inf, None)
        assert [arm.thin for arm in verdict.arms] == [False, True]
    assert not on_rows([1, 1.01, 1.02], [5, 5.01, 5.02]).decided
    assert not on_counts((1, 1), (1, 100_000)).decided


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_amounts_are_approximate_in_any_unit(unit):
    first, second = np.random.default_rng(0).normal([[10], [9]], [[1], [3]], (2, 500))
    verdict = on_rows(first * unit, second * unit)
    assert (verdict.leader, verdict.decided, verdict.guarantee) == ("a", True, "approximate")
    welch = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert verdict.p_value == pytest.approx(welch, rel=1e-6, abs=0)
    early = on_rows(first[:20] * unit, second[:20] * unit)
    assert early.within / unit == pytest.approx(on_rows(first[:20], second[:20]).within, rel=1e-3)


def share_ever_decided(first, second):
    """Each arm's Summary holds 30 days of 1,000 tests, flat."""
    grid, level = grid_for(0), threshold(2, 0.05)
    decided = np.zeros(30_000, bool)
    for ours, theirs in ((first, second), (second, first)):
        ahead = np.flatnonzero(ours.mean > theirs.mean)
        pair = [sample_of(arm).take(ahead) for arm in (ours, theirs)]
        close = np.flatnonzero(evidence_at_most(grid, *pair, 0) > level)
        decided[ahead[close]] = evidence(grid, *(arm.take(close) for arm in pair), 0) > level
    return decided.reshape(30, 1000).any(axis=0).mean()


def test_daily_looks_at_equal_rates_seldom_decide():
    rng, n = np.random.default_rng(0), np.arange(1.0, 31).repeat(1000) * 1000
    rates = [rng.binomial(1000, 0.02, (30, 1000)).cumsum(axis=0).ravel() / n for _ in "ab"]
    assert share_ever_decided(*(Summary(n, p, p * (1 - p), 1, True) for p in rates)) <= 0.05


@pytest.mark.parametrize(
    ("daily", "buying", "skew"), [((40, 40), 0.1, 2), ((100, 2), 0.05, 1), ((50, 1), 1, 3)]
)
def test_daily_looks_at_equal_skewed_revenue_seldom_decide(daily, buying, skew):
    rng, highest, moments = np.random.default_rng(0), np.zeros((30, 1000)), []
    for visitors in daily:
        paid = np.zeros((30, 1000, visitors))
        bought = rng.random(paid.shape) < buying
        paid[bought] = rng.lognormal(0, skew, bought.sum())
        highest = np.maximum(highest, np.maximum.accumulate(paid.max(axis=2)))
        n = np.arange(1.0, 31).repeat(1000) * visitors
        mean, square = ((paid**k).sum(axis=2).cumsum(axis=0).ravel() / n for k in (1, 2))
        moments.append((n, mean, np.maximum(square - mean**2, 0)))
    # Each look has its own range, so its rewards are given in that unit.
    unit = np.maximum(highest.ravel(), 1e-9)
    arms = [Summary(n, mean / unit, var / unit**2, 1, False) for n, mean, var in moments]
    assert share_ever_decided(*arms) <= 0.05


@pytest.mark.parametrize(
    ("options", "delta"),
    [
        ("-a ucb --steps 5", 0.05),
        ("-a ucb:c=[1,2] --steps 5", 0.05),
        ("-a naive --delta 0.3", 0.3),
    ],
)
def test_every_kind_reports_the_verdict(cli, tmp_path, options, delta):
    path = tmp_path / "test.csv"
    path.write_text("old,new\n" + "0,1\n" * 3 + "1,1\n0,0\n" * 10)
    data = json.loads(cli(f"run -p table:path={path},better=higher {options} --runs 2 --json")[1])[
        "data"
    ]
    expected = on_counts((10, 13), 23, delta)
    assert data == {
        "arms": [
            {"name": "old", "n": 23, "mean": 10 / 23},
            {"name": "new", "n": 23, "mean": 13 / 23},
        ],
        "leader": "new",
        "decided": False,
        "within": expected.within,
        "more": expected.more,
        "p_value": expected.p_value,
        "guarantee": "proven",
        "better": "higher",
        "doubts": [],
    }
