"""Ending a game early, once the players' scores agree on how it will end."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from plybreed.brains.seats import UNIT
from plybreed.games.game import Game
from plybreed.games.rules import DRAW, MAX_PLAYERS, ONGOING
from plybreed.native import Words, shared
from plybreed.support.errors import InputError, check_range

RESIGN_MOVES = 3  # in a row, by each side
DRAW_MOVES, DRAW_FROM_PLY = 8, 60
UNREACHABLE = 1 << 62
TRAINING_MOVES = 2  # in a row, by either side
PLAYED_OUT = 6  # in training, one opening in so many is never resigned, so that endings are learned


@dataclass(frozen=True)
class Adjudication:
    """Scores are in each player's own unit."""

    resign: float | None = None
    draw: float | None = None
    max_plies: int | None = None
    for_training: bool = False
    """Whether to resign sooner, but not in every game."""

    def __post_init__(self) -> None:
        if self.resign is not None and not 0 < self.resign < math.inf:
            raise InputError(f"The score to resign at must be above 0, not {self.resign}.")
        if self.draw is not None and not 0 <= self.draw < (self.resign or math.inf):
            raise InputError(
                f"The score to draw within is from 0 to below resigning's, not {self.draw}."
            )
        if self.max_plies is not None:
            check_range("The most plies", self.max_plies, 1, 1_000_000)

    @property
    def hears_scores(self) -> bool:
        return self.resign is not None or self.draw is not None

    def new_adjudicator(self, game: Game) -> "Adjudicator":
        """A forecast names a winner and no returns, so only a plain duel ends by one."""
        if self.hears_scores and not game.is_plain_duel:
            return Adjudication().new_adjudicator(game)
        resign = max(round(min((self.resign or math.inf) * UNIT, UNREACHABLE)), 1)
        draw = -1 if self.draw is None else round(min(self.draw * UNIT, UNREACHABLE))
        forecast, moves = np.zeros(1, np.int64), np.zeros(MAX_PLAYERS, np.int64)
        return Adjudicator(resign, draw, self.for_training, forecast, moves)


class Adjudicator(NamedTuple):
    """Follows one game at a time."""

    resign: int
    draw: int
    """The scores to resign at and to draw within, in thousandths."""
    for_training: bool
    forecast: Words
    """The result that the latest score points to, or ONGOING."""
    moves: Words
    """By side: how many scores in a row have pointed to it."""


@shared
def start_hearing(adjudicator: Adjudicator) -> None:
    adjudicator.forecast[0] = ONGOING


@shared
def hear(adjudicator: Adjudicator, side: int, score: int, ply: int) -> None:
    """A move without a score, such as a forced one, is not heard, and changes nothing."""
    forecast = ONGOING
    if abs(score) >= adjudicator.resign:
        forecast = side if score > 0 else 1 - side
    elif abs(score) <= adjudicator.draw and ply >= DRAW_FROM_PLY:
        forecast = DRAW
    if forecast != adjudicator.forecast[0]:
        adjudicator.forecast[0], adjudicator.moves[0], adjudicator.moves[1] = forecast, 0, 0
    adjudicator.moves[side] += 1


@shared
def agreed_result(adjudicator: Adjudicator, opening_seed: int) -> int:
    """The result that the scores have pointed to for long enough, or ONGOING."""
    forecast, first, second = adjudicator.forecast[0], adjudicator.moves[0], adjudicator.moves[1]
    if adjudicator.for_training:
        agreed = first + second >= TRAINING_MOVES and opening_seed % PLAYED_OUT != 0
    else:
        agreed = min(first, second) >= (DRAW_MOVES if forecast == DRAW else RESIGN_MOVES)
    return forecast if agreed else ONGOING
