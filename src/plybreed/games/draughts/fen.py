"""Positions as PDN's FEN writes them: `W:W31,32,K5:B1-20`."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from plybreed.games.board import plain_punctuation
from plybreed.games.draughts.layout import KINGS, PIECES, STATE_SIZE, Variant, bit_of, numbers
from plybreed.games.draughts.notation import ALGEBRAIC, number_named
from plybreed.games.notes import note
from plybreed.games.rules import MOVER, REVERSIBLE
from plybreed.games.templates import Bits, Field, Template, new_template
from plybreed.native import WordGrid, Words, bit, popcount
from plybreed.support.errors import InputError, quote

COLOUR_NAMES = {"W": "White", "B": "Black"}
KING_SHIFT = 128  # a number holds some squares, and far above them those that have kings
SQUARES = (1 << KING_SHIFT) - 1


def colours(variant: Variant) -> str:
    """The sides' letters, with the one that starts first."""
    return "WB" if variant.international else "BW"


def pieces_of(variant: Variant, state: Words, side: int) -> Iterator[tuple[int, bool]]:
    """Each piece's square number, and whether it is a king."""
    for number in numbers(variant.size):
        if state[PIECES + side] >> bit_of(variant.size, number) & 1:
            yield number, bool(state[KINGS] >> bit_of(variant.size, number) & 1)


def fen_template(variant: Variant) -> Template:
    parts: list[Field | str] = [Field(tuple(colours(variant)), MOVER)]
    for colour in COLOUR_NAMES:
        word, earlier = PIECES + colours(variant).index(colour), 0
        parts.append(f":{colour}")
        for number in numbers(variant.size):
            mask = bit(bit_of(variant.size, number))
            items = f"{number}", f"K{number}", f",{number}", f",K{number}"
            tests = Bits(KINGS, mask), Bits(word, earlier, 2), Bits(word, mask, len(items))
            parts.append(Field((*[""] * len(items), *items), tests=tests))
            earlier |= mask
    return new_template(parts)


def read_fen(variant: Variant, text: str) -> Words:
    packed = "".join(plain_punctuation(text).upper().split()).removeprefix("[FEN").strip('"].')
    turn, *fields = packed.split(":")
    if turn not in ("W", "B", "?") or not fields:
        raise InputError(
            f"{quote(text.strip())} is not a position. Write the side to move and each side's "
            "squares, as in W:W21,22,K5:B1-8."
        )
    state = np.zeros(STATE_SIZE, np.int64)
    state[MOVER] = max(colours(variant).find(turn), 0)
    for field in fields:
        if counter := re.fullmatch(r"([HF])([0-9]{1,6})", field):  # from pydraughts or lidraughts
            state[REVERSIBLE] = int(counter[2]) if counter[1] == "H" else state[REVERSIBLE]
        elif field[:1] in COLOUR_NAMES:
            for item in filter(None, field[1:].split(",")):
                _place(variant, state, field[0], item)
        else:
            raise InputError(
                f"A position's list of squares starts with W or B, unlike {quote(field)}."
            )
    _check_counts(variant, state)
    _crown_arrivals(variant, state)
    _drop_impossible_counter(state)
    return state


def read_plain_fens(variant: Variant, texts: Sequence[str]) -> tuple[WordGrid, list[int]]:
    """Those that are as we write them, and need no note. The indices of the rest follow."""
    squares = {str(it): 1 << bit_of(variant.size, it) for it in numbers(variant.size)}
    items = squares | {f"K{name}": it | it << KING_SHIFT for name, it in squares.items()}
    sides, rows = colours(variant), np.zeros((len(texts), STATE_SIZE), np.int64)
    most, far_rows = list(map(popcount, variant.home.tolist())), variant.back_row[::-1].tolist()
    unread = dict.fromkeys(range(len(texts)))
    for index, text in enumerate(texts):
        with suppress(KeyError, ValueError):
            turn, *fields = text.split(":")
            listed = {it[:1]: it[1:].split(",") if it[1:] else [] for it in fields}
            first, second = (sum(map(items.__getitem__, listed[it])) for it in sides)
            counts, kings = [len(listed[it]) for it in sides], (first | second) >> KING_SHIFT
            first, second = first & SQUARES, second & SQUARES
            if (
                len(fields) == 2
                and 0 < sum(counts) == (first | second).bit_count()
                and counts[0] <= most[0]
                and counts[1] <= most[1]
                and not (first & far_rows[0] | second & far_rows[1]) & ~kings
            ):
                row = rows[index]
                row[MOVER], row[KINGS] = list(sides).index(turn), kings
                row[PIECES], row[PIECES + 1] = first, second
                del unread[index]
    return rows, list(unread)


def _place(variant: Variant, state: Words, colour: str, item: str) -> None:
    numbered = re.sub(ALGEBRAIC, lambda name: number_named(variant, name[0]), item, flags=re.I)
    found = re.fullmatch(r"(K?)([0-9]{1,3})(?:-K?([0-9]{1,3}))?", numbered)
    if not found or int(found[2]) > int(found[3] or found[2]):
        raise InputError(f"{quote(item)} is no square or range. Write 12, K12 for a king, or 1-12.")
    side = colours(variant).index(colour)
    for number in range(int(found[2]), int(found[3] or found[2]) + 1):
        if number not in numbers(variant.size):
            raise InputError(
                f"There is no square {number}: they run from 1 to {len(numbers(variant.size))}."
            )
        square = 1 << bit_of(variant.size, number)
        if square & (state[PIECES] | state[PIECES + 1]):
            raise InputError(f"Square {number} is given twice.")
        state[PIECES + side] |= square
        state[KINGS] |= square if found[1] else 0


def _check_counts(variant: Variant, state: Words) -> None:
    if not state[PIECES] | state[PIECES + 1]:
        raise InputError("The position has no pieces.")
    for side, colour in enumerate(colours(variant)):
        count, most = popcount(state[PIECES + side]), popcount(variant.home[side])
        if count > most:
            raise InputError(f"{COLOUR_NAMES[colour]} has {count} pieces, and starts with {most}.")


def _crown_arrivals(variant: Variant, state: Words) -> None:
    for side, colour in enumerate(colours(variant)):
        arrived = state[PIECES + side] & variant.back_row[1 - side] & ~state[KINGS]
        for number in numbers(variant.size) if arrived else ():
            if arrived >> bit_of(variant.size, number) & 1:
                note(f"{COLOUR_NAMES[colour]}'s man on {number} is on the far row, and is crowned.")
        state[KINGS] |= arrived


def _drop_impossible_counter(state: Words) -> None:
    """Only kings' moves are counted: the last was the waiting side's, and the one before not."""
    movers = [1 - state[MOVER], state[MOVER]][: state[REVERSIBLE]]
    if not all(state[PIECES + side] & state[KINGS] for side in movers):
        note(f"The counter H{state[REVERSIBLE]} is dropped: a side has no king to have moved.")
        state[REVERSIBLE] = 0
