"""Planning in the best model within an L1 distance of the estimated one."""

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.mdp.model import NEARLY_AVERAGE, Objective
from bandit_tui.mdp.planning import Models, Plan, backward, chosen, discounted_returns, greedy

# Multiples of a paper's bonus that are worth a study.
SCALES = (1e-4, 1e-3, 0.01, 0.1, 1)


def scale_remarks(scale: float, tuned: float) -> list[str]:
    """What a reader must know of a learner whose bonus is `scale` times its paper's."""
    if scale < 1:
        return ["its bonus is smaller than its paper's, so it can stay on a wrong action for good"]
    return [f"the paper's bonus learns very slowly; scale={tuned:g} is faster, but risky"]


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
    return Models(
        shed_lowest(models.probability, models.at_successors(values), radius), models.successor
    )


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
    # Policy iteration, in which the model is chosen along with the actions.
    returns, run = np.nan_to_num(guess) * objective.effective_horizon, np.arange(guess.shape[1])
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
        paid = (
            np.dstack([chosen(reward, policy), chosen(shed, policy)]) / objective.effective_horizon
        )
        both = discounted_returns(kept, paid, objective.gamma, policy) * objective.effective_horizon
        earned, moved = both[:, :, 0], both[:, :, 1]
        top = returns.argmax(axis=0), run
        returns = earned + moved * earned[top] / (1 - moved[top])
    return Plan(policy[None], returns / objective.effective_horizon)
