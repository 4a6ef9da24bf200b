"""Alpha-beta as Python drives it: against a clock, interruptible, and with MultiPV."""

import time
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import ValueBrain
from plybreed.brains.seats import UNIT, Seat
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import bind, bind_all
from plybreed.search.alpha_beta import deepening, linear_scores
from plybreed.search.alpha_beta.helpers import Helpers
from plybreed.search.alpha_beta.pacing import Pacer
from plybreed.search.alpha_beta.thread import thread_for, unstoppable
from plybreed.search.analysis import Analysis, Listener, best_first, moves_to_mate
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError

FIRST_ITERATION_NODES = 1000  # which no clock or cancellation cuts short


class SearchResult(NamedTuple):
    """With moves as codes, and the score as in `scores`."""

    pv: list[int]
    score: int
    depth: int


class AlphaBeta:
    """A search with one brain. It keeps its tables from move to move until `new_game`."""

    @staticmethod
    def seat(game: Game, brain: ValueBrain, limits: Limits, cancellation: Cancellation) -> Seat:
        """The same search for the compiled game loop, which has no clock."""
        thread = thread_for(game, brain, limits, cancellation)
        begin, choose = bind_all(thread, deepening.begin, deepening.choose)
        return Seat(begin, choose, np.zeros(0), thread.root.nodes, thread.root.score)

    def __init__(
        self, game: Game, brain: ValueBrain, limits: Limits, cancellation: Cancellation
    ) -> None:
        self._brain, self._limits = brain, limits
        self._cancellation = Cancellation(cancellation)  # which the clock cancels too
        self._thread = thread = thread_for(game, brain, limits, self._cancellation)
        self._root, self._helpers = thread.root, Helpers(game, brain, limits, thread.tables)
        self._begin, self._set_position, self._deepen = bind_all(
            thread, deepening.begin, deepening.set_position, deepening.deepen
        )
        self._deepen_regardless = bind(deepening.deepen, unstoppable(thread))

    def new_game(self) -> None:
        self._begin(self._brain.parameters())
        self._helpers.new_game()

    @property
    def score(self) -> float:
        """The last search's, in the evaluation's unit."""
        score = int(self._root.score[0])
        return (linear_scores.log_odds(score) if self._thread.settings.has_chance else score) / UNIT

    def search(
        self,
        position: Position,
        seed: int,
        request: Request,
        listener: Listener | None = None,
        all_moves: bool = False,
    ) -> Analysis:
        self._started, self._position = time.perf_counter(), position
        budget = request.budget(self._limits.seconds)
        self._cancellation.reset()
        self._set_position(position.state(), position.history(), position.move_codes(), seed)
        self._root.score_all[0] = all_moves
        share = -(-min(request.nodes, self._limits.nodes) // self._limits.threads)
        self._root.node_limit[0] = share
        if not request.moves and (all_moves or request.lines > 1):
            request = request._replace(moves=tuple(position.move_codes().tolist()))
        self._choose_among(request.moves)
        iterate = partial(self._iterate, request, Pacer(budget), listener)
        with self._helpers.searching(position, seed, share):
            root_scores = self._cancellation.run(iterate, budget.hard - self._elapsed())
        if all_moves and not root_scores:
            raise InputError(
                "The limit came before every move had a score. Allow more nodes or time."
            )
        return self._analysis(self._result(), root_scores)

    def _iterate(self, request: Request, pacer: Pacer, listener: Listener | None) -> dict[int, int]:
        """Returns each root move's score, if those were wanted and an iteration finished."""
        root, root_scores, lines = self._root, {}, list[SearchResult]()
        while True:
            going_on = self._deepen()
            if not root.depth[0] and self._cancellation.cancelled:
                self._finish_first_iteration()
            if root.score_all[0] and not root.stopped[0]:
                moves = self._thread.stack.moves[0, : len(request.moves)].tolist()
                root_scores = dict(zip(moves, root.scores.tolist(), strict=False))
            if listener and root.depth[0]:
                lines = self._multipv(request, lines) if request.lines > 1 else [self._result()]
                for number, line in enumerate(lines, 1):
                    listener(self._analysis(line, {}), number)
            seconds = pacer.seconds_after(int(root.pv[0]), int(root.score[0]))
            spent = root.depth[0] >= request.depth or self._elapsed() >= seconds
            if spent or root.stopped[0] or not going_on:
                return root_scores

    def _finish_first_iteration(self) -> None:
        """Without it, the answer would be whichever move is listed first."""
        root = self._root
        root.stopped[0] = False
        root.node_limit[0] = min(root.node_limit[0], root.nodes[0] + FIRST_ITERATION_NODES)
        self._deepen_regardless()

    def _multipv(self, request: Request, previous: list[SearchResult]) -> list[SearchResult]:
        """The best lines, best first: each is searched without the moves of those before it.

        A selective search may score a later line higher, and then that is the one to play.
        Lines of two depths cannot be ranked, so an unfinished iteration gives way to `previous`.
        """
        root, lines, rest = self._root, [self._result()], list(request.moves)
        while len(lines) < min(request.lines, len(request.moves)) and not root.stopped[0]:
            rest.remove(lines[-1].pv[0])
            self._choose_among(rest)
            root.depth[0] = lines[0].depth - 1
            self._deepen()
            if not root.stopped[0]:
                lines.append(self._result())
        lines.sort(key=lambda it: -it.score)
        lines = previous if root.stopped[0] and previous else lines
        self._choose_among(request.moves)
        best = lines[0]
        root.pv_length[0], root.pv[: len(best.pv)] = len(best.pv), best.pv
        root.depth[0], root.score[0] = best.depth, best.score
        return lines

    def _choose_among(self, moves: Sequence[int]) -> None:
        self._root.move_count[0] = len(moves)
        if moves:
            self._root.moves[: len(moves)] = moves
            self._root.pv[0] = moves[0]

    def _result(self) -> SearchResult:
        root = self._root
        pv = root.pv[: max(root.pv_length[0], 1)].tolist()
        return SearchResult(pv, int(root.score[0]), int(root.depth[0]))

    def _analysis(self, result: SearchResult, root_scores: dict[int, int]) -> Analysis:
        position, score, seconds = self._position, self._shown(result.score), self._elapsed()
        pv, nodes = position.name_line(result.pv), int(self._root.nodes[0]) + self._helpers.nodes
        scores = {position.name(code): self._shown(each) for code, each in root_scores.items()}
        mate = moves_to_mate(position, pv, result.score / UNIT)
        moves, chances = best_first(scores, pv[0]) or None, self._thread.settings.has_chance
        return Analysis(
            pv[0], score, mate, pv, result.depth, nodes, seconds, moves, chances=chances
        )

    def _shown(self, score: int) -> float:
        has_chance = self._thread.settings.has_chance
        return linear_scores.chance_to_win(score) if has_chance else score / UNIT

    def _elapsed(self) -> float:
        return time.perf_counter() - self._started
