"""Sensors for any game: play each candidate move, and let the game measure what comes of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.rules import Rules
from plybreed.games.senses import Senses
from plybreed.native import Grid, Ints, WordGrid, Words, bind_all, copy_words, kernel, wrap32

Measure = Callable[[Words, int, Words, int, int, int], int]
"""(before, move, after, sensor, side, argument): one reading, with one argument at most."""


class _Lookahead(NamedTuple):
    rules: Rules
    measure: Measure
    before: Words
    after: WordGrid


def lookahead_senses(game: Game, measure: Measure) -> Senses:
    states = (
        np.zeros(game.state_size, np.int64),
        np.zeros((game.max_moves, game.state_size), np.int64),
    )
    return Senses(*bind_all(_Lookahead(game.rules, measure, *states), _reset, _observe, _sense))


@kernel
def _reset(lookahead: _Lookahead, wanted: int) -> None:
    pass


@kernel
def _observe(lookahead: _Lookahead, state: Words, moves: Words) -> None:
    copy_words(lookahead.before, state)
    for lane in range(len(moves)):
        copy_words(lookahead.after[lane], state)
        lookahead.rules.play(lookahead.after[lane], moves[lane])


@kernel
def _sense(
    lookahead: _Lookahead, sensor: int, side: int, moves: Words, arguments: Grid, values: Ints
) -> None:
    for lane in range(len(moves)):
        before, after = lookahead.before, lookahead.after[lane]
        values[lane] = wrap32(
            lookahead.measure(before, moves[lane], after, sensor, side, arguments[0, lane])
        )
