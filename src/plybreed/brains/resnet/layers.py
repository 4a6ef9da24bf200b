"""The network's layers, compiled for one position at a time. `weights` has their formulas."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.resnet.convolution import (
    PaddedBoard,
    add_cell,
    add_row,
    aligned_grid,
    convolve,
    new_board,
    transform_rows,
)
from plybreed.brains.resnet.inputs import NO_CELL, NUMBER, RANK
from plybreed.brains.resnet.weights import HEAD, Architecture, Weights
from plybreed.brains.tensors import Tensor
from plybreed.native import Grid, SingleGrid, Singles, copy_words, inline_kernel, kernel
from plybreed.native.lanes import (
    LANES,
    Lanes,
    add_scaled,
    aligned_singles,
    clamp_lanes,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
    sum_lanes,
)


class Matrices(NamedTuple):
    """`Weights`, as kernels take them."""

    stem: Singles
    cell_biases: SingleGrid
    scalars: SingleGrid
    convolutions: SingleGrid
    """A row for each convolution."""
    biases: SingleGrid
    pooling: SingleGrid
    head: SingleGrid
    head_biases: SingleGrid
    value: SingleGrid
    cell_outputs: SingleGrid
    number_outputs: SingleGrid

    @classmethod
    def of(cls, weights: Weights[Tensor]) -> "Matrices":
        """Views of them."""
        convolutions = weights.convolutions.reshape(len(weights.biases), -1)
        return cls._make(weights._replace(stem=weights.stem.reshape(-1), convolutions=convolutions))


class Layers(NamedTuple):
    board: PaddedBoard
    weights: Matrices
    filters: SingleGrid
    """By convolution. `make_filters` fills them in."""
    activations: SingleGrid
    """The stem's board, and then two for each block. The last is the trunk."""
    pooled: SingleGrid
    """Before each block, and after the last: the means, and then the maxima."""
    bias: Singles
    head: Singles


def new_layers(architecture: Architecture, weights: Weights[Tensor]) -> Layers:
    inputs, blocks, channels = architecture
    board = new_board(inputs.width, inputs.height, architecture.window, channels)
    return Layers(
        board,
        Matrices.of(weights),
        aligned_grid(2 * blocks, len(board.transform) * channels**2),
        aligned_grid(2 * blocks + 1, len(board.sums)),
        aligned_grid(blocks + 1, 2 * channels),
        *map(aligned_singles, (channels, HEAD)),
    )


@inline_kernel
def make_filters(layers: Layers) -> None:
    transform_rows(layers.board.transform, layers.weights.convolutions, layers.filters)


@kernel
def run_layers(layers: Layers, side: int, planes: SingleGrid, scalars: Singles) -> None:
    """As far as the head."""
    board, weights, activations, bias = (
        layers.board,
        layers.weights,
        layers.activations,
        layers.bias,
    )
    channels, blocks = board.channels, len(layers.pooled) - 1
    board.sums.fill(0)
    for cell in range(len(board.places)):
        place = board.places[cell]
        add_row(
            board.sums, place * channels, weights.cell_biases[side], cell * channels, channels, 1
        )
        add_cell(board, place, planes[cell], weights.stem)
    bias.fill(0)
    _add_dense(bias, scalars, weights.scalars)
    _activate(board, bias, activations[0])
    for block in range(blocks):
        first, second = 2 * block, 2 * block + 1
        _pool(board, activations[first], layers.pooled[block])
        copy_words(bias, weights.biases[first])
        _add_dense(bias, layers.pooled[block][:channels], weights.pooling[block * channels :])
        convolve(board, activations[first], layers.filters[first])
        _activate(board, bias, activations[second])
        convolve(board, activations[second], layers.filters[second])
        add_scaled(board.sums, activations[first], 1)
        _activate(board, weights.biases[second], activations[second + 1])
    _pool(board, activations[2 * blocks], layers.pooled[blocks])
    copy_words(layers.head, weights.head_biases[0])
    _add_dense(layers.head, layers.pooled[blocks], weights.head)
    for at in range(0, HEAD, LANES):
        store_lanes(layers.head, at, _rectified(load_lanes(layers.head, at)))


@kernel
def find_policy(layers: Layers, terms: Grid, policy: Singles) -> None:
    """Of the position that was just run. `policy` has an entry for each of its moves."""
    board, weights, head = layers.board, layers.weights, layers.head
    trunk, number, by_number = layers.activations[-1], NO_CELL, 0.0
    for index in range(len(policy)):
        if terms[index, NUMBER] != number:  # which moves on a symmetric board mostly share
            number = terms[index, NUMBER]
            by_number = dot(weights.number_outputs[number], head, 0)
        logit = by_number
        if terms[index, RANK] != NO_CELL:
            logit += dot(weights.number_outputs[terms[index, RANK]], head, 0)
        for term in range(NUMBER):
            if terms[index, term] != NO_CELL:
                at = board.places[terms[index, term]] * board.channels
                logit += dot(weights.cell_outputs[term], trunk, at)
        policy[index] = logit
    _softmax(policy)


@inline_kernel
def dot(weights: Singles, inputs: Singles, at: int) -> float:
    total = every_lane(0)
    for lane in range(0, len(weights), LANES):
        total = multiply_add(load_lanes(weights, lane), load_lanes(inputs, at + lane), total)
    return sum_lanes(total)


@kernel
def _activate(board: PaddedBoard, bias: Singles, target: Singles) -> None:
    sums, places, channels = board.sums, board.places, board.channels
    for lane in range(0, channels, LANES):
        own = load_lanes(bias, lane)
        for cell in range(len(places)):
            at = places[cell] * channels + lane
            store_lanes(target, at, _rectified(load_lanes(sums, at) + own))


@kernel
def _pool(board: PaddedBoard, source: Singles, pooled: Singles) -> None:
    places, channels = board.places, board.channels
    for lane in range(0, channels, LANES):
        total = most = every_lane(0)
        for cell in range(len(places)):
            lanes = load_lanes(source, places[cell] * channels + lane)
            total, most = total + lanes, clamp_lanes(lanes, most, every_lane(math.inf))
        store_lanes(pooled, lane, total / every_lane(len(places)))
        store_lanes(pooled, channels + lane, most)


@inline_kernel
def _rectified(lanes: Lanes) -> Lanes:
    return clamp_lanes(lanes, every_lane(0), every_lane(math.inf))


@inline_kernel
def _softmax(logits: Singles) -> None:
    """Absurd weights can overflow, and then all moves are as likely."""
    most, total = -math.inf, 0.0
    for index in range(len(logits)):
        most = max(most, logits[index])
    for index in range(len(logits)):
        logits[index] = math.exp(logits[index] - np.float32(most))
        total += logits[index]
    for index in range(len(logits)):
        logits[index] = logits[index] / total if total >= 1 else 1 / len(logits)


@kernel
def _add_dense(outputs: Singles, inputs: Singles, weights: SingleGrid) -> None:
    for row in range(len(inputs)):
        if inputs[row] != 0:
            add_scaled(outputs, weights[row], inputs[row])
