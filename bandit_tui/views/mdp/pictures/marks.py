"""How a state is marked in every picture that is not a maze."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.mdp.learners.e3 import E3
from bandit_tui.present.numbers import compact
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.mdp.pictures.colours import Paint, paints, value_decimals
from bandit_tui.views.mdp.pictures.scene import Scene, Sketch

SOLID, DASHED, HEAVY = "╭╮╰╯─│", "╭╮╰╯╌╎", "┏┓┗┛━┃"
AGENT = Span("●", "accent bold")
PRIZE = "warn bold"
_HEIGHTS = " ▁▂▃▄▅▆▇█"


def prize(reward: float) -> str:
    """In the world's own units, with its sign."""
    return f"+{compact(reward)}" if reward > 0 else compact(reward)


def percent(share: float) -> str:
    """Only nothing is 0%, and only the whole is 100%."""
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 - 1e-9 else f"{share:.0%}"


def rising(share: float) -> str:
    """A bar of one cell's height."""
    return _HEIGHTS[int(np.ceil(8 * np.clip(share, 0, 1)))]


def entry(mark: Span, meaning: str) -> Line:
    return [mark, Span(f" {meaning}", "muted")]


class Marks:
    def __init__(self, scene: Scene) -> None:
        self.scene, self.now = scene, scene.now
        self.terminal = scene.run.terminal
        # A log is read, so nobody walks in it.
        self.agent = scene.agent if scene.world.known else None

    @cached_property
    def paints(self) -> list[Paint]:
        return paints(self.scene)

    @cached_property
    def time_spent(self) -> Floats | None:
        """Each state's share of the leap that has just ended."""
        leap = self.scene.leap
        return None if leap is None or not leap.any() else leap / leap.sum()

    def unknown(self, state: int) -> bool:
        return self.scene.run.knows_states and self.now.known[state] < 1

    def action(self, state: int) -> int | None:
        """The policy's action, unless the method has no grounds yet for any."""
        now = self.now
        if now.actions is None or state in self.terminal:
            return None
        if self.scene.run.knows_states:
            blind = now.upper[state] - now.lower[state] > 1 - 1e-6
        else:
            blind = self.scene.unseen[state]
        return None if blind else int(now.actions[state])

    def choice(self, state: int, width: int) -> str:
        """The policy's action by its sign and its name, or by as much as fits."""
        action, world = self.action(state), self.scene.world
        if action is None:
            return "" if self.now.actions is None else "?"
        sign, name = world.arrow(state, action), world.action_name(action)
        # A letter would only repeat the name.
        both = name if sign.isalpha() else f"{sign} {name}".strip()
        return both if len(both) <= width else sign or name

    def figure(self, state: int, width: int) -> str:
        """The number that the state's colour stands for, in the fullest form that fits."""
        return next((form for form in self._forms(state) if len(form) <= width), "")

    def _forms(self, state: int) -> list[str]:
        scene, now = self.scene, self.now
        if scene.colours == "known":
            if scene.run.knows_states and now.known[state] >= 1:
                return ["known", "✓"]
            share = percent(now.known[state])
            word = "known" if scene.run.knows_states else "tried"
            return [f"{share} {word}", share, share.removeprefix(">")]
        if scene.colours == "visits":
            visits = compact(now.visits[state])
            return [f"{visits} {'visit' if visits == '1' else 'visits'}", visits]
        value = scene.values[state]
        if scene.colours == "error":
            value = abs(value - scene.best[state])
        if not np.isfinite(value):
            return []
        number = f"{value:z.{self._decimals}f}"
        return [f"{scene.colours} {number}", number, f"{value:z.2f}".removeprefix("0")]

    @cached_property
    def _decimals(self) -> int:
        return max(3, value_decimals(self.scene))

    def presence(self, state: int) -> Span:
        if state == self.agent:
            return AGENT
        return Span("•", "accent") if state in self.scene.trail else Span(" ")

    def box(
        self, sheet: Sketch, state: int, place: tuple[int, int, int, int], name: str, choice: str
    ) -> None:
        """A state as a box at (x, y, width, height), with its action and its figure inside."""
        x, y, width, height = place
        paint, middle = self.paints[state], x + width // 2
        if state == self.agent:
            sheet.box(x, y, width, height, HEAVY, "accent bold")
        elif self.unknown(state) or self.scene.unseen[state]:
            sheet.box(x, y, width, height, DASHED, "faint")
        else:
            sheet.box(x, y, width, height, SOLID, "muted")
        sheet.centre(middle, y, Span(f" {name} " if len(name) + 4 <= width else name, "bold"))
        for row in range(y + 1, y + height - 1):
            sheet.put(x + 1, row, paint.span(width - 2))
        # A word goes with the figure only if every state has room for it.
        texts = [choice, self.figure(state, width - 2 if width >= 13 else min(6, width - 2))]
        if height == 3:
            texts = [f"{choice} {self.figure(state, min(6, width - 3 - len(choice)))}".strip()]
        top = y + (height - len(texts)) // 2
        for row, text in enumerate(texts):
            sheet.centre(middle, top + row, Span(text, self.written_on(paint, bold=row == 0)))
        if state == self.agent:
            label = "● agent" if width >= 9 else " ● "
            sheet.centre(middle, y + height - 1, Span(label, "accent bold reverse"))
        elif state in self.scene.trail:
            sheet.centre(middle, y + height - 1, Span(" • ", "accent bold"))

    def written_on(self, paint: Paint, bold: bool = False) -> str:
        """Fog and textures are too faint to write in."""
        style = paint.style if paint.fill == " " else ""
        return f"{style} bold" if bold else style

    def time_bar(self, state: int, width: int) -> Line:
        """The state's share of the last leap, as a bar and a number."""
        if self.time_spent is None or not self.time_spent[state]:
            return []
        share = self.time_spent[state]
        length = int(np.ceil(share * max(1, width - 5)))
        return [Span("▆" * length, "accent"), Span(f" {percent(share)}", "accent")]

    def pooled(self, groups: int) -> Ints:
        """The states in so many even groups, each as its most visited or most valuable state."""
        edges = np.arange(groups + 1) * self.scene.states // groups
        weights = self.scene.values if self.scene.plans else self.now.visits
        return np.array(
            [low + weights[low : max(high, low + 1)].argmax() for low, high in pairwise(edges)]
        )

    def walk_line(self, width: int) -> Line:
        """Over states laid along a line: the agent, and its trail or its time in a leap."""
        states, line = self.scene.states, [Span(" ")] * width
        columns = ((np.arange(states) + 0.5) * width / states).astype(int)
        if self.time_spent is not None:
            if states > width:
                shares = np.bincount(columns, self.time_spent, width) / np.maximum(
                    np.bincount(columns, minlength=width), 1
                )
            else:
                shares = self.time_spent[np.arange(width) * states // width]
            line = [Span(rising(share), "accent") for share in shares / shares.max()]
        for state in self.scene.trail:
            line[columns[state]] = Span("•", "accent")
        if self.agent is not None:
            line[columns[self.agent]] = AGENT
        return line

    def legend(self, policy_sign: str = "") -> list[Line]:
        entries = []
        if self.agent is not None:
            entries.append(entry(AGENT, "agent"))
            if self.time_spent is None:
                entries.append(entry(Span("•", "accent"), "trail"))
            else:
                entries.append(entry(Span("▆", "accent"), "time in the last leap"))
        if self.now.actions is not None:
            if policy_sign:
                entries.append(entry(Span(policy_sign, "bold"), self.policy_name))
            if not self.scene.plans:
                entries.append(entry(Span("?", "bold"), "no choice yet"))
        return entries

    @property
    def policy_name(self) -> str:
        """E3 has two plans, and hands in the exploiting one whichever it followed last."""
        if isinstance(self.scene.run.method, E3):
            return "plan it follows" if self.now.halted is None else "exploitation plan"
        return "policy"
