"""The policy network's design, and its way from a position to each move's score.

All its weights are one matrix, as wide as a hidden layer. It has a row for each input, which that
input adds to the first layer, and then a row for each later unit, which weighs the layer before.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from plybreed.errors import InputError, known_name
from plybreed.games.game import Game
from plybreed.games.views import (
    FACTOR,
    IF_ON,
    MAX_TERMS,
    NO_TERM,
    PLAIN,
    RECENT_TURNS,
    USES,
    See,
    View,
)
from plybreed.native import (
    Floats,
    Grid,
    Ints,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    copy_words,
    inline_kernel,
    kernel,
    mix,
    unsigned,
)
from plybreed.native.lanes import (
    LANES,
    add_scaled,
    every_lane,
    load_lanes,
    multiply_add,
    sum_lanes,
)
from plybreed.settings import Settings

RANDOM_BITS = 8
INPUTS_ON, OUTPUTS_USED = range(2)  # in `counts`


class Design(Settings):
    view: str
    width: int = Field(default=64, ge=LANES, le=1024, multiple_of=LANES)
    layers: int = Field(default=1, ge=1, le=8)
    activation: Literal["relu", "tanh"] = "relu"
    memory: int = Field(default=0, ge=0, le=256)
    random_bits: bool = False

    def view_of(self, game: Game) -> View:
        if not game.views:
            raise InputError(f"A policy network cannot play {game}. It plays chess.")
        return game.views[known_name(self.view, game.views, "view")]

    def rows(self, game: Game) -> "Rows":
        view = self.view_of(game)
        memory = view.inputs + RANDOM_BITS * self.random_bits
        bias = memory + self.memory
        outputs = bias + 1 + (self.layers - 1) * self.width
        return Rows(view.inputs, memory, bias, outputs, outputs + view.outputs + self.memory)


class Rows(NamedTuple):
    """Where each part starts. The view's inputs come first, and the memory's outputs last."""

    random_bits: int
    memory: int
    bias: int
    """An input that is always on. The later hidden layers follow it."""
    outputs: int
    end: int


class Weights(NamedTuple):
    matrix: SingleGrid
    biases: Singles
    """By row. Those of the inputs' rows are not used."""


class Network(NamedTuple):
    """With what it remembers of one game, and its working for the last position."""

    see: See
    weights: Weights
    rows: Rows
    tanh: bool
    recent: WordGrid
    memory: Singles
    counts: Words
    inputs: Ints
    amounts: Singles
    """Of each input that is on."""
    signals: SingleGrid
    """By hidden layer."""
    terms: Grid
    used: Ints
    """The outputs that have been worked out. The rest are NaN."""
    outputs: Singles
    scores: Floats


def new_network(design: Design, weights: Weights, game: Game) -> Network:
    rows = design.rows(game)
    return Network(
        see=design.view_of(game).seer(),
        weights=weights,
        rows=rows,
        tanh=design.activation == "tanh",
        recent=np.zeros((RECENT_TURNS, game.state_size), np.int64),
        memory=np.zeros(design.memory, np.float32),
        counts=np.zeros(2, np.int64),
        inputs=np.zeros(rows.bias + 1, np.int32),
        amounts=np.zeros(rows.bias + 1, np.float32),
        signals=np.zeros((design.layers, design.width), np.float32),
        terms=np.zeros((game.max_moves, MAX_TERMS), np.int32),
        used=np.zeros(rows.end - rows.outputs, np.int32),
        outputs=np.full(rows.end - rows.outputs, np.nan, np.float32),
        scores=np.zeros(game.max_moves),
    )


@kernel
def forget(network: Network) -> None:
    network.recent.fill(0)
    network.memory.fill(0)


@kernel
def score_moves(network: Network, state: Words, moves: Words, seed: int) -> None:
    """Each score is the logarithm of a move's weight in the choice."""
    _list_inputs(network, state, moves, seed)
    _run_hidden_layers(network)
    for index in range(network.counts[OUTPUTS_USED]):
        network.outputs[unsigned(network.used[index])] = np.nan
    network.counts[OUTPUTS_USED] = 0
    for index in range(len(moves)):
        network.scores[index] = _sum_terms(network, network.terms[index])
    for index in range(len(network.memory)):
        network.memory[index] = sigmoid(output(network, len(network.outputs) - 1 - index))
    for turn in range(len(network.recent) - 1, 0, -1):
        copy_words(network.recent[turn], network.recent[turn - 1])
    copy_words(network.recent[0], state)


@inline_kernel
def output(network: Network, index: int) -> float:
    """Only the outputs that are asked for are worked out."""
    at = unsigned(index)
    if np.isnan(network.outputs[at]) and network.counts[OUTPUTS_USED] < len(network.used):
        network.outputs[at] = _unit_sum(network, network.rows.outputs + index, network.signals[-1])
        network.used[network.counts[OUTPUTS_USED]] = index
        network.counts[OUTPUTS_USED] += 1
    return network.outputs[at]


@inline_kernel
def to_chances(scores: Floats, chances: Floats) -> None:
    highest, total = scores[np.argmax(scores)], 0.0
    for index in range(len(scores)):
        chances[index] = math.exp(scores[index] - highest)
        total += chances[index]
    for index in range(len(scores)):
        chances[index] /= total


@inline_kernel
def sigmoid(value: float) -> float:
    return 1 / (1 + math.exp(min(-value, 80.0)))


@inline_kernel
def _list_inputs(network: Network, state: Words, moves: Words, seed: int) -> None:
    rows, inputs, bits = network.rows, network.inputs, mix(seed, RANDOM_BITS)
    count = network.see(state, network.recent, moves, inputs, network.terms)
    network.amounts[:count].fill(1)
    for row in range(rows.random_bits, rows.bias + 1):
        if row < rows.memory:
            network.amounts[count] = bits >> row - rows.random_bits & 1
        else:
            network.amounts[count] = network.memory[row - rows.memory] if row < rows.bias else 1
        inputs[count], count = row, count + 1
    network.counts[INPUTS_ON] = count


@inline_kernel
def _run_hidden_layers(network: Network) -> None:
    signals, width = network.signals, len(network.signals[0])
    signals[0].fill(0)
    for index in range(network.counts[INPUTS_ON]):
        add_scaled(
            signals[0],
            network.weights.matrix[unsigned(network.inputs[index])],
            network.amounts[index],
        )
    for layer in range(len(signals)):
        for unit in range(width):
            row = hidden_row(network, layer, unit)
            total = _unit_sum(network, row, signals[layer - 1]) if layer else signals[0, unit]
            signals[layer, unit] = 2 * sigmoid(2 * total) - 1 if network.tanh else max(total, 0)


@inline_kernel
def hidden_row(network: Network, layer: int, unit: int) -> int:
    """Of a unit in any layer but the first."""
    return network.rows.bias + 1 + (layer - 1) * len(network.signals[0]) + unit


@inline_kernel
def _unit_sum(network: Network, row: int, signals: Singles) -> float:
    links, sums = network.weights.matrix[unsigned(row)], every_lane(0.0)
    for at in range(0, len(signals), LANES):
        sums = multiply_add(load_lanes(links, at), load_lanes(signals, at), sums)
    return sum_lanes(sums) + network.weights.biases[unsigned(row)]


@inline_kernel
def _sum_terms(network: Network, terms: Ints) -> float:
    total = 0.0
    for index in range(len(terms)):
        term = terms[index]
        if term == NO_TERM:
            break
        value, use = float(output(network, term // USES)), term % USES
        if use == PLAIN:
            total += value
        elif use == FACTOR:
            total += math.log(sigmoid(value))
        else:
            total += min(value if use == IF_ON else -value, 0.0)
    return total
