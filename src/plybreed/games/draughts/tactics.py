"""Captures and crownings."""

from plybreed.games.draughts.layout import KINGS, PIECES, Variant, end_of, start_of, taken_by
from plybreed.games.draughts.moves import find_attackers, legal_moves
from plybreed.games.rules import MOVER
from plybreed.games.tactics import FORCING, FORCING_MOVES
from plybreed.native import Words, kernel, popcount, unsigned


@kernel
def is_forced(variant: Variant, state: Words) -> bool:
    side = state[MOVER]
    return find_attackers(variant, state, side) != 0 or state[unsigned(PIECES + side)] == 0


@kernel
def candidates(variant: Variant, state: Words, moves: Words, scores: Words, flags: int) -> int:
    """A position with a capture is forced, so a quiet one has no forcing move."""
    if flags & FORCING_MOVES:
        return 0
    count = legal_moves(variant, state, moves)
    far_row = variant.back_row[unsigned(1 - state[MOVER])]
    for index in range(count):
        move = moves[index]
        crowns = far_row >> end_of(move) & ~state[KINGS] >> start_of(move) & 1
        gain = popcount(taken_by(move)) + popcount(taken_by(move) & state[KINGS]) + crowns
        scores[index] = FORCING + gain if gain else 0
    return count
