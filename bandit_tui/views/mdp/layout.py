"""Shares the room between a world's picture, its legends, the status and the value chart."""

from bandit_tui.present.numbers import compact, count
from bandit_tui.render.terminal.text import Line, Span, beside, block, cells, frame, rule, walls
from bandit_tui.views.mdp.pictures import picture_of
from bandit_tui.views.mdp.pictures.colours import colour_legend
from bandit_tui.views.mdp.pictures.scene import Room, Scene, WorldPicture
from bandit_tui.views.mdp.status import known_share, status
from bandit_tui.views.mdp.values import value_chart

# The least room in which a chart can be read.
_CHART = Room(40, 7)
# From this height on, the status has a fourth row and an edge of its own.
_ROOMY = 24
_OWN_CORNERS = str.maketrans("├┤", "╭╮")


def run_panel(scene: Scene, title: Line, width: int, height: int) -> list[Line]:
    """The picture comes first. The chart goes beside it or below, if it leaves the room."""
    if not scene.run.has_values:
        return world_panel(scene, title, width, height)
    picture, inner = picture_of(scene), width - 2
    words = status_rows(scene, inner, height)
    # Two edges of the picture, and a row for each of the two legends.
    tall = max(1, height - 4 - len(words))
    whole = picture.wants(Room(inner, tall))

    # At most a fifth narrower, so that only a picture that is far from wide has a chart beside it.
    left = max(min(whole.width + 4, width - _CHART.width), width * 2 // 5)
    if left - 2 >= 0.8 * whole.width and width - left >= _CHART.width and tall >= _CHART.height:
        key = _on_edge(_colours(scene), left)
        world = frame(_drawn(picture, left - 2, tall), left, tall + 2, title, _note(scene), key)
        chart = value_chart(scene.run, width - left, tall + 2, scene.look)
        chart[0] = [span._replace(text=span.text.translate(_OWN_CORNERS)) for span in chart[0]]
        legend, scale = _on_edge(picture.legend(), width), _on_edge(_remarks(scene, width), width)
        return beside(world, chart) + frame(words, width, len(words) + 2, legend, [], scale)

    # The chart's top edge is the picture's bottom one.
    most = tall + 1 - max(_CHART.height, height // 4)
    if most < min(whole.height, picture.enough_rows):
        return world_panel(scene, title, width, height)
    rows = picture.wants(Room(inner, most)).height
    # A spare row keeps the legend's swatches apart from the picture.
    inside = block(_drawn(picture, inner, rows), inner, min(rows + 1, most))
    inside.append(in_a_row(picture.legend(), inner))
    lines = [
        rule(width, "╭╮", title, _note(scene)),
        *walls(inside, width, len(inside)),
        rule(width, "├┤", _colour_key(scene, width)),
        *walls(words, width, len(words)),
    ]
    return lines + value_chart(scene.run, width, height - len(lines), scene.look)


def world_panel(scene: Scene, title: Line, width: int, height: int) -> list[Line]:
    """The picture and the status, with no chart."""
    picture, inner = picture_of(scene), width - 2
    legend, words = in_a_row(picture.legend(), inner), status_rows(scene, inner, height)
    key = _colour_key(scene, width)
    if height < _ROOMY:
        drawn = _drawn(picture, inner, max(1, height - 3 - len(words)))
        return frame([*drawn, legend, *words], width, height, title, _note(scene), key)
    inside = [*_drawn(picture, inner, height - 4 - len(words)), legend]
    return [
        rule(width, "╭╮", title, _note(scene)),
        *walls(inside, width, len(inside)),
        rule(width, "├┤", key),
        *walls(words, width, len(words)),
        rule(width, "╰╯"),
    ]


def chart_panel(scene: Scene, title: Line, width: int, height: int) -> list[Line]:
    """The status and the chart, with no picture."""
    words = status_rows(scene, width - 2, height)
    lines = [rule(width, "╭╮", title), *walls(words, width, len(words))]
    return lines + value_chart(scene.run, width, height - len(lines), scene.look)


def status_rows(scene: Scene, width: int, height: int) -> list[Line]:
    """Always as many for one height, so that the picture keeps its size as the words change."""
    rows = 4 if height >= _ROOMY else 3
    return block(status(scene.run, width, rows), width, rows)


def centred(lines: list[Line], width: int, height: int) -> list[Line]:
    margin = Span(" " * ((width - max(map(cells, lines), default=0)) // 2))
    above: list[Line] = [[] for _ in range((height - len(lines)) // 2)]
    return block(above + [[margin, *line] for line in lines], width, height)


def in_a_row(entries: list[Line], width: int) -> Line:
    """As many whole entries as fit."""
    line: Line = []
    for entry in entries:
        longer = [*line, Span("  " if line else " "), *entry]
        if cells(longer) <= width:
            line = longer
    return line


def _drawn(picture: WorldPicture, width: int, height: int) -> list[Line]:
    return centred(picture.draw(width, height), width, height)


def _note(scene: Scene) -> Line:
    if scene.leap is None:
        return []
    steps = int(scene.leap.sum())
    length = count(steps, "step") if steps < 10_000 else f"{compact(steps)} steps"
    return [Span(f"leapt {length}", "warn")]


def _on_edge(entries: list[Line], width: int) -> Line:
    """As many whole entries as fit on the edge of a frame."""
    return in_a_row(entries, width - 3)[1:]


def _colours(scene: Scene) -> list[Line]:
    return [] if scene.grows_tree else [colour_legend(scene)]


def _colour_key(scene: Scene, width: int) -> Line:
    return _on_edge([*_colours(scene), *_remarks(scene, width)], width)


def _remarks(scene: Scene, width: int) -> list[Line]:
    entries, model = [], scene.world.model
    # A wider status has this count among its own.
    if scene.run.knows_states and width <= 72:
        entries.append([Span(f"{known_share(scene.run)} known", "bold")])
    if (model.low, model.high) != (0, 1):
        scale = f"rewards {compact(model.low)} to {compact(model.high)} as 0 to 1"
        entries.append([Span(scale, "muted")])
    return entries
