"""Which move a proof tries first. It decides how long the proof takes, and never its result.

A move's *merit* adds up three things: how few replies it leaves, which makes its proof small; the
game's classic evaluation; and how often a move like it has lately done better than others.
"""

from typing import NamedTuple

import numpy as np

from plybreed.games.features import CountFeatures
from plybreed.games.game import Game
from plybreed.games.rules import MOVER, Stakes
from plybreed.native import Floats, WordGrid, Words, inline_kernel, kernel, mix

Merits = np.ndarray[tuple[int, int], np.dtype[np.float64]]
HISTORY_SIZE = 1 << 14
HISTORY_WORTH, HISTORY_STEP = 4.0, 0.005  # the first is in replies
TOTAL, COUNT, LAST = range(3)  # of `Ordering.spread`


class Ordering(NamedTuple):
    stakes: Stakes
    first_cell: int
    end_of_cells: int
    count_features: CountFeatures
    weights: Floats
    """There are none if all would be 0."""
    counts: Floats
    scores: Floats
    spread: Floats
    """The mean gap between two moves' evaluations, which is worth one reply."""
    history: Floats
    """From -1 to 1, by a hash of the side, the move and the first cell that it changes."""
    merits: Merits
    hashes: WordGrid
    """These two are by ply and move."""


def new_ordering(game: Game, plies: int) -> Ordering:
    evaluation, by_move = game.evaluations["classic"], (plies, game.max_moves)
    weights = np.array([it.weight for it in evaluation.features.values()], float)
    return Ordering._make(
        [
            *(game.rules.stakes, game.cell_words.start, game.cell_words.stop, evaluation.counter()),
            weights if weights.any() else weights[:0],
            *(np.zeros(it) for it in (len(weights), game.players, LAST + 1, HISTORY_SIZE)),
            *(np.zeros(by_move), np.zeros(by_move, np.int64)),
        ]
    )


@inline_kernel
def forget(ordering: Ordering) -> None:
    ordering.spread.fill(0)
    ordering.history.fill(0)


@kernel
def rate(
    ordering: Ordering, states: WordGrid, ply: int, index: int, move: int, replies: int
) -> None:
    """A move from `states[ply]` to the next state. Those of a ply come in order, from index 0."""
    state, child, teams = states[ply], states[ply + 1], ordering.stakes.teams
    sign = 1 if teams[child[MOVER]] == teams[state[MOVER]] else -1
    value, spread = sign * _evaluate(ordering, child), ordering.spread
    if index:
        spread[TOTAL], spread[COUNT] = spread[TOTAL] + abs(value - spread[LAST]), spread[COUNT] + 1
    spread[LAST] = value
    cell = ordering.first_cell
    while cell < ordering.end_of_cells and state[cell] == child[cell]:
        cell += 1
    at = ordering.hashes[ply, index] = mix(mix(move, cell), state[MOVER]) & HISTORY_SIZE - 1
    ordering.merits[ply, index] = sign * replies + HISTORY_WORTH * ordering.history[at]
    if spread[TOTAL] > 0:
        ordering.merits[ply, index] += value * spread[COUNT] / spread[TOTAL]


@inline_kernel
def take_best(ordering: Ordering, ply: int, moves: Words, index: int) -> None:
    """Bring the best of the moves from that index on to that place."""
    merits, hashes, best = ordering.merits[ply], ordering.hashes[ply], index
    for other in range(index + 1, len(moves)):
        best = other if merits[other] > merits[best] else best
    moves[index], moves[best] = moves[best], moves[index]
    merits[index], merits[best] = merits[best], merits[index]
    hashes[index], hashes[best] = hashes[best], hashes[index]


@inline_kernel
def reward(ordering: Ordering, ply: int, failures: int) -> None:
    """The move that settled a position, after so many others had failed to."""
    for index in range(failures + 1):
        step = min(HISTORY_STEP * failures, 1.0) if index == failures else -HISTORY_STEP
        at = ordering.hashes[ply, index]
        ordering.history[at] += step - abs(step) * ordering.history[at]


@inline_kernel
def _evaluate(ordering: Ordering, state: Words) -> float:
    """For its mover, with any lead in scores."""
    value, stakes = 0.0, ordering.stakes
    if len(ordering.weights):
        ordering.count_features(state, ordering.counts)
        for feature in range(len(ordering.weights)):
            value += ordering.weights[feature] * ordering.counts[feature]
    if stakes.has_scores:
        stakes.scores(state, ordering.scores)
        for side, score in enumerate(ordering.scores):
            value += score if stakes.teams[side] == stakes.teams[state[MOVER]] else -score
    return value
