"""Decks as files, and `run` on them."""

import csv
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import bandit_tui
from bandit_tui.components import REGISTRY
from bandit_tui.decks import reading, saving
from bandit_tui.decks.model import Deck
from bandit_tui.decks.revising import revised
from bandit_tui.errors import InputError
from bandit_tui.files import experiments

SMALL = 'agents = ["ucb"]\nruns = 4\nsteps = 10\n'
MARKING = """
problem = "bernoulli:means=[0.1,0.9]"
agents = ["pupil", "epsilon-greedy:epsilon=0.5"]
steps = 100
runs = 100
[[claims]]
text = "It has less regret."
measure = "regret"
direction = "below"
than = [2]
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def titled(name, title):
    write(name, f'title = "{title}"\n{SMALL}')


def titles(deck):
    return [slide.title for slide in deck.slides]


def test_a_folder_is_in_natural_order_unless_a_deck_in_it_decides():
    for name in ("10-c", "2-b", "1-a"):
        titled(f"talk/{name}.toml", name)
    assert titles(reading.load(["talk"])) == ["1-a", "2-b", "10-c"]
    write("talk/order.toml", 'slides = ["10-c.toml", "1-a.toml"]')
    assert titles(reading.load(["talk"])) == ["10-c", "1-a"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('slides = ["other.toml"]', "includes itself"),
        ('slides = ["."]', None),
        (f"slides = {['ucb'] * 201}", "limit of 200"),
        ("slides = []", "at least one"),
        ("slides = [1]", "slide 1 must be"),
        ('slides = ["ucb"', "not valid TOML"),
    ],
)
def test_bad_decks_are_refused(text, cause):
    write("deck.toml", text)
    if cause:
        write("other.toml", 'slides = ["deck.toml"]')
    with pytest.raises(InputError, match=cause or "includes itself"):
        reading.load(["deck.toml"])


def test_a_setting_applies_to_the_slides_that_have_it():
    first, second = reading.load(["ucb", "best-arm"], {"steps": "7", "runs": "3"}).slides
    assert (first.experiment.kind.steps, second.experiment.kind.runs) == (7, 3)
    with pytest.raises(InputError, match="no slide"):
        reading.load(["ucb", "testbed"], {"delta": "0.1"})


def test_a_saved_deck_plays_elsewhere_and_overwrites_nothing():
    write("data/arms.csv", "a,b\n0.5,1.5\n0.25,2.5\n")
    write("talk/arms.csv", "precious")
    own = experiments.load(None, {"agents": ["ucb"], "problem": "table:path=data/arms.csv"})
    deck = Deck("Talk", (*reading.load(["ucb", "gone.toml"]).slides, reading.slide_of(own)))
    saving.save(Deck("", ()), deck, Path("talk/deck.toml"))
    shutil.move("talk", "moved")
    shutil.rmtree("data")
    lesson, broken, mine = reading.load(["moved"]).slides
    assert lesson.source == "ucb" and "gone.toml" in broken.error
    assert mine.experiment.problem.checksum == own.problem.checksum
    assert Path("moved/arms.csv").read_text() == "precious"


def test_saving_in_place_keeps_links_and_leaves_slide_files_alone():
    titled("a.toml", "a")
    titled("b.toml", "b")
    write("deck.toml", 'slides = ["a.toml", "b.toml"]')
    deck = reading.load(["deck.toml"])
    first, second = deck.slides
    edited = revised(second, experiments.load("b.toml", {"runs": 9}))
    saved = saving.save(deck, replace(deck, slides=(first, edited)), deck.file)
    assert saved.entries == ("a.toml", "#b") and saved.slides[1].table["runs"] == 9
    assert experiments.load("b.toml").kind.runs == 4
    with pytest.raises(InputError, match="slide 1"):
        saving.save(deck, deck, Path("a.toml"))


def test_run_plays_the_slides_that_work(cli):
    titled("a.toml", "Costs $1 or $2")
    status, out, errors = cli("run gone.toml a.toml --json --out r.json --out r.csv --out r.pdf")
    broken, good = json.loads(out)["slides"]
    assert status == 2 and errors.startswith("bandit-tui: slide 1: gone.toml: no such file")
    assert set(broken) == {"source", "error"}
    assert good == json.loads(cli("run a.toml --json")[1])
    assert json.loads(cli("run r.json --json")[1])["slides"][1] == good
    rows = csv.DictReader(Path("r.csv").read_text().splitlines())
    assert {row["slide"] for row in rows} == {"1", "2"}
    assert len(re.findall(rb"/Type /Page\b", Path("r.pdf").read_bytes())) == 2
    assert "holds one figure" in cli("run a.toml a.toml --out r.png")[2]


def test_the_api_runs_a_deck():
    titled("a.toml", "a")
    result = bandit_tui.run(["a.toml", "ucb"], runs=3, steps=5)
    assert len(result) == 2
    assert result[1].to_dict() == bandit_tui.run("ucb", runs=3, steps=5).to_dict()
    with pytest.raises(InputError, match=r"slide 2: gone\.toml"):
        bandit_tui.run(["a.toml", "gone.toml"])


@pytest.mark.parametrize(
    ("name", "index", "expected", "words"),
    [
        ("pupil", "m.estimate + 0.5 / m.count**0.5", 0, "Passed"),
        ("pupil", "-m.estimate", 1, "Does not hold"),
        ("pupil", "1 / 0", 2, "ZeroDivisionError"),
        ("pupil", "sys.exit(0)", 2, "SystemExit"),
        ("other", "m.estimate", 2, "unknown agent 'pupil'"),
    ],
)
@pytest.mark.parametrize("sources", ["marking.toml", "small.toml marking.toml"])
def test_check_marks_a_plugin(cli, sources, name, index, expected, words):
    write("marking.toml", MARKING)
    write("small.toml", SMALL)
    write(
        "answer.py",
        f"import sys\nfrom bandit_tui import Agent\nclass Answer(Agent, name='{name}'):\n"
        f"    def index(self, m):\n        return {index}\n",
    )
    try:
        status, out, errors = cli(f"run {sources} --plugin answer.py --check --jobs 1")
    finally:
        REGISTRY.pop(("agent", name), None)
    assert status == expected and words in out + errors


def test_check_does_not_pass_without_claims(cli):
    write("small.toml", SMALL)
    status, out, _ = cli("run small.toml --check")
    assert status == 1 and "no claims" in out
