"""Moves and positions of m,n,k games as text.

A move is a column letter and a row number, from `a1` at the bottom left. A position lists the rows
from the top, parted by `/` or line breaks: `x` and `o` for stones, and a number or dots for empty
cells. The side to move follows after a space; the stones imply it, so it may be left out.
"""

import re
from string import ascii_lowercase

from plybreed.games.board import Square, expand_row
from plybreed.games.mnk.geometry import stones_index
from plybreed.games.notes import note
from plybreed.games.rules import MOVER
from plybreed.games.templates import GAP, Bits, Field, Template, joined, new_template
from plybreed.native import bit
from plybreed.support.errors import InputError, MalformedMoveError, quote

SYMBOLS = "xo"
Stones = dict[Square, int]  # the side on each occupied square


def read_square(text: str) -> Square:
    found = re.fullmatch(r"([a-z])([0-9]{1,3})", text.strip().lower())
    if not found:
        raise MalformedMoveError(
            f"{quote(text)} is not a move. Write a column letter and a row number, such as b2."
        )
    return ascii_lowercase.index(found[1]), int(found[2]) - 1


def position_template(width: int, height: int) -> Template:
    def cell(number: int) -> Field:
        tests = [Bits(stones_index(it, number >> 6), bit(number & 63), 1 + it) for it in (0, 1)]
        return Field((GAP, *SYMBOLS), tests=tests)

    rows = (map(cell, range(y * width, (y + 1) * width)) for y in reversed(range(height)))
    return new_template([*joined("/", rows), " ", Field(tuple(SYMBOLS), MOVER)])


def read_position(text: str, width: int, height: int) -> Stones:
    rows = [row.strip() for row in re.split(r"[/\r\n]", text.lower()) if row.strip()]
    mover = _take_mover(rows, width, height)
    if len(rows) != height:
        raise InputError(
            f"The position {quote(text.strip())} has {len(rows)} rows; this board has {height}. "
            f"The empty board is '{'/'.join([str(width)] * height)} {SYMBOLS[0]}'."
        )
    stones: Stones = {}
    for y, row in enumerate(reversed(rows)):
        cells = _read_row(row)
        if len(cells) != width:
            raise InputError(
                f"Row {y + 1} of the position, {quote(row)}, has {len(cells)} cells; "
                f"this board has {width}."
            )
        stones |= {(x, y): SYMBOLS.index(cell) for x, cell in enumerate(cells) if cell != "."}
    _check_turn(stones, mover)
    return stones


def _take_mover(rows: list[str], width: int, height: int) -> str | None:
    """Remove the side to move from the end of `rows`, and return it if it was there."""
    if len(rows) == height + 1 and rows[-1] in ("x", "o"):
        return rows.pop()
    found = re.fullmatch(r"(.*)\s([xo])", rows[-1]) if rows else None
    if not found or len(_read_row(rows[-1])) == width:  # a last cell, in a spaced-out row
        return None
    rows[-1] = found[1]
    return found[2]


def _read_row(row: str) -> str:
    if stranger := re.search(r"[^xo.0-9\s]", row):
        raise InputError(
            f"A position cannot hold {quote(stranger[0])}. "
            "Write x, o, and a number or dots for empty cells."
        )
    return "".join(expand_row(row).split())


def _check_turn(stones: Stones, mover: str | None) -> None:
    second = sum(stones.values())
    first = len(stones) - second
    if first - second not in (0, 1):
        raise InputError(
            f"The position has {first} x and {second} o. "
            "x starts, so it has as many stones as o, or one more."
        )
    if mover not in (None, SYMBOLS[first - second]):
        note(
            f"With {first} x and {second} o, it is {SYMBOLS[first - second]} to move, not {mover}."
        )
