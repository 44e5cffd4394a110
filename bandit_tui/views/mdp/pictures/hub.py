"""Six arms: a hub, the doors that lead from it, and the rooms behind them."""

from bandit_tui.mdp.worlds.six_arms import SixArms
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.mdp.pictures.marks import PRIZE, Marks, entry, percent, prize
from bandit_tui.views.mdp.pictures.scene import Room, Scene, Sketch, WorldPicture

_HUB, _ROOMS = 0, range(1, 7)


class Hub(WorldPicture, world=SixArms):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.marks, self.model = Marks(scene), scene.world.model
        self.chances = self.model.chain.dense()

    def wants(self, most: Room) -> Room:
        return Room(most.width, min(most.height, max(14, most.width // 7)))

    def draw(self, width: int, height: int) -> list[Line]:
        marks, pitch = self.marks, width // len(_ROOMS)
        across = max(3, pitch - 1 - pitch % 2)
        # In little height the hub sits on the corridor, and in less the doors' chances do too.
        roomy, times = height >= 11, height >= 9 and not self.scene.plans
        hub_down = max(3, (height - 1) // 3)
        corridor = hub_down if roomy else 1
        top = corridor + 2 if height >= 7 else corridor + 1
        down = max(3, height - top - (2 if times else 1))
        sheet = Sketch(width, height)
        middles = {room: (width - 5 * pitch) // 2 + (room - 1) * pitch for room in _ROOMS}
        if height < 7:
            corridor = 0
        self._doors(sheet, middles, corridor, top)
        hub_across = max(pitch - 2, 17) | 1
        if roomy:
            place = (width // 2 - hub_across // 2, 0, hub_across, hub_down)
            marks.box(sheet, _HUB, place, "hub", self._choice(_HUB))
            sheet.put(width // 2, corridor, Span("┴", "muted"))
            sheet.put(place[0] + hub_across + 1, 1, *marks.time_bar(_HUB, across))
        else:
            words = f" hub: {self._choice(_HUB)}  {marks.figure(_HUB, 12)} "
            hub = Span(words, marks.written_on(marks.paints[_HUB], bold=True))
            sheet.centre(width // 2, 0, Span(" "), marks.presence(_HUB), hub)
            if corridor:
                sheet.put(width // 2, corridor, Span("┴", "muted"))
            if times:
                sheet.put(width // 2 + len(words) // 2 + 3, 0, *marks.time_bar(_HUB, across))
        for room, middle in middles.items():
            x = middle - across // 2
            name = f"room {room}" if across >= 9 else str(room)
            marks.box(sheet, room, (x, top, across, down), name, self._choice(room))
            sheet.centre(middle, top + down, Span(prize(self.model.reward[room].max()), PRIZE))
            if times:
                sheet.put(x, top + down + 1, *marks.time_bar(room, across))
        return sheet.lines()

    def _doors(self, sheet: Sketch, middles: dict[int, int], corridor: int, top: int) -> None:
        first, last = middles[1], middles[6]
        sheet.put(first, corridor, Span("╭" + "─" * (last - first - 1) + "╮", "muted"))
        for room, x in middles.items():
            if first < x < last:
                sheet.put(x, corridor, Span("┬", "muted"))
            chosen = self.marks.action(_HUB) == room - 1
            chance = percent(self.chances[_HUB, room - 1, room])
            style = f"{self.scene.ink} bold reverse" if chosen else ""
            sheet.put(x - 1, top - 1, Span(f" ▼ {chance} ", style))

    def _choice(self, state: int) -> str:
        action = self.marks.action(state)
        if action is None:
            return self.marks.choice(state, 0)
        if state == _HUB:
            return f"door {action + 1}"
        return "stay" if self.chances[state, action, state] else "leave"

    def legend(self) -> list[Line]:
        return [
            entry(Span("▼"), "chance to enter"),
            entry(Span(" ▼ ", f"{self.scene.ink} bold reverse"), self.marks.policy_name),
            entry(Span("+", PRIZE), "reward for staying"),
            *self.marks.legend(),
        ]
