"""An evaluation under the teaching search."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from plybreed.brains.brain import UNIT, Evaluator, ValueBrain
from plybreed.cancellation import Cancellation, CancelledError
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.strategy import Choice, Host, Strategy, Turn
from plybreed.search.analysis import Analysis, best_first, moves_to_mate
from plybreed.search.minimax import MAX_RECORDED_NODES, Minimax, Visit, count_nodes
from plybreed.search.trees import GameTree, TextbookTree

Evaluate = Callable[[Position], float]
"""Scores an unfinished position for its mover."""


class Trace(NamedTuple):
    """A recorded search."""

    analysis: Analysis
    root: Visit
    pruning: bool
    minimax_nodes: int | None
    """How many nodes it would visit without pruning, unless they are too many to count."""

    @property
    def nodes_saved(self) -> int | None:
        return None if self.minimax_nodes is None else self.minimax_nodes - self.analysis.nodes


@dataclass(eq=False)
class TeachingSearch(Strategy):
    new_evaluate: Callable[[int], Evaluate]
    """Makes the evaluation for one search, given its seed."""
    depth: int
    pruning: bool
    ordering: bool

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        self.new_evaluate(0)  # compiles, before any clock runs
        return _TeachingHost(self, cancellation)

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        search = self.start(position, self.new_evaluate(seed))
        started = time.perf_counter()
        if not all_moves:
            value, line = search.search(position, self.depth)
            return self._analysis(position, value, line, search.nodes, started)
        replies = {
            code: search.search(position.after(code), self.depth - 1, ply=1)
            for code in search.tree.moves(position)
        }
        best = max(replies, key=lambda code: replies[code][0])
        analysis = self._analysis(
            position, replies[best][0], [best, *replies[best][1]], search.nodes + 1, started
        )
        scores = {position.name(code): value for code, (value, _) in replies.items()}
        return replace(analysis, moves=best_first(scores, analysis.best))

    def trace(self, position: Position, seed: int, most_nodes: int) -> Trace:
        search = self.start(position, self.new_evaluate(seed))
        started = time.perf_counter()
        root, line = search.trace(position, self.depth, most_nodes)
        analysis = self._analysis(position, root.value, line, search.nodes, started)
        return Trace(
            analysis, root, self.pruning, count_nodes(search.tree, position, self.depth, most_nodes)
        )

    def start(self, position: Position, evaluate: Evaluate) -> Minimax[Position]:
        return Minimax(GameTree(position.mover, evaluate), self.pruning, self.ordering)

    def _analysis(
        self, position: Position, value: float, line: list[int], nodes: int, started: float
    ) -> Analysis:
        seconds, names = time.perf_counter() - started, position.name_line(line)
        mate = moves_to_mate(position, names, value)
        return Analysis(names[0], value, mate, names, self.depth, nodes, seconds, None)


class _TeachingHost(Host):
    def __init__(self, strategy: TeachingSearch, cancellation: Cancellation) -> None:
        self.strategy, self.cancellation = strategy, cancellation

    def choose(self, turn: Turn) -> Choice:
        """A search that is cut short has no result, so one of a single ply stands in."""
        position, evaluate = turn.position, self.strategy.new_evaluate(turn.seed)

        def evaluate_unless_cancelled(leaf: Position) -> float:
            self.cancellation.check()
            return evaluate(leaf)

        depth = min(self.strategy.depth, turn.request.depth)
        try:
            found = self.strategy.start(position, evaluate_unless_cancelled).search(position, depth)
        except CancelledError:
            found = self.strategy.start(position, evaluate).search(position, 1)
        return Choice(found[1][0], found[0])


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
