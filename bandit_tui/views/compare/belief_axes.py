"""The scales of reward that beliefs are drawn on, which move seldom as a run plays."""

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.render.terminal.axes import Axis, across


def zoomed_axis(rewards: Bounded, held: Floats, width: int) -> Axis:
    """The part of the range that `held` is in, since a few huge rewards can dwarf every mean."""
    span = rewards.span or 1.0
    held = np.clip(held[np.isfinite(held)], rewards.low, rewards.low + span) - rewards.low
    # The stride halves or doubles, so that the axis seldom moves.
    stride = span * 2.0 ** np.ceil(np.log2(max(np.ptp(held) / span, 1e-4))) / 2
    low = stride * np.floor(min(held.min(), span - stride) / stride)
    high = max(low + stride, stride * np.ceil(held.max() / stride))
    edge = (high - low) / 1e6
    return across(float(rewards.low + low - edge), float(rewards.low + high + edge), width)


def reward_axis(problem: Bandit, means: Floats, held: Floats, width: int, margin: int = 0) -> Axis:
    """An axis for the true means, `margin` strides around them, and whatever of `held` is near."""
    rewards = problem.rewards
    if problem.context_size and not isinstance(rewards, Bounded):
        # The means differ at every step, so the axis starts wide enough for most of them.
        means = np.append(means, [-1.4 * rewards.span, 1.4 * rewards.span])
    # It grows in whole strides, so that it seldom moves.
    stride = max(rewards.span / 2, float(np.ptp(means)) / 10) or 1
    if isinstance(rewards, Bounded):
        low, high = rewards.low, max(rewards.high, rewards.low + stride)
    else:
        low = stride * (np.floor(means.min() / stride) - margin)
        high = stride * (np.floor(means.max() / stride) + margin + 1)
    held = held[np.isfinite(held)]
    below, above = low - held.min(initial=low), held.max(initial=high) - high
    low -= stride * min(12, np.ceil(below / stride))
    high += stride * min(12, np.ceil(above / stride))
    # Rounding must not put a value at the very end off the scale.
    edge = (high - low) / 1e6
    return across(float(low - edge), float(high + edge), width)
