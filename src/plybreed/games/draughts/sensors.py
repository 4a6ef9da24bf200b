"""What a script may ask about the position that a candidate move leads to."""

from typing import NamedTuple

from plybreed.games.draughts.features import advancement, back_row, men_of, mobility
from plybreed.games.draughts.layout import (
    KINGS,
    PIECES,
    Variant,
    end_of,
    number_of,
    square_of,
    taken_by,
)
from plybreed.games.draughts.moves import find_attackers, list_captures
from plybreed.games.senses import Sensor, sensor_code
from plybreed.native import Words, inline_kernel, kernel, popcount

SENSORS = {
    "C": Sensor("x", (), "the column where the move ends, from 0"),
    "D": Sensor("y", (), "the row where the move ends, from 0 at the bottom"),
    "M": Sensor("men", (), "the side's men after the move"),
    "K": Sensor("kings", (), "the side's kings after the move"),
    "T": Sensor("threat", (), "the most pieces that the side could then take in one move"),
    "N": Sensor("mobility", (), "the free steps that the side then has"),
    "P": Sensor("advancement", (), "the rows that the side's men have then moved up, in all"),
    "R": Sensor("back_row", (), "the side's men that are then on its back row"),
    "Z": Sensor(
        "zone", ("z",), "the side's pieces then on the edge (0), middle (1) or centre (2)", range(3)
    ),
}
C, D, M, K, T, N, P, R, Z = map(sensor_code, SENSORS)


class Buffers(NamedTuple):
    variant: Variant
    moves: Words


@kernel
def measure(
    buffers: Buffers, before: Words, move: int, after: Words, sensor: int, side: int, argument: int
) -> int:
    variant = buffers.variant
    if sensor in (C, D):
        x, y = square_of(variant.size, number_of(variant.size, end_of(move)))
        return x if sensor == C else y
    if sensor == M:
        return popcount(men_of(after, side))
    if sensor == K:
        return popcount(after[PIECES + side] & after[KINGS])
    if sensor == T:
        return _largest_capture(buffers, after, side)
    if sensor == N:
        return mobility(variant, after, side)
    if sensor == P:
        return advancement(variant, after, side)
    if sensor == R:
        return back_row(variant, after, side)
    return popcount(after[PIECES + side] & variant.zones[argument % 3])


@inline_kernel
def _largest_capture(buffers: Buffers, state: Words, side: int) -> int:
    attackers, most = find_attackers(buffers.variant, state, side), 0
    for index in range(list_captures(buffers.variant, state, side, attackers, buffers.moves)):
        most = max(most, popcount(taken_by(buffers.moves[index])))
    return most
