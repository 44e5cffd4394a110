"""What each run of a walk has gathered, now and on the way."""

from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints, accumulate


def marks(budget: float) -> Ints:
    """The steps that curves are drawn at: even for a short budget, in proportion for a long one."""
    steps = np.linspace(0, budget, 201)[1:] if budget <= 1e5 else 1.05 ** np.arange(50, 720)
    return np.unique(np.clip(np.round(steps), 1, budget).astype(np.int64))


class Totals(NamedTuple):
    """Sums since the first step, in the world's own units. The last axis of each is the run."""

    steps: Floats
    reward: Floats
    regret: Floats
    # The episodes that have ended, and the sum of their returns.
    episodes: Floats
    returns: Floats


class Ledger:
    def __init__(self, runs: int, budget: float) -> None:
        self.now = Totals(*np.zeros((5, runs)))
        self._marks = marks(budget)
        # By mark: each run's totals there, shaped (total, run), or NaN if it did not step on it.
        self._at_marks: dict[int, Floats] = {}
        self._history = [self.now]

    def note(self, totals: Totals) -> None:
        """Keep a moment at one end of a leap."""
        self._history.append(totals)

    def add(self, steps: Ints, reward: Floats, regret: Floats, ended: Bools) -> None:
        """Book each run's first `steps` of a stretch. The rest of the (step, run) tables is 0."""
        before, runs = self.now, len(steps)
        gathered, lost = before.reward + accumulate(reward), before.regret + accumulate(regret)
        episodes = before.episodes + accumulate(ended.astype(float))
        last_end = np.maximum.accumulate(np.where(ended, np.arange(len(ended))[:, None], -1))

        def totals(taken: Ints, run: Ints) -> Totals:
            place = np.maximum(taken - 1, 0), run
            # The returns of all episodes so far add up to the reward at the end of the last.
            end = last_end[place]
            returns = np.where(end < 0, before.returns[run], gathered[end, run])
            return Totals(
                before.steps[run] + taken, gathered[place], lost[place], episodes[place], returns
            )

        self.now = totals(steps, np.arange(runs))
        first, last = self._marks.searchsorted([before.steps, self.now.steps], "right")
        run = np.flatnonzero(first < last)
        while len(run):
            mark = first[run]
            there = np.array(totals(self._marks[mark] - before.steps[run].astype(np.int64), run))
            for number in set(mark.tolist()):
                if number not in self._at_marks:
                    self._at_marks[number] = np.full((5, runs), np.nan)
                self._at_marks[number][:, run[mark == number]] = there[:, mark == number]
            first[run] += 1
            run = np.flatnonzero(first < last)

    def at(self, steps: Floats) -> Totals:
        """The totals at steps shaped (point, run).

        Within a leap the policy is fixed, so a straight line joins the moments around it.
        """
        history = np.array([*self._history, *self._at_marks.values(), self.now])
        # Each run's moments in order, with the marks that it missed at the end.
        history = np.take_along_axis(history, history[:, :1].argsort(axis=0), axis=0)
        passed = history[:, 0]
        after = np.stack([np.searchsorted(p, s) for p, s in zip(passed.T, steps.T, strict=True)], 1)
        after, run = np.maximum(after, 1), np.arange(passed.shape[1])
        start, end = passed[after - 1, run], passed[after, run]
        share = (steps - start) / np.maximum(end - start, 1)
        sums = history.transpose(1, 0, 2)
        return Totals(*(sums[:, after - 1, run] * (1 - share) + sums[:, after, run] * share))

    def later_return(self) -> Floats:
        """Each run's mean return, over the episodes that end in the later half of its steps."""
        half = self.at(self.now.steps[None] // 2)
        episodes, returns = self.now.episodes - half.episodes[0], self.now.returns - half.returns[0]
        return np.asarray(returns / np.where(episodes > 0, episodes, np.nan))
