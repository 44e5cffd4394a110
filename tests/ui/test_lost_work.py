"""No export, edit or input is lost, and undo and saving forget nothing."""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import bandit_tui
from bandit_tui.cli import arguments
from bandit_tui.components import REGISTRY
from bandit_tui.experiments.shorthand import command_line
from bandit_tui.files import home
from bandit_tui.files.experiments import load
from tests.helpers import User, experiment, result

unix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes or a terminal")
full_disk = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
SMALL = "--runs 5 --steps 20"
TABLE = f"-p table:path=d.csv -a ucb {SMALL}"
OLD, NEW = "a,b\n0,1\n0,1\n", "a,b\n1,0\n1,0\n"
PLUGIN = """
from bandit_tui.bandits.agents.ucb import Ucb
class Kept(Ucb, name="kept"):
    edition = {}
"""


@pytest.fixture
def data():
    Path("d.csv").write_text(OLD)
    return Path("d.csv")


@pytest.fixture
def plugin():
    Path("mine.py").write_text(PLUGIN.format(1))
    yield Path("mine.py")
    REGISTRY.pop(("agent", "kept"), None)


def into_a_closed_pipe(options):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        command = [sys.executable, "-m", "bandit_tui", "run", "--jobs=1", *options.split()]
        return subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, text=True)


@unix
def test_files_are_written_though_nobody_reads_the_output():
    assert into_a_closed_pipe("--runs 5 --json --out h.csv").returncode == 0
    assert len(Path("h.csv").read_text().splitlines()) == 1 + 3 * 1000


@full_disk
def test_a_failed_write_costs_nothing_else(cli):
    Path("full.csv").symlink_to("/dev/full")
    status, out, errors = cli(f"run {SMALL} --json --out full.csv --out ok.json")
    assert status == 2 and "full.csv: not written: No space left" in errors
    assert json.loads(out) == json.loads(Path("ok.json").read_text()) == result(SMALL)
    assert into_a_closed_pipe(f"{SMALL} --out full.csv").returncode == 2


@unix
@pytest.mark.parametrize(
    ("outs", "message"),
    [
        ("folder.csv", "it is a folder"),
        ("x.csv --out ./x.csv", "twice"),
        ("soft.csv", "own data"),
        ("hard.csv", "own data"),
        ("e.json", "own file"),
        ("code.csv", "a plugin"),
        ("loop.csv", "not written"),
        ("nowhere.csv", "not written"),
        ("x" * 300 + ".csv", "not written"),
    ],
    ids=lambda text: text[:12],
)
def test_every_out_is_checked_before_the_run(cli, data, plugin, outs, message):
    Path("e.json").write_text(json.dumps({"agents": ["ucb"], "problem": "table:path=d.csv"}))
    Path("folder.csv").mkdir()
    Path("hard.csv").hardlink_to(data)
    for link, target in {
        "soft": data,
        "code": plugin,
        "loop": "loop.csv",
        "nowhere": "no/x",
    }.items():
        Path(f"{link}.csv").symlink_to(target)
    status, out, errors = cli(f"run e.json --plugin mine.py --runs 1e7 --out a.csv --out {outs}")
    assert (status, out) == (2, "") and message in errors and not Path("a.csv").exists()


def test_saving_from_python_spares_the_data_from_any_folder(data, monkeypatch):
    found = bandit_tui.run(problem="table:path=d.csv", agents=["ucb"], runs=5, steps=20)
    with pytest.raises(bandit_tui.InputError, match="own data"):
        found.save("d.csv")
    Path("below").mkdir()
    monkeypatch.chdir("below")
    with pytest.raises(bandit_tui.InputError, match="own data"):
        found.save("../d.csv")
    found.save("d.csv")
    found.save("r.json")
    assert Path("../d.csv").read_text() == OLD
    assert bandit_tui.run("r.json")[0].reward == found[0].reward


def test_the_app_spares_plugins_and_the_data_of_other_tabs(data, plugin):
    user = User(f"{TABLE} --plugin mine.py")
    assert "this is a plugin" in user.press("w").type("mine.py").text
    user.press("escape").state.open(experiment("-a naive --runs 2"))
    assert "own data" in user.press("e").type("d.csv").text


def test_edits_outlast_later_starts_and_other_copies():
    one, other = User(f"testbed {SMALL}", keep=True), User(f"ucb {SMALL}", keep=True)
    edited = [one.press("right", "right").experiment, other.press("right").experiment]
    one.send("n")
    one.state.workspace.keeper.flush()
    later = User(f"gradient {SMALL}", keep=True)
    assert {item.load() for item in home.recent()} == set(edited)
    assert later.press("o").text.count("recent ") == 2
    assert later.press("enter").experiment in edited and ", edited" in later.text


def test_only_the_oldest_edits_are_dropped(monkeypatch):
    monkeypatch.setattr(home, "MAX_RECENT", 2)
    for seed in range(4):
        home.keep_recent(str(seed), experiment(f"--seed {seed}"))
        os.utime(home.recent()[0].path, (seed, seed))
    assert [item.load().kind.seed for item in home.recent()] == [3, 2]


@pytest.mark.parametrize("text", ['{"format": 2, "tabs": []}', '{"format": 1, "tabs": [{"ki'])
def test_a_newer_or_damaged_state_is_not_destroyed(text):
    home.remember([])
    home.state_path().write_text(text)
    assert "Not resumed" in home.resume().lost
    home.remember([load("ucb")])
    assert home.resume().experiments == [load("ucb")]
    assert [path.read_text() for path in home.state_path().parent.glob("unreadable*")] == [text]


def test_a_state_that_cannot_be_written_is_said_once():
    Path("state").write_text("in the way")
    user = User(keep=True).press("right")
    assert user.check_files() and "not being kept" in user.text
    assert not user.press("right").check_files()


@full_disk
def test_quitting_waits_for_an_export_and_says_that_it_failed():
    from tests.terminal import APP, Terminal

    # A pipe holds the export until the test opens it, and fails it when the test lets go.
    os.mkfifo("slow.json")
    Path("full.csv").symlink_to("/dev/full")
    with Terminal([*APP, "--runs=5", "--jobs=2"]) as terminal:
        terminal.until("Agents")
        terminal.send("G")
        terminal.until(lambda: not terminal.watch(0.5) and "computing" not in terminal.text)
        terminal.send("efull.csv\rj\reslow.json\rj\rq")
        terminal.until("waiting for slow.json")
        Path("slow.json").open().close()
        terminal.until_gone()
        terminal.until("full.csv: not written: No space left")
        terminal.until("slow.json: not written")
        assert terminal.process.returncode == 2


def test_changed_data_are_read_again_even_after_undo(data):
    user = User(TABLE).press("right")
    assert not user.check_files()
    data.write_text(NEW + "1,0\n")
    assert user.check_files() and "d.csv has changed" in user.text
    assert user.press("u").experiment == experiment(TABLE)


def test_old_numbers_are_never_exported(data):
    user = User(TABLE)
    data.write_text(NEW)
    assert "Nothing was exported" in user.press("e").type("x.json").text
    user.press("enter")
    exported = json.loads(Path("x.json").read_text())
    assert exported == result(TABLE)
    assert exported["checksum"] == hashlib.sha256(data.read_bytes()).hexdigest()
    data.write_text("a,b\n1,oops\n0,1\n")
    assert "out of date" in user.press("e").type("y.json").press("enter").text
    assert not Path("y.json").exists()


def test_rerunning_a_result_says_that_its_data_have_changed(cli, data):
    cli(f"run {TABLE} --out r.json")
    assert cli("run r.json")[2] == ""
    data.write_text(NEW)
    assert "d.csv has changed since" in cli("run r.json")[2]
    assert "d.csv has changed since" in User().press("o").type("r.json").text
    with pytest.warns(UserWarning, match="has changed since"):
        bandit_tui.run("r.json")


def test_a_slide_remembers_whether_it_was_edited():
    user = User(f"testbed {SMALL}")
    for edits, edited in (([], False), (["right"], True)):
        user.press(*edits).send("n")
        assert ("edited" in user.press("N").text) == edited
    assert "edited" not in user.press("u").text


def test_a_setting_brought_back_from_a_sweep_is_an_edit():
    user = User(f"testbed {SMALL}", keep=True).press("right", "s", "c")
    assert ", edited" in user.text
    assert user.experiment in [item.load() for item in home.recent()]


def test_colours_outlast_saving_and_the_command_line():
    user = User(f"-a ucb -a greedy -a moss {SMALL}").press("down", "d", "w").type("x.toml")
    assert Path("x.toml").read_text().count("colour") == 1
    words = shlex.split(command_line(user.experiment))[2:]
    for again in (load("x.toml"), arguments.experiment(arguments.parse(words, "run"))):
        assert [entry.slot for entry in again.entries] == [0, 2]


def test_no_two_agents_share_a_colour(cli):
    assert [entry.slot for entry in experiment("-a ucb -a moss:colour=1").entries] == [1, 0]
    assert "agent 1 has colour 3" in cli("run -a ucb:colour=3 -a moss:colour=3")[2]


def test_inspecting_follows_the_number_of_runs():
    user = User(SMALL).press("i").set("runs", "50")
    assert "run 8 of 50" in user.press(*"m" * 7).text
    assert "run 5 of 5" in user.press("u").text


def test_a_reload_can_be_undone_on_every_tab(plugin):
    user = User(f"--plugin mine.py -a kept {SMALL}").press("s")
    for edition in (2, 3):
        plugin.write_text(PLUGIN.format(edition))
        assert "Reloaded" in user.press("L").text
    assert user.press("1").experiment.entries[0].agent.edition == 3
    assert user.press("u").experiment.entries[0].agent.edition == 2


def test_relative_xdg_folders_are_ignored(monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", "here")
    monkeypatch.setenv("XDG_CONFIG_HOME", "here")
    assert home.state_path() == Path.home() / ".local/state/bandit-tui/last.json"
    assert home.config_path() == Path.home() / ".config/bandit-tui/config.toml"


def test_a_closed_standard_input_gets_a_message(cli, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    status, _, errors = cli("run -")
    assert status == 2 and "standard input is closed" in errors
