"""A learned evaluation as fitting holds it, and the brain that it stands for."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.brains.learned.brain import LearnedBrain, tensor_shapes
from plybreed.brains.learned.evaluation import Weights
from plybreed.brains.learned.nnue import QUANTISED_ONE
from plybreed.brains.learned.shape import Shape, lay_out
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.native import SingleGrid, Singles

INITIAL_ACCUMULATOR = 0.25  # Adagrad's, so that one sighting moves a weight but little
USUAL_INPUT = 8.0  # a dense input that has been larger takes steps that are smaller in proportion
INIT_RANGE, INIT_BIAS, INIT_OUTPUT = 0.05, 0.3, 0.05  # of the NNUE's random start
LARGEST_SHORT = 2**15 - 1


class DivergenceError(InputError):
    pass


class Tensors(NamedTuple):
    """As `Weights`, but in logits, and with 1 for a hidden unit's greatest activation."""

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
    """All zeros, but for the NNUE, whose units would otherwise all learn the same."""
    shapes, random = tensor_shapes(shape, game), np.random.default_rng(seed)
    weights = Tensors(*(np.zeros(size, np.float32) for size in shapes.values()))
    weights.inputs[:] = random.uniform(-INIT_RANGE, INIT_RANGE, weights.inputs.shape)
    weights.inputs[0] = INIT_BIAS
    weights.outputs[:] = random.choice([-INIT_OUTPUT, INIT_OUTPUT], 2 * shape.nnue_units)
    squares = Tensors(*(np.full_like(it, INITIAL_ACCUMULATOR) for it in weights))
    return Model(weights, squares, np.full(len(weights.dense), USUAL_INPUT, np.float32))


def as_brain(model: Model, shape: Shape, game: Game, scale: float) -> LearnedBrain:
    """`scale` is the evaluation's units for each logit."""
    dense, tables, inputs, outputs = model.weights
    scaled = tables * (scale * UNIT), inputs * QUANTISED_ONE, outputs * (scale * UNIT)
    shorts = [np.rint(it) for it in scaled]
    if not all(np.all(np.abs(it) <= LARGEST_SHORT) for it in (dense, *shorts)):
        raise DivergenceError("its weights are no longer small numbers")
    weights = Weights(dense * np.float32(scale), *(it.astype(np.int16) for it in shorts))
    return LearnedBrain(shape, weights, lay_out(game, shape).dense)
