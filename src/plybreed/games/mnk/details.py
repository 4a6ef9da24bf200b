"""What n-tuples cannot see in gomoku: the cells where threats cross.

Cells are counted by their two best shapes, for each side. Overlines count as five, whatever the
rules say.
"""

from functools import cache

import numpy as np

from plybreed.games.features import Evaluation, Feature
from plybreed.games.mnk.geometry import Geometry
from plybreed.games.mnk.shapes import (
    OPEN_FOUR,
    SHAPES,
    Shapes,
    catch_up,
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


def evaluation(board: Geometry) -> Evaluation:
    features = {}
    for owner, who in (("own", "the mover"), ("enemy", "the other side")):
        for crossing in CROSSINGS:
            shapes = [SHAPES[it] for it in crossing if it]
            meaning = f"cells where {who} would make: {' and '.join(shapes)}".replace("_", " ")
            features[f"{owner}_{'_and_'.join(shapes)}"] = Feature(0, meaning)
    return Evaluation(
        features,
        lambda: bind(_count, new_shapes(board, crossings(), exact=False, keeps_sets=False)),
    )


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
