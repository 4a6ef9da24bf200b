"""What patterns of men cannot see: the whole board, and kings. Learning gives the weights."""

from functools import partial

from plybreed.games.draughts.features import advancement, mobility
from plybreed.games.draughts.layout import KINGS, PIECES, Variant
from plybreed.games.draughts.moves import empty_squares, find_attackers
from plybreed.games.features import Evaluation, Feature
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Words, bind, inline_kernel, kernel, popcount, rotate, unsigned

MEANINGS = {
    "advancement": "rows that the men have moved up",
    "mobility": "single steps that are free",
    "first_king": "having a king",
    "king_squares": "squares that a flying king reaches",
    "lead": "being ahead in pieces",
    "contested_lead": "pieces ahead of a side that has a king",
    "barren_lead": "pieces ahead of a flying king, with no more than three",
    "threatened": "facing a capture, for the mover",
}
(
    ADVANCEMENT, MOBILITY, FIRST_KING, KING_SQUARES, LEAD, CONTESTED_LEAD, BARREN_LEAD, THREATENED,
) = range(len(MEANINGS))  # fmt: skip
TOO_FEW = 3  # pieces, to catch a flying king


def evaluation(variant: Variant) -> Evaluation:
    features = {name: Feature(0, meaning) for name, meaning in MEANINGS.items()}
    return Evaluation(features, partial(bind, _count, variant))


@kernel
def _count(variant: Variant, state: Words, counts: Floats) -> None:
    counts.fill(0)
    for side in range(2):
        sign = 1 if side == state[MOVER] else -1
        counts[ADVANCEMENT] += sign * advancement(variant, state, side)
        counts[MOBILITY] += sign * mobility(variant, state, side)
        counts[LEAD] += sign * (popcount(state[PIECES + side]) > popcount(state[PIECES + 1 - side]))
        if state[PIECES + side] & state[KINGS]:
            _count_kings(variant, state, side, sign, counts)
    counts[THREATENED] = find_attackers(variant, state, 1 - state[MOVER]) != 0


@inline_kernel
def _count_kings(variant: Variant, state: Words, side: int, sign: int, counts: Floats) -> None:
    own, enemies = state[unsigned(PIECES + side)], popcount(state[unsigned(PIECES + 1 - side)])
    deficit = max(enemies - popcount(own), 0)
    counts[FIRST_KING] += sign
    counts[CONTESTED_LEAD] -= sign * deficit
    if variant.international:
        counts[BARREN_LEAD] -= sign * deficit * (enemies <= TOO_FEW)
        counts[KING_SQUARES] += sign * popcount(_reach(variant, state, own & state[KINGS]))


@inline_kernel
def _reach(variant: Variant, state: Words, kings: int) -> int:
    empty, reached = empty_squares(variant, state), 0
    for direction in range(4):
        step = variant.steps[direction]
        ends = rotate(kings, step) & empty
        while ends:
            reached, ends = reached | ends, rotate(ends, step) & empty
    return reached
