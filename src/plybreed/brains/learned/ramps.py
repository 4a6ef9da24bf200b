"""A game's numbers as inputs: those in `extra`, and its cells if they hold counts.

Each number is a row of ramps, as `number_encoding` has them. A number may mean one thing to the
first side and another to the second, so each side has its own weights for every ramp. They are the
last rows of the tables and of the NNUE's first layer, the first side's before the second's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.number_encoding import LOW, SPAN, WORD, fit_ramps, ramp_height
from plybreed.games.random_play import random_states
from plybreed.native import Ints, Singles, WordGrid, Words, inline_kernel, unsigned
from plybreed.support.errors import InputError

USUAL_MOST_RAMPS = 2048  # past so many, those of a quantity are joined
MAX_RAMPS = 1 << 16
LEVEL_BITS = 8  # in play, a ramp's height is a whole number up to 1 << LEVEL_BITS


class Ramps(NamedTuple):
    rows: WordGrid
    """Number by number."""
    firsts: Words
    """By number: the index of its first row, and at last the count of them all."""


def number_words(game: Game) -> list[int]:
    """Where a state has them."""
    return [*game.extra_words, *(game.cell_words if game.holds_counts else ())]


def has_pieces(game: Game) -> bool:
    """A game that is all numbers has none."""
    if not number_words(game) or not game.cell_words:
        return True
    return not game.holds_counts and bool(random_states(game)[:, game.cell_words].any())


def calibrate(game: Game) -> list[list[int]]:
    """Ramps for the numbers that random games reach. Each names its number by its place in
    `number_words`, so a player that stores them does not depend on how a state is laid out."""
    words, states = number_words(game), random_states(game)
    rows = [
        _for_number(states[:, word], number, USUAL_MOST_RAMPS // len(words))
        for number, word in enumerate(words)
    ]
    return np.concatenate(rows).tolist()


def _for_number(values: Words, number: int, most: int) -> WordGrid:
    """A last ramp goes on past a quantity's range, since good play may reach more than random."""
    rows = fit_ramps(values, number)
    if not rows[0, SPAN]:
        return rows
    starts = np.arange(0, len(rows), -(-len(rows) // most))
    joined, width = rows[starts], rows[:, SPAN].sum()
    joined[:, SPAN] = np.add.reduceat(rows[:, SPAN], starts)
    return np.vstack([joined, (number, rows[0, LOW] + width, width)])


def locate(calibration: Sequence[Sequence[int]], game: Game) -> Ramps:
    """Raises InputError unless the calibration, if there is one, is for this game's numbers."""
    rows = np.array(calibration, np.int64).reshape(-1, 3)
    words = np.array(number_words(game) if calibration else [], np.int64)
    numbers, firsts = np.unique(rows[:, WORD], return_index=True)
    if numbers.tolist() != list(range(len(words))) or np.any(np.diff(rows[:, WORD]) < 0):
        raise InputError(f"Its extra numbers and counts are not those that {game} has now.")
    rows[:, WORD] = words[rows[:, WORD]]
    return Ramps(rows, np.append(firsts, len(rows)).astype(np.int64))


@inline_kernel
def row_of(ramps: Ramps, rows: int, side: int, ramp: int) -> int:
    """In a tensor that has so many."""
    return unsigned(rows - (2 - side) * len(ramps.rows) + ramp)


@inline_kernel
def level_of(ramps: Ramps, ramp: int, number: int) -> int:
    return int(ramp_height(ramps.rows[unsigned(ramp)], number) * (1 << LEVEL_BITS) + 0.5)


@inline_kernel
def list_raised(ramps: Ramps, state: Words, raised: Ints, heights: Singles) -> int:
    """Fill in the ramps that are above 0, and their heights. Returns their count."""
    count = 0
    for ramp in range(len(ramps.rows)):
        height = ramp_height(ramps.rows[ramp], state[unsigned(ramps.rows[ramp, WORD])])
        raised[unsigned(count)], heights[unsigned(count)] = ramp, height
        count += height > 0
    return count
