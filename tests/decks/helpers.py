import shutil
import tomllib
from difflib import ndiff
from pathlib import Path

from tests.helpers import User

TESTS = Path(__file__).parent.parent
TALK = Path("talk.toml")


def talk(options="", **settings):
    if not TALK.exists():
        shutil.copy(TESTS / "inputs" / "talk.toml", TALK)
    return User(f"talk.toml {options}", keep=True, **settings)


def in_editor(old, new, path=TALK):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def save(user):
    """Over the deck's own file."""
    return user.send("w", "enter", "enter").settle()


def caption(user, text):
    return user.send("E", *"caption", "enter", *text, "enter", "escape").settle()


def pick(user, label):
    choices = user.state.dialog.choices
    choice = next(choice for choice in choices if choice.label.startswith(label))
    return user.send(lambda state: state.answer(choice.pick)).settle()


def held(path=TALK):
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def changed_lines(before, path=TALK):
    return [
        line
        for line in ndiff(before.splitlines(), path.read_text().splitlines())
        if line[0] in "+-"
    ]


def titles(user):
    return [slide.title for slide in user.state.decks.present.slides]
