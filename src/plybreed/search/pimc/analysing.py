"""What PIMC adds to an analysis: each move's prospect, and its standard error."""

from dataclasses import replace

import numpy as np

from plybreed.brains.brain import ValueBrain
from plybreed.search.alpha_beta import deepening
from plybreed.search.alpha_beta.thread import thread_under
from plybreed.search.analysis import Analysis, best_first
from plybreed.search.driver import Driver
from plybreed.search.interface import CompiledSearch
from plybreed.search.limits import Limits
from plybreed.search.pimc import sampling


class Pimc(Driver):
    kernels = deepening.step, sampling.step
    _brain: ValueBrain

    def under(self, limits: Limits) -> CompiledSearch:
        thread = thread_under(self._sampler.thread, limits)
        return sampling.compiled(
            self._sampler._replace(alpha_beta=deepening.compiled(thread), thread=thread)
        )

    def _compile(self) -> CompiledSearch:
        evaluator = self._brain.evaluator(self._game)
        sampler = sampling.new_sampler(self._game, evaluator, self._limits, self._cancellation)
        self._sampler = sampler
        return sampling.compiled(sampler)

    def _lines(self, going_on: bool) -> list[Analysis]:
        return [] if going_on else [self._analysis()]

    def _analysis(self, all_moves: bool = False) -> Analysis:
        """Every move's prospect comes at no extra cost, so it is always given."""
        found, totals = super()._analysis(), self._sampler.totals
        names, samples = (
            list(map(self._position.name, self._moves.tolist())),
            int(totals.samples[0]),
        )
        means = totals.prospects[: len(names)] / samples
        variances = (totals.squares[: len(names)] / samples - means**2).clip(0)
        unknown = 0.5 if self._game.is_plain_duel else 0.0  # which no error of a chance can exceed
        spread = np.sqrt(variances / (samples - 1)) if samples > 1 else variances + unknown
        errors = dict(zip(names, (spread * (not totals.certain[0])).tolist(), strict=True))
        moves = best_first(dict(zip(names, means.tolist(), strict=True)), found.best)
        known = errors if unknown or samples > 1 or totals.certain[0] else None
        return replace(found, moves=moves, samples=samples, errors=known, chances=False)
