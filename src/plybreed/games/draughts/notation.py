"""Moves as PDN writes them: `32-28`, `28x19`, or every landing square where that is ambiguous."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from plybreed.games.board import square_name
from plybreed.games.draughts.layout import (
    KINGS,
    PATH_SHIFT,
    PIECES,
    TAKEN_SHIFT,
    Variant,
    bit_of,
    end_of,
    number_of,
    numbers,
    pack_move,
    square_of,
    start_of,
    taken_by,
)
from plybreed.games.notation import MoveMask
from plybreed.games.rules import MOVER
from plybreed.native import Words, bit, lowest_bit, rotate
from plybreed.support.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError, quote

ALGEBRAIC = "[a-j][0-9]{1,2}"

Path = tuple[int, ...]  # square numbers, from the start to the end


def write_moves(variant: Variant, state: Words, moves: list[int]) -> list[str]:
    """`moves` are all the legal ones, because a move's name depends on its rivals."""
    ends = [_ends(variant, move) for move in moves]
    uses = Counter(ends)
    return [
        ("x" if taken_by(move) else "-").join(
            map(str, short if uses[short] == 1 else paths(variant, state, move)[0])
        )
        for move, short in zip(moves, ends, strict=True)
    ]


def move_mask(variant: Variant, text: str) -> MoveMask | None:
    """Only a move's ends are in its code."""
    with suppress(MalformedMoveError):
        start, end, *more = _read_squares(variant, text)
        if not more and {start, end} <= {*numbers(variant.size)}:
            ends = pack_move(bit_of(variant.size, start), bit_of(variant.size, end), 0)
            return MoveMask((1 << TAKEN_SHIFT) - 1, ends)
    return None


def _read_squares(variant: Variant, text: str) -> Path:
    numbered = typed = "".join(text.lower().split())
    if re.fullmatch(rf"{ALGEBRAIC}([-x:]?{ALGEBRAIC}){{1,25}}", typed):
        numbered = "-".join(number_named(variant, name) for name in re.findall(ALGEBRAIC, typed))
    if not re.fullmatch(r"[0-9]{1,2}([-x:][0-9]{1,2}){1,25}", numbered):
        raise MalformedMoveError(
            f"{quote(text)} is not a move. Write square numbers, as in 22-18 or 22x13."
        )
    return tuple(map(int, re.split("[-x:]", numbered)))


def read_move(variant: Variant, state: Words, moves: list[int], text: str) -> int:
    squares, typed = _read_squares(variant, text), "".join(text.lower().split())
    fitting = [move for move in moves if _ends(variant, move) == (squares[0], squares[-1])]
    if len(squares) > 2 or len(fitting) > 1:
        ways = {move: paths(variant, state, move) for move in fitting}
        fitting = [move for move in ways if squares in ways[move]] or [
            move for move in ways if any(_lands_on(squares, way) for way in ways[move])
        ]
    if len(fitting) == 1:
        return fitting[0]
    names = dict(zip(moves, write_moves(variant, state, moves), strict=True))
    if fitting:
        choices = [names[move] for move in fitting]
        raise AmbiguousMoveError(f"{typed} is ambiguous. Write {' or '.join(choices)}.", choices)
    duty = "Capturing is compulsory: play" if taken_by(moves[0]) else "The legal moves are"
    raise IllegalMoveError(f"{typed} is not legal here. {duty} {', '.join(names.values())}.")


def _lands_on(squares: Path, way: Path) -> bool:
    """Whether a way between the same ends visits the squares between, in order."""
    landings = iter(way[1:-1])
    return all(square in landings for square in squares[1:-1])


def number_named(variant: Variant, name: str) -> str:
    """The number of a square such as `a1`, at White's near left. Any other name is kept."""
    for number in numbers(variant.size):
        if square_name(square_of(variant.size, number)) == name.lower():
            return str(number)
    return name


def paths(variant: Variant, state: Words, move: int) -> list[Path]:
    """The ways to make a move. The first lands as near each victim as it can."""
    if not taken_by(move):
        return [_ends(variant, move)]
    start, is_king = bit(start_of(move)), bool(state[KINGS] >> start_of(move) & 1)
    empty = int(variant.squares ^ state[PIECES] ^ state[PIECES + 1]) | start
    forward = variant.steps[variant.forward[state[MOVER]] :][:2]
    steps = (variant.steps if is_king or variant.international else forward).tolist()
    flies = is_king and variant.international

    def finish(at: int, victims: int) -> Iterator[tuple[int, ...]]:
        if not victims and at == bit(end_of(move)):
            yield (at,)
        for step in steps:
            run_up = [at, *(_free_run(at, step, empty) if flies else ())]
            if (victim := rotate(run_up[-1], step)) & victims:
                for landing in _free_run(victim, step, empty)[: None if flies else 1]:
                    yield from ((at, *rest) for rest in finish(landing, victims ^ victim))

    found = [
        tuple(number_of(variant.size, lowest_bit(at)) for at in way)
        for way in finish(start, taken_by(move))
    ]
    return found if variant.international else [found[move >> PATH_SHIFT]]


def _free_run(origin: int, step: int, empty: int) -> list[int]:
    squares = []
    while origin := rotate(origin, step) & empty:
        squares.append(origin)
    return squares


def _ends(variant: Variant, move: int) -> Path:
    return number_of(variant.size, start_of(move)), number_of(variant.size, end_of(move))
