"""Fitting the line network, in mini-batches, to positions' values and to the moves chosen in them.

A move tells far more than a value does, so the units that the two share are learned the sooner.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.brains.learned.line_network import (
    HIDDEN,
    POOLING,
    THRESHOLD,
    UNITS,
    Head,
    ask,
    new_head,
    rectified,
    value_of,
)
from plybreed.brains.learned.lines import AXES, DIGIT_SHIFT, PLACE_MASK, ROWS, Lines, lines_of
from plybreed.games.game import Game
from plybreed.games.pieces import ListPieces
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Grid,
    Ints,
    Nothing,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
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
)
from plybreed.training.self_play.line_factors import factors, rows_from
from plybreed.training.self_play.model import Model

BATCH = 64  # positions
MOVE_SHARE = 0.1  # the weight of a move's cross-entropy, beside that of a value
STEEP = 1e30  # makes any unit that is on at least 1


class _Layer(NamedTuple):
    """Each is one long row, so that the processor steps many weights at once."""

    weights: SingleGrid
    squares: SingleGrid
    batch: SingleGrid


class _Fitter(NamedTuple):
    lines: Lines
    factors: Grid
    state_size: int
    list_pieces: ListPieces
    sets: WordGrid
    head: Head
    value: Floats
    error: Floats
    factor_layer: _Layer
    hidden_layer: _Layer
    value_layer: _Layer
    query_layer: _Layer
    learning_rates: Floats
    """Of the factors, and of the head."""
    table: Singles
    """The rows, end to end, as are the gradients of the batch's loss."""
    row_gradients: Singles
    codes: Ints
    """By place, for the position in hand."""
    is_empty: Ints
    length: Words
    """One word: how many empty squares see a stone. The next four are by those."""
    squares: Ints
    rows: Grid
    """By perspective and axis, the mover's first."""
    units: SingleGrid
    errors: Floats
    """The gradient of a move's logit."""
    by_pooled: Singles
    """These three are the gradients of the head's layers."""
    by_hidden: Singles
    by_query: Singles


class LineFitter(NamedTuple):
    """A *sample* is a state, and then any move that was chosen there."""

    forward: Callable[[Words], None]
    """(sample): set `value`."""
    backward: Callable[[Words, int], None]
    """(sample, positions left): pass `error` back, and take a step at the end of a batch."""
    value: Floats
    error: Floats
    """These two are single numbers. The second is the gradient of the first."""


def new_fitter(model: Model, game: Game, row_rate: float, head_rate: float) -> LineFitter:
    weights, (value, error) = model.weights, np.zeros((2, 1))
    if not weights.lines.size:
        return LineFitter._make((*bind_all(Nothing(), _add_nothing, _learn_nothing), value, error))
    lines, squares = lines_of(game), len(game.pieces.squares)
    fitter = _Fitter(
        lines,
        factors(),
        game.state_size,
        game.pieces.lister(),
        game.pieces.new_sets(),
        new_head(weights.line_hidden, weights.line_value, weights.line_query),
        value,
        error,
        factor_layer=_new_layer(model, "lines"),
        hidden_layer=_new_layer(model, "line_hidden"),
        value_layer=_new_layer(model, "line_value"),
        query_layer=_new_layer(model, "line_query"),
        learning_rates=np.array([row_rate, head_rate], float),
        table=aligned_singles(ROWS * LANES),
        row_gradients=aligned_singles(ROWS * LANES),
        codes=lines.bare.copy(),
        is_empty=np.zeros(squares, np.int32),
        length=np.zeros(1, np.int64),
        squares=np.zeros(squares, np.int32),
        rows=np.zeros((squares, 2 * AXES), np.int32),
        units=aligned_singles(squares * UNITS).reshape(squares, UNITS),
        errors=np.zeros(squares),
        by_pooled=aligned_singles(UNITS),
        by_hidden=aligned_singles(HIDDEN),
        by_query=aligned_singles(UNITS),
    )
    fitter.table[:] = rows_from(weights.lines).ravel()
    return LineFitter._make((*bind_all(fitter, _forward, _backward), value, error))


def _new_layer(model: Model, name: str) -> _Layer:
    weights, squares = (getattr(it, name).reshape(1, -1) for it in (model.weights, model.squares))
    return _Layer(weights, squares, aligned_singles(weights.size)[None])


@kernel
def _add_nothing(_: Nothing, sample: Words) -> None:
    pass


@kernel
def _learn_nothing(_: Nothing, sample: Words, positions_left: int) -> None:
    pass


@kernel
def _forward(fitter: _Fitter, sample: Words) -> None:
    _read_codes(fitter, sample[: fitter.state_size])
    _list_rows(fitter, sample[MOVER])
    table, rows, units = fitter.table, fitter.rows, fitter.units
    for turn in range(2):
        pool = every_lane(0.0)
        for index in range(fitter.length[0]):
            sums = every_lane(-THRESHOLD)
            for axis in range(AXES):
                sums = sums + load_lanes(table, rows[index, turn * AXES + axis] * LANES)
            store_lanes(units[index], turn * LANES, rectified(sums))
            pool = pool + rectified(sums)
        store_lanes(fitter.head.pooled, turn * LANES, pool * every_lane(POOLING))
    fitter.value[0] = value_of(fitter.head)


@kernel
def _backward(fitter: _Fitter, sample: Words, positions_left: int) -> None:
    head, by_hidden, error = fitter.head, fitter.by_hidden, fitter.error[0]
    _judge_moves(fitter, sample[fitter.state_size] if len(sample) > fitter.state_size else -1)
    _pass_back(fitter.query_layer, head.hidden, fitter.by_query, by_hidden)
    add_scaled(fitter.value_layer.batch[0], head.hidden, error)
    add_scaled(by_hidden, head.value_weights[0], error)
    layers.activation_backward(layers.RELU, head.hidden, by_hidden)
    _pass_back(fitter.hidden_layer, head.pooled, by_hidden, fitter.by_pooled)
    _pass_to_rows(fitter)
    if positions_left % BATCH == 0:
        _step(fitter)


@inline_kernel
def _pass_to_rows(fitter: _Fitter) -> None:
    gradients, rows, units, errors = fitter.row_gradients, fitter.rows, fitter.units, fitter.errors
    for turn in range(2):
        shared = load_lanes(fitter.by_pooled, turn * LANES) * every_lane(POOLING)
        query = load_lanes(fitter.head.query, turn * LANES)
        for index in range(fitter.length[0]):
            raised = load_lanes(units[index], turn * LANES) * every_lane(STEEP)
            is_on = clamp_lanes(raised, every_lane(0.0), every_lane(1.0))
            gradient = multiply_add(query, every_lane(errors[index]), shared) * is_on
            for axis in range(AXES):
                at = rows[index, turn * AXES + axis] * LANES
                store_lanes(gradients, at, load_lanes(gradients, at) + gradient)


@inline_kernel
def _step(fitter: _Fitter) -> None:
    weights, batch = fitter.factor_layer.weights[0], fitter.factor_layer.batch[0]
    table, gradients, parts = fitter.table, fitter.row_gradients, fitter.factors
    for row in range(1, len(parts)):
        gradient = load_lanes(gradients, row * LANES)
        store_lanes(gradients, row * LANES, every_lane(0.0))
        for factor in parts[row]:
            store_lanes(batch, factor * LANES, load_lanes(batch, factor * LANES) + gradient)
    _step_layer(fitter.factor_layer, fitter.learning_rates[0])
    _step_layer(fitter.hidden_layer, fitter.learning_rates[1])
    _step_layer(fitter.value_layer, fitter.learning_rates[1])
    _step_layer(fitter.query_layer, fitter.learning_rates[1])
    for row in range(1, len(parts)):
        total = every_lane(0.0)
        for factor in parts[row]:
            total = total + load_lanes(weights, factor * LANES)
        store_lanes(table, row * LANES, total)


@inline_kernel
def _step_layer(layer: _Layer, rate: float) -> None:
    layers.step_layer(layer.weights, layer.squares, layer.batch, rate)


@inline_kernel
def _read_codes(fitter: _Fitter, state: Words) -> None:
    codes, touches = fitter.codes, fitter.lines.touches
    fitter.list_pieces(state, fitter.sets)
    copy_words(codes, fitter.lines.bare)
    fitter.is_empty.fill(1)
    for side in range(2):
        for word in range(len(fitter.sets[side])):
            stones = fitter.sets[side, word]
            while stones:
                square = unsigned(64 * word + lowest_bit(stones))
                stones, fitter.is_empty[square] = without_lowest_bit(stones), 0
                for touch in touches[square]:
                    codes[unsigned(touch & PLACE_MASK)] += touch >> DIGIT_SHIFT << side


@inline_kernel
def _list_rows(fitter: _Fitter, mover: int) -> None:
    lines, codes, rows, count = fitter.lines, fitter.codes, fitter.rows, 0
    for square in range(len(fitter.is_empty)):
        any_row, own = 0, rows[unsigned(count)]
        for axis in range(AXES):
            both = lines.rows[unsigned(codes[AXES * square + axis])]
            own[axis], own[AXES + axis] = both[unsigned(mover)], both[unsigned(1 - mover)]
            any_row |= both[0]
        fitter.squares[unsigned(count)] = square
        count += fitter.is_empty[square] & (any_row != 0)
    fitter.length[0] = count


@inline_kernel
def _judge_moves(fitter: _Fitter, move: int) -> None:
    """Fill `errors` and `by_query`, from a softmax over the squares."""
    head, errors, squares = fitter.head, fitter.errors[: fitter.length[0]], fitter.squares
    errors.fill(0)
    fitter.by_query.fill(0)
    if move in squares[: len(errors)]:
        ask(head)
        for index in range(len(errors)):
            errors[index] = layers.dense_forward(head.query, fitter.units[index])
        layers.softmax(errors, errors)
        for index in range(len(errors)):
            errors[index] = MOVE_SHARE * (errors[index] - (squares[index] == move))
            add_scaled(fitter.by_query, fitter.units[index], errors[index])


@inline_kernel
def _pass_back(layer: _Layer, inputs: Singles, by_output: Singles, by_input: Singles) -> None:
    weights, batch, width = layer.weights[0], layer.batch[0], len(by_output)
    add_scaled(batch[len(inputs) * width :], by_output, 1.0)
    for index in range(len(inputs)):
        add_scaled(batch[index * width :][:width], by_output, inputs[index])
        by_input[index] = layers.dense_forward(weights[index * width :], by_output)
