"""The game interface in terms of a user's functions.

This module is a template. Each game gets a copy of it, compiled or not, in which `user` is that
game's module. A state is the mover, the extra words, and then a word for each cell.
"""

from typing import Any, NamedTuple

import numpy as np

from plybreed.errors import InputError
from plybreed.games.rules import DRAW, MOVER, ONGOING
from plybreed.games.senses import Sensor, sensor_code
from plybreed.games.user.state import EMPTY, HIDDEN, State
from plybreed.native import Floats, WordGrid, Words, bit

user: Any = None

EXTRA = MOVER + 1
SENSORS = {
    "C": Sensor("x", (), "the column of the first square that the move fills"),
    "D": Sensor("y", (), "the row of that square"),
    "W": Sensor("result", (), "1 if the move wins for the side, -1 if it loses, else 0"),
    "P": Sensor("pieces", (), "the side's pieces after the move"),
    "N": Sensor("mobility", (), "the moves that the side would then have, were it to move"),
    "E": Sensor("feature", ("n",), "the side's feature number n after the move, or 0", range(4)),
}
C, D, W, P, N, E = map(sensor_code, SENSORS)


class Shape(NamedTuple):
    width: int
    height: int
    cells: int
    """Where they begin in a state."""


def as_state(shape: Shape, state: Words, side: int) -> State:
    return State(
        state[shape.cells :].reshape((shape.width, shape.height)), side, state[EXTRA : shape.cells]
    )


def start(shape: Shape, state: Words, seed: int) -> None:
    state[:] = 0
    user.start(as_state(shape, state, int(state[MOVER])))


def deal(shape: Shape, state: Words, seed: int) -> None:
    state[:] = 0
    user.start(as_state(shape, state, int(state[MOVER])), seed)


def observe(shape: Shape, state: Words, side: int) -> None:
    user.hide(as_state(shape, state, int(state[MOVER])), int(side))


def fill_in(shape: Shape, state: Words, side: int, seed: int) -> bool:
    in_doubt = (state == HIDDEN).any()
    user.guess(as_state(shape, state, int(state[MOVER])), int(side), seed)
    if (state == HIDDEN).any():
        raise InputError("guess must replace all that is HIDDEN, which nothing else may equal.")
    return bool(in_doubt)


def legal_moves(shape: Shape, state: Words, moves: Words) -> int:
    seen, count = as_state(shape, state, int(state[MOVER])), 0
    if user.winner(seen) != ONGOING:
        return 0
    listed = user.legal_moves(seen)
    if listed is None:
        raise InputError("legal_moves must yield the moves, or return a list of them.")
    for move in listed:
        if not isinstance(move, (int, np.int8, np.int16, np.int32, np.int64)):
            raise InputError("Moves are whole numbers. Give them names with move_name.")
        if count == len(moves):
            raise InputError("legal_moves gave more moves than MAX_MOVES. Set it higher.")
        moves[count] = move
        count += 1
    if count == 0:
        raise InputError(
            "legal_moves gave no move, but winner says ONGOING. End the game or add a pass."
        )
    return count


def play(shape: Shape, state: Words, move: int) -> None:
    side = user.play(as_state(shape, state, int(state[MOVER])), int(move))
    if side != 0 and side != 1:
        raise InputError("play must return the side to move next: 0 or 1.")
    state[MOVER] = side


def result(shape: Shape, state: Words) -> int:
    winner = user.winner(as_state(shape, state, int(state[MOVER])))
    if winner != 0 and winner != 1 and winner != DRAW:
        raise InputError("winner must return 0, 1, DRAW or ONGOING.")
    return winner


def is_drawn(shape: Shape, state: Words) -> bool:
    return False


def count_pieces(shape: Shape, state: Words, counts: Floats) -> None:
    counts[:] = 0
    for cell in state[shape.cells :]:
        if cell != EMPTY:
            counts[(cell - 1) // 2] += 1 if (cell - 1) % 2 == state[MOVER] else -1


def list_pieces(shape: Shape, state: Words, sets: WordGrid) -> None:
    sets[:] = 0
    for square, cell in enumerate(state[shape.cells :]):
        if not EMPTY <= cell <= len(sets):
            raise InputError("A cell holds EMPTY, or the number of one of the PIECES, from 1.")
        if cell != EMPTY:
            kind, side = divmod(cell - 1, 2)
            sets[side * (len(sets) // 2) + kind, square >> 6] |= bit(square & 63)


def count_features(shape: Shape, state: Words, counts: Floats) -> None:
    seen = as_state(shape, state, int(state[MOVER]))
    own, other = user.features(seen, seen.side), user.features(seen, 1 - seen.side)
    if len(own) != len(counts):
        raise InputError("features must return one number for each name in FEATURES.")
    for index in range(len(counts)):
        counts[index] = own[index] - other[index]
        if not abs(counts[index]) < 1e15:
            raise InputError("features must return finite numbers.")


def measure(
    shape: Shape, before: Words, move: int, after: Words, sensor: int, side: int, argument: int
) -> int:
    seen, total = as_state(shape, after, side), 0
    if sensor == W:
        winner = user.winner(as_state(shape, after, int(after[MOVER])))
        return 1 if winner == side else -1 if winner == 1 - side else 0
    if sensor == E:
        features = user.features(seen, side)
        return int(features[argument]) if 0 <= argument < len(features) else 0
    if sensor == N:
        for _ in user.legal_moves(seen):
            total += 1
        return total
    for cell in range(shape.width * shape.height):
        piece = after[shape.cells + cell]
        if sensor != P and piece != EMPTY and piece != before[shape.cells + cell]:
            return cell // shape.height if sensor == C else cell % shape.height
        total += piece != EMPTY and (piece - 1) % 2 == side
    return total if sensor == P else 0


def start_empty(state: State, seed: int = 0) -> None:
    """For a game that defines no `start`."""


def no_features(state: State, side: int) -> tuple[int]:
    return (0,)
