"""Scripts as a tree search's guide: their scores give its priors, and pick its playouts' moves."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.scripts.interpreter import new_seat
from plybreed.brains.seats import Guide, Seat
from plybreed.games.game import Game
from plybreed.native import (
    MAX_SEED,
    Floats,
    Ints,
    Singles,
    Words,
    bind_all,
    inline_kernel,
    kernel,
    mix,
    random_below,
)

UNKNOWN_SCALE = 0
EVEN_SHARE = 0.05  # of the priors goes to all moves alike, so that the script can hide none
SPREAD = 1.5  # the mean deviation of a position's log odds, where the scores have no known scale


class _Guiding(NamedTuple):
    for_priors: Seat
    for_playouts: Seat
    priors_program: Ints
    playouts_program: Ints
    scale: int
    candidates: int
    """How many moves a playout draws at each ply, to choose among."""
    odds: Floats


def new_guide(game: Game, priors: Ints, playouts: Ints, scale: int, candidates: int) -> Guide:
    """From two programs, in which a lead of `scale` makes a move e times as likely."""
    seats = new_seat(game, len(priors)), new_seat(game, len(playouts))
    guiding = _Guiding(*seats, priors, playouts, scale, candidates, np.zeros(game.max_moves))
    return Guide(*bind_all(guiding, _fill_priors, _begin_playout, _choose))


@kernel
def _fill_priors(guiding: _Guiding, state: Words, moves: Words, priors: Singles) -> None:
    """Sensors may suppose that a game only goes forward, so each position begins another."""
    guiding.for_priors.begin(guiding.priors_program)
    total = _weigh(guiding, guiding.for_priors, state, moves)
    for index in range(len(moves)):
        priors[index] = (1 - EVEN_SHARE) * guiding.odds[index] / total + EVEN_SHARE / len(moves)


@kernel
def _begin_playout(guiding: _Guiding) -> None:
    guiding.for_playouts.begin(guiding.playouts_program)


@kernel
def _choose(guiding: _Guiding, state: Words, moves: Words, seed: int) -> int:
    count = min(guiding.candidates, len(moves))
    for index in range(count if count < len(moves) else 0):
        drawn = index + random_below(mix(seed, index), len(moves) - index)
        moves[index], moves[drawn] = moves[drawn], moves[index]
    if count == 1:
        return moves[0]
    left = _weigh(guiding, guiding.for_playouts, state, moves[:count]) * (seed / MAX_SEED)
    for index in range(count - 1):
        left -= guiding.odds[index]
        if left < 0:
            return moves[index]
    return moves[count - 1]


@inline_kernel
def _weigh(guiding: _Guiding, seat: Seat, state: Words, moves: Words) -> float:
    """Leave each move's odds, by a softmax of its score. Returns their sum."""
    highest = seat.scores[seat.choose(state, state, moves, 0)]
    scores, scale = seat.scores[: len(moves)], float(guiding.scale)
    if scale == UNKNOWN_SCALE:
        mean = scores.sum() / len(scores)
        for score in scores:
            scale += abs(score - mean) / (SPREAD * len(scores))
    total = 0.0
    for index in range(len(scores)):
        is_best = scores[index] == highest
        guiding.odds[index] = 1.0 if is_best else math.exp((scores[index] - highest) / scale)
        total += guiding.odds[index]
    return total
