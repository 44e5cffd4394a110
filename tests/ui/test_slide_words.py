"""A slide's view, question, Try line and words."""

import re

import pytest

from bandit_tui.errors import InputError
from bandit_tui.experiments.changes import OwnedKey, beyond_the_exercise
from bandit_tui.experiments.film import film_job
from bandit_tui.experiments.lesson import ACTION_NAMES
from bandit_tui.experiments.serialize import from_table, to_table
from bandit_tui.files import home
from bandit_tui.files.experiments import load, parse
from bandit_tui.files.home import Recent
from bandit_tui.present.showing import saved_screen
from bandit_tui.ui.actions import ACTIONS
from bandit_tui.ui.slide_words import for_saving, words_of
from tests.helpers import User, app_state

SLIDE = """
title = "Exploring wins"
caption = "Greedy gets stuck."
exercise = "Set greedy's initial to 5, then press m."
runs = 200
steps = 100
problem = {type = "gaussian", means = [1, 2, 3], noise = 0.1}
agents = [{type = "greedy"}, {type = "epsilon-greedy", epsilon = 0.3}]
claims = [{text = "Greedy earns less.", direction = "below", than = [2]}]
"""
TRY = """
[try]
steps = [{set = "initial", agent = 1, to = 5}, {action = "metric"}]
caption = "Optimism frees it."
drops = [1]
claims = [{text = "Greedy earns more.", than = [2]}]
"""


@pytest.fixture
def slide(tmp_path):
    def write(more=""):
        path = tmp_path / "slide.toml"
        path.write_text(SLIDE + more)
        return str(path)

    return write


def test_the_view_is_saved_by_name_and_comes_back(slide, tmp_path):
    user = User(slide(), keep=True)
    before = user.experiment
    user.press("m", "z", "down", "]", "X", ">", ">")
    assert user.experiment is before and "edited" not in user.text
    saved = tmp_path / "saved.toml"
    user.press("w").send(*str(saved), "enter")
    view = {"chart": "regret", "zoom": "top", "agent": 2, "speed": 2, "log": True, "playhead": 0.1}
    assert parse(saved.read_bytes())["view"] == view
    assert home.resume().experiments[-1].view.changed() == view
    assert User(str(saved)).lines == user.lines
    assert load(str(saved)).points == before.points


@pytest.mark.parametrize("keys", [("i", "m", "z"), ("v",)])
def test_inspect_and_the_arms_come_back(keys):
    user = User("-a greedy -a ucb --runs 20 --steps 50").press(*keys, ">")
    table, lines = to_table(user.state.tab.captured()), user.lines
    user.state.open(from_table(table))
    assert user.settle().lines == lines


def test_run_and_figures_follow_the_view(slide, cli, tmp_path):
    on_regret = slide('view = {chart = "regret"}')
    assert "Average reward" not in cli(f"run {on_regret}")[1]
    assert "Average reward" in cli(f"run {slide()}")[1]
    path = tmp_path / "pac.toml"
    path.write_text('agents = ["naive"]\nruns = 5\nepsilon = 0.5\nview = {run = 3}')
    assert "run 3 of 5" in cli(f"run {path}")[1]
    pac = load(str(path))
    assert list(saved_screen(pac).extra) == [film_job(pac.points[0].job, 2)]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('view = {chart = "regert"}', "view: .*regert.*regret"),
        ("view = {zom = 1}", "view: .*zom.*zoom"),
        ("view = {agent = 3}", "view: agent is 3"),
        ("view = {speed = 3}", "view: speed must be one of"),
        ("view = 3", "view: expected a table"),
        ("try = {steps = [{set = 'step', to = 5}]}", "try: step 1: .*steps"),
        ("try = {steps = [{set = 'steps', to = -5}]}", "try: step 1: steps must be"),
        ("try = {steps = [{select = 1}], drops = [2]}", "try: drops names claim 2"),
    ],
)
def test_a_bad_key_or_value_is_named(slide, text, named):
    with pytest.raises(InputError, match=named):
        load(slide(text))


def test_a_question_holds_back_every_answer_until_it_has_played(slide):
    user = User(slide('question = "Who earns most?"'), (80, 24))
    answers = ("Exploring wins", "gets stuck", "earns less", "Try:")
    user.state.tick(10)
    assert "Who earns most?" in user.text and "Average reward" not in user.text
    user.press(" ").state.tick(3)
    text = user.text
    assert "Average reward" in text and "Who earns most?" in text
    assert not any(answer in text for answer in answers)
    user.state.tick(4)
    text = user.text
    assert all(answer in text for answer in answers)


def test_presenting_hides_the_panes_and_names_what_the_arrows_change(slide):
    text = User(slide(), (80, 24)).press("P", "down", "right").text
    assert "Agents" not in text and "epsilon = 0.5" in text


def test_a_try_line_stays_until_it_is_done_and_then_its_words_take_over(slide):
    user = User(slide(TRY), (80, 24))
    assert from_table(to_table(user.experiment)) == user.experiment
    text = user.press("G", "down").text
    assert "Try: Set" in text and "Holds: Greedy earns less." in text and "gets stuck" in text
    text = user.follow_try_line().text
    assert "What you see now: Optimism frees it." in text and "Holds: Greedy earns more." in text
    assert "Try:" not in text and "earns less" not in text
    text = user.set("noise", "0.2").text
    assert "Before your edits: Greedy gets stuck." in text and "Optimism" not in text
    assert "Try: Set" in user.press("u", "u").text


def test_an_edit_does_not_make_the_source_wrong(slide):
    user = User(slide(), (80, 24)).press("G")
    assert "Before your edits" not in user.set("runs", "300").text
    text = user.set("initial", "5").text
    assert "Not after your edits: Greedy earns less." in text and "✗" not in text
    assert "Before your edits: Greedy gets stuck." in text and "Try: Set" in text


def test_words_and_claims_are_edited_in_the_app_and_undone(slide):
    user = User(slide()).set("initial", "5")
    before = user.experiment
    user.send("E", "down", "down", "enter", *"One", "ctrl+n", *"Two", "enter")
    assert user.experiment.notes.caption == "One\nTwo"
    user.send(*["down"] * 4, "enter", "enter", "enter", "down", "enter", "enter", "enter")
    text = user.press("escape", "G").text
    assert "Does not hold: greedy initial=5 earns less than ε-greedy 0.3." in text
    assert "Before your edits" not in text
    user.send("E", *["down"] * 5, "enter", "up", "enter", "escape")
    assert [claim.text[:6] for claim in user.experiment.claims] == ["greedy"]
    assert user.press("u", "u", "u").experiment == before


def test_an_edited_lesson_is_saved_with_the_words_that_are_on_screen():
    user = User("testbed --runs 20")
    assert for_saving(user.state.tab).claims == user.experiment.claims
    saved = for_saving(user.set("noise", "3").state.tab)
    assert saved.notes.caption.startswith("The lesson, before it was edited: ")
    assert saved.claims == user.experiment.claims and not saved.notes.source


def test_typing_filters_the_list_of_words(slide):
    user = User(slide()).send("E", *"caption", "enter", *"Mine", "enter")
    assert (user.experiment.notes.title, user.experiment.notes.caption) == (
        "Exploring wins",
        "Mine",
    )


def test_lists_do_not_answer_a_question():
    user, notes = User("hidden-runs --runs 10 --steps 10"), load("hidden-runs").notes
    for key in "To":
        listed = " ".join(
            f"{c.label} {c.detail} {c.preview}" for c in user.send(key).state.dialog.choices
        )
        assert notes.question in listed
        assert notes.title not in listed and notes.caption not in listed
        user.send("escape")


@pytest.mark.parametrize(("options", "edited"), [("--steps 50", True), ("--runs 50", False)])
def test_options_count_as_edits_to_a_lesson(options, edited):
    words = words_of(app_state(f"testbed {options}").tab)
    assert (words.outdated, bool(words.edited_claims)) == (edited, edited)


def test_a_refitted_setting_is_not_the_users_edit():
    plan = {"steps": [{"set": "problem.size", "to": 12}]}
    before = from_table({"problem": "deep-sea:size=4", "agents": ["q-learning"], "try": plan})
    after = before.with_parameter("problem", "size", 12)
    assert after.kind.values() != before.kind.values()
    assert not beyond_the_exercise(before, after)
    edited = after.with_parameter("settings", "horizon", 7)
    assert beyond_the_exercise(before, edited) == {OwnedKey("settings", "horizon")}


def test_a_try_step_names_one_of_the_apps_actions(slide):
    assert sorted(ACTIONS) == ACTION_NAMES
    with pytest.raises(InputError, match=r"step 2.*metrc.*metric"):
        load(slide(TRY.replace('"metric"', '"metrc"')))


def test_sparse_samplings_tree_counts_its_nodes(cli):
    screen = str(cli("run -p chain -a sparse-sampling:width=2 --horizon 3 --runs 1"))
    counts = re.findall(r"depth \d\D+(\d+)", screen)
    assert counts == ["1", "4", "16", "64"]
    assert "after 84 samples" in screen


def test_a_planners_limit_is_told_from_its_estimate():
    user = User("-p chain -a value-iteration")
    user.state.tab.playback.seek(4 / 20)
    screen = "".join(span.text for line in user.lines for span in line)
    assert "V*(0) ≥ 0.032 for sure; estimated at 0.160" in screen


def test_a_recent_experiment_names_its_problems_list(tmp_path):
    table = {"problem": "bernoulli:gap=[0.1,0.2]", "agents": ["greedy"]}
    assert Recent(tmp_path, 0, table).summary == "greedy on bernoulli gap=[0.1, 0.2]"
