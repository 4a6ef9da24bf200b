"""Fitting the network. A step costs more than a position, so its slopes are gathered in batches."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.reading import EARLY, LATE, Reader, outlook_of
from plybreed.native import (
    Grid,
    Ints,
    SingleGrid,
    Singles,
    inline_kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)
from plybreed.native.lanes import (
    LANES,
    add_scaled,
    aligned_singles,
    clamp_lanes,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
    sum_lanes,
)
from plybreed.training.self_play.model import Model, step

BATCH = 512  # positions


class Learner(NamedTuple):
    reader: Reader
    model: Model
    rows: Grid
    """The mover's rows of the first layer for the position in hand, and then the other side's."""
    row_count: Ints
    levels: SingleGrid
    """Likewise, by unit: its sum, cut to between 0 and 1."""
    slopes: Singles
    """Of the loss, by one side's sums."""
    input_slopes: SingleGrid
    """Of the batch's loss, as are the next."""
    output_slopes: SingleGrid


def new_learner(reader: Reader, model: Model) -> Learner:
    def zeros(rows: int, width: int) -> SingleGrid:
        return aligned_singles(rows * width).reshape(rows, width)

    inputs, outputs = model.weights.inputs, model.weights.outputs
    return Learner(
        reader,
        model,
        rows=np.zeros((2, 1 + 64 * len(reader.words)), np.int32),
        row_count=np.zeros(1, np.int32),
        levels=zeros(2, inputs.shape[1]),
        slopes=aligned_singles(inputs.shape[1]),
        input_slopes=zeros(*inputs.shape),
        output_slopes=zeros(*outputs.shape),
    )


@inline_kernel
def network_sum(learner: Learner, mover: int, phase: float) -> float:
    """For the sets that the reader holds."""
    _list_rows(learner, mover)
    total, width = every_lane(0.0), len(learner.slopes)
    for turn in range(2):
        levels = learner.levels[turn]
        levels.fill(0)
        for row in learner.rows[turn, : learner.row_count[0]]:
            add_scaled(levels, learner.model.weights.inputs[unsigned(row)], 1.0)
        for at in range(0, width, LANES):
            level = clamp_lanes(load_lanes(levels, at), every_lane(0.0), every_lane(1.0))
            store_lanes(levels, at, level)
            output = _blend_outputs(learner, turn * width + at, phase, 1 - phase)
            total = multiply_add(level * level, output, total)
    return sum_lanes(total)


@inline_kernel
def gather_slopes(learner: Learner, early: float, late: float) -> None:
    """`early` and `late` are the slopes of the loss by the two phases' sums."""
    slopes, outputs = learner.slopes, learner.model.weights.outputs
    by_early, by_late = np.float32(early), np.float32(late)
    for turn in range(2):
        levels, first = learner.levels[turn], turn * len(slopes)
        for unit in range(len(slopes)):
            level, at = levels[unit], unsigned(first + unit)
            slope = by_early * outputs[EARLY, at] + by_late * outputs[LATE, at]
            slopes[unit] = slope * (level + level if level < 1 else np.float32(0))
            learner.output_slopes[EARLY, at] += by_early * level * level
            learner.output_slopes[LATE, at] += by_late * level * level
        for row in learner.rows[turn, : learner.row_count[0]]:
            add_scaled(learner.input_slopes[unsigned(row)], slopes, 1.0)


@inline_kernel
def step_network(learner: Learner, rate: float) -> None:
    weights, squares = learner.model.weights, learner.model.squares
    _step_layer(weights.inputs, squares.inputs, learner.input_slopes, rate)
    _step_layer(weights.outputs, squares.outputs, learner.output_slopes, rate)


@inline_kernel
def _list_rows(learner: Learner, mover: int) -> None:
    """Row 0, of the biases, stays first."""
    reader, count = learner.reader, 1
    sets, inputs = reader.words, reader.wiring.inputs
    own, other = inputs[outlook_of(reader, mover)], inputs[outlook_of(reader, 1 - mover)]
    for word in range(len(sets)):
        pieces = sets[word]
        while pieces:
            piece, at = unsigned(64 * word + lowest_bit(pieces)), unsigned(count)
            learner.rows[0, at], learner.rows[1, at] = own[piece], other[piece]
            pieces, count = without_lowest_bit(pieces), count + 1
    learner.row_count[0] = count


@inline_kernel
def _blend_outputs(learner: Learner, at: int, early: float, late: float) -> Singles:
    outputs = learner.model.weights.outputs
    part = load_lanes(outputs[LATE], at) * every_lane(late)
    return multiply_add(load_lanes(outputs[EARLY], at), every_lane(early), part)


@inline_kernel
def _step_layer(weights: SingleGrid, squares: SingleGrid, slopes: SingleGrid, rate: float) -> None:
    for row in range(len(slopes)):
        own_weights, own_squares, own_slopes = weights[row], squares[row], slopes[row]
        for unit in range(len(own_slopes)):
            step(own_weights, own_squares, unit, own_slopes[unit], rate)
            own_slopes[unit] = 0
