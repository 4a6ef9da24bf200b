"""The network's forward pass, compiled, with its answers cached by position."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains import memo
from plybreed.brains.estimates import in_units, worth_to
from plybreed.brains.resnet.inputs import TERMS, Encoder
from plybreed.brains.resnet.layers import (
    Layers,
    dot,
    find_policy,
    make_filters,
    new_layers,
    run_layers,
)
from plybreed.brains.resnet.novelty import Novelty, fill_novelty
from plybreed.brains.resnet.weights import Architecture, Weights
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

CACHE_BYTES, MAX_CACHE_ENTRIES = 1 << 24, 1 << 16
MAX_LOG_ODDS = 20


class Network(NamedTuple):
    encoder: Encoder
    layers: Layers
    has_filters: Words
    """One word. They are made when first needed, so that an export need not hold them."""
    return_unit: Floats
    """One number."""
    is_duel: bool
    novelty: Novelty
    planes: SingleGrid
    scalars: Singles
    terms: Grid
    values: Floats
    returns: Floats
    """By side. In a duel without scores there are none."""
    entries: Words
    cached_priors: SingleGrid
    cached_returns: Floats
    """A memo of the mover's values, and by its slots the policies and the returns."""


def new_network(architecture: Architecture, weights: Weights[Tensor], game: Game) -> Network:
    inputs = architecture.inputs
    entries = min(1 << (CACHE_BYTES // (4 * game.max_moves)).bit_length() - 1, MAX_CACHE_ENTRIES)
    sides = inputs.players * bool(inputs.return_unit)
    return Network(
        inputs.new_encoder(game),
        new_layers(architecture, weights),
        np.zeros(1, np.int64),
        np.array([inputs.return_unit], float),
        game.is_duel,
        Novelty.of(inputs),
        np.zeros((inputs.cells, inputs.planes), np.float32),
        np.zeros(inputs.scalars, np.float32),
        np.zeros((game.max_moves, TERMS), np.int32),
        np.zeros(inputs.values),
        np.zeros(sides),
        np.zeros(entries, np.int64),
        np.zeros((entries, game.max_moves), np.float32),
        np.zeros(entries * sides),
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
        network.encoder.moves(moves, network.terms)
        find_policy(network.layers, network.terms, cached[: len(moves)])
        for side in range(sides):
            returns[side] = network.returns[side]
    for side in range(sides):
        network.returns[side] = returns[side]
    for index in range(len(moves)):
        priors[index] = cached[index]
    return memo.recall(network.entries, key)


@kernel
def evaluate(network: Network, state: Words) -> int:
    side, layers = max(state[MOVER], 0), network.layers
    if not network.has_filters[0]:
        make_filters(layers)
        network.has_filters[0] = True
    network.encoder.position(state, side, network.planes, network.scalars)
    run_layers(layers, side, network.planes, network.scalars)
    fill_novelty(network.novelty, side, network.planes, network.scalars, network.values)
    for turn in range(len(network.values)):
        network.values[turn] += dot(layers.weights.value[turn], layers.head, 0)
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
