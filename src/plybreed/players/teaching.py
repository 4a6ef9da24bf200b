"""An evaluation under the teaching search."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from plybreed.brains.brain import Brain
from plybreed.brains.chances import score_of
from plybreed.brains.estimates import worth_reader
from plybreed.brains.seats import UNIT
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.score_survey import survey_scores
from plybreed.players.strategy import USE_TREE_SEARCH, Choice, Host, Strategy, Trace, Turn
from plybreed.search.alpha_beta.linear_scores import SUREST
from plybreed.search.analysis import Analysis, best_first, known_returns, moves_to_mate
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.search.teaching.minimax import MAX_RECORDED_NODES, Minimax, as_chance, count_nodes
from plybreed.search.teaching.trees import DiceTree, GameTree, ScoreTree, TextbookTree
from plybreed.support.cancellation import Cancellation, CancelledError


@dataclass(eq=False)
class TeachingSearch(Strategy):
    brain: Brain
    limits: Limits
    pruning: bool
    _readers: dict[Game, Callable[[Position, float], float]] = field(default_factory=dict)

    def host(self, game: Game, cancellation: Cancellation) -> "TeachingHost":
        if game.has_scores and game.is_duel:
            self._reader(game)
        return TeachingHost(self, self.brain.value_function(game), cancellation)

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        host = self.host(position.game, Cancellation())
        return host.think(Turn(position, seed, Request(self.limits.clock)), all_moves)

    def trace(self, position: Position, seed: int, most_nodes: int) -> Trace:
        search = self.start(position, self.brain.value_function(position.game))
        started, depth = time.perf_counter(), self.limits.depth
        root, line = search.trace(position, depth, most_nodes)
        analysis = _analysis(position, root.value, line, depth, search.nodes, started)
        return Trace(
            analysis, root, self.pruning, count_nodes(search.tree, position, depth, most_nodes)
        )

    def start(self, position: Position, evaluate: Callable[[Position], float]) -> Minimax[Position]:
        game = position.game
        game.require_duel("The teaching search", USE_TREE_SEARCH)
        tree = (DiceTree if game.has_chance else GameTree)(position.mover, evaluate)
        if game.has_scores:
            read = self._reader(game)
            tree = ScoreTree(position.mover, lambda it: read(it, evaluate(it)))
        return Minimax(tree, self.pruning, self.limits.ordering)

    def _reader(self, game: Game) -> Callable[[Position, float], float]:
        if game not in self._readers:
            self._readers[game] = worth_reader(self.brain, game)
        return self._readers[game]

    def __getstate__(self) -> dict[str, object]:
        """Kernels belong to their process."""
        return vars(self) | {"_readers": {}}


class TeachingHost(Host):
    def __init__(
        self,
        strategy: TeachingSearch,
        evaluate: Callable[[Position], float],
        cancellation: Cancellation,
    ) -> None:
        self.strategy, self.evaluate, self.cancellation = strategy, evaluate, cancellation
        self.limits, self.clock = strategy.limits, strategy.limits.clock

    def choose(self, turn: Turn) -> Choice:
        found = self.think(turn, all_moves=False)
        score = score_of(found.score, SUREST) / UNIT if found.chances else found.score
        if found.returns:
            score -= survey_scores(turn.position.game).mean
        return Choice(turn.position.read_move(found.best), score)

    def think(self, turn: Turn, all_moves: bool) -> Analysis:
        """A search that is cut short has no result, so one that may be deepens iteratively."""
        started, search = time.perf_counter(), _score_each_move if all_moves else _find_best
        deadline = started + turn.request.budget(self.limits.seconds).hard
        deepest, found = min(self.limits.depth, turn.request.depth), None

        def evaluate_in_time(leaf: Position) -> float:
            if self.cancellation.cancelled or time.perf_counter() > deadline:
                raise CancelledError
            return self.evaluate(leaf)

        def to_depth(depth: int) -> Analysis:
            evaluate = evaluate_in_time if depth > 1 else self.evaluate
            return search(
                self.strategy.start(turn.position, evaluate), turn.position, depth, started
            )

        with suppress(CancelledError):
            for depth in range(1 if deadline < math.inf or turn.listener else deepest, deepest + 1):
                found = to_depth(depth)
                if turn.listener:
                    turn.listener(found, 1)
        return found or to_depth(1)


def _find_best(search: Minimax[Position], root: Position, depth: int, started: float) -> Analysis:
    value, line = search.search(root, depth)
    return _analysis(root, value, line, depth, search.nodes, started)


def _score_each_move(
    search: Minimax[Position], root: Position, depth: int, started: float
) -> Analysis:
    replies = {
        code: search.search(root.after(code), depth - 1, ply=1) for code in search.tree.moves(root)
    }
    best = max(replies, key=lambda code: replies[code][0])
    value, line = replies[best]
    analysis = _analysis(root, value, [best, *line], depth, search.nodes + 1, started)
    scores = {root.name(code): _shown(root, value) for code, (value, _) in replies.items()}
    return replace(analysis, moves=best_first(scores, analysis.best))


def _analysis(
    position: Position, value: float, line: list[int], depth: int, nodes: int, started: float
) -> Analysis:
    seconds, names = time.perf_counter() - started, position.name_line(line)
    if position.game.has_scores:
        score, other = _shown(position, value), _shown(position, -value)
        returns = known_returns(position, (other, score) if position.mover else (score, other))
        return Analysis(names[0], score, None, names, depth, nodes, seconds, None, returns=returns)
    mate = moves_to_mate(position, names, value)
    score, chances = _shown(position, value), position.game.has_chance
    return Analysis(names[0], score, mate, names, depth, nodes, seconds, None, chances=chances)


def _shown(position: Position, value: float) -> float:
    if position.game.has_scores:
        return round(survey_scores(position.game).mean + value, 6) + 0.0
    return as_chance(value) if position.game.has_chance else value


def trace_textbook_tree(text: str, pruning: bool, most_nodes: int = MAX_RECORDED_NODES) -> Trace:
    tree = TextbookTree(text)
    search, started = Minimax(tree, pruning), time.perf_counter()
    root, line = search.trace(tree.root, tree.depth, most_nodes)
    names, seconds = [str(move + 1) for move in line], time.perf_counter() - started
    analysis = Analysis(names[0], root.value, None, names, tree.depth, search.nodes, seconds, None)
    return Trace(analysis, root, pruning, count_nodes(tree, tree.root, tree.depth))
