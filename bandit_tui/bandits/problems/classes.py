from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.bandits.problem import ContextualBandit
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.components import FromCsv
from bandit_tui.params import param


class Examples(NamedTuple):
    """A file's rows, ready to be contexts."""

    # Shaped (rows, features), and each row's place in `classes`.
    contexts: NDArray[np.float32]
    labels: Ints
    features: list[str]
    classes: list[str]
    # What was done to the columns, and what was left out.
    notes: list[str]


class Classes(FromCsv, ContextualBandit, name="classes"):
    """Your own labelled rows, from a CSV file. Each label is an arm, and the right one pays 1.

    Each step draws a row, with replacement, and shows its other columns as the context: numbers
    scaled, categories encoded, and a constant 1. Regret counts the wrong answers. The agent learns
    only whether its answer was right, as in Kakade, Shalev-Shwartz and Tewari (2008).
    """

    path: str = param("", help="A CSV file with a row for each example")
    label: str = param("label", help="The column that holds the right answer")

    @property
    def examples(self) -> Examples:
        examples: Examples = self.data
        return examples

    @property
    def size(self) -> int:
        return len(self.examples.classes)

    @property
    def context_size(self) -> int:
        return len(self.examples.features)

    @property
    def rewards(self) -> Bounded:
        return Bounded(binary=True)

    def names(self) -> list[str]:
        return self.examples.classes

    def feature_names(self) -> list[str]:
        return self.examples.features

    def caveats(self) -> list[str]:
        rows = len(self.examples.labels)
        drawn = f"its {rows:,} rows are drawn with replacement, so a long run can memorise them"
        return [drawn, *self.examples.notes]

    def draw_steps(self, rng: Rng, weights: Floats, steps: int, runs: int) -> tuple[Floats, Floats]:
        examples = self.examples
        rows = rng.integers(len(examples.labels), size=(steps, runs))
        contexts = examples.contexts[rows].astype(float).transpose(0, 2, 1)
        is_right = examples.labels[rows][:, None, :] == np.arange(self.size)[:, None]
        return contexts, is_right.astype(float)

    def pay(self, arm: Ints, mean: Floats, luck: Floats) -> Floats:
        return mean.copy()
