"""Ending a game early, once both players' scores agree on how it will end."""

import math
from dataclasses import dataclass

from plybreed.errors import InputError, check_range
from plybreed.games.rules import DRAW, ONGOING

RESIGN_MOVES = 3  # in a row, by each side
DRAW_MOVES, DRAW_FROM_PLY = 8, 60


@dataclass(frozen=True)
class Adjudication:
    """Scores are in each player's own unit."""

    resign: float | None = None
    draw: float | None = None
    max_plies: int | None = None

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
    def needs_scores(self) -> bool:
        return self.resign is not None or self.draw is not None


class Adjudicator:
    """Follows one game. A move without a score, such as a forced one, changes nothing."""

    def __init__(self, rules: Adjudication) -> None:
        self.rules = rules
        self._forecast, self._moves = ONGOING, [0, 0]

    def hear(self, side: int, score: float | None, ply: int) -> int:
        """The result that both sides have agreed on for long enough, or ONGOING."""
        if score is None:
            return ONGOING
        if (forecast := self._read(side, score, ply)) != self._forecast:
            self._forecast, self._moves = forecast, [0, 0]
        self._moves[side] += 1
        needed = DRAW_MOVES if forecast == DRAW else RESIGN_MOVES
        return forecast if min(self._moves) >= needed else ONGOING

    def _read(self, side: int, score: float, ply: int) -> int:
        if self.rules.resign is not None and abs(score) >= self.rules.resign:
            return side if score > 0 else 1 - side
        if self.rules.draw is not None and abs(score) <= self.rules.draw and ply >= DRAW_FROM_PLY:
            return DRAW
        return ONGOING
