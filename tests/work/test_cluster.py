"""A real Dask scheduler and its workers, on 127.0.0.1."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import bandit_tui
from bandit_tui.errors import InputError
from bandit_tui.work import cluster
from bandit_tui.work.cluster import Cluster
from tests.helpers import result


@pytest.fixture
def dask(request):
    count = getattr(request, "param", 2)

    def start(*command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        processes.append(
            subprocess.Popen([sys.executable, "-m", "dask", *command, *local], **quiet)
        )

    processes, deadline = [], time.monotonic() + 60
    try:
        start("scheduler", "--port", "0", "--scheduler-file", "s.json")
        while not (Path("s.json").exists() and Path("s.json").read_text().endswith("}")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        address = json.loads(Path("s.json").read_text())["address"]
        for _ in range(count):
            start("worker", address, "--nthreads", "1", "--no-nanny")
        from distributed import Client

        with Client(address) as client:
            client.wait_for_workers(count, timeout=60)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_changes_nothing_even_as_its_workers_die(dask, cli, monkeypatch):
    address, workers = dask
    for options in ("-a eb-tc --runs 20", "-a psrl -a r-max:m=50 --budget 500"):
        assert json.loads(cli(f"run --json {options} --scheduler {address}")[1]) == result(options)
    sweep = "-a ucb:c=[1,2,3] -a thompson --runs 6000 --steps 400"
    pool = Cluster(address)
    threading.Timer(0.3, workers[0].kill).start()
    assert pool.workers == 2 and result(sweep, pool) == result(sweep)
    monkeypatch.setattr(cluster, "PATIENCE", 2)
    threading.Timer(0.3, workers[1].kill).start()
    with pytest.raises(InputError, match="no workers"):
        result("--runs 1e6", Cluster(address))


@pytest.mark.parametrize("dask", [4], indirect=True)
def test_other_versions_are_named_and_a_deadly_task_is_tried_three_times(dask, monkeypatch):
    address, workers = dask
    for module, name, version in (
        (cluster, "bandit-tui", bandit_tui.__version__),
        (np, "numpy", np.__version__),
    ):
        with monkeypatch.context() as patch:
            patch.setattr(module, "__version__", "0.0.1")
            pool = Cluster(address)
        with pytest.raises(InputError, match=f"worker at tcp.* has {name} {version}, not 0.0.1"):
            result("--runs 5", pool)

    class Deadly(bandit_tui.Agent):
        def start(self, m):
            os._exit(9)

    with pytest.raises(InputError, match="its worker died 3 times"):
        bandit_tui.run(agents=[Deadly()], runs=5, scheduler=address)
    assert [worker.poll() for worker in workers].count(None) == 1


def test_no_scheduler(cli, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        status, _, errors = cli(f"run --scheduler 127.0.0.1:{ours.getsockname()[1]}")
    assert status == 2 and "no Dask scheduler answers" in errors
