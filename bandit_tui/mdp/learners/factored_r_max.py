import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Array, Bools, Floats
from bandit_tui.errors import InputError
from bandit_tui.mdp.known_states import KnownMemory, transition_leverage
from bandit_tui.mdp.learners.r_max import RMax, RMaxRule
from bandit_tui.mdp.memory import WalkMemory
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.world import World
from bandit_tui.mdp.worlds.sysadmin import SysAdmin


class FactoredMemory(KnownMemory):
    ring: SysAdmin
    # By (entry, state, action): whether the pair draws on that entry of the structure.
    uses: Bools
    # By (entry, run): the frozen chance of running, or NaN.
    chances: Floats


class FactoredRMax(RMaxRule[FactoredMemory], name="factored-r-max"):
    """R-max that is told the world's structure, and learns only its few unknown numbers.

    On a ring of k machines it estimates 4k chances of running, one for each machine, own state and
    neighbour's state. A pair is known when all the chances that it uses have m samples. The proof
    needs m = 2k ln(8k / delta) ((T - 1) / epsilon)^2. Kearns and Koller (1999);
    Guestrin, Patrascu and Schuurmans (2002).
    """

    memory_type: ClassVar[type[WalkMemory]] = FactoredMemory

    def start(self, m: FactoredMemory) -> None:
        super().start(m)
        m.ring = SysAdmin(machines=m.actions - 1)
        entries = np.arange(4 * m.ring.machines)
        m.uses = (m.ring.entries() == entries[:, None, None, None]).any(axis=3)
        # With one step, no transition matters.
        unknown = np.nan if transition_leverage(m.setting) else 0
        m.chances = np.full((len(entries), m.runs), unknown, float)

    def mark_known(self, m: FactoredMemory) -> Bools:
        """Freeze each chance that has its m samples, and rebuild the model from the chances."""
        n = self._samples(m)
        new = np.isnan(m.chances) & (n >= m.needed)
        for entry, run in np.argwhere(new):
            ran = m.seen.counts[m.uses[entry], :, run] @ m.ring.running()[:, entry // 4]
            m.chances[entry, run] = ran.sum() / n[entry, run]
        changed = np.asarray(new.any(axis=0) | (m.plans == 0))
        for run in np.flatnonzero(changed):
            p = m.ring.transitions(m.chances[:, run])
            known = m.frozen[:, :, run] = ~np.isnan(p.sum(axis=2))
            m.models.probability[..., run] = np.where(known[:, :, None], p, 0)
            m.reward[:, :, run] = np.where(known, m.ring.unit_rewards(), 0)
        return changed

    def _samples(self, m: FactoredMemory) -> Floats:
        """By (entry, run): the tries of all the pairs that draw on it."""
        return self.gathered(m, m.seen.tries.reshape(-1, m.runs).T).T

    def error_bound(self, setting: Setting, pairs: int) -> float:
        # Chernoff puts each chance within KL ln(8k / delta) / m. KL adds over the k independent
        # machines, and Pinsker turns the sum into L1: k times fewer samples than adding L1 errors.
        k = setting.actions - 1
        level = math.log(8 * k / setting.goal.delta)
        return transition_leverage(setting) * math.sqrt(2 * k * level)

    def check(self, world: World, setting: Setting) -> None:
        if not isinstance(world, SysAdmin):
            raise InputError(f"it needs a factored world, and {world.name} is flat; use sysadmin")
        super().check(world, setting)

    def unknowns(self, world: World) -> int:
        return 4 * (world.model.chain.actions - 1)

    def remarks(self, world: World, setting: Setting, findings: Mapping[str, Array]) -> list[str]:
        needed = self.pairs(world) * RMax(m=self.m).needed(setting, self.pairs(world))
        saving = f"it learns {self.unknowns(world)} numbers; flat r-max needs {needed:,.0f} "
        saving += "samples or more to know every pair"
        return [saving, *super().remarks(world, setting, findings)]

    def gathered(self, m: FactoredMemory, tries: Floats) -> Floats:
        return np.asarray(tries @ m.uses.reshape(len(m.uses), -1).T.astype(float))

    def sources(self, m: FactoredMemory, counts: Bools) -> Bools:
        return np.asarray(counts @ m.uses.reshape(len(m.uses), -1))

    def count_down(self, m: FactoredMemory) -> None:
        n = self._samples(m)
        missing = np.where(np.isnan(m.chances), m.needed - n, np.inf)
        # Pairs share an entry's missing samples, so that together they cannot pass m unnoticed.
        share = np.ceil(missing / m.uses.sum(axis=(1, 2))[:, None])
        m.countdown = np.where(m.uses[..., None], share[:, None, None], np.inf).min(axis=0)
        filled = np.where(np.isnan(m.chances), n / m.needed, 1)
        m.known = np.where(m.uses.max(axis=2)[..., None], filled[:, None], 1).min(axis=0)
