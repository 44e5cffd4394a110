"""A model's moves, laid out for leaping: by outcome, and by the neighbour that they lead to."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints
from bandit_tui.mdp.model import Mdp


class Moves(NamedTuple):
    """The outcomes of each (state, action), with any return to the start counted as one more."""

    probability: Floats
    next_state: Ints
    # For each outcome: which of the Chain's it is, and whether it ends an episode.
    number: Ints
    ends: Bools


@lru_cache(maxsize=2)
def moves_of(model: Mdp, discount: float | None) -> Moves:
    """With a `discount`, every step ends the episode with chance 1 - discount."""
    probability, following = model.chain.probability, model.chain.next_states
    outcomes = probability.shape[2]
    if discount is None:
        return Moves(probability, following, np.arange(outcomes), np.zeros(outcomes, bool))
    going_on = np.where(model.terminal[following], 0, discount)
    starts = np.flatnonzero(model.start)
    chances = [
        probability * going_on,
        *(probability * (1 - going_on) * model.start[s] for s in starts),
    ]
    states = [following, *(np.full(probability.shape, s) for s in starts)]
    numbers = np.tile(np.arange(outcomes), len(chances))
    ends = np.arange(len(numbers)) >= outcomes
    return Moves(np.dstack(chances), np.dstack(states), numbers, ends)


class Routes(NamedTuple):
    """Each state's moves, grouped by the neighbour that they lead to. Padding has no chance."""

    # By (state, neighbour).
    next_state: Ints
    # By (state, neighbour, way of getting there).
    action: Ints
    outcome: Ints
    probability: Floats


@lru_cache(maxsize=2)
def routes_of(model: Mdp, discount: float | None) -> Routes:
    moves = moves_of(model, discount)
    possible = moves.probability.nonzero()
    order = np.lexsort((moves.next_state[possible], possible[0]))
    state, action, outcome = (index[order] for index in possible)
    following = moves.next_state[state, action, outcome]
    _, first_way, route = np.unique(
        state * len(moves.probability) + following, return_index=True, return_inverse=True
    )
    neighbour = route - route[state.searchsorted(state)]
    way = np.arange(len(route)) - first_way[route]
    shape = len(moves.probability), neighbour.max() + 1, way.max() + 1
    routes = Routes(
        np.zeros(shape[:2], np.intp),
        np.zeros(shape, np.intp),
        np.zeros(shape, np.intp),
        np.zeros(shape),
    )
    routes.next_state[state, neighbour] = following
    routes.action[state, neighbour, way] = action
    routes.outcome[state, neighbour, way] = outcome
    routes.probability[state, neighbour, way] = moves.probability[state, action, outcome]
    return routes
