"""Fitting an evaluation by logistic loss: Adagrad, in a fixed order."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.reading import EARLY, LATE, Reader, add_digits, new_reader, read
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
    lowest_bit,
    unsigned,
    without_lowest_bit,
)
from plybreed.training.self_play.model import USUAL_INPUT, Model, step
from plybreed.training.self_play.network_fitting import (
    BATCH,
    Learner,
    gather_slopes,
    network_sum,
    new_learner,
    step_network,
)

RATE, TABLE_RATE, NETWORK_RATE, LOSS = range(4)  # in `figures`


class _Fitter(NamedTuple):
    reader: Reader
    model: Model
    entries: Ints
    """By group, for the position in hand."""
    network: Learner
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
    reader, figures = new_reader(shape, game), np.array([*rates, 0.0])
    fitter = _Fitter(
        reader, model, reader.wiring.bases[0].copy(), new_learner(reader, model), figures
    )
    bind(_fit_all, fitter)(states, targets)
    return float(figures[LOSS]) / max(len(states), 1)


@kernel
def _fit_all(fitter: _Fitter, states: WordGrid, targets: Singles) -> None:
    network, has_network = fitter.network, fitter.network.slopes.size > 0
    for index in range(len(states)):
        phase, view = read(fitter.reader, states[index]), states[index, MOVER]
        if len(fitter.entries):
            _find_entries(fitter, view)
        logit = _linear_sum(fitter, view, phase)
        logit += network_sum(network, view, phase) if has_network else 0
        softplus = max(logit, 0.0) + math.log1p(math.exp(-abs(logit)))
        fitter.figures[LOSS] += softplus - targets[index] * logit
        error = math.exp(logit - softplus) - targets[index]
        _step_linear(fitter, view, error * phase, error * (1 - phase))
        if has_network:
            gather_slopes(network, error * phase, error * (1 - phase))
            if (len(states) - 1 - index) % BATCH == 0:
                step_network(network, fitter.figures[NETWORK_RATE])


@inline_kernel
def _find_entries(fitter: _Fitter, view: int) -> None:
    reader, entries = fitter.reader, fitter.entries
    copy_words(entries, reader.wiring.bases[view])
    for word in range(len(reader.words)):
        pieces = reader.words[word]
        while pieces:
            digits = reader.wiring.digits[unsigned(64 * word + lowest_bit(pieces))]
            add_digits(entries, digits[view * len(entries) :], 1)
            pieces = without_lowest_bit(pieces)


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
def _step_linear(fitter: _Fitter, view: int, early: float, late: float) -> None:
    """`early` and `late` are the slopes of the loss by the two phases' sums."""
    model, dense, rate = fitter.model, fitter.reader.dense, fitter.figures[RATE]
    for index in range(len(dense)):
        model.largest[index] = max(model.largest[index], abs(dense[index]))
        own_rate = rate * USUAL_INPUT / model.largest[index]
        step(
            model.weights.dense[index],
            model.squares.dense[index],
            EARLY,
            early * dense[index],
            own_rate,
        )
        step(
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
            step(model.weights.tables[entry], model.squares.tables[entry], EARLY, early, rate)
            step(model.weights.tables[entry], model.squares.tables[entry], LATE, late, rate)
