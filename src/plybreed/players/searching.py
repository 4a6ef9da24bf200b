"""A value brain under the engine."""

from abc import abstractmethod
from collections.abc import Hashable

import numpy as np

from plybreed.brains.brain import UNIT, Seat, ValueBrain
from plybreed.cancellation import Cancellation
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Ints, bind_all
from plybreed.players.strategy import Choice, Host, Strategy, Turn
from plybreed.search import deepening
from plybreed.search.analysis import Analysis, best_first, moves_to_mate
from plybreed.search.engine import NODES, SCORE, new_engine
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.search.thinker import Thinker, Thought

FORCED_MOVE_NODES = 2000  # a millisecond or two, for a score to show


class LimitedSearch(Strategy):
    """A value brain, and the limits that it searches under."""

    def __init__(self, brain: ValueBrain, limits: Limits) -> None:
        self.brain, self.limits = brain, limits

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Seat | Host:
        """No clock compiles, so a timed search takes its turns through Python."""
        return (
            self.host(game, cancellation)
            if self.limits.timed
            else self.compiled_seat(game, cancellation)
        )

    @abstractmethod
    def compiled_seat(self, game: Game, cancellation: Cancellation) -> Seat: ...

    def seating(self) -> Hashable:
        return self if self.limits.timed else (self.brain.seating(), self.limits)

    def parameters(self) -> Ints:
        return self.brain.parameters()


class EngineSearch(LimitedSearch):
    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return _ThinkingHost(Thinker(game, self.brain, self.limits, cancellation), self.limits)

    def compiled_seat(self, game: Game, cancellation: Cancellation) -> Seat:
        engine = new_engine(game, self.brain.evaluator(game), self.limits, cancellation)
        begin, choose = bind_all(engine, deepening.begin, deepening.choose)
        work, verdict = engine.status[NODES:][:1], engine.status[SCORE:][:1]
        return Seat(begin, choose, np.zeros(0), work, verdict)

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        thinker = Thinker(position.game, self.brain, self.limits, Cancellation())
        thinker.new_game()
        thought = thinker.think(position, seed, Request(self.limits.clock), all_moves)
        if all_moves and not thought.root_scores:
            raise InputError(
                "The limit came before every move had a score. Allow more nodes or time."
            )
        return _as_analysis(position, thought)


class _ThinkingHost(Host):
    def __init__(self, thinker: Thinker, limits: Limits) -> None:
        self.thinker, self.clock = thinker, limits.clock

    def begin(self) -> None:
        self.thinker.new_game()

    def choose(self, turn: Turn) -> Choice:
        position, seed, request, listener = turn
        if len(moves := position.move_codes()) == 1 and not request.analysing:
            if not listener:
                return Choice(int(moves[0]))
            request = request._replace(nodes=min(request.nodes, FORCED_MOVE_NODES))

        def relay(thought: Thought, rank: int) -> None:
            if listener:
                listener(_as_analysis(position, thought), rank)

        thought = self.thinker.think(position, seed, request, listener=listener and relay)
        return Choice(thought.line[0], thought.score / UNIT)


def _as_analysis(position: Position, thought: Thought) -> Analysis:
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
        moves=best_first(scores, line[0]) if scores else None,
    )
