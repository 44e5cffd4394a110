"""python -m tests.installed COMMAND checks that an installed copy runs a lesson and opens one."""

import json
import subprocess
import sys
import tempfile

from tests.terminal import Terminal

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        printed = subprocess.check_output([sys.argv[1], "run", "classifiers", "--json"], cwd=folder)
        assert len(json.loads(printed)["names"]) == 5
        homes = {"XDG_STATE_HOME": folder, "XDG_CONFIG_HOME": folder}
        with Terminal([sys.argv[1], "ucb"], env=homes, cwd=folder) as terminal:
            terminal.until("behind by")
            terminal.send("q")
            terminal.until_gone()
            assert terminal.process.returncode == 0
    print(f"{sys.argv[1]} runs and opens a lesson")
