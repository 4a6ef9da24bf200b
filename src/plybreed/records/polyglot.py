"""Polyglot books, for chess. This module alone uses python-chess, which has the format's keys.

A book is 16-byte entries in the order of their keys. A move packs its end, its start and any
promotion, and castling is written as the king's move onto its rook.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import chess
import chess.polyglot
import numpy as np

from plybreed.games.game import Game
from plybreed.games.pieces import ListPieces
from plybreed.games.position import Position
from plybreed.games.rules import MOVER, Rules
from plybreed.native import (
    WordGrid,
    Words,
    bind,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    without_lowest_bit,
)
from plybreed.records.book_entries import Entries, Weigh, sorted_entries, weight_of
from plybreed.support.errors import InputError

ENTRY = np.dtype([("key", ">u8"), ("move", ">u2"), ("weight", ">u2"), ("learn", ">u4")])
MAX_WEIGHT = 0xFFFF
START_SHIFT, PROMOTION_SHIFT = 6, 12
PROMOTIONS = ("", "n", "b", "r", "q")
CASTLING = {"e1g1": "e1h1", "e1c1": "e1a1", "e8g8": "e8h8", "e8c8": "e8a8"}
EN_PASSANT_FIELD = re.compile(r"\s[wb]\s+\S+\s+([a-h][36])\b")
KINDS = 6
CASTLING_KEYS, PASSANT_KEYS, WHITE_KEY = {7: 768, 0: 769, 63: 770, 56: 771}, 772, 780
ENTRIES_CHECKED = 4096  # evenly spread, to tell a book from any other file


class PolyglotBook:
    """It stays on the disk, so its size costs no memory."""

    def __init__(self, path: Path) -> None:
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
        packed = {move: pack(position, move) for move in position.legal_moves() if weights}
        return {move: weights[code] for move, code in packed.items() if weights.get(code)}

    def compiled(self, game: Game) -> Weigh:
        """It holds the 781 numbers by which the format's specification defines a key."""
        keys = np.array(chess.polyglot.POLYGLOT_RANDOM_ARRAY, np.uint64).view(np.int64)
        by_row = keys[: 2 * KINDS * 64].reshape(KINDS, 2, 64)[:, ::-1].swapaxes(0, 1)
        rights = keys[[CASTLING_KEYS.get(at, PASSANT_KEYS + at % 8) for at in range(64)]]
        columns = (self._entries[name].astype(np.uint64) for name in ("key", "move", "weight"))
        entries = sorted_entries(np.stack(list(columns), axis=1).view(np.int64))
        [rights_word], pieces = game.marks.values(), game.pieces
        hashing = np.vstack([*by_row, rights]), rights_word, int(keys[WHITE_KEY])
        room = pieces.new_sets(), pieces.new_sets(), np.zeros(game.state_size, np.int64)
        return bind(_weigh, _Hashed(entries, game.rules, pieces.lister(), *hashing, *room))


class _Hashed(NamedTuple):
    entries: Entries
    rules: Rules
    list_pieces: ListPieces
    keys: WordGrid
    """By square, for each set of pieces and then for the rights to castle and take en passant."""
    rights_word: int
    white_key: int
    sets: WordGrid
    sets_after: WordGrid
    after: Words


@kernel
def _weigh(book: _Hashed, state: Words, moves: Words, weights: Words) -> None:
    book.list_pieces(state, book.sets)
    key = 0 if state[MOVER] else book.white_key
    for row in range(len(book.keys)):
        squares = book.sets[row, 0] if row < len(book.sets) else state[book.rights_word]
        while squares:
            key, squares = key ^ book.keys[row, lowest_bit(squares)], without_lowest_bit(squares)
    for index in range(len(moves)):
        weights[index] = weight_of(book.entries, key, _packed(book, state, moves[index]))


@inline_kernel
def _packed(book: _Hashed, state: Words, move: int) -> int:
    """As `pack`, from what the move does. In castling the king, the last kind, follows its rook."""
    copy_words(book.after, state)
    book.rules.play(book.after, move)
    book.list_pieces(book.after, book.sets_after)
    start, end, promotion = -1, 0, 0
    for kind in range(KINDS):
        row = state[MOVER] * KINDS + kind
        before, after = book.sets[row, 0], book.sets_after[row, 0]
        if before & ~after and start >= 0:
            return start | lowest_bit(before & ~after) << START_SHIFT
        if before & ~after:
            start = lowest_bit(before & ~after)
        if after & ~before:
            end, promotion = lowest_bit(after & ~before), 0 if before & ~after else kind
    return end | start << START_SHIFT | promotion << PROMOTION_SHIFT


def key_of(position: Position) -> int:
    """Polyglot counts en passant even where a pin forbids it, so it needs more than the state."""
    if position.previous and position.last_move is not None:
        board = chess.Board(str(position.previous))
        board.push(chess.Move.from_uci(position.last_move_name))
    else:
        board = chess.Board(str(position))
        if passed := EN_PASSANT_FIELD.search(position.source.lower()):
            board.ep_square = chess.parse_square(passed[1])
            if board.status() & chess.STATUS_INVALID_EP_SQUARE:
                board.ep_square = None
    return chess.polyglot.zobrist_hash(board)


def pack(position: Position, move: str) -> int:
    if move in CASTLING and position.describe(move).startswith("O-O"):
        move = CASTLING[move]
    start, end = chess.parse_square(move[:2]), chess.parse_square(move[2:4])
    return end | start << START_SHIFT | PROMOTIONS.index(move[4:]) << PROMOTION_SHIFT


def encode(positions: Mapping[int, Mapping[int, int]]) -> bytes:
    """A book, from the weight of each packed move by its position's key."""
    entries = []
    for key, weights in sorted(positions.items()):
        scale = min(MAX_WEIGHT / max(weights.values()), 1)
        for move in sorted(weights, key=weights.__getitem__, reverse=True):
            entries.append((key, move, max(int(weights[move] * scale), 1), 0))
    return np.array(entries, ENTRY).tobytes()
