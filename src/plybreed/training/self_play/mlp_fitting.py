"""Fitting the MLP, whose gradients are summed in mini-batches as the NNUE's are."""

from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.brains.learned.features import ENDGAME, OPENING
from plybreed.brains.learned.mlp import Mlp, new_mlp
from plybreed.native import SingleGrid, inline_kernel
from plybreed.native.lanes import add_scaled
from plybreed.training.self_play.model import USUAL_INPUT, Model

BATCH = 64  # positions


class MlpFitter(NamedTuple):
    model: Model
    mlp: Mlp
    input_gradients: SingleGrid
    """Of the batch's loss, by weight, as are the next."""
    output_gradients: SingleGrid


def new_fitter(model: Model) -> MlpFitter:
    weights = model.weights.mlp_inputs, model.weights.mlp_outputs
    return MlpFitter(model, new_mlp(*weights), *map(np.zeros_like, weights))


@inline_kernel
def backward(fitter: MlpFitter, opening: float, endgame: float) -> None:
    """`opening` and `endgame` are the gradients of the two phases' outputs."""
    mlp, weights = fitter.mlp, fitter.mlp.output_weights
    add_scaled(fitter.output_gradients[OPENING], mlp.activations, opening)
    add_scaled(fitter.output_gradients[ENDGAME], mlp.activations, endgame)
    for unit in range(len(mlp.activations)):
        gradient = opening * weights[OPENING, unit] + endgame * weights[ENDGAME, unit]
        add_scaled(fitter.input_gradients[unit], mlp.inputs, gradient * (mlp.activations[unit] > 0))


@inline_kernel
def step(fitter: MlpFitter, rate: float) -> None:
    """An input that has been large takes smaller steps, as it does in the sum of features."""
    weights, squares, largest = fitter.model.weights, fitter.model.squares, fitter.model.largest
    for unit in range(len(weights.mlp_inputs)):
        row, row_squares = weights.mlp_inputs[unit], squares.mlp_inputs[unit]
        gradients = fitter.input_gradients[unit]
        for index in range(len(largest)):
            own_rate = np.float32(rate * USUAL_INPUT) / largest[index]
            layers.adagrad(row, row_squares, index, gradients[index], own_rate)
        gradients.fill(0)
    layers.step_layer(weights.mlp_outputs, squares.mlp_outputs, fitter.output_gradients, rate)
