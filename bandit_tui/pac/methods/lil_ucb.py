import math

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.pac.method import Gauge, Method
from bandit_tui.pac.search import Search
from bandit_tui.pac.why import Why, capital, listed


class LilUcb(Method, name="lil-ucb"):
    """Pulls by an iterated-logarithm bound, and stops when one arm has most of the pulls.

    It takes the practical constants, which have no proof. The bonus is
    1.5 sqrt(ln(5 ln(N) / delta) / 2N) of the range, and it names an arm with
    N >= 1 + (1 + 10/n) (t - N). It ignores epsilon, so it may not halt on ties.
    Jamieson, Malloy, Nowak and Bubeck (2014).
    """

    short = "lil-ucb (tuned)"
    heeds_epsilon = False

    def request(self, s: Search) -> Floats:
        _, upper = self.interval(s)
        return s.ask(s.best(np.where(s.count < 2, np.inf, upper)))

    def interval(self, s: Search) -> tuple[Floats, Floats]:
        # The formula has no value at one pull, so such an arm is pulled again first.
        count = np.maximum(s.count, 2)
        level = np.log(5 * np.log(count)) - math.log(s.goal.delta)
        bonus = 1.5 * s.rewards.span * np.sqrt(level / (2 * count))
        return s.mean - bonus, s.mean + bonus

    def judge(self, s: Search) -> Bools:
        most = s.count.max(axis=0)
        stop: Bools = most >= 1 + _lambda(s) * (s.samples - most)
        s.leader[stop] = s.count[:, stop].argmax(axis=0)
        return stop

    @property
    def guarantee(self) -> str:
        return "heuristic"

    # For the screen.

    def gauge(self, s: Search) -> Gauge:
        most = s.count.max()
        needed = 1 + _lambda(s) * (s.samples[0] - most)
        return Gauge("top arm's pulls", most, needed, most / needed)

    def why(self, s: Search, names: list[str], halted: bool) -> Why:
        pulled, most = listed(s.just_pulled(names)), names[s.count.argmax()]
        move = f"{capital(pulled)} had the highest upper confidence bound, so it was pulled."
        if s.turn <= 1 + s.arms:
            move = f"{capital(pulled)} needed a second pull to have a bound, so it was pulled."
        share = f"over {_lambda(s):.3g} times the pulls of all the others"
        if halted:
            return Why(move, f"It has halted: {most} has {share} together.")
        return Why(move, f"It goes on: no arm has {share}.")


def _lambda(s: Search) -> float:
    return 1 + 10 / s.arms
