"""The network's forward pass, compiled, with its answers cached by position."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains import memo
from plybreed.brains.estimates import in_units, worth_to
from plybreed.brains.resnet.convolution import PaddedBoard, add_convolution, new_geometry, rectified
from plybreed.brains.resnet.inputs import NO_CELL, NUMBER, RANK, TERMS, Encoder
from plybreed.brains.resnet.novelty import Novelty, fill_novelty
from plybreed.brains.resnet.weights import HEAD, Architecture, Weights
from plybreed.brains.seats import UNIT
from plybreed.brains.tensors import Tensor
from plybreed.games.game import Game
from plybreed.games.rules import MOVER, position_key
from plybreed.native import (
    Floats,
    Grid,
    Ints,
    SingleGrid,
    Singles,
    Words,
    inline_kernel,
    kernel,
    mix,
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

CACHE_BYTES, MAX_CACHE_ENTRIES = 1 << 24, 1 << 16
MAX_LOG_ODDS = 20


class Network(NamedTuple):
    encoder: Encoder
    geometry: PaddedBoard
    return_unit: Floats
    """One number."""
    is_duel: bool
    novelty: Novelty
    stem: Singles
    cell_biases: SingleGrid
    scalar_weights: SingleGrid
    convolutions: SingleGrid
    """A row for each convolution."""
    biases: SingleGrid
    pooling: SingleGrid
    head_weights: SingleGrid
    head_biases: Singles
    value: SingleGrid
    cell_outputs: SingleGrid
    number_outputs: SingleGrid

    planes: SingleGrid
    scalars: Singles
    terms: Grid
    bordered: Singles
    trunk: Singles
    inner: Singles
    bias: Singles
    pooled: Singles
    """The trunk's means, and then its maxima."""
    head: Singles
    values: Floats
    returns: Floats
    """By side. In a duel without scores there are none."""
    entries: Words
    cached_priors: SingleGrid
    cached_returns: Floats
    """A memo of the mover's values, and by its slots the policies and the returns."""


def new_network(architecture: Architecture, weights: Weights[Tensor], game: Game) -> Network:
    inputs, blocks, channels = architecture
    geometry = new_geometry(inputs.width, inputs.height, architecture.window)
    boards = (geometry.size * each for each in (inputs.planes, channels, channels))
    entries = min(1 << (CACHE_BYTES // (4 * game.max_moves)).bit_length() - 1, MAX_CACHE_ENTRIES)
    sides = inputs.players * bool(inputs.return_unit)
    return Network._make(
        [
            inputs.new_encoder(game),
            geometry,
            np.array([inputs.return_unit], float),
            game.is_duel,
            Novelty.of(inputs),
            weights.stem.reshape(-1),
            weights.cell_biases,
            weights.scalars,
            weights.convolutions.reshape(2 * blocks, -1),
            weights.biases,
            weights.pooling,
            weights.head,
            weights.head_biases[0],
            weights.value,
            weights.cell_outputs,
            weights.number_outputs,
            np.zeros((inputs.cells, inputs.planes), np.float32),
            np.zeros(inputs.scalars, np.float32),
            np.zeros((game.max_moves, TERMS), np.int32),
            *map(aligned_singles, (*boards, channels, 2 * channels, HEAD)),
            np.zeros(inputs.values),
            np.zeros(sides),
            np.zeros(entries, np.int64),
            np.zeros((entries, game.max_moves), np.float32),
            np.zeros(entries * sides),
        ]
    )


@kernel
def begin(network: Network, parameters: Ints) -> None:
    """The cache stays, since it changes no answer."""


@kernel
def predict(network: Network, state: Words, moves: Words, priors: Singles) -> int:
    key = mix(position_key(network.encoder.rules, state), len(moves) + (moves.sum() << 16))
    slot, sides = np.int64(memo.slot_of(network.entries, key)), len(network.returns)
    cached, returns = network.cached_priors[slot], network.cached_returns[slot * sides :]
    if not memo.holds(network.entries, key):
        memo.keep(network.entries, key, evaluate(network, state))
        _score_moves(network, moves, cached[: len(moves)])
        _softmax(cached[: len(moves)])
        for side in range(sides):
            returns[side] = network.returns[side]
    for side in range(sides):
        network.returns[side] = returns[side]
    for index in range(len(moves)):
        priors[index] = cached[index]
    return memo.recall(network.entries, key)


@kernel
def evaluate(network: Network, state: Words) -> int:
    side = max(state[MOVER], 0)
    network.encoder.position(state, side, network.planes, network.scalars)
    _run_stem(network, side)
    for block in range(len(network.biases) // 2):
        _run_block(network, block)
    _pool(network)
    _dense(network.head, network.head_biases, network.pooled, network.head_weights)
    for at in range(0, HEAD, LANES):
        store_lanes(network.head, at, rectified(load_lanes(network.head, at)))
    fill_novelty(network.novelty, side, network.planes, network.scalars, network.values)
    for turn in range(len(network.values)):
        network.values[turn] += _dot(network.value[turn], network.head)
    if len(network.returns):
        return _expect_returns(network, state, side)
    log_odds = network.values[0]
    return round(UNIT * log_odds) if abs(log_odds) < MAX_LOG_ODDS else _extreme(log_odds)


@inline_kernel
def _expect_returns(network: Network, state: Words, viewer: int) -> int:
    """The outputs are the points still to come. Returns the position's worth to that side."""
    stakes, returns = network.encoder.rules.stakes, network.returns
    returns.fill(0)
    if stakes.has_scores:
        stakes.scores(state, returns)
    for turn in range(len(returns)):
        to_come = network.return_unit[0] * network.values[turn]
        returns[(viewer + turn) % len(returns)] += to_come if math.isfinite(to_come) else 0.0
    return in_units(worth_to(viewer, returns, stakes.teams, network.is_duel))


@inline_kernel
def _extreme(log_odds: float) -> int:
    return MAX_LOG_ODDS * UNIT * (int(log_odds > 0) - int(log_odds < 0))


@inline_kernel
def _run_stem(network: Network, side: int) -> None:
    geometry, channels, planes = network.geometry, len(network.bias), network.planes.shape[1]
    network.bias.fill(0)
    _dense(network.bias, network.bias, network.scalars, network.scalar_weights)
    for cell in range(geometry.cells):
        place = geometry.places[cell]
        for plane in range(planes):
            network.bordered[place * planes + plane] = network.planes[cell, plane]
        for at in range(0, channels, LANES):
            own = load_lanes(network.cell_biases[side], cell * channels + at)
            store_lanes(network.trunk, place * channels + at, own + load_lanes(network.bias, at))
    add_convolution(geometry, network.bordered, network.stem, network.trunk)


@inline_kernel
def _run_block(network: Network, block: int) -> None:
    geometry, channels, first = network.geometry, len(network.bias), 2 * block
    _pool(network)
    pooling = network.pooling[block * channels : (block + 1) * channels]
    _dense(network.bias, network.biases[first], network.pooled[:channels], pooling)
    for place in geometry.places[: geometry.cells]:
        for lane in range(0, channels, LANES):
            store_lanes(network.inner, place * channels + lane, load_lanes(network.bias, lane))
    add_convolution(geometry, network.trunk, network.convolutions[first], network.inner)
    for place in geometry.places[: geometry.cells]:
        for lane in range(0, channels, LANES):
            at, bias = place * channels + lane, load_lanes(network.biases[first + 1], lane)
            store_lanes(network.trunk, at, load_lanes(network.trunk, at) + bias)
    add_convolution(geometry, network.inner, network.convolutions[first + 1], network.trunk)


@inline_kernel
def _pool(network: Network) -> None:
    geometry, channels = network.geometry, len(network.bias)
    for lane in range(0, channels, LANES):
        total = most = every_lane(0)
        for place in geometry.places[: geometry.cells]:
            lanes = load_lanes(network.trunk, place * channels + lane)
            total, most = total + lanes, clamp_lanes(lanes, most, every_lane(math.inf))
        store_lanes(network.pooled, lane, total / every_lane(geometry.cells))
        store_lanes(network.pooled, channels + lane, most)


@kernel
def _score_moves(network: Network, moves: Words, logits: Singles) -> None:
    """The position has just been evaluated."""
    channels, terms = len(network.bias), network.terms
    network.encoder.moves(moves, terms)
    for index in range(len(moves)):
        logits[index] = _dot(network.number_outputs[terms[index, NUMBER]], network.head)
        if terms[index, RANK] != NO_CELL:
            logits[index] += _dot(network.number_outputs[terms[index, RANK]], network.head)
        for term in range(NUMBER):
            if terms[index, term] != NO_CELL:
                at = network.geometry.places[terms[index, term]] * channels
                logits[index] += _dot(network.cell_outputs[term], network.trunk[at:])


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


@inline_kernel
def _dense(outputs: Singles, biases: Singles, inputs: Singles, weights: SingleGrid) -> None:
    for lane in range(0, len(outputs), LANES):
        store_lanes(outputs, lane, load_lanes(biases, lane))
    for row in range(len(inputs)):
        if inputs[row] != 0:
            add_scaled(outputs, weights[row], inputs[row])


@inline_kernel
def _dot(weights: Singles, inputs: Singles) -> float:
    total = every_lane(0)
    for lane in range(0, len(weights), LANES):
        total = multiply_add(load_lanes(weights, lane), load_lanes(inputs, lane), total)
    return sum_lanes(total)
