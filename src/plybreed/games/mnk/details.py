"""What n-tuples cannot see in gomoku: the cells where threats cross.

Cells are counted by their two best shapes, for each side. The set `contests` also counts them by
both sides' best, since a threat is worth more if it blocks another. Overlines count as five,
whatever the rules say.
"""

from functools import cache, partial
from itertools import product

import numpy as np

from plybreed.games.features import CountFeatures, Evaluation, Feature
from plybreed.games.mnk.geometry import Geometry
from plybreed.games.mnk.shapes import (
    FIVE,
    OPEN_FOUR,
    SHAPES,
    Shapes,
    catch_up,
    count_contests,
    count_of,
    new_shapes,
    two_best_shapes,
)
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Shorts, Words, bind, kernel, unsigned

CROSSINGS = (
    *((best, second) for best in range(1, OPEN_FOUR) for second in range(best + 1)),
    (OPEN_FOUR, 0),
)
COUNTED = len(CROSSINGS)


def evaluations(board: Geometry) -> dict[str, Evaluation]:
    def counter(contests: bool) -> CountFeatures:
        return bind(_count, new_shapes(board, crossings(), exact=False, contests=contests))

    return {
        "details": Evaluation(_crossing_features(), partial(counter, False)),
        "contests": Evaluation(_crossing_features() | _contest_features(), partial(counter, True)),
    }


def _crossing_features() -> dict[str, Feature]:
    features = {}
    for owner, who in (("own", "the mover"), ("enemy", "the other side")):
        for crossing in CROSSINGS:
            shapes = [SHAPES[it] for it in crossing if it]
            meaning = f"cells where {who} would make: {' and '.join(shapes)}".replace("_", " ")
            features[f"{owner}_{'_and_'.join(shapes)}"] = Feature(0, meaning)
    return features


def _contest_features() -> dict[str, Feature]:
    meaning = "cells where the mover would make: {}, and the other side: {}"
    return {
        f"{own}_against_{enemy}": Feature(0, meaning.format(own, enemy).replace("_", " "))
        for own, enemy in product(SHAPES[1:FIVE], repeat=2)
    }


@cache
def crossings() -> Shorts:
    """By one side's shapes along the four axes: the crossing's number from 1, or 0 for none."""
    second, best = two_best_shapes()
    numbers = np.zeros((len(SHAPES), len(SHAPES)), np.int16)
    numbers[*np.transpose(CROSSINGS)] = range(1, COUNTED + 1)
    numbers[OPEN_FOUR] = numbers[OPEN_FOUR, 0]
    return numbers[best, second]


@kernel
def _count(memory: Shapes, state: Words, counts: Floats) -> None:
    catch_up(memory, state)
    for turn in range(2):
        for crossing in range(COUNTED):
            count = count_of(memory, state[MOVER] ^ turn, 1 + crossing)
            counts[unsigned(turn * COUNTED + crossing)] = count
    for own in range(1, FIVE if memory.contests.size else 0):
        for enemy in range(1, FIVE):
            first, second = (enemy, own) if state[MOVER] else (own, enemy)
            place = 2 * COUNTED + (own - 1) * (FIVE - 1) + enemy - 1
            counts[unsigned(place)] = count_contests(memory, first, second)
