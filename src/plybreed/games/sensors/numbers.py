"""The numbers that a position has for a side, which need no map of who owns each cell."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plybreed.games.features import CountFeatures, CountOwnFeatures, Evaluation
from plybreed.games.rules import CHANCE, DRAW, MOVER, Rules
from plybreed.games.sensors.terrain import ROW, Terrain, place
from plybreed.games.sensors.territory import Floods, count_territory, new_floods
from plybreed.native import Floats, Nothing, Singles, Words, bind, inline_kernel, kernel, unsigned

if TYPE_CHECKING:
    from plybreed.games.game import Game

WINS, TO_MOVE, MOVES, DICE, SCORE, PIECES, RIVALS_GONE, KIND = range(8)
COUNT, HALF_COUNT, HALF_ZEROS, EXTRA, OWN_EXTRA, FEATURE, ARRAY, TERRITORY = range(8, 16)


class Numbers(NamedTuple):
    rules: Rules
    terrain: Terrain
    first_extra: int
    extras: int
    count_features: CountOwnFeatures
    features: Floats
    read_array: Callable[[Words, int, Singles], None]
    array: Singles
    scores: Floats
    moves: Words
    floods: Floods


class _Lead(NamedTuple):
    count_features: CountFeatures


def new_numbers(game: Game, terrain: Terrain, features: Evaluation | None) -> Numbers:
    """If the features count only the mover's lead, then FEATURE is the side's lead."""
    counter: CountOwnFeatures
    if not features:
        counter = bind(_count_nothing, Nothing())
    elif features.own_counter:
        counter = features.own_counter()
    else:
        counter = bind(_count_lead, _Lead(features.counter()))
    return Numbers(
        game.rules,
        terrain,
        game.extra_words.start,
        len(game.extra_words),
        counter,
        np.zeros(len(features.features) if features else 0),
        game.new_array_reader() if game.array_shape else bind(_read_nothing, Nothing()),
        np.zeros(game.array_size, np.float32),
        np.zeros(game.players),
        np.zeros(game.max_moves, np.int64),
        new_floods(terrain),
    )


@kernel
def _count_nothing(_: Nothing, state: Words, side: int, counts: Floats) -> None:
    pass


@kernel
def _read_nothing(_: Nothing, state: Words, side: int, array: Singles) -> None:
    pass


@kernel
def _count_lead(lead: _Lead, state: Words, side: int, counts: Floats) -> None:
    lead.count_features(state, counts)
    for index in range(len(counts) * (side != state[MOVER])):
        counts[index] = -counts[index]


@kernel
def read_number(
    numbers: Numbers, row: Words, what: int, side: int, first: int, second: int
) -> float:
    """The last two are its arguments. One that names nothing reads 0."""
    rules, terrain = numbers.rules, numbers.terrain
    state, teams = row[: terrain.state_size], rules.stakes.teams
    if what == WINS:
        winner = DRAW if rules.legal_moves(state, numbers.moves) else rules.result(state)
        return 0.0 if winner == DRAW else 1.0 if teams[winner] == teams[side] else -1.0
    if what in (TO_MOVE, DICE):
        return 1.0 if state[MOVER] == (side if what == TO_MOVE else CHANCE) else 0.0
    if what == MOVES:
        return float(rules.legal_moves(state, numbers.moves) if state[MOVER] == side else 0)
    if what == SCORE:
        rules.stakes.scores(state, numbers.scores)
        return numbers.scores[side]
    if what in (EXTRA, OWN_EXTRA):
        index = first + side * (what == OWN_EXTRA)
        return float(state[numbers.first_extra + index] if 0 <= index < numbers.extras else 0)
    if what == FEATURE:
        numbers.count_features(state, side, numbers.features)
        return numbers.features[first]
    if what == ARRAY:
        numbers.read_array(state, side, numbers.array)
        return float(numbers.array[first]) if 0 <= first < len(numbers.array) else 0.0
    cells = row[terrain.first_cell : terrain.first_cell + len(terrain.spots)]
    if what in (COUNT, HALF_COUNT, HALF_ZEROS):
        return float(_read_counts(terrain, cells, what, side, first, second))
    if what == TERRITORY:
        return float(count_territory(numbers.floods, terrain, teams, cells, side, first))
    return float(_count_pieces(terrain, teams, cells, what, side, first))


@inline_kernel
def _read_counts(terrain: Terrain, cells: Words, what: int, side: int, x: int, y: int) -> int:
    if what == COUNT:
        is_inside = 0 <= x < terrain.width and 0 <= y < terrain.height
        return cells[terrain.turned_cells[side, x * terrain.height + y]] if is_inside else 0
    total = 0
    for cell in range(len(cells)):
        if 2 * place(terrain, ROW, side, terrain.spots[cell]) < terrain.height:
            total += cells[cell] if what == HALF_COUNT else int(cells[cell] == 0)
    return total


@inline_kernel
def _count_pieces(
    terrain: Terrain, teams: Words, cells: Words, what: int, side: int, only: int
) -> int:
    """RIVALS_GONE is the negative of the rivals' pieces, so that it rises as they are taken."""
    total = 0
    for other in range(terrain.sides):
        if teams[other] == teams[side] if what == RIVALS_GONE else other != side:
            continue
        for kind in range(terrain.kinds):
            if what != KIND or kind == only:
                piece = 1 + kind * terrain.sides + other
                for cell in range(len(cells)):
                    total += cells[unsigned(cell)] == piece
    return -total if what == RIVALS_GONE else total
