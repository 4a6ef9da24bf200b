"""Fitting an evaluation by logistic loss: Adagrad, in a fixed order.

The NNUE's weights stand still through a mini-batch, so only the other terms need take its
positions one after another. With a second worker, one steps those through a *chunk* of the batch,
while the other runs the NNUE forward on the next chunk and backward on the last. Each reads the
positions for itself, since that is quicker than passing them between cores. The result is the same.
"""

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
    Words,
    available_cores,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    prefetch,
    unsigned,
)
from plybreed.native.crews import Crew
from plybreed.native.lanes import aligned_singles
from plybreed.training.self_play import line_fitting, mlp_fitting, nnue_fitting
from plybreed.training.self_play.model import (
    INITIAL_ACCUMULATOR,
    USUAL_INPUT,
    DivergenceError,
    Model,
)

DENSE, TABLES, NNUE = range(3)  # in `learning_rates`
MAX_LOSS = 10 * math.log(2)  # ten times that of knowing nothing

BATCH, CHUNK = nnue_fitting.BATCH, 32  # positions
SLOTS, ROUNDS = 4 * CHUNK, BATCH // CHUNK + 2  # a round has two tasks


class _Dense(NamedTuple):
    """The dense inputs' weights end to end, so that the processor steps many at once."""

    weights: Singles
    squares: Singles
    gradients: Singles
    rates: Singles


class _Fitter(NamedTuple):
    states: WordGrid
    state_size: int
    targets: Singles
    order: Words
    model: Model
    features: features.Features
    entries: Ints
    """By n-tuple, for the position in hand."""
    dense: _Dense
    mlp: mlp_fitting.MlpFitter
    lines: line_fitting.LineFitter
    nnue: nnue_fitting.NnueFitter
    learning_rates: Floats
    total_loss: Floats


class _Relay(NamedTuple):
    """What two workers need besides. The arrays are by slot."""

    fitter: _Fitter
    nnue_features: features.Features
    phases: Floats
    nnue_logits: Floats
    errors: Floats


def fit(
    model: Model,
    shape: Shape,
    game: Game,
    states: WordGrid,
    targets: Singles,
    learning_rates: tuple[float, float, float],
    order: Words | None = None,
    workers: int = 1,
) -> float:
    """Change `model` by each position in turn. Returns their mean loss before their steps.

    A row of `states` may go on past its state, as a sample does.
    """
    inputs, flat = features.new_features(shape, game), model.weights.dense.reshape(-1)
    is_shared = min(workers, available_cores()) > 1 and shape.nnue_units and not game.is_interpreted
    fitter = _Fitter(
        states,
        game.state_size,
        targets,
        np.arange(len(states)) if order is None else order,
        model,
        inputs,
        inputs.indexing.bases[0].copy(),
        _Dense(flat, model.squares.dense.reshape(-1), np.zeros_like(flat), np.zeros_like(flat)),
        mlp_fitting.new_fitter(model),
        line_fitting.new_fitter(model, game, *learning_rates[TABLES:]),
        nnue_fitting.new_fitter(inputs, model, SLOTS if is_shared else 1),
        np.array(learning_rates, float),
        np.zeros(1),
    )
    if is_shared:
        by_slot = (aligned_singles(2 * SLOTS).view(float) for _ in range(3))
        relay = _Relay(fitter, features.new_features(shape, game, counting=False), *by_slot)
        perform = bind(_perform, relay)
        Crew(lambda: perform, workers, [2]).finish(2 * ROUNDS * math.ceil(len(states) / BATCH))
    else:
        bind(_fit_all, fitter)()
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
def _fit_all(fitter: _Fitter) -> None:
    inputs, nnue, has_nnue = fitter.features, fitter.nnue, len(fitter.nnue.scratch) > 0
    for index in range(len(fitter.order)):
        mover, phase, active = _read(fitter, inputs, index)
        logit = nnue_fitting.forward(nnue, 0, inputs, active, mover, phase) if has_nnue else 0.0
        error = _step(fitter, index, active, mover, phase, logit)
        if has_nnue:
            _pass_back(fitter, index, 0, error, phase)


@kernel
def _perform(relay: _Relay, task: int) -> None:
    """Batches are counted from the last position, so the first may be short."""
    fitter, inputs = relay.fitter, relay.nnue_features
    batch, chunk = divmod(task // 2, ROUNDS)
    start = batch * BATCH - -len(fitter.order) % BATCH
    if task % 2:
        for index in _positions_of(start, chunk - 1):
            mover, phase, active = _read(fitter, fitter.features, index)
            logit = relay.nnue_logits[index % SLOTS]
            relay.errors[index % SLOTS] = _step(fitter, index, active, mover, phase, logit)
        return
    for index in _positions_of(start, chunk):
        slot = index % SLOTS
        mover, phase, active = _read(fitter, inputs, index)
        logit = nnue_fitting.forward(fitter.nnue, slot, inputs, active, mover, phase)
        relay.phases[slot], relay.nnue_logits[slot] = phase, logit
    for index in _positions_of(start, chunk - 2):
        slot = index % SLOTS
        _pass_back(fitter, index, slot, relay.errors[slot], relay.phases[slot])


@inline_kernel
def _positions_of(start: int, chunk: int) -> range:
    """Of the batch with that start. A chunk outside it has none."""
    first = start + chunk * CHUNK
    return range(max(first, start, 0), min(first + CHUNK, start + BATCH))


@inline_kernel
def _read(fitter: _Fitter, inputs: features.Features, index: int) -> tuple[int, float, Active]:
    """The position's mover, phase and sparse inputs."""
    prefetch(fitter.states[fitter.order[min(index + 1, len(fitter.order) - 1)]])
    state = fitter.states[fitter.order[index], : fitter.state_size]
    phase = features.extract(inputs, state)
    return state[MOVER], phase, features.active_inputs(inputs, state)


@inline_kernel
def _step(
    fitter: _Fitter, index: int, active: Active, mover: int, phase: float, nnue_logit: float
) -> float:
    """For all terms but the NNUE, and the position that was last read. Returns its error."""
    dense, entries, sample = (
        fitter.features.dense,
        fitter.entries,
        fitter.states[fitter.order[index]],
    )
    target, positions_left = fitter.targets[fitter.order[index]], len(fitter.order) - 1 - index
    copy_words(entries, fitter.features.indexing.bases[mover])
    for piece in active.pieces[: len(active.pieces) if len(entries) else 0]:
        digits = fitter.features.indexing.digits[unsigned(piece)]
        features.add_digits(entries, digits[mover * len(entries) :], 1)
    logit = _linear_forward(fitter, dense, entries, phase)
    logit += _ramps_forward(fitter, active, mover, phase)
    logit += nnue_logit
    logit += _mlp_forward(fitter, dense, phase)
    fitter.lines.forward(sample)
    logit += fitter.lines.value[0]
    softplus = max(logit, 0.0) + math.log1p(math.exp(-abs(logit)))
    fitter.total_loss[0] += softplus - target * logit
    error = math.exp(logit - softplus) - target
    _step_dense(fitter, dense, error * phase, error * (1 - phase))
    _step_tables(fitter, entries, mover, error * phase, error * (1 - phase))
    _step_ramps(fitter, active, mover, error * phase, error * (1 - phase))
    _step_mlp(fitter, error * phase, error * (1 - phase), positions_left)
    fitter.lines.error[0] = error
    fitter.lines.backward(sample, positions_left)
    return error


@inline_kernel
def _pass_back(fitter: _Fitter, index: int, slot: int, error: float, phase: float) -> None:
    nnue_fitting.backward(fitter.nnue, slot, error * phase, error * (1 - phase))
    if (len(fitter.order) - 1 - index) % BATCH == 0:
        nnue_fitting.step(fitter.nnue, fitter.learning_rates[NNUE])


@inline_kernel
def _linear_forward(fitter: _Fitter, dense: Floats, entries: Ints, phase: float) -> float:
    weights, opening, endgame = fitter.model.weights, 0.0, 0.0
    for index in range(len(dense)):
        opening += dense[index] * weights.dense[index, OPENING]
        endgame += dense[index] * weights.dense[index, ENDGAME]
    for ntuple in range(len(entries)):
        opening += weights.tables[unsigned(entries[ntuple]), OPENING]
        endgame += weights.tables[unsigned(entries[ntuple]), ENDGAME]
    return endgame + phase * (opening - endgame)


@inline_kernel
def _step_dense(fitter: _Fitter, dense: Floats, opening: float, endgame: float) -> None:
    """`opening` and `endgame` are the gradients of the two phases' sums."""
    largest, rate = fitter.model.largest, fitter.learning_rates[DENSE]
    weights, squares = fitter.dense.weights, fitter.dense.squares
    gradients, rates = fitter.dense.gradients, fitter.dense.rates
    for index in range(len(dense)):
        largest[index] = max(largest[index], abs(dense[index]))
        first, second = unsigned(2 * index + OPENING), unsigned(2 * index + ENDGAME)
        rates[first] = rates[second] = rate * USUAL_INPUT / largest[index]
        gradients[first], gradients[second] = opening * dense[index], endgame * dense[index]
    for index in range(len(weights)):
        adagrad(weights, squares, index, gradients[index], rates[index])


@inline_kernel
def _step_tables(
    fitter: _Fitter, entries: Ints, mover: int, opening: float, endgame: float
) -> None:
    """The empty n-tuples are first left out, with no branch to be mispredicted."""
    model, rate, count = fitter.model, fitter.learning_rates[TABLES], 0
    empty = fitter.features.indexing.bases[mover]
    for ntuple in range(len(entries)):
        is_used, entries[unsigned(count)] = entries[ntuple] != empty[ntuple], entries[ntuple]
        count += is_used
    for index in range(count):
        entry = unsigned(entries[index])
        weights, squares = model.weights.tables[entry], model.squares.tables[entry]
        adagrad(weights, squares, OPENING, opening, rate)
        adagrad(weights, squares, ENDGAME, endgame, rate)


@inline_kernel
def _mlp_forward(fitter: _Fitter, dense: Floats, phase: float) -> float:
    if not fitter.model.weights.mlp_inputs.size:
        return 0.0
    opening, endgame = mlp.outputs(fitter.mlp.mlp, dense)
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
