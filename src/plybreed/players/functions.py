"""A user's `choose` or `evaluate` as a player's part, whether it is an object's or a file's."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.seats import MAX_VALUE, UNIT
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.strategy import Choice, Host, Strategy, Turn
from plybreed.search.analysis import Analysis, one_move_analysis
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError

LARGEST_SCORE = MAX_VALUE / UNIT
USUAL_DEPTH = 2


@dataclass(eq=False)
class Chooser(Strategy, Host):
    choose_move: Callable[[Position], int]
    """It gives the code of a legal move."""

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return self

    def choose(self, turn: Turn) -> Choice:
        return Choice(self.choose_move(turn.position))

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        """Its choice scores 1, and every other move 0."""
        started, best = time.perf_counter(), position.name(self.choose_move(position))
        scores = {move: float(move == best) for move in position.legal_moves()}
        return one_move_analysis(position, best, scores, all_moves, time.perf_counter() - started)


@dataclass(frozen=True, eq=False)
class FunctionBrain(Brain):
    """Scores beyond a win's are cut down to just below it."""

    kind, offers = "python", Offer.VALUE
    evaluate: Callable[[Position], float]

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        raise InputError("A player file cannot name code to run.")

    def fields(self) -> dict[str, Any]:
        return {}

    def value_function(self, game: Game) -> Callable[[Position], float]:
        evaluate = self.evaluate
        return lambda position: float(min(max(evaluate(position), -LARGEST_SCORE), LARGEST_SCORE))
