"""TD(λ), from each game's end back to its start, with a step at each afterstate.

Steps are normalised, so one rate suits any size of the game's points, and any number of inputs.
"""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.brains.learned.td import network, ntuples
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.brains.learned.td.network import Network
from plybreed.brains.learned.td.ntuples import NTuples
from plybreed.games.game import Game
from plybreed.native import (
    Floats,
    Ints,
    SingleGrid,
    Singles,
    WordGrid,
    bind,
    inline_kernel,
    kernel,
    unsigned,
)
from plybreed.native.lanes import aligned_singles
from plybreed.training.self_play.td.games import BREAK, NEXT, Shard

Chains = np.ndarray[tuple[int, int], np.dtype[np.float64]]
NUMBERS_AT_ONCE = 100_000
LAMBDA, DISCOUNT, TABLE_RATE, OUTPUT_RATE, INPUT_RATE = range(5)  # as `Steps` has them


class Steps(NamedTuple):
    td_lambda: float
    discount: float
    table_rate: float
    output_rate: float
    input_rate: float
    """Over the square of a usual number of points, since the outputs are in points."""


class _Fitter(NamedTuple):
    network: Network
    ntuples: NTuples
    steps: Floats
    sums: Singles
    gradient: Singles
    values: Floats
    errors: Floats
    following: Chains
    """By chain and side: the λ-return from the last afterstate that was fitted, or NaN for none.

    With hidden information each viewer has a chain of its own. Another's estimate knows nothing of
    its cards, and would teach it that they hardly matter.
    """
    squares: Floats
    """By side: the sum of its squared errors."""


def fit(brain: TdBrain, game: Game, shard: Shard, steps: Steps) -> float:
    """Change its weights in place. Returns the mean squared error before the steps."""
    room = [aligned_singles(brain.hidden_units) for _ in range(2)]
    values, errors, squares = np.zeros((3, game.players))
    following = np.zeros((game.players if game.hides_information else 1, game.players))
    parts = *brain.parts(game), np.array(steps), *room
    fitter = _Fitter._make((*parts, values, errors, following, squares))
    fit_rows = bind(_fit_rows, fitter)
    at_once = NUMBERS_AT_ONCE // shard.numbers.shape[1] + 1
    for first in range(0, max(len(shard.links), 1), at_once)[::-1]:
        rows = slice(first, first + at_once)
        numbers = shard.numbers[rows].astype(np.int64)
        fit_rows(numbers, shard.viewers[rows], shard.links[rows], shard.rewards[rows])
    return float(fitter.squares.sum()) / max(shard.rewards.size, 1)


@kernel
def _fit_rows(
    fitter: _Fitter, numbers: WordGrid, viewers: Ints, links: Ints, rewards: SingleGrid
) -> None:
    values, errors, following, steps = fitter.values, fitter.errors, fitter.following, fitter.steps
    own = fitter.network
    for row in range(len(links) - 1, -1, -1):
        viewer, count = viewers[row], 0
        values.fill(0)
        if fitter.ntuples.used:
            ntuples.find_entries(fitter.ntuples, numbers[row])
            ntuples.add_values(fitter.ntuples, viewer, values)
        if len(fitter.sums):
            count = network.list_inputs(own, numbers[row], viewer)
            layers.sparse_forward(fitter.sums, own.inputs, own.rows[:count], own.amounts[:count])
            network.add_outputs(own, fitter.sums, viewer, values)
        if links[row] != NEXT:
            following.fill(math.nan if links[row] == BREAK else 0.0)
        for side in range(len(values)):
            for chain in following:
                chain[side] = steps[DISCOUNT] * (float(rewards[row, side]) + chain[side])
            target = following[viewer % len(following), side]
            errors[side] = 0.0 if math.isnan(target) else target - values[side]
            following[viewer % len(following), side] = values[side] + steps[LAMBDA] * errors[side]
            fitter.squares[side] += errors[side] ** 2
        if fitter.ntuples.used:
            _step_tables(fitter, viewer)
        if len(fitter.sums):
            _step_network(fitter, viewer, own.rows[:count], own.amounts[:count])


@inline_kernel
def _step_tables(fitter: _Fitter, viewer: int) -> None:
    own, sides = fitter.ntuples, len(fitter.errors)
    table = own.tables[unsigned(viewer)]
    for side in range(sides):
        step = np.float32(fitter.steps[TABLE_RATE] * fitter.errors[side] / own.used)
        for index in range(own.used):
            table[unsigned(int(own.entries[index]) * sides + side)] += step


@inline_kernel
def _step_network(fitter: _Fitter, viewer: int, rows: Ints, amounts: Singles) -> None:
    own, gradient, sides = fitter.network, fitter.gradient, len(fitter.errors)
    activations, squares = own.activations, 0.0
    rate = fitter.steps[OUTPUT_RATE] / (1 + float(layers.dense_forward(activations, activations)))
    gradient.fill(0)
    for side in range(sides):
        row, error = unsigned(viewer * sides + side), fitter.errors[side]
        layers.dense_backward(own.outputs[row], activations, gradient, error, rate)
        own.biases[row] += rate * error
    layers.activation_backward(layers.TANH, activations, gradient)
    for amount in amounts:
        squares += float(amount) ** 2
    rate = fitter.steps[INPUT_RATE] / (sides * squares)
    layers.sparse_backward(own.inputs, rows, amounts, gradient, rate)
