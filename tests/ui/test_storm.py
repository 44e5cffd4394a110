"""Random input never crashes the app, and long use does not make it grow."""

import gc
import random
import secrets
import tracemalloc

import pytest
from textual import events

from bandit_tui.ui.actions import ACTIONS
from bandit_tui.ui.dialogs import Prompt
from bandit_tui.ui.keys import Pasted
from bandit_tui.work import session
from tests.helpers import User, experiment

KEYS = [key for action in ACTIONS.values() for key in action.keys if action.name != "quit"]
TYPED = [
    "0",
    "1",
    "-1",
    "2",
    "0.5",
    "1e9",
    "1e-9",
    "nan",
    "",
    "[1,2]",
    "[0.2,0.2,1]",
    "[/]",
    "腕\x1b",
    "auto",
]


LISTS = [
    "--kind compare -a ucb:c=[1,2] -a greedy -p gaussian:gap=[0,0.5] --runs 9 --steps 20",
    "-a ucb -a greedy:try_each=[true,false] --steps [5,20] --runs 9",
    "-a naive -a kl-lucb --delta [0.1,0.01] --runs 3",
    "-a r-max:m=[1,3] -a value-iteration -p riverswim:states=[2,3] --runs 2 --budget 200",
]


@pytest.mark.parametrize(("seed", "lists"), [(0, []), (1, LISTS)], ids=["plain", "lists"])
def test_a_storm_of_keys_clicks_and_resizes(seed, lists, monkeypatch):
    rng, user, visited = random.Random(seed), User(), set()
    state = user.state
    # One step of work per slice, and seeded "new" seeds, make the storm the same on any machine.
    state.session.seconds = 0
    monkeypatch.setattr(secrets, "randbelow", rng.randrange)
    # A click may land on the footer's "quit".
    monkeypatch.setitem(ACTIONS, "quit", ACTIONS["quit"]._replace(run=lambda state: None))
    for event in range(500):
        roll, (width, height) = rng.random(), user.size
        if lists and event % 40 == 0 and not state.dialog:
            state.open(experiment(lists[event // 40 % len(lists)]))
            user.press("G")
        if event % 10 == 0:
            assert [strip.cell_length for strip in user.strips] == [width] * height
        if isinstance(state.dialog, Prompt) and roll < 0.6:
            # Paths stay inside the test's own folder, and figures would only slow it.
            user.send("ctrl+u", Pasted(rng.choice(TYPED)), "enter")
        elif state.dialog and roll < 0.85:
            user.send(rng.choice(["enter", "escape", "down", "down", "pagedown"]))
        elif roll < 0.75:
            user.send(rng.choice([*KEYS, "left", "right", "down", "tab", "enter", "a"]))
        elif roll < 0.97:
            # The screen may be several events old, as it is on a slow link.
            x, y = rng.randrange(min(width, rng.choice([30, 300]))), rng.randrange(height)
            if roll < 0.92:
                user.click(x, y)
            else:
                user.mouse(rng.choice([events.MouseScrollUp, events.MouseScrollDown]), x, y)
        else:
            user.size = rng.choice(
                [(rng.randint(20, 300), rng.randint(5, 80)), (80, 24), (20, 5), (60, 12)]
            )
        if event % 2:
            state.session.pump()
        state.tick(rng.random())
        visited.add(state.tab.experiment.kind.name)
        errors = [outcome.error for outcome in state.session.outcomes.values() if outcome.error]
        assert not errors
    assert len(visited) == 4


def test_memory_stays_level_through_500_edits(monkeypatch):
    monkeypatch.setattr(session, "CACHE_BYTES", 500_000)
    user, used = User("-a greedy --runs 100 --steps 20", (80, 24)).press("G"), []
    for edit in range(500):
        # Tracing is slow. Older memory that is freed goes unseen, so a late start errs high.
        if edit == 200:
            tracemalloc.start()
        user.press("right")
        if edit % 25 == 0:
            assert "greedy initial=" in user.text
        if edit in (249, 499):
            gc.collect()
            used.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert used[1] - used[0] < 1_500_000
