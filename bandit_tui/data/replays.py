"""Simulations of a reward table: those that it opens with, and what a bandit would have earned."""

import math
from typing import Any

import numpy as np

from bandit_tui.arrays import Floats, stream, sum_by
from bandit_tui.bandits.problems.table import RewardTable
from bandit_tui.components import Component
from bandit_tui.pac.search import usual_epsilon

# As many steps as the file has samples, within limits that keep the wait short.
_FEWEST_STEPS, _MOST_STEPS = 100, 20_000
_TEST_SHARE = 0.3
_PAC_SAMPLES = 5000
MOST_ARMS = 50
_RUNS, _DRAWS = 200, 10
# It looks at its rewards whenever they have grown by this share.
_GROWTH = 0.1


def simulations(problem: Component, kind: str, steps: int | None = None) -> dict[str, Any]:
    """The settings and agents that suit a table on a tab. Empty if there are none of its own."""
    if not isinstance(problem, RewardTable) or kind not in ("compare", "pac"):
        return {}
    table = _halting(problem) if kind == "pac" else _savings(problem, steps or _steps(problem))
    return table | {"delta": problem.risk} if kind == "pac" and problem.risk else table


def _steps(problem: RewardTable) -> int:
    steps = min(max(int(problem.counts.sum()), _FEWEST_STEPS), _MOST_STEPS)
    return max(steps, 4 * problem.size)


def _savings(problem: RewardTable, steps: int) -> dict[str, Any]:
    """An even split, a test that then commits, and Thompson."""
    pulls = max(1, round(_TEST_SHARE * steps / problem.size))
    return {
        "caption": f"Each strategy draws {steps:,} of the file's rows. Its regret "
        "is the reward that it loses against always choosing the file's leader.",
        "kind": "compare",
        "steps": steps,
        "runs": 100,
        "agents": [
            {"type": "uniform", "label": "even split"},
            {"type": "explore-then-commit", "pulls": pulls, "label": "test-then-commit"},
            {"type": "thompson"},
        ],
        "view": {"chart": "regret", "log": False},
    }


def _halting(problem: RewardTable) -> dict[str, Any]:
    """Best-arm methods, with an epsilon that they can reach within their budget."""
    limits, mean = problem.rewards, float(problem.rows.means.max())
    # The most that rewards with this mean can vary, which is what a proven method allows for.
    deviation = math.sqrt(max(0.0, (mean - limits.low) * (limits.high - mean)))
    each = min(max(int(problem.counts.sum()), _FEWEST_STEPS), _PAC_SAMPLES) / problem.size
    quick = min(5 * deviation / math.sqrt(each), limits.span / 10)
    # It is finer where any arm would meet that, at up to 16 times the samples.
    epsilon = float(f"{min(quick, max(usual_epsilon(problem, 0), quick / 4)):.1g}")
    return {
        "caption": "How long would a fresh test take? Each method replays the file's rows until "
        "it has an arm within ε of the file's leader.",
        "kind": "pac",
        "epsilon": epsilon or 0.1,
        "runs": 50,
        "agents": [{"type": "eb-tc"}, {"type": "kl-lucb"}],
    }


def bandit_regret(means: Floats, deviation: float, samples: float) -> float:
    """The mean regret of Thompson sampling on normal rewards of a known standard deviation.

    A batch's rewards are drawn as one sum, so the time grows with the logarithm of the samples.
    """
    rng, shape = stream(0), (len(means), _RUNS)
    pulls, taken = np.ones(shape), float(len(means))
    totals = rng.normal(means[:, None], deviation, shape)
    while taken < samples:
        batch = min(max(taken * _GROWTH, _DRAWS), samples - taken)
        draws = rng.normal(totals / pulls, deviation / np.sqrt(pulls), (_DRAWS, *shape))
        chosen = draws.argmax(axis=1) * _RUNS + np.arange(_RUNS)
        more = sum_by(chosen, np.full(chosen.shape, batch / _DRAWS), shape)
        totals += rng.normal(more * means[:, None], deviation * np.sqrt(more))
        pulls, taken = pulls + more, taken + batch
    return float((means.max() - means) @ pulls.mean(axis=1))
