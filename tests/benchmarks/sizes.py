"""Every agent, method and learner, with one size varied at a time. Cells are run / API."""

import time

from bandit_tui.errors import InputError
from bandit_tui.experiments import catalog
from tests.benchmarks.timing import through_api, through_run
from tests.helpers import experiment


def _table(kind, sizes, options_for, clock=time.perf_counter):
    yield "Seconds, run / API", *sizes
    for name in catalog.members(catalog.KINDS[kind].agent_type):
        cells = []
        for size in sizes.values():
            try:
                experiment(options := options_for(name, size))
            except InputError:
                cells.append("refused")
                continue
            run, api = (way(options, repeats=1, clock=clock) for way in (through_run, through_api))
            cells.append(f"{run:.2f} / {api:.2f}")
        yield f"`{name}`", *cells


def agent_rows():
    sizes = {
        "20 runs, 10 arms, 1,000 steps": "",
        "2 arms": "-p bernoulli:arms=2",
        "1,000 arms, 2,000 steps": "-p bernoulli:arms=1000 --steps 2000",
        "1 run": "--runs 1",
        "20,000 runs": "--runs 20000",
        "100 steps": "--steps 100",
        "200,000 steps": "--steps 200000",
    }
    return _table("compare", sizes, lambda name, size: f"-a {name} -p bernoulli --runs 20 {size}")


def pac_rows():
    sizes = {
        "20 runs, 10 arms": "",
        "2 arms": "-p bernoulli:arms=2",
        "1,000 arms": "-p bernoulli:arms=1000 --budget 100000",
        "1 run": "--runs 1",
        "20,000 runs": "--runs 20000",
    }
    return _table("pac", sizes, lambda name, size: f"-a {name} --runs 20 {size}")


def mdp_rows():
    sizes = {
        "1 run, 20,000 samples": "",
        "20 runs": "--runs 20",
        "100 samples": "--budget 100",
        "200,000 samples": "--budget 200000",
        "200 states": "-p random-mdp:states=200",
    }
    special = {
        "factored-r-max": " -p sysadmin",
        "metric-r-max": " -p line",
    }

    def options(name, size):
        # A generative method's cost does not depend on its samples, so it runs to its end.
        generative = name in ("mdp-bandit", "sparse-sampling")
        budget = "" if generative else "--budget 20000"
        objective = "" if name == "policy-iteration" else "--horizon 20"
        return f"-a {name}{special.get(name, '')} --runs 1 {budget} {objective} {size}"

    return _table("mdp", sizes, options, time.process_time)
