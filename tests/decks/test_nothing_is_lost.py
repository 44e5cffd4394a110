"""Two copies of the app and an editor work on one deck, and all their words survive."""

import itertools
import os
import shutil
import tempfile
import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from bandit_tui.decks import reading
from bandit_tui.ui.dialogs import Index, Menu
from tests.decks.helpers import TALK, pick
from tests.helpers import User

SLIDE = 'agents = ["ucb"]\nruns = 2\nsteps = 5\n'
DECK = f"""# comment-0
slides = [
    "#a",  # comment-1
    "#b",
    "linked.toml",
]

[slide.a]
{SLIDE}
# comment-2
[slide.b]
{SLIDE}
[slide.spare]
caption = "comment-3"
{SLIDE}"""
TYPO = 'title = "never closed\n'
copies, fields, numbers = (
    st.integers(0, 1),
    st.sampled_from(["caption", "source"]),
    st.integers(0, 9),
)


class Lecture(RuleBasedStateMachine):
    """Every edit writes a new word. A word may go only when somebody who can see it replaces it."""

    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        os.chdir(self.folder)
        os.environ["XDG_STATE_HOME"] = str(self.folder / "state")
        TALK.write_text(DECK)
        Path("linked.toml").write_text(SLIDE)
        self.words, self.count = {f"comment-{n}" for n in range(4)}, itertools.count()
        self.users = [None, None]

    def word(self, replacing=""):
        self.words.discard(replacing)
        self.words.add(word := f"word-{next(self.count)}-")
        return word

    @property
    def broken(self):
        return TALK.read_text().endswith(TYPO)

    def user(self, copy):
        if self.users[copy] is None and not self.broken:
            self.users[copy] = User("talk.toml", keep=True).send("escape")
        return self.users[copy]

    def answer(self, user):
        """Every question, in the way that drops nothing."""
        while isinstance(user.state.dialog, Menu) and not isinstance(user.state.dialog, Index):
            choices = {choice.label: choice.detail for choice in user.state.dialog.choices}
            if "Leave it" in choices:
                assert self.broken
                pick(user, "Leave it")
            elif "Keep both" in choices:
                pick(user, "Keep both")
            else:
                pick(user, "Take the" if choices["Keep mine"] == "removed" else "Keep mine")
        assert user.state.dialog is None, user.state.dialog_error

    def save(self, user):
        user.send("w")
        if isinstance(user.state.dialog, Menu):
            user.send("enter")
        self.answer(user.send("enter"))
        user.settle()

    @rule(copy=copies, field=fields)
    def edit(self, copy, field):
        if (user := self.user(copy)) and not user.state.decks.text_slide:
            notes = user.experiment.notes
            notes = replace(notes, **{field: self.word(getattr(notes, field))})
            user.press(lambda state: state.workspace.edit(replace(user.experiment, notes=notes)))

    @rule(copy=copies, key=st.sampled_from(["n", "N", "right"]))
    def press(self, copy, key):
        if user := self.user(copy):
            user.press(key)

    @rule(copy=copies, key=st.sampled_from(["left", "right"]))
    def move_a_slide(self, copy, key):
        if user := self.user(copy):
            user.press("T", key, "escape")

    @rule(copy=copies)
    def add_a_text_slide(self, copy):
        if user := self.user(copy):
            pick(user.send("T"), "Add a text slide").press("enter", *self.word(), "enter", "escape")

    @rule(copy=copies)
    def save_in_the_app(self, copy):
        if user := self.user(copy):
            before, unsaved = TALK.read_bytes(), user.state.decks.present.unsaved
            self.save(user)
            assert TALK.read_bytes() == before or (unsaved and not self.broken)
            assert self.broken or not user.state.decks.present.unsaved

    @rule(copy=copies, answers=st.booleans())
    def notice_the_files(self, copy, answers):
        if user := self.user(copy):
            user.check_files()
            self.answer(user if answers else user.send("escape"))
            user.settle()

    @rule(copy=copies, killed=st.booleans())
    def end(self, copy, killed):
        if (user := self.users[copy]) and not killed:
            user.state.workspace.keeper.close(user.state.decks.drafts())
        self.users[copy] = None

    @precondition(lambda self: not self.broken)
    @rule(number=numbers, field=fields)
    def edit_in_an_editor(self, number, field):
        tables = tomllib.loads(text := TALK.read_text())["slide"]
        names = [name for name in tables if "agents" in tables[name] and name != "spare"]
        name = names[number % len(names)]
        start = text.index(header := f"[slide.{name}]\n") + len(header)
        if old := tables[name].get(field):
            rest = text[start:].replace(f'"{old}"', f'"{self.word(old)}"', 1)
        else:
            rest = f'{field} = "{self.word()}"  # {self.word()}\n{text[start:]}'
        TALK.write_text(text[:start] + rest)

    @precondition(lambda self: not self.broken)
    @rule(agent=st.sampled_from(["ucb", "ubc"]))
    def add_a_slide_in_an_editor(self, agent):
        name = self.word()
        text = TALK.read_text().replace("slides = [\n", f'slides = [\n    "#{name}",\n')
        TALK.write_text(f"{text}\n[slide.{name}]\n{SLIDE.replace('ucb', agent)}")

    @rule()
    def break_or_mend_in_an_editor(self):
        text = TALK.read_text()
        TALK.write_text(text.removesuffix(TYPO) if self.broken else text + TYPO)

    def teardown(self):
        TALK.write_text(TALK.read_text().removesuffix(TYPO))
        self.users = [None, None]
        self.save(self.user(0))
        text = TALK.read_text()
        assert not {word for word in self.words if word not in text}, text
        assert all("ubc" in fault for fault in reading.load(["talk.toml"]).faults())
        os.chdir(self.folder.parent)
        shutil.rmtree(self.folder)


@pytest.mark.parametrize("lectures", [12, pytest.param(150, marks=pytest.mark.slow)])
def test_nothing_that_anyone_wrote_is_lost(lectures):
    many = settings(
        max_examples=lectures,
        stateful_step_count=30,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )
    run_state_machine_as_test(Lecture, settings=many)
