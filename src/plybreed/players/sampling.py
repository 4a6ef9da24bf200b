"""A value brain under the engine, in a game with hidden information."""

import math
import time

import numpy as np

from plybreed.brains.brain import UNIT, Seat, ValueBrain
from plybreed.cancellation import Cancellation
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import bind_all
from plybreed.players.searching import LimitedSearch
from plybreed.players.strategy import Choice, Host, Turn
from plybreed.search import sampling
from plybreed.search.analysis import Analysis, best_first
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.search.sampling import CERTAIN, GUESSES, TOTAL_DEPTH, TOTAL_NODES, VERDICT

NODES_PER_SECOND = 1_000_000  # a modest guess, which only says how to share out a time


class SampledSearch(LimitedSearch):
    def host(self, game: Game, cancellation: Cancellation) -> "_SamplingHost":
        return _SamplingHost(self.brain, self.limits, game, cancellation)

    def compiled_seat(self, game: Game, cancellation: Cancellation) -> Seat:
        sampler = sampling.new_sampler(game, self.brain.evaluator(game), self.limits, cancellation)
        begin, choose = bind_all(sampler, sampling.begin, sampling.choose)
        work, verdict = sampler.tally[TOTAL_NODES:][:1], sampler.tally[VERDICT:][:1]
        return Seat(begin, choose, np.zeros(0), work, verdict)

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        """Every move's chance comes at no extra cost, so it is always given."""
        host = self.host(position.game, Cancellation())
        host.begin()
        return host.think(Turn(position, seed, Request(self.limits.clock)))


class _SamplingHost(Host):
    def __init__(
        self, brain: ValueBrain, limits: Limits, game: Game, cancellation: Cancellation
    ) -> None:
        self.brain, self.limits, self.clock = brain, limits, limits.clock
        self.sampler = sampling.new_sampler(game, brain.evaluator(game), limits, cancellation)
        self._begin, self._start_turn, self._try_a_guess, self._best_move = bind_all(
            self.sampler,
            sampling.begin,
            sampling.start_turn,
            sampling.try_a_guess,
            sampling.best_move,
        )

    def begin(self) -> None:
        self._begin(self.brain.parameters())

    def choose(self, turn: Turn) -> Choice:
        if len(moves := turn.position.move_codes()) == 1 and not turn.request.analysing:
            return Choice(int(moves[0]))
        found = self.think(turn)
        if turn.listener:
            turn.listener(found, 1)
        return Choice(turn.position.read_move(found.best), self.sampler.tally[VERDICT] / UNIT)

    def think(self, turn: Turn) -> Analysis:
        position, started = turn.position, time.perf_counter()
        seconds = turn.request.budget(self.limits.seconds).soft
        self._plan(turn.request, seconds)
        given = position.state(), position.history(), position.move_codes(), turn.seed
        while self._try_a_guess(*given) and time.perf_counter() - started < seconds:
            pass
        return self._analysis(position, time.perf_counter() - started)

    def _plan(self, request: Request, seconds: float) -> None:
        """Given only a time, it goes on guessing until that is up."""
        limits, counted = self.limits, min(self.limits.nodes, request.nodes)
        nodes = math.ceil(min(counted, seconds * NODES_PER_SECOND))
        plan = sampling.plan_turn(
            limits._replace(nodes=nodes, depth=min(limits.depth, request.depth))
        )
        if nodes < counted and not limits.samples:
            plan[sampling.PLANNED] *= 10
        self.sampler.plan[:] = plan
        self._start_turn()

    def _analysis(self, position: Position, seconds: float) -> Analysis:
        sampler, names = self.sampler, position.legal_moves()
        index, tally = self._best_move(len(names)), sampler.tally.tolist()
        best, guesses = names[index], max(tally[GUESSES], 1)
        chances = sampler.chances[: len(names)] / guesses
        variances = (sampler.squares[: len(names)] / guesses - chances**2).clip(0)
        errors = np.sqrt(variances / (guesses - 1)) if guesses > 1 else variances + 0.5
        certain = tally[CERTAIN]
        return Analysis(
            best=best,
            score=float(chances[index]),
            mate=None,
            pv=[best],
            depth=round(tally[TOTAL_DEPTH] / guesses),
            nodes=tally[TOTAL_NODES],
            seconds=seconds,
            moves=best_first(dict(zip(names, chances.tolist(), strict=True)), best),
            samples=guesses,
            errors=dict(zip(names, (errors * (not certain)).tolist(), strict=True)),
        )
