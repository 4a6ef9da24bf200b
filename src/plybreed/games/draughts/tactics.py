"""Captures and crownings, for the engine."""

from plybreed.games.draughts.layout import KINGS, PIECES, Variant, end_of, start_of, taken_by
from plybreed.games.draughts.moves import find_attackers, legal_moves
from plybreed.games.rules import MOVER
from plybreed.games.tactics import FORCING
from plybreed.native import Words, kernel, popcount, unsigned


@kernel
def is_urgent(variant: Variant, state: Words) -> bool:
    side = state[MOVER]
    return find_attackers(variant, state, side) != 0 or state[unsigned(PIECES + side)] == 0


@kernel
def candidates(
    variant: Variant, state: Words, moves: Words, ranks: Words, forcing_only: bool
) -> int:
    """A position with a capture is urgent, so a calm one has no forcing move."""
    if forcing_only:
        return 0
    count, far_row = (
        legal_moves(variant, state, moves),
        variant.back_row[unsigned(1 - state[MOVER])],
    )
    for index in range(count):
        move = moves[index]
        crowns = far_row >> end_of(move) & ~state[KINGS] >> start_of(move) & 1
        gain = popcount(taken_by(move)) + popcount(taken_by(move) & state[KINGS]) + crowns
        ranks[index] = FORCING + gain if gain else 0
    return count
