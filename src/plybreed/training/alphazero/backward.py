"""The gradient of the losses on the processor, by backpropagation through the compiled layers.

It takes one position at a time, which stays in the processor's cache. `by_x` is a gradient by x.
"""

import math
from concurrent.futures import Executor
from functools import reduce
from itertools import repeat
from operator import add
from typing import NamedTuple

import numpy as np

from plybreed.brains.resnet.convolution import (
    PaddedBoard,
    add_cell_gradient,
    add_filter_gradient,
    add_row,
    aligned_grid,
    convolve,
    transform_rows,
)
from plybreed.brains.resnet.inputs import NO_CELL, NUMBER, RANK
from plybreed.brains.resnet.layers import (
    Layers,
    Matrices,
    dot,
    find_policy,
    make_filters,
    new_layers,
    run_layers,
)
from plybreed.brains.resnet.novelty import Novelty, fill_novelty
from plybreed.brains.resnet.weights import HEAD, Architecture
from plybreed.native import (
    Floats,
    Grid,
    SingleGrid,
    Singles,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    unsigned,
)
from plybreed.native.lanes import (
    LANES,
    add_scaled,
    aligned_singles,
    every_lane,
    load_lanes,
    store_lanes,
)
from plybreed.training.alphazero.batches import Batch, Planes, Terms
from plybreed.training.alphazero.gradients import VALUE_WEIGHT, Gradients

LEAST_PROBABILITY = 1e-12  # so that no gradient is subnormal, which is slow
POLICY, VALUE = range(2)  # of the losses


class _Backward(NamedTuple):
    layers: Layers
    novelty: Novelty
    gradient: Matrices
    losses: Floats
    spread: Floats
    """One number."""
    reversed_weights: SingleGrid
    """A gradient goes back through a convolution by its weights, flipped and transposed."""
    reversed_filters: SingleGrid
    by_reversed_filter: SingleGrid
    untransform: SingleGrid
    """The transpose of the board's transform."""
    values: Floats
    by_trunk: Singles
    by_inner: Singles
    """These two are boards."""
    by_head: Singles
    by_bias: Singles
    by_mean: Singles


class Backpropagation(Gradients[Singles]):
    def __init__(
        self, architecture: Architecture, weights: Singles, pool: Executor, threads: int
    ) -> None:
        """Each of the threads takes its part of a batch. All but the caller are the pool's."""
        self.architecture, self.weights, self._pool = architecture, self.placed(weights), pool
        self._parts = [_Part(architecture, self.weights) for _ in range(threads)]

    def placed(self, array: Singles) -> Singles:
        vector = aligned_singles(len(array))
        vector[:] = array
        return vector

    def fetched(self, vector: Singles) -> Singles:
        return vector

    def of(self, batch: Batch) -> tuple[Singles, Singles]:
        (own, *others), spread = self._parts, self.spread_of(batch)
        first, *rest = map(Batch, *(np.array_split(it, len(self._parts)) for it in batch))
        found = self._pool.map(_Part.sums, others, rest, repeat(spread))
        gradients, losses = zip(own.sums(first, spread), *found, strict=True)
        return reduce(add, gradients) / len(batch.values), reduce(add, losses) / len(batch.values)


class _Part:
    def __init__(self, architecture: Architecture, weights: Singles) -> None:
        inputs, _, channels = architecture
        self._gradient = aligned_singles(len(weights))
        layers = new_layers(architecture, architecture.split(weights))
        boards = [len(layers.board.sums)] * 2
        self._record = _Backward(
            layers,
            Novelty.of(inputs),
            Matrices.of(architecture.split(self._gradient)),
            np.zeros(2),
            np.zeros(1),
            aligned_grid(*layers.weights.convolutions.shape),
            aligned_grid(*layers.filters.shape),
            aligned_grid(*layers.filters.shape),
            layers.board.transform.T.copy(),
            np.zeros(inputs.values),
            *map(aligned_singles, (*boards, HEAD, channels, channels)),
        )
        self._sum_gradients = bind(_sum_gradients, self._record)

    def sums(self, batch: Batch, spread: float) -> tuple[Singles, Floats]:
        """The gradient and the two losses. The next call overwrites them."""
        planes, scalars, values, terms, policies = batch
        values = values.reshape(-1, len(self._record.values))
        policy = np.zeros(terms.shape[1], np.float32)
        self._gradient.fill(0)
        self._record.spread[0] = spread
        self._sum_gradients(planes, scalars, values, terms, policies, policy)
        return self._gradient, self._record.losses


@kernel
def _sum_gradients(
    back: _Backward,
    planes: Planes,
    scalars: SingleGrid,
    values: SingleGrid,
    terms: Terms,
    policies: SingleGrid,
    policy: Singles,
) -> None:
    layers = back.layers
    make_filters(layers)
    _reverse(layers.board, layers.weights.convolutions, back.reversed_weights)
    transform_rows(layers.board.transform, back.reversed_weights, back.reversed_filters)
    back.by_reversed_filter.fill(0)
    back.losses.fill(0)
    for index in range(len(planes)):
        side, moves = 0, 0
        while scalars[index, side] == 0:
            side += 1
        while moves < len(policy) and terms[index, moves, NUMBER] != NO_CELL:
            moves += 1
        run_layers(layers, side, planes[index], scalars[index])
        find_policy(layers, terms[index], policy[:moves])
        fill_novelty(back.novelty, side, planes[index], scalars[index], back.values)
        back.by_head.fill(0)
        back.by_trunk.fill(0)
        _through_values(back, values[index], back.spread[0])
        _through_policy(back, terms[index], policy[:moves], policies[index][:moves])
        _through_head(back)
        for block in range(len(layers.pooled) - 2, -1, -1):
            _through_block(back, block)
        _through_stem(back, side, planes[index], scalars[index])
    transform_rows(back.untransform, back.by_reversed_filter, back.reversed_weights)
    _reverse(layers.board, back.reversed_weights, back.gradient.convolutions)


@kernel
def _reverse(board: PaddedBoard, source: SingleGrid, target: SingleGrid) -> None:
    taps, channels = len(board.taps), board.channels
    for row in range(len(source)):
        for tap in range(taps):
            given, made = source[row][tap * channels**2 :], target[row][-(tap + 1) * channels**2 :]
            for x in range(channels):
                for y in range(channels):
                    made[unsigned(x * channels + y)] = given[unsigned(y * channels + x)]


@inline_kernel
def _through_values(back: _Backward, targets: Singles, spread: float) -> None:
    weights, head = back.layers.weights.value, back.layers.head
    for turn in range(len(targets)):
        guess, target = back.values[turn] + dot(weights[turn], head, 0), float(targets[turn])
        if spread:
            error = (guess - target) / (spread * len(targets))
            back.losses[VALUE] += error * (guess - target) / 2
        else:
            softplus = max(guess, 0.0) + math.log1p(math.exp(-abs(guess)))
            error = math.exp(guess - softplus) - target
            back.losses[VALUE] += softplus - guess * target
        _through_output(back, weights[turn], back.gradient.value[turn], VALUE_WEIGHT * error)


@inline_kernel
def _through_policy(back: _Backward, terms: Grid, policy: Singles, targets: Singles) -> None:
    """A position that teaches only its value has targets of 0."""
    board, weights, gradient = back.layers.board, back.layers.weights, back.gradient
    trunk, channels, total, by_number = back.layers.activations[-1], board.channels, 0.0, 0.0
    for index in range(len(targets)):
        total += targets[index]
    for index in range(len(policy)):
        own, likelihood = terms[index], max(float(policy[index]), LEAST_PROBABILITY)
        error = total * likelihood - targets[index]
        if targets[index]:
            back.losses[POLICY] -= targets[index] * math.log(np.float32(likelihood))
        by_number += error
        if index + 1 == len(policy) or terms[index + 1, NUMBER] != own[NUMBER]:
            row = own[NUMBER]
            _through_output(
                back, weights.number_outputs[row], gradient.number_outputs[row], by_number
            )
            by_number = 0.0
        if own[RANK] != NO_CELL:
            row = own[RANK]
            _through_output(back, weights.number_outputs[row], gradient.number_outputs[row], error)
        for term in range(NUMBER):
            if own[term] != NO_CELL:
                at = board.places[own[term]] * channels
                add_row(back.by_trunk, at, weights.cell_outputs[term], 0, channels, error)
                add_row(gradient.cell_outputs[term], 0, trunk, at, channels, error)


@inline_kernel
def _through_output(back: _Backward, weights: Singles, gradient: Singles, error: float) -> None:
    """One that is linear in the head."""
    add_scaled(back.by_head, weights, error)
    add_scaled(gradient, back.layers.head, error)


@inline_kernel
def _through_head(back: _Backward) -> None:
    layers, board, by_head = back.layers, back.layers.board, back.by_head
    trunk, pooled, channels = layers.activations[-1], layers.pooled[-1], board.channels
    _mask(by_head, layers.head)
    add_scaled(back.gradient.head_biases[0], by_head, 1)
    for row in range(len(pooled)):
        add_scaled(back.gradient.head[row], by_head, pooled[row])
    for channel in range(channels):
        for cell in range(len(board.places)):
            place = board.places[cell]
            if trunk[unsigned(place * channels + channel)] == pooled[channels + channel]:
                by_most = dot(layers.weights.head[channels + channel], by_head, 0)
                back.by_trunk[place * channels + channel] += by_most
                break
    _through_means(back, layers.weights.head, by_head)
    _mask(back.by_trunk, trunk)


@inline_kernel
def _through_block(back: _Backward, block: int) -> None:
    layers, board, channels = back.layers, back.layers.board, back.layers.board.channels
    first, second = 2 * block, 2 * block + 1
    _through_convolution(back, second, back.by_trunk)
    copy_words(back.by_inner, board.sums)
    _mask(back.by_inner, layers.activations[second])
    _through_convolution(back, first, back.by_inner)
    add_scaled(back.by_trunk, board.sums, 1)
    for row in range(channels):
        mean = layers.pooled[block, row]
        add_scaled(back.gradient.pooling[block * channels + row], back.by_bias, mean)
    _through_means(back, layers.weights.pooling[block * channels :], back.by_bias)
    _mask(back.by_trunk, layers.activations[first])


@kernel
def _through_convolution(back: _Backward, number: int, by_sum: Singles) -> None:
    """It leaves the gradient by its inputs in the board's sums, and that by its bias."""
    board, inputs = back.layers.board, back.layers.activations[number]
    _sum_cells(board, by_sum, back.by_bias)
    add_scaled(back.gradient.biases[number], back.by_bias, 1)
    convolve(board, by_sum, back.reversed_filters[number])
    add_filter_gradient(board, by_sum, inputs, back.by_reversed_filter[number])


@kernel
def _through_means(back: _Backward, weights: SingleGrid, by_output: Singles) -> None:
    """Of a dense layer whose first inputs are the trunk's means."""
    places, channels = back.layers.board.places, back.layers.board.channels
    by_trunk, by_mean = back.by_trunk, back.by_mean
    for row in range(channels):
        by_mean[row] = dot(weights[row], by_output, 0)
    for cell in range(len(places)):
        add_row(by_trunk, places[cell] * channels, by_mean, 0, channels, 1 / len(places))


@inline_kernel
def _through_stem(back: _Backward, side: int, planes: SingleGrid, scalars: Singles) -> None:
    board, gradient, channels = back.layers.board, back.gradient, back.layers.board.channels
    by_cell_bias = gradient.cell_biases[side]
    for cell in range(len(board.places)):
        place = board.places[cell]
        add_row(by_cell_bias, cell * channels, back.by_trunk, place * channels, channels, 1)
        add_cell_gradient(board, place, planes[cell], back.by_trunk, gradient.stem)
    _sum_cells(board, back.by_trunk, back.by_bias)
    for row in range(len(scalars)):
        if scalars[row] != 0:
            add_scaled(gradient.scalars[row], back.by_bias, scalars[row])


@inline_kernel
def _sum_cells(board: PaddedBoard, source: Singles, target: Singles) -> None:
    for lane in range(0, board.channels, LANES):
        total = every_lane(0)
        for cell in range(len(board.places)):
            total = total + load_lanes(source, board.places[cell] * board.channels + lane)
        store_lanes(target, lane, total)


@kernel
def _mask(gradient: Singles, activations: Singles) -> None:
    """Back through ReLU. That leaves 0 off the board, as the activations are."""
    for at in range(len(gradient)):
        gradient[unsigned(at)] *= np.float32(activations[unsigned(at)] > 0)
