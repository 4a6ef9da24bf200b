"""Fitting the NNUE. A step costs more than a position, so gradients are summed in mini-batches."""

from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.brains.learned.features import ENDGAME, OPENING, Active, Features, orientation_of
from plybreed.brains.learned.ramps import row_of
from plybreed.native import Grid, SingleGrid, Singles, Words, inline_kernel, unsigned
from plybreed.native.lanes import add_scaled, aligned_singles
from plybreed.training.self_play.model import Model

BATCH = 512  # positions


class NnueFitter(NamedTuple):
    """It has a *slot* for each position that is between its forward and its backward pass."""

    model: Model
    rows: Grid
    """Two for each slot: the mover's rows of the first layer, and then the other side's."""
    amounts: SingleGrid
    """By slot, and place in those: 1 for the biases and a piece, and its height for a ramp."""
    counts: Words
    """By slot: how many there are."""
    activations: SingleGrid
    """By slot: those of the mover's hidden units and then the other side's."""
    input_gradients: SingleGrid
    """Of the batch's loss, by weight, as are the next."""
    output_gradients: SingleGrid
    scratch: Singles
    """As long as a slot's activations."""


def new_fitter(features: Features, model: Model, slots: int) -> NnueFitter:
    inputs, outputs = model.weights.inputs, model.weights.outputs
    most, units = 1 + len(features.pieces) + len(features.ramps.rows), outputs.shape[1]
    rows, amounts = np.zeros((2 * slots, most), np.int32), np.ones((slots, most), np.float32)
    activations = aligned_singles(slots * units).reshape(slots, units)
    by_weight = (aligned_singles(it.size).reshape(it.shape) for it in (inputs, outputs))
    by_slot = rows, amounts, np.zeros(slots, np.int64), activations
    return NnueFitter._make((model, *by_slot, *by_weight, aligned_singles(units)))


@inline_kernel
def forward(
    nnue: NnueFitter, slot: int, features: Features, active: Active, mover: int, phase: float
) -> float:
    weights, sums, amounts = nnue.model.weights, nnue.scratch, nnue.amounts[slot]
    width, first_ramp = len(sums) // 2, 1 + len(active.pieces)
    nnue.counts[slot] = count = first_ramp + len(active.ramps)
    if len(features.ramps.rows):
        amounts[:first_ramp].fill(1)
        for index in range(len(active.ramps)):
            amounts[first_ramp + index] = active.heights[index]
    for turn in range(2):
        piece_rows = features.indexing.nnue_rows[orientation_of(features, mover ^ turn)]
        rows = nnue.rows[2 * slot + turn, :count]  # the biases' row stays first
        for index in range(len(active.pieces)):
            rows[1 + index] = piece_rows[unsigned(active.pieces[index])]
        for index in range(len(active.ramps)):
            ramp = active.ramps[index]
            rows[first_ramp + index] = row_of(
                features.ramps, len(weights.inputs), mover ^ turn, ramp
            )
        layers.sparse_forward(sums[turn * width :][:width], weights.inputs, rows, amounts)
    layers.activate(layers.SCRELU, sums, nnue.activations[slot])
    tapered_weights = nnue.scratch
    tapered_weights.fill(0)
    layers.add_input(tapered_weights, weights.outputs, ENDGAME, 1 - phase)
    layers.add_input(tapered_weights, weights.outputs, OPENING, phase)
    return layers.dense_forward(tapered_weights, nnue.activations[slot])


@inline_kernel
def backward(nnue: NnueFitter, slot: int, opening: float, endgame: float) -> None:
    """`opening` and `endgame` are the gradients of the two phases' outputs."""
    gradient, activations, amounts = nnue.scratch, nnue.activations[slot], nnue.amounts[slot]
    gradient.fill(0)
    layers.add_input(gradient, nnue.model.weights.outputs, OPENING, opening)
    layers.add_input(gradient, nnue.model.weights.outputs, ENDGAME, endgame)
    add_scaled(nnue.output_gradients[OPENING], activations, opening)
    add_scaled(nnue.output_gradients[ENDGAME], activations, endgame)
    layers.activation_backward(layers.SCRELU, activations, gradient)
    for turn in range(2):
        rows = nnue.rows[2 * slot + turn, : nnue.counts[slot]]
        own = gradient[turn * len(gradient) // 2 :]
        layers.sparse_backward(nnue.input_gradients, rows, amounts, own, 1.0)


@inline_kernel
def step(nnue: NnueFitter, rate: float) -> None:
    weights, squares = nnue.model.weights, nnue.model.squares
    layers.step_layer(weights.inputs, squares.inputs, nnue.input_gradients, rate)
    layers.step_layer(weights.outputs, squares.outputs, nnue.output_gradients, rate)
