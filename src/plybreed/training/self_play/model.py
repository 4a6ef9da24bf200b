"""A learned evaluation as fitting holds it, and the brain that it stands for."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.brains.learned.brain import LearnedBrain, tensor_forms
from plybreed.brains.learned.evaluation import Weights
from plybreed.brains.learned.network import FULL_SIGNAL
from plybreed.brains.learned.shape import Shape, lay_out
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.native import SingleGrid, Singles, inline_kernel

FIRST_SQUARES = 0.25  # Adagrad's sums start here, so that one sighting moves a weight but little
USUAL_INPUT = 8.0  # a dense input that has been larger takes steps that are smaller in proportion
FIRST_REACH, FIRST_BIAS, FIRST_OUTPUT = 0.05, 0.3, 0.05  # of the network's random start
LARGEST_SHORT = 2**15 - 1


class DivergenceError(InputError):
    pass


class Tensors(NamedTuple):
    """As `Weights`, but in logits, and with 1 for a hidden unit's full signal."""

    dense: SingleGrid
    tables: SingleGrid
    inputs: SingleGrid
    outputs: SingleGrid


class Model(NamedTuple):
    weights: Tensors
    squares: Tensors
    """The sum of each weight's squared gradients."""
    largest: Singles
    """By dense input: the most that it has been."""


def new_model(shape: Shape, game: Game, seed: int) -> Model:
    """All zeros, but for the network, whose units would otherwise all learn the same."""
    forms, random = tensor_forms(shape, game), np.random.default_rng(seed)
    weights = Tensors(*(np.zeros(size, np.float32) for size, _ in forms.values()))
    weights.inputs[:] = random.uniform(-FIRST_REACH, FIRST_REACH, weights.inputs.shape)
    weights.inputs[0] = FIRST_BIAS
    weights.outputs[:] = random.choice([-FIRST_OUTPUT, FIRST_OUTPUT], 2 * shape.hidden)
    squares = Tensors(*(np.full_like(it, FIRST_SQUARES) for it in weights))
    return Model(weights, squares, np.full(len(weights.dense), USUAL_INPUT, np.float32))


def as_brain(model: Model, shape: Shape, game: Game, scale: float) -> LearnedBrain:
    """`scale` is the evaluation's units for each logit."""
    dense, tables, inputs, outputs = model.weights
    shorts = [
        np.rint(it)
        for it in (tables * (scale * UNIT), inputs * FULL_SIGNAL, outputs * (scale * UNIT))
    ]
    if not all(np.all(np.abs(it) <= LARGEST_SHORT) for it in (dense, *shorts)):
        raise DivergenceError("its weights are no longer small numbers")
    weights = Weights(dense * np.float32(scale), *(it.astype(np.int16) for it in shorts))
    return LearnedBrain(shape, weights, lay_out(game, shape).dense)


@inline_kernel
def step(weights: Singles, squares: Singles, index: int, slope: float, rate: float) -> None:
    gradient = np.float32(slope)
    squares[index] += gradient * gradient
    weights[index] -= np.float32(rate) * gradient / np.sqrt(squares[index])
