import re

from bandit_tui.errors import InputError, quoted
from bandit_tui.mdp.building import Transition
from bandit_tui.mdp.maze import Maze
from bandit_tui.params import param


def _read_map(raw: object) -> str:
    text = "/".join(map(str, raw)) if isinstance(raw, list | tuple) else raw
    if not isinstance(text, str):
        raise InputError(f'map must be text such as "S.#/..G", not {quoted(raw)}')
    rows = [row for row in re.split(r"[/\r\n]", re.sub(r"[ \t]", "", text.upper())) if row]
    for number, row in enumerate(rows, 1):
        if stray := re.search(r"[^SGH#.F]", row):
            raise InputError(
                f"map, row {number}, column {stray.start() + 1}: {quoted(stray[0])} is not one of "
                "S (start), G (goal), H (hole), # (wall) or . (floor)"
            )
        if len(row) != len(rows[0]):
            raise InputError(
                f"map, row {number}: it has {len(row)} cells, and row 1 has {len(rows[0])}"
            )
    if (starts := "".join(rows).count("S")) != 1:
        raise InputError(f"map must hold one S, the start, and holds {starts}")
    return "/".join(rows)


class GridWorld(Maze, name="grid"):
    """A maze drawn as text. Each step taken on a goal pays 1, and a hole is never left."""

    map: str = param(
        "S.../..../..../...G",
        parse=_read_map,
        help="Rows split by / or lines: S start, G goals, H hole, # wall, . floor",
    )
    slip: float = param(
        0.2, low=0, high=1, step=0.05, help="The chance of moving to one side instead"
    )

    @property
    def rows(self) -> list[str]:
        return self.map.split("/")

    def outcomes(self, state: int, action: int) -> list[Transition]:
        outcomes = []
        for turn, chance in ((0, 1 - self.slip), (1, self.slip / 2), (-1, self.slip / 2)):
            next_state = self.neighbours[state][(action + turn) % 4]
            outcomes.append(Transition(chance, next_state, self.reward(state, next_state)))
        return outcomes

    def reward(self, state: int, next_state: int) -> float:
        return 1 if self.cells[state] == "G" else 0

    def is_terminal(self, cell: str) -> bool:
        return cell == "H"


class FrozenLake(GridWorld, name="frozen-lake"):
    """Slippery ice with holes. Reaching the goal pays 1, once.

    The default is the four-by-four map of OpenAI Gym (Brockman and others, 2016).
    """

    map: str = param("SFFF/FHFH/FFFH/HFFG", parse=_read_map, help="As for grid; F is floor too")
    slip: float = param(
        2 / 3, low=0, high=1, step=0.05, help="The chance of moving to one side instead"
    )

    def reward(self, state: int, next_state: int) -> float:
        return 1 if self.cells[next_state] == "G" else 0

    def is_terminal(self, cell: str) -> bool:
        return cell in "HG"
