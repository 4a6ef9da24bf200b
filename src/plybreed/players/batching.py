"""Minimax for an evaluation that scores many positions in one call, as a neural network does.

Pruning would need each score before it chose the next leaf. So the whole tree is walked twice:
once to list its leaves, which join those of the games beside it, and once with their scores.
"""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.strategy import Choice, Host, Strategy, Trace, Turn
from plybreed.players.teaching import TeachingHost, TeachingSearch
from plybreed.search.analysis import Analysis
from plybreed.support.cancellation import Cancellation

MOST_POSITIONS = 4096  # in one call

Scores = deque[float]


@dataclass(eq=False)
class BatchedSearch(Strategy):
    evaluate_many: Callable[[list[Position]], list[float]]
    search: TeachingSearch
    _waiting: list[tuple[Position, Scores]] = field(default_factory=list)
    """Each leaf, and where its score is to go."""

    def host(self, game: Game, cancellation: Cancellation) -> "_BatchedHost":
        return _BatchedHost(self)

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        return _BatchedHost(self).scored(turn := Turn(position, seed)).think(turn, all_moves)

    def trace(self, position: Position, seed: int, most_nodes: int) -> Trace:
        return self.search.trace(position, seed, most_nodes)

    def add(self, leaf: Position, scores: Scores) -> None:
        self._waiting.append((leaf, scores))
        if len(self._waiting) == MOST_POSITIONS:
            self.score_waiting()

    def score_waiting(self) -> None:
        waiting, self._waiting = self._waiting, []
        found = self.evaluate_many([leaf for leaf, _ in waiting]) if waiting else []
        for (_, scores), score in zip(waiting, found, strict=True):
            scores.append(score)


class _BatchedHost(Host):
    def __init__(self, batched: BatchedSearch) -> None:
        limits = batched.search.limits._replace(ordering=False)
        self._batched, self._minimax = (
            batched,
            replace(batched.search, limits=limits, pruning=False),
        )
        self._prepared: Turn | None = None

    def prepare(self, turn: Turn) -> None:
        self._prepared, self._scores, self._leaves = turn, Scores(), 0
        self._minimax.start(turn.position, self._list).search(
            turn.position, self._minimax.limits.depth
        )

    def choose(self, turn: Turn) -> Choice:
        return self.scored(turn).choose(turn)

    def scored(self, turn: Turn) -> TeachingHost:
        """A host for this turn alone, which finds each leaf's score ready."""
        if turn is not self._prepared:
            self.prepare(turn)
        if len(self._scores) < self._leaves:
            self._batched.score_waiting()
        self._prepared, scores = None, self._scores
        return TeachingHost(self._minimax, lambda _: scores.popleft(), Cancellation())

    def _list(self, leaf: Position) -> float:
        self._leaves += 1
        self._batched.add(leaf, self._scores)
        return 0.0
