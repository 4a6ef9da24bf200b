"""Scores for a duel that has scores, or for one side alone. They run in step with the return.

A score counts the mover's return, or in a duel half of its lead, in *grains*. The grain is as fine
as fits, and grows coarser when a larger return turns up. No score is decisive, since a win may yet
be bettered. Each ply takes one grain off a win, so that of equal ones the quickest is preferred.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.brains.estimates import with_returns, worth_to
from plybreed.brains.seats import Evaluator
from plybreed.games.game import Game
from plybreed.games.returns import fill_returns
from plybreed.games.rules import MOVER, Stakes
from plybreed.games.score_survey import survey_scores
from plybreed.native import Floats, Words, bind, inline_kernel, kernel, shared
from plybreed.search.alpha_beta.linear_scores import CERTAIN

COARSENING = 16
LARGEST = CERTAIN - 1000  # which leaves room for the plies
GRAINS, FINEST, EVEN = range(3)  # of `ReturnScale.numbers`


class ReturnScale(NamedTuple):
    numbers: Floats
    """The grains to a point now, those that a game starts with, and the return of an even game."""
    overflowed: Words
    """One word: whether a return has not fitted, so that the search must be made again."""


class _Scorer(NamedTuple):
    scale: ReturnScale
    stakes: Stakes
    evaluator: Evaluator
    returns: Floats


Ending = Callable[[Words, int, int], int]
"""(state, result, ply): the score of a finished game."""


def new_scale(game: Game) -> ReturnScale:
    largest, even = 1.0, 0.0
    if game.has_scores:
        survey = survey_scores(game)
        largest, even = max(-survey.lowest, survey.highest) or 1.0, survey.mean * game.is_duel
    grains = 2.0 ** np.floor(np.log2(LARGEST / COARSENING / largest))
    return ReturnScale(np.array([grains, grains, even]), np.zeros(1, np.int64))


def scoring(game: Game, evaluator: Evaluator, scale: ReturnScale) -> tuple[Evaluator, Ending]:
    """The evaluator as the search needs it, and the same for finished games."""
    evaluator = with_returns(evaluator, game)
    scorer = _Scorer(scale, game.rules.stakes, evaluator, np.zeros(game.players))
    return evaluator._replace(evaluate=bind(_evaluate, scorer)), bind(_ending, scorer)


@shared
def in_points(scale: ReturnScale, score: int) -> float:
    return score / scale.numbers[GRAINS]


@kernel
def _evaluate(scorer: _Scorer, state: Words) -> int:
    scorer.evaluator.evaluate(state)
    return _score(scorer, state, scorer.evaluator.returns)


@kernel
def _ending(scorer: _Scorer, state: Words, result: int, ply: int) -> int:
    fill_returns(scorer.stakes, state, result, scorer.returns)
    score = _score(scorer, state, scorer.returns)
    if score > 0 or len(scorer.returns) == 1:
        return score - ply
    return score + ply if score else 0


@inline_kernel
def _score(scorer: _Scorer, state: Words, returns: Floats) -> int:
    """For the mover, or for the first side where that is CHANCE."""
    worth = worth_to(max(state[MOVER], 0), returns, scorer.stakes.teams, len(returns) == 2)
    grains = worth * scorer.scale.numbers[GRAINS]
    if abs(grains) <= LARGEST:
        return round(grains)
    scorer.scale.overflowed[0] |= np.isfinite(grains)
    return LARGEST if grains > 0 else -LARGEST
