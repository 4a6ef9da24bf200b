"""PIMC as Python drives it: against a clock, and with each move's standard error."""

import math
import time

import numpy as np

from plybreed.brains.brain import ValueBrain
from plybreed.brains.seats import UNIT, Seat
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import bind, bind_all
from plybreed.search.alpha_beta.thread import unstoppable
from plybreed.search.analysis import Analysis, Listener, best_first
from plybreed.search.limits import Limits
from plybreed.search.pimc import sampling
from plybreed.search.requests import Request
from plybreed.support.cancellation import Cancellation

NODES_PER_SECOND = 1_000_000  # a modest guess, which only says how to share out a time


class Pimc:
    """Its methods are as `AlphaBeta`'s."""

    @staticmethod
    def seat(game: Game, brain: ValueBrain, limits: Limits, cancellation: Cancellation) -> Seat:
        sampler = sampling.new_sampler(game, brain.evaluator(game), limits, cancellation)
        begin, choose = bind_all(sampler, sampling.begin, sampling.choose)
        return Seat(begin, choose, np.zeros(0), sampler.totals.nodes, sampler.totals.log_odds)

    def __init__(
        self, game: Game, brain: ValueBrain, limits: Limits, cancellation: Cancellation
    ) -> None:
        self._brain, self._limits = brain, limits
        self._cancellation = own = Cancellation(cancellation)
        self._sampler = sampling.new_sampler(game, brain.evaluator(game), limits, own)
        steps = sampling.begin, sampling.start_turn, sampling.add_sample, sampling.best_move
        bound = bind_all(self._sampler, *steps)
        self._begin, self._start_turn, self._add_sample, self._best_move = bound
        thread = unstoppable(self._sampler.thread)
        self._add_sample_regardless = bind(
            sampling.add_sample, self._sampler._replace(thread=thread)
        )

    def new_game(self) -> None:
        self._begin(self._brain.parameters())

    @property
    def score(self) -> float:
        return int(self._sampler.totals.log_odds[0]) / UNIT

    def search(
        self,
        position: Position,
        seed: int,
        request: Request,
        listener: Listener | None = None,
        all_moves: bool = True,
    ) -> Analysis:
        """Every move's chance comes at no extra cost, so it is always given."""
        started, seconds = time.perf_counter(), request.budget(self._limits.seconds).soft
        self._plan(request, seconds)
        given = position.state(), position.history(), position.move_codes(), seed

        def sample() -> None:
            while self._add_sample(*given) and time.perf_counter() - started < seconds:
                pass

        self._cancellation.reset()
        self._cancellation.run(sample)
        if not self._sampler.totals.samples[0]:  # or every move would seem lost
            self._sampler.plan.depth[0] = 1
            self._add_sample_regardless(*given)
        found = self._analysis(position, time.perf_counter() - started)
        if listener:
            listener(found, 1)
        return found

    def _plan(self, request: Request, seconds: float) -> None:
        """Given only a time, it goes on sampling until that is up."""
        limits, counted = self._limits, min(self._limits.nodes, request.nodes)
        nodes = math.ceil(min(counted, seconds * NODES_PER_SECOND))
        plan, depth = self._sampler.plan, min(limits.depth, request.depth)
        sampling.plan_turn(plan, limits._replace(nodes=nodes, depth=depth))
        if nodes < counted and not limits.samples:
            plan.samples[0] *= 10
        self._start_turn()

    def _analysis(self, position: Position, seconds: float) -> Analysis:
        totals, names = self._sampler.totals, position.legal_moves()
        best, samples = names[self._best_move(len(names))], max(int(totals.samples[0]), 1)
        chances = totals.chances[: len(names)] / samples
        variances = (totals.squares[: len(names)] / samples - chances**2).clip(0)
        spread = np.sqrt(variances / (samples - 1)) if samples > 1 else variances + 0.5
        errors = dict(zip(names, (spread * (not totals.certain[0])).tolist(), strict=True))
        moves = best_first(dict(zip(names, chances.tolist(), strict=True)), best)
        depth, nodes = round(int(totals.depth[0]) / samples), int(totals.nodes[0])
        return Analysis(
            best, moves[best], None, [best], depth, nodes, seconds, moves, samples, errors
        )
