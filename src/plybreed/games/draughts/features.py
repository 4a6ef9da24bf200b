"""The hand-set evaluations of draughts and checkers, in men. After Michał Jurczyński (2011)."""

from functools import partial

from plybreed.games.draughts.layout import KINGS, PIECES, ROW_PLANES, Variant
from plybreed.games.draughts.moves import empty_squares
from plybreed.games.features import Evaluation, Feature
from plybreed.games.rules import MOVER
from plybreed.native import Floats, Words, bind, inline_kernel, kernel, popcount, rotate, unsigned

KING_COUNT, MEN = 0, 1  # in `material`
ZONES = 1  # in `zones` and `classic`, three counts take the place of MEN
ADVANCEMENT, BACK_ROW, MOBILITY = range(ZONES + 3, ZONES + 6)


def evaluations(variant: Variant) -> dict[str, Evaluation]:
    kings = {"kings": Feature(3 if variant.international else 1.5, "kings")}
    zones = kings | {
        "edge_men": Feature(0.97, "men on the edge of the board"),
        "middle_men": Feature(1, "men between the edge and the centre"),
        "centre_men": Feature(1.03, "men in the central 4x4"),
    }
    classic = zones | {
        "advancement": Feature(0.005, "rows that the men have moved up"),
        "back_row": Feature(0.1, "men that guard the back row"),
        "mobility": Feature(0.02, "single steps that are free"),
    }
    return {
        "material": Evaluation(
            kings | {"men": Feature(1, "men")}, partial(bind, _material, variant)
        ),
        "zones": Evaluation(zones, partial(bind, _zones, variant)),
        "classic": Evaluation(classic, partial(bind, _classic, variant)),
    }


@kernel
def _material(variant: Variant, state: Words, counts: Floats) -> None:
    counts[KING_COUNT] = _lead(state, state[KINGS])
    counts[MEN] = _lead(state, ~state[KINGS])


@kernel
def _zones(variant: Variant, state: Words, counts: Floats) -> None:
    counts[KING_COUNT] = _lead(state, state[KINGS])
    for zone in range(3):
        counts[ZONES + zone] = _lead(state, variant.zones[zone] & ~state[KINGS])


@kernel
def _classic(variant: Variant, state: Words, counts: Floats) -> None:
    own, other = state[MOVER], 1 - state[MOVER]
    _zones(variant, state, counts)
    counts[ADVANCEMENT] = advancement(variant, state, own) - advancement(variant, state, other)
    counts[BACK_ROW] = back_row(variant, state, own) - back_row(variant, state, other)
    counts[MOBILITY] = mobility(variant, state, own) - mobility(variant, state, other)


@inline_kernel
def _lead(state: Words, squares: int) -> int:
    """The mover's pieces on these squares, less the other side's."""
    own, other = state[unsigned(PIECES + state[MOVER])], state[unsigned(PIECES + 1 - state[MOVER])]
    return popcount(own & squares) - popcount(other & squares)


@inline_kernel
def men_of(state: Words, side: int) -> int:
    return state[unsigned(PIECES + side)] & ~state[KINGS]


@inline_kernel
def advancement(variant: Variant, state: Words, side: int) -> int:
    total = 0
    for plane in range(ROW_PLANES):
        total += popcount(men_of(state, side) & variant.advancement[unsigned(side), plane]) << plane
    return total


@inline_kernel
def back_row(variant: Variant, state: Words, side: int) -> int:
    return popcount(men_of(state, side) & variant.back_row[unsigned(side)])


@inline_kernel
def mobility(variant: Variant, state: Words, side: int) -> int:
    own, empty, total = state[unsigned(PIECES + side)], empty_squares(variant, state), 0
    for direction in range(4):
        movers = own if direction & 2 == variant.forward[unsigned(side)] else own & state[KINGS]
        total += popcount(rotate(movers, variant.steps[direction]) & empty)
    return total
