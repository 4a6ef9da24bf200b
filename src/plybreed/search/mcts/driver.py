"""Tree search as Python drives it: against a clock, and with any evaluation."""

import math
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate, takewhile

import numpy as np

from plybreed.brains.brain import Brain, Offer
from plybreed.brains.predictors import predictor_for
from plybreed.brains.seats import UNIT, Seat
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE, ONGOING
from plybreed.native import bind_all
from plybreed.search.analysis import Analysis, Listener, moves_to_mate
from plybreed.search.limits import Limits
from plybreed.search.mcts import distances, simulation, turns
from plybreed.search.mcts.memory import Search, depth_limit, new_search
from plybreed.search.mcts.selection import support
from plybreed.search.mcts.settings import plan_turn, settle
from plybreed.search.mcts.tree import NO_NODE, children
from plybreed.search.requests import Request
from plybreed.search.scores import is_decisive
from plybreed.support.cancellation import Cancellation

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
        self._cancellation = Cancellation(cancellation)  # which the clock cancels too
        self._search = search = search_for(game, brain, limits, self._cancellation)
        steps = turns.begin, turns.start_turn, turns.advance, turns.conclude
        self._begin, self._start_turn, self._advance, self._conclude = bind_all(search, *steps)
        checks = distances.glance, distances.is_inexact, distances.measure, distances.find_line
        self._glance, self._is_inexact, self._measure, self._find_line = bind_all(search, *checks)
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
        self._cancellation.reset()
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
        self._glance()
        if self._is_inexact(several := all_moves or request.lines > 1):
            left = seconds - (time.perf_counter() - started)
            self._cancellation.run(partial(self._measure, several), left)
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
        search, indexes = self._search, range(self._search.turn.move_count[0])
        ranked = sorted(indexes, key=partial(turns.merit, search), reverse=True)
        judged = [ranked[0], *(it for it in ranked[1:] if search.turn.visits[it])]
        for number, index in enumerate(judged[:lines] if listener else (), 1):
            assert listener
            listener(self._analysis(position, [index], seconds, False), number)
        return self._analysis(position, ranked, seconds, all_moves)

    def _analysis(
        self, position: Position, ranked: list[int], seconds: float, all_moves: bool
    ) -> Analysis:
        """Of the first of these moves, which are indexes."""
        search, turn, tree, game = self._search, self._search.turn, self._search.tree, self._game
        by_code = dict(zip(position.move_codes().tolist(), position.legal_moves(), strict=True))
        names = {by_code[turn.moves[index]]: index for index in ranked}
        visited = {name: index for name, index in names.items() if turn.visits[index]}
        as_chances = game.hides_information or game.has_chance

        def shown(index: int) -> float:
            chance = float(turns.win_rate(search, index))
            return chance if as_chances else turns.move_score(search, index) / UNIT

        child, score = children(tree, tree.root[0])[ranked[0]], turns.move_score(search, ranked[0])
        codes = self._forced_line(child) if is_decisive(score) else self._line(child)
        line = position.name_line(codes)
        return Analysis(
            best=line[0],
            score=shown(ranked[0]),
            mate=moves_to_mate(position, line, score / UNIT),
            pv=_before_dice(position, line) if game.has_chance else line,
            depth=max(int(turn.deepest[0]), 1),
            nodes=int(turn.simulations[0]),
            seconds=seconds,
            moves={name: shown(index) for name, index in visited.items()} if all_moves else None,
            chances=as_chances,
            visits={name: int(turn.visits[at]) for name, at in names.items()},
            win_rates={name: float(turns.win_rate(search, at)) for name, at in visited.items()},
            proven=bool(tree.proofs[child] != ONGOING) and not game.hides_information,
        )

    def _line(self, node: int) -> list[int]:
        """The moves with the most support, until dice are rolled or the tree grows thin."""
        tree, line = self._search.tree, [node]
        while (
            tree.child_counts[node] and tree.movers[node] >= 0 and not self._game.hides_information
        ):
            node = max(children(tree, node), key=partial(support, tree, node))
            if not tree.visits[node]:
                break
            line.append(node)
        return tree.moves[line].tolist()

    def _forced_line(self, node: int) -> list[int]:
        return self._search.mates.killers[: self._find_line(node)].tolist()


def _before_dice(position: Position, line: list[str]) -> list[str]:
    positions = accumulate(line, Position.play, initial=position)
    return line[: len(list(takewhile(lambda it: it.mover != CHANCE, positions)))]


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
