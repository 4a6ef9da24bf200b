"""The game interface in terms of a user's functions.

This module is a template. Each game gets a copy of it, compiled or not, in which `user` is that
game's module and its sizes are constants. A state is the mover, the extra words, and then a word
for each cell. Where repetition is a draw, a count of the plies follows.
"""

from typing import Any

import numpy as np

from plybreed.games.rules import CHANCE, DRAW, MOVER, ONGOING, REVERSIBLE
from plybreed.games.senses import Sensor, sensor_code
from plybreed.games.user.definition import TWO_SIDES
from plybreed.games.user.state import EMPTY, HIDDEN, UNSEEN, HiddenError, State
from plybreed.native import Floats, Nothing, WordGrid, Words, bit, view
from plybreed.support.errors import InputError

user: Any = None
WIDTH = HEIGHT = 0
CELLS = END = 0  # where the cells begin and end in a state
HAS_CHANCE = HOLDS_COUNTS = REPEATS = False

EXTRA = MOVER + 1
MAX_TOTAL_WEIGHT = 2**31 - 1
BAD_MOVER = "play must return the side to move next: 0, 1, or CHANCE in a game with chances(state)."
BAD_WINNER = "winner must return 0, 1, DRAW or ONGOING."
BAD_CELL = (
    "A cell holds EMPTY, or the number of one of the PIECES, from 1. "
    "For cells that hold numbers, set COUNTS = True."
)
THIRD_MOVER, THIRD_WINNER = f"{BAD_MOVER} {TWO_SIDES}", f"{BAD_WINNER} {TWO_SIDES}"
SENSORS = {
    "C": Sensor("x", (), "the column of the first square that the move fills"),
    "D": Sensor("y", (), "the row of that square"),
    "W": Sensor("result", (), "1 if the move wins for the side, -1 if it loses, else 0"),
    "P": Sensor("pieces", (), "the side's pieces after the move"),
    "N": Sensor("mobility", (), "the moves that the side would then have, were it to move"),
    "E": Sensor("feature", ("n",), "the side's feature number n after the move, or 0", range(4)),
}
ENTRY_POINTS = (
    *("start", "deal", "observe", "fill_in", "legal_moves", "chances", "play", "result"),
    *("is_drawn", "count_pieces", "list_pieces", "count_features", "measure"),
)
C, D, W, P, N, E = map(sensor_code, SENSORS)


def as_state(state: Words, side: int) -> State:
    return State(view(state, CELLS, (WIDTH, HEIGHT)), side, view(state, EXTRA, (CELLS - EXTRA,)))


def start(unused: Nothing, state: Words, seed: int) -> None:
    state[:] = 0
    set_first_mover(state, user.start(as_state(state, int(state[MOVER]))))


def deal(unused: Nothing, state: Words, seed: int) -> None:
    state[:] = 0
    set_first_mover(state, user.start(as_state(state, int(state[MOVER])), seed))


def set_first_mover(state: Words, mover: Any) -> None:
    if HAS_CHANCE:
        if mover == CHANCE:
            state[MOVER] = CHANCE
        elif mover is not None and mover != 0:
            raise InputError("start returns CHANCE if dice move first, and otherwise nothing.")


def observe(unused: Nothing, state: Words, side: int) -> None:
    whole = state.copy()
    hide(state, side)
    for word in range(EXTRA, END):
        if state[word] == HIDDEN and (whole[word] != HIDDEN or is_secret(whole, word, side)):
            state[word] = UNSEEN


def hide(state: Words, side: int) -> None:
    user.hide(as_state(state, int(state[MOVER])), int(side))


def is_secret(state: Words, word: int, side: int) -> bool:
    """For a word that is -1 already: whether another number there would be hidden."""
    if word >= CELLS and not HOLDS_COUNTS:
        return True
    trial = state.copy()
    trial[word] = 1
    hide(trial, side)
    return bool(trial[word] == HIDDEN)


def fill_in(unused: Nothing, state: Words, side: int, seed: int) -> bool:
    seen, in_doubt = state.copy(), False
    for word in range(EXTRA, END):
        if seen[word] == UNSEEN:
            state[word], in_doubt = HIDDEN, True
    user.guess(as_state(state, int(state[MOVER])), int(side), seed)
    for word in range(EXTRA, END):
        if (state[word] == HIDDEN) != (seen[word] == HIDDEN):
            raise HiddenError(word - EXTRA, CELLS - EXTRA, HEIGHT, seen[word] == HIDDEN)
    return in_doubt


def is_whole(number: Any) -> bool:
    return isinstance(number, (int, np.int8, np.int16, np.int32, np.int64))


def legal_moves(unused: Nothing, state: Words, moves: Words) -> int:
    if HAS_CHANCE:  # noqa: SIM102 - the compiler drops what a constant alone rules out
        if state[MOVER] == CHANCE:
            return chances(unused, state, moves, moves)
    seen, count = as_state(state, int(state[MOVER])), 0
    if user.winner(seen) != ONGOING:
        return 0
    listed = user.legal_moves(seen)
    if listed is None:
        raise InputError("legal_moves must yield the moves, or return a list of them.")
    for move in listed:
        add_move(moves, count, move)
        count += 1
    if count == 0:
        raise InputError(
            "legal_moves gave no move, but winner says ONGOING. End the game or add a pass."
        )
    return count


def chances(unused: Nothing, state: Words, moves: Words, weights: Words) -> int:
    """A move is written after its weight, so `moves` may stand for `weights` too."""
    seen, count, total = as_state(state, int(state[MOVER])), 0, 0
    if user.winner(seen) != ONGOING:
        return 0
    listed = user.chances(seen)
    if listed is None:
        raise InputError("chances must yield (move, weight) for each outcome, or return a list.")
    for outcome in listed:
        if is_whole(outcome) or len(outcome) != 2:
            raise InputError("chances must yield pairs: (move, weight).")
        move, weight = outcome
        if not is_whole(weight) or weight < 0:
            raise InputError("Weights in chances are whole numbers from 0, such as 1 for a face.")
        if weight > MAX_TOTAL_WEIGHT - total:
            raise InputError("The weights in chances must add up to less than 2**31.")
        if weight > 0:
            if count < len(weights):
                weights[count] = weight
            add_move(moves, count, move)
            count, total = count + 1, total + int(weight)
    if count == 0:
        raise InputError("chances gave no outcome with a weight, but winner says ONGOING.")
    return count


def add_move(moves: Words, count: int, move: Any) -> None:
    if not is_whole(move):
        raise InputError("Moves are whole numbers. Give them names with move_name.")
    if count >= len(moves):
        raise InputError("A position has more moves than MAX_MOVES. Set it higher.")
    moves[count] = move


def play(unused: Nothing, state: Words, move: int) -> None:
    side = user.play(as_state(state, int(state[MOVER])), int(move))
    if side == 1 - CHANCE and state[MOVER] == CHANCE:
        raise InputError(
            "play returned 1 - state.side, but state.side is CHANCE while dice roll. "
            "Keep whose turn it is in state.extra."
        )
    if side == 2 or side == 3:
        raise InputError(THIRD_MOVER)
    if side != 0 and side != 1 and not (HAS_CHANCE and side == CHANCE):
        raise InputError(BAD_MOVER)
    state[MOVER] = side
    if REPEATS:
        state[REVERSIBLE] += 1


def result(unused: Nothing, state: Words) -> int:
    winner = user.winner(as_state(state, int(state[MOVER])))
    if winner == 2:
        return DRAW
    if winner == 3 or winner == 4:
        raise InputError(THIRD_WINNER)
    if winner != 0 and winner != 1 and winner != DRAW:
        raise InputError(BAD_WINNER)
    return winner


def is_drawn(unused: Nothing, state: Words) -> bool:
    return False


def viewer(state: Words) -> int:
    """Whose lead an evaluation counts: the mover's, or the first side's while dice roll."""
    return max(int(state[MOVER]), 0)


def count_pieces(unused: Nothing, state: Words, counts: Floats) -> None:
    counts[:] = 0
    if HOLDS_COUNTS:
        return
    for cell in state[CELLS:END]:
        if not EMPTY <= cell <= 2 * len(counts):
            raise InputError(BAD_CELL)
        if cell != EMPTY:
            counts[(cell - 1) // 2] += 1 if (cell - 1) % 2 == viewer(state) else -1


def list_pieces(unused: Nothing, state: Words, sets: WordGrid) -> None:
    sets[:] = 0
    if HOLDS_COUNTS:
        return
    for square, cell in enumerate(state[CELLS:END]):
        if not EMPTY <= cell <= len(sets):
            raise InputError(BAD_CELL)
        if cell != EMPTY:
            kind, side = divmod(cell - 1, 2)
            sets[side * (len(sets) // 2) + kind, square >> 6] |= bit(square & 63)


def count_features(unused: Nothing, state: Words, counts: Floats) -> None:
    seen = as_state(state, int(state[MOVER]))
    own, other = user.features(seen, viewer(state)), user.features(seen, 1 - viewer(state))
    if len(own) != len(counts):
        raise InputError("features must return one number for each name in FEATURES.")
    for index in range(len(counts)):
        counts[index] = own[index] - other[index]
        if not abs(counts[index]) < 1e15:
            raise InputError("features must return finite numbers.")


def measure(
    unused: Nothing, before: Words, move: int, after: Words, sensor: int, side: int, argument: int
) -> int:
    seen, total = as_state(after, side), 0
    if sensor == W:
        winner = user.winner(as_state(after, int(after[MOVER])))
        return 1 if winner == side else -1 if winner == 1 - side else 0
    if sensor == E:
        features = user.features(seen, side)
        return int(features[argument]) if 0 <= argument < len(features) else 0
    if sensor == N:
        if after[MOVER] != CHANCE:
            for _ in user.legal_moves(seen):
                total += 1
        return total
    for cell in range(WIDTH * HEIGHT):
        piece = after[CELLS + cell]
        if sensor != P and piece != EMPTY and piece != before[CELLS + cell]:
            return cell // HEIGHT if sensor == C else cell % HEIGHT
        total += not HOLDS_COUNTS and piece != EMPTY and (piece - 1) % 2 == side
    return total if sensor == P else 0
