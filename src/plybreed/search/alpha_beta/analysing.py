"""What alpha-beta adds to an analysis: MultiPV, helper threads, and each move's score."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from plybreed.brains.brain import ValueBrain
from plybreed.brains.seats import UNIT
from plybreed.games.position import Position
from plybreed.search.alpha_beta import deepening, pacing
from plybreed.search.alpha_beta.helpers import Helpers
from plybreed.search.alpha_beta.return_scores import GRAINS
from plybreed.search.alpha_beta.thread import MAX_PLY, thread_for, thread_under
from plybreed.search.analysis import Analysis, best_first
from plybreed.search.driver import Driver
from plybreed.search.interface import CompiledSearch
from plybreed.search.limits import Limits
from plybreed.support.errors import InputError


class BestLine(NamedTuple):
    """With moves as codes, and the root's score over its grain, which may change."""

    pv: list[int]
    score: float
    depth: int


class AlphaBeta(Driver):
    kernels = (deepening.step,)
    _brain: ValueBrain

    def new_game(self) -> None:
        super().new_game()
        self._helpers.new_game()

    def under(self, limits: Limits) -> CompiledSearch:
        return deepening.compiled(thread_under(self._thread, limits))

    def _compile(self) -> CompiledSearch:
        self._thread = thread = thread_for(
            self._game, self._brain, self._limits, self._cancellation
        )
        self._root = thread.root
        self._helpers = Helpers(self._game, self._brain, self._limits, thread.tables)
        return deepening.compiled(thread)

    def _run(self, work: Callable[[], None], seed: int) -> None:
        self._best_lines = list[BestLine]()
        if self._limits.threads == 1:
            return super()._run(work, seed)
        with self._helpers.searching(self._position, seed, self.compiled.task.nodes[0]):
            return super()._run(work, seed)

    def _step(self) -> bool:
        going_on = super()._step()
        if self.compiled.task.lines[0] == 1 or not self._root.depth[0]:
            return going_on
        self._search_other_lines()
        return going_on and not self._root.stopped[0] and pacing.has_time(self._thread)

    def _lines(self, going_on: bool) -> Iterator[Analysis]:
        if self._root.depth[0]:
            lines = self._best_lines or [self._best_line()]
            for each in lines:
                self._restore(each)
                yield self._analysis()
            self._restore(lines[0])

    def _search_other_lines(self) -> None:
        """Each is searched without the moves of those before it.

        A selective search may score a later line higher, and then that is the one to play.
        Lines of two depths cannot be ranked, so an unfinished iteration gives way to the last.
        """
        root, found, rest = self._root, [self._best_line()], self._moves.tolist()
        wanted = min(self.compiled.task.lines[0], len(rest))
        while len(found) < wanted and not root.stopped[0]:
            rest.remove(found[-1].pv[0])
            self._choose_among(rest)
            root.depth[0] = found[0].depth - 1
            self.compiled.step()
            if not root.stopped[0]:
                found.append(self._best_line())
        if not (root.stopped[0] and self._best_lines):
            self._best_lines = sorted(found, key=lambda it: -it.score)
        self._choose_among(self._moves.tolist())
        self._restore(self._best_lines[0])

    def _choose_among(self, moves: Sequence[int]) -> None:
        root = self._root
        root.move_count[0], root.moves[: len(moves)], root.pv[0] = len(moves), moves, moves[0]

    def _best_line(self) -> BestLine:
        root = self._root
        pv = root.pv[: max(root.pv_length[0], 1)].tolist()
        return BestLine(pv, root.score[0] / self._thread.scale.numbers[GRAINS], int(root.depth[0]))

    def _restore(self, line: BestLine) -> None:
        root, (pv, _, depth) = self._root, line
        score = round(line.score * self._thread.scale.numbers[GRAINS])
        root.pv_length[0], root.pv[: len(pv)] = len(pv), pv
        root.depth[0], root.score[0] = depth, score
        root.best_moves[depth - 1], root.best_scores[depth - 1] = pv[0], score

    def _analysis(self, all_moves: bool = False) -> Analysis:
        found = super()._analysis()
        if found.returns:
            end = reduce(Position.play, found.pv, self._position).outcome
            estimates = self.compiled.found.returns[: self._game.players].tolist()
            returns = end.returns if end else tuple(map(self._rounded, estimates))
            found = replace(found, returns=returns, score=returns[self._position.mover])
            found = replace(found, at_horizon=False) if end else found
        if not all_moves and self._limits.threads == 1:
            return found
        moves = best_first(self._move_scores(), found.best) if all_moves else None
        return replace(found, nodes=found.nodes + self._helpers.nodes, moves=moves)

    def _rounded(self, prospect: float) -> float:
        """Without the grains that prefer a quicker win."""
        if self._game.is_plain_duel:
            return float(prospect)
        blur = 2 * MAX_PLY / self._thread.scale.numbers[GRAINS]
        return round(float(prospect), math.floor(-math.log10(blur))) + 0.0

    def _move_scores(self) -> dict[str, float]:
        root, thread = self._root, self._thread
        if not root.depth[0]:
            raise InputError(
                "The limit came before every move had a score. Allow more nodes or time."
            )
        names = map(self._position.name, root.scored_moves[: len(self._moves)].tolist())
        is_raw = not (thread.setup.has_chance or thread.setup.has_returns)
        return {
            name: score / UNIT if is_raw else self._rounded(deepening.prospect(thread, score))
            for name, score in zip(names, root.exact_scores.tolist(), strict=False)
        }
