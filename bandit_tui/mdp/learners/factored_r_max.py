import math

import numpy as np

from bandit_tui.arrays import Array, Floats
from bandit_tui.errors import InputError
from bandit_tui.mdp.knowing import leverage
from bandit_tui.mdp.learner import Run, Setting
from bandit_tui.mdp.learners.r_max import Optimistic, RMax
from bandit_tui.mdp.walker import Walker
from bandit_tui.mdp.world import World
from bandit_tui.mdp.worlds.sysadmin import SysAdmin


class FactoredRMax(Optimistic, name="factored-r-max"):
    """R-max that is told the world's structure, and learns only its few unknown numbers.

    On a ring of k machines it estimates 4k chances of running, one for each machine, own state and
    neighbour's state. A pair is known when all the chances that it uses have m samples. The proof
    needs m = 2k ln(8k / delta) ((T - 1) / epsilon)^2. Kearns and Koller (1999);
    Guestrin, Patrascu and Schuurmans (2002).
    """

    @property
    def by_state(self) -> bool:
        return False

    def check(self, world: World, setting: Setting) -> None:
        if not isinstance(world, SysAdmin):
            raise InputError(f"it needs a factored world, and {world.name} is flat; use sysadmin")

    def doubt(self, world: World, setting: Setting) -> float:
        # Chernoff puts each chance within KL ln(8k / delta) / m. KL adds over the k independent
        # machines, and Pinsker turns the sum into L1: k times fewer samples than adding L1 errors.
        k = setting.actions - 1
        return leverage(setting) * math.sqrt(2 * k * math.log(8 * k / setting.goal.delta))

    def to_learn(self, setting: Setting) -> int:
        return 4 * (setting.actions - 1)

    def remarks(self, world: World, setting: Setting, runs: dict[str, Array]) -> list[str]:
        flat = RMax(m=self.m)
        needed = setting.states * setting.actions * (self.m or flat.proven_m(world, setting))
        saving = f"it learns {self.to_learn(setting)} numbers; flat r-max needs {needed:,.0f} "
        saving += "samples or more to know every pair"
        return [saving, *super().remarks(world, setting, runs)]

    def start(self, run: Run[Walker], world: World) -> None:
        assert isinstance(world, SysAdmin)
        run.structure = world
        # uses[e, s, a]: whether the pair draws on entry e.
        entries = np.arange(4 * world.machines)[:, None, None]
        run.uses = (world.entries() == entries[..., None]).any(axis=3)
        run.chances = np.full(len(entries), np.nan)
        if not leverage(run.setting):
            # With one step, no transition matters.
            run.chances[:] = 0
        super().start(run, world)

    def _missing(self, run: Run[Walker]) -> Floats:
        tries = (run.uses * run.sampler.seen.tries).sum(axis=(1, 2))
        return np.where(np.isnan(run.chances), run.m - tries, np.inf)

    def quota(self, run: Run[Walker]) -> Floats:
        # Pairs share an entry's remaining samples, so that together they cannot overshoot m.
        share = np.maximum(
            1, np.floor(np.minimum(self._missing(run), 1e18) / run.uses.sum(axis=(1, 2)))
        )
        quota = np.where(run.uses, share[:, None, None], np.inf).min(axis=0)
        return np.hstack([quota, quota[:, :1]])

    def absorb(self, run: Run[Walker]) -> bool:
        world, missing = run.structure, self._missing(run)
        for entry in np.flatnonzero(missing <= 0):
            ran = run.sampler.seen.counts[run.uses[entry]] @ world.running()[:, entry // 4]
            run.chances[entry] = ran.sum() / run.m
        filled = np.where(np.isnan(run.chances), 1 - missing / run.m, 1)
        run.known = np.where(run.uses, filled[:, None, None], 1).min(axis=(0, 2))
        if run.plans and not (missing <= 0).any():
            return False
        chance = world.transitions(run.chances)
        run.frozen = ~np.isnan(chance).any(axis=2)
        run.chain.chance[:] = np.nan_to_num(chance) * run.frozen[:, :, None]
        run.reward = world.unit_rewards() * run.frozen
        return True
