"""Regenerates the screenshots and the animation from the real app."""

import asyncio
import html
import io
import re
from pathlib import Path

import resvg_py
from PIL import Image

from bandit_tui.files.experiments import load
from bandit_tui.render.terminal.chart import Look
from bandit_tui.ui.app import BanditApp
from bandit_tui.ui.state import AppState
from bandit_tui.work.pools import Pool
from bandit_tui.work.session import Session

HERE = Path(__file__).parent
LARGE, SMALL = (120, 36), (80, 24)
# A maze with walls and holes, which R-max comes to know in a few thousand steps.
MAZE = {
    "kind": "mdp",
    "title": "R-max explores a maze",
    "runs": 20,
    "problem": {"type": "grid", "map": "S..#../.#...H/.H.#../.....G", "slip": 0.1},
    "agents": [{"type": "r-max", "m": 20}],
}
# Name: (experiment, size, keys). A picture that shows a claim needs all of its runs.
SHOTS = {
    "compare": (load("testbed"), LARGE, ["G"]),
    "sweep": (load("parameter-study"), LARGE, ["G"]),
    "heat-map": (load("initial-vs-epsilon"), LARGE, ["G"]),
    "inspect": (load("ucb", {"runs": 100}), LARGE, ["i", "g", *">" * 12]),
    "pac": (load("best-arm"), LARGE, ["G"]),
    "mdp": (load("intervals"), LARGE, ["G"]),
    "light": (load("hidden-parameter"), LARGE, ["G", "t", "escape"]),
    "80x24": (load("testbed"), SMALL, ["G"]),
}
# The animation: the testbed plays, greedy's initial estimate rises, and then the maze is explored.
COMPARING = [["g", ">"], *[[">", ">"]] * 9, ["G"], *[["right"]] * 6]
EXPLORING = [["z", "g"], *[[">"]] * 20]


def on_grid(svg):
    """Give each character its own cell: braille comes from a font of another width."""

    def place(match):
        start, middle, length, rest, text = match.groups()
        characters = html.unescape(text)
        step = float(length) / len(characters)
        return "".join(
            f'<text x="{float(start) + step * n:.1f}"{middle}{rest}>{html.escape(character)}</text>'
            for n, character in enumerate(characters)
            if character.strip()
        )

    svg = re.sub(r'<text (class="[^"]+") (x="[^"]+")', r"<text \2 \1", svg)
    svg = re.sub(r'<text x="([^"]+)"([^>]*) textLength="([^"]+)"([^>]*)>([^<]+)</text>', place, svg)
    return svg.replace("Fira Code", "DejaVu Sans Mono")


async def shoot(experiment, size, takes, width):
    """A picture after each list of keys, once everything is computed."""
    app, pictures = BanditApp(AppState(experiment, Session(Pool(), 1), Look())), []
    async with app.run_test(size=size) as pilot:
        for keys in takes:
            for key in [*keys, None]:
                while app.state.session.busy or app.state.tasks.pending:
                    app.state.session.pump()
                    await pilot.pause()
                await pilot.press(key) if key else await pilot.pause(0.2)
            svg = on_grid(app.export_screenshot(title="bandit-tui"))
            pictures.append(
                Image.open(io.BytesIO(resvg_py.svg_to_bytes(svg_string=svg, width=width)))
            )
    return pictures


async def stills():
    for name, (experiment, size, keys) in SHOTS.items():
        (picture,) = await shoot(experiment, size, [keys], 12 * size[0])
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(HERE / f"{name}.png", optimize=True)


async def animation():
    pictures, pauses = [], []
    for experiment, takes in ((load("testbed"), COMPARING), (load(None, MAZE), EXPLORING)):
        pictures += await shoot(experiment, LARGE, takes, 1100)
        pauses += [350] * (len(takes) - 1) + [2500]
    first, *rest = pictures
    first.save(HERE / "demo.gif", save_all=True, append_images=rest, duration=pauses, loop=0)


if __name__ == "__main__":
    asyncio.run(stills())
    asyncio.run(animation())
