"""SysAdmin: the ring of machines in one state, beside all the states that there are."""

import math

from bandit_tui.mdp.worlds.sysadmin import SysAdmin
from bandit_tui.render.terminal.text import Line, Span, beside, block
from bandit_tui.views.mdp.pictures.general import cell_grid, coverage
from bandit_tui.views.mdp.pictures.marks import HEAVY, SOLID, Marks, entry, rising
from bandit_tui.views.mdp.pictures.scene import Room, Scene, Sketch, WorldPicture

_UP, _DOWN = Span("▲", "good"), Span("▼", "bad")


class Ring(WorldPicture, world=SysAdmin):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.marks = Marks(scene)
        self.machines = scene.world.model.chain.actions - 1
        self.state = scene.now.state if scene.agent is None else scene.agent

    def wants(self, most: Room) -> Room:
        return Room(most.width, min(most.height, max(13, most.width // 7)))

    def draw(self, width: int, height: int) -> list[Line]:
        left = min(width, max(width // 2, 9 * math.ceil(self.machines / 2) + 4))
        ring, right = self._ring(left, height), width - left - 2
        if right < 12:
            return ring
        states = self._named(right, height) or cell_grid(self.marks, right, height)
        padding: list[Line] = [[] for _ in range((height - len(states)) // 2)]
        return beside(block(ring, left + 2, height), block(padding + states, right, height))

    def _runs(self, state: int, machine: int) -> bool:
        return bool(state >> machine & 1)

    def _ring(self, width: int, height: int) -> list[Line]:
        """Machines go clockwise, and each is endangered by the one before it."""
        sheet, upper = Sketch(width, height), math.ceil(self.machines / 2)
        down = max(3, min((height - 5) // 2, height // 4 + 2)) | 1 if height >= 7 else 1
        top, bottom = down // 2, height - down + down // 2
        sheet.box(0, top, width, bottom - top + 1, SOLID, "muted")
        sheet.put(0, (top + bottom) // 2, Span("▲", "muted"))
        sheet.put(width - 1, (top + bottom) // 2, Span("▼", "muted"))
        across = min((width - 2) // upper - 1, max(13, 3 * down))
        for machine in range(self.machines):
            if machine < upper:
                share, y = (machine + 0.5) / upper, 0
            else:
                share, y = 1 - (machine - upper + 0.5) / (self.machines - upper), height - down
            x = 1 + round(share * (width - 2) - across / 2)
            self._machine(sheet, machine, (x, y, across, down))
        words, free = self._words(), height - 2 * down
        for row, span in enumerate(words[-free:] if free > 0 else []):
            sheet.centre(width // 2, down + max(0, free - len(words)) // 2 + row, span)
        return sheet.lines()

    def _machine(self, sheet: Sketch, machine: int, place: tuple[int, int, int, int]) -> None:
        x, y, across, down = place
        up, middle = self._runs(self.state, machine), x + across // 2
        colour, word = ("good", "▲ up") if up else ("bad", "▼ down")
        rebooted = self.marks.action(self.state) == machine
        if down == 1:
            label = f"{'↻' if rebooted else ' '}{machine} {word} "
            sheet.centre(middle, y, Span(label[:across], f"{colour} bold reverse"))
            return
        edges, style = (HEAVY, "warn bold") if rebooted else (SOLID, colour)
        sheet.box(x, y, across, down, edges, style)
        sheet.centre(middle, y, Span(f" {machine} ", "bold"))
        for row in range(y + 1, y + down - 1):
            text = word if row == y + (down - 1) // 2 else ""
            sheet.put(x + 1, row, Span(text.center(across - 2), f"{colour} bold reverse"))
        if rebooted:
            sheet.centre(middle, y + down - 1, Span("↻ reboot" if across >= 10 else " ↻ ", style))

    def _words(self) -> list[Span]:
        when = "At the start" if self.scene.plans else "Now"
        running = f"{when} {self.state.bit_count()} of {self.machines} are up"
        words, action = [Span(running, "bold")], self.marks.action(self.state)
        if action is not None:
            name = self.scene.world.action_name(action)
            words.append(Span(f"{self.marks.policy_name.capitalize()}: {name}", "warn"))
        elif self.marks.unknown(self.state):
            words.append(Span("This state is still unknown", "muted"))
        return words

    def _named(self, width: int, height: int) -> list[Line]:
        """Every state by its machines, with its action and its figure; nothing if they overflow."""
        marks, states = self.marks, self.scene.states
        columns = math.ceil(states / max(1, height - 1))
        pitch, rows = width // columns, math.ceil(states / columns)
        if pitch < self.machines + 15:
            return []
        sheet = Sketch(width, rows + 1)
        # The states with the most machines up come first.
        for index, state in enumerate(sorted(range(states), key=lambda s: -s.bit_count())):
            signs = [_UP if self._runs(state, i) else _DOWN for i in range(self.machines)]
            action = marks.action(state)
            if action is None:
                choice = marks.choice(state, 0)
            else:
                choice = "wait" if action == self.machines else f"↻{action}"
            words = f" {choice:<4}{marks.figure(state, 6):>6}"
            tile = Span(words, marks.written_on(marks.paints[state]))
            ground = marks.paints[state].span(1)
            spare = pitch - self.machines - 14
            time = marks.time_bar(state, spare)
            if marks.time_spent is not None and spare < 7:
                time = [Span(rising(marks.time_spent[state] / marks.time_spent.max()), "accent")]
            x, y = index // rows * pitch, index % rows
            sheet.put(x, y, marks.presence(state), *signs, tile, ground, *time)
        sheet.put(1, rows, Span(coverage(marks), "muted"))
        return sheet.lines()

    def legend(self) -> list[Line]:
        return [
            entry(Span("↻", "warn bold"), f"the {self.marks.policy_name} reboots it"),
            *self.marks.legend(),
            [Span("A failure spreads clockwise.", "muted")],
        ]
