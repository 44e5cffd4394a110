"""The config file, and the state behind --resume."""

import threading
from pathlib import Path

import pytest

from bandit_tui.errors import InputError
from bandit_tui.files import home
from bandit_tui.files.experiments import load
from bandit_tui.ui.preferences import load_preferences
from tests.helpers import User, experiment


def configure(text):
    home.config_path().parent.mkdir(parents=True)
    home.config_path().write_text(text)


def test_keys_theme_and_marker():
    configure(
        'theme = "Light"\nmarker = "blocks"\n[keys]\nadd = ["+", "F2"]\nnew_seed = "q"\nquit = "Q"'
    )
    user = User()
    user.state.look, user.state.keys = load_preferences()
    assert user.state.look == ("light", "blocks") and "+ add" in user.text.splitlines()[-1]
    assert not user.press("a", "q").state.quitting and user.experiment.kind.seed
    assert "Add an agent" in user.press("f2").text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('thme = "dark"', "did you mean 'theme'"),
        ('theme = "ligth"', "did you mean 'light'"),
        ('[keys]\nqiut = "Q"', "did you mean 'quit'"),
        ('[keys]\nquit = "hyper"', "is no key"),
        ('[keys]\nquit = "x"\nadd = "x"', "both quit and add"),
    ],
)
def test_a_bad_config_is_named(text, message):
    configure(text)
    with pytest.raises(InputError, match=f"config.toml: .*{message}"):
        load_preferences()


def test_two_copies_never_corrupt_the_state():
    states = [[load("testbed"), load("classifiers")], [load("parameter-study"), load("mbie-river")]]
    home.remember(states[0])
    writers = [
        threading.Thread(target=lambda s=s: [home.remember(s) for _ in range(30)]) for s in states
    ]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        assert home.resume().experiments in states


@pytest.mark.parametrize("damage", [b"", b"\xff\x00", b'{"tabs": 3}', b'{"tabs": [7]}', b"[]"])
def test_a_damaged_state_is_reported(damage):
    home.remember([])
    home.state_path().write_bytes(damage)
    assert not home.resume().experiments and home.resume().lost


def test_a_tab_that_cannot_be_resumed_now_is_kept_for_later():
    Path("t.csv").write_text("a,b\n0,1\n")
    home.remember([experiment("-a naive -p table:path=t.csv"), load("ucb")])
    Path("t.csv").rename("away")
    resumed = home.resume()
    assert resumed.experiments == [load("ucb")] and "t.csv: no such file" in resumed.lost
    home.remember(resumed.experiments, resumed.unread)
    Path("away").rename("t.csv")
    assert len(home.resume().experiments) == 2
