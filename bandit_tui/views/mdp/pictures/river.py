"""Worlds whose states lie in a row: the river, the chain and the forest."""

from abc import abstractmethod
from typing import ClassVar

from bandit_tui.mdp.worlds.chain import ChainWorld
from bandit_tui.mdp.worlds.forest import Forest
from bandit_tui.mdp.worlds.riverswim import RiverSwim
from bandit_tui.present.numbers import compact
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.mdp.pictures.marks import PRIZE, Marks, entry, prize
from bandit_tui.views.mdp.pictures.scene import Room, Scene, Sketch, WorldPicture

# The columns between two boxes, the narrowest box, and the rows of the strip under a long row.
_GAP, _NARROWEST, _STRIP = 4, 5, 3


class StateRow(WorldPicture):
    """Boxes, joined by arrows with the chances of the action that leads `onward`."""

    onward: ClassVar[int] = 0
    # Whether falling back means going all the way to the first state.
    falls_to_start: ClassVar[bool] = True

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.marks, self.model = Marks(scene), scene.world.model
        self.last = scene.states - 1

    @abstractmethod
    def prizes(self, state: int, width: int) -> str:
        """What can be earned in the state, in about this width."""

    @abstractmethod
    def rules(self) -> tuple[str, str]:
        """A sentence on what the arrows show, and one on what they leave out."""

    def chance(self, state: int, next_state: int) -> float:
        chain, pair = self.model.chain, (state, self.onward)
        return float(chain.probability[pair][chain.next_states[pair] == next_state].sum())

    def wants(self, most: Room) -> Room:
        strip = _STRIP if len(self._shown(most.width)) < self.scene.states else 0
        tallest = max(5, self._sizes(most.width)[0] // 2 + 1)
        return Room(most.width, min(most.height, tallest + 5 + strip))

    def _shown(self, width: int) -> list[int]:
        """Every state if there is room, or else both ends and the stretch where the agent is."""
        if self.scene.states <= (width + _GAP) // (_NARROWEST + _GAP):
            return list(range(self.scene.states))
        inner, agent = max(1, (width + _GAP) // (_NARROWEST + _GAP + 4) - 2), self.scene.agent
        if agent is None:
            ends = {*range(inner // 2 + 1), *range(self.last - (inner + 1) // 2, self.last + 1)}
            return sorted(state for state in ends if state >= 0)
        first = max(1, min(1 + (agent - 1) // inner * inner, self.last - inner))
        return sorted({0, *range(first, min(first + inner, self.last)), self.last})

    def _sizes(self, width: int) -> tuple[int, int]:
        """The width of a box, which is odd so that it has a middle, and of a gap."""
        count = len(self._shown(width))
        pitch = min((width + _GAP) // count, width // 4 + _GAP)
        across = max(3, pitch - max(_GAP, min(5, pitch - 7), pitch // 4))
        across -= 1 - across % 2
        return across, max(_GAP, min(pitch - across, (width - count * across) // (count - 1)))

    def draw(self, width: int, height: int) -> list[Line]:
        shown, (across, gap) = self._shown(width), self._sizes(width)
        strip = _STRIP if len(shown) < self.scene.states and height >= 4 + _STRIP else 0
        # Rows beside the boxes, the most needed first.
        extras = ["prizes", "returns" if self.falls_to_start else "stays"]
        if not self.scene.plans:
            extras.append("time")
        extras = [*extras, "rules"][: max(1, height - strip - 4)]
        down = max(3, min(height - strip - len(extras), max(5, across * 2 // 3 + 2)))
        order = ("stays", "prizes", "boxes", "returns", "time", "rules")
        rows, y = {}, 0
        for part in (part for part in order if part in ("boxes", *extras)):
            rows[part] = y
            y += down if part == "boxes" else 1
        sheet = Sketch(width, min(height, y + strip))
        left = (width - len(shown) * (across + gap) + gap) // 2
        places = {state: left + index * (across + gap) for index, state in enumerate(shown)}
        for state, x in places.items():
            self._state(sheet, state, (x, rows["boxes"], across, down), rows)
            if state != self.last:
                joined = state + 1 in places
                self._link(sheet, state, (x + across, rows["boxes"], gap, down), joined)
        if "returns" in rows:
            self._returns(sheet, {s: x + across // 2 for s, x in places.items()}, rows["returns"])
        if "rules" in rows:
            both = " ".join(self.rules())
            words = both if len(both) <= width else self.rules()[0]
            sheet.centre(width // 2, rows["rules"], Span(words, "muted"))
        if strip:
            self._strip(sheet, y)
        return sheet.lines()

    def _state(
        self, sheet: Sketch, state: int, place: tuple[int, int, int, int], rows: dict[str, int]
    ) -> None:
        x, _, across, down = place
        middle, marks = x + across // 2, self.marks
        choice = marks.choice(state, across - 2 if down > 3 else 1)
        marks.box(sheet, state, place, str(state), choice)
        if "stays" in rows:
            stays = Span(f"↻ {compact(self.chance(state, state))}", "muted")
            sheet.centre(middle, rows["prizes"], stays)
        prizes = Span(self.prizes(state, across + 6), PRIZE)
        sheet.centre(middle, rows.get("stays", rows["prizes"]), prizes)
        if "time" in rows:
            sheet.put(x, rows["time"], *marks.time_bar(state, across + 2))

    def _link(
        self, sheet: Sketch, state: int, place: tuple[int, int, int, int], joined: bool
    ) -> None:
        x, y, gap, down = place
        middle, upper, shaft = x + gap // 2, y + down // 2 - 1, "─" * (gap - 3)
        if not joined:
            sheet.centre(middle, y + down // 2, Span("··", "bold"))
            return
        if self.falls_to_start or down == 3:
            upper += 1
        sheet.centre(middle, upper - 1, Span(_chance(self.chance(state, state + 1), gap)))
        sheet.put(x + 1, upper, Span(f"{shaft}▶", "muted"))
        if not self.falls_to_start and down > 3:
            sheet.put(x + 1, upper + 1, Span(f"◀{shaft}", "muted"))
            sheet.centre(middle, upper + 2, Span(_chance(self.chance(state + 1, state), gap)))

    def _returns(self, sheet: Sketch, middles: dict[int, int], y: int) -> None:
        """The way back from every state to the first."""
        first, last = middles[0], middles[self.last]
        sheet.put(first, y, Span("▲" + "─" * (last - first - 1) + "╯", "muted"))
        for state, x in list(middles.items())[1:]:
            label = Span(f" {compact(self.chance(state, 0))} ")
            sheet.put(x - len(label.text) - 1, y, label)
            if state != self.last:
                sheet.put(x, y, Span("┴", "muted"))

    def _strip(self, sheet: Sketch, y: int) -> None:
        """The whole row, small."""
        marks, width = self.marks, sheet.width
        sheet.put(0, y, *marks.walk_line(width))
        sheet.put(0, y + 1, *(marks.paints[state].span(1) for state in marks.pooled(width)))
        sheet.put(0, y + 2, Span("0", "bold"))
        sheet.centre(width // 2, y + 2, Span(f"all {self.scene.states:,} states", "muted"))
        sheet.centre(width, y + 2, Span(str(self.last), "bold"))

    def legend(self) -> list[Line]:
        name = self.scene.world.action_name(self.onward)
        entries = [
            *self.marks.legend(self.scene.world.arrows),
            entry(Span("+", PRIZE), "reward"),
            entry(Span("─▶", "muted"), f'chances of "{name}"'),
        ]
        if not self.falls_to_start:
            entries.append(entry(Span("↻", "muted"), "stays"))
        return entries


def _chance(chance: float, gap: int) -> str:
    """Without its leading zero where it would touch the boxes."""
    text = compact(chance)
    return text if len(text) < gap else text.removeprefix("0")[:gap]


class River(StateRow, world=RiverSwim):
    onward = 1
    falls_to_start = False

    def prizes(self, state: int, width: int) -> str:
        paid = self.model.paid[state]
        if not paid.any():
            return ""
        return f"{prize(paid.max())} {'left' if state == 0 else 'right'}"

    def rules(self) -> tuple[str, str]:
        return "Chances are for swimming right; ↻ is staying put.", "Swimming left always works."


class ChainRow(StateRow, world=ChainWorld):
    def prizes(self, state: int, width: int) -> str:
        return {0: "+2 on return", self.last: "+10 to stay"}.get(state, "")

    def rules(self) -> tuple[str, str]:
        return "Chances are for going forward.", "Going back swaps them."


class ForestRow(StateRow, world=Forest):
    def prizes(self, state: int, width: int) -> str:
        wait, cut = self.model.reward[state]
        if wait:
            words = f"wait {prize(wait)}, cut {prize(cut)}"
            return words if len(words) <= width else f"→ {prize(wait)}, × {prize(cut)}"
        return f"cut {prize(cut)}" if cut else ""

    def rules(self) -> tuple[str, str]:
        return "Chances are for waiting: a fire leads to age 0.", "So does every cut."
