"""A value brain under the engine."""

import time
from collections.abc import Hashable

import numpy as np

from plybreed.brains.brain import UNIT, Seat, ValueBrain
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Ints, Words, bind_all
from plybreed.players.strategy import (
    Analysis,
    ForfeitError,
    Host,
    Strategy,
    best_first,
    moves_to_mate,
)
from plybreed.search import deepening
from plybreed.search.engine import NODES, new_engine
from plybreed.search.limits import Limits
from plybreed.search.thinker import Thinker, budget_for


class EngineSearch(Strategy):
    def __init__(self, brain: ValueBrain, limits: Limits) -> None:
        self.brain, self.limits = brain, limits

    def seat(self, game: Game, capacity: int, abandon: Words) -> Seat | Host:
        """No clock compiles, so a timed search takes its turns through Python."""
        if self.limits.timed:
            return TimedHost(Thinker(game, self.brain, self.limits, abandon), self.limits)
        engine = new_engine(game, self.brain.evaluator(game), self.limits, abandon)
        begin, choose = bind_all(engine, deepening.begin, deepening.choose)
        return Seat(begin, choose, scores=np.zeros(0), work=engine.status[NODES : NODES + 1])

    def seating(self) -> Hashable:
        return self if self.limits.timed else (self.brain.seating(), self.limits)

    def parameters(self) -> Ints:
        return self.brain.parameters()

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        thinker = Thinker(position.game, self.brain, self.limits, np.zeros(1, np.int64))
        thinker.new_game()
        thought = thinker.think(position, seed, budget_for(self.limits), all_moves)
        if all_moves and not thought.root_scores:
            raise InputError(
                "The limit came before every move had a score. Allow more nodes or time."
            )
        line = position.name_line(thought.line)
        scores = {position.name(code): score / UNIT for code, score in thought.root_scores.items()}
        return Analysis(
            best=line[0],
            score=thought.score / UNIT,
            mate=moves_to_mate(position, line, thought.score / UNIT),
            pv=line,
            depth=thought.depth,
            nodes=thought.nodes,
            seconds=thought.seconds,
            moves=best_first(scores, line[0]) if all_moves else None,
        )


class TimedHost(Host):
    def __init__(self, thinker: Thinker, limits: Limits) -> None:
        self.thinker, self.limits = thinker, limits
        self.clock_left: float | None = None

    def begin(self) -> None:
        self.thinker.new_game()
        self.clock_left = self.limits.clock.base if self.limits.clock else None

    def choose(self, position: Position, seed: int) -> int:
        started, moves = time.perf_counter(), position.move_codes().tolist()
        if len(moves) > 1:
            moves = self.thinker.think(
                position, seed, budget_for(self.limits, self.clock_left)
            ).line
        if self.limits.clock and self.clock_left is not None:
            self.clock_left -= time.perf_counter() - started
            if self.clock_left < 0:
                raise ForfeitError("The engine ran out of time.")
            self.clock_left += self.limits.clock.increment
        return moves[0]
