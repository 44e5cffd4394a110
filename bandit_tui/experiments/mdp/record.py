"""What a planner's or learner's runs leave behind."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np

from bandit_tui.arrays import Array, Bools, Floats, Ints
from bandit_tui.experiments.halting import RunResults, Runs
from bandit_tui.experiments.margins import margin
from bandit_tui.experiments.stats import Estimate, Moments
from bandit_tui.mdp.method import MdpSnapshot

Curve = Literal["total", "regret"]


class MdpFrame(NamedTuple):
    """The watched run at one moment, beside the truth."""

    now: MdpSnapshot
    # V* by state, as the method sees the states; NaN for a log.
    best: Floats

    @property
    def samples(self) -> int:
        return self.now.samples

    @property
    def halted(self) -> bool | None:
        return self.now.halted

    @property
    def nbytes(self) -> int:
        trail = 0 if self.now.trail is None else self.now.trail.nbytes
        return 1500 + 7 * self.now.known.nbytes + trail


class WalkCurves(NamedTuple):
    """Reward gathered and regret in the world's own units, as far as every run went."""

    steps: Ints
    total: Moments
    regret: Moments
    # The most by which one step's reward, and one step's regret, can vary.
    reward_span: float
    regret_span: float

    def of(self, curve: Curve) -> Moments:
        return self.total if curve == "total" else self.regret

    def band(self, curve: Curve) -> Floats:
        return 2 * self.of(curve).se

    def margin(self, curve: Curve) -> Floats:
        """The margin that a verdict would allow the curve, at each point."""
        span = self.reward_span if curve == "total" else self.regret_span
        return margin(self.of(curve).se, self.steps.astype(float) * span, self.total.runs)

    def merge_runs(self, other: "WalkCurves") -> "WalkCurves":
        points = min(len(self.steps), len(other.steps))
        total = self.total.first_rows(points).merge_runs(other.total.first_rows(points))
        regret = self.regret.first_rows(points).merge_runs(other.regret.first_rows(points))
        return self._replace(steps=self.steps[:points], total=total, regret=regret)


@dataclass(frozen=True, eq=False)
class MdpRuns(Runs):
    """Values are from 0 to 1, at `state`. What does not apply to a method is NaN or None."""

    state: Ints
    value: Floats
    # Whether any policy would pass there, and whether the start cannot be reached from there.
    vacuous: Bools
    trapped: Bools
    # In the world's own units.
    gathered: Floats
    regret: Floats
    episode_return: Floats
    # Each is shaped (steps left - 1, state), or by state alone with a discount.
    policies: tuple[Ints | None, ...]
    findings: Mapping[str, Array]
    curves: WalkCurves | None
    # A planner's answer by state: from 0 to 1, and in the world's own units.
    values: Floats | None = None
    returns: Floats | None = None
    bias: Floats | None = None

    @property
    def nbytes(self) -> int:
        return super().nbytes + sum(p.nbytes for p in self.policies if p is not None)

    @property
    def some_lack_episodes(self) -> bool:
        return bool(np.isnan(self.episode_return).any())

    @property
    def mean_return(self) -> Estimate:
        """Over the runs in whose later half some episode ended."""
        returns = self.episode_return[~np.isnan(self.episode_return)]
        return Estimate.of(returns) if len(returns) else Estimate(np.nan, np.nan)

    def only(self, row: int) -> Self:
        findings = {name: values[row : row + 1] for name, values in self.findings.items()}
        policies = (self.policies[row],)
        return replace(super().only(row), policies=policies, findings=findings, curves=None)

    def join(self, other: Self) -> Self:
        findings = {k: np.concatenate([v, other.findings[k]]) for k, v in self.findings.items()}
        curves = self.curves.merge_runs(other.curves) if self.curves and other.curves else None
        policies = self.policies + other.policies
        return replace(super().join(other), policies=policies, findings=findings, curves=curves)


MdpRecord = RunResults[MdpRuns, MdpFrame]
