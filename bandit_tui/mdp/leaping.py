"""Draws what a fixed policy would count over many steps, exactly, without taking them.

Steps come in blocks: an episode, or T steps of an unbroken walk. Where one block starts where the
last one ended, the states at the ends of all the blocks are drawn first, by halving long segments.
Then all the blocks are walked together as piles of tokens, with one multinomial for each pile.
Here the run is the first axis of every array.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Bools, Floats, Ints, Rng, sum_by
from bandit_tui.mdp.method import Setting
from bandit_tui.mdp.model import Mdp
from bandit_tui.mdp.moves import moves_of, routes_of


class Position(NamedTuple):
    """Where each run stands, how many steps it wants to take, and how many it may."""

    state: Ints
    left: Ints
    wanted: Floats
    allowed: Floats
    # The most blocks that it may take, counting the one under way.
    blocks: Floats | float = np.inf


class Leap(NamedTuple):
    # By (run, state, action, outcome).
    counts: Floats
    regret: Floats
    episodes: Floats
    state: Ints
    # The steps left in the block, which is a whole one unless a stop ended the leap.
    left: Ints


class Leaper:
    """`policy` holds each action's chance, shaped (steps left - 1, run, state, action).

    A run that reaches a state in `stops`, shaped (run, state), stays there and counts no more.
    """

    def __init__(
        self, model: Mdp, setting: Setting, gaps: Floats, policy: Floats, stops: Bools, rng: Rng
    ) -> None:
        self.model, self.gaps, self.rng = model, gaps, rng
        self.policy, self.stops = policy * ~stops[:, :, None], stops
        self.phases, self.runs, self.states, _ = policy.shape
        self.independent = blocks_are_independent(setting)
        restarts = setting.episodic and not self.independent
        self.discount = setting.objective.gamma if restarts else None
        self.moves = moves_of(model, self.discount)
        self._counts = np.zeros((self.runs, *self.moves.probability.shape))
        self._regret = np.zeros(self.runs)
        self._left = np.full(self.runs, self.phases)

    def leap(self, at: Position) -> Leap:
        """To the end of a block, unless a stop comes first or `allowed` cuts the only one short."""
        if self.independent:
            episodes, state = self._leap_episodes(at)
        else:
            state = self._leap_unbroken(at)
            episodes = self._counts[..., self.moves.ends].sum(axis=(1, 2, 3))
        shape = (*self._counts.shape[:3], -1, self.model.chain.probability.shape[2])
        counts = self._counts.reshape(shape).sum(axis=3)
        return Leap(counts, self._regret, episodes, state, self._left)

    def _most_blocks(self, at: Position, steps_each: Floats | int) -> Ints:
        blocks = np.minimum(np.ceil(at.wanted / steps_each), at.allowed // self.phases)
        return np.array(np.maximum(np.minimum(blocks, at.blocks), 1), np.int64)

    def _leap_episodes(self, at: Position) -> tuple[Floats, Ints]:
        tries = self.tries_in_an_episode()
        episodes = self._most_blocks(at, np.maximum(tries.sum(axis=(1, 2)), 1))
        # The first episode to come to a stop is the last. It and those before it are each drawn
        # given their fate. One episode is under way, and joins in at its own number of steps left.
        run, (free, stopping) = np.arange(self.runs), self._fates()
        stops_now = self.rng.random(self.runs) < stopping[at.left, run, at.state]
        with np.errstate(divide="ignore"):
            rate = abs(np.log1p(-np.minimum(stopping[-1] @ self.model.start, 1)))
            whole = np.floor(self.rng.exponential(size=self.runs) / rate)
        stops_later = ~stops_now & (whole < episodes - 1)
        whole = np.where(stops_now, 0, np.minimum(whole, episodes - 1))
        state: Ints = self.rng.choice(self.states, (self.runs,), p=self.model.start)
        self._play(at, ~stops_now, whole.astype(np.int64), free, state)
        if (stops_now | stops_later).any():
            self._play(at, stops_now, stops_later.astype(np.int64), stopping, state)
        # The budget may cut a lone episode short, unless it reaches a terminal state in time.
        ends = self.model.terminal[self.moves.next_state]
        cut_short = (at.left > at.allowed) & ((self._counts * ends).sum(axis=(1, 2, 3)) == 0)
        return np.where(cut_short | stops_now, 0.0, whole + 1), state

    def _fates(self) -> Floats:
        """The chances that an episode meets no stop, and one, by (steps left, run, state)."""
        fates = np.zeros((2, self.phases + 1, self.runs, self.states))
        fates[0] = 1
        if self.stops.any():
            for row, chances in enumerate(self.policy):
                later = fates[:, row][:, :, self.moves.next_state]
                fates[:, row + 1] = np.vecdot(np.vecdot(later, self.moves.probability), chances)
                fates[1, row + 1] += self.stops
        return fates

    def _play(self, at: Position, going_on: Bools, fresh: Ints, fate: Floats, state: Ints) -> None:
        """Count episodes that share a fate, and put any stop that they come to in `state`."""
        tokens: Ints = np.zeros((self.runs, self.states), np.int64)
        some = fresh > 0
        tokens[some] = self._split(fresh[some], self.model.start * fate[-1, some])
        for left in range(self.phases, 0, -1):
            tokens[np.arange(self.runs), at.state] += going_on & (at.left == left)
            tokens[at.left - left >= at.allowed] = 0
            run, stop = (tokens * self.stops).nonzero()
            state[run], self._left[run], tokens[run, stop] = stop, left, 0
            tokens = self._step_freely(left, tokens, fate[left - 1]) * ~self.model.terminal

    def tries_in_an_episode(self) -> Floats:
        """Their mean, by (run, state, action)."""
        tries = np.zeros(self.policy.shape[1:])
        here = np.broadcast_to(self.model.start, (self.runs, self.states))
        run = np.arange(self.runs)[:, None]
        places = (run * self.states + self.moves.next_state.ravel()).ravel()
        for chances in self.policy[::-1]:
            taken = (here * ~self.model.terminal)[:, :, None] * chances
            tries += taken
            here = sum_by(places, taken[..., None] * self.moves.probability, here.shape)
        return tries

    def _leap_unbroken(self, at: Position) -> Ints:
        steps, reach = self._step_matrices, self._reach
        blocks, powers = self._most_blocks(at, self.phases), [reach[-1]]
        while 2 ** len(powers) <= blocks.max():
            powers.append(_squared(powers[-1]))
        # One block is under way, and joins the others at its own number of steps left.
        every = np.arange(self.runs)
        first_end = self._draw_one(self.ends_of_block(at))
        tokens, state = self._draw_ends(first_end, blocks - 1, powers)
        cut_short = at.allowed < at.left
        for left in range(self.phases, 0, -1):
            tokens[every, at.state, first_end] += at.left == left
            # A block that the budget cuts short ends where it was last, not where it was bound.
            run, here, _ = tokens[cut_short].nonzero()
            state[np.flatnonzero(cut_short)[run]] = here
            self._left[self.stops.nonzero()[0][tokens[self.stops].any(axis=1)]] = left
            tokens[self.stops] = 0
            tokens[at.left - left >= at.allowed] = 0
            tokens = self._step_towards(left, tokens, steps[left - 1], reach[left - 1])
        return state

    @cached_property
    def _step_matrices(self) -> Floats:
        """The chance of each next state, shaped (steps left - 1, run, state, next state)."""
        state, action, _ = np.ix_(*map(range, self.moves.probability.shape))
        dense = np.zeros((*self.moves.probability.shape[:2], self.states))
        np.add.at(dense, (state, action, self.moves.next_state), self.moves.probability)
        by_state = self.policy.reshape(-1, *dense.shape[:2]).swapaxes(0, 1) @ dense
        steps = by_state.swapaxes(0, 1).reshape(self.phases, self.runs, self.states, self.states)
        run, stop = self.stops.nonzero()
        steps[:, run, stop, stop] = 1
        return steps

    @cached_property
    def _reach(self) -> Floats:
        """The chance of ending the block at each state, by (steps left, run, state, end)."""
        reach = np.empty((self.phases + 1, self.runs, self.states, self.states))
        reach[0] = np.eye(self.states)
        for row, step in enumerate(self._step_matrices):
            reach[row + 1] = step @ reach[row]
        return reach

    def ends_of_block(self, at: Position) -> Floats:
        """The chance that the block under way ends at each state, by (run, state)."""
        return np.asarray(self._reach[at.left, np.arange(self.runs), at.state])

    def doublings(self) -> Iterator[tuple[Floats, Floats]]:
        """For 1, 2, 4, ... blocks from each state: where they end, and their mean tries.

        These are shaped (run, state, end) and (run, state, pair).
        """
        steps, actions = self._step_matrices, self.policy.shape[3]
        power, own = self._reach[-1], np.arange(self.states * actions)
        tries = np.zeros((self.runs, self.states, len(own)))
        for step, chances in zip(steps, self.policy, strict=True):
            tries = step @ tries
            tries[:, own // actions, own] += chances.reshape(self.runs, -1)
        while True:
            yield power, tries
            power, tries = _squared(power), tries + power @ tries

    def _draw_ends(self, state: Ints, blocks: Ints, powers: list[Floats]) -> tuple[Ints, Ints]:
        """How many blocks go from each state to each, by (run, from, to), and the last state."""
        segments = np.zeros((self.runs, self.states, self.states), np.int64)
        middle = np.arange(self.states)
        for level, power in reversed(list(enumerate(powers))):
            # Halve every segment so far, by drawing the state at its middle.
            run, start, end = segments.nonzero()
            middles = self._split(segments[run, start, end], power[run, start] * power[run, :, end])
            segments = np.zeros_like(segments)
            first_halves = (run * self.states + start)[:, None] * self.states + middle
            second_halves = (run[:, None] * self.states + middle) * self.states + end[:, None]
            np.add.at(segments.reshape(-1), first_halves.ravel(), middles.ravel())
            np.add.at(segments.reshape(-1), second_halves.ravel(), middles.ravel())
            # Then go on by one segment of the new length, where the number of blocks has that bit.
            run = np.flatnonzero(blocks >> level & 1)
            last = self._draw_one(power[run, state[run]])
            segments[run, state[run], last] += 1
            state = state.copy()
            state[run] = last
        return segments, state

    def _step_freely(self, left: int, tokens: Ints, fate: Floats) -> Ints:
        """Move tokens, by (run, state), one step on towards their fate, and count those steps."""
        run, state = tokens.nonzero()
        weights = self.policy[left - 1, run, state][:, :, None] * self.moves.probability[state]
        places = run[:, None, None] * self.states + self.moves.next_state[state]
        piles = (weights * fate.take(places)).reshape(len(run), self.moves.probability[0].size)
        came = self._split(tokens[run, state], piles).reshape(weights.shape)
        self._counts[run, state] += came
        lost = np.einsum("nak,na->n", came, self.gaps[left - 1, state])
        self._regret += np.bincount(run, lost, self.runs)
        return sum_by(places, came, tokens.shape).astype(np.int64)

    def _step_towards(self, left: int, tokens: Ints, step: Floats, reach: Floats) -> Ints:
        """Move tokens, by (run, state, state bound for), one step on, and count those steps."""
        routes = routes_of(self.model, self.discount)
        run, state, end = tokens.nonzero()
        following, here = routes.next_state[state], (run * self.states + state)[:, None]
        # Each neighbour's place among the tokens after this step.
        places = (run[:, None] * self.states + following) * self.states + end[:, None]
        weights = step.take(here * self.states + following) * reach.take(places)
        weights *= routes.probability[:, :, 0][state] > 0
        came = self._split(tokens[run, state, end], weights)
        # Once its next state is drawn, where a token is bound says nothing more about its action.
        neighbours = following.shape[1]
        crossings = here * neighbours + np.arange(neighbours)
        self._count(left, sum_by(crossings, came, (self.runs, self.states, neighbours)))
        return sum_by(places, came, tokens.shape).astype(np.int64)

    def _count(self, left: int, crossed: Floats) -> None:
        """Draw the action and outcome behind each step, given by (run, state, neighbour)."""
        routes = routes_of(self.model, self.discount)
        run, state, neighbour = crossed.nonzero()
        piles, route = crossed[run, state, neighbour].astype(np.int64), (state, neighbour)
        pair = run[:, None], state[:, None], routes.action[route]
        came = self._split(piles, self.policy[left - 1][pair] * routes.probability[route])
        cells = np.ravel_multi_index((*pair, routes.outcome[route]), self._counts.shape)
        self._counts += sum_by(cells, came, self._counts.shape)
        lost = np.vecdot(came, self.gaps[left - 1][pair[1:]])
        self._regret += np.bincount(run, lost, self.runs)

    def _draw_one(self, weights: Floats) -> Ints:
        return np.asarray(self._split(np.ones(len(weights), int), weights).argmax(axis=1))

    def _split(self, piles: Ints, weights: Floats) -> Ints:
        """Deal out each pile in proportion to its row of weights."""
        # numpy gives what rounding leaves over to the last column, so the heaviest is put there.
        chances = weights / weights.sum(axis=1, keepdims=True)
        row, heaviest = np.arange(len(piles)), chances.argmax(axis=1)
        padded = np.concatenate([chances, chances[row, heaviest][:, None]], axis=1)
        padded[row, heaviest] = 0
        dealt = self.rng.multinomial(piles, padded)
        dealt[row, heaviest] = dealt[:, -1]
        return dealt[:, :-1]


def _squared(matrix: Floats) -> Floats:
    square = matrix @ matrix
    # Otherwise the rounding in each row's sum would double at every squaring.
    return np.asarray(square / square.sum(axis=2, keepdims=True))


def blocks_are_independent(setting: Setting) -> bool:
    return setting.episodic and setting.objective.horizon is not None


def leap_numbers(model: Mdp, setting: Setting, steps: float = np.inf) -> float:
    """Roughly how many numbers one run draws in a leap over so many steps."""
    states, phases = setting.states, setting.objective.phases
    blocks, choices = steps / phases, int(model.chain.probability[0].size)
    if blocks_are_independent(setting):
        return phases * choices * (min(blocks, states) + states / 8)
    if setting.episodic:
        choices *= 1 + int(np.count_nonzero(model.start))
    halving = min(2 * blocks, 15 * states**2) * states
    matrices = (phases + 15) * states**2 * (1 + states / 100) / 8
    moving = min(choices, states) * min(blocks, states**2)
    counting = choices * min(blocks, states)
    return phases * (moving + counting) + halving + matrices
