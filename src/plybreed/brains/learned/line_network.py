"""The line network in play. It gives a position's value, and the order in which to search moves.

From each side's perspective an empty square has LANES *units*: the sum of its four lines' rows,
less a threshold, through a ReLU. So a unit can tell where threats cross. The units of all squares
are *pooled*, and a hidden layer over those gives the value. It also gives the *query*, which weighs
a square's own units for the logit of a move there. Rapfi's first network had much this form.

A stone changes only the squares that see it, and their old sums are kept for taking it back. The
rows are multiples of a power of two, so the sums are exact, in whatever order the stones came.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.brains import layers
from plybreed.brains.learned.lines import AXES, DIGIT_SHIFT, PLACE_MASK, Lines, lines_of
from plybreed.brains.seats import MAX_VALUE, UNIT, Evaluator
from plybreed.games.game import Game
from plybreed.games.move_patterns import LOGIT
from plybreed.games.pieces import ListPieces
from plybreed.games.rules import MOVER
from plybreed.games.tactics import UNSCORED, Tactics
from plybreed.native import (
    Ints,
    ShortGrid,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    bind,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    unsigned,
)
from plybreed.native.lanes import (
    LANES,
    Lanes,
    aligned_singles,
    every_lane,
    load_lanes,
    multiply_add,
    store_lanes,
    sum_lanes,
)

UNITS, HIDDEN = 2 * LANES, 32  # the first are those of both perspectives
ROW_ONE = 1 << 10  # a stored row is in parts of this
THRESHOLD, POOLING = 1 / 8, 1 / 16
LARGEST_LOGIT = 1000.0  # so that no ordering score reaches those that a search gives a meaning
NO_ROWS = np.zeros((0, 0), np.int16)


class Head(NamedTuple):
    """The layers over the pooled units. The first and third are by input, and then the biases."""

    hidden_weights: SingleGrid
    value_weights: SingleGrid
    query_weights: SingleGrid
    pooled: Singles
    """The mover's perspective comes first, here and in the query."""
    hidden: Singles
    query: Singles


class LineNetwork(NamedTuple):
    lines: Lines
    table: Singles
    """The rows, end to end."""
    head: Head
    list_pieces: ListPieces
    sets: WordGrid
    seen: WordGrid
    """The stones that have been added."""
    stone_count: Words
    """One word. The next three are by such a number."""
    stones: Words
    """Twice the square of the next one that was added, plus its side."""
    last_changes: Words
    pools: Singles
    """UNITS for each, with the first side's perspective first."""
    codes: Ints
    """By place."""
    is_empty: Ints
    latest: Ints
    """These two are by square. The second is the change that has its sums."""
    touches: Ints
    earlier: Ints
    sums: Singles
    """These three are by change, of which a stone makes one for each empty square that sees it.
    Change 0 has the sums of an empty board."""


class _Valuer(NamedTuple):
    network: LineNetwork
    other_parts: Callable[[Words], int]


class _Orderer(NamedTuple):
    network: LineNetwork
    candidates: Callable[[Words, Words, Words, int], int]


def new_head(hidden: SingleGrid, value: SingleGrid, query: SingleGrid) -> Head:
    return Head._make((hidden, value, query, *map(aligned_singles, (UNITS, HIDDEN, UNITS))))


def new_line_network(game: Game, rows: ShortGrid, head: Head) -> LineNetwork:
    lines, table = lines_of(game), aligned_singles(rows.size)
    squares, changes = len(lines.touches), 2 + lines.touches.size
    table[:], sums = rows.ravel() / np.float32(ROW_ONE), aligned_singles(changes * UNITS)
    sums[:UNITS] = -THRESHOLD
    return LineNetwork(
        lines,
        table,
        head,
        game.pieces.lister(),
        sets=game.pieces.new_sets(),
        seen=game.pieces.new_sets(),
        stone_count=np.zeros(1, np.int64),
        stones=np.zeros(squares, np.int64),
        last_changes=np.zeros(squares + 1, np.int64),
        pools=aligned_singles((squares + 1) * UNITS),
        codes=lines.bare.copy(),
        is_empty=np.ones(squares, np.int32),
        latest=np.zeros(squares, np.int32),
        touches=np.zeros(changes, np.int32),
        earlier=np.zeros(changes, np.int32),
        sums=sums,
    )


def adding_value(evaluator: Evaluator, network: LineNetwork) -> Evaluator:
    return evaluator._replace(evaluate=bind(_evaluate, _Valuer(network, evaluator.evaluate)))


def ordering_moves(tactics: Tactics, network: LineNetwork) -> Tactics:
    return tactics._replace(candidates=bind(_candidates, _Orderer(network, tactics.candidates)))


@inline_kernel
def value_of(head: Head) -> float:
    """From `pooled`. It leaves the hidden layer for `ask`."""
    layers.two_lane_layer(head.hidden_weights, head.pooled, head.hidden)
    layers.activate(layers.RELU, head.hidden, head.hidden)
    return layers.dense_forward(head.value_weights[0], head.hidden)


@inline_kernel
def ask(head: Head) -> None:
    layers.two_lane_layer(head.query_weights, head.hidden, head.query)


@inline_kernel
def rectified(sums: Lanes) -> Lanes:
    return layers.activate_lanes(layers.RELU, sums)


@kernel
def _evaluate(valuer: _Valuer, state: Words) -> int:
    value = valuer.other_parts(state) + UNIT * float(_look_at(valuer.network, state))
    return round(min(max(value, -MAX_VALUE), MAX_VALUE))


@kernel
def _candidates(orderer: _Orderer, state: Words, moves: Words, scores: Words, flags: int) -> int:
    """The best score is 0, so that the others say how far behind it they are."""
    network, count = orderer.network, orderer.candidates(state, moves, scores, flags | UNSCORED)
    if count < 2:
        scores[0] = 0
        return count
    _look_at(network, state)
    ask(network.head)
    first = load_lanes(network.head.query, state[MOVER] * LANES)
    second, best = load_lanes(network.head.query, (1 - state[MOVER]) * LANES), -(1 << 30)
    for index in range(count):
        at = network.latest[unsigned(moves[index])] * UNITS
        terms = rectified(load_lanes(network.sums, at)) * first
        terms = multiply_add(rectified(load_lanes(network.sums, at + LANES)), second, terms)
        scores[index] = int(LOGIT * min(max(sum_lanes(terms), -LARGEST_LOGIT), LARGEST_LOGIT))
        best = max(best, scores[index])
    for index in range(count):
        scores[index] -= best
    return count


@inline_kernel
def _look_at(network: LineNetwork, state: Words) -> float:
    """Returns its value."""
    sets, seen = network.sets, network.seen
    network.list_pieces(state, sets)
    while _has_other_stones(seen, sets):
        _take_back(network)
    for side in range(2):
        for word in range(len(sets[side])):
            while seen[side, word] != sets[side, word]:
                place = lowest_bit(seen[side, word] ^ sets[side, word])
                _add_stone(network, side, 64 * word + place)
    for turn in range(2):
        at = network.stone_count[0] * UNITS + (state[MOVER] ^ turn) * LANES
        pool = load_lanes(network.pools, at)
        store_lanes(network.head.pooled, turn * LANES, pool * every_lane(POOLING))
    return value_of(network.head)


@inline_kernel
def _has_other_stones(seen: WordGrid, sets: WordGrid) -> bool:
    others = 0
    for word in range(len(sets[0])):
        others |= seen[0, word] & ~sets[0, word] | seen[1, word] & ~sets[1, word]
    return others != 0


@inline_kernel
def _add_stone(network: LineNetwork, side: int, square: int) -> None:
    count, sums, table, rows = (
        network.stone_count[0],
        network.sums,
        network.table,
        network.lines.rows,
    )
    codes, latest, touches, earlier = (
        network.codes,
        network.latest,
        network.touches,
        network.earlier,
    )
    _toggle_stone(network, side, square)
    start = end = network.last_changes[unsigned(count)] + 1
    for touch in network.lines.touches[unsigned(square)]:  # with no branch to mispredict
        touches[unsigned(end)] = touch
        end += network.is_empty[unsigned((touch & PLACE_MASK) // AXES)]
    first = _less(load_lanes(network.pools, count * UNITS), _units(sums, latest[square], 0))
    second = _less(
        load_lanes(network.pools, count * UNITS + LANES), _units(sums, latest[square], 1)
    )
    for change in range(start, end):
        touch = touches[unsigned(change)]
        place, other = unsigned(touch & PLACE_MASK), unsigned((touch & PLACE_MASK) // AXES)
        old, was = codes[place], latest[other]
        new = codes[place] = old + (touch >> DIGIT_SHIFT << side)
        earlier[unsigned(change)], latest[other] = was, change
        before, after = rows[unsigned(old)], rows[unsigned(new)]
        first = first + _swap_row(sums, was * UNITS, change * UNITS, table, before[0], after[0])
        second = second + _swap_row(
            sums, was * UNITS + LANES, change * UNITS + LANES, table, before[1], after[1]
        )
    network.stones[unsigned(count)], count = 2 * square + side, count + 1
    network.stone_count[0], network.last_changes[unsigned(count)] = count, end - 1
    store_lanes(network.pools, count * UNITS, first)
    store_lanes(network.pools, count * UNITS + LANES, second)


@inline_kernel
def _swap_row(sums: Singles, source: int, target: int, table: Singles, old: int, new: int) -> Lanes:
    """Returns what the units gain."""
    before = load_lanes(sums, source)
    after = _less(before + load_lanes(table, new * LANES), load_lanes(table, old * LANES))
    store_lanes(sums, target, after)
    return _less(rectified(after), rectified(before))


@inline_kernel
def _take_back(network: LineNetwork) -> None:
    count = network.stone_count[0] = network.stone_count[0] - 1
    stone, ends = network.stones[unsigned(count)], network.last_changes
    codes, latest, touches, earlier = (
        network.codes,
        network.latest,
        network.touches,
        network.earlier,
    )
    _toggle_stone(network, stone & 1, stone >> 1)
    for change in range(ends[unsigned(count)] + 1, ends[unsigned(count + 1)] + 1):
        touch = touches[unsigned(change)]
        codes[unsigned(touch & PLACE_MASK)] -= touch >> DIGIT_SHIFT << (stone & 1)
        latest[unsigned((touch & PLACE_MASK) // AXES)] = earlier[unsigned(change)]


@inline_kernel
def _toggle_stone(network: LineNetwork, side: int, square: int) -> None:
    network.seen[unsigned(side), unsigned(square >> 6)] ^= bit(square & 63)
    network.is_empty[unsigned(square)] ^= 1


@inline_kernel
def _units(sums: Singles, change: int, side: int) -> Lanes:
    return rectified(load_lanes(sums, change * UNITS + side * LANES))


@inline_kernel
def _less(lanes: Lanes, taken: Lanes) -> Lanes:
    return multiply_add(taken, every_lane(-1.0), lanes)
