"""Moves for programs (`g1f3`) and for people (SAN, `Nf3`). Either may be typed, as may `g1-f3`.

Castling may also be the king's move onto its rook (`e1h1`), as Chess960 programs send it.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from plybreed.games.chess.fen import KINDS, LETTERS, SQUARE_NAMES
from plybreed.games.chess.layout import (
    KING,
    MAX_MOVES,
    PAWN,
    STATE_SIZE,
    arrival_of,
    end_of,
    occupied,
    pack_move,
    piece_of,
    pieces_of,
    start_of,
)
from plybreed.games.notation import NO_MOVE, MoveMask
from plybreed.games.rules import DRAW, MOVER, Rules
from plybreed.games.worthwhile import bind_for
from plybreed.native import WordGrid, Words, copy_words, kernel, popcount, shared
from plybreed.support.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError, quote

CASTLING = {2: "O-O", -2: "O-O-O"}  # by how far the king goes
SQUARES = r"([a-h]?)([1-8]?)[-x:]?([a-h][1-8])[=/]?([nbrq]?)"
WITH_PIECE, WITHOUT_PIECE = re.compile("([pnbrqk])" + SQUARES), re.compile("()(?=[a-h])" + SQUARES)
ANNOTATION = re.compile(r"(e\.?p\.?)?[+#!?]*$")
MAX_LENGTH = 30
PLY_COST = 30
SQUARE_NUMBERS = {name: square for square, name in enumerate(SQUARE_NAMES)}
FILE_BITS, RANK_BITS, SQUARE_BITS, KIND_BITS = 7, 56, 63, 15
KINGS_FILE = 4
ONTO_ROOK = {"e1h1": 2, "e1a1": -2, "e8h8": 2, "e8a8": -2}

# A *label* is a move, and below it all else that SAN says.
TAKES, NEEDS_FILE, NEEDS_RANK, CHECKS, MATES = 1, 2, 4, 8, 16
LABEL_SHIFT = 5


@cache
def write_move(move: int) -> str:
    return SQUARE_NAMES[start_of(move)] + SQUARE_NAMES[end_of(move)] + _promotion(move)


class _Labeller(NamedTuple):
    rules: Rules
    after: Words
    legal: Words


def describe_played(rules: Rules, states: WordGrid, moves: Words) -> list[str]:
    """In SAN. A lone move costs nothing, so that no engine or page stops to compile for one."""
    room = np.zeros(STATE_SIZE, np.int64), np.zeros(MAX_MOVES, np.int64)
    labels = moves.copy()
    bind_for(PLY_COST * (len(moves) - 1), _label_each, _Labeller(rules, *room))(states, labels)
    return list(map(_write_san, labels.tolist()))


@kernel
def _label_each(labeller: _Labeller, states: WordGrid, moves: Words) -> None:
    """Each move is replaced by its label."""
    rules, after, legal = labeller.rules, labeller.after, labeller.legal
    for ply in range(len(moves)):
        state, move = states[ply], int(moves[ply])
        has_twin = popcount(state[piece_of(move)] & pieces_of(state, state[MOVER])) > 1
        count = rules.legal_moves(state, legal) if has_twin and piece_of(move) != PAWN else 0
        moves[ply] = _label_among(state, legal[:count], move)
        copy_words(after, state)
        rules.play(after, move)
        if rules.result(after) != DRAW:
            moves[ply] |= CHECKS if rules.legal_moves(after, legal) else MATES


@shared
def _label_among(state: Words, moves: Words, move: int) -> int:
    """It says nothing of check."""
    has_rival = shares_file = shares_rank = False
    for other in moves:
        if other != move and other | SQUARE_BITS == move | SQUARE_BITS:
            has_rival = True
            shares_file |= (other ^ move) & FILE_BITS == 0
            shares_rank |= (other ^ move) & RANK_BITS == 0
    label = move << LABEL_SHIFT | TAKES * (occupied(state) >> end_of(move) & 1)
    label |= NEEDS_FILE if has_rival and (shares_rank or not shares_file) else 0
    return label | (NEEDS_RANK if shares_file else 0)


@cache
def _write_san(label: int) -> str:
    letter, start, end = _san_parts(label >> LABEL_SHIFT)
    if letter:
        file, rank = start[0] if label & NEEDS_FILE else "", start[1] if label & NEEDS_RANK else ""
        end = f"{letter}{file}{rank}{'x' * (label & TAKES)}{end}"
    return end + ("#" if label & MATES else "+" if label & CHECKS else "")


@cache
def _san_parts(move: int) -> tuple[str, str, str]:
    """Its piece's letter, its start, and its end. A pawn's move and castling are all end."""
    start, end, piece = SQUARE_NAMES[start_of(move)], SQUARE_NAMES[end_of(move)], piece_of(move)
    if piece == KING and end_of(move) - start_of(move) in CASTLING:
        return "", "", CASTLING[end_of(move) - start_of(move)]
    if piece == PAWN:
        promotion = f"={LETTERS[arrival_of(move)]}" if arrival_of(move) != PAWN else ""
        return "", "", (f"{start[0]}x" if start[0] != end[0] else "") + end + promotion
    return LETTERS[piece], start, end


def read_move(state: Words, moves: list[int], text: str) -> int:
    if not (masks := list(_readings(typed := _bare(text)))):
        raise MalformedMoveError(f"{quote(text)} is not a move. Write one as Nf3, g1f3 or g1-f3.")
    readings = ([move for move in moves if move & bits == value] for bits, value in masks)
    fitting = next(filter(None, readings), [])
    if not fitting:
        raise IllegalMoveError(f"{typed} is not legal here.")
    if len(fitting) > 1:
        choices = [_write_san(int(_label_among(state, np.array(moves), it))) for it in fitting]
        raise AmbiguousMoveError(f"{typed} is ambiguous. Write {' or '.join(choices)}.", choices)
    return fitting[0]


def move_mask(text: str) -> MoveMask | None:
    return next(_readings(_bare(text)), None)


def _bare(text: str) -> str:
    """Without spaces and annotations. It is empty if it is too long for a move."""
    return ANNOTATION.sub("", "".join(text.split()), count=1) if len(text) <= MAX_LENGTH else ""


def _readings(typed: str) -> Iterator[MoveMask]:
    """The ways to read the text, likeliest first.

    The case of a leading b says whether the bishop or the file comes first.
    """
    for distance, name in CASTLING.items():
        if typed.upper().replace("0", "O") == name:
            files = pack_move(FILE_BITS, FILE_BITS, KIND_BITS, 0)
            yield MoveMask(files, pack_move(KINGS_FILE, KINGS_FILE + distance, KING, 0))
    patterns = (WITH_PIECE, WITHOUT_PIECE) if typed.startswith("B") else (WITHOUT_PIECE, WITH_PIECE)
    for pattern in patterns:
        if found := pattern.fullmatch(typed.lower()):
            piece, file, rank, end, promotion = found.groups()
            yield _mask(piece, file, rank, end, promotion)
            if piece in "k" and (distance := ONTO_ROOK.get(file + rank + end, 0)):
                castled = SQUARE_NAMES[SQUARE_NUMBERS[file + rank] + distance]
                yield _mask("k", file, rank, castled, promotion)
            if typed.startswith("B") and not typed.isupper():
                return


def _mask(piece: str, file: str, rank: str, end: str, promotion: str) -> MoveMask:
    if not piece and not (file and rank):  # a pawn's move, which is straight unless a file is given
        piece, file = "p", file or end[0]
    if promotion and piece not in "p":
        return NO_MOVE
    kind, arrival = (
        KINDS.get("P" if promotion else piece.upper(), 0),
        KINDS.get(promotion.upper(), 0),
    )
    start_bits = FILE_BITS * bool(file) | RANK_BITS * bool(rank)
    bits = pack_move(start_bits, SQUARE_BITS, KIND_BITS * bool(kind), KIND_BITS * bool(arrival))
    start = SQUARE_NUMBERS[(file or "a") + (rank or "1")]
    return MoveMask(bits, pack_move(start, SQUARE_NUMBERS[end], kind, arrival))


def _promotion(move: int) -> str:
    return LETTERS[arrival_of(move)].lower() if arrival_of(move) != piece_of(move) else ""
