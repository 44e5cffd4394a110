"""The interval from 0 to 1: its reward, the cells that the method sees, and the agent."""

from itertools import pairwise

import numpy as np

from bandit_tui.mdp.worlds.line import Line as LineWorld
from bandit_tui.present.numbers import count
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.mdp.pictures.marks import Marks, rising
from bandit_tui.views.mdp.pictures.scene import Room, Scene, Sketch, WorldPicture


class LinePicture(WorldPicture, world=LineWorld):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.marks = Marks(scene)

    def wants(self, most: Room) -> Room:
        return Room(most.width, min(most.height, max(12, most.width // 8)))

    def draw(self, width: int, height: int) -> list[Line]:
        sheet, inner = Sketch(width, height), max(1, width - 1)
        slope = max(0, (height - 3) // 3)
        band = max(1, height - slope - 3)
        if slope:
            self._reward(sheet, slope)
        sheet.put(0, slope, *self.marks.walk_line(inner))
        self._cells(sheet, slope + 1, band)
        self._axis(sheet, slope + 1 + band)
        return sheet.lines()

    def _reward(self, sheet: Sketch, rows: int) -> None:
        heights = np.linspace(0, rows, sheet.width)
        for row in range(rows):
            bars = "".join(rising(height - (rows - 1 - row)) for height in heights)
            sheet.put(0, row, Span(bars, "warn"))
        label = "The reward is the position, from 0 to 1." if rows > 2 else "reward"
        sheet.put(0, 0, Span(label, "warn"))

    def _cells(self, sheet: Sketch, y: int, rows: int) -> None:
        marks, cells, inner = self.marks, self.scene.states, max(1, sheet.width - 1)
        grounds = [marks.paints[cell] for cell in marks.pooled(inner + 1)]
        for row in range(y, y + rows):
            sheet.put(0, row, *(ground.span(1) for ground in grounds))
        # Cells too narrow to tell apart get an arrow every few columns.
        apart = cells * 2 <= inner
        groups = cells if apart else max(1, inner // 3)
        edges = pairwise(group * inner // groups for group in range(groups + 1))
        for cell, (left, right) in zip(marks.pooled(groups), edges, strict=True):
            paint, room = marks.paints[cell], right - left - 1
            texts = [marks.choice(cell, inner // groups - 1)]
            if apart:
                for row in range(y, y + rows):
                    wall = Span("│", "muted")
                    sheet.put(left, row, wall, paint.span(room), wall)
                if rows > 1:
                    texts.append(marks.figure(cell, min(6, room)))
            else:
                paint = grounds[(left + right + 1) // 2]
            for row, text in enumerate(texts):
                span = Span(text, marks.written_on(paint, bold=row == 0))
                sheet.centre((left + right + 1) // 2, y + (rows - len(texts)) // 2 + row, span)

    def _axis(self, sheet: Sketch, y: int) -> None:
        inner, ticks = sheet.width - 1, 10 if sheet.width >= 50 else 2
        labels = y + 1 if y + 1 < sheet.height else y
        if labels > y:
            sheet.put(0, y, Span("─" * sheet.width, "muted"))
        for tick in range(ticks + 1):
            x = tick * inner // ticks
            sheet.put(x, y, Span("┬", "muted"))
            sheet.centre(x, labels, Span(f"{tick / ticks:g}"))

    def legend(self) -> list[Line]:
        cells = count(self.scene.states, "cell")
        seen = f"it sees {cells}" if self.scene.run.cover is None else f"a cover of {cells}"
        return [*self.marks.legend("←→"), [Span(seen, "muted")]]
