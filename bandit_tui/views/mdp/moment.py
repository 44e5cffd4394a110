"""The scene at one moment of a run: where the agent came from, or where a leap took it."""

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.experiments.view_settings import Colours
from bandit_tui.present.watched import Watched
from bandit_tui.render.terminal.chart import Look
from bandit_tui.views.mdp.pictures.colours import meanings
from bandit_tui.views.mdp.pictures.scene import Scene

_TRAIL = 8


def scene_of(run: Watched, look: Look, chosen: Colours | None) -> Scene:
    choices = meanings(run)
    colours = chosen if chosen and chosen in choices else choices[0]
    if not (run.walks and run.world.known):
        return Scene(run, look, colours)
    return Scene(run, look, colours, run.now.state, _trail(run), _leap(run))


def _trail(run: Watched) -> tuple[int, ...]:
    frames = run.record.frames
    passed: list[int] = []
    for frame in frames[max(0, run.at - _TRAIL) : run.at + 1]:
        trail = frame.now.trail
        passed = [] if trail is None else passed + trail[-_TRAIL:].tolist()
    if run.step and (later := frames[run.at + 1].now.trail) is not None:
        passed += later[: run.step][-_TRAIL:].tolist()
    passed = passed[-_TRAIL:]
    if not run.in_episodes or run.cover is not None:
        return tuple(passed)
    # Where no action leads from one state to the next, an episode has ended.
    chain, states = run.world.model.chain, [*passed, run.now.state]
    for index in reversed(range(len(passed))):
        state = states[index]
        if states[index + 1] not in chain.next_states[state][chain.probability[state] > 0]:
            return tuple(passed[index + 1 :])
    return tuple(passed)


def _leap(run: Watched) -> Floats | None:
    now = run.record.frames[run.at].now
    if run.at == 0 or run.step or now.trail is not None:
        return None
    spent = now.visits - run.record.frames[run.at - 1].now.visits
    return spent if np.any(spent) else None
