"""Tree search as Python drives it: against a clock, and with any evaluation."""

import math
import time
from collections.abc import Callable

import numpy as np

from plybreed.brains.brain import UNIT, Brain, Offer, Seat
from plybreed.brains.predictors import predictor_for
from plybreed.cancellation import Cancellation
from plybreed.games.game import Game, Position
from plybreed.games.rules import ONGOING
from plybreed.native import bind_all
from plybreed.search.analysis import Analysis, Listener, moves_to_mate
from plybreed.search.limits import Limits
from plybreed.search.mcts import simulation, turns
from plybreed.search.mcts.memory import Search, depth_limit, new_search
from plybreed.search.mcts.settings import plan_turn, settle
from plybreed.search.mcts.tree import NO_NODE, children
from plybreed.search.requests import Request
from plybreed.search.scores import final_score

SLICE_SECONDS = 0.001  # between two looks at the clock
FIRST_REPORT_SECONDS, LONGEST_SILENCE = 0.05, 2.0
SHARE_OF_CLOCK = 1.6  # times the soft budget, which allows for an iteration that runs on


def search_for(game: Game, brain: Brain, limits: Limits, cancellation: Cancellation) -> Search:
    settings = settle(game, brain.offers, limits)
    return new_search(game, predictor_for(brain, game), settings, limits, cancellation)


class Mcts:
    """Its methods are as `AlphaBeta`'s."""

    @staticmethod
    def seat(game: Game, brain: Brain, limits: Limits, cancellation: Cancellation) -> Seat:
        search = search_for(game, brain, limits, cancellation)
        begin, choose = bind_all(search, turns.begin, turns.choose)
        return Seat(begin, choose, np.zeros(0), search.turn.simulations, search.turn.score)

    def __init__(
        self, game: Game, brain: Brain, limits: Limits, cancellation: Cancellation
    ) -> None:
        self._game, self._brain, self._limits = game, brain, limits
        self._search = search = search_for(game, brain, limits, cancellation)
        steps = turns.begin, turns.start_turn, turns.advance, turns.conclude
        self._begin, self._start_turn, self._advance, self._conclude = bind_all(search, *steps)
        if Offer.COMPILED not in brain.offers:
            self._advance = _advancing_in_python(search, game, brain.value_function(game))

    def new_game(self) -> None:
        self._begin(self._brain.parameters())

    @property
    def score(self) -> float:
        return int(self._search.turn.score[0]) / UNIT

    def search(
        self,
        position: Position,
        seed: int,
        request: Request,
        listener: Listener | None = None,
        all_moves: bool = False,
    ) -> Analysis:
        started, budget = time.perf_counter(), request.budget(self._limits.seconds)
        seconds = min(SHARE_OF_CLOCK * budget.soft, budget.hard)
        self._plan(request, seconds)
        moves = np.array(request.moves, np.int64) if request.moves else position.move_codes()
        self._start_turn(position.state(), position.history(), moves, seed)
        stride, last, next_report = 1, 0.0, FIRST_REPORT_SECONDS
        while self._advance(stride) and (spent := time.perf_counter() - started) < seconds:
            stride = 2 * stride if spent - last < SLICE_SECONDS / 2 else max(stride * 3 // 4, 1)
            last = spent
            if listener and spent >= next_report and not self._game.hides_information:
                self._report(position, spent, request.lines, listener)
                next_report = spent + min(spent, LONGEST_SILENCE)
        return self._report(
            position, time.perf_counter() - started, request.lines, listener, all_moves
        )

    def _plan(self, request: Request, seconds: float) -> None:
        limits, turn = self._limits, self._search.turn
        limits = limits._replace(
            depth=min(limits.depth, request.depth),
            nodes=min(limits.nodes, request.nodes),
            seconds=seconds if seconds < math.inf else None,
        )
        turn.simulation_limit[0], turn.tree_limit[0] = plan_turn(self._game, limits)
        turn.depth_limit[0] = depth_limit(limits.depth)

    def _report(
        self,
        position: Position,
        seconds: float,
        lines: int,
        listener: Listener | None,
        all_moves: bool = False,
    ) -> Analysis:
        self._conclude()
        turn = self._search.turn
        count = int(turn.move_count[0])
        ranked = np.lexsort((-turn.chances[:count], -turn.votes[:count])).tolist()
        for number, index in enumerate(ranked[:lines] if listener else (), 1):
            assert listener
            listener(self._analysis(position, [index], seconds, False), number)
        return self._analysis(position, ranked, seconds, all_moves)

    def _analysis(
        self, position: Position, ranked: list[int], seconds: float, all_moves: bool
    ) -> Analysis:
        """Of the first of these moves, which are indexes."""
        turn, game = self._search.turn, self._game
        by_code = dict(zip(position.move_codes().tolist(), position.legal_moves(), strict=True))
        names = {by_code[turn.moves[index]]: index for index in ranked}
        win_rates = {name: float(turn.chances[at] / turn.trees[0]) for name, at in names.items()}
        pv, score = position.name_line(self._line(ranked[0])), self._score(ranked[0])
        as_chances = game.hides_information or game.has_chance
        scores = win_rates if as_chances else {it: self._score(at) for it, at in names.items()}
        return Analysis(
            best=pv[0],
            score=scores[pv[0]],
            mate=moves_to_mate(position, pv, score),
            pv=pv,
            depth=max(int(turn.deepest[0]), 1),
            nodes=int(turn.simulations[0]),
            seconds=seconds,
            moves=scores if all_moves else None,
            chances=as_chances,
            visits={name: int(turn.visits[at]) for name, at in names.items()},
            win_rates=win_rates,
        )

    def _score(self, index: int) -> float:
        tree, turn = self._search.tree, self._search.turn
        child = children(tree, root := tree.root[0])[index]
        if self._game.hides_information or tree.proofs[child] == ONGOING:
            return turns.log_odds(turn.chances[index] / turn.trees[0]) / UNIT
        plies = int(tree.distances[child]) + 1
        return final_score(tree.proofs[child], tree.movers[root], plies) / UNIT

    def _line(self, index: int) -> list[int]:
        """The moves with the most support, until dice are rolled or the tree grows thin."""
        search, tree = self._search, self._search.tree
        line = [node := children(tree, tree.root[0])[index]]
        while tree.child_counts[node] and tree.movers[node] >= 0 and not search.hides_information:
            node = max(children(tree, node), key=lambda it: turns.support(search, line[-1], it))
            if not tree.visits[node]:
                break
            line.append(node)
        return tree.moves[line].tolist()


def _advancing_in_python(
    search: Search, game: Game, evaluate: Callable[[Position], float]
) -> Callable[[int], bool]:
    """As `turns.advance`, for an evaluation that kernels cannot call."""
    steps = turns.goes_on, simulation.descend, simulation.needs_prediction, simulation.finish
    goes_on, descend, needs_prediction, finish = bind_all(search, *steps)
    state, history = search.simulation.state, search.simulation.history

    def advance(simulations: int) -> bool:
        for _ in range(simulations):
            if not goes_on():
                return False
            score, move_count = 0.0, descend(NO_NODE)
            if needs_prediction(move_count):
                score = evaluate(Position(game, state.copy(), history.copy()))
            finish(move_count, round(score * UNIT))
        return True

    return advance
