"""Workers that are forked must behave as those that are started afresh."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import os, sys
from bandit_tui.files.experiments import load
from bandit_tui.work.pools import Pool, Processes, can_fork
from bandit_tui.work.runner import finish

assert can_fork()
pool = Processes(2, fork=True)
assert not can_fork()
assert pool.submit(lambda: sys.orig_argv[1]).result() == "-c"

# A copy that dies is replaced.
assert "exit status 3" in str(pool.submit(os._exit, 3).exception())
experiment = load("testbed", {"runs": 20, "steps": 50})
assert finish(experiment, pool).results.to_json() == finish(experiment, Pool()).results.to_json()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_forked_workers_give_the_same_numbers_and_are_replaced():
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    subprocess.run([sys.executable, "-c", SCRIPT], env=env, check=True, timeout=60)
