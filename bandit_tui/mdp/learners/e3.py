from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Bools, Ints
from bandit_tui.mdp.known_states import KnownMemory
from bandit_tui.mdp.learners.r_max import RMaxRule
from bandit_tui.mdp.memory import WalkMemory
from bandit_tui.mdp.method import NOWHERE, Situation
from bandit_tui.mdp.planning import Models
from bandit_tui.pac.why import Why


class E3Memory(KnownMemory):
    exploration: Ints
    # By (state, run): whether the unknown is out of reach from there.
    exploits: Bools


class E3(RMaxRule[E3Memory], name="e3"):
    """Plans twice, to explore and to exploit, and switches between the two explicitly.

    States become known as in R-max. The exploration plan maximises time in unknown states. Where
    that is worth less than epsilon / 2 it halts with the exploitation plan, or follows it if it may
    not halt; elsewhere it explores. Kearns and Singh (2002).
    """

    short: ClassVar[str] = "E3"
    memory_type: ClassVar[type[WalkMemory]] = E3Memory

    def start(self, m: E3Memory) -> None:
        super().start(m)
        m.answer, m.exploration = m.plan.copy(), m.plan.copy()
        m.exploits = np.zeros((m.states, m.runs), bool)

    def replan(self, m: E3Memory, runs: Ints, models: Models) -> None:
        exploit, value = self.best(m, runs, models, m.reward[:, :, runs], unknown=0, guess=m.answer)
        explore, reach = self.best(m, runs, models, 0, unknown=1, guess=m.exploration)
        m.answer[:, :, runs], m.exploration[:, :, runs] = exploit, explore
        m.lower[:, runs], m.upper[:, runs], m.values = value, value + reach, m.lower
        # One that halts keeps exploring until then, or an episode could stop short of the unknown.
        m.exploits[:, runs] = (reach < m.setting.goal.epsilon / 2) & (not self.halt)
        m.plan[:, :, runs] = np.where(m.exploits[:, runs], exploit, explore)

    def as_label(self, *, omit: tuple[str, ...] = ()) -> str:
        # Its paper asks for balanced wandering, where R-max's leaves the order open.
        label = super().as_label(omit=omit)
        return label if self.takes_turns or "m" in omit else f"{label} (random wandering)"

    def first_actions(self, m: E3Memory, run: int) -> Ints:
        return (m.plan if run in m.live else m.answer)[-1, :, run].copy()

    def stage(self, m: E3Memory, run: int) -> str:
        state = m.state[run]
        if not m.frozen[state, :, run].any():
            return "WANDER"
        return "EXPLOIT" if m.exploits[state, run] else "EXPLORE"

    def why(self, at: Situation) -> Why:
        if at.heading == at.now.state:
            move = f"WANDER: {at.here} is unknown, so it tries the actions that lack samples."
        elif at.heading != NOWHERE:
            goal = at.state_name(at.heading)
            move = f"EXPLORE: the unknown is within reach, so it heads for state {goal}."
        elif self.halt:
            move = "EXPLORE: little is in reach from here, but it explores until it halts."
        else:
            move = "EXPLOIT: the unknown is all but out of reach, so it earns what it can."
        return Why(move, super().why(at).stop)
