"""The MLP: one hidden layer of ReLUs over the dense inputs, which count pieces and features.

A sum of features gives a second open three the worth of the first. This layer can learn what they
are worth together. It has so few inputs that summing them afresh is quicker than updating.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.brains.learned.features import ENDGAME, OPENING
from plybreed.native import Floats, SingleGrid, Singles, copy_words, inline_kernel
from plybreed.native.lanes import aligned_singles

NO_WEIGHTS = np.zeros((0, 0), np.float32)


class Mlp(NamedTuple):
    input_weights: SingleGrid
    """By unit and input."""
    output_weights: SingleGrid
    """By phase and unit."""
    inputs: Singles
    """Zeros fill their last lanes."""
    activations: Singles


def new_mlp(input_weights: SingleGrid, output_weights: SingleGrid) -> Mlp:
    units, inputs = input_weights.shape
    return Mlp(input_weights, output_weights, aligned_singles(inputs), aligned_singles(units))


@inline_kernel
def outputs(mlp: Mlp, dense: Floats) -> tuple[float, float]:
    """By phase."""
    inputs, activations, weights = mlp.inputs, mlp.activations, mlp.output_weights
    copy_words(inputs, dense)
    layers.dense_layer(activations, mlp.input_weights, inputs)
    layers.activate(layers.RELU, activations, activations)
    opening = layers.dense_forward(weights[OPENING], activations)
    return opening, layers.dense_forward(weights[ENDGAME], activations)
