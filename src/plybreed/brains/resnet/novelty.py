"""A fixed, linear part of the values, for a game that random play never wins.

The network's own outputs add to it. `training.alphazero.novelty` finds its weights.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.resnet.inputs import Inputs
from plybreed.native import Floats, SingleGrid, Singles, WordGrid, inline_kernel


class Novelty(NamedTuple):
    places: WordGrid
    """By weight: the mover, the value, and the input among the planes and then the scalars."""
    weights: Floats

    @classmethod
    def of(cls, inputs: Inputs) -> "Novelty":
        places = np.array([it[:3] for it in inputs.novelty], np.int64).reshape(-1, 3)
        return cls(places, np.array([it[3] for it in inputs.novelty], float))


def novelty_matrices(inputs: Inputs) -> np.ndarray[tuple[int, ...], np.dtype[np.float32]]:
    """By mover, input and value."""
    (places, weights), shape = Novelty.of(inputs), (inputs.players, inputs.size, inputs.values)
    matrices = np.zeros(shape, np.float32)
    np.add.at(matrices, (places[:, 0], places[:, 2], places[:, 1]), weights)
    return matrices


@inline_kernel
def fill_novelty(
    novelty: Novelty, side: int, planes: SingleGrid, scalars: Singles, values: Floats
) -> None:
    """From a position as that side sees it."""
    values.fill(0)
    width, on_board = planes.shape[1], planes.size
    for index in range(len(novelty.weights)):
        mover, value, at = novelty.places[index]
        if mover == side:
            seen = planes[at // width, at % width] if at < on_board else scalars[at - on_board]
            values[value] += novelty.weights[index] * float(seen)
