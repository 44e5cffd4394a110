"""No file is decided for the wrong arm, and a sound test is not doubted."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import bandit_tui
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.data import table_from_columns, words
from bandit_tui.data.replays import bandit_regret
from bandit_tui.data.verdict import verdict_on
from bandit_tui.errors import Ambiguous, InputError
from bandit_tui.files.data import attach

INPUTS = Path(__file__).parent.parent / "inputs"
SEEDS, DELTA = range(200), 0.05


def of_file(name, **keys):
    return verdict_on(attach(RewardTable(path=str(INPUTS / name), **keys)))


def of_columns(columns, **keys):
    return verdict_on(table_from_columns(columns, **keys))


def means(verdict):
    return {arm.name: arm.mean for arm in verdict.arms}


def doubted(verdict, *words):
    withheld = not verdict.decided and verdict.p_value is None and verdict.more is None
    return withheld and any(all(word in doubt for word in words) for doubt in verdict.doubts)


def log_of(*groups):
    """From (date, arm, rows, successes)."""
    rows = [(date, arm, int(i < won)) for date, arm, n, won in groups for i in range(n)]
    return dict(zip(("date", "variant", "converted"), zip(*rows, strict=True), strict=True))


RAMP = (
    ("2026-01-01", "A", 9000, 900),
    ("2026-01-01", "B", 1000, 110),
    ("2026-01-02", "A", 5000, 200),
    ("2026-01-02", "B", 5000, 220),
)


@pytest.mark.parametrize(
    "keys", [{}, {"reward": "revenue"}, {"arm": "variant", "reward": "revenue"}]
)
def test_totals_are_not_samples(keys):
    verdict = of_file("daily_revenue.csv", **keys)
    assert means(verdict) == pytest.approx({"A": 2.02, "B": 2.97}, abs=0.005)
    assert doubted(verdict, "revenue is a total")


def test_an_arm_that_wins_one_experiment_and_loses_the_other_is_not_the_best():
    assert doubted(of_file("two_experiments.csv"), "order differs by experiment_id")
    assert doubted(of_file("two_experiments.csv", by="experiment_id"), "order differs")
    assert of_file("two_experiments.csv", ignore="experiment_id").decided


def test_customers_who_repeat_are_compared_as_customers():
    assert doubted(of_file("repeat_customers.csv"), "unit=customer_id")
    verdict = of_file("repeat_customers.csv", unit="customer_id")
    assert sum(arm.n for arm in verdict.arms) == 60 and not verdict.decided and not verdict.doubts
    assert verdict.p_value > 0.1


@pytest.mark.parametrize("time", ["", " 10:{:02}:00", "T10:{:02}:00Z"])
def test_a_ramp_in_a_log_is_compared_day_by_day(time):
    log = log_of(*RAMP)
    log["date"] = [date + time.format(row % 60) for row, date in enumerate(log["date"])]
    assert doubted(of_columns(log), "by=date")
    verdict = of_columns(log, by="date")
    # Mantel and Haenszel's weights are 900 and 2,500.
    expected = {"A": (900 * 0.1 + 2500 * 0.04) / 3400, "B": (900 * 0.11 + 2500 * 0.044) / 3400}
    assert means(verdict) == pytest.approx(expected) and not verdict.doubts


@pytest.mark.parametrize(
    ("name", "keys", "column", "leader"),
    [("ramp_running.csv", {"totals": "running"}, "date", "A"), ("segments.csv", {}, "device", "B")],
)
def test_the_arm_that_leads_within_every_group_leads(name, keys, column, leader):
    pooled = of_file(name, **keys)
    assert pooled.leader != leader and doubted(pooled, f"by={column}")
    problem = attach(RewardTable(path=str(INPUTS / name), by=column, **keys))
    assert verdict_on(problem).leader == problem.names()[problem.means.argmax()] == leader


def test_a_second_column_is_checked_within_the_first():
    log = log_of(*RAMP)
    log["device"] = ["phone" if row % 2 else "desk" for row in range(20_000)]
    assert doubted(of_columns(log, by="device"), "by=date")
    assert not of_columns(log, by="date").doubts


def test_running_totals_for_each_device_are_asked_about():
    rows = [
        (d, arm, device, d * n, d * 9)
        for d in (1, 2, 3)
        for arm in "AB"
        for device, n in (("x", 900), ("y", 100))
    ]
    names = ("day", "variant", "device", "visitors", "conversions")
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    with pytest.raises(Ambiguous, match="running totals"):
        of_columns(columns)
    assert [arm.n for arm in of_columns(columns, totals="running").arms] == [3000, 3000]


def test_propensities_that_vary_give_no_verdict():
    log = log_of(*RAMP)
    dates = log.pop("date")
    shares = {("A", "1"): 0.9, ("B", "1"): 0.1}
    log["propensity"] = [
        shares.get((a, d[-1]), 0.5) for a, d in zip(log["variant"], dates, strict=True)
    ]
    assert doubted(of_columns(log), "propensity")
    log["propensity"] = [0.7 if arm == "A" else 0.3 for arm in log["variant"]]
    assert not of_columns(log).doubts


@pytest.mark.parametrize("name", ["churned", "latency_ms", "score"])
def test_no_arm_is_the_best_until_the_direction_is_known(name):
    log = log_of(("", "control", 5000, 490), ("", "treatment", 5000, 800))
    log[name] = log.pop("converted")
    unknown, lower = of_columns(log), of_columns(log, better="lower")
    assert not unknown.decided and unknown.better is None and "better=" in unknown.doubts[0]
    assert (
        words.measured(unknown) == f"treatment has the higher rate of {name}, 16.0% against 9.8%."
    )
    assert (lower.decided, lower.leader) == (True, "control")
    assert means(lower) == pytest.approx({"control": 0.098, "treatment": 0.16})
    assert all(arm.low < arm.mean < arm.high for arm in lower.arms)


def test_where_lower_is_better_the_simulations_seek_the_lower_arm(cli):
    shutil.copy(INPUTS / "bounces.csv", ".")
    assert "You can stop" not in cli("run bounces.csv --runs 2")[1]
    found = json.loads(cli("run bounces.csv -p table:better=lower -a naive --runs 5 --json")[1])
    assert (found["data"]["leader"], found["data"]["better"]) == ("new", "lower")
    assert {found["names"][run["arm"]] for run in found["agents"][0]["runs"]} == {"new"}


def test_blanks_are_asked_about():
    log = {"variant": ["A", "B"] * 100, "revenue": [30, 20, None, 20] * 10 + [None] * 160}
    with pytest.raises(Ambiguous) as asked:
        of_columns(log)
    assert means(of_columns(log, **asked.value.guess)) == {"A": 3, "B": 4}
    assert means(of_columns(log, blank="skip")) == {"A": 30, "B": 20}
    log["revenue"][0] = 0
    assert doubted(of_columns(log), "blank=zero")
    with pytest.raises(Ambiguous) as asked:
        of_file("ads_blank_zero.csv")
    assert asked.value.guess["blank"] == "zero"
    assert set(means(of_file("ads_blank_zero.csv", **asked.value.guess))) == {"Lamps", "Rugs"}


@pytest.mark.parametrize(("low", "high"), [(0, 20), (5, 5.5), (-1, 1)])
def test_the_unit_of_a_reward_changes_nothing(low, high):
    log = log_of(("", "A", 7600, 152), ("", "B", 400, 1))
    plain = of_columns(log)
    log["converted"] = [high if sold else low for sold in log["converted"]]
    scaled = of_columns(log)
    assert (
        not plain.decided
        and not scaled.decided
        and scaled.more == pytest.approx(plain.more, rel=1e-3)
    )
    assert scaled.p_value == pytest.approx(plain.p_value)
    assert plain.p_value == pytest.approx(stats.fisher_exact([[152, 7448], [1, 399]])[1], abs=0.01)
    assert scaled.within == pytest.approx(plain.within * (high - low), rel=1e-3)


def test_a_split_that_is_nearly_even_or_misses_its_plan_is_a_doubt():
    assert doubted(of_file("srm.csv"), "100,000 against 88,000", "split=")
    assert doubted(of_file("srm.csv", split=[50, 50]), "misses split")
    assert of_file("srm.csv", split=[100, 88]).decided
    uneven = of_columns({"variant": "AB", "visitors": [9000, 1000], "conversions": [90, 50]})
    assert uneven.decided and "uneven" in uneven.notes[0]
    with pytest.raises(InputError, match="a share for each of the 2 arms"):
        of_file("srm.csv", split=[1, 2, 3])


@pytest.mark.parametrize(
    ("name", "arms"),
    [
        ("wide_counts.csv", {"Red", "Blue"}),
        ("item_id_log.csv", {"25", "11", "37"}),
        ("choices.csv", {"LEFT", "RIGHT"}),
        ("oui_non.csv", {"A", "B"}),
    ],
)
def test_a_file_that_is_not_plain_is_a_question_with_the_right_guess(name, arms):
    with pytest.raises(Ambiguous) as asked:
        of_file(name)
    assert set(means(of_file(name, **asked.value.guess))) == arms


def test_any_column_can_be_picked_and_either_word_can_count():
    assert set(means(of_file("choices.csv", arm="is_risky", reward="RT"))) == {"true", "false"}
    yes, no = (means(of_file("oui_non.csv", pays=word)) for word in ("oui", "NON"))
    assert yes["A"] + no["A"] == pytest.approx(1)


@pytest.mark.parametrize("name", ["arms_across.csv", "summary_stats.csv"])
def test_a_shape_that_cannot_be_read_is_refused_with_one_to_save(name):
    with pytest.raises(InputError, match="save a row for each arm, as in variant,visitors"):
        of_file(name)


def test_what_a_bandit_would_earn_is_for_the_files_size():
    verdict = of_columns(log_of(("", "A", 32_000, 3200), ("", "B", 32_000, 3840)))
    assert "Over these 64,000 samples" in words.bandit(verdict)
    # The even split loses 640, and a bandit a few dozen.
    assert 580 < verdict.bandit_gain < 630


def test_the_bandits_regret_is_that_of_thompson_sampling():
    stepped = bandit_tui.run(
        agents=["thompson"], problem="bernoulli:means=[0.1,0.12,0.08]", steps=8000, runs=200
    )
    quick = bandit_regret(np.array([0.1, 0.12, 0.08]), 0.3, 8000)
    assert quick == pytest.approx(stepped[0].regret.mean, rel=0.2)


def repeat_users(rng):
    visits, arm = rng.geometric(0.1, 100), rng.choice(["A", "B"], 100)
    user = np.arange(100).repeat(visits)
    converted = rng.random(len(user)) < rng.beta(0.3, 0.6, 100)[user]
    return {"user_id": user, "variant": arm[user], "converted": converted.astype(int)}


def ramp_up(rng):
    day = rng.integers(4, size=3000)
    variant = np.where(rng.random(3000) < np.array([0.05, 0.2, 0.5, 0.8])[day], "B", "A")
    converted = rng.random(3000) < np.array([0.05, 0.1, 0.2, 0.4])[day]
    return {
        "date": [f"2026-01-0{d + 1}" for d in day],
        "variant": variant,
        "converted": converted.astype(int),
    }


def sparse_revenue(rng):
    revenue = np.where(rng.random(6000) < 0.02, rng.lognormal(3, 1, 6000).round(2), 0)
    return {"variant": np.where(rng.random(6000) < 0.05, "B", "A"), "revenue": revenue}


def fixed_price(rng):
    log = sparse_revenue(rng)
    return log | {"revenue": 20 * (log["revenue"] > 0)}


@pytest.mark.parametrize(
    ("test", "keys"),
    [
        (repeat_users, {}),
        (repeat_users, {"unit": "user_id"}),
        (ramp_up, {}),
        (ramp_up, {"by": "date"}),
        (sparse_revenue, {}),
        (fixed_price, {}),
    ],
)
@pytest.mark.parametrize("seeds", [range(20), pytest.param(SEEDS, marks=pytest.mark.slow)])
def test_equal_arms_are_seldom_decided_or_called_significant(test, keys, seeds):
    verdicts = [of_columns(test(np.random.default_rng(seed)), **keys) for seed in seeds]
    assert np.mean([verdict.decided for verdict in verdicts]) <= DELTA
    significant = sum((verdict.p_value or 1) < DELTA for verdict in verdicts)
    assert significant <= stats.binom.ppf(0.99, len(seeds), DELTA)


def clean_log(rng):
    rows, share = int(rng.choice([300, 3000])), rng.choice([0.5, 0.5, 0.1])
    day, device, is_new = (
        rng.integers(14, size=rows),
        rng.integers(3, size=rows),
        rng.random(rows) < share,
    )
    converted = (
        rng.random(rows) < 0.04 + 0.005 * day + 0.05 * device + rng.choice([0, 0.04]) * is_new
    )
    columns = {"user_id": rng.permutation(rows), "date": [f"2026-01-{d + 1:02}" for d in day]}
    columns |= {
        "device": np.array(["phone", "desk", "tablet"])[device],
        "variant": np.where(is_new, "B", "A"),
    }
    columns["country"] = [f"c{number}" for number in rng.zipf(1.5, rows) % 150]
    if rng.random() < 0.5:
        return columns | {"revenue": (converted * rng.lognormal(3, 1, rows)).round(2)}
    return columns | {"converted": converted.astype(int)}


def clean_counts(rng):
    day, device, arm = np.indices((14, 2, 2)).reshape(3, -1)
    visitors = rng.poisson(np.repeat(rng.integers(200, 2000, 28), 2))
    conversions = rng.binomial(visitors, 0.03 + 0.002 * day + 0.03 * device + 0.004 * arm)
    columns = {
        "day": day,
        "device": np.array(["x", "y"])[device],
        "variant": np.array(["A", "B"])[arm],
    }
    return columns | {"visitors": visitors, "conversions": conversions}


@pytest.mark.parametrize("test", [clean_log, clean_counts])
@pytest.mark.parametrize("seeds", [range(20), pytest.param(range(500), marks=pytest.mark.slow)])
def test_clean_tests_are_seldom_doubted(test, seeds):
    doubts = [of_columns(test(np.random.default_rng(seed))).doubts for seed in seeds]
    assert np.mean([bool(found) for found in doubts]) < 0.02


@pytest.mark.parametrize(
    ("name", "first", "second"), [("is_mobile", 0, 1), ("store", 101, 102), ("build", 7, 8)]
)
def test_a_trait_that_is_written_as_a_number_is_checked(name, first, second):
    log = log_of(*RAMP)
    log[name] = [first if date.endswith("1") else second for date in log.pop("date")]
    assert doubted(of_columns(log), f"by={name}")


def test_seconds_since_1970_are_checked_in_stretches():
    log = log_of(*RAMP)
    seconds = np.random.default_rng(0).integers(86_400, size=len(log["date"]))
    log["ts"] = 1_700_000_000 + 86_400 * np.array([int(d[-1]) for d in log.pop("date")]) + seconds
    assert doubted(of_columns(log), "by=ts")
    assert of_columns(log, by=["ts"]).leader == "B"


def test_a_long_number_that_repeats_is_an_id():
    user = np.arange(60).repeat(60)
    log = {"phone": 447_000_000_000 + user, "arm": user % 2, "converted": (user % 3 == 0) * 1}
    assert doubted(of_columns(log), "unit=phone")


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"revenue": [-999, 3, 0, 7] * 200}, "-999"),
        (
            {"converted": [0, 0, 0, 1] * 200, "metric": ["sale", "sale", "bug", "bug"] * 200},
            "metric",
        ),
        ({"revenue": np.arange(800) % 7 + [0, 50] * 400, "day": np.arange(800) // 2}, "totals"),
    ],
)
def test_rewards_that_may_mean_something_else_are_doubted(columns, words):
    assert doubted(of_columns({"variant": ["A", "B"] * 400} | columns), words)


def test_running_totals_rise_for_every_arm_alike():
    ramp = {"week": [1, 1, 2, 2], "variant": ["A", "B"] * 2, "visitors": [9000, 1000, 5000, 5000]}
    ramp["conversions"] = [900, 110, 200, 220]
    assert of_columns(ramp, by=["week"]).leader == "B"
    with pytest.raises(InputError, match="not running totals"):
        of_columns(ramp, totals="running")


def test_running_totals_with_a_correction_are_asked_about():
    visitors = np.arange(1, 15).repeat(2) * 1000
    conversions = visitors // 10
    conversions[10] = conversions[8] - 1
    counts = {"day": visitors // 1000, "variant": ["A", "B"] * 14, "visitors": visitors}
    with pytest.raises(Ambiguous, match="running totals"):
        of_columns(counts | {"conversions": conversions})


def test_a_code_of_1_and_2_does_not_tell_which_is_better():
    verdict = of_columns({"variant": ["A", "B"] * 400, "converted": [1, 2, 2, 2] * 200})
    assert verdict.better is None and not verdict.decided
