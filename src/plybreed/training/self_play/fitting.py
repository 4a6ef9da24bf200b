"""Fitting an evaluation by logistic loss: Adagrad, a position at a time, in a fixed order."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.brains.learned.brain import LearnedBrain, tensor_forms
from plybreed.brains.learned.evaluation import FULL_SIGNAL, Weights
from plybreed.brains.learned.reading import EARLY, LATE, Reader, first_piece, new_reader, read
from plybreed.brains.learned.shape import DIGIT, GROUP, Shape, lay_out
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Ints,
    SingleGrid,
    Singles,
    WordGrid,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
    without_lowest_bit,
)

FIRST_SQUARES = 0.25  # Adagrad's sums start here, so that one sighting moves a weight but little
USUAL_INPUT = 8.0  # a dense input that has been larger takes steps that are smaller in proportion
FIRST_REACH, FIRST_BIAS, FIRST_OUTPUT = 0.05, 0.3, 0.05  # of the network's random start
LARGEST_SHORT = 2**15 - 1
RATE, TABLE_RATE, NETWORK_RATE, LOSS = range(4)  # in `figures`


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
    weights.outputs[:] = random.choice([-FIRST_OUTPUT, FIRST_OUTPUT], shape.hidden)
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


class _Fitter(NamedTuple):
    reader: Reader
    model: Model
    entries: Ints
    """By group, for the position in hand."""
    rows: Ints
    """Its rows of the network's first layer."""
    hidden: Singles
    slopes: Singles
    """Of the loss, by each hidden unit's sum."""
    figures: Floats


def fit(
    model: Model,
    shape: Shape,
    game: Game,
    states: WordGrid,
    targets: Singles,
    rates: tuple[float, float, float],
) -> float:
    """Change `model` by each position in turn. Returns their mean loss before their steps."""
    reader, hidden = new_reader(shape, game), np.zeros((2, shape.hidden), np.float32)
    rows, figures = np.zeros(1 + len(game.pieces.squares), np.int32), np.array([*rates, 0.0])
    fitter = _Fitter(
        reader, model, reader.wiring.bases[0].copy(), rows, hidden[0], hidden[1], figures
    )
    bind(_fit_all, fitter)(states, targets)
    return float(figures[LOSS]) / max(len(states), 1)


@kernel
def _fit_all(fitter: _Fitter, states: WordGrid, targets: Singles) -> None:
    for index in range(len(states)):
        phase, view = read(fitter.reader, states[index]), states[index, MOVER]
        rows = fitter.rows[: _index_pieces(fitter, view)]
        logit = _linear_sum(fitter, view, phase) + _network_sum(fitter, rows, phase)
        softplus = max(logit, 0.0) + math.log1p(math.exp(-abs(logit)))
        fitter.figures[LOSS] += softplus - targets[index] * logit
        error = math.exp(logit - softplus) - targets[index]
        _step_linear(fitter, view, error * phase, error * (1 - phase))
        _step_network(fitter, rows, error * phase, error * (1 - phase))


@inline_kernel
def _index_pieces(fitter: _Fitter, view: int) -> int:
    """Fill the entries and the rows, and return how many rows there are."""
    reader, wiring, count = fitter.reader, fitter.reader.wiring, 1
    copy_words(fitter.entries, wiring.bases[view])
    for row in range(len(reader.sets)):
        for word in range(len(reader.sets[0])):
            squares = reader.sets[row, word]
            while squares:
                piece = first_piece(reader, view, row, word) + lowest_bit(squares)
                for link in range(wiring.first_links[piece], wiring.first_links[piece + 1]):
                    fitter.entries[unsigned(wiring.links[unsigned(link), GROUP])] += wiring.links[
                        unsigned(link), DIGIT
                    ]
                fitter.rows[count] = wiring.inputs[piece]
                squares, count = without_lowest_bit(squares), count + 1
    return count


@inline_kernel
def _linear_sum(fitter: _Fitter, view: int, phase: float) -> float:
    weights, dense = fitter.model.weights, fitter.reader.dense
    early = late = 0.0
    for index in range(len(dense)):
        early += dense[index] * weights.dense[index, EARLY]
        late += dense[index] * weights.dense[index, LATE]
    for group in range(len(fitter.entries)):
        early += weights.tables[unsigned(fitter.entries[group]), EARLY]
        late += weights.tables[unsigned(fitter.entries[group]), LATE]
    return late + phase * (early - late)


@inline_kernel
def _network_sum(fitter: _Fitter, rows: Ints, phase: float) -> float:
    weights, hidden, total = fitter.model.weights, fitter.hidden, 0.0
    hidden.fill(0)
    for row in rows[: len(rows) if len(hidden) else 0]:
        links = weights.inputs[unsigned(row)]
        for unit in range(len(hidden)):
            hidden[unit] += links[unit]
    for unit in range(len(hidden)):
        output = phase * weights.outputs[EARLY, unit] + (1 - phase) * weights.outputs[LATE, unit]
        total += min(max(hidden[unit], 0.0), 1.0) * output
    return total


@inline_kernel
def _step_linear(fitter: _Fitter, view: int, early: float, late: float) -> None:
    """`early` and `late` are the slopes of the loss by the two phases' sums."""
    model, dense, rate = fitter.model, fitter.reader.dense, fitter.figures[RATE]
    for index in range(len(dense)):
        model.largest[index] = max(model.largest[index], abs(dense[index]))
        own_rate = rate * USUAL_INPUT / model.largest[index]
        _step(
            model.weights.dense[index],
            model.squares.dense[index],
            EARLY,
            early * dense[index],
            own_rate,
        )
        _step(
            model.weights.dense[index],
            model.squares.dense[index],
            LATE,
            late * dense[index],
            own_rate,
        )
    rate = fitter.figures[TABLE_RATE]
    for group in range(len(fitter.entries)):
        entry = unsigned(fitter.entries[group])
        if entry != fitter.reader.wiring.bases[view, group]:
            _step(model.weights.tables[entry], model.squares.tables[entry], EARLY, early, rate)
            _step(model.weights.tables[entry], model.squares.tables[entry], LATE, late, rate)


@inline_kernel
def _step_network(fitter: _Fitter, rows: Ints, early: float, late: float) -> None:
    weights, squares, hidden = fitter.model.weights, fitter.model.squares, fitter.hidden
    rate, slopes = fitter.figures[NETWORK_RATE], fitter.slopes
    for unit in range(len(hidden)):
        slope = early * weights.outputs[EARLY, unit] + late * weights.outputs[LATE, unit]
        slopes[unit], signal = slope * (0 < hidden[unit] < 1), min(max(hidden[unit], 0.0), 1.0)
        _step(weights.outputs[EARLY], squares.outputs[EARLY], unit, early * signal, rate)
        _step(weights.outputs[LATE], squares.outputs[LATE], unit, late * signal, rate)
    for row in rows[: len(rows) if len(hidden) else 0]:
        links, sums = weights.inputs[unsigned(row)], squares.inputs[unsigned(row)]
        for unit in range(len(hidden)):
            _step(links, sums, unit, slopes[unit], rate)


@inline_kernel
def _step(weights: Singles, squares: Singles, index: int, slope: float, rate: float) -> None:
    gradient = np.float32(slope)
    squares[index] += gradient * gradient
    weights[index] -= np.float32(rate) * gradient / np.sqrt(squares[index])
