"""Confidence sets for a model, and the most that a state can be worth within them.

`Sets` are in KL: Ville's inequality on Beta(1/2, 1/2) and Dirichlet(1/S) mixtures makes them all
hold at all times at once, with chance 1 - delta. `optimistic_plan` takes sets in L1. The last axis
of every array is the run.
"""

import math

import numpy as np

from bandit_tui.arrays import Bools, Floats
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.mdp.memory import Experience
from bandit_tui.mdp.model import NEARLY_AVERAGE, Objective
from bandit_tui.mdp.planning import Models, Plan, backward, chosen, discounted_returns, greedy

# Multiples of a paper's bonus that are worth a study.
SCALES = (1e-4, 1e-3, 0.01, 0.1, 1)


def _log_gamma(values: Floats) -> Floats:
    return np.fromiter(map(math.lgamma, values.ravel().tolist()), float).reshape(values.shape)


def _least_drop(models: Models, radius: Floats, shortfall: Floats) -> Floats:
    """How far each pair's mean must stay below the top value, given each state's `shortfall`."""

    def expect(values: Floats) -> Floats:
        return np.asarray(np.einsum("sakr,...sakr->...sar", models.probability, values))

    below = models.at_successors(shortfall)
    mean = expect(below)
    spread = np.sqrt(np.maximum(expect(below * below) - mean * mean, 0) / (2 * radius))
    # This is v - top.
    lift = np.maximum(spread - mean, 0.1 * spread) + 1e-12
    for _ in range(2):
        gaps = below + lift[..., None, :]
        inverse = 1 / gaps
        first, second = expect(inverse) + 1e-300, expect(inverse * inverse)
        # At the best v this equals the radius. Step in ln(lift), on its logarithm.
        divergence = np.maximum(expect(np.log(gaps)) + np.log(first), 1e-14)
        slope = np.maximum(lift * (second / first - first), 1e-14)
        step = np.log(divergence / radius) * divergence / slope
        lift = lift * np.exp(np.minimum(np.maximum(step, -6), 2))
    return np.asarray(np.exp(expect(np.log(below + lift[..., None, :])) - radius) - lift)


class Sets:
    """For each pair, limits on its mean reward, and a `radius` on KL(frequencies, truth)."""

    def __init__(self, seen: Experience, delta: float, allowed: Bools | None = None) -> None:
        """`allowed` is by (state, action). Left out, no action is barred."""
        self.allowed = np.ones(seen.tries.shape[:2], bool) if allowed is None else allowed
        self.models, reward = seen.estimate()
        self._bands = self.models.bands()
        self.tried = seen.tries > 0
        tries = np.maximum(seen.tries, 1)
        level = math.log(2 * np.count_nonzero(self.allowed) / delta)
        reach = (level + np.log(2 * np.sqrt(tries))) / tries
        self.richest = np.where(self.tried, Bounded().upper(reward, reach), 1)
        self.poorest = np.where(self.tried, Bounded().lower(reward, reach), 0)
        came, prior = seen.counts > 0, 1 / len(tries)
        counts, terms = seen.counts[came], np.zeros_like(seen.counts)
        terms[came] = counts * np.log(self.models.probability[came])
        terms[came] += math.lgamma(prior) - _log_gamma(counts + prior)
        mixture = _log_gamma(tries + 1) + terms.sum(axis=2)
        # The last term covers the rounding of that difference of large numbers.
        self.radius = (level + np.maximum(mixture, 0)) / tries + 1e-15 * np.log(tries)

    def highest(self, values: Floats) -> Floats:
        """From values by (..., state, run), the highest mean that each pair's set allows.

        It is the least of v - exp(sum p ln(v - values) - radius) over v above every value. Any v
        gives a valid limit, so a few of Newton's steps can cost tightness but not soundness.
        """
        top = values.max(axis=-2, keepdims=True)
        shortfall = top - values
        drop = np.empty((*values.shape[:-2], *self.tried.shape))
        for rows, band in self._bands:
            drop[..., rows, :, :] = _least_drop(band, self.radius[rows], shortfall)
        return np.asarray(top[..., None, :] - np.maximum(drop, 0) * self.tried)


class OpenSets(Sets):
    """Sets that hold however many states there are. One untried state must stand for the unseen.

    The usual sets rest on the number of states, which a log does not tell. Here the k-th pair to
    appear gets delta / (k (k + 1)), and the mixture is a Chinese restaurant process. That predicts
    only that a next state is new and not which it is, so only repeated outcomes are counted.
    """

    def __init__(self, seen: Experience, delta: float) -> None:
        states, actions, _ = seen.tries.shape
        pairs = int(np.count_nonzero(seen.tries))
        share = delta / (pairs * (pairs + 1))
        super().__init__(seen, share * states * actions)
        repeats = np.maximum(seen.counts - 1, 0)
        self.tried = repeats.sum(axis=2) > 0
        total = np.maximum(repeats.sum(axis=2), 1)
        probability = repeats / total[:, :, None]
        self.models = self.models._replace(probability=probability)
        came, terms = repeats > 0, np.zeros_like(repeats)
        terms[came] = repeats[came] * np.log(probability[came]) - _log_gamma(repeats[came] + 1)
        mixture = _log_gamma(seen.tries + 1) + terms.sum(axis=2)
        # The last term covers the rounding of that difference of large numbers.
        self.radius = (math.log(2 / share) + np.maximum(mixture, 0)) / total + 1e-15 * np.log(total)


def shed_lowest(probability: Floats, values: Floats, radius: Floats) -> Floats:
    """What stays of `probability` once half an L1 `radius` is taken from the lowest `values` first.

    `probability` and `values` are by (state, action, outcome, run), and `radius` has no outcomes.
    """
    # Flat places are several times quicker than take_along_axis.
    first_outcomes = np.arange(probability.size).reshape(probability.shape)[:, :, :1]
    places = first_outcomes + values.argsort(axis=2) * probability.shape[3]
    ranked, kept = probability.take(places), np.empty(probability.size)
    kept[places] = np.minimum(np.maximum(ranked.cumsum(axis=2) - radius[:, :, None] / 2, 0), ranked)
    return kept.reshape(probability.shape)


def best_case(models: Models, radius: Floats, values: Floats) -> Models:
    """The models with what `radius` lets go taken away. That mass belongs on the best state."""
    if not radius.any():
        return models
    kept = shed_lowest(models.probability, models.at_successors(values), radius)
    return Models(kept, models.successor)


def optimistic_plan(
    models: Models, reward: Floats, radius: Floats, objective: Objective, guess: Floats
) -> Plan:
    """The best plan in the best model, as extended value iteration would find it.

    `guess` holds values by (state, run) for a discounted plan to start from, or NaN.
    """
    bands = models.bands()
    if objective.average:
        objective = NEARLY_AVERAGE

    def q_values(later: Floats) -> Floats:
        top, ahead = later.max(axis=0), np.empty(reward.shape)
        for rows, band in bands:
            ahead[rows] = best_case(band, radius[rows], later).expect(later - top)
        return np.asarray(reward + objective.gamma * (top + ahead))

    if objective.horizon:
        return backward(q_values, guess.shape, objective.horizon)
    scale = objective.effective_horizon
    # Policy iteration, in which the model is chosen along with the actions.
    returns, run = np.nan_to_num(guess) * scale, np.arange(guess.shape[1])
    # News of a distant reward may travel only one state in each round.
    for _ in range(100 + len(reward)):
        kept = best_case(models, radius, returns)
        highest = returns.max(axis=0)
        policy, best = greedy(reward + objective.gamma * (highest + kept.expect(returns - highest)))
        if abs(best - returns).max() < min(1e-9 * (1 + returns.max()), 1e-5):
            break
        # Each state is worth what it earns until the shed mass moves it to the best state, plus
        # that state's worth times the discount by then.
        shed = objective.gamma * (1 - kept.probability.sum(axis=2))
        paid = np.dstack([chosen(reward, policy), chosen(shed, policy)]) / scale
        both = discounted_returns(kept, paid, objective.gamma, policy) * scale
        earned, moved = both[:, :, 0], both[:, :, 1]
        top = returns.argmax(axis=0), run
        returns = earned + moved * earned[top] / (1 - moved[top])
    return Plan(policy[None], returns / scale)


def scale_remarks(scale: float, tuned: float) -> list[str]:
    """What a reader must know of a learner whose bonus is `scale` times its paper's."""
    if scale < 1:
        return ["its bonus is smaller than its paper's, so it can stay on a wrong action for good"]
    return [f"the paper's bonus learns very slowly; scale={tuned:g} is faster, but risky"]
