"""The engine as Python drives it: against a clock, and interruptible."""

import math
import time
from concurrent.futures import ThreadPoolExecutor, wait
from typing import NamedTuple

from plybreed.brains.brain import ValueBrain
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Words, bind_all
from plybreed.search import deepening
from plybreed.search.engine import (
    DEPTH,
    FIRST_MOVE,
    LENGTH,
    NODES,
    SCORE,
    SCORE_ALL,
    STOPPED,
    new_engine,
)
from plybreed.search.limits import Limits

MOVES_TO_PLAN_FOR = 25
SHARE_OF_INCREMENT = 0.8
OVERRUN = 2.5  # an iteration under way may take this many times the move's share
MOST_OF_CLOCK = 0.4  # but never more of what is left


class Budget(NamedTuple):
    """In seconds."""

    soft: float = math.inf
    """No iteration starts after this."""
    hard: float = math.inf


class Thought(NamedTuple):
    """What a search found. Scores are as in `scores`, and moves are codes."""

    line: list[int]
    score: int
    depth: int
    nodes: int
    seconds: float
    root_scores: dict[int, int]


def budget_for(limits: Limits, clock_left: float | None = None) -> Budget:
    fixed = math.inf if limits.seconds is None else limits.seconds
    if limits.clock is None:
        return Budget(fixed, fixed)
    left = limits.clock.base if clock_left is None else clock_left
    share = left / MOVES_TO_PLAN_FOR + SHARE_OF_INCREMENT * limits.clock.increment
    hard = min(OVERRUN * share, MOST_OF_CLOCK * left, fixed)
    return Budget(hard / 4, hard)


class Thinker:
    """One engine with one brain. It keeps its tables from move to move until `new_game`."""

    def __init__(self, game: Game, brain: ValueBrain, limits: Limits, abandon: Words) -> None:
        self._brain = brain
        self._engine = new_engine(game, brain.evaluator(game), limits, abandon)
        self._begin, self._set_position, self._deepen = bind_all(
            self._engine, deepening.begin, deepening.set_position, deepening.deepen
        )

    def new_game(self) -> None:
        self._begin(self._brain.parameters())

    def stop(self) -> None:
        """Any thread may end the search under way."""
        self._engine.stop[0] = 1

    def think(
        self, position: Position, seed: int, budget: Budget, score_all: bool = False
    ) -> Thought:
        """The search gets a thread of its own, and this one keeps the time and hears Ctrl-C."""
        self._engine.stop[0] = 0
        self._set_position(position.state(), position.history(), position.move_codes(), seed)
        self._engine.status[SCORE_ALL] = score_all
        with ThreadPoolExecutor(1) as thread:
            try:
                deadline = time.perf_counter() + budget.hard
                search = thread.submit(
                    self._iterate, len(position.move_codes()) * score_all, budget.soft
                )
                while not search.done() and (left := deadline - time.perf_counter()) > 0:
                    wait(
                        [search], timeout=min(left, 0.2)
                    )  # Windows hears Ctrl-C only between waits
            finally:
                self.stop()
        return search.result()

    def _iterate(self, moves_to_score: int, seconds: float) -> Thought:
        engine, started, root_scores = self._engine, time.perf_counter(), {}
        going_on = True
        while going_on:
            going_on = self._deepen() and time.perf_counter() - started < seconds
            if not engine.status[STOPPED]:
                moves = engine.moves[0, :moves_to_score].tolist()
                root_scores = dict(zip(moves, engine.root_scores.tolist(), strict=False))
        line = engine.best_line[FIRST_MOVE:][: max(engine.best_line[LENGTH], 1)].tolist()
        score, depth, nodes = engine.status[[SCORE, DEPTH, NODES]].tolist()
        return Thought(line, score, depth, nodes, time.perf_counter() - started, root_scores)
