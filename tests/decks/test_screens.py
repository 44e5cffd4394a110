"""Decks in the app: moving about, the index, building one, and keeping it."""

import shutil
from pathlib import Path

from bandit_tui.decks import drafts, reading
from bandit_tui.files import course
from bandit_tui.ui.deck_files import look_ahead
from bandit_tui.work.pools import Pool
from bandit_tui.work.session import Session
from tests.helpers import User, experiment

SMALL = "--runs 5 --steps 20"


def write_slide(name, c=1):
    agent = f'[[agents]]\ntype = "ucb"\nc = {c}\n'
    Path(f"{name}.toml").write_text(f'title = "{name.title()}"\nruns = 5\nsteps = 20\n{agent}')


def write_talk(*names):
    Path("talk.toml").write_text(f"slides = {[f'{name}.toml' for name in names]}")


def talk(**settings):
    for name in ("one", "two", "three"):
        write_slide(name)
    write_talk("one", "two", "three")
    return User("talk.toml", **settings)


def titles(deck):
    return [slide.title for slide in deck.slides]


def test_a_slide_keeps_its_edits_history_and_view():
    user = talk()
    before, edited = user.experiment, user.press("right", "z").experiment
    assert "2 of 3" in user.press("n").text and not user.state.tab.document.history
    assert user.press("N").experiment == edited != before and user.state.tab.view.zoom == 1
    assert user.press("u").experiment == before
    assert "last slide" in user.press("n", "n", "n").state.hint.text


def test_a_lesson_leads_on_to_the_next_chapter_but_a_copy_of_it_stands_alone():
    first, second, *_ = course.chapters().values()
    user = User(f"{first.lessons[-1]} {SMALL}").send("n")
    assert user.state.decks.present.slide.read.source == second.lessons[0]
    User(f"testbed {SMALL}").press("w").type("mine.toml")
    assert "only slide" in User("mine.toml").press("n").state.hint.text


def test_a_broken_slide_is_named_at_once_and_is_skipped_until_it_is_mended():
    talk()
    write_slide("two", c=-1)
    user = User("talk.toml")
    assert "broken: two.toml" in user.text
    assert user.press("escape", "n").experiment.notes.title == "Three"
    write_slide("two")
    assert user.check_files() and user.press("N").experiment.notes.title == "Two"


def test_changed_files_are_read_again_and_no_edit_is_lost():
    user = talk()
    edited = user.press("right").experiment
    write_slide("one", c=7)
    user.check_files()
    assert "c = 7" in user.text
    assert user.press("down", "down", "enter").experiment.entries[0].agent.c == 7
    assert user.press("u").experiment == edited
    write_talk("three", "two")
    user.check_files()
    assert titles(user.press("enter").state.decks.present) == ["One", "Three", "Two"]
    Path("talk.toml").write_text("slides = [")
    assert user.check_files() and not user.check_files() and user.experiment == edited


def test_the_order_the_place_and_the_edits_are_resumed():
    user = talk(keep=True)
    edited = user.press("right").experiment
    user.press("T", "right", "escape", "n")
    later = User("--resume")
    assert titles(later.state.decks.present) == ["Two", "One", "Three"]
    assert "3 of 3" in later.text and later.press("N").experiment == edited


def test_an_unsaved_deck_outlasts_other_starts_until_it_is_saved():
    User(SMALL, keep=True).press("A", "right", "A")
    User(f"ucb {SMALL}", keep=True).press("A")
    user = User(SMALL, keep=True)
    assert len(user.state.decks.own.slides) == 3 and len(drafts.unsaved()) == 1
    user.press("w", "enter", "enter")
    assert len(reading.load(["my-deck.toml"]).slides) == 3 and not drafts.unsaved()


def test_the_next_slide_is_computed_ahead():
    user = talk()
    write_slide("two", c=3)
    user.check_files()
    look_ahead(user.state)
    session = user.settle().state.session
    session.pump()
    assert user.send("n").experiment.entries[0].agent.c == 3 and user.state.context.results()


def test_work_done_ahead_waits_for_the_present_work():
    now, later = (point.job for point in experiment(f"{SMALL} -a ucb -a greedy").points)
    session = Session(Pool(), 0.05)
    session.want([now], ahead=[later])
    assert session.pump() and session.outcomes[now].done
    assert not session.pump() and session.outcomes[later].done


def test_a_newcomer_builds_eight_slides_and_plays_them_in_another_folder(monkeypatch):
    user = User(SMALL).press("A", "right", "A", "z", "right", "A", "down", "right", "A")
    for _ in range(5):
        user.send("n", "A")
    # One slide too many goes, and the last moves up.
    user.send("T", "d", "left")
    built = [slide.experiment for slide in user.state.decks.own.slides]
    user.send("w", "enter")
    Path("hall").mkdir()
    shutil.move("my-deck.toml", "hall")
    monkeypatch.chdir("hall")
    there = User(SMALL).press("o", "enter")
    for number, slide in enumerate(built, 1):
        assert f"{number} of 8" in there.text and there.experiment == slide
        if number <= 4:  # The later ones are lessons, which have views of their own.
            assert there.state.tab.view.zoom == (number >= 3)
        there.send("n")


def test_a_closed_index_takes_no_keys_after_a_late_click_on_it():
    user = talk().press("T")
    assert "Play from the start" in user.text
    box = user.app.overlay.box
    user.press("escape").app.screen.set_focus(box.keyboard)
    assert titles(user.press("d").state.decks.present) == ["One", "Two", "Three"]
