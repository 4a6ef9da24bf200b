"""The engine as Python drives it: against a clock, and interruptible."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

from plybreed.brains.brain import ValueBrain
from plybreed.cancellation import LONGEST_WAIT, Cancellation
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import bind, bind_all
from plybreed.search import deepening
from plybreed.search.engine import (
    DEPTH,
    FIRST_MOVE,
    LENGTH,
    NODE_LIMIT,
    NODES,
    ROOT_MOVES,
    SCORE,
    SCORE_ALL,
    STOPPED,
    new_engine,
)
from plybreed.search.limits import Limits
from plybreed.search.requests import Request

FIRST_ITERATION_NODES = 1000  # which no clock or cancellation cuts short


class Thought(NamedTuple):
    """What a search found. Scores are as in `scores`, and moves are codes."""

    line: list[int]
    score: int
    depth: int
    nodes: int
    seconds: float
    root_scores: dict[int, int]


Listener = Callable[[Thought, int], None]
"""Hears each line as it is found, with its rank from 1."""


class Thinker:
    """One engine with one brain. It keeps its tables from move to move until `new_game`."""

    def __init__(
        self, game: Game, brain: ValueBrain, limits: Limits, cancellation: Cancellation
    ) -> None:
        self._brain, self._limits = brain, limits
        self._cancellation = Cancellation(cancellation)  # which the clock cancels too
        self._engine = new_engine(game, brain.evaluator(game), limits, self._cancellation)
        self._begin, self._set_position, self._deepen = bind_all(
            self._engine, deepening.begin, deepening.set_position, deepening.deepen
        )
        unstoppable = self._engine._replace(cancelled=Cancellation().flag)
        self._deepen_regardless = bind(deepening.deepen, unstoppable)

    def new_game(self) -> None:
        self._begin(self._brain.parameters())

    def stop(self) -> None:
        """Any thread may end the search under way."""
        self._cancellation.cancel()

    def think(
        self,
        position: Position,
        seed: int,
        request: Request,
        score_all: bool = False,
        listener: Listener | None = None,
    ) -> Thought:
        """The search gets a thread of its own, and this one keeps the time and hears Ctrl-C."""
        self._started, engine = time.perf_counter(), self._engine
        budget = request.budget(self._limits.seconds)
        self._cancellation.reset()
        self._set_position(position.state(), position.history(), position.move_codes(), seed)
        engine.status[SCORE_ALL] = score_all
        engine.status[NODE_LIMIT] = min(request.nodes, self._limits.nodes)
        if not request.moves and (score_all or request.lines > 1):
            request = request._replace(moves=tuple(position.move_codes().tolist()))
        self._choose_among(request.moves)
        with ThreadPoolExecutor(1) as thread:
            try:
                search = thread.submit(self._iterate, request, budget.soft, listener)
                while not search.done() and (left := budget.hard - self._elapsed()) > 0:
                    wait([search], timeout=min(left, LONGEST_WAIT))
            finally:
                self.stop()
        return search.result()

    def _iterate(self, request: Request, seconds: float, listener: Listener | None) -> Thought:
        engine, status = self._engine, self._engine.status
        root_scores, lines = {}, list[Thought]()
        while True:
            going_on = self._deepen()
            if not status[DEPTH] and self._cancellation.cancelled:
                self._finish_first_iteration()
            if status[SCORE_ALL] and not status[STOPPED]:
                moves = engine.moves[0, : len(request.moves)].tolist()
                root_scores = dict(zip(moves, engine.root_scores.tolist(), strict=False))
            if listener and status[DEPTH]:
                lines = self._multipv(request, lines) if request.lines > 1 else [self._thought({})]
                for rank, line in enumerate(lines, 1):
                    listener(line._replace(nodes=int(status[NODES]), seconds=self._elapsed()), rank)
            done = status[STOPPED] or status[DEPTH] >= request.depth or self._elapsed() >= seconds
            if done or not going_on:
                return self._thought(root_scores)

    def _finish_first_iteration(self) -> None:
        """Without it, the answer would be whichever move is listed first."""
        status = self._engine.status
        status[STOPPED] = False
        status[NODE_LIMIT] = min(status[NODE_LIMIT], status[NODES] + FIRST_ITERATION_NODES)
        self._deepen_regardless()

    def _multipv(self, request: Request, previous: list[Thought]) -> list[Thought]:
        """The best lines, best first: each is searched without the moves of those before it.

        A selective search may score a later line higher, and then that is the one to play.
        Lines of two depths cannot be ranked, so an unfinished iteration gives way to `previous`.
        """
        status, best_line = self._engine.status, self._engine.best_line
        lines, rest = [self._thought({})], list(request.moves)
        while len(lines) < min(request.lines, len(request.moves)) and not status[STOPPED]:
            rest.remove(lines[-1].line[0])
            self._choose_among(rest)
            status[DEPTH] = lines[0].depth - 1
            self._deepen()
            if not status[STOPPED]:
                lines.append(self._thought({}))
        lines = (
            previous if status[STOPPED] and previous else sorted(lines, key=lambda it: -it.score)
        )
        self._choose_among(request.moves)
        best = lines[0]
        best_line[LENGTH], best_line[FIRST_MOVE:][: len(best.line)] = len(best.line), best.line
        status[[DEPTH, SCORE]] = best.depth, best.score
        return lines

    def _choose_among(self, moves: Sequence[int]) -> None:
        self._engine.status[ROOT_MOVES] = len(moves)
        if moves:
            self._engine.root_moves[: len(moves)] = moves
            self._engine.best_line[FIRST_MOVE] = moves[0]

    def _thought(self, root_scores: dict[int, int]) -> Thought:
        best_line = self._engine.best_line
        line = best_line[FIRST_MOVE:][: max(best_line[LENGTH], 1)].tolist()
        score, depth, nodes = self._engine.status[[SCORE, DEPTH, NODES]].tolist()
        return Thought(line, score, depth, nodes, self._elapsed(), root_scores)

    def _elapsed(self) -> float:
        return time.perf_counter() - self._started
