"""Fitting the NNUE. A step costs more than a position, so gradients are summed in mini-batches."""

from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.brains.learned.features import ENDGAME, OPENING, Active, Features, orientation_of
from plybreed.brains.learned.ramps import row_of
from plybreed.native import Grid, SingleGrid, Singles, inline_kernel, unsigned
from plybreed.native.lanes import add_scaled, aligned_singles
from plybreed.training.self_play.model import Model

BATCH = 512  # positions


class NnueFitter(NamedTuple):
    model: Model
    rows: Grid
    """The mover's rows of the first layer for the position in hand, and then the other side's."""
    amounts: Singles
    """By place in those: 1 for the biases and a piece, and its height for a ramp."""
    sums: Singles
    """Of the mover's hidden units and then the other side's, as are the next three."""
    activations: Singles
    tapered_weights: Singles
    gradient: Singles
    input_gradients: SingleGrid
    """Of the batch's loss, by weight, as are the next."""
    output_gradients: SingleGrid


def new_fitter(features: Features, model: Model) -> NnueFitter:
    inputs, outputs = model.weights.inputs, model.weights.outputs
    most = 1 + len(features.pieces) + len(features.ramps.rows)
    by_unit = (aligned_singles(outputs.shape[1]) for _ in range(4))
    by_weight = (aligned_singles(it.size).reshape(it.shape) for it in (inputs, outputs))
    rows, amounts = np.zeros((2, most), np.int32), np.ones(most, np.float32)
    return NnueFitter._make((model, rows, amounts, *by_unit, *by_weight))


@inline_kernel
def forward(
    nnue: NnueFitter, features: Features, active: Active, mover: int, phase: float
) -> float:
    weights, width, first_ramp = nnue.model.weights, len(nnue.sums) // 2, 1 + len(active.pieces)
    if len(features.ramps.rows):
        nnue.amounts[:first_ramp].fill(1)
        for index in range(len(active.ramps)):
            nnue.amounts[first_ramp + index] = active.heights[index]
    for turn in range(2):
        piece_rows = features.indexing.nnue_rows[orientation_of(features, mover ^ turn)]
        rows = nnue.rows[turn, : first_ramp + len(active.ramps)]  # the biases' row stays first
        for index in range(len(active.pieces)):
            rows[1 + index] = piece_rows[unsigned(active.pieces[index])]
        for index in range(len(active.ramps)):
            ramp = active.ramps[index]
            rows[first_ramp + index] = row_of(
                features.ramps, len(weights.inputs), mover ^ turn, ramp
            )
        layers.sparse_forward(nnue.sums[turn * width :][:width], weights.inputs, rows, nnue.amounts)
    layers.activate(layers.SCRELU, nnue.sums, nnue.activations)
    nnue.tapered_weights.fill(0)
    layers.add_input(nnue.tapered_weights, weights.outputs, ENDGAME, 1 - phase)
    layers.add_input(nnue.tapered_weights, weights.outputs, OPENING, phase)
    return layers.dense_forward(nnue.tapered_weights, nnue.activations)


@inline_kernel
def backward(nnue: NnueFitter, active: Active, opening: float, endgame: float) -> None:
    """`opening` and `endgame` are the gradients of the two phases' outputs."""
    nnue.gradient.fill(0)
    layers.add_input(nnue.gradient, nnue.model.weights.outputs, OPENING, opening)
    layers.add_input(nnue.gradient, nnue.model.weights.outputs, ENDGAME, endgame)
    add_scaled(nnue.output_gradients[OPENING], nnue.activations, opening)
    add_scaled(nnue.output_gradients[ENDGAME], nnue.activations, endgame)
    layers.activation_backward(layers.SCRELU, nnue.activations, nnue.gradient)
    width, count = len(nnue.sums) // 2, 1 + len(active.pieces) + len(active.ramps)
    for turn in range(2):
        rows, gradient = nnue.rows[turn, :count], nnue.gradient[turn * width :]
        layers.sparse_backward(nnue.input_gradients, rows, nnue.amounts, gradient, 1.0)


@inline_kernel
def step(nnue: NnueFitter, rate: float) -> None:
    weights, squares = nnue.model.weights, nnue.model.squares
    layers.step_layer(weights.inputs, squares.inputs, nnue.input_gradients, rate)
    layers.step_layer(weights.outputs, squares.outputs, nnue.output_gradients, rate)
