"""Reward tables in the shapes that people have: counts, logs and a column per arm."""

import re
from pathlib import Path

import numpy as np
import pytest

from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.data.rewards import table_from_columns
from bandit_tui.data.sheet import reporting
from bandit_tui.errors import Ambiguous, InputError
from bandit_tui.files.data import attach
from bandit_tui.work.pools import Processes
from bandit_tui.work.worker import pack_call
from tests.helpers import agents

SUMMARY = "variant,visitors,conversions\nA,10000,200\nB,9000,270\n"
TWO_ARMS = {"A": (10000, 0.02), "B": (9000, 0.03)}
RISING = "time,a_clicks,b_clicks,a_views,b_views\nMon,10,14,100,98\nTue,22,27,210,205\n"


def table(text, encoding="utf-8", **params):
    Path("t.csv").write_bytes(text.encode(encoding))
    return attach(RewardTable(path="t.csv", **params))


def arms(problem):
    figures = zip(problem.counts.tolist(), problem.means.round(6).tolist(), strict=True)
    return dict(zip(problem.names(), figures, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        SUMMARY,
        SUMMARY + "Total,19000,470\n",
        'Group,Unique Users,Orders,Rate\nA,"10,000",200,2%\nB,"9,000",270,3%\n',
        "design;impressions;clicks\nA;10.000;200\nB;9.000;270\n",
        "day,arm,n,successes\n1,A,6000,90\n1,B,5000,120\n1,Total,11000,210\n"
        "2,A,4000,110\n2,B,4000,150\n",
        "day,A_clicks,B_clicks,A_views,B_views\n1,90,120,6000,5000\n2,110,150,4000,4000\n",
        "Visitors (A),Conversions (A),Visitors (B),Conversions (B)\n10000,200,9000,270\n",
    ],
)
def test_counts(text):
    problem = table(text)
    assert arms(problem) == TWO_ARMS and problem.reading.words.startswith("counts")
    assert problem.variances[0] == pytest.approx(np.var([1] * 200 + [0] * 9800, ddof=1))


def test_columns_of_counts_can_be_named():
    named = {"trials": "saw", "successes": "paid"}
    assert arms(table("page,saw,paid\nA,10000,200\nB,9000,270\n", **named)) == TWO_ARMS
    assert arms(table("saw_A,saw_B,paid_A,paid_B\n10000,9000,200,270\n", **named)) == TWO_ARMS
    assert arms(table(SUMMARY, arm="variant", reward="conversions")) == TWO_ARMS


def test_billions_of_visitors_are_simulated():
    problem = table("arm,trials,successes\nA,4000000000,1000000000\nB,4000000000,3000000000\n")
    luck = np.array([0.7499999999, 0.75, 0.2499999999, 0.25])
    assert problem.pay(np.array([0, 0, 1, 1]), luck, luck).tolist() == [0, 1, 0, 1]
    (found,) = agents("-a epsilon-greedy:epsilon=1 -p table:path=t.csv --runs 200 --steps 50")
    assert found["reward"]["mean"] == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        (
            "participant_id\ttrial\tchoice\toutcome\n7\t1\t2\t1\n7\t2\t1\t-1\n7\t3\t2\t0\n",
            {"1": (1, -1), "2": (2, 0.5)},
            "",
        ),
        (
            "campaign;day;sales\nold;1;\nold;2;10\nold;3;12\nnew;1;15\nnew;2;13\n",
            {"old": (2, 11), "new": (2, 14)},
            "row 2 has no sales",
        ),
        (
            "group,page,seconds,converted\nc,old,30,0\nt,new,41,1\nc,old,25,1\n",
            {"c": (2, 0.5), "t": (1, 1)},
            "left out: seconds",
        ),
        (
            ",tree,net\nbirds,0.61,0.70\ncars,0.80,0.83\nfish,0.55,0.60\nAverage_Rank,2,1\n",
            {"tree": (3, 0.653333), "net": (3, 0.71)},
            "row 5 is a summary",
        ),
        (
            "arm,reward\n" + "control,1\n" * 3 + "contrl,90\n",
            {"control": (3, 1), "contrl": (1, 90)},
            "single row, row 5, and may be a slip for 'control'",
        ),
        ("arm,reward\nknn,1\nmedian,2\nmedian,4\n", {"knn": (1, 1), "median": (2, 3)}, ""),
        ("arm,reward\nCafé,1\nCafe\u0301,0\n", {"Café": (2, 0.5)}, ""),
        ("control,treatment\n0,1\n1,1\n", {"control": (2, 0.5), "treatment": (2, 1)}, ""),
    ],
)
def test_logs_and_columns(text, expected, note):
    problem = table(text)
    assert arms(problem) == expected and note in " ".join(problem.reading.notes)


@pytest.mark.parametrize(
    ("text", "shown", "first"),
    [
        (RISING, "go 100, 210", {"a": (210, 0.104762), "b": (205, 0.131707)}),
        ("variant,visitors,paid\nA,10000,200\nB,9000,270\n", "paid (200, 270)", TWO_ARMS),
        (
            "city,colour,spent\nRome,red,1.5\nOslo,red,2.5\nRome,blue,3.5\n",
            "colour (red, blue)",
            {"Rome": (2, 2.5), "Oslo": (1, 2.5)},
        ),
        (
            "variant,converted,revenue\nA,1,5\nA,0,0\nB,1,7\n",
            "Which column is the reward?",
            {"A": (2, 0.5), "B": (1, 1)},
        ),
        (
            "machine,payoff\n1,5\n2,7\n1,6\n",
            "machine (1, 2)",
            {"1": (2, 5.5), "2": (1, 7)},
        ),
    ],
)
def test_two_readings_are_a_question_that_its_guess_settles(text, shown, first):
    with pytest.raises(Ambiguous, match=re.escape(shown)) as asked:
        table(text)
    assert arms(table(text, **asked.value.guess)) == first


@pytest.mark.parametrize(
    ("text", "encoding", "message"),
    [
        (SUMMARY + "C,10,11\n", "utf-8", "row 4, column 3 (conversions): it is more than"),
        (SUMMARY + "C,10,-1\n", "utf-8", "row 4, column 3 (conversions): a count must be"),
        (SUMMARY + "C,,1\n", "utf-8", "row 4, column 2 (visitors): it is empty"),
        (",A,B\nvisitors,100,90\nconversions,2,3\n", "utf-8", "a row for each arm"),
        ("a_views,a_clicks,b_views,b_clicks,c_views\n9,1,9,2,9\n", "utf-8", "'c' has no column"),
        (",x,y\nbirds,61.2(1.0),70.4(2.1)\nrank,2,1\n", "utf-8", "column 2 (x): '61.2(1.0)'"),
        ("a,b\n(s),(ms)\n1,2\n", "utf-8", "row 2 holds units"),
        ("červená,modrá\n1,0\n0,1\n", "cp1250", "save it as UTF-8"),
        ("arm,reward\nŁódź,1\nKraków,0\n", "cp1250", "save it as UTF-8"),
        ("对照组,实验组\n1,0\n0,1\n", "gbk", "save it as UTF-8"),
        ("контроль,тест\n1,0\n0,1\n", "cp1251", "save it as UTF-8"),
    ],
)
def test_what_cannot_be_read_right_is_refused(text, encoding, message):
    with pytest.raises(InputError, match=re.escape(message)):
        table(text, encoding)


def test_columns_in_memory_follow_the_same_rules():
    counts = {"variant": ["A", "B"], "visitors": np.array([10000, 9000]), "orders": [200.0, 270.0]}
    assert arms(table_from_columns(counts)) == TWO_ARMS
    gaps = {"a": [1.234, None], "b": np.array([np.nan, 2], np.float32)}
    assert arms(table_from_columns(gaps)) == {"a": (1, 1.234), "b": (1, 2)}


def test_a_long_log_is_read_with_progress_and_sent_to_a_worker_once():
    rewards = np.random.default_rng(0).normal(size=(70_000, 2))
    text = "arm,reward\n" + "".join(f"A,{a}\nB,{b}\n" for a, b in rewards.tolist())
    shares = []
    with reporting(shares.append):
        problem = table(text)
    assert shares == sorted(shares) and len(shares) > 5 and shares[-1] == 1
    assert problem.means == pytest.approx(rewards.mean(axis=0))
    assert problem.variances == pytest.approx(rewards.var(axis=0, ddof=1))

    held = {}
    first, second = pack_call(problem, held), pack_call(problem, held)
    assert len(first.new) == 2 and not second.new and len(second.payload) < 10_000
    pool = Processes(1)
    try:
        for _ in range(2):
            total, back = pool.submit(lambda p: (p.rows.values.sum(), p), problem).result(30)
            assert total == pytest.approx(rewards.sum()) and back.rows.values is problem.rows.values
    finally:
        pool.close()
