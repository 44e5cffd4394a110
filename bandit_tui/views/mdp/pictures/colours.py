"""What the colour of a state means, in every picture alike."""

from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.experiments.mdp.meanings import colour_meanings
from bandit_tui.experiments.view_settings import Colours
from bandit_tui.present.numbers import compact
from bandit_tui.present.watched import Watched
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.text import Line, Span, restyle
from bandit_tui.render.terminal.themes import LEVELS, shades
from bandit_tui.views.mdp.pictures.scene import Scene

_TOP = LEVELS - 1
# Where a theme cannot tint the ground, the level shows as a texture, which needs no colour.
# None is solid, as a wall is.
_TEXTURES = " ░░░▒▒▒▓"


class Paint(NamedTuple):
    """Cover a state with `fill` in `style`. Text in `style` can be read on top of it."""

    style: str
    fill: str
    # The colour alone, for a mark or a bar, or after "on".
    colour: str

    @property
    def tints(self) -> bool:
        """Whether it is a plain ground of `colour`, and not a texture."""
        return self.fill == " " and self.style.endswith(f"on {self.colour}")

    def span(self, width: int) -> Span:
        return Span(self.fill * width, self.style)


class ColourScale(NamedTuple):
    """Each state's share of the way from the first colour to the last, and words for both ends."""

    shares: Floats
    name: str
    low: str
    high: str


def meanings(run: Watched) -> list[Colours]:
    """What the colours can mean for this method, beginning with what suits it best."""
    return colour_meanings(run.world, run.method, run.last)


def paints(scene: Scene) -> list[Paint]:
    """By state. A state that the method has never seen lies in fog."""
    palette = [*_ramp(scene), fog(scene)]
    return [palette[level] for level in np.where(scene.unseen, LEVELS, _levels(scene))]


def fog(scene: Scene) -> Paint:
    if shades(scene.look.theme):
        return Paint("mist on fog", "░", "fog")
    return Paint("faint", "·", "faint")


def colour_legend(scene: Scene) -> Line:
    """A click on it changes the meaning."""
    scale = _scale(scene)
    line = [Span(f"{scale.name} ", "bold"), Span(f"{scale.low} ", "muted")]
    line += [paint.span(1) for paint in _ramp(scene)]
    line.append(Span(f" {scale.high}", "muted"))
    if not scene.plans:
        line += [Span("  "), fog(scene).span(2), Span(" unseen", "muted")]
    return restyle(line, click=RunAction("colours"))


def _ramp(scene: Scene) -> list[Paint]:
    roles = [f"{scene.colours}{level}" for level in range(LEVELS)]
    if shades(scene.look.theme):
        return [Paint(f"over-{role} on {role}", " ", role) for role in roles]
    return [Paint(role, fill, role) for role, fill in zip(roles, _TEXTURES, strict=True)]


def _levels(scene: Scene) -> Ints:
    shares = np.clip(np.nan_to_num(_scale(scene).shares), 0, 1)
    if scene.colours == "known":
        # The last colour is kept for what is wholly known.
        return np.floor(shares * _TOP).astype(np.intp)
    # The first colour is kept for nothing at all, so that the least value is seen to arrive.
    return np.ceil(shares * _TOP - 1e-6).astype(np.intp)


def _scale(scene: Scene) -> ColourScale:
    now = scene.now
    if scene.colours == "known":
        name = "known" if scene.run.knows_states else "actions tried"
        return ColourScale(now.known, name, "0", "100%")
    if scene.colours == "visits":
        most = max(2.0, float(now.visits.max()))
        fewest = float(now.visits.min(where=now.visits > 0, initial=most // 2))
        shares = np.log(np.maximum(now.visits, fewest) / fewest) / np.log(most / fewest)
        return ColourScale(shares, "visits (log)", compact(fewest), compact(most))
    low, high = value_range(scene)
    if scene.colours == "value":
        shares = (scene.values - low) / (high - low)
        decimals = value_decimals(scene)
        least = f"≤{low:.{decimals}f}" if low else "0"
        most_shown = f"{high:.{decimals}f}"
        if (scene.values > high + 1e-9).any():
            most_shown = f"≥{most_shown}"
        return ColourScale(shares, "value", least, most_shown)
    shares = scene.amounts / (high - low)
    return ColourScale(shares, "error from V*", "0", f"≥{high - low:.2g}")


def value_range(scene: Scene) -> tuple[float, float]:
    """The range of V*, so that a colour means one value all through a run."""
    if not np.isfinite(scene.best).all():
        return 0.0, 1.0
    low, high = float(scene.best.min()), float(scene.best.max())
    if low < 0.75 * high or high - low < 1e-9:
        return 0.0, high or 1.0
    return low, high


def value_decimals(scene: Scene) -> int:
    """Enough to tell the states' values apart."""
    low, high = value_range(scene)
    return int(np.clip(np.ceil(1.3 - np.log10(high - low)), 2, 6))
