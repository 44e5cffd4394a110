"""The axes and the rows on which an agent's beliefs are drawn."""

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.present.terms import Terms
from bandit_tui.render.terminal.axes import Axis, across, ruler
from bandit_tui.render.terminal.text import Line, Span, cells, fit, walls
from bandit_tui.render.terminal.tracks import Track, visible_arms
from bandit_tui.views.compare.beliefs import Column, Legend, Picture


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


_TALLEST = 9


def arm_rows(
    picture: Picture, names: list[str], width: int, height: int, terms: Terms
) -> list[Line]:
    """Exactly `height` lines."""
    keys = [(mark, text.replace("true mean", terms.true_mean)) for mark, text in picture.legend()]
    legend = _legend([*keys, (Span("★", "good"), terms.best_arm)], width - 2)
    pull, room = picture.pull, max(1, height - 2 - len(legend))
    # The most pulled arms come first, and the mean only breaks ties.
    merit = pull.pulls + pull.means / (1 + 2 * abs(pull.means).max())
    arms = visible_arms(merit, room, keep=[pull.arm, int(pull.means.argmax())])
    name_width = min(18, max(cells([Span(names[arm])]) for arm in arms) + 4)
    columns = _fitting(picture.columns(), width - name_width)
    track_width = max(1, width - 3 - name_width - sum(column.width for column in columns))
    axis = picture.axis(track_width)
    tall = min(_TALLEST, room // len(arms))

    rows: list[Line] = [[] for _ in range((room - tall * len(arms)) // 2)]
    for arm in arms:
        tracks = [Track(axis, track_width) for _ in range(tall)]
        picture.paint(tracks, arm)
        rows += [[Span(" " * name_width), *track.line()] for track in reversed(tracks[1:])]
        figures = [span for column in columns for span in _figure(column, arm, picture)]
        rows.append([*_name(picture, names, arm, name_width), *tracks[0].line(), *figures])
    heading = [Span(f" {picture.heading}", "bold")]
    if len(arms) < len(names):
        heading.append(Span(f"  {len(arms)} of {len(names):,} arms", "muted"))
    if picture.off_scale:
        heading += [Span("  ◀▶", "warn bold"), Span(" off the scale", "muted")]
    titles = Span("".join(column.title.rjust(column.width) for column in columns), "muted")
    header = [*fit(heading, name_width + track_width), titles]
    scale = ruler(axis, name_width + 1, track_width, width, picture.scale, "├┤")
    lines = walls([*legend, header, *rows], width, height - 1)
    return [*lines, scale][: max(0, height)]


def _legend(entries: Legend, width: int) -> list[Line]:
    """As many lines as the entries need."""
    lines: list[Line] = [[]]
    for mark, meaning in entries:
        entry = [Span(" "), mark, Span(f" {meaning} ", "muted")]
        if lines[-1] and cells(lines[-1] + entry) > width:
            lines.append([])
        lines[-1] += entry
    return lines


def _fitting(columns: list[Column], width: int) -> list[Column]:
    """The columns that leave the picture most of the room. The first ones give way."""
    while len(columns) > 1 and sum(column.width for column in columns) > 0.47 * width:
        columns = columns[1:]
    return columns


def _name(picture: Picture, names: list[str], arm: int, width: int) -> Line:
    means = picture.pull.means
    star = Span("★ " if means[arm] == means.max() else "  ", "good")
    if arm == picture.pull.arm:
        return [*fit([Span(f"▸{names[arm]} ", "accent bold reverse")], width - 2), star]
    return [*fit([Span(f" {names[arm]}")], width - 2), star]


def _figure(column: Column, arm: int, picture: Picture) -> Line:
    text = Span(column.text(column.values[arm]).rjust(column.width - column.bar))
    if not column.bar:
        return fit([text], column.width)
    # The bar starts from zero, so that negative values point left.
    finite = column.values[np.isfinite(column.values)]
    low, high = finite.min(initial=0), finite.max(initial=column.full)
    size = (column.bar - 2) / (high - low or 1)
    value = float(np.clip(np.nan_to_num(column.values[arm]), low, high))
    start, stop = sorted(round((end - low) * size) for end in (0, value))
    bar = (" " * (start + 2) + "▆" * (stop - start)).ljust(column.bar)
    return fit([Span(bar, picture.ink), text], column.width)
