"""The board from the mover's side, with an output for each move and for each of its traits.

A trait says what attacks what. No move is played to find it, so it is no search.
"""

from collections.abc import Callable
from itertools import accumulate
from typing import NamedTuple

from plybreed.games.chess.attacks import (
    Tables,
    attacked_by,
    attackers_of,
    pawn_attacks,
    piece_attacks,
)
from plybreed.games.chess.layout import (
    KING,
    PAWN,
    QUEEN,
    arrival_of,
    end_of,
    kind_on,
    king_of,
    occupied,
    piece_of,
    pieces_of,
    start_of,
)
from plybreed.games.chess.tactics import VALUES
from plybreed.games.encodings import PLAIN, Encoding, term
from plybreed.games.rules import MOVER
from plybreed.native import (
    Grid,
    Ints,
    WordGrid,
    Words,
    bind,
    bit,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    unsigned,
    without_lowest_bit,
)

KINDS, GRADES, FEW = 6, 7, 3  # a *grade* is 0 for no piece, or 1 for a pawn up to 6 for a king
PLACES, DANGERS = 2 * KINDS * 64, 2 * KINDS * 2  # the inputs: by square, and by being in danger
TRAIT_SIZES = (
    64 * 64,  # the move itself
    KINDS * 64,  # what arrives where
    KINDS * GRADES * GRADES * FEW * FEW,  # the exchange there
    KINDS * 2 * 2 * GRADES * 2,  # the dangers that it leaves
    KINDS * 2 * FEW * 2,  # the enemy king's flight squares
    KINDS * GRADES * 2 * 2,  # what it threatens
    KINDS * 8 * 8,  # how far it lands from the enemy king
    KINDS * 2 * GRADES * GRADES * 2,  # what it stops and starts defending, and whether it goes back
)
TRAIT_STARTS = (0, *accumulate(TRAIT_SIZES))


class Scene(NamedTuple):
    side: int
    own: int
    enemy: int
    enemy_guard: int
    """The squares that the enemy attacks."""
    endangered: int
    """Pieces of either side that are attacked by a lesser one, or attacked and undefended."""


class Landing(NamedTuple):
    """A move's end, once its piece has left its start."""

    piece: int
    start: int
    end: int
    standing: int
    reach: int
    attackers: int
    defenders: int
    risky: bool


def encoding(tables: Callable[[], Tables]) -> Encoding:
    return Encoding(PLACES + DANGERS, TRAIT_STARTS[-1], lambda: bind(_encode, tables()))


@kernel
def _encode(
    tables: Tables, state: Words, recent: WordGrid, moves: Words, inputs: Ints, terms: Grid
) -> int:
    scene = _read_scene(tables, state)
    for index in range(len(moves)):
        it = _land(tables, state, scene, moves[index])
        kind, flip = it.piece - PAWN, 56 * scene.side
        traits = (
            64 * (it.start ^ flip) + (it.end ^ flip),
            64 * (arrival_of(moves[index]) - PAWN) + (it.end ^ flip),
            kind + KINDS * _exchange(state, it),
            kind + KINDS * _dangers(tables, state, scene, it),
            kind + KINDS * _king_pressure(tables, state, scene, it),
            kind + KINDS * _threats(state, scene, it),
            kind + KINDS * _offset(it.end, king_of(state, 1 - scene.side)),
            kind + KINDS * (_goes_back(recent, scene, it) + 2 * _guards(tables, state, scene, it)),
        )
        for trait in range(len(traits)):
            terms[index, trait] = term(TRAIT_STARTS[trait] + traits[trait], PLAIN)
    return _list_inputs(state, scene, inputs)


@inline_kernel
def _read_scene(tables: Tables, state: Words) -> Scene:
    side, squares, endangered = state[MOVER], occupied(state), 0
    while squares:
        square, squares = lowest_bit(squares), without_lowest_bit(squares)
        owner = pieces_of(state, 1) >> square & 1
        endangered |= bit(square) * _is_at_risk(tables, state, square, owner, occupied(state))
    guard = attacked_by(tables, state, 1 - side, occupied(state))
    return Scene(side, pieces_of(state, side), pieces_of(state, 1 - side), guard, endangered)


@inline_kernel
def _list_inputs(state: Words, scene: Scene, inputs: Ints) -> int:
    squares, count = occupied(state), 0
    while squares:
        square, squares = lowest_bit(squares), without_lowest_bit(squares)
        piece = kind_on(state, square) - PAWN + KINDS * (scene.enemy >> square & 1)
        inputs[count] = 64 * piece + (square ^ 56 * scene.side)
        inputs[count + 1] = PLACES + 2 * piece + (scene.endangered >> square & 1)
        count += 2
    return count


@inline_kernel
def _land(tables: Tables, state: Words, scene: Scene, move: int) -> Landing:
    start, end, arrival = start_of(move), end_of(move), arrival_of(move)
    standing = occupied(state) & ~bit(start) | bit(end)
    attackers = attackers_of(tables, state, end, 1 - scene.side, standing)
    defenders = attackers_of(tables, state, end, scene.side, standing)
    reach = _reach(tables, arrival, end, scene.side, standing)
    risky = _outmatches(state, attackers, defenders, arrival)
    return Landing(piece_of(move), start, end, standing, reach, attackers, defenders, risky)


@inline_kernel
def _exchange(state: Words, it: Landing) -> int:
    numbers = FEW * min(popcount(it.attackers), FEW - 1) + min(popcount(it.defenders), FEW - 1)
    return _greatest(state, bit(it.end)) + GRADES * (_least(state, it.attackers) + GRADES * numbers)


@inline_kernel
def _dangers(tables: Tables, state: Words, scene: Scene, it: Landing) -> int:
    """Whether it flees, and the greatest other piece that is then at risk."""
    watched = scene.own & (scene.endangered | ~state[PAWN]) & ~(bit(it.start) | state[KING])
    left = 0
    while watched:
        square, watched = lowest_bit(watched), without_lowest_bit(watched)
        attackers = attackers_of(tables, state, square, 1 - scene.side, it.standing) & ~bit(it.end)
        if attackers:
            defenders = attackers_of(tables, state, square, scene.side, it.standing)
            defenders |= it.reach & bit(square)
            left |= bit(square) * _outmatches(state, attackers, defenders, kind_on(state, square))
    flees, takes_prey = scene.endangered >> it.start & 1, scene.endangered >> it.end & 1
    return flees + 2 * (it.risky + 2 * (_greatest(state, left) + GRADES * takes_prey))


@inline_kernel
def _king_pressure(tables: Tables, state: Words, scene: Scene, it: Landing) -> int:
    """Whether it gives check, and how many squares the enemy king then has."""
    king, flights = king_of(state, 1 - scene.side), 0
    past_king = it.standing & ~bit(king)
    squares = tables.king[unsigned(king)] & ~(scene.enemy & ~bit(it.end))
    squares &= ~_reach(tables, it.piece, it.end, scene.side, past_king)
    while squares and flights < FEW - 1:
        square, squares = lowest_bit(squares), without_lowest_bit(squares)
        flights += attackers_of(tables, state, square, scene.side, past_king) == 0
    check = it.reach & bit(king) or attackers_of(tables, state, king, scene.side, it.standing)
    return (check != 0) + 2 * (flights + FEW * (it.attackers & ~bit(king) != 0 or it.risky))


@inline_kernel
def _threats(state: Words, scene: Scene, it: Landing) -> int:
    prey = ~scene.enemy_guard | state[KING]
    for kind in range(PAWN, KING):
        prey |= state[kind] if VALUES[kind] > VALUES[it.piece] else 0
    prey &= it.reach & scene.enemy
    return _greatest(state, prey & ~state[KING]) + GRADES * ((popcount(prey) > 1) + 2 * it.risky)


@inline_kernel
def _guards(tables: Tables, state: Words, scene: Scene, it: Landing) -> int:
    """The greatest attacked piece that it stops defending, and that it starts to."""
    before = _reach(tables, it.piece, it.start, scene.side, occupied(state))
    attacked = scene.own & scene.enemy_guard & ~bit(it.start)
    dropped, taken_up = attacked & before & ~it.reach, attacked & it.reach & ~before
    return _greatest(state, dropped) + GRADES * (_greatest(state, taken_up) + GRADES * it.risky)


@inline_kernel
def _goes_back(recent: WordGrid, scene: Scene, it: Landing) -> int:
    homes = 0
    for turn in range(len(recent)):
        homes |= recent[turn, it.piece] & pieces_of(recent[turn], scene.side)
    return (homes & ~scene.enemy) >> it.end & 1


@inline_kernel
def _offset(square: int, other: int) -> int:
    return abs((square & 7) - (other & 7)) + 8 * abs((square >> 3) - (other >> 3))


@inline_kernel
def _reach(tables: Tables, kind: int, square: int, side: int, standing: int) -> int:
    if kind == PAWN:
        return pawn_attacks(bit(square), side)
    if kind == KING:
        return tables.king[unsigned(square)]
    return piece_attacks(tables, kind, square, standing)


@inline_kernel
def _is_at_risk(tables: Tables, state: Words, square: int, owner: int, standing: int) -> bool:
    attackers = attackers_of(tables, state, square, 1 - owner, standing)
    defenders = attackers_of(tables, state, square, owner, standing)
    return _outmatches(state, attackers, defenders, kind_on(state, square))


@inline_kernel
def _outmatches(state: Words, attackers: int, defenders: int, kind: int) -> bool:
    if not attackers:
        return False
    return not defenders or VALUES[PAWN - 1 + _least(state, attackers)] < VALUES[kind]


@inline_kernel
def _least(state: Words, pieces: int) -> int:
    for kind in range(PAWN, KING + 1):
        if pieces & state[kind]:
            return kind - PAWN + 1
    return 0


@inline_kernel
def _greatest(state: Words, pieces: int) -> int:
    """Kings apart."""
    for kind in range(QUEEN, PAWN - 1, -1):
        if pieces & state[kind]:
            return kind - PAWN + 1
    return 0
