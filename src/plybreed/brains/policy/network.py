"""The policy network's design, and its forward pass from a position to each move's logit.

All its weights are one matrix, as wide as a hidden layer. It has a row for each input of the
sparse first layer, and then a row for each unit of the dense ones.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from plybreed.brains import layers
from plybreed.games import encodings
from plybreed.games.game import Game
from plybreed.games.hashed_encoding import hashed_encoding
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
from plybreed.native.lanes import LANES
from plybreed.support.errors import InputError, known_name
from plybreed.support.settings import Settings

HASHED = "hashed"
RANDOM_BITS = 8
INPUTS_ON, OUTPUTS_USED = range(2)  # in `counts`


class Design(Settings):
    """The network's architecture."""

    encoding: str
    """Its inputs and outputs. `published` is NeuralChess's: four bits a square in, and a from-board
    and a to-board out. `moves` has an input for each piece and square, and an output a move.
    Those two are for chess. `hashed` suits any game."""
    width: int = Field(default=64, ge=LANES, le=1024, multiple_of=LANES)
    """Units in each hidden layer, a multiple of 16."""
    layers: int = Field(default=1, ge=1, le=8)
    """Hidden layers."""
    activation: Literal["relu", "tanh"] = "relu"
    """That of the hidden units: `relu` or `tanh`."""
    recurrent_units: int = Field(default=0, ge=0, le=256)
    """Outputs that come back as inputs on its next turn. No gradient goes back through them."""
    random_bits: bool = False
    """Whether it has eight inputs of noise."""

    def encoding_of(self, game: Game) -> encodings.Encoding:
        known = {**game.encodings, HASHED: hashed_encoding(game)}
        if not game.encodings and self.encoding.strip().lower() != HASHED:
            raise InputError(f"That encoding cannot play {game}. Set design.encoding={HASHED}.")
        return known[known_name(self.encoding, known, "encoding")]

    def rows(self, game: Game) -> "Rows":
        encoding = self.encoding_of(game)
        memory = encoding.inputs + RANDOM_BITS * self.random_bits
        bias = memory + self.recurrent_units
        outputs = bias + 1 + (self.layers - 1) * self.width
        end = outputs + encoding.outputs + self.recurrent_units
        return Rows(encoding.inputs, memory, bias, outputs, end)


class Rows(NamedTuple):
    """Where each part starts. The encoding's inputs come first, and the memory's outputs last."""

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

    encode: encodings.Encode
    weights: Weights
    rows: Rows
    activation: int
    recent: WordGrid
    memory: Singles
    counts: Words
    inputs: Ints
    amounts: Singles
    """Of each input that is on."""
    hidden: SingleGrid
    """The activations, by layer."""
    terms: Grid
    used: Ints
    """The outputs that have been worked out. The rest are NaN."""
    outputs: Singles
    logits: Floats


def new_network(design: Design, weights: Weights, game: Game) -> Network:
    rows = design.rows(game)
    return Network(
        encode=design.encoding_of(game).encoder(),
        weights=weights,
        rows=rows,
        activation=layers.TANH if design.activation == "tanh" else layers.RELU,
        recent=np.zeros((encodings.RECENT_TURNS, game.state_size), np.int64),
        memory=np.zeros(design.recurrent_units, np.float32),
        counts=np.zeros(2, np.int64),
        inputs=np.zeros(rows.bias + 1, np.int32),
        amounts=np.zeros(rows.bias + 1, np.float32),
        hidden=np.zeros((design.layers, design.width), np.float32),
        terms=np.zeros((game.max_moves, encodings.MAX_TERMS), np.int32),
        used=np.zeros(rows.end - rows.outputs, np.int32),
        outputs=np.full(rows.end - rows.outputs, np.nan, np.float32),
        logits=np.zeros(game.max_moves),
    )


@kernel
def forget(network: Network) -> None:
    network.recent.fill(0)
    network.memory.fill(0)


@kernel
def score_moves(network: Network, state: Words, moves: Words, seed: int) -> None:
    """Fill each move's logit."""
    _list_inputs(network, state, moves, seed)
    _run_hidden_layers(network)
    for index in range(network.counts[OUTPUTS_USED]):
        network.outputs[unsigned(network.used[index])] = np.nan
    network.counts[OUTPUTS_USED] = 0
    for index in range(len(moves)):
        network.logits[index] = _sum_terms(network, network.terms[index])
    for index in range(len(network.memory)):
        network.memory[index] = layers.sigmoid(output(network, len(network.outputs) - 1 - index))
    for turn in range(len(network.recent) - 1, 0, -1):
        copy_words(network.recent[turn], network.recent[turn - 1])
    copy_words(network.recent[0], state)


@inline_kernel
def output(network: Network, index: int) -> float:
    """Only the outputs that are asked for are worked out."""
    at = unsigned(index)
    if np.isnan(network.outputs[at]) and network.counts[OUTPUTS_USED] < len(network.used):
        network.outputs[at] = _unit_sum(network, network.rows.outputs + index, network.hidden[-1])
        network.used[network.counts[OUTPUTS_USED]] = index
        network.counts[OUTPUTS_USED] += 1
    return network.outputs[at]


@inline_kernel
def _list_inputs(network: Network, state: Words, moves: Words, seed: int) -> None:
    rows, inputs, bits = network.rows, network.inputs, mix(seed, RANDOM_BITS)
    count = network.encode(state, network.recent, moves, inputs, network.terms)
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
    hidden, inputs = network.hidden, network.inputs[: network.counts[INPUTS_ON]]
    layers.sparse_forward(hidden[0], network.weights.matrix, inputs, network.amounts)
    for layer in range(len(hidden)):
        for unit in range(len(hidden[0]) if layer else 0):
            row = hidden_row(network, layer, unit)
            hidden[layer, unit] = _unit_sum(network, row, hidden[layer - 1])
        layers.activate(network.activation, hidden[layer], hidden[layer])


@inline_kernel
def hidden_row(network: Network, layer: int, unit: int) -> int:
    """Of a unit in any layer but the first."""
    return network.rows.bias + 1 + (layer - 1) * len(network.hidden[0]) + unit


@inline_kernel
def _unit_sum(network: Network, row: int, inputs: Singles) -> float:
    weights, at = network.weights, unsigned(row)
    return layers.dense_forward(weights.matrix[at], inputs) + weights.biases[at]


@inline_kernel
def _sum_terms(network: Network, terms: Ints) -> float:
    total = 0.0
    for index in range(len(terms)):
        term = terms[index]
        if term == encodings.NO_TERM:
            break
        value, use = float(output(network, term // encodings.USES)), term % encodings.USES
        if use == encodings.PLAIN:
            total += value
        elif use == encodings.FACTOR:
            total += math.log(layers.sigmoid(value))
        else:
            total += min(value if use == encodings.IF_ON else -value, 0.0)
    return total
