"""How a player comes to its moves: a brain alone, a brain under search, or Python code."""

import time
from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from plybreed.brains.brain import UNIT, MoveBrain, Seat
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Ints, Words
from plybreed.search.scores import is_decisive, plies_to_end


@dataclass(frozen=True)
class Analysis:
    best: str
    score: float
    """For the side to move, in the player's own unit."""
    mate: int | None
    """Own moves to a forced win, negative for a loss, or None if the player sees neither."""
    pv: list[str]
    depth: int
    nodes: int
    seconds: float
    moves: dict[str, float] | None
    """Each legal move's score, best first, if they were asked for."""


class ForfeitError(InputError):
    """A player failed to give a legal move in time. In a match it loses that game, and no more."""


class Host(ABC):
    """Python code that chooses for a seat while the game loop waits."""

    def begin(self) -> None:  # noqa: B027 - most hosts remember nothing
        """Start a game."""

    @abstractmethod
    def choose(self, position: Position, seed: int) -> int:
        """The code of a legal move. Raises ForfeitError if it has none."""


class Strategy(ABC):
    games_per_batch = 2
    """Enough to be worth handing to a worker, and few enough to share the work evenly."""

    @abstractmethod
    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        """The position is not over."""

    @abstractmethod
    def seat(self, game: Game, capacity: int, abandon: Words) -> Seat | Host:
        """A new seat for any strategy with this `seating` and up to `capacity` parameters.

        Once the flag `abandon` is raised it should return quickly, with any move.
        """

    def seating(self) -> Hashable:
        """Equal for strategies that differ only in their parameters, and so may share a seat."""
        return self

    def parameters(self) -> Ints:
        return np.zeros(0, np.int32)


class MoveScoring(Strategy):
    """A move brain, which plays its highest-scoring move."""

    games_per_batch = 256

    def __init__(self, brain: MoveBrain) -> None:
        self.brain = brain

    def seat(self, game: Game, capacity: int, abandon: Words) -> Seat:
        return self.brain.seat(game, capacity)

    def seating(self) -> Hashable:
        return self.brain.seating()

    def parameters(self) -> Ints:
        return self.brain.parameters()

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        seat = self.brain.seat(position.game, len(self.parameters()))
        started = time.perf_counter()
        seat.begin(self.parameters())
        index = seat.choose(position.state(), position.history(), position.move_codes(), seed)
        seconds = time.perf_counter() - started
        names = position.legal_moves()
        scores = dict(zip(names, seat.scores.tolist(), strict=False))
        return one_move_analysis(position, names[index], scores, all_moves, seconds)


def one_move_analysis(
    position: Position, best: str, scores: dict[str, float], all_moves: bool, seconds: float
) -> Analysis:
    """The analysis of a player that looks no further than its own move."""
    after = position.play(best).outcome
    return Analysis(
        best=best,
        score=scores[best],
        mate=1 if after and after.winner == position.mover else None,
        pv=[best],
        depth=1,
        nodes=len(scores),
        seconds=seconds,
        moves=best_first(scores, best) if all_moves else None,
    )


def best_first(scores: dict[str, float], best: str) -> dict[str, float]:
    return {move: scores[move] for move in sorted(scores, key=lambda it: (-scores[it], it != best))}


def moves_to_mate(position: Position, line: list[str], score: float) -> int | None:
    """What a search's score says of a forced end. Beyond `line`, the sides alternate."""
    if not is_decisive(round(score * UNIT)):
        return None
    plies, side, own = plies_to_end(round(score * UNIT)), position.mover, 0
    for move in line[:plies]:
        own += position.mover == side
        position, plies = position.play(move), plies - 1
    own += (plies + (position.mover == side)) // 2
    return own if score > 0 else -own
