"""Fitting an evaluation by logistic loss: Adagrad, in a fixed order.

The NNUE's weights stand still through a mini-batch, so only the other terms need take its
positions one after another. A crew works on three *chunks* of a batch at once: it reads one and
runs the NNUE on it, steps the other terms through the one before, and takes the errors of the one
before that back through the NNUE. The result is the same for any number of workers.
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
    Grid,
    Ints,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    prefetch,
    unsigned,
)
from plybreed.native.crews import Crew, Perform
from plybreed.training.self_play import mlp_fitting, nnue_fitting
from plybreed.training.self_play.model import (
    INITIAL_ACCUMULATOR,
    USUAL_INPUT,
    DivergenceError,
    Model,
)

DENSE, TABLES, NNUE = range(3)  # in `learning_rates`
MAX_LOSS = 10 * math.log(2)  # ten times that of knowing nothing

BATCH, CHUNK = nnue_fitting.BATCH, 32  # positions
SLOTS, READINGS, STEPS = 4 * CHUNK, 4, 4  # the last two: tasks for a chunk, and for a batch
WIDTH, ROUNDS = READINGS + 2, BATCH // CHUNK + 2
STAGES = (*[WIDTH] * ROUNDS, STEPS)  # of a batch

FloatGrid = np.ndarray[tuple[int, int], np.dtype[np.float64]]


class _Slots(NamedTuple):
    """What has been worked out for each position that is under way."""

    movers: Words
    targets: Singles
    phases: Floats
    nnue_logits: Floats
    errors: Floats
    dense: FloatGrid
    entries: Grid
    """By n-tuple."""
    ramp_counts: Words
    ramps: Grid
    heights: SingleGrid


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
    slots: _Slots
    mlp: mlp_fitting.MlpFitter
    dense: _Dense
    used_entries: Ints
    learning_rates: Floats
    total_loss: Floats
    features: features.Features
    nnue: nnue_fitting.NnueFitter
    """Each thread has its own of these two."""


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

    A row of `states` may go on past its state.
    """
    inputs, flat = features.new_features(shape, game), model.weights.dense.reshape(-1)
    fitter = _Fitter(
        states,
        game.state_size,
        targets,
        np.arange(len(states)) if order is None else order,
        model,
        _new_slots(inputs),
        mlp_fitting.new_fitter(model),
        _Dense(flat, model.squares.dense.reshape(-1), np.zeros_like(flat), np.zeros_like(flat)),
        inputs.indexing.bases[0].copy(),
        np.array(learning_rates, float),
        np.zeros(1),
        inputs,
        nnue_fitting.new_fitter(inputs, model, SLOTS),
    )

    def new_perform() -> Perform:
        own = features.new_features(shape, game)
        return bind(_perform, fitter._replace(features=own, nnue=fitter.nnue.for_thread()))

    crew = Crew(new_perform, 1 if game.is_interpreted else workers, STAGES)
    crew.finish(math.ceil(len(states) / BATCH) * sum(STAGES))
    return float(fitter.total_loss[0]) / max(len(states), 1)


def _new_slots(inputs: features.Features) -> _Slots:
    like = inputs.dense, inputs.indexing.bases[0], inputs.raised, inputs.heights
    dense, entries, ramps, heights = (np.zeros((SLOTS, len(it)), it.dtype) for it in like)
    movers, counts = np.zeros((2, SLOTS), np.int64)
    numbers = np.zeros(SLOTS, np.float32), *np.zeros((3, SLOTS))
    return _Slots._make((movers, *numbers, dense, entries, counts, ramps, heights))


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
def _perform(fitter: _Fitter, task: int) -> None:
    """Batches are counted from the last position, so the first may be short."""
    count, has_nnue = len(fitter.order), len(fitter.nnue.scratch) > 0
    batch, place = divmod(task, WIDTH * ROUNDS + STEPS)
    chunk, role = divmod(place, WIDTH)
    start = batch * BATCH - -count % BATCH
    low, high, first = max(start, 0), start + BATCH, start + chunk * CHUNK
    if chunk == ROUNDS:
        if has_nnue:
            nnue_fitting.step(fitter.nnue, fitter.learning_rates[NNUE], role, STEPS)
    elif role == 0:
        for index in range(max(first - 2 * CHUNK, low), (first - CHUNK) * has_nnue):
            _pass_back(fitter, index % SLOTS)
    elif role <= READINGS:
        end = first + role * CHUNK // READINGS
        for index in range(max(end - CHUNK // READINGS, low), min(end, high)):
            _read(fitter, index)
    else:
        for index in range(max(first - CHUNK, low), min(first, high)):
            _step(fitter, index % SLOTS, count - 1 - index)


@inline_kernel
def _read(fitter: _Fitter, index: int) -> None:
    """All that does not depend on the steps of this batch."""
    inputs, slots, slot, row = fitter.features, fitter.slots, index % SLOTS, fitter.order[index]
    prefetch(fitter.states[fitter.order[min(index + 1, len(fitter.order) - 1)]])
    state, entries = fitter.states[row, : fitter.state_size], slots.entries[slot]
    phase, mover = features.extract(inputs, state), state[MOVER]
    active = features.active_inputs(inputs, state)
    slots.movers[slot], slots.targets[slot], slots.phases[slot] = mover, fitter.targets[row], phase
    slots.ramp_counts[slot] = len(active.ramps)
    copy_words(slots.dense[slot], inputs.dense)
    copy_words(slots.ramps[slot], active.ramps)
    copy_words(slots.heights[slot], active.heights)
    copy_words(entries, inputs.indexing.bases[mover])
    for piece in active.pieces[: len(active.pieces) if len(entries) else 0]:
        digits = inputs.indexing.digits[unsigned(piece)]
        features.add_digits(entries, digits[mover * len(entries) :], 1)
    if len(fitter.nnue.scratch):
        logit = nnue_fitting.forward(fitter.nnue, slot, inputs, active, mover, phase)
        slots.nnue_logits[slot] = logit


@inline_kernel
def _step(fitter: _Fitter, slot: int, positions_left: int) -> None:
    slots = fitter.slots
    mover, phase, target = slots.movers[slot], slots.phases[slot], slots.targets[slot]
    dense, entries, count = slots.dense[slot], slots.entries[slot], slots.ramp_counts[slot]
    active = Active(entries[:0], slots.ramps[slot, :count], slots.heights[slot, :count])
    logit = _linear_forward(fitter, dense, entries, phase)
    logit += _ramps_forward(fitter, active, mover, phase)
    logit += slots.nnue_logits[slot]
    logit += _mlp_forward(fitter, dense, phase)
    softplus = max(logit, 0.0) + math.log1p(math.exp(-abs(logit)))
    fitter.total_loss[0] += softplus - target * logit
    slots.errors[slot] = error = math.exp(logit - softplus) - target
    _step_dense(fitter, dense, error * phase, error * (1 - phase))
    _step_tables(fitter, entries, mover, error * phase, error * (1 - phase))
    _step_ramps(fitter, active, mover, error * phase, error * (1 - phase))
    _step_mlp(fitter, error * phase, error * (1 - phase), positions_left)


@inline_kernel
def _pass_back(fitter: _Fitter, slot: int) -> None:
    error, phase = fitter.slots.errors[slot], fitter.slots.phases[slot]
    nnue_fitting.backward(fitter.nnue, slot, error * phase, error * (1 - phase))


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
    model, rate, used, count = fitter.model, fitter.learning_rates[TABLES], fitter.used_entries, 0
    empty = fitter.features.indexing.bases[mover]
    for ntuple in range(len(entries)):
        used[unsigned(count)] = entries[ntuple]
        count += entries[ntuple] != empty[ntuple]
    for index in range(count):
        entry = unsigned(used[index])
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
