"""A world as one run left it: a coloured grid if it has a layout, or else bars by state."""

from typing import NamedTuple

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, Normalize, SymLogNorm
from matplotlib.patches import Patch

from bandit_tui.experiments.mdp.meanings import amounts_of, colour_meanings
from bandit_tui.experiments.mdp.record import MdpFrame
from bandit_tui.experiments.view_settings import Colours
from bandit_tui.mdp.learner import Learner
from bandit_tui.mdp.method import MdpMethod, MdpSnapshot
from bandit_tui.mdp.world import Layout, World
from bandit_tui.render.figure.page import Page, as_text, colour, mark, panel_legend, wrapped

_MEANINGS: dict[Colours, str] = {
    "known": "Progress to known",
    "visits": "Visits",
    "value": "Its value, from 0 to 1",
    "error": "Its value's distance from V*",
}
_LETTERS = {"S": "start", "G": "goal", "H": "hole", "C": "cliff"}
_WALL = "0.25"
_MOST_NAMES = 16
# Past this many cells on a side, arrows would be too small to read.
_MOST_ARROWS = 50


class Ending(NamedTuple):
    """A run's last frame, with whose it is."""

    world: World
    method: MdpMethod
    slot: int
    frame: MdpFrame


def world_height(world: World) -> float:
    layout = world.layout()
    if not layout:
        return 1.9
    return 0.6 + min(3.0, 0.45 * len(layout), 5 * len(layout) / len(layout[0]))


def draw_world(page: Page, axes: Axes, ending: Ending, colours: Colours | None) -> None:
    layout = ending.world.layout()
    choices = colour_meanings(ending.world, ending.method, ending.frame.now)
    if colours not in choices:
        colours = None
    if layout and not _covered(ending):
        _grid(page, axes, ending, layout, colours or choices[0])
    elif colours is None and "value" in choices:
        _bars(axes, ending, "value")
    else:
        _bars(axes, ending, colours or choices[0])


def _covered(ending: Ending) -> bool:
    """Whether the method sees cells of a cover, and not the world's own states."""
    return len(ending.frame.now.known) != ending.world.model.chain.states


def _action(ending: Ending, state: int) -> str:
    """The policy's action, or nothing where it would be arbitrary."""
    world, now = ending.world, ending.frame.now
    if now.actions is None or _unseen(ending.method, now, state):
        return ""
    action = int(now.actions[state])
    if _covered(ending):
        return world.arrows[action : action + 1]
    if world.model.terminal[state]:
        return ""
    name = world.action_name(action)
    return world.arrow(state, action) or (f"a{name}" if name.isdigit() else name)


def _unseen(method: MdpMethod, now: MdpSnapshot, state: int) -> bool:
    return isinstance(method, Learner) and not now.visits[state]


def _grid(page: Page, axes: Axes, ending: Ending, layout: Layout, colours: Colours) -> None:
    amounts = amounts_of(colours, ending.frame.now, ending.frame.best)
    grid = np.array([[np.nan if s is None else amounts[s] for s in row] for row in layout], float)
    walls = np.array([[state is None for state in row] for row in layout])
    most = float(np.nan_to_num(amounts).max()) or 1
    norm = Normalize(0, 1 if colours == "known" else most)
    if colours == "visits":
        norm = SymLogNorm(1, vmin=0, vmax=most, linscale=0.4)
    elif colours == "value" and np.nanmin(amounts, initial=most) < most:
        norm = Normalize(np.nanmin(amounts), most)
    shades = matplotlib.colormaps["OrRd" if colours == "error" else "GnBu"]
    axes.pcolormesh(np.ma.masked_where(~walls, walls), cmap=ListedColormap([_WALL]))
    mesh = axes.pcolormesh(grid, cmap=shades, norm=norm, edgecolors="white", linewidth=0.3)
    page.colorbar(mesh, cax=axes.inset_axes((1.03, 0, 0.03, 1)), label=_MEANINGS[colours])
    axes.set(aspect="equal", xticks=[], yticks=[], ylim=(len(layout), 0))
    axes.spines[:].set(visible=True, color=_WALL)
    cells, notes = ending.world.cells, []
    size = min(12, 140 / len(layout), 230 / len(layout[0]))
    for (row, column), amount in np.ndenumerate(grid):
        if (state := layout[row][column]) is None:
            continue
        ink = "white" if norm(amount) > 0.65 else "black"
        letter = cells[state] if cells[state : state + 1] in _LETTERS else ""
        action = _action(ending, state) if max(grid.shape) <= _MOST_ARROWS else ""
        if letter in ("H", "C"):
            action = ""
        if text := as_text(letter + action):
            shrunk = size * min(1, 1.6 / len(text))
            axes.text(column + 0.5, row + 0.5, text, c=ink, size=shrunk, ha="center", va="center")
        if action:
            notes = ["arrows: its policy" if ending.world.arrow(state, 0) else "with its policy"]
    notes += [f"{letter} {name}" for letter, name in _LETTERS.items() if letter in cells]
    if walls.any():
        notes.append("dark grey: wall")
    axes.set_xlabel("; ".join(notes), fontsize=8)


def _bars(axes: Axes, ending: Ending, colours: Colours) -> None:
    best = ending.frame.best
    amounts = amounts_of(colours, ending.frame.now, best)
    states, ink = np.arange(len(amounts)), colour(ending.slot)
    few = len(states) <= _MOST_NAMES
    if few:
        axes.bar(states, amounts, 0.7, color=ink, alpha=0.7)
    else:
        axes.stairs(amounts, np.arange(len(states) + 1) - 0.5, fill=True, color=ink, alpha=0.7)
    if colours == "value" and np.isfinite(best).any():
        size = 6 if few else 2
        axes.plot(states, best, "D", color="black", markersize=size * 0.7)
        panel_legend(axes, {"its value": Patch(color=ink, alpha=0.7), "true V*": mark("D", size=4)})
    name = "Cell of the cover" if _covered(ending) else "State"
    if few:
        names = map(str, states) if _covered(ending) else ending.world.names()
        room = 56 // len(states)
        actions = [_action(ending, state) for state in range(len(states))]
        labels = [
            f"{wrapped(n, room)}\n{wrapped(a, room)}".strip()
            for n, a in zip(names, actions, strict=True)
        ]
        axes.set_xticks(states, labels, fontsize=8)
        if any(actions):
            name += ", and its policy's action there"
    axes.set(xlabel=name, ylabel="Value, from 0 to 1" if colours == "value" else _MEANINGS[colours])
