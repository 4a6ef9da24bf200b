"""Reading FENs by the million. Any that is not plainly right is left to `fen`, which explains."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.games.chess.attacks import Tables, checkers_of, en_passant_takers
from plybreed.games.chess.fen import (
    CASTLING_ROOKS,
    KINDS,
    count_promoted,
    is_at_home,
    was_just_passed,
)
from plybreed.games.chess.layout import (
    BACK_RANKS,
    COLOUR,
    KING,
    MOVE_NUMBER,
    PAWN,
    RIGHTS,
    STATE_SIZE,
    pieces_of,
)
from plybreed.games.rules import MOVER, REVERSIBLE
from plybreed.native import Ints, WordGrid, Words, bind, bit, inline_kernel, kernel, popcount

END, SPACE, DASH, SLASH, ZERO, ONE, EIGHT, NINE = b"\0 -/0189"
FILE_A, FILE_H, WHITE_MOVES, BLACK_MOVES = b"ahwb"
DECLINED = -1
MOST_DIGITS = 6


def _by_letter(meanings: dict[str, int]) -> Words:
    return np.array([meanings.get(chr(code), DECLINED) for code in range(256)], np.int64)


class _Reader(NamedTuple):
    tables: Tables
    kinds: Words
    rooks: Words
    """These two are by a letter's code."""


def read_states(tables: Tables, texts: Sequence[str]) -> tuple[WordGrid, list[int]]:
    """As `Game.read_plain_states`."""
    kinds = KINDS | {letter.lower(): kind for letter, kind in KINDS.items()}
    codes = np.frombuffer("\0".join([*texts, "\0\0\0"]).encode("ascii", "replace"), np.uint8)
    starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    states, read = np.zeros((len(texts), STATE_SIZE), np.int64), np.zeros(len(texts), np.int64)
    reader = _Reader(tables, _by_letter(kinds), _by_letter(CASTLING_ROOKS))
    bind(_read_all, reader)(codes.astype(np.int32), starts, states, read)
    return states, np.flatnonzero(read == 0).tolist()


@kernel
def _read_all(reader: _Reader, text: Ints, starts: Words, states: WordGrid, read: Words) -> None:
    """Each step returns where the next field starts, or DECLINED."""
    for index in range(len(states)):
        state = states[index]
        at = _read_board(reader, text, starts[index], state)
        at = at if at == DECLINED else _read_castling(reader, text, at, state)
        at = at if at == DECLINED else _read_en_passant(reader, text, at, state)
        at = at if at == DECLINED else _read_counters(text, at, state)
        read[index] = at == starts[index + 1] - 1 and not checkers_of(
            reader.tables, state, 1 - state[MOVER]
        )


@inline_kernel
def _read_board(reader: _Reader, text: Ints, at: int, state: Words) -> int:
    """And the side to move."""
    for rank in range(7, -1, -1):
        file = 0
        while file < 8:
            if ONE <= text[at] <= EIGHT:
                file += text[at] - ZERO
            elif reader.kinds[text[at]] != DECLINED:
                state[reader.kinds[text[at]]] |= bit(8 * rank + file)
                state[COLOUR + (text[at] >= FILE_A)] |= bit(8 * rank + file)
                file += 1
            else:
                return DECLINED
            at += 1
        if file > 8 or text[at] != (SLASH if rank else SPACE):
            return DECLINED
        at += 1
    state[MOVER] = text[at] == BLACK_MOVES
    has_turn = (text[at] == WHITE_MOVES or text[at] == BLACK_MOVES) and text[at + 1] == SPACE
    return at + 2 if has_turn and _has_an_army(state, 0) and _has_an_army(state, 1) else DECLINED


@inline_kernel
def _has_an_army(state: Words, side: int) -> bool:
    own = pieces_of(state, side)
    pawns = popcount(own & state[PAWN]) + count_promoted(state, side)
    return popcount(own & state[KING]) == 1 and pawns <= 8 and not state[PAWN] & BACK_RANKS


@inline_kernel
def _read_castling(reader: _Reader, text: Ints, at: int, state: Words) -> int:
    if text[at] == DASH:
        return at + 2 if text[at + 1] == SPACE else DECLINED
    while reader.rooks[text[at]] != DECLINED:
        rook = reader.rooks[text[at]]
        if not is_at_home(state, rook):
            return DECLINED
        state[RIGHTS], at = state[RIGHTS] | bit(rook), at + 1
    return at + 1 if text[at] == SPACE and state[RIGHTS] else DECLINED


@inline_kernel
def _read_en_passant(reader: _Reader, text: Ints, at: int, state: Words) -> int:
    """It returns where the field ends."""
    if text[at] == DASH:
        return at + 1
    if not FILE_A <= text[at] <= FILE_H or not ONE <= text[at + 1] <= EIGHT:
        return DECLINED
    target = bit(8 * (text[at + 1] - ONE) + text[at] - FILE_A)
    if not was_just_passed(state, target):
        return DECLINED
    state[RIGHTS] |= target if en_passant_takers(reader.tables, state, target) else 0
    return at + 2


@inline_kernel
def _read_counters(text: Ints, at: int, state: Words) -> int:
    """Both, or neither as in EPD. It returns where they end."""
    for counter in range(2 if text[at] != END else 0):
        first, number = at + 1, 0
        if text[at] != SPACE or not ZERO <= text[first] <= NINE:
            return DECLINED
        at = first
        while ZERO <= text[at] <= NINE and at < first + MOST_DIGITS:
            number, at = 10 * number + text[at] - ZERO, at + 1
        state[MOVE_NUMBER if counter else REVERSIBLE] = number
    state[MOVE_NUMBER] = max(state[MOVE_NUMBER], 1)
    return at
