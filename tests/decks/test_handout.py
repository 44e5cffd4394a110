"""Text slides away from the app, and what a handout's pages hold."""

import csv
import json
import re
from pathlib import Path

import pytest
from matplotlib.backends.backend_pdf import PdfPages

import bandit_tui
from bandit_tui.errors import InputError
from bandit_tui.render.figure.typeset import PLAIN, broken

SMALL = {"agents": ["greedy", "ucb"], "runs": 4, "steps": 100}
DECK = """slides = ["#words", "#blank", "#asks"]
[slide.words]
title = "Agenda"
text = "# Costs\\n- **one** at $1 or $2\\n\\n> a <b>quote\\n\\n    code"
[slide.blank]
text = ""
[slide.asks]
title = "Greedy loses"
question = "Who wins?"
caption = "It gets stuck."
exercise = "Mend greedy."
agents = ["greedy", "ucb"]
runs = 4
steps = 20
claims = [{text = "Much alike.", direction = "near", within = 100, than = [2]}]
"""


@pytest.fixture
def pages(monkeypatch):
    """The words on each page that is written."""
    written, savefig = [], PdfPages.savefig

    def record(pdf, page, **options):
        written.append(" ".join(text.get_text().strip() for text in page.texts))
        savefig(pdf, page, **options)

    monkeypatch.setattr(PdfPages, "savefig", record)
    Path("d.toml").write_text(DECK)
    return written


def test_text_slides_are_printed_and_exported(cli, pages):
    status, out, _ = cli("run d.toml --out r.json --out r.csv")
    assert status == 0 and "1 of 3  Agenda" in out and "• one at $1 or $2" in out
    slides = json.loads(Path("r.json").read_text())["slides"]
    assert set(slides[0]) == {"title", "text"} and slides[1] == {"title": "", "text": ""}
    assert json.loads(cli("run r.json --json")[1])["slides"] == slides
    assert {row["slide"] for row in csv.DictReader(Path("r.csv").read_text().splitlines())} == {"3"}
    status, out, _ = cli("run d.toml --check")
    assert status == 0 and "Agenda" not in out


def test_python_counts_only_experiments(pages):
    result = bandit_tui.run("d.toml")
    assert len(result) == 1 and result[0]["ucb"].regret
    assert "1 of 3: Agenda\n# Costs" in str(result) and "&lt;b&gt;" in result._repr_html_()
    with pytest.raises(InputError, match="no rows"):
        bandit_tui.run([{"text": "Hello"}]).save("r.csv")


def test_a_question_has_its_own_page(cli, pages):
    assert cli("run d.toml --out h.pdf")[0] == 0
    words, blank, question, answer = pages
    assert words.startswith("Agenda Costs • one at $1 or $2 a <b>quote code")
    assert blank == "d 2 of 3"
    assert all(part in question for part in ("Who wins?", "greedy", "UCB", "gaussian"))
    for part in ("Greedy loses", "It gets stuck.", "Mend greedy.", "Much alike.", "regret"):
        assert part in answer and part not in question
    assert "Who wins?" not in answer
    cli("run d.toml --out h.pdf --no-answers")
    bandit_tui.run("d.toml").save("h.pdf", answers=False)
    assert pages[4:] == [words, blank, question] * 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("run d.toml --out r.json", "only the handout"),
        ("run noisy --out h.pdf", "give a deck"),
        ("run testbed testbed --out h.pdf", "no slide has a question"),
        ("list", "--no-answers belongs to"),
    ],
)
def test_no_answers_is_refused_where_it_would_do_nothing(cli, pages, options, cause):
    status, _, errors = cli(f"{options} --no-answers")
    assert status == 2 and cause in errors


def test_a_page_shows_what_its_slide_showed(pages):
    Path("ab.csv").write_text("arm,n,successes\nA,1000,100\nB,1000,300\n")
    views = [{"playhead": 0.4}, {"inspect": True, "playhead": 0.5}, {"arms": True}]
    slides = [SMALL | {"view": view} for view in views]
    bandit_tui.run([*slides, "ab.csv"], runs=4, steps=100).save("h.pdf")
    paused, inspect, arms, verdict = pages
    early = bandit_tui.run(SMALL, steps=40)["greedy"]
    assert "Paused at step 40/100" in paused
    assert re.search(rf"● greedy {early.reward.mean:.2f} ", paused)
    assert "Pull 10:" in inspect and "The arms" in arms and "30.0%" in verdict


def test_lines_keep_every_letter_and_their_width():
    text = "a few words " * 9 + "x" * 90
    lines = [run[0] for line in broken([(text, PLAIN)], 10, 2) for _, run in line]
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert 1.8 < max(PLAIN.inches(line, 10) for line in lines) <= 2


def test_the_summary_gives_the_gain():
    result = bandit_tui.run(agents=["value-iteration"], average=True)
    assert "optimal gain is 0.4286" in str(result)
