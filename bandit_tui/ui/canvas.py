"""The widget that shows the screen's lines, and repaints only the cells that changed."""

from itertools import takewhile

from rich.cells import cell_len
from rich.segment import Segment
from textual._compositor import ChopsUpdate
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from bandit_tui.views.text import Line
from bandit_tui.views.themes import resolve


def _same_cells(old: Line, new: Line, direction: int) -> int:
    """How many cells two lines share from the left (1) or from the right (-1)."""
    same = 0
    for before, after in zip(old[::direction], new[::direction], strict=False):
        if before.style != after.style:
            break
        if before.text != after.text:
            pairs = zip(before.text[::direction], after.text[::direction], strict=False)
            shared = "".join(a for a, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
            # The next character may combine with the last shared one.
            return same + (cell_len(shared[:-1]) if cell_len(shared) == len(shared) else 0)
        same += cell_len(after.text)
    return same


def trimmed(update: ChopsUpdate) -> ChopsUpdate:
    """The update without the unchanged start of each line, which Textual would resend."""
    reach: dict[int, tuple[int, int]] = {}
    for y, left, right in update.spans:
        reach[y] = reach.get(y, (left, right))[0], right
    chops, ends = list(update.chops), list(update.chop_ends)
    for y, (left, right) in reach.items():
        line = Strip.join(chops[y].values())
        # Cutting through a wide character would blank it.
        if line.cell_length != len(line.text):
            reach[y] = left, right = 0, line.cell_length
        chops[y], ends[y] = {left: line.crop(left, right)}, [right]
    return ChopsUpdate(chops, [(y, *span) for y, span in reach.items()], ends)


class Canvas(Widget):
    ALLOW_SELECT = False
    DEFAULT_CSS = "Canvas { width: 1fr; height: 1fr; }"

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self.lines: list[Line] = []
        self._theme, self._width = "", 0

    def show(self, lines: list[Line], width: int, theme: str) -> None:
        old, self.lines = self.lines, lines
        if (theme, width, len(lines)) != (self._theme, self._width, len(old)):
            self._theme, self._width = theme, width
            self.refresh()
            return
        regions = []
        for row, (before, after) in enumerate(zip(old, lines, strict=True)):
            if before != after:
                left, right = _same_cells(before, after, 1), width - _same_cells(before, after, -1)
                if left < width:
                    regions.append(Region(min(left, right), row, max(1, abs(right - left)), 1))
        if regions:
            self.refresh(*regions)

    def render_line(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else []
        segments: list[Segment] = []
        plain = resolve(self._theme, "")
        for text, words, _ in line:
            style, last = resolve(self._theme, words), segments[-1].style if segments else plain
            # Blanks can keep the colour before them, which saves sending a change of style.
            alike = last and (last.bgcolor, last.reverse) == (style.bgcolor, style.reverse)
            segments.append(
                Segment(text, last if alike and text.isspace() and not style.reverse else style)
            )
        return Strip(segments).simplify().adjust_cell_length(self.size.width, self.rich_style)
