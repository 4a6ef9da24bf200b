"""Scores that can be averaged, for a game with dice.

An evaluation is read as the log odds of winning. Within the search it runs from -CERTAIN to CERTAIN
in step with the chance of winning, and a proven result lies beyond those, as in any game.
"""

from typing import NamedTuple

from plybreed.brains.chances import chance_of, score_of
from plybreed.brains.seats import UNIT, Evaluator
from plybreed.native import Words, bind, kernel, shared
from plybreed.search.scores import is_decisive

CERTAIN = 800_000 * UNIT
SUREST = 1 - 0.5 / CERTAIN  # the greatest chance that is short of that


class _Wrapped(NamedTuple):
    evaluator: Evaluator


def linear_evaluator(evaluator: Evaluator) -> Evaluator:
    return evaluator._replace(evaluate=bind(_evaluate, _Wrapped(evaluator)))


@kernel
def _evaluate(wrapped: _Wrapped, state: Words) -> int:
    return round(CERTAIN * (2 * chance_of(wrapped.evaluator.evaluate(state) / UNIT) - 1))


@shared
def unproven(score: int) -> int:
    """A proven result as a mean takes it."""
    return min(max(score, -CERTAIN), CERTAIN)


@shared
def chance_to_win(score: int) -> float:
    return (1 + unproven(score) / CERTAIN) / 2


@shared
def log_odds(score: int) -> int:
    """The score as a game without dice would have it."""
    return score if is_decisive(score) else score_of(chance_to_win(score), SUREST)
