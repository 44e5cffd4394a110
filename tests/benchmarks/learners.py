"""MDP learners, in CPU time. The comparison with rlberry needs `pip install rlberry-scool`."""

import subprocess
import sys
import time
from functools import partial

import numpy as np

from tests.benchmarks.timing import seconds, through_run
from tests.helpers import experiment

RIVER = "-p riverswim --horizon 20 --epsilon 0.1 --delta 0.05"
ONLINE = ("q-learning", "sarsa", "ucb-q", "ucbvi", "ucrl2", "psrl")
cpu_seconds = partial(through_run, clock=time.process_time)
# A process of its own, so that the peak of its memory is this experiment's.
ALONE = """
import sys, time
from tests.benchmarks.timing import peak_megabytes, through_run
taken = through_run(sys.argv[1], repeats=1, clock=time.process_time)
print(f"{taken:.2f} s, {peak_megabytes(['self']):.0f} MB")
"""


def river_rows():
    yield "On RiverSwim", "CPU time"
    for name in ("r-max", "interval-halting"):
        taken = cpu_seconds(f"-a {name} {RIVER} --runs 100")
        yield f"`{name}`, 100 runs to their halt", f"{taken:.2f} s"
    for name in ONLINE:
        taken = cpu_seconds(f"-a {name} {RIVER} --runs 200 --budget 5000")
        yield f"`{name}`, 200 runs of 5,000 steps", f"{taken:.2f} s"


def world_rows():
    yield "One run of 20,000 steps in 2,500 states", "CPU time and memory"
    for name in (*ONLINE, "r-max", "interval-halting", "mbie"):
        size = "--runs 1 --budget 20000 --horizon 20 -p random-mdp:states=2500"
        yield f"`{name}`", _alone(f"-a {name} {size}")


def _alone(options):
    done = subprocess.run([sys.executable, "-c", ALONE, options], capture_output=True, text=True)
    if done.returncode:
        return done.stderr.splitlines()[0]
    return done.stdout.strip()


def rlberry_rows():
    from rlberry.envs import FiniteMDP
    from rlberry_scool.agents import QLAgent, SARSAAgent, UCBVIAgent

    model = experiment(f"-a ucbvi {RIVER}").problem.model
    chain = model.chain
    moves = np.zeros((chain.states, chain.actions, chain.states))
    state, action, _ = np.indices(chain.probability.shape)
    np.add.at(moves, (state, action, chain.next_states), chain.probability)
    river = FiniteMDP((chain.probability * model.paid).sum(axis=2), moves)
    greedy = {"gamma": 0.95, "exploration_type": "epsilon", "exploration_rate": 0.1}
    rivals = {
        "q-learning": lambda: QLAgent(river, **greedy).fit(5000),
        "sarsa": lambda: SARSAAgent(river, **greedy).fit(5000),
        # Its budget counts episodes.
        "ucbvi": lambda: UCBVIAgent(river, horizon=20).fit(250),
    }
    yield "5,000 steps", "rlberry, 1 run", "Ours, 1 run", "Ratio", "Ours, 200 runs", "Ratio"
    for name, fit in rivals.items():
        fit()  # Lets numba compile.
        theirs = seconds(fit, clock=time.process_time)
        row = [f"`{name}`", f"{theirs:.3f} s"]
        for runs in (1, 200):
            ours = cpu_seconds(f"-a {name} {RIVER} --runs {runs} --budget 5000")
            row += [f"{ours:.3f} s", f"{runs * theirs / ours:.3g}x"]
        yield row
