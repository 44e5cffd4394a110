"""The sentences that say why are true of what each method really did."""

import re
from itertools import pairwise

import numpy as np
import pytest

from bandit_tui.mdp.method import NOWHERE
from bandit_tui.pac.method import Gauge, explain
from bandit_tui.views.audit.banner import gauge_line, true_loss
from tests.helpers import User

NAMES = [f"arm {arm}" for arm in range(10)]


def filmed(options):
    item = User(f"{options} --runs 1").state.context.visible()[0]
    return item.agent, item.record.frames


@pytest.mark.parametrize("name", ["eb-tc", "kl-lucb", "lil-ucb", "track-and-stop"])
def test_the_sentence_names_the_arms_whose_counts_rose(name):
    method, frames = filmed(f"-a {name} --budget 60")
    assert len(frames) > 20
    for before, after in pairwise(frames[:-1]):
        move = explain(method, after.search, NAMES, False).move.lower()
        pulled = np.flatnonzero(after.search.pulls - before.search.pulls)
        assert all(NAMES[arm] in move for arm in pulled)
        if name == "eb-tc":
            leader = before.search.leader[0]
            assert move.startswith(f"arm {leader} led")
            assert ("leader's turn" in move) == (pulled[0] == leader)


def test_r_max_heads_for_the_first_unknown_state_upstream():
    _, frames = filmed("-a r-max:m=100 --budget 10000")
    checked = 0
    for frame in frames:
        unknown = np.flatnonzero(frame.now.known < 1)
        assert (frame.now.headings[unknown] == unknown).all()
        if len(unknown) and frame.now.gap[0] > 0.05:
            assert frame.now.headings[0] == unknown[0]
            checked += 1
    assert checked > 10 and frames[-1].now.headings[frames[-1].now.state] == NOWHERE


@pytest.mark.parametrize("options", ["-a eb-tc", "-a r-max:m=20"])
def test_the_reason_and_the_gauge_stay_after_the_halt(options):
    user = User(f"{options} --runs 3").press("G")
    assert "It has halted: " in user.text and " halts at " in user.text
    assert re.search(r"0 of 3 +0% to 70.8%", user.text)
    assert "It goes on: " in user.press(",").text


def test_a_falling_gauge_is_to_scale():
    line = gauge_line(Gauge("gap", 0.4, 0.05, 0.125, falls=True), 0.1, False, 114)
    bar = "".join(span.text for span in line if len(span.text) == 1)
    assert len(bar) == 80
    assert (bar.index("│"), bar.index("ε"), bar.index("─")) == (5, 10, 40)


def test_a_tiny_loss_is_told_in_plain_figures():
    assert true_loss(2.1e-8, 0.1) == "Its true loss is under 0.001."
