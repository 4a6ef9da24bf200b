"""What tree search adds to an analysis: each move's visits, and evaluations written in Python."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from plybreed.brains.brain import Offer
from plybreed.brains.seats import UNIT
from plybreed.games.position import Position
from plybreed.games.rules import ONGOING
from plybreed.native import Floats, Words, bind, bind_all, kernel
from plybreed.search.analysis import Analysis
from plybreed.search.driver import Driver
from plybreed.search.interface import CompiledSearch
from plybreed.search.mcts import information_sets, simulation, turns
from plybreed.search.mcts.memory import PLAYOUT_SHARE, Search, search_for
from plybreed.search.mcts.tree import NO_NODE, children
from plybreed.search.stopwatch import elapsed

FIRST_REPORT_SECONDS, LONGEST_SILENCE = 0.05, 2.0


class Mcts(Driver):
    """With hidden information it is PIMC."""

    kernels = turns.step, turns.start, turns.report
    _is_ismcts = False

    def _compile(self) -> CompiledSearch:
        self._search = search = search_for(
            self._game, self._brain, self._limits, self._cancellation, self._is_ismcts
        )
        self._list_merits = bind(_list_merits, search)
        if Offer.COMPILED in self._brain.offers:
            return turns.compiled(search, bind(self.kernels[0], search))
        return turns.compiled(search, self._stepping_in_python())

    def _stepping_in_python(self) -> Callable[[], bool]:
        """As `turns.step`, for an evaluation that kernels cannot call."""
        descent = information_sets.descend if self._is_ismcts else simulation.descend
        steps = descent, simulation.needs_prediction, simulation.finish
        descend, needs_prediction, finish = bind_all(self._search, *steps)
        goes_on, conclude = bind_all(self._search, turns.goes_on, turns.conclude)
        game, leaf, cancellation = self._game, self._search.simulation, self._cancellation
        evaluate = self._brain.value_function(game)

        def step() -> bool:
            if not goes_on():
                cancellation.run(conclude)
                return False
            score, move_count = 0.0, descend(NO_NODE)
            if needs_prediction(move_count):
                score = evaluate(Position(game, leaf.state.copy(), leaf.history.copy()))
            finish(move_count, round(score * UNIT))
            return True

        return step

    def _run(self, work: Callable[[], None], seed: int) -> None:
        """A user's evaluation is called on the thread that asked."""
        self._next_report = FIRST_REPORT_SECONDS
        if Offer.COMPILED in self._brain.offers:
            super()._run(work, seed)
        else:
            work()

    def _lines(self, going_on: bool) -> Iterator[Analysis]:
        turn, spent = self._search.turn, elapsed(self.compiled.task.stopwatch)
        if going_on and (spent < self._next_report or turns.is_pimc(self._search)):
            return
        self._next_report = spent + min(spent, LONGEST_SILENCE)
        self.compiled.report()
        best, *others = self._ranked()[0]
        judged = [best, *(it for it in others if turn.visits[it])]
        for index in judged[: self.compiled.task.lines[0]]:
            turn.reported[0] = index
            yield self._analysis()
        turn.reported[0] = NO_NODE

    def support(self) -> Floats:
        """By move: how much spoke for it in the last search. That is its visits, or a proof."""
        return self._search.turn.votes[: len(self._moves)].copy()

    def _ranked(self) -> tuple[list[int], list[float]]:
        """As of the last report: the moves' indexes, best first, and by index their win rates."""
        count = len(self._moves)
        rates, lots = np.empty(count), np.empty(count, np.int64)
        self._list_merits(rates, lots)
        votes = self._search.turn.votes[:count]
        return np.lexsort((-lots, -rates, -votes)).tolist(), rates.tolist()

    def _analysis(self, all_moves: bool = False) -> Analysis:
        found, search, position = super()._analysis(), self._search, self._position
        turn, tree, (ranked, rates) = search.turn, search.tree, self._ranked()
        codes, visits = turn.moves[: len(rates)].tolist(), turn.visits[: len(rates)].tolist()
        ranked = ranked if turn.reported[0] == NO_NODE else [turn.reported[0]]
        by_code = dict(zip(position.move_codes().tolist(), position.legal_moves(), strict=True))
        names = {by_code[codes[index]]: index for index in ranked}
        visited = {name: index for name, index in names.items() if visits[index]}
        win_rates, side = None, position.mover
        if self._game.is_plain_duel:
            scores = {name: rates[at] for name, at in visited.items()}
            win_rates = dict(scores)
            if all_moves and not found.chances:
                scores = {name: turns.move_score(search, at) / UNIT for name, at in visited.items()}
        else:
            scores = {
                it: float(turns.expected_return(search, at, side)) for it, at in visited.items()
            }
        proof = tree.proofs[children(tree, tree.root[0])[ranked[0]]]
        proven = bool(proof != ONGOING) and not (self._game.hides_information or turn.assumed[0])
        stops_early = bool(turn.cut_short[0] or search.constants[PLAYOUT_SHARE] < 1)
        return replace(
            found,
            moves=dict(scores) if all_moves else None,
            mean_returns=scores if win_rates is None else None,
            visits={name: visits[at] for name, at in names.items()},
            win_rates=win_rates,
            proven=proven,
            at_horizon=found.at_horizon and stops_early and not proven,
        )


class Ismcts(Mcts):
    kernels = information_sets.step, turns.start, turns.report
    _is_ismcts = True


@kernel
def _list_merits(search: Search, rates: Floats, lots: Words) -> None:
    for index in range(len(rates)):
        _, rates[index], lots[index] = turns.merit(search, index)
