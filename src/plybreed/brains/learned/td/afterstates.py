"""A `td` brain in play. It values an *afterstate*: what a move leaves, before any dice.

Choosing then takes one evaluation for each move. What it has learned is the points that each side
has still to get. The viewer is the side that moves next, or with hidden information, the side that
has just moved.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.chances import score_of
from plybreed.brains.learned.td import network, ntuples
from plybreed.brains.learned.td.network import Network
from plybreed.brains.learned.td.ntuples import NTuples
from plybreed.brains.learned.td.reading import Reader, read
from plybreed.brains.seats import MAX_VALUE, UNIT, Evaluator, Seat
from plybreed.games.game import Game
from plybreed.games.observations import determinize
from plybreed.games.returns import fill_returns, team_return
from plybreed.games.rules import CHANCE, DRAW, MOVER, Rules
from plybreed.native import (
    Floats,
    Ints,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    mix,
    random_below,
    unsigned,
)
from plybreed.native.lanes import aligned_singles

SAMPLES = 16  # determinizations that a choice averages, where what a move shows depends on them
LONGEST_ROLL = 200  # rolls in a row, past which the first side is the viewer
MARGIN = 0.01  # of the range of returns
SUREST = 0.999
OVER = -1  # in place of a viewer
STATE, PROBE, GUESS = range(3)  # of `Valuer.states`


class Valuer(NamedTuple):
    rules: Rules
    is_duel: bool
    hides_information: bool
    looks_ahead: bool
    """Whether a state in which a side is to move may be no afterstate that it has learned."""
    reader: Reader
    network: Network
    ntuples: NTuples
    bounds: Singles
    """The lowest and highest returns that training has seen."""
    sums: SingleGrid
    seen: WordGrid
    is_summed: Words
    """By viewer: the hidden layer's sums, the numbers that they stand for, and whether they do."""
    numbers: Words
    states: WordGrid
    moves: WordGrid
    """Those of the position in hand, and those after one of them."""
    returns: Floats
    best_returns: Floats
    scores: Floats
    searcher: Words
    work: Words


def new_valuer(
    game: Game, reader: Reader, parts: tuple[Network, NTuples], bounds: Singles, width: int
) -> Valuer:
    sides, units = game.players, len(parts[0].activations)
    return Valuer(
        game.rules,
        game.is_duel,
        game.hides_information,
        game.has_chance or game.hides_information,
        reader,
        *parts,
        bounds,
        sums=aligned_singles(sides * units).reshape(sides, units),
        seen=np.zeros((sides, width), np.int64),
        is_summed=np.zeros(sides, np.int64),
        numbers=np.zeros(width, np.int64),
        states=np.zeros((3, game.state_size), np.int64),
        moves=np.zeros((2, game.max_moves), np.int64),
        returns=np.zeros(sides),
        best_returns=np.zeros(sides),
        scores=np.zeros(game.max_moves),
        searcher=np.zeros(1, np.int64),
        work=np.zeros(1, np.int64),
    )


def as_evaluator(valuer: Valuer) -> Evaluator:
    begin, focus, evaluate = bind_all(valuer, _begin, _focus, _evaluate)
    return Evaluator(begin, focus, evaluate, valuer.returns)


def as_seat(valuer: Valuer) -> Seat:
    begin, choose = bind_all(valuer, _begin, _choose)
    return Seat(begin, choose, valuer.scores, valuer.work)


@kernel
def _begin(valuer: Valuer, parameters: Ints) -> None:
    valuer.is_summed.fill(0)


@kernel
def _focus(valuer: Valuer, state: Words) -> None:
    """The sums start afresh, so that no rounding of an earlier search shows in them."""
    valuer.is_summed.fill(0)
    valuer.searcher[0] = max(state[MOVER], 0)


@kernel
def _evaluate(valuer: Valuer, state: Words) -> int:
    mover, rules = state[MOVER], valuer.rules
    if mover != CHANCE and valuer.looks_ahead:
        _look_ahead(valuer, state)
    else:
        viewer = valuer.searcher[0]
        if not valuer.hides_information and len(valuer.returns) > 1:
            if mover == CHANCE:
                rules.legal_moves(state, valuer.moves[1])
            viewer = _next_side(valuer, state)
        _read_position(valuer, state, viewer)
        _add_points_to_come(valuer, viewer)
    worth = _worth(valuer, max(mover, 0))
    if valuer.is_duel and not rules.stakes.has_scores:
        return score_of((1 + worth) / 2, SUREST)
    return round(min(max(UNIT * worth, -MAX_VALUE), MAX_VALUE))


@inline_kernel
def _look_ahead(valuer: Valuer, state: Words) -> None:
    """Leave the returns of the mover's best move."""
    best = -np.inf
    for index in range(valuer.rules.legal_moves(state, valuer.moves[0])):
        worth = _judge_move(valuer, state, valuer.moves[0, index])
        if worth > best:
            best = worth
            copy_words(valuer.best_returns, valuer.returns)
    copy_words(valuer.returns, valuer.best_returns)


@kernel
def _choose(valuer: Valuer, state: Words, history: Words, moves: Words, seed: int) -> int:
    scores = valuer.scores
    valuer.is_summed.fill(0)
    for index in range(len(moves)):
        scores[index] = _judge_move(valuer, state, moves[index])
    if valuer.hides_information and len(moves) > 1:
        _average_over_guesses(valuer, state, moves, seed)
    valuer.work[0] += len(moves)
    best, ties = 0, 1
    for index in range(1, len(moves)):
        if scores[index] > scores[best]:
            best, ties = index, 1
        elif scores[index] == scores[best]:
            ties += 1
            best = best if random_below(mix(seed, index), ties) else index
    return best


@inline_kernel
def _average_over_guesses(valuer: Valuer, state: Words, moves: Words, seed: int) -> None:
    """If a second guess changes no score, then the moves show nothing, and that is enough."""
    guess, scores = valuer.states[GUESS], valuer.scores
    for sample in range(1, SAMPLES):
        copy_words(guess, state)
        determinize(valuer.reader.observer, guess, mix(~seed, sample))
        valuer.is_summed.fill(0)
        differs = sample > 1
        for index in range(len(moves)):
            change = _judge_move(valuer, guess, moves[index]) - scores[index]
            scores[index] += change / (sample + 1)
            differs |= change != 0
        if not differs:
            return


@kernel
def _judge_move(valuer: Valuer, state: Words, move: int) -> float:
    """Its worth to the mover. It leaves each side's return."""
    viewer = read_afterstate(valuer, state, move)
    if viewer != OVER:
        _add_points_to_come(valuer, viewer)
    return _worth(valuer, state[MOVER])


@kernel
def read_afterstate(valuer: Valuer, state: Words, move: int) -> int:
    """Leave its `numbers`, and in `returns` the points so far. Returns its viewer, or OVER."""
    rules, after = valuer.rules, valuer.states[STATE]
    copy_words(after, state)
    rules.play(after, move)
    count = rules.legal_moves(after, valuer.moves[1])
    if count == 0 or rules.is_drawn(after):
        fill_returns(rules.stakes, after, DRAW if count else rules.result(after), valuer.returns)
        return OVER
    viewer = state[MOVER]
    if not valuer.hides_information and len(valuer.returns) > 1:
        viewer = _next_side(valuer, after)
    _read_position(valuer, after, viewer)
    return viewer


@inline_kernel
def _next_side(valuer: Valuer, state: Words) -> int:
    """After the first outcome of any dice. The outcomes are listed already."""
    if state[MOVER] != CHANCE:
        return state[MOVER]
    probe, outcomes = valuer.states[PROBE], valuer.moves[1]
    copy_words(probe, state)
    for _ in range(LONGEST_ROLL):
        valuer.rules.play(probe, outcomes[0])
        if probe[MOVER] != CHANCE or valuer.rules.legal_moves(probe, outcomes) == 0:
            break
    return max(probe[MOVER], 0)


@inline_kernel
def _read_position(valuer: Valuer, state: Words, viewer: int) -> None:
    read(valuer.reader, state, viewer, valuer.numbers)
    if valuer.rules.stakes.has_scores:
        valuer.rules.stakes.scores(state, valuer.returns)
    else:
        valuer.returns.fill(0)


@kernel
def _add_points_to_come(valuer: Valuer, viewer: int) -> None:
    returns = valuer.returns
    if valuer.ntuples.used:
        ntuples.find_entries(valuer.ntuples, valuer.numbers)
        ntuples.add_values(valuer.ntuples, viewer, returns)
    if len(valuer.network.activations):
        own, sums, seen = (
            valuer.network,
            valuer.sums[unsigned(viewer)],
            valuer.seen[unsigned(viewer)],
        )
        if not valuer.is_summed[viewer]:
            valuer.is_summed[viewer] = 1
            copy_words(sums, own.inputs[len(own.ramps) + viewer])
            copy_words(seen, own.usual)
        network.update(own, sums, seen, valuer.numbers)
        network.add_outputs(own, sums, viewer, returns)
    for side in range(len(returns)):
        returns[side] = _kept_within(
            returns[side], float(valuer.bounds[0]), float(valuer.bounds[1])
        )


@inline_kernel
def _kept_within(value: float, low: float, high: float) -> float:
    """So that no estimate outbids a win. Estimates keep their order."""
    margin = MARGIN * (high - low)
    if margin > 0 and value > high - margin:
        return high - margin * margin / (value - high + 2 * margin)
    if margin > 0 and value < low + margin:
        return low + margin * margin / (low - value + 2 * margin)
    return value


@inline_kernel
def _worth(valuer: Valuer, side: int) -> float:
    if valuer.is_duel:
        return (valuer.returns[side] - valuer.returns[1 - side]) / 2
    return team_return(valuer.rules.stakes.teams, valuer.returns, side)
