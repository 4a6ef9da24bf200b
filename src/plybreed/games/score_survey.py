"""What a game's scores are like, as a few seeded random games show it."""

from __future__ import annotations

from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from plybreed.games.caching import kept_for_each_game
from plybreed.games.random_play import random_move, return_range
from plybreed.games.rules import Rules
from plybreed.native import Floats, Words, bind, kernel, mix

if TYPE_CHECKING:
    from plybreed.games.game import Game

GAMES, LONGEST = 24, 2000
VERDICTS = 3  # a win, a draw and a loss
POT_SPREAD = 0.25  # of its size

Returns = NDArray[np.float64]


class ScoreSurvey(NamedTuple):
    counts_points: bool
    """Whether scores mount up in play. If not they are a verdict, which only the end gives."""
    lowest: float
    highest: float
    mean: float
    """These three are of the final scores."""
    reach: float
    """The most points that were still to come. For a verdict, the least that a win is worth."""
    pot: float | None
    """The sum of the final scores, if rivals share out much the same in every game."""
    plies: float
    """The mean length of the games."""


class _Table(NamedTuple):
    rules: Rules
    state: Words
    moves: Words
    weights: Words
    scores: Floats
    """Each side's, ply after ply."""


@kept_for_each_game
def survey_scores(game: Game) -> ScoreSurvey:
    scores = np.zeros((min(game.max_plies, LONGEST) + 1, game.players))
    words = (np.zeros(it, np.int64) for it in (game.state_size, game.max_moves, game.max_moves))
    play = bind(_play, _Table._make([game.rules, *words, scores.ravel()]))
    games = [scores[: play(seed) + 1].copy() for seed in range(min(GAMES, game.most_samples))]
    finals, plies = np.array([it[-1] for it in games]), fmean(len(it) - 1 for it in games)
    lowest, highest, mean = float(finals.min()), float(finals.max()), float(finals.mean())
    rivals, totals = len(set(game.teams)) > 1, finals.sum(axis=1)
    if len({score for it in games for score in it[:-1].ravel().tolist()}) > VERDICTS:
        reach = max(float(abs(it - it[-1]).max()) for it in games)
        is_fixed = rivals and totals.std() <= POT_SPREAD * abs(totals.mean())
        pot = float(totals.mean()) if is_fixed else None
        return ScoreSurvey(True, lowest, highest, mean, reach or 1.0, pot, plies)
    leads = abs(finals - (finals.mean(axis=1, keepdims=True) if rivals else (lowest + highest) / 2))
    reach = min(leads[leads > 0].tolist(), default=1.0)
    return ScoreSurvey(False, lowest, highest, mean, reach, None, plies)


def scaled_returns(game: Game, returns: Returns) -> Returns:
    """So that those of random games run from -1 to 1, whatever the game's unit."""
    low, high = return_range(game)
    return (2 * returns - low - high) / (high - low)


@kernel
def _play(table: _Table, seed: int) -> int:
    """Returns the number of plies."""
    rules, state, sides, ply = table.rules, table.state, len(table.rules.stakes.teams), 0
    rules.start(state, seed)
    while True:
        rules.stakes.scores(state, table.scores[ply * sides : (ply + 1) * sides])
        moves = table.moves[: rules.legal_moves(state, table.moves)]
        if len(moves) == 0 or rules.is_drawn(state) or (ply + 1) * sides == len(table.scores):
            return ply
        rules.play(state, random_move(rules, state, moves, table.weights, mix(seed, ply)))
        ply += 1
