"""Polyglot books, for chess. This module alone uses python-chess, which has the format's keys.

A book is 16-byte entries in the order of their keys. A move packs its end, its start and any
promotion, and castling is written as the king's move onto its rook.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import chess
import chess.polyglot
import numpy as np

from plybreed.games.courses import Course, Plies
from plybreed.games.game import Game
from plybreed.games.pieces import ListPieces
from plybreed.games.position import Position
from plybreed.games.rules import MOVER, Rules
from plybreed.games.worthwhile import bind_for
from plybreed.native import (
    WordGrid,
    Words,
    bind,
    bit,
    copy_words,
    kernel,
    lowest_bit,
    shared,
    unsigned,
    without_lowest_bit,
)
from plybreed.records.book_entries import Entries, Weigh, sorted_entries, weight_of
from plybreed.support.errors import InputError

ENTRY = np.dtype([("key", ">u8"), ("move", ">u2"), ("weight", ">u2"), ("learn", ">u4")])
MAX_WEIGHT = 0xFFFF
START_SHIFT, PROMOTION_SHIFT = 6, 12
EN_PASSANT_FIELD = re.compile(r"\s[wb]\s+\S+\s+([a-h][36])\b")
KINDS = 6
CASTLING_KEYS, PASSANT_KEYS, WHITE_KEY = {7: 768, 0: 769, 63: 770, 56: 771}, 772, 780
ENTRIES_CHECKED = 4096  # evenly spread, to tell a book from any other file
PLY_COST = 150
NOWHERE, AS_PLAYED = -1, -2  # in place of the square that a pawn has just passed


class PolyglotBook:
    """It stays on the disk, so its size costs no memory."""

    def __init__(self, path: Path, game: Game) -> None:
        game.pieces.lister()  # so that it is compiled before any clock runs
        size = path.stat().st_size
        if not size or size % ENTRY.itemsize:
            raise InputError(
                f"{path} is empty, cut short, or no Polyglot book: those have 16 bytes an entry."
            )
        self._entries = np.memmap(path, ENTRY, "r")
        keys = self._entries["key"][:: max(len(self._entries) // ENTRIES_CHECKED, 1)]
        if np.any(keys[:-1] > keys[1:]):
            raise InputError(f"{path} is no Polyglot book: its entries are out of order.")

    def moves(self, position: Position) -> dict[str, int]:
        key, keys = key_of(position), self._entries["key"]
        found = self._entries[bisect_left(keys, key, key=int) : bisect_right(keys, key, key=int)]
        weights = dict(zip(found["move"].tolist(), found["weight"].tolist(), strict=True))
        hasher, state = _new_hasher(position.game), position.state()
        moves = zip(position.legal_moves(), position.move_codes().tolist(), strict=True)
        packed = {name: _packed(hasher, state, move) for name, move in moves if weights}
        return {name: weights[code] for name, code in packed.items() if weights.get(code)}

    def compiled(self, game: Game) -> Weigh:
        """It holds the 781 numbers by which the format's specification defines a key."""
        columns = (self._entries[name].astype(np.uint64) for name in ("key", "move", "weight"))
        entries = sorted_entries(np.stack(list(columns), axis=1).view(np.int64))
        return bind(_weigh, _Hashed(entries, _new_hasher(game)))


class _Hasher(NamedTuple):
    rules: Rules
    list_pieces: ListPieces
    keys: WordGrid
    """By square, for each set of pieces and then for the rights to castle and take en passant."""
    rights_word: int
    white_key: int
    sets: WordGrid
    sets_after: WordGrid
    after: Words


class _Hashed(NamedTuple):
    entries: Entries
    hasher: _Hasher


def _new_hasher(game: Game) -> _Hasher:
    keys = np.array(chess.polyglot.POLYGLOT_RANDOM_ARRAY, np.uint64).view(np.int64)
    by_row = keys[: 2 * KINDS * 64].reshape(KINDS, 2, 64)[:, ::-1].swapaxes(0, 1)
    rights = keys[[CASTLING_KEYS.get(at, PASSANT_KEYS + at % 8) for at in range(64)]]
    [rights_word], pieces = game.marks.values(), game.pieces
    hashing = np.vstack([*by_row, rights]), rights_word, int(keys[WHITE_KEY])
    room = pieces.new_sets(), pieces.new_sets(), np.zeros(game.state_size, np.int64)
    return _Hasher(game.rules, pieces.lister(), *hashing, *room)


def key_of(position: Position) -> int:
    """Polyglot counts en passant even where a pin forbids it, so it needs more than the state."""
    hasher, passed = _new_hasher(position.game), _passed_in(position.source)
    if position.previous and position.last_move is not None:
        passed = _passed_by(_packed(hasher, position.previous.state(), position.last_move))
    return int(_key(hasher, position.state(), passed)) % (1 << 64)


def entries_of(game: Game, courses: Sequence[Course], plies: Plies) -> tuple[Words, Words]:
    """For each of these courses' plies, its position's key and its packed move."""
    passed = np.full(len(plies.moves) + 1, AS_PLAYED)
    passed[plies.bounds[:-1]] = [_passed_in(it.source) if it.source else NOWHERE for it in courses]
    keys, moves = np.zeros_like(plies.moves), plies.moves.copy()
    bind_for(PLY_COST * len(moves), _enter, _new_hasher(game))(plies.states, passed, keys, moves)
    return keys, moves


def _passed_in(text: str) -> int:
    """The square that a pawn has just passed, as a FEN has it."""
    field = EN_PASSANT_FIELD.search(text.lower())
    return chess.parse_square(field[1]) if field else NOWHERE


@kernel
def _enter(hasher: _Hasher, states: WordGrid, passed: Words, keys: Words, moves: Words) -> None:
    """Each move is replaced by its packed form. A jump's is 0, which no move of chess is."""
    for ply in range(len(moves)):
        keys[ply] = _key(hasher, states[ply], passed[ply])
        moves[ply] = _packed(hasher, states[ply], moves[ply]) if moves[ply] else 0
        if passed[ply + 1] == AS_PLAYED:
            passed[ply + 1] = _passed_by(moves[ply])


@kernel
def _weigh(book: _Hashed, state: Words, moves: Words, weights: Words) -> None:
    key = _key(book.hasher, state, NOWHERE)
    for index in range(len(moves)):
        weights[index] = weight_of(book.entries, key, _packed(book.hasher, state, moves[index]))


@shared
def _key(hasher: _Hasher, state: Words, passed: int) -> int:
    """`passed` counts if an enemy pawn can have passed it, and a pawn stands ready to take."""
    hasher.list_pieces(state, hasher.sets)
    side, rights = state[MOVER], state[hasher.rights_word]
    if passed // 8 == (2 if side else 5):
        step, taken = 8 if side else -8, 0
        for row in range(len(hasher.sets)):
            taken |= hasher.sets[row, 0]
        beside = (bit(passed + step - 1) | bit(passed + step + 1)) & 0xFF << (
            passed + step
        ) // 8 * 8
        has_passed = hasher.sets[(1 - side) * KINDS, 0] & bit(passed + step)
        is_clear = not taken & (bit(passed) | bit(passed - step))
        if has_passed and is_clear and hasher.sets[side * KINDS, 0] & beside:
            rights |= bit(passed)
    key = 0 if side else hasher.white_key
    for row in range(len(hasher.keys)):
        squares = hasher.sets[row, 0] if row < len(hasher.sets) else rights
        while squares:
            key ^= hasher.keys[row, unsigned(lowest_bit(squares))]
            squares = without_lowest_bit(squares)
    return key


@shared
def _passed_by(packed: int) -> int:
    """The square in the middle, if the move goes two up or down a file."""
    start, end = packed >> START_SHIFT & 63, packed & 63
    return (start + end) // 2 if abs(start - end) == 16 else NOWHERE


@shared
def _packed(hasher: _Hasher, state: Words, move: int) -> int:
    """From what the move does. In castling the king, the last kind, follows its rook."""
    hasher.list_pieces(state, hasher.sets)
    copy_words(hasher.after, state)
    hasher.rules.play(hasher.after, move)
    hasher.list_pieces(hasher.after, hasher.sets_after)
    start, end, promotion = -1, 0, 0
    for kind in range(KINDS):
        row = state[MOVER] * KINDS + kind
        before, after = hasher.sets[row, 0], hasher.sets_after[row, 0]
        if before & ~after and start >= 0:
            return start | lowest_bit(before & ~after) << START_SHIFT
        if before & ~after:
            start = lowest_bit(before & ~after)
        if after & ~before:
            end, promotion = lowest_bit(after & ~before), 0 if before & ~after else kind
    return end | start << START_SHIFT | promotion << PROMOTION_SHIFT


def encode(keys: Words, moves: Words, weights: Words) -> bytes:
    """A book of these entries. Moves of equal weight keep their order."""
    order = np.lexsort((-weights, keys.view(np.uint64)))
    keys, weights = keys[order], weights[order]
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    scales = np.repeat(
        np.minimum(MAX_WEIGHT / weights[firsts], 1), np.diff(firsts, append=len(keys))
    )
    entries = np.zeros(len(keys), ENTRY)
    entries["key"], entries["move"] = keys.view(np.uint64), moves[order]
    entries["weight"] = np.maximum(weights * scales, 1)
    return entries.tobytes()
