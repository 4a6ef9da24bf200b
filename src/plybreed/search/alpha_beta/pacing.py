"""How much of a clock's share a move gets: more while the search is unsure, less once it is not."""

from plybreed.brains.seats import UNIT
from plybreed.search.requests import Budget

PATIENCE = (2.4, 1.9, 1.55, 1.3, 1.15, 1.05, 0.95)  # by the iterations that kept the best move
WORRY = 0.6  # the further share of the time for each unit that the score has fallen
LEAST_WORRY, MOST_WORRY = -0.1, 0.5
SCORES_BACK = 3  # iterations


class Pacer:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._best: int | None = None
        self._steady, self._scores = 0, list[int]()

    def seconds_after(self, best: int, score: int) -> float:
        """Hear an iteration's result. No other is to start later than this."""
        if self._budget.soft == self._budget.hard:  # a fixed time, or none
            return self._budget.soft
        self._best, self._steady = best, self._steady + 1 if best == self._best else 0
        self._scores = [*self._scores[-SCORES_BACK:], score]
        worry = min(max(WORRY * (self._scores[0] - score) / UNIT, LEAST_WORRY), MOST_WORRY)
        patience = PATIENCE[min(self._steady, len(PATIENCE) - 1)]
        return min(self._budget.soft * patience * (1 + worry), self._budget.hard)
