"""Fitting an evaluation by logistic loss: Adagrad, in a fixed order."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.layers import adagrad
from plybreed.brains.learned import features, mlp
from plybreed.brains.learned.features import ENDGAME, OPENING, Active
from plybreed.brains.learned.ramps import row_of
from plybreed.brains.learned.shape import Shape
from plybreed.games.game import Game
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Ints,
    Singles,
    WordGrid,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    unsigned,
)
from plybreed.training.self_play import mlp_fitting, nnue_fitting
from plybreed.training.self_play.model import (
    INITIAL_ACCUMULATOR,
    USUAL_INPUT,
    DivergenceError,
    Model,
)

DENSE, TABLES, NNUE = range(3)  # in `learning_rates`
MAX_LOSS = 10 * math.log(2)  # ten times that of knowing nothing


class _Fitter(NamedTuple):
    features: features.Features
    model: Model
    entries: Ints
    """By n-tuple, for the position in hand."""
    nnue: nnue_fitting.NnueFitter
    mlp: mlp_fitting.MlpFitter
    learning_rates: Floats
    total_loss: Floats


def fit(
    model: Model,
    shape: Shape,
    game: Game,
    states: WordGrid,
    targets: Singles,
    learning_rates: tuple[float, float, float],
) -> float:
    """Change `model` by each position in turn. Returns their mean loss before their steps."""
    inputs, rates = features.new_features(shape, game), np.array(learning_rates, float)
    networks = nnue_fitting.new_fitter(inputs, model), mlp_fitting.new_fitter(model)
    fitter = _Fitter(inputs, model, inputs.indexing.bases[0].copy(), *networks, rates, np.zeros(1))
    bind(_fit_all, fitter)(states, targets)
    return float(fitter.total_loss[0]) / max(len(states), 1)


def check_loss(loss: float) -> float:
    if not loss <= MAX_LOSS:
        raise DivergenceError(f"its loss is {loss:.3g}, where guessing has 0.69")
    return loss


def warm_start(
    model: Model, shape: Shape, game: Game, states: WordGrid, targets: Singles, positions: int
) -> None:
    """Set Adagrad's accumulators as if so many positions like these had been fitted.

    Its first steps are otherwise large enough to wreck what the weights already know.
    """
    fit(model, shape, game, states, targets, (0, 0, 0))
    for squares in model.squares:
        squares += (squares - INITIAL_ACCUMULATOR) * (positions / max(len(states), 1) - 1)


@kernel
def _fit_all(fitter: _Fitter, states: WordGrid, targets: Singles) -> None:
    inputs, nnue, has_nnue = fitter.features, fitter.nnue, fitter.nnue.sums.size > 0
    for index in range(len(states)):
        phase, mover = features.extract(inputs, states[index]), states[index, MOVER]
        active = features.active_inputs(inputs, states[index])
        logit = _linear_forward(fitter, active.pieces, mover, phase)
        logit += _ramps_forward(fitter, active, mover, phase)
        logit += nnue_fitting.forward(nnue, inputs, active, mover, phase) if has_nnue else 0
        logit += _mlp_forward(fitter, phase)
        softplus = max(logit, 0.0) + math.log1p(math.exp(-abs(logit)))
        fitter.total_loss[0] += softplus - targets[index] * logit
        error = math.exp(logit - softplus) - targets[index]
        _step_linear(fitter, mover, error * phase, error * (1 - phase))
        _step_ramps(fitter, active, mover, error * phase, error * (1 - phase))
        _step_mlp(fitter, error * phase, error * (1 - phase), len(states) - 1 - index)
        if has_nnue:
            nnue_fitting.backward(nnue, active, error * phase, error * (1 - phase))
            if (len(states) - 1 - index) % nnue_fitting.BATCH == 0:
                nnue_fitting.step(nnue, fitter.learning_rates[NNUE])


@inline_kernel
def _linear_forward(fitter: _Fitter, pieces: Ints, mover: int, phase: float) -> float:
    weights, dense, entries = fitter.model.weights, fitter.features.dense, fitter.entries
    copy_words(entries, fitter.features.indexing.bases[mover])
    for index in range(len(pieces) if len(entries) else 0):
        digits = fitter.features.indexing.digits[unsigned(pieces[index])]
        features.add_digits(entries, digits[mover * len(entries) :], 1)
    opening = endgame = 0.0
    for index in range(len(dense)):
        opening += dense[index] * weights.dense[index, OPENING]
        endgame += dense[index] * weights.dense[index, ENDGAME]
    for ntuple in range(len(entries)):
        opening += weights.tables[unsigned(entries[ntuple]), OPENING]
        endgame += weights.tables[unsigned(entries[ntuple]), ENDGAME]
    return endgame + phase * (opening - endgame)


@inline_kernel
def _step_linear(fitter: _Fitter, mover: int, opening: float, endgame: float) -> None:
    """`opening` and `endgame` are the gradients of the two phases' sums."""
    model, dense, rate = fitter.model, fitter.features.dense, fitter.learning_rates[DENSE]
    for index in range(len(dense)):
        model.largest[index] = max(model.largest[index], abs(dense[index]))
        weights, squares = model.weights.dense[index], model.squares.dense[index]
        own_rate = rate * USUAL_INPUT / model.largest[index]
        adagrad(weights, squares, OPENING, opening * dense[index], own_rate)
        adagrad(weights, squares, ENDGAME, endgame * dense[index], own_rate)
    rate = fitter.learning_rates[TABLES]
    for ntuple in range(len(fitter.entries)):
        entry = unsigned(fitter.entries[ntuple])
        if entry != fitter.features.indexing.bases[mover, ntuple]:
            weights, squares = model.weights.tables[entry], model.squares.tables[entry]
            adagrad(weights, squares, OPENING, opening, rate)
            adagrad(weights, squares, ENDGAME, endgame, rate)


@inline_kernel
def _mlp_forward(fitter: _Fitter, phase: float) -> float:
    if not fitter.model.weights.mlp_inputs.size:
        return 0.0
    opening, endgame = mlp.outputs(fitter.mlp.mlp, fitter.features.dense)
    return endgame + phase * (opening - endgame)


@inline_kernel
def _step_mlp(fitter: _Fitter, opening: float, endgame: float, positions_left: int) -> None:
    if fitter.model.weights.mlp_inputs.size:
        mlp_fitting.backward(fitter.mlp, opening, endgame)
        if positions_left % mlp_fitting.BATCH == 0:
            mlp_fitting.step(fitter.mlp, fitter.learning_rates[NNUE])


@inline_kernel
def _ramps_forward(fitter: _Fitter, active: Active, mover: int, phase: float) -> float:
    tables, opening, endgame = fitter.model.weights.tables, 0.0, 0.0
    for index in range(len(active.ramps)):
        row = row_of(fitter.features.ramps, len(tables), mover, active.ramps[index])
        opening += active.heights[index] * tables[row, OPENING]
        endgame += active.heights[index] * tables[row, ENDGAME]
    return endgame + phase * (opening - endgame)


@inline_kernel
def _step_ramps(
    fitter: _Fitter, active: Active, mover: int, opening: float, endgame: float
) -> None:
    model, rate = fitter.model, fitter.learning_rates[TABLES]
    for index in range(len(active.ramps)):
        row = row_of(fitter.features.ramps, len(model.weights.tables), mover, active.ramps[index])
        weights, squares = model.weights.tables[row], model.squares.tables[row]
        adagrad(weights, squares, OPENING, opening * active.heights[index], rate)
        adagrad(weights, squares, ENDGAME, endgame * active.heights[index], rate)
