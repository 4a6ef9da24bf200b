"""Moves for programs (`g1f3`) and for people (SAN, `Nf3`). Either may be typed, as may `g1-f3`.

Castling may also be the king's move onto its rook (`e1h1`), as Chess960 programs send it.
"""

import re
from collections.abc import Iterator
from functools import cache

from plybreed.games.chess.fen import KINDS, LETTERS, SQUARE_NAMES
from plybreed.games.chess.layout import KING, PAWN, arrival_of, end_of, kind_on, piece_of, start_of
from plybreed.native import Words
from plybreed.support.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError, quote

CASTLING = {2: "O-O", -2: "O-O-O"}  # by how far the king goes
SQUARES = r"([a-h]?)([1-8]?)[-x:]?([a-h][1-8])[=/]?([nbrq]?)"
WITH_PIECE, WITHOUT_PIECE = re.compile("([pnbrqk])" + SQUARES), re.compile("()(?=[a-h])" + SQUARES)
ANNOTATION = re.compile(r"(e\.?p\.?)?[+#!?]*$")
MAX_LENGTH = 30


@cache
def write_move(move: int) -> str:
    return SQUARE_NAMES[start_of(move)] + SQUARE_NAMES[end_of(move)] + _promotion(move)


def write_san(state: Words, moves: list[int], move: int) -> str:
    """Without the sign for check or mate."""
    if castling := _castling(move):
        return castling
    start, end, piece = SQUARE_NAMES[start_of(move)], SQUARE_NAMES[end_of(move)], piece_of(move)
    if piece == PAWN:
        promotion = f"={LETTERS[arrival_of(move)]}" if arrival_of(move) != PAWN else ""
        return (f"{start[0]}x" if start[0] != end[0] else "") + end + promotion
    rivals = [
        SQUARE_NAMES[start_of(other)]
        for other in moves
        if other != move and (piece_of(other), end_of(other)) == (piece, end_of(move))
    ]
    origin = next(
        part for part in ("", *start, start) if not any(part in rival for rival in rivals)
    )
    return LETTERS[piece] + origin + "x" * bool(kind_on(state, end_of(move))) + end


def read_move(state: Words, moves: list[int], text: str) -> int:
    typed = ANNOTATION.sub("", "".join(text[:MAX_LENGTH].split()), count=1)
    readings = list(_readings(typed, moves)) if len(text) <= MAX_LENGTH else []
    if not readings:
        raise MalformedMoveError(f"{quote(text)} is not a move. Write one as Nf3, g1f3 or g1-f3.")
    fitting = next(filter(None, readings), [])
    if not fitting:
        raise IllegalMoveError(f"{typed} is not legal here.")
    if len(fitting) > 1:
        choices = [write_san(state, moves, move) for move in fitting]
        raise AmbiguousMoveError(f"{typed} is ambiguous. Write {' or '.join(choices)}.", choices)
    return fitting[0]


def _readings(typed: str, moves: list[int]) -> Iterator[list[int]]:
    """The moves that fit each way to read the text, likeliest first.

    Only a leading b has two ways: its case says whether the bishop or the file comes first.
    """
    if (castling := typed.upper().replace("0", "O")) in CASTLING.values():
        yield [move for move in moves if _castling(move) == castling]
    patterns = (WITH_PIECE, WITHOUT_PIECE) if typed.startswith("B") else (WITHOUT_PIECE, WITH_PIECE)
    for pattern in patterns:
        if found := pattern.fullmatch(typed.lower()):
            end, has_start = SQUARE_NAMES.index(found[4]), found[2] and found[3]
            arriving = (
                move
                for move in moves
                if end_of(move) == end or (has_start and _castling_rook(move) == end)
            )
            yield [move for move in arriving if _fits(move, *found.groups())]
            if typed.startswith("B") and not typed.isupper():
                return


def _fits(move: int, piece: str, file: str, rank: str, end: str, promotion: str) -> bool:
    start = SQUARE_NAMES[start_of(move)]
    if not piece and not (file and rank):  # a pawn's move, which is straight unless a file is given
        piece, file = "p", file or end[0]
    return (
        file in ("", start[0])
        and rank in ("", start[1])
        and (not piece or piece_of(move) == KINDS[piece.upper()])
        and promotion in ("", _promotion(move))
    )


def _promotion(move: int) -> str:
    return LETTERS[arrival_of(move)].lower() if arrival_of(move) != piece_of(move) else ""


def _castling(move: int) -> str | None:
    return CASTLING.get(end_of(move) - start_of(move)) if piece_of(move) == KING else None


def _castling_rook(move: int) -> int | None:
    if not _castling(move):
        return None
    return start_of(move) + (3 if end_of(move) > start_of(move) else -4)
