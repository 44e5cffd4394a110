"""Lays out a picture of beliefs: a legend, a band of rows for each arm, and the scale."""

import numpy as np

from bandit_tui.present.terms import Terms
from bandit_tui.render.terminal.axes import ruler
from bandit_tui.render.terminal.text import Line, Span, cells, fit, walls
from bandit_tui.render.terminal.tracks import Track, visible_arms
from bandit_tui.views.compare.beliefs import Column, Legend, Picture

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
