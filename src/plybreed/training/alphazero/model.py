"""The network as training keeps it: its weights, and the optimiser's memory."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.resnet.weights import Architecture
from plybreed.native import Singles

RESIDUAL_SCALE = 0.3  # a block starts out close to the identity, in place of batch normalisation
FIRST_BIAS = 0.02  # with none, an empty board would leave every unit at 0, and so with no gradient


class Model(NamedTuple):
    """Each array has an entry for each weight."""

    weights: Singles
    averaged: Singles
    """A moving average of the weights. This is what plays, since it is less noisy."""
    momentum: Singles
    squares: Singles
    steps: int


def new_model(architecture: Architecture, seed: int) -> Model:
    """He's initialisation. The outputs start at 0: all moves alike, and all positions level."""
    vector, random = np.zeros(sum(architecture.sizes), np.float32), np.random.default_rng(seed)
    weights, blocks = architecture.split(vector), architecture.blocks
    convolutions = weights.convolutions.reshape(2 * blocks, -1, architecture.channels)
    for matrix in (weights.stem, weights.scalars, weights.head, *convolutions):
        matrix[:] = random.normal(0, math.sqrt(2 / max(len(matrix), 1)), matrix.shape)
    convolutions[1::2] *= RESIDUAL_SCALE
    weights.scalars[: architecture.inputs.players] = FIRST_BIAS
    return Model(vector, vector.copy(), np.zeros_like(vector), np.zeros_like(vector), 0)
