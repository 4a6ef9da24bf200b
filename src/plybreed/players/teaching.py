"""An evaluation under the teaching search."""

import math
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from plybreed.brains.brain import UNIT, Evaluator, ValueBrain
from plybreed.cancellation import Cancellation, CancelledError
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.strategy import Choice, Host, Strategy, Trace, Turn
from plybreed.search.analysis import Analysis, best_first, moves_to_mate
from plybreed.search.clocks import Clock
from plybreed.search.minimax import MAX_RECORDED_NODES, Minimax, count_nodes
from plybreed.search.requests import Request
from plybreed.search.trees import GameTree, TextbookTree

Evaluate = Callable[[Position], float]
"""Scores an unfinished position for its mover."""


@dataclass(eq=False)
class TeachingSearch(Strategy):
    new_evaluate: Callable[[int], Evaluate]
    """Makes the evaluation for one search, given its seed."""
    depth: int
    pruning: bool
    ordering: bool
    seconds: float | None = None
    clock: Clock | None = None

    def host(self, game: Game, cancellation: Cancellation) -> "_TeachingHost":
        self.new_evaluate(0)  # compiles, before any clock runs
        return _TeachingHost(self, cancellation)

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        if not all_moves:
            host = self.host(position.game, Cancellation())
            return host.think(Turn(position, seed, Request(self.clock)))
        search = self.start(position, self.new_evaluate(seed))
        started = time.perf_counter()
        replies = {
            code: search.search(position.after(code), self.depth - 1, ply=1)
            for code in search.tree.moves(position)
        }
        best = max(replies, key=lambda code: replies[code][0])
        value, line = replies[best]
        analysis = _analysis(position, value, [best, *line], self.depth, search.nodes + 1, started)
        scores = {position.name(code): value for code, (value, _) in replies.items()}
        return replace(analysis, moves=best_first(scores, analysis.best))

    def trace(self, position: Position, seed: int, most_nodes: int) -> Trace:
        search = self.start(position, self.new_evaluate(seed))
        started = time.perf_counter()
        root, line = search.trace(position, self.depth, most_nodes)
        analysis = _analysis(position, root.value, line, self.depth, search.nodes, started)
        return Trace(
            analysis, root, self.pruning, count_nodes(search.tree, position, self.depth, most_nodes)
        )

    def start(self, position: Position, evaluate: Evaluate) -> Minimax[Position]:
        return Minimax(GameTree(position.mover, evaluate), self.pruning, self.ordering)


class _TeachingHost(Host):
    def __init__(self, strategy: TeachingSearch, cancellation: Cancellation) -> None:
        self.strategy, self.cancellation, self.clock = strategy, cancellation, strategy.clock

    def choose(self, turn: Turn) -> Choice:
        found = self.think(turn)
        return Choice(turn.position.read_move(found.best), found.score)

    def think(self, turn: Turn) -> Analysis:
        """A search that is cut short has no result, so one that may be deepens iteratively."""
        started = time.perf_counter()
        deadline = started + turn.request.budget(self.strategy.seconds).hard
        deepest, found = min(self.strategy.depth, turn.request.depth), None
        with suppress(CancelledError):
            for depth in range(1 if deadline < math.inf or turn.listener else deepest, deepest + 1):
                found = self._search(turn, depth, started, deadline if depth > 1 else None)
                if turn.listener:
                    turn.listener(found, 1)
        return found or self._search(turn, 1, started, None)

    def _search(self, turn: Turn, depth: int, started: float, deadline: float | None) -> Analysis:
        """Without a deadline, it cannot be cancelled either."""
        evaluate = self.strategy.new_evaluate(turn.seed)
        if deadline is not None:
            evaluate = partial(self._unless_stopped, evaluate, deadline)
        search = self.strategy.start(turn.position, evaluate)
        value, line = search.search(turn.position, depth)
        return _analysis(turn.position, value, line, depth, search.nodes, started)

    def _unless_stopped(self, evaluate: Evaluate, deadline: float, leaf: Position) -> float:
        if self.cancellation.cancelled or time.perf_counter() > deadline:
            raise CancelledError
        return evaluate(leaf)


def _analysis(
    position: Position, value: float, line: list[int], depth: int, nodes: int, started: float
) -> Analysis:
    seconds, names = time.perf_counter() - started, position.name_line(line)
    mate = moves_to_mate(position, names, value)
    return Analysis(names[0], value, mate, names, depth, nodes, seconds, None)


class BrainEvaluation:
    """Called with a seed, it gives the brain's `Evaluate`. Each thread builds its own, once."""

    def __init__(self, brain: ValueBrain, game: Game) -> None:
        self.brain, self.game, self._thread = brain, game, threading.local()

    def __reduce__(self) -> tuple[object, ...]:
        return BrainEvaluation, (self.brain, self.game)

    def __call__(self, seed: int) -> Evaluate:
        if not hasattr(self._thread, "evaluator"):
            self._thread.evaluator = self.brain.evaluator(self.game)
            self._thread.evaluator.begin(self.brain.parameters())
        return partial(_evaluate_alone, self._thread.evaluator)


def _evaluate_alone(evaluator: Evaluator, position: Position) -> float:
    evaluator.focus(state := position.state())
    return evaluator.evaluate(state) / UNIT


def trace_textbook_tree(text: str, pruning: bool, most_nodes: int = MAX_RECORDED_NODES) -> Trace:
    tree = TextbookTree(text)
    search, started = Minimax(tree, pruning), time.perf_counter()
    root, line = search.trace(tree.root, tree.depth, most_nodes)
    names, seconds = [str(move + 1) for move in line], time.perf_counter() - started
    analysis = Analysis(names[0], root.value, None, names, tree.depth, search.nodes, seconds, None)
    return Trace(analysis, root, pruning, count_nodes(tree, tree.root, tree.depth))
