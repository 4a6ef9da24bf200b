"""Positions as FEN or EPD, or as eight lines such as `rnb.kbnr`.

What a text leaves out is filled in: White moves, and kings and rooks at home may castle.
"""

import re
from itertools import takewhile

import numpy as np

from plybreed.games.board import Square, plain_punctuation, square_name
from plybreed.games.chess.layout import (
    BACK_RANKS,
    COLOUR,
    KING,
    KNIGHT,
    MOVE_NUMBER,
    PAWN,
    QUEEN,
    RIGHTS,
    ROOK,
    STATE_SIZE,
    forward,
    occupied,
    pieces_of,
    rank_of_side,
)
from plybreed.games.game import SEVERAL_POSITIONS
from plybreed.games.notes import note
from plybreed.games.rules import MOVER, REVERSIBLE
from plybreed.games.templates import GAP, Bits, Field, Template, joined, new_template
from plybreed.native import Words, bit, lowest_bit, popcount, shared
from plybreed.support.errors import InputError, quote

LETTERS = dict(zip(range(PAWN, KING + 1), "PNBRQK", strict=True))
KINDS = {letter: kind for kind, letter in LETTERS.items()}
SIDE_NAMES = ("White", "Black")
SQUARES = [(square % 8, square // 8) for square in range(64)]
SQUARE_NAMES = list(map(square_name, SQUARES))
CASTLING_ROOKS = {"K": 7, "Q": 0, "k": 63, "q": 56}
ROOK_FILES = str.maketrans("HAha", "KQkq")  # Shredder-FEN and X-FEN name a right by its rook's file
AS_DOTS = {ord(str(gap)): "." * gap for gap in range(1, 9)}
BOARD = re.compile(r"\s*(?:\w+/){7}")
EPD_COUNTER = re.compile(r"(?:^|;)\s*(hmvc|fmvn)\s+([^\s;]+)")


def letters_of(state: Words) -> dict[Square, str]:
    """A capital for White."""
    sets = state.tolist()
    return {
        at: letter.lower() if sets[COLOUR + 1] >> square & 1 else letter
        for square, at in enumerate(SQUARES)
        for kind, letter in LETTERS.items()
        if sets[kind] >> square & 1
    }


def fen_template() -> Template:
    letters = GAP, *LETTERS.values(), *map(str.lower, LETTERS.values())
    weights = {kind: number for number, kind in enumerate(LETTERS, 1)} | {COLOUR + 1: len(LETTERS)}
    cells = [
        Field(letters, tests=[Bits(word, mask, weight) for word, weight in weights.items()])
        for mask in map(bit, range(64))
    ]
    rooks = [Bits(RIGHTS, bit(rook), 1 << at) for at, rook in enumerate(CASTLING_ROOKS.values())]
    rights = tuple(
        "".join(letter for at, letter in enumerate(CASTLING_ROOKS) if held >> at & 1) or "-"
        for held in range(1 << len(rooks))
    )
    targets = [Bits(RIGHTS, bit(square), square) for square in (*range(16, 24), *range(40, 48))]
    fields = (
        Field(("w", "b"), MOVER),
        Field(rights, tests=rooks),
        Field(("-", *SQUARE_NAMES[1:]), tests=targets),
        Field(word=STATE_SIZE + REVERSIBLE),
        Field(word=MOVE_NUMBER),
    )
    board = joined("/", (cells[first : first + 8] for first in range(56, -1, -8)))
    return new_template(joined(" ", [board, *zip(fields)]))


def read_fen(text: str) -> Words:
    """Checks all that needs no knowledge of attacks."""
    rows, rest = _split(text)
    sets = [0] * STATE_SIZE
    for rank, row in enumerate(reversed(rows)):
        _place_row(sets, rank, row)
    state = np.array(sets, np.uint64).astype(np.int64)
    for side in (0, 1):
        _check_army(state, side)
    turn, castling, en_passant, clock, number = _read_fields(rest)
    if turn.lower() not in ("w", "b"):
        raise InputError(f"The side to move is w or b, not {quote(turn)}.")
    state[MOVER] = turn.lower() == "b"
    state[RIGHTS] = _read_castling(state, castling) | _read_en_passant(state, en_passant.lower())
    if not re.fullmatch(r"[0-9]{1,6} [0-9]{1,6}", f"{clock} {number}"):
        raise InputError(
            f"A FEN ends with two counters, such as 0 1, not {quote(f'{clock} {number}')}."
        )
    state[REVERSIBLE], state[MOVE_NUMBER] = int(clock), max(int(number), 1)
    return state


@shared
def count_promoted(state: Words, side: int) -> int:
    """The pieces that it has beyond those that it started with."""
    own, promoted = pieces_of(state, side), 0
    for kind in range(KNIGHT, KING):
        promoted += max(popcount(own & state[kind]) - (1 if kind == QUEEN else 2), 0)
    return promoted


@shared
def is_at_home(state: Words, rook: int) -> bool:
    """Whether that corner has its rook, and the rook's king is on its first square."""
    own = pieces_of(state, rook // 56)
    return own & state[ROOK] & bit(rook) != 0 and own & state[KING] & bit(rook // 8 * 8 + 4) != 0


@shared
def was_just_passed(state: Words, target: int) -> bool:
    """Whether a pawn's double step over the one square of this set could be the last move."""
    side = state[MOVER]
    pawn = forward(target & rank_of_side(side, 5), 1 - side) & state[PAWN]
    is_clear = (target | forward(target, side)) & occupied(state) == 0
    return is_clear and pawn & pieces_of(state, 1 - side) != 0


def _split(text: str) -> tuple[list[str], str]:
    """The eight rows, from the top, and what follows them."""
    text = plain_punctuation(text).strip().removeprefix("[FEN").lstrip('" ')
    text = re.sub(r'"[^"\n]*"', "", text).rstrip('"] ')  # no string of an EPD is read
    if "/" in text:
        board, *rest = text.split()
        rows = board.rstrip("/").split("/")
        if any(map(BOARD.match, text.splitlines()[1:])):
            raise InputError(SEVERAL_POSITIONS)
    else:
        lines = [line for line in text.splitlines() if line.strip()]
        rows, rest = ["".join(line.split()) for line in lines[:8]], lines[8:]
    if len(rows) != 8:
        raise InputError(
            f"The position {quote(text)} has {len(rows)} ranks. "
            "Give a FEN, or eight lines such as rnb.kbnr."
        )
    return rows, " ".join(rest)


def _read_fields(text: str) -> list[str]:
    """FEN's five after the board. Of EPD's operations, only the two counters matter."""
    head, mark, tail = re.sub(r"(?<!\S)#", ";", text).partition(";")
    words = head.split()
    fields = [*words[:3], *takewhile(lambda word: not word[0].isalpha(), words[3:5])]
    counters = dict(EPD_COUNTER.findall(" ".join(words[len(fields) :]) + mark + tail))
    unstated = ["w", "", "-", counters.get("hmvc", "0"), counters.get("fmvn", "1")]
    return fields + unstated[len(fields) :]


def _place_row(sets: list[int], rank: int, row: str) -> None:
    if stranger := re.search(r"[^pnbrqkPNBRQK1-8.]", row):
        raise InputError(f"Rank {rank + 1} holds {quote(stranger[0])}, which is no piece.")
    cells = row.translate(AS_DOTS)
    if len(cells) != 8:
        raise InputError(f"Rank {rank + 1}, {quote(row)}, has {len(cells)} squares, not 8.")
    for file, letter in enumerate(cells):
        if letter != ".":
            sets[KINDS[letter.upper()]] |= 1 << 8 * rank + file
            sets[COLOUR + letter.islower()] |= 1 << 8 * rank + file


def _check_army(state: Words, side: int) -> None:
    name, own = SIDE_NAMES[side], pieces_of(state, side)
    counts = {kind: popcount(own & state[kind]) for kind in LETTERS}
    if counts[KING] != 1:
        raise InputError(f"{name} has {f'{counts[KING]} kings' if counts[KING] else 'no king'}.")
    if counts[PAWN] > 8:
        raise InputError(f"{name} has {counts[PAWN]} pawns, and starts with 8.")
    if stray := own & state[PAWN] & BACK_RANKS:
        raise InputError(
            f"{name} has a pawn on {SQUARE_NAMES[lowest_bit(stray)]}, where none can stand."
        )
    if (promoted := count_promoted(state, side)) + counts[PAWN] > 8:
        raise InputError(f"{name} has more promoted pieces ({promoted}) than missing pawns.")


def _read_castling(state: Words, field: str) -> int:
    possible = {it: bit(rook) for it, rook in CASTLING_ROOKS.items() if is_at_home(state, rook)}
    if stranger := re.search(r"[^-KQkqA-Ha-h]", field):
        raise InputError(f"The castling right {quote(stranger[0])} is none of KQkq.")
    claimed = dict.fromkeys(field.replace("-", "").translate(ROOK_FILES) if field else possible)
    if dropped := "".join(letter for letter in claimed if letter not in possible):
        note(f"Castling {quote(dropped)} is dropped: it needs the king and the rook at home.")
    return sum(possible.get(letter, 0) for letter in claimed)


def _read_en_passant(state: Words, field: str) -> int:
    if field == "-":
        return 0
    if field not in SQUARE_NAMES:
        raise InputError(f"The en passant field is a square or -, not {quote(field)}.")
    if not was_just_passed(state, target := bit(SQUARE_NAMES.index(field))):
        note(f"The en passant square {field} is dropped: no pawn has just passed it.")
        return 0
    return target
