"""Scores in a search: whole numbers, for the side to move, with UNIT to one point of evaluation."""

from plybreed.brains.seats import MAX_VALUE, UNIT
from plybreed.games.rules import DRAW
from plybreed.native import shared

WIN = 1_000_000 * UNIT  # less a UNIT for each ply that it takes, so the quickest is preferred
INFINITY = WIN + UNIT
UNKNOWN = 2 * INFINITY


@shared
def final_score(result: int, side: int, ply: int) -> int:
    """A game's result for `side`, so many plies from the root."""
    if result == DRAW:
        return 0
    return WIN - ply * UNIT if result == side else ply * UNIT - WIN


@shared
def is_decisive(score: int) -> bool:
    return abs(score) > MAX_VALUE


@shared
def is_loss(score: int) -> bool:
    return score < -MAX_VALUE


@shared
def plies_to_end(score: int) -> int:
    return (WIN - abs(score)) // UNIT
