"""The policy gradient, and imitation: one step for each position, in a given order.

The memory counts as an input, so no slope goes back through it to earlier turns.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.policy.network import (
    INPUTS_ON,
    OUTPUTS_USED,
    Design,
    Network,
    Weights,
    forget,
    hidden_row,
    new_network,
    output,
    score_moves,
    sigmoid,
    to_chances,
)
from plybreed.games.game import Game
from plybreed.games.rules import Rules
from plybreed.games.views import FACTOR, IF_ON, NO_TERM, PLAIN, USES
from plybreed.native import (
    Floats,
    Ints,
    SingleGrid,
    WordGrid,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    unsigned,
)
from plybreed.native.lanes import add_scaled

NOTHING = -1  # in `earlier` and `advised`
STEADY_MEAN = 0.5
RATE, IMITATION, STEADYING, ENTROPY = range(4)  # in `figures`


class Turns(NamedTuple):
    """Positions at which a move was made, each with its row in every field."""

    states: WordGrid
    earlier: Words
    """The row of the mover's turn before."""
    seeds: Words
    played: Words
    """The move's code."""
    advised: Words
    """The index of the move that a teacher would have played."""
    rewards: Floats


class Steps(NamedTuple):
    rate: float
    imitation: float = 0.0
    """What following a teacher counts for, beside a reward of 1."""
    steadying: float = 0.0


class _Learner(NamedTuple):
    rules: Rules
    network: Network
    turns: Turns
    figures: Floats
    moves: Words
    chances: Floats
    output_slopes: Floats
    """Of what is to be raised, as are the next."""
    slopes: SingleGrid
    """By hidden layer and unit."""


def learn(
    design: Design, weights: Weights, game: Game, turns: Turns, order: Words, steps: Steps
) -> float:
    """Change `weights` by these rows of `turns`. Returns the mean entropy of the choices."""
    network = new_network(design, weights, game)
    learner = _Learner(
        game.rules,
        network,
        turns,
        figures=np.array([*steps, 0.0]),
        moves=np.zeros(game.max_moves, np.int64),
        chances=np.zeros(game.max_moves),
        output_slopes=np.zeros(len(network.outputs)),
        slopes=np.zeros_like(network.signals),
    )
    bind(_learn, learner)(order)
    return float(learner.figures[ENTROPY]) / max(len(order), 1)


@kernel
def _learn(learner: _Learner, order: Words) -> None:
    network, turns = learner.network, learner.turns
    for index in range(len(order)):
        row = order[index]
        moves = learner.moves[: learner.rules.legal_moves(turns.states[row], learner.moves)]
        _recall(network, turns, row)
        score_moves(network, turns.states[row], moves, turns.seeds[row])
        to_chances(network.scores[: len(moves)], learner.chances)
        _slope_by_choice(learner, row, moves)
        if learner.figures[STEADYING]:
            _slope_by_steadying(learner)
        _step_outputs(learner)
        _step_hidden_layers(learner)


@inline_kernel
def _recall(network: Network, turns: Turns, row: int) -> None:
    """The memory is right only if a side's turns come in their order."""
    if turns.earlier[row] == NOTHING:
        forget(network)
    network.recent.fill(0)
    for turn in range(len(network.recent)):
        row = turns.earlier[row]
        if row == NOTHING:
            return
        copy_words(network.recent[turn], turns.states[row])


@inline_kernel
def _slope_by_choice(learner: _Learner, row: int, moves: Words) -> None:
    turns, reward = learner.turns, learner.turns.rewards[row]
    imitation = learner.figures[IMITATION] * (turns.advised[row] != NOTHING)
    for index in range(len(moves)):
        chance = learner.chances[index]
        slope = reward * ((moves[index] == turns.played[row]) - chance)
        slope += imitation * ((index == turns.advised[row]) - chance)
        _share_among_terms(learner, learner.network.terms[index], slope)
        learner.figures[ENTROPY] -= chance * math.log2(max(chance, 1e-30))


@inline_kernel
def _share_among_terms(learner: _Learner, terms: Ints, slope: float) -> None:
    for index in range(len(terms)):
        if terms[index] == NO_TERM:
            return
        at, use = unsigned(terms[index] // USES), terms[index] % USES
        value = learner.network.outputs[at]
        if use == PLAIN:
            learner.output_slopes[at] += slope
        elif use == FACTOR:
            learner.output_slopes[at] += slope * sigmoid(-value)
        else:
            learner.output_slopes[at] += (
                slope * (value < 0) if use == IF_ON else -slope * (value > 0)
            )


@inline_kernel
def _slope_by_steadying(learner: _Learner) -> None:
    """The cost is the squared error of the outputs' sum, over twice their number."""
    network, mean = learner.network, 0.0
    for index in range(len(network.outputs)):
        mean += sigmoid(output(network, index)) / len(network.outputs)
    pull = learner.figures[STEADYING] * (STEADY_MEAN - mean)
    for index in range(len(network.outputs)):
        signal = sigmoid(network.outputs[index])
        learner.output_slopes[index] += pull * signal * (1 - signal)


@inline_kernel
def _step_outputs(learner: _Learner) -> None:
    network = learner.network
    learner.slopes.fill(0)
    for index in network.used[: network.counts[OUTPUTS_USED]]:
        slope, learner.output_slopes[index] = learner.output_slopes[index], 0
        _step_unit(learner, network.rows.outputs + index, len(network.signals) - 1, slope)


@inline_kernel
def _step_hidden_layers(learner: _Learner) -> None:
    network, slopes = learner.network, learner.slopes
    for layer in range(len(slopes) - 1, -1, -1):
        for unit in range(len(slopes[0])):
            signal = network.signals[layer, unit]
            slopes[layer, unit] *= 1 - signal * signal if network.tanh else signal > 0
            if layer:
                _step_unit(
                    learner, hidden_row(network, layer, unit), layer - 1, slopes[layer, unit]
                )
    for index in range(network.counts[INPUTS_ON]):
        links = network.weights.matrix[unsigned(network.inputs[index])]
        add_scaled(links, slopes[0], learner.figures[RATE] * network.amounts[index])


@inline_kernel
def _step_unit(learner: _Learner, row: int, layer_before: int, slope: float) -> None:
    weights, step = learner.network.weights, learner.figures[RATE] * slope
    add_scaled(learner.slopes[layer_before], weights.matrix[unsigned(row)], slope)
    add_scaled(weights.matrix[unsigned(row)], learner.network.signals[layer_before], step)
    weights.biases[unsigned(row)] += step
