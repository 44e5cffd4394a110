"""A real `ssh -t` into an OpenSSH server of our own, on 127.0.0.1, with throw-away keys."""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

SSHD = shutil.which("sshd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
if sys.platform == "win32" or not (SSHD and shutil.which("ssh")):
    pytest.skip("needs OpenSSH's server and client", allow_module_level=True)

from tests.terminal import APP, Terminal  # noqa: E402


@pytest.fixture
def ssh(tmp_path):
    """Gives the command line that runs a command on the server."""
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", name], check=True)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    Path("known").write_text(f"[127.0.0.1]:{port} {Path('host.pub').read_text()}")
    Path("sshd").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {tmp_path}/user.pub\nAuthenticationMethods publickey\n"
    )
    command = [SSHD, "-De", "-f", tmp_path / "sshd"]
    if (trial := subprocess.run([*command, "-t"], capture_output=True, text=True)).returncode:
        pytest.skip(f"sshd cannot start here: {trial.stderr}")
    server = subprocess.Popen(command, stderr=subprocess.PIPE)
    assert any(b"listening" in line for line in server.stderr)

    def remote(*words):
        homes = [f"{name}={os.environ[name]}" for name in ("XDG_STATE_HOME", "XDG_CONFIG_HOME")]
        login = ["-F", "none", "-i", "user", "-p", str(port), "-l", getpass.getuser()]
        trust = [
            "-o",
            "UserKnownHostsFile=known",
            "-o",
            "BatchMode=yes",
            "-o",
            "IdentitiesOnly=yes",
        ]
        return [
            "ssh",
            "-t",
            *login,
            *trust,
            "127.0.0.1",
            shlex.join(["env", "LANG=C.UTF-8", *homes, *words]),
        ]

    yield remote
    server.kill()
    server.communicate()


@pytest.mark.parametrize("tmux", [False, True])
def test_playing_editing_resizing_and_quitting(ssh, tmux, tmp_path):
    if tmux and not shutil.which("tmux"):
        pytest.skip("needs tmux")
    inside = [shutil.which("tmux"), "-uS", f"{tmp_path}/t", "-f", "/dev/null", "new"] * tmux
    with Terminal(ssh(*inside, *APP, "ucb")) as terminal:
        terminal.until("Upper confidence bounds")
        terminal.until("behind by")
        terminal.send("\x1b[C")
        terminal.until("UCB 2.25")
        terminal.resize(80, 24)
        terminal.until("vs best")
        terminal.send("q")
        terminal.until_gone()
        assert terminal.process.returncode == 0 and not terminal.screen.cursor.hidden


def test_a_dropped_connection_loses_nothing(ssh):
    with Terminal(ssh(*APP)) as terminal:
        terminal.until("Agents")
        terminal.send("ll3h")
        terminal.until("epsilon = 0.05")
        time.sleep(0.5)
        terminal.process.kill()
    with Terminal(ssh(*APP, "--resume")) as terminal:
        terminal.until("42,390")
        terminal.send("1")
        terminal.until("greedy initial=1")
        terminal.send("q")
        terminal.until_gone()
        assert terminal.process.returncode == 0
