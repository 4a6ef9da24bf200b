"""REINFORCE, and imitation of a teacher: a step of SGD for each position, in a given order.

Gradients are those of the objective, which the steps raise. The recurrent units count as inputs,
so nothing is propagated back through time.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.brains.policy import network as policy
from plybreed.brains.policy.network import INPUTS_ON, OUTPUTS_USED, Design, Network, Weights
from plybreed.games.encodings import FACTOR, IF_ON, NO_TERM, PLAIN, USES
from plybreed.games.game import Game
from plybreed.games.rules import Rules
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

NOTHING = -1  # in `earlier` and `teacher_moves`
TARGET_ACTIVITY, TINY = 0.5, 1e-30
LEARNING_RATE, IMITATION, REGULARIZATION, CLIP, ENTROPY = range(5)  # in `hyperparameters`


class Turns(NamedTuple):
    """Positions at which a move was made, each with its row in every field."""

    states: WordGrid
    earlier: Words
    """The row of the mover's turn before."""
    seeds: Words
    played: Words
    """The move's code."""
    teacher_moves: Words
    """The index of the move that a teacher would have played."""
    returns: Floats


class Hyperparameters(NamedTuple):
    learning_rate: float
    imitation_weight: float = 0.0
    activity_regularization: float = 0.0
    clip: float = 0.0
    entropy_weight: float = 0.0


class _Learner(NamedTuple):
    rules: Rules
    network: Network
    turns: Turns
    hyperparameters: Floats
    total_entropy: Floats
    first_probabilities: Floats
    """By row, with a clip: that of the move that was played, before any step."""
    moves: Words
    probabilities: Floats
    output_gradient: Floats
    hidden_gradients: SingleGrid


def learn(
    design: Design, weights: Weights, game: Game, turns: Turns, order: Words, how: Hyperparameters
) -> float:
    """Change `weights` by these rows of `turns`. Returns the policy's mean entropy, in bits."""
    network = policy.new_network(design, weights, game)
    learner = _Learner(
        game.rules,
        network,
        turns,
        hyperparameters=np.array(how, float),
        total_entropy=np.zeros(1),
        first_probabilities=np.zeros(len(turns.played)),
        moves=np.zeros(game.max_moves, np.int64),
        probabilities=np.zeros(game.max_moves),
        output_gradient=np.zeros(len(network.outputs)),
        hidden_gradients=np.zeros_like(network.hidden),
    )
    if how.clip:
        bind(_note_probabilities, learner)(order)
    bind(_learn, learner)(order)
    return float(learner.total_entropy[0]) / max(len(order), 1)


@kernel
def _note_probabilities(learner: _Learner, order: Words) -> None:
    for at in range(len(order)):
        row = order[at]
        moves = learner.moves[: _predict(learner, row)]
        learner.first_probabilities[row] = _probability_played(learner, row, moves)


@kernel
def _learn(learner: _Learner, order: Words) -> None:
    for index in range(len(order)):
        row = order[index]
        _add_policy_gradient(learner, row, learner.moves[: _predict(learner, row)])
        if learner.hyperparameters[REGULARIZATION]:
            _add_activity_gradient(learner)
        _backpropagate(learner)


@inline_kernel
def _predict(learner: _Learner, row: int) -> int:
    """List the moves with their probabilities, and return their count."""
    network, turns = learner.network, learner.turns
    moves = learner.moves[: learner.rules.legal_moves(turns.states[row], learner.moves)]
    _restore_history(network, turns, row)
    policy.score_moves(network, turns.states[row], moves, turns.seeds[row])
    layers.softmax(network.logits[: len(moves)], learner.probabilities)
    return len(moves)


@inline_kernel
def _probability_played(learner: _Learner, row: int, moves: Words) -> float:
    total = TINY
    for index in range(len(moves)):
        total += learner.probabilities[index] * (moves[index] == learner.turns.played[row])
    return total


@inline_kernel
def _clipped_return(learner: _Learner, row: int, moves: Words) -> float:
    """PPO (Schulman and others, 2017): a move that has been pushed far enough earns no more."""
    earned, clip = learner.turns.returns[row], learner.hyperparameters[CLIP]
    if not clip:
        return earned
    ratio = _probability_played(learner, row, moves) / learner.first_probabilities[row]
    is_pushed = ratio > 1 + clip if earned > 0 else ratio < 1 - clip
    return 0.0 if is_pushed else earned * min(ratio, 1 + clip)


@inline_kernel
def _restore_history(network: Network, turns: Turns, row: int) -> None:
    """The recurrent units are right only if a side's turns come in their order."""
    if turns.earlier[row] == NOTHING:
        policy.forget(network)
    network.recent.fill(0)
    for turn in range(len(network.recent)):
        row = turns.earlier[row]
        if row == NOTHING:
            return
        copy_words(network.recent[turn], turns.states[row])


@inline_kernel
def _add_policy_gradient(learner: _Learner, row: int, moves: Words) -> None:
    turns, teacher_move = learner.turns, learner.turns.teacher_moves[row]
    imitation = learner.hyperparameters[IMITATION] * (teacher_move != NOTHING)
    earned, entropy = _clipped_return(learner, row, moves), 0.0
    for probability in learner.probabilities[: len(moves)]:
        entropy -= probability * math.log(max(probability, TINY))
    learner.total_entropy[0] += entropy / math.log(2)
    for index in range(len(moves)):
        probability = learner.probabilities[index]
        gradient = earned * ((moves[index] == turns.played[row]) - probability)
        gradient += imitation * ((index == teacher_move) - probability)
        if learner.hyperparameters[ENTROPY]:
            surprise = -math.log(max(probability, TINY))
            gradient += learner.hyperparameters[ENTROPY] * probability * (surprise - entropy)
        _terms_backward(learner, learner.network.terms[index], gradient)


@inline_kernel
def _terms_backward(learner: _Learner, terms: Ints, gradient: float) -> None:
    """From one move's logit to the outputs that it adds up."""
    for index in range(len(terms)):
        if terms[index] == NO_TERM:
            return
        at, use = unsigned(terms[index] // USES), terms[index] % USES
        value = learner.network.outputs[at]
        if use == PLAIN:
            learner.output_gradient[at] += gradient
        elif use == FACTOR:
            learner.output_gradient[at] += gradient * layers.sigmoid(-value)
        elif use == IF_ON:
            learner.output_gradient[at] += gradient * (value < 0)
        else:
            learner.output_gradient[at] -= gradient * (value > 0)


@inline_kernel
def _add_activity_gradient(learner: _Learner) -> None:
    """The penalty is the squared error of the outputs' sum, over twice their number."""
    network, mean = learner.network, 0.0
    for index in range(len(network.outputs)):
        mean += layers.sigmoid(policy.output(network, index)) / len(network.outputs)
    pull = learner.hyperparameters[REGULARIZATION] * (TARGET_ACTIVITY - mean)
    for index in range(len(network.outputs)):
        activity = layers.sigmoid(network.outputs[index])
        learner.output_gradient[index] += pull * activity * (1 - activity)


@inline_kernel
def _backpropagate(learner: _Learner) -> None:
    network, gradients = learner.network, learner.hidden_gradients
    gradients.fill(0)
    for index in network.used[: network.counts[OUTPUTS_USED]]:
        gradient, learner.output_gradient[index] = learner.output_gradient[index], 0
        _unit_backward(learner, network.rows.outputs + index, len(gradients) - 1, gradient)
    for layer in range(len(gradients) - 1, -1, -1):
        layers.activation_backward(network.activation, network.hidden[layer], gradients[layer])
        for unit in range(len(gradients[0]) if layer else 0):
            row = policy.hidden_row(network, layer, unit)
            _unit_backward(learner, row, layer - 1, gradients[layer, unit])
    inputs = network.inputs[: network.counts[INPUTS_ON]]
    rate = learner.hyperparameters[LEARNING_RATE]
    layers.sparse_backward(network.weights.matrix, inputs, network.amounts, gradients[0], rate)


@inline_kernel
def _unit_backward(learner: _Learner, row: int, layer_before: int, gradient: float) -> None:
    weights, at = learner.network.weights, unsigned(row)
    inputs, rate = learner.network.hidden[layer_before], learner.hyperparameters[LEARNING_RATE]
    input_gradient = learner.hidden_gradients[layer_before]
    layers.dense_backward(weights.matrix[at], inputs, input_gradient, gradient, rate)
    weights.biases[at] += rate * gradient
