import json

import pytest

import bandit_tui
from bandit_tui.errors import InputError
from bandit_tui.experiments import catalog, serialize
from bandit_tui.files.course import FOLDER, chapters, lessons
from bandit_tui.files.experiments import load, notes
from tests.helpers import User, result

# The post's claims that its own experiments do not bear out. Every other claim holds.
REFUTED = {"try-each": "Greedy earns more than ε-greedy 0.01.", "noisy": "Greedy earns the most."}
# At these sizes a claim may be too close to call. The slow tests run the full sizes.
SMALLER = {
    "parameter-study": "--runs 100",
    "drift": "--runs 100 --steps 2000",
    "drift-study": "--runs 20 --steps 400",
    "study-in-time": "--runs 100",
    "try-each": "--runs 3000",
    "commit-gap": "--runs 20 --steps 300",
    "lai-robbins": "--steps 1500",
    "gittins": "--runs 200",
    "daily-batches": "--runs 20",
    "best-arm": "--runs 10",
    "median-elimination": "--runs 2 --epsilon 0.4",
    "classifiers": "--runs 5",
    "mdp-bandit": "--runs 2",
    "sparse-tree": "--runs 2",
    "r-max": "--runs 2",
    "e3": "--runs 2",
    "intervals": "--runs 2",
    "generative-vs-online": "--runs 2",
    "many-states": "--runs 1",
    "factored": "--runs 2",
    "metric": "--runs 1",
    "far-bank": "--runs 20 --budget 2000",
    "cliff": "--runs 10 --budget 2000",
    "maze": "--runs 20 --budget 1000",
    "deep-sea": "--runs 5 --budget 600",
    "bayesian": "--runs 5 --budget 600",
    "psrl": "--runs 5 --budget 1000",
    "mbie-river": "--runs 10 --budget 1000",
    "mbie-six-arms": "--runs 10 --budget 1000",
}


def words(text):
    return " ".join(text.split())


def check_verdicts(name, user, claims, text, smaller):
    # Inspect shows no claims.
    if user.state.tab.parked:
        return
    for claim in claims:
        allowed = ["Does not hold" if REFUTED.get(name) == claim.text else "Holds"]
        if smaller:
            allowed.append("Too close to call")
        assert any(f"{verdict}: {claim.text}" in text for verdict in allowed), text


def play_and_follow(name, smaller):
    user = User(f"{name} {smaller}", (80, 24))
    # The smaller lesson stands in for the real one, so its options are not to count as edits.
    user.state.tab.progress.written_for.clear()
    lesson = user.experiment
    assert lesson.notes.title and lesson.notes.source and lesson.plan.caption
    if lesson.notes.question:
        results = " ".join("".join(span.text for span in line) for line in user.lines)
        assert lesson.notes.question in words(results.replace("│", ""))
        user.press("space")

    text = words(user.press("G").text)
    assert f"Try: {lesson.notes.exercise}" in user.text
    assert lesson.notes.caption in text
    check_verdicts(name, user, lesson.claims, text, smaller)

    text = words(user.follow_try_line().text)
    assert f"What you see now: {lesson.plan.caption}" in text
    assert lesson.notes.caption not in text
    claims = lesson.as_tried().claims
    check_verdicts(name, user, claims, text, smaller)
    assert not any(claim.text in text for claim in lesson.claims if claim not in claims)


@pytest.mark.parametrize("name", lessons())
def test_a_lesson_reads_whole_at_80x24_and_is_true_before_and_after_its_exercise(name):
    play_and_follow(name, SMALLER.get(name, ""))


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALLER)
def test_a_lesson_at_full_size(name):
    play_and_follow(name, "")


def test_every_lesson_is_in_one_chapter():
    listed = [name for chapter in chapters().values() for name in chapter.lessons]
    assert sorted(listed) == sorted(path.stem for path in FOLDER.glob("*.toml"))
    assert listed[0] == "testbed" and not set(chapters()) & set(listed)


def test_a_chapter_is_listed_and_runs_as_a_deck(cli):
    assert "Lessons in mdp-planning: " in cli("list lessons")[1]
    slides = json.loads(cli("run mdp-planning --runs 1 --json")[1])["slides"]
    titles = [notes(name).title for name in chapters()["mdp-planning"].lessons]
    assert [slide["experiment"]["title"] for slide in slides] == titles


def test_the_counts_in_the_caption_on_the_sparse_tree():
    counts = [agent["samples"]["mean"] for agent in result("sparse-tree --runs 1")["agents"]]
    assert counts == [sum((2 * width) ** depth for depth in range(1, 6)) for width in (2, 4)]
    assert all(f"{count:,.0f}" in load("sparse-tree").plan.caption for count in counts)


@pytest.mark.slow
def test_each_optimum_of_the_drift_study_is_inside_its_grid():
    scores = [agent["reward"]["mean"] for agent in result("drift-study")["agents"]]
    points = load("drift-study").points
    for entry in {point.entry for point in points}:
        own = [score for score, point in zip(scores, points, strict=True) if point.entry == entry]
        assert max(own) > max(own[0], own[-1])


def test_lessons_cover_every_mdp_learner_of_note_and_have_distinct_titles():
    used = {entry.agent.name for name in lessons() for entry in load(name).entries}
    assert used >= set(catalog.members(catalog.KINDS["mdp"].agent_type)) - {"ucb-q"}
    assert len({notes(name).title for name in lessons()}) == len(lessons())


def test_every_mdp_lesson_but_a_sweep_audits_a_hundred_runs():
    kinds = [lesson.kind for lesson in map(load, lessons()) if not lesson.axes]
    assert min(kind.runs for kind in kinds if kind.name == "mdp") >= 100


def test_the_counts_in_the_caption_on_policy_iteration():
    policies, sweeps = (agent["sweeps"] for agent in result("policy-iteration")["agents"])
    assert policies == 5 and 200 <= sweeps < 1000


def test_the_picker_previews_and_the_next_key_moves_on():
    user = User().press("o", *"hidden")
    assert f"Predict first: {load('hidden-parameter').notes.question}"[:60] in user.text
    assert user.press("enter", "n").experiment == load("initial-high")


def test_a_verdict_follows_the_run_on_screen():
    user = User("testbed --runs 500").press("G")
    assert "Holds: " in user.text
    assert "Not after your edits: " in user.set("initial", "2").text
    assert "Too close to call: " in user.set("runs", "30").text
    assert not user.press("d").experiment.claims


def test_the_result_holds_the_verdict_and_its_evidence(cli):
    found = json.loads(cli("run ucb --json --runs 300")[1])
    first, second = (agent["reward"]["mean"] for agent in found["agents"])
    assert found["claims"][0]["difference"] == pytest.approx(first - second, abs=1e-6)
    assert not result("ucb -a ucb --runs 3")["claims"]


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ({"than": [3]}, "claim 1: it names agent 3, of 2"),
        ({"than": [2], "measure": "samples"}, "measure must be reward"),
        ({"explains": "c"}, "no grid"),
        ({}, "either than"),
    ],
)
def test_bad_claims(claim, message):
    with pytest.raises(InputError, match=message):
        serialize.from_table({"agents": ["ucb", "greedy"], "claims": [{"text": "x"} | claim]})


@pytest.mark.parametrize("kind", ["compare", "sweep"])
def test_a_claim_is_judged_at_its_own_step(kind):
    claim = {"text": "x", "than": [2], "measure": "regret", "direction": "below", "at": 333}
    rivals = {"agents": ["ucb", "greedy"], "runs": 200}
    found = bandit_tui.run(rivals, kind=kind, claims=[claim])
    first, second = (agent.regret.mean for agent in bandit_tui.run(rivals, steps=333).agents)
    assert found.claims[0]["difference"] == pytest.approx(first - second)
    assert len(found[0].curves["step"]) == (200 if kind == "sweep" else 1000)
