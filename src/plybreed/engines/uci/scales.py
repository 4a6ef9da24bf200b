"""What a chess GUI's figures mean for the champion: ratings, and chances to win, draw and lose."""

from plybreed.brains.chances import chance_of
from plybreed.brains.ladders import TOP_LEVEL
from plybreed.games.position import Position
from plybreed.search.analysis import Analysis

ELO_PER_LEVEL, LOWEST_ELO = 300, 400
HIGHEST_ELO = LOWEST_ELO + ELO_PER_LEVEL * (TOP_LEVEL - 1) - 1  # the top level has no limit

MATERIAL = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}
FULL_MATERIAL, PER_MILLE = 78, 1000
# From benchmarks/strength/wdl.py. Each is for an empty board and a full one, and linear between.
HALF_WON, SPREAD = (4.33, 1.04), (1.31, 1.52)


def level_for(elo: int) -> float:
    return 1 + (elo - LOWEST_ELO) / ELO_PER_LEVEL


def share_of_material(position: Position) -> float:
    pieces = position.board().pieces.values()
    return min(sum(MATERIAL[piece.symbol.lower()] for piece in pieces) / FULL_MATERIAL, 1)


def win_draw_loss(found: Analysis, material: float) -> tuple[int, int, int]:
    """In thousandths, for the mover. A side's chance to win is logistic in its score."""
    half_won, spread = (empty + material * (full - empty) for empty, full in (HALF_WON, SPREAD))
    win, loss = (
        round(PER_MILLE * chance_of((score - half_won) / spread))
        for score in (found.score, -found.score)
    )
    return win, PER_MILLE - win - loss, loss
