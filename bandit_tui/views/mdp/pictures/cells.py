"""A grid of cells, drawn as large as its room allows. Smaller cells show less."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from bandit_tui.render.terminal.clicks import Touch
from bandit_tui.render.terminal.text import Line, Span, window
from bandit_tui.views.mdp.pictures.colours import Paint
from bandit_tui.views.mdp.pictures.scene import Room

_TALLEST = 11
AGENT = "agent reverse bold"
START = "start reverse bold"
TRAIL = "trail reverse"
# For each arrow: the way it points, as (down, right), its head and its shaft.
_ARROWS = {
    "←": (0, -1, "◀", "━"),
    "→": (0, 1, "▶", "━"),
    "↑": (-1, 0, "▲", "┃"),
    "↓": (1, 0, "▼", "┃"),
    "↙": (1, -1, "↙", " "),
    "↘": (1, 1, "↘", " "),
}


class Cell(NamedTuple):
    paint: Paint
    # A landmark's sign and name, such as "★" and "goal".
    sign: str = ""
    name: str = ""
    arrows: str = ""
    figure: str = ""
    # Whether it is on the agent's trail, and a bar for the time spent here in a leap.
    trodden: bool = False
    bar: str = ""
    # What stands on it: the agent, or the cursor.
    token: str = ""
    solid: bool = False
    touch: Touch | None = None


Cells = list[list[Cell]]


def cell_size(columns: int, rows: int, most: Room) -> Room:
    """About twice as wide as high, which looks square. One by one is the least."""
    across = most.width // columns
    height = max(1, min(most.height // rows, (across + 1) // 2, _TALLEST))
    if rows > most.height:
        return Room(1, 1)
    return Room(max(1, min(across, 2 * height + 1)), height)


def grid_room(columns: int, rows: int, most: Room, halves: bool) -> Room:
    size = cell_size(columns, rows, most)
    height = (rows + 1) // 2 if size.width == 1 and halves else rows * size.height
    return Room(min(most.width, columns * size.width), min(most.height, height))


def draw_grid(cells: Cells, most: Room, halves: bool, focus: tuple[int, int]) -> list[Line]:
    """With `halves`, two small cells share a character. What cannot fit is cut around `focus`."""
    size = cell_size(len(cells[0]), len(cells), most)
    halved = size.width == 1 and halves
    rows = _page(len(cells), 2 * most.height if halved else most.height, focus[0])
    columns = _page(len(cells[0]), most.width, focus[1])
    shown = [row[columns] for row in cells[rows]]
    if halved:
        return [_joined(_half_blocks(shown[y : y + 2])) for y in range(0, len(shown), 2)]
    lines = []
    for row in shown:
        tiles = [_tile(cell, size) for cell in row]
        for y in range(size.height):
            lines.append(_joined([span for tile in tiles for span in tile[y]]))
    return lines


def _page(count: int, size: int, focus: int) -> slice:
    shown = window(count, size, focus, focus // size * size)
    return slice(shown.start, shown.stop)


def _joined(line: Line) -> Line:
    """With neighbours of one style as one span, which is less to send to the terminal."""
    runs = groupby(line, key=lambda span: (span.style, span.click))
    return [Span("".join(span.text for span in spans), *shared) for shared, spans in runs]


def _colour(cell: Cell) -> str:
    if cell.token:
        return "agent"
    if cell.sign == "S":
        return "start"
    return "trail" if cell.trodden else cell.paint.colour


def _half_blocks(rows: Cells) -> Line:
    colours = [[_colour(cell) for cell in row] for row in rows]
    below = colours[1] if len(rows) > 1 else ["back"] * len(rows[0])
    return [Span("▀", f"{top} on {bottom}") for top, bottom in zip(colours[0], below, strict=True)]


class _Tile:
    """One cell's characters, to be written over."""

    def __init__(self, cell: Cell, size: Room) -> None:
        self.cell, (self.width, self.height) = cell, size
        self.y, self.x = (self.height - 1) // 2, self.width // 2
        ground = Span(cell.paint.fill, cell.paint.style, cell.touch)
        self.rows = [[ground] * self.width for _ in range(self.height)]
        # On a texture, marks in the texture's own colour would be lost.
        textured = cell.paint.fill != " "
        self.bold = "bold" if textured else f"{cell.paint.style} bold"
        self.landmark = START if cell.sign == "S" else self.bold

    def write(self, y: int, x: int, text: str, style: str) -> None:
        for column, character in enumerate(text, x):
            if 0 <= y < self.height and 0 <= column < self.width:
                self.rows[y][column] = Span(character, style, self.cell.touch)

    def centre(self, y: int, text: str, style: str) -> None:
        self.write(y, (self.width - len(text) + 1) // 2, text, style)


# Most cells look as they did in the frame before.
@lru_cache(maxsize=4096)
def _tile(cell: Cell, size: Room) -> list[Line]:
    tile = _Tile(cell, size)
    if size.height >= 3 and size.width >= 5:
        _large(tile)
    else:
        _small(tile)
    return [_joined(row) for row in tile.rows]


def _small(tile: _Tile) -> None:
    cell = tile.cell
    arrows = cell.arrows if len(cell.arrows) < min(4, max(2, tile.width)) else "+"
    tile.centre(0, cell.sign or arrows, tile.landmark)
    if tile.height == 1:
        if tile.width > 1:
            tile.write(0, 0, cell.bar, tile.bold)
    else:
        if cell.sign and cell.arrows:
            tile.centre(1, arrows, tile.bold)
        elif len(cell.figure) < tile.width:
            tile.centre(1, cell.figure, cell.paint.style)
        tile.write(1, 0, cell.bar, tile.bold)
    if cell.trodden:
        tile.centre(0, cell.sign or arrows or " ", TRAIL)
    if cell.token:
        for y in range(tile.height):
            tile.write(y, 0, " " * tile.width, AGENT)
        tile.centre(0, cell.token, AGENT)


def _large(tile: _Tile) -> None:
    cell = tile.cell
    if not cell.solid:
        _edges(tile)
    landmark = f"{cell.sign} {cell.name}"
    if len(landmark) > tile.width - 2:
        landmark = cell.sign
    if not (cell.arrows or cell.figure):
        tile.centre(tile.y, landmark if cell.sign else "", tile.landmark)
        _emblem(tile)
    elif cell.sign:
        tile.write(0, 1, landmark if tile.height >= 5 else cell.sign, tile.landmark)
    if len(cell.figure) <= tile.width - 2:
        tile.centre(tile.y, cell.figure, cell.paint.style)
    for arrow in cell.arrows:
        _arrow(tile, arrow)
    tile.write(tile.height - 1, 1, cell.bar * (1 + tile.width // 9), tile.bold)
    if cell.trodden:
        fits = len(cell.figure) <= tile.width - 2
        tile.centre(tile.y, cell.figure.center(3) if fits else "   ", TRAIL)
    if cell.token:
        _token(tile)


def _emblem(tile: _Tile) -> None:
    """A hole or a goal, drawn large enough to be told from afar."""
    cell = tile.cell
    if tile.height < 4 or tile.width < 9:
        return
    if cell.sign == "★":
        stars = " ".join("★" * ((tile.width - 3) // 2))
        tile.centre(tile.y - 1, stars, tile.bold)
        tile.centre(tile.y + 1, stars, tile.bold)
    elif cell.sign == "○" and cell.paint.tints:
        width, reach = tile.width - 2 - 2 * (tile.width // 15), max(1, (tile.height - 3) // 2)
        rim = f"depth on {cell.paint.colour}"
        for y in range(tile.y - reach + 1, tile.y + reach):
            tile.centre(y, " " * width, "on depth")
        tile.centre(tile.y - reach, f"▄▄{'█' * (width - 4)}▄▄", rim)
        tile.centre(tile.y + reach, f"▀▀{'█' * (width - 4)}▀▀", rim)
        tile.centre(tile.y, f"{cell.sign} {cell.name}", "over-depth bold on depth")


def _edges(tile: _Tile) -> None:
    if tile.cell.paint.tints:
        style = f"back on {tile.cell.paint.colour}"
        for y in range(tile.height - 1):
            tile.write(y, 0, "▏", style)
        tile.write(tile.height - 1, 0, "▁" * tile.width, style)


def _arrow(tile: _Tile, arrow: str) -> None:
    """It points outward from the figure in the middle."""
    if arrow not in _ARROWS:
        tile.centre(tile.y + 1, arrow, tile.bold)
        return
    down, right, head, shaft = _ARROWS[arrow]
    if down:
        reach = 2 if tile.height >= 7 and not right else 1
        tile.write(tile.y + down, tile.x, shaft if reach > 1 else "", tile.bold)
        tile.write(tile.y + down * reach, tile.x + 2 * right, head, tile.bold)
        return
    reach = min(4 if tile.width >= 11 else 3, (tile.width - 1) // 2)
    if reach == 4 and len(tile.cell.figure) <= 5:
        tile.write(tile.y, tile.x + 3 * right, shaft, tile.bold)
    tile.write(tile.y, tile.x + right * reach, head, tile.bold)


def _token(tile: _Tile) -> None:
    width = 5 if tile.width >= 7 else 3
    tile.centre(tile.y, tile.cell.token.center(width), AGENT)
    if tile.cell.paint.tints:
        rim = f"agent on {tile.cell.paint.colour}"
        tile.centre(tile.y - 1, "▄" * width, rim)
        tile.centre(tile.y + 1, "▀" * width, rim)
