"""What the screens show, and refuse, on a contextual problem."""

import numpy as np
import pytest

from bandit_tui.experiments.compare.inspection import Inspection
from bandit_tui.render.terminal.text import cells
from bandit_tui.views.compare.plane import chosen_arms, maps_of
from bandit_tui.views.compare.regions import NO_ARM, region_map
from tests.helpers import User, agents, experiment

PLANE = "-p linear:arms=4,features=2 --runs 5 --steps 40"


def replay(options):
    whole = experiment(options)
    kind = Inspection(**whole.kind.values(), run=2)
    task = kind.task(whole.problem, [whole.entries[0].agent], 0, ())
    while task.progress < 1:
        task.advance()
    (log,) = task.take().values()
    return whole.problem, log.pulls


@pytest.mark.parametrize("agent", ["lin-ucb:alpha=2", "lin-thompson", "lin-greedy:epsilon=0"])
@pytest.mark.parametrize("delay", [0, 3])
def test_a_map_agrees_with_the_choice_made_and_with_ridge_regression(agent, delay):
    _, pulls = replay(f"{PLANE} -a {agent} --delay {delay}")
    mapped = [chosen_arms(pull, pull.context[:, None])[0] for pull in pulls]
    assert all(arm in (pull.arm, NO_ARM) for arm, pull in zip(mapped, pulls, strict=True))
    assert NO_ARM not in mapped[30:]
    last = pulls[-1]
    assert last.weights @ last.context == pytest.approx(last.means)
    for arm in range(4):
        own = [pull for pull in pulls[: -1 - delay] if pull.arm == arm]
        x = np.array([pull.context for pull in own]).reshape(-1, 2)
        inverse = np.linalg.inv(np.eye(2) + x.T @ x)
        weights = inverse @ x.T @ [pull.reward for pull in own]
        assert last.belief.estimates[arm] == pytest.approx(weights @ last.context)
        assert last.belief.widths[arm] ** 2 == pytest.approx(last.context @ inverse @ last.context)


def test_the_first_feature_runs_right_and_the_second_up():
    problem, pulls = replay(f"{PLANE} -a lin-ucb")
    weights = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])
    maps = maps_of(problem, pulls[0]._replace(weights=weights, context=np.array([1.5, 3])), 2, 2)
    assert maps.best.tolist() == [[1, 0], [2, 3]] and maps.here == (0, 0.75)
    assert (maps.chosen == NO_ARM).all()


def test_regions_differ_without_colour_and_wide_names_keep_the_lines_even():
    arms = np.repeat([[0] * 10 + [1] * 10], 6, axis=0)
    lines = region_map(arms, (2, 19), ["林檎", "pear"], "terminal")
    texts = ["".join(span.text for span in line) for line in lines]
    assert texts[0] == "█" * 10 + "░" * 10 and texts[2].endswith("◉")
    assert "林檎" in texts[1] and "pear" in texts[1] and {cells(line) for line in lines} == {20}


@pytest.mark.parametrize("size", [(120, 36), (80, 24)])
def test_inspect_shows_the_context_and_says_who_ignores_it(size):
    user = User(f"{PLANE} -a lin-ucb -a thompson", size).press("i", "G")
    assert user.text.count("◉") == 3 and "plus bonus" in user.text and "ignores" not in user.text
    assert "Context, which it ignores" in user.press("down").text


def test_many_features_have_no_map():
    text = User("-p linear:features=30 -a lin-thompson --runs 2 --steps 9").press("i", "G").text
    assert "◉" not in text and "its width" in text and " more" in text


def test_nothing_claims_one_best_arm():
    user = User(f"{PLANE} -a lin-ucb")
    assert (
        "change with each step's context" in user.press("v").text
        and not user.state.tab.display.arms
    )
    assert "The game shows no contexts" in user.press("p").text and not user.state.tab.parked
    text = user.press("G", "m", "m").text
    assert "run by run" in text and "wrong" not in text and "ends on" not in text
    assert "no bias is given" in user.press("m").text and "rank" not in user.text
    assert agents(f"{PLANE} -a ucb")[0]["ends_wrong"] is None


def test_a_files_map_shows_its_rows_labels_and_names_its_features(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("age,height,label\n" + "1,7,a\n5,7,b\n1,2,c\n5,2,c\n5,2,c\n1,2,c\n" * 3)
    options = f"-p classes:path={path} -a lin-ucb --runs 3 --steps 20"
    problem, pulls = replay(options)
    best = maps_of(problem, pulls[-1], 2, 4).best
    assert best.tolist() == [[NO_ARM, 0, 1, NO_ARM], [NO_ARM, 2, 2, NO_ARM]]
    assert "age →  height ↑" in User(options).press("i", "G").text


def test_the_usual_agents_on_a_context_include_one_that_reads_it():
    assert [entry.agent.name for entry in experiment(PLANE).entries] == ["lin-ucb", "ucb"]


def test_a_file_is_named_without_its_folders():
    label = experiment("right-label").problem_label
    assert label == "classes path=fruit-generated.csv label=fruit"


def test_notes_that_are_cut_short_can_be_read_whole(tmp_path):
    path = tmp_path / "shop.csv"
    path.write_text("id,age,town,same,label\n1,10,a,1,yes\n2,30,b,1,no\n3,,c,1,no\n")
    user = User(f"-p classes:path={path} --runs 2 --steps 5", size=(80, 24))
    assert "f shows all" in user.text and "as constant" not in user.text
    user.press("f")
    assert "Left out as constant: same." in user.text
