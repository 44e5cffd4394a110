"""Saving changes only what was edited, and no edit or editor's work is lost."""

import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest

from bandit_tui.decks import drafts, reading
from bandit_tui.files import course, home
from bandit_tui.files.experiments import load
from bandit_tui.ui.deck_files import look_at_files
from tests.decks.helpers import (
    TALK,
    TESTS,
    caption,
    changed_lines,
    held,
    in_editor,
    pick,
    save,
    talk,
    titles,
)
from tests.helpers import User

ORIGINAL = (TESTS / "inputs" / "talk.toml").read_text()
SMALL = "--runs 5 --steps 20"
ONE = 'agents = ["ucb"]\nruns = 4\nsteps = 10\n'


def test_one_edit_changes_one_value():
    user = talk().press("right")
    assert "unsaved" in user.text and "unsaved" not in save(user).text
    assert changed_lines(ORIGINAL) == [
        '- agents = ["epsilon-greedy", "thompson"]',
        '+ agents = ["epsilon-greedy:epsilon=0.2", "thompson"]',
    ]
    assert not drafts.unsaved()


def test_options_are_not_saved_but_an_edit_of_one_is():
    save(talk("--runs 20").press("n", "N"))
    assert TALK.read_text() == ORIGINAL
    save(talk("--runs 20").press("right"))
    assert held()["slide"]["coins"]["runs"] == 500
    talk("--runs 20").set("runs", "30")
    assert save(talk("--runs 20")).experiment.kind.runs == 30
    assert [slide["runs"] for slide in list(held()["slide"].values())[:2]] == [30, 500]


def test_chapters_and_folders_stay_links_until_a_slide_of_theirs_is_edited():
    Path("more").mkdir()
    for name in "ab":
        Path(f"more/{name}.toml").write_text(f'title = "{name}"\n{ONE}')
    TALK.write_text(f'slides = ["#x", "more", "mdp-planning"]\n[slide.x]\n{ONE}')
    user = save(talk().press("right"))
    assert held()["slides"] == ["#x", "more", "mdp-planning"]
    save(user.press("n", "n", "right"))
    assert held()["slides"] == ["#x", "more/a.toml", "#b", "mdp-planning"]
    assert Path("more/b.toml").read_text() == f'title = "b"\n{ONE}'


def test_comments_move_with_their_slides_and_outlast_their_keys():
    TALK.write_text(
        'slides = [\n  # warm up\n  "ucb",  # quickly\n  "#x",  # slowly\n  # "drift",\n]\n\n'
        "[slide.x]\nruns = 4  # few\nsteps = 10\n\n# the first\n[[slide.x.agents]]\n"
        'type = "ucb"  # optimist\n\n# the second\n[[slide.x.agents]]\ntype = "greedy"\n\n# end\n'
    )
    save(talk("--runs 4").press("T", "right", "escape", "N", "d"))
    text = TALK.read_text()
    assert '[\n  "#x",  # slowly\n  # warm up\n  "ucb",  # quickly\n  # "drift",\n]' in text
    assert [agent["type"] for agent in held()["slide"]["x"]["agents"]] == ["greedy"]
    assert all(f"# {words}" in text for words in ("few", "the first", "optimist", "the second"))
    assert text.endswith("# end\n")


def test_windows_line_ends_and_a_byte_order_mark_stay():
    TALK.write_bytes(b"\xef\xbb\xbf" + ORIGINAL.replace("\n", "\r\n").encode())
    user = caption(talk().press("n"), "New.").send("T")
    save(pick(user, "Add a blank slide"))
    data = TALK.read_bytes()
    assert data.startswith(b"\xef\xbb\xbf# Lecture") and data.count(b"\n") == data.count(b"\r\n")
    assert held()["slide"]["second"]["caption"] == "New." and len(held()["slides"]) == 3


@pytest.mark.parametrize(
    "slide",
    [
        'slide.x = {agents = ["ucb"], runs = 4, steps = 10}  # note\n',
        'slide.x.agents = ["ucb"]  # note\nslide.x.runs = 4\nslide.x.steps = 10\n',
        '[Slide.x]  # note\nAgents = "ucb"\nRuns = 4\nsteps = 10',
        f"[slide.x]  # note\n{ONE}[slide.y]\n{ONE}[slide.x.problem]\ntype = 'gaussian'\n",
        f'[slide.x]  # note\n{ONE}source = """\n[slide.y]\n# no comment"""\n',
    ],
    ids=["inline", "dotted", "capitals", "scattered", "a header in a string"],
)
def test_a_slide_is_saved_however_its_table_is_spelt(slide):
    TALK.write_text(f'slides = ["#x"]\n{slide}')
    user = save(caption(talk().press("right", "z"), "Said."))
    assert "# note" in TALK.read_text()
    assert reading.load(["talk.toml"]).slides[0].experiment == user.state.tab.captured()


def test_unsaved_edits_to_any_number_of_slides_come_back():
    slides = "".join(f"[slide.s{n}]\n{ONE}" for n in range(35))
    TALK.write_text(f"slides = {[f'#s{n}' for n in range(35)]}\n{slides}")
    user = talk()
    for number in range(35):
        user.send(lambda state, n=number: state.workspace.edit(_with_caption(state, str(n))), "n")
    user.settle()
    for options in ("talk.toml", "--resume", "."):
        user = User(options, keep=True)
        slides = user.state.decks.present.slides
        assert [slide.experiment.notes.caption for slide in slides] == list(map(str, range(35)))
        assert "unsaved" in user.text and len(drafts.unsaved()) == 1
    pick(pick(user.send("T"), "Drop the unsaved"), "Drop them")
    assert not user.experiment.notes.caption and not drafts.unsaved()


def _with_caption(state, text):
    experiment = state.tab.experiment
    return replace(experiment, notes=replace(experiment.notes, caption=text))


def test_a_chapters_words_come_back_and_a_lessons_tried_values_do_not():
    name, chapter = next(iter(course.chapters().items()))
    User(f"{chapter.lessons[0]} {SMALL}", keep=True).press("right")
    assert not drafts.unsaved()
    caption(User(f"{name} {SMALL}", keep=True), "Mine.")
    assert User(f"{name} {SMALL}").experiment.notes.caption == "Mine."
    assert User(f"{chapter.lessons[0]} {SMALL}").experiment.notes.caption != "Mine."


def test_unsaved_edits_and_an_editors_work_both_survive():
    pick(talk().send("T"), "Make this my deck").press("right")
    in_editor("OLD caption.", "NEW caption.")
    user = talk()
    assert user.experiment.notes.caption == "NEW caption."
    save(user)
    assert held()["slide"]["coins"]["caption"] == "NEW caption."
    assert held()["slide"]["coins"]["agents"][0] == "epsilon-greedy:epsilon=0.2"


@pytest.mark.parametrize(
    ("answer", "captions"),
    [("Keep mine", ["Mine."]), ("Take the", ["Theirs."]), ("Keep both", ["Theirs.", "Mine."])],
)
def test_a_conflict_is_asked_about_and_both_sides_stay_until_then(answer, captions):
    user = caption(talk(), "Mine.")
    in_editor("OLD caption.", "Theirs.")
    user.check_files()
    assert "Mine." in user.text and "Theirs." in user.text
    assert user.send("escape").experiment.notes.caption == "Mine."
    user = talk()
    assert "Changed here and in the file" in user.text
    save(user.send("escape"))
    assert held()["slide"]["coins"]["caption"] == "Theirs."
    pick(user, answer)
    saved = reading.load(["talk.toml"]).slides[:-1]
    assert [slide.experiment.notes.caption for slide in saved] == captions
    assert user.experiment.notes.caption == captions[0] and not drafts.unsaved()


def test_changes_that_do_not_go_together_are_a_conflict():
    TALK.write_text('slides = ["#x"]\n[slide.x]\nagents = ["value-iteration"]\n')
    user = talk().set("horizon", "5")
    in_editor("agents", "gamma = 0.5\nagents")
    save(user)
    assert "horizon = 5" in user.text and "gamma = 0.5" in user.text
    assert pick(user, "Keep mine").experiment.kind.horizon == 5
    assert "gamma" not in held()["slide"]["x"]


def test_a_file_that_an_editor_has_broken_is_not_replaced():
    user = talk().press("right")
    TALK.write_text(broken := f'{ORIGINAL}\n[slide.new]\ntitle = "Typo\n')
    assert "cannot be read" in save(user).text and TALK.read_text() == broken
    pick(user, "Save under another").send("enter")
    assert TALK.read_text() == broken and "spare" in held(Path("talk-mine.toml"))["slide"]


def test_a_slide_that_an_editor_has_broken_is_kept_as_it_was_typed():
    user = talk().press("right")
    in_editor('"#second"]', '"#second", "#new"]')
    TALK.write_text(f'{TALK.read_text()}\n[slide.new]\nagents = ["ubc"]\n')
    before = TALK.read_text()
    save(user)
    assert len(changed_lines(before)) == 2 and len(titles(user)) == 3


def test_a_deck_whose_file_is_gone_is_written_again_whole():
    user = talk().press("right")
    TALK.unlink()
    assert user.check_files() and len(titles(user)) == 2
    save(user)
    assert len(changed_lines(ORIGINAL)) == 2


def test_a_try_line_is_saved_in_a_deck_as_it_is_alone(cli):
    TALK.write_text('slides = ["testbed"]')
    user = talk("--runs 300").follow_try_line().press("z")
    user.send("w", "down", "enter").type("alone.toml")
    save(user)
    (slide,) = reading.load(["talk.toml"], {"runs": 300}).slides
    assert slide.experiment == load("alone.toml") and slide.table["view"] == {"zoom": "top"}
    assert cli("run talk.toml --check --runs 300 --jobs 1")[0] == 0


def test_doing_ones_own_exercise_leaves_its_first_form_as_a_spare():
    steps = 'exercise = "Raise c."\ntry = {steps = [{set = "c", agent = 1, to = 3}]}\n'
    TALK.write_text(f'slides = ["#x"]\n[slide.x]\n{ONE}{steps}')
    save(talk().follow_try_line())
    assert held()["slides"] == ["#x-2"] and held()["slide"]["x"]["exercise"] == "Raise c."


def test_a_saved_pause_outlasts_a_rehearsal():
    TALK.write_text(
        text := f'slides = ["#x"]\n[slide.x]\n{ONE}view = {{playhead = 0.5, chart = "reward"}}'
    )
    save(talk().press(" ", "G"))
    assert TALK.read_text() == text


def test_adding_a_new_slide_leaves_an_updated_one_updated():
    user = User(SMALL).press("A", "T", "enter", "right", "A", "enter")
    updated = user.experiment
    user.press("right", "A", "down", "enter")
    first, second = user.state.decks.own.slides
    assert first.experiment == updated != second.experiment


def test_nothing_is_written_over_another_slides_data():
    Path("data.csv").write_text("a,b\n0,1\n1,1\n")
    data = 'problem = "table:path=data.csv"\n'
    TALK.write_text(f'slides = ["#y", "#x"]\n[slide.x]\n{ONE}{data}[slide.y]\n{ONE}')
    assert "the data of slide 2" in talk().press("e").type("data.csv").text
    assert "deck's own file" in talk().press("w", "down", "enter").type("talk.toml").text


def test_a_deck_saved_elsewhere_takes_its_comments_spares_and_data():
    Path("data.csv").write_text("a,b\n0,1\n1,1\n")
    Path("hall").mkdir()
    TALK.write_text(f'{ORIGINAL}problem = "table:path=data.csv"\n')
    talk().press("right", "w", "enter").type("hall/copy.toml")
    assert len(changed_lines(TALK.read_text(), Path("hall/copy.toml"))) == 2
    assert Path("hall/data.csv").exists() and not drafts.unsaved()


def test_an_experiment_file_keeps_its_comments_and_its_unsaved_edits():
    mine = Path("mine.toml")
    mine.write_text(
        text := '# Mine\nruns = 50  # few\nsteps = 9\n\n[[agents]]\ntype = "ucb"\nc = 1  # small\n'
    )
    User("mine.toml --runs 5", keep=True).press("right")
    in_editor("steps = 9", "steps = 8", mine)
    user = User("mine.toml --runs 5", keep=True)
    assert "unsaved" in user.text
    user.press("w", "enter")
    assert changed_lines(text, mine) == [
        "- steps = 9",
        "+ steps = 8",
        "- c = 1  # small",
        "+ c = 1.25  # small",
    ]


def test_text_slides_are_written_in_the_app_and_shown():
    user = pick(talk().send("T"), "Add a text slide")
    user.send("enter", *"Agenda", "enter", "enter", *"- **one**", "ctrl+n", *"- [b]<i>two", "enter")
    text = user.send("escape", "right", "z", "a").text
    assert "Agenda" in text and "• one" in text and "• [b]<i>two" in text and "Agents" not in text
    pick(user.send("T"), "Change the deck's title").type("Lecture 3").send("escape")
    user.send("w", "enter").settle()
    assert held()["title"] == "Lecture 3" and held()["slides"] == ["#coins", "#agenda", "#second"]
    assert held()["slide"]["agenda"] == {"title": "Agenda", "text": "- **one**\n- [b]<i>two"}
    assert "• one" in User("--resume").text and "Agents" in user.press("n").text


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ('text = "x"\nagents = ["ucb"]', "text or agents, not both"),
        ('text = "x"\nruns = 3', "only title and text, not runs"),
        ("text = 3", "must be text"),
    ],
)
def test_a_bad_text_slide_is_named(table, cause):
    TALK.write_text(f'slides = ["#x"]\n[slide.x]\n{table}')
    assert cause in reading.load(["talk.toml"]).faults()[0]


def kept_by_the_first_release(name, place):
    text = (TESTS / "saved" / name).read_text().replace("/tmp/lecture", Path.cwd().as_posix())
    path = home.state_path().parent / place
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def test_the_first_releases_deck_and_unsaved_deck_open_whole():
    shutil.copy(TESTS / "saved" / "format-1-deck.toml", TALK)
    before, saved = (
        TALK.read_bytes(),
        [slide.experiment for slide in reading.load(["talk.toml"]).slides],
    )
    assert saved[0].notes.caption == "Said in class." and saved[1].view.zoom == "top"
    save(talk().send("n"))
    assert TALK.read_bytes() == before
    kept_by_the_first_release("format-1-unsaved-deck.json", "decks/old.json")
    for _ in range(2):
        own = User(SMALL, keep=True).state.decks.own
        # The last is a lesson, which the deck names and the state holds whole.
        assert [slide.experiment for slide in own.slides][:3] == saved[:3]
        assert own.slides[3].experiment.notes.question == saved[3].notes.question and own.unsaved


@pytest.mark.parametrize("options", ["talk.toml", "--resume"])
def test_the_first_releases_unsaved_order_and_edits_open_whole(options):
    TALK.write_text(ORIGINAL)
    kept_by_the_first_release("format-1-unsaved-order.json", "decks/old.json")
    kept_by_the_first_release("format-1-resume-decks.json", "last-decks.json")
    kept_by_the_first_release("format-1-resume-tabs.json", "last.json")
    user = User(options, keep=True)
    assert titles(user) == ["Second", "Two coins"]
    save(user)
    assert held()["slide"]["coins"]["agents"][0] == "epsilon-greedy:epsilon=0.2"
    assert len(changed_lines(ORIGINAL)) == 4


def test_a_question_about_an_editors_change_is_drawn_without_a_key():
    state = caption(talk(SMALL), "Mine.").state
    in_editor("OLD", "Their")
    look_at_files(state)
    while not all(task.future.done() for task in state.tasks.pending):
        time.sleep(0.001)
    assert state.collect() and "Changed here and in the file" in state.dialog.title


def test_a_conflict_that_is_left_for_later_on_opening_is_not_asked_again_at_once():
    caption(talk(SMALL), "Mine.")
    in_editor("OLD", "Their")
    user = pick(talk(SMALL), "Decide later")
    user.check_files()
    assert user.state.dialog is None
    assert "Changed here and in the file" in save(user).state.dialog.title


def reword(user, text):
    return user.send("E", *"text", "enter", *text, "enter", "escape").settle()


def test_undo_on_a_text_slide_takes_an_editors_change_back_before_ones_own():
    TALK.write_text('slides = ["#a"]\n[slide.a]\ntitle = "A"\ntext = "one"\n')
    user = reword(talk(), "mine")
    in_editor('"A"', '"Theirs"')
    user.check_files()
    slide = user.state.decks.text_slide
    assert slide.now.table == {"title": "Theirs", "text": "mine"}
    user.press("u")
    assert slide.now.table == {"title": "A", "text": "mine"}


def test_a_new_text_slide_keeps_its_table_through_saving_and_undo():
    TALK.write_text('slides = ["#a"]\n[slide.a]\ntext = "one"\n')
    user = pick(talk().press("T"), "Add a text").press("escape")
    reword(reword(user, "new"), "newer").press("w", "enter", "u", "w", "enter")
    assert held()["slide"] == {"a": {"text": "one"}, "newer": {"text": "new"}}


@pytest.mark.parametrize("is_own", [True, False])
def test_a_slide_that_is_added_in_a_rehearsal_takes_none_of_its_options(is_own):
    user = talk(SMALL)
    if is_own:
        pick(pick(user.press("T"), "Make this").press("right", "A"), "Add a new")
    else:
        user.press("right", "A")
    pick(user.press("T"), "Save this deck").press("enter")
    added = reading.load(["talk.toml" if is_own else "my-deck.toml"]).slides[-1].experiment
    assert (added.kind.runs, added.kind.steps, added.entries[0].agent.epsilon) == (500, 100, 0.2)


def test_a_deck_behind_a_symbolic_link_finds_the_files_beside_it():
    Path("real").mkdir()
    Path("real/one.toml").write_text(ONE)
    Path("real/talk.toml").write_text('slides = ["one.toml"]')
    TALK.symlink_to("real/talk.toml")
    assert not reading.load(["talk.toml"]).faults()


def test_a_removed_slide_that_has_come_back_is_not_put_back_twice():
    user = talk(SMALL).press("T", "d")
    pick(pick(user, "Drop the unsaved"), "Drop them")
    assert titles(user.press("T", "u")) == ["Two coins", "Second"]


def test_putting_a_slide_back_does_not_erase_what_an_editor_made_of_it():
    user = talk(SMALL).press("T", "d", "escape")
    in_editor("OLD", "Their")
    user.check_files()
    save(pick(user, "Keep mine").press("T", "u", "escape"))
    assert held()["slide"]["coins"]["caption"] == "Their caption."


def test_a_table_of_data_that_is_added_in_a_rehearsal_is_saved_as_a_link():
    Path("data.csv").write_text("A,B\n" + "1,0\n0,1\n1,1\n" * 5)
    TALK.write_text('slides = ["data.csv"]')
    user = talk(SMALL).send(lambda state: state.run("add-slide"))
    pick(user.press("T"), "Save this deck").press("enter")
    assert held(Path("my-deck.toml"))["slides"] == ["data.csv"]
