"""A learned evaluation as fitting holds it, and the brain that it stands for."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any, NamedTuple, TypeVar

import numpy as np

from plybreed.brains.learned.brain import LearnedBrain, tensor_shapes
from plybreed.brains.learned.evaluation import Weights
from plybreed.brains.learned.growing import places_in
from plybreed.brains.learned.line_network import ROW_ONE
from plybreed.brains.learned.lines import ROWS
from plybreed.brains.learned.mlp import NO_WEIGHTS
from plybreed.brains.learned.nnue import QUANTISED_ONE
from plybreed.brains.learned.shape import CalibratedShape, Shape, lay_out
from plybreed.brains.seats import UNIT
from plybreed.brains.weights import WeightsBrain
from plybreed.games.game import Game
from plybreed.games.move_patterns import LOGIT
from plybreed.native import SingleGrid, Singles, Words
from plybreed.native.lanes import LANES
from plybreed.support.errors import InputError
from plybreed.training.self_play.line_factors import PROSPECTS, factors, rows_from

INITIAL_ACCUMULATOR = 0.25  # Adagrad's, so that one sighting moves a weight but little
USUAL_INPUT = 8.0  # a dense input that has been larger takes steps that are smaller in proportion
INIT_RANGE, INIT_BIAS, INIT_OUTPUT = 0.05, 0.3, 0.05  # of the NNUE's random start
INIT_PROSPECTS, INIT_HIDDEN = (-0.035, 0.065), 0.5  # of the line network's
LARGEST_SHORT = 2**15 - 1
NO_MOVE_ORDER = np.zeros((2, 0), np.float32)
AnyTensors = TypeVar("AnyTensors", bound=NamedTuple)


class DivergenceError(InputError):
    pass


class Tensors(NamedTuple):
    """As `Weights`, but in logits, and with 1 for a hidden unit's greatest activation."""

    dense: SingleGrid
    tables: SingleGrid
    inputs: SingleGrid
    outputs: SingleGrid
    mlp_inputs: SingleGrid = NO_WEIGHTS
    mlp_outputs: SingleGrid = NO_WEIGHTS
    lines: SingleGrid = NO_WEIGHTS
    """By factor, where `Weights` has each row's sum of them."""
    line_hidden: SingleGrid = NO_WEIGHTS
    line_value: SingleGrid = NO_WEIGHTS
    line_query: SingleGrid = NO_WEIGHTS


class Model(NamedTuple):
    weights: Tensors
    squares: Tensors
    """The sum of each weight's squared gradients."""
    largest: Singles
    """By dense input: the most that it has been."""
    move_order: SingleGrid = NO_MOVE_ORDER
    """By move pattern: its weight in logits, and in a second row its squared gradients."""


def new_model(shape: Shape, game: Game, seed: int) -> Model:
    """All zeros, but for the networks, whose units would otherwise all learn the same."""
    shapes, random = tensor_shapes(shape, game), np.random.default_rng(seed)
    if shape.line_network:
        shapes["lines"] = (int(factors().max()) + 1, LANES)
    weights = Tensors(*(np.zeros(size, np.float32) for size in shapes.values()))
    weights.inputs[:] = random.uniform(-INIT_RANGE, INIT_RANGE, weights.inputs.shape)
    weights.inputs[0] = INIT_BIAS
    weights.outputs[:] = random.choice([-INIT_OUTPUT, INIT_OUTPUT], 2 * shape.nnue_units)
    used = weights.mlp_inputs[:, : len(weights.dense)]
    used[:] = random.uniform(-INIT_RANGE, INIT_RANGE, used.shape)
    weights.mlp_outputs[:] = random.choice([-INIT_OUTPUT, INIT_OUTPUT], len(used))
    if shape.line_network:
        _randomise_line_network(weights, random)
    squares = Tensors(*(np.full_like(it, INITIAL_ACCUMULATOR) for it in weights))
    patterns = game.move_patterns.total if shape.move_order and game.move_patterns else 0
    move_order = np.repeat(np.array([[0], [INITIAL_ACCUMULATOR]], np.float32), patterns, axis=1)
    return Model(weights, squares, np.full(len(weights.dense), USUAL_INPUT, np.float32), move_order)


def _randomise_line_network(weights: Tensors, random: np.random.Generator) -> None:
    """Its value and query start at 0, so that it can join a brain without changing that one."""
    prospects = np.unique(factors()[:, PROSPECTS])
    weights.lines[prospects] = random.uniform(*INIT_PROSPECTS, (len(prospects), LANES))
    weights.line_hidden[:-1] = random.uniform(
        -INIT_HIDDEN, INIT_HIDDEN, weights.line_hidden[:-1].shape
    )


def model_of(
    brain: LearnedBrain, shape: Shape, game: Game, scale: float, seed: int
) -> Model | None:
    """One that evaluates just as `brain` does, or None if `shape` has no room for it."""
    if (places := places_in(shape, brain.shape, game)) is None:
        return None
    model, old, units = new_model(shape, game, seed), brain.weights, brain.shape.nnue_units
    dense, tables, inputs, outputs, *_ = model.weights
    dense[places.dense] = old.dense / scale
    tables[places.tables] = old.tables / (scale * UNIT)
    inputs[:, :units] = 0
    inputs[places.inputs, :units] = old.inputs[: len(places.inputs)] / QUANTISED_ONE
    halves = outputs.reshape(2, 2, shape.nnue_units)  # by phase, perspective and unit
    halves[..., :units] = old.outputs.reshape(2, 2, units) / (scale * UNIT)
    # New units come in twins that cancel, and soon part. With outputs of 0 they would hardly learn.
    inputs[:, units + 1 :: 2] = inputs[:, units::2]
    halves[..., units + 1 :: 2] = -halves[..., units::2]
    _grow_mlp(model.weights, old, places.dense, scale)
    if brain.shape.line_network:
        own = model.weights
        own.lines[:ROWS], own.lines[ROWS:] = old.lines / ROW_ONE, 0
        own.line_hidden[:], own.line_query[:] = old.line_hidden, old.line_query
        own.line_value[:] = old.line_value / scale
    if brain.move_weights is not None:
        model.move_order[0] = brain.move_weights / LOGIT
    return model


def _grow_mlp(weights: Tensors, old: Weights, places: Words, scale: float) -> None:
    """Its new units are twins too."""
    inputs, outputs, units = weights.mlp_inputs, weights.mlp_outputs, len(old.mlp_inputs)
    inputs[units + 1 :: 2] = inputs[units::2]
    outputs[:, units + 1 :: 2] = -outputs[:, units::2]
    if units:
        inputs[:units] = 0
        inputs[:units, places] = old.mlp_inputs[:, : len(places)]
        outputs[:, :units] = old.mlp_outputs / scale


def limit_taper(weights: SingleGrid, share: float) -> None:
    """By input and phase. The smaller of each pair becomes at least that share of the larger."""
    larger = np.take_along_axis(weights, np.abs(weights).argmax(axis=1, keepdims=True), axis=1)
    np.copyto(weights, share * larger, where=weights * larger < share * larger**2)


def moved_toward(average: AnyTensors, latest: AnyTensors, share: float) -> AnyTensors:
    """A step of a moving average."""
    if share >= 1:
        return deepcopy(latest)
    return latest._make(old + share * (new - old) for old, new in zip(average, latest, strict=True))


def as_learned(brain: WeightsBrain, game: Game) -> LearnedBrain:
    """The same evaluation, as a shape that has nothing but its features."""
    shape = CalibratedShape(features=brain.evaluation, piece_square_tables=False)
    model = new_model(shape, game, 0)
    model.weights.dense[len(model.weights.dense) - len(brain.weights) :] = brain.vector()[:, None]
    return as_brain(model, shape, game, 1)


def read_model(data: Mapping[str, Any]) -> Model:
    """From a checkpoint, which holds its fields."""
    tensors = Tensors(*data["weights"]), Tensors(*data["squares"])
    return Model(*tensors, data["largest"], data.get("move_order", NO_MOVE_ORDER))


def as_brain(model: Model, shape: Shape, game: Game, scale: float) -> LearnedBrain:
    """`scale` is the evaluation's units for each logit."""
    own, worth = model.weights, np.float32(scale)
    shorts = {
        "tables": np.rint(own.tables * (scale * UNIT)),
        "inputs": np.rint(own.inputs * QUANTISED_ONE),
        "outputs": np.rint(own.outputs * (scale * UNIT)),
        "lines": np.rint(rows_from(own.lines) * ROW_ONE) if shape.line_network else own.lines,
    }
    floats = {name: it.copy() for name, it in own._asdict().items() if name not in shorts}
    for name in ("dense", "mlp_outputs", "line_value"):
        floats[name] *= worth
    if not all(np.all(np.abs(it) <= LARGEST_SHORT) for it in (shorts | floats).values()):
        raise DivergenceError("its weights are no longer small numbers")
    weights = Weights(**floats, **{name: it.astype(np.int16) for name, it in shorts.items()})
    order = np.rint(model.move_order[0] * LOGIT).clip(-LARGEST_SHORT, LARGEST_SHORT)
    move_weights = order.astype(np.int16) if len(order) else None
    return LearnedBrain(shape, weights, lay_out(game, shape).dense, move_weights)
