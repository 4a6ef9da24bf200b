"""Learning which moves to search first: a softmax over the candidates, fitted to those chosen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from plybreed.arena.play.batches import Matchup
from plybreed.arena.play.results import Results
from plybreed.brains.layers import adagrad, softmax
from plybreed.brains.seats import MAX_VALUE
from plybreed.games.game import Game
from plybreed.games.move_patterns import LOGIT, ListPatterns
from plybreed.games.rules import Rules
from plybreed.native import Floats, Grid, Singles, Words, bind, inline_kernel, kernel, unsigned
from plybreed.training.self_play.model import Model

LEARNING_RATE = 0.1
LEAST_ERROR = 1e-3  # most moves are never chosen, and their steps would change nothing


class _Fitter(NamedTuple):
    rules: Rules
    list_patterns: ListPatterns
    weights: Singles
    squares: Singles
    state: Words
    moves: Words
    scores: Words
    patterns: Grid
    chances: Floats
    tally: Words
    """The choices seen, and those that it had put first."""


def fit_move_order(model: Model, game: Game, results: Results, games: Sequence[Matchup]) -> float:
    """Change `model` by each game in turn. Returns the share of the moves that it foresaw."""
    assert game.move_patterns
    fitter = _Fitter(
        game.rules,
        game.move_patterns.lister(),
        weights=model.move_order[0],
        squares=model.move_order[1],
        state=np.zeros(game.state_size, np.int64),
        moves=np.zeros(game.max_moves, np.int64),
        scores=np.zeros(game.max_moves, np.int64),
        patterns=np.zeros((game.max_moves, game.move_patterns.each_move), np.int32),
        chances=np.zeros(game.max_moves),
        tally=np.zeros(2, np.int64),
    )
    fit_game = bind(_fit_game, fitter)
    for result, played in zip(results, games, strict=True):
        game.rules.start(fitter.state, played.opening_seed(game))
        fit_game(result.moves, result.scores)
    return int(fitter.tally[1]) / max(int(fitter.tally[0]), 1)


@kernel
def _fit_game(fitter: _Fitter, moves: Words, scores: Words) -> None:
    """A move that was not searched, or that a lost side chose, says nothing of which is best."""
    for ply in range(len(scores)):
        if scores[ply] >= -MAX_VALUE:
            count = fitter.list_patterns(fitter.state, fitter.moves, fitter.patterns, fitter.scores)
            if count > 1 and moves[ply] in fitter.moves[:count]:
                _step(fitter, count, moves[ply])
        fitter.rules.play(fitter.state, moves[ply])


@inline_kernel
def _step(fitter: _Fitter, count: int, chosen: int) -> None:
    chances = fitter.chances[:count]
    for index in range(count):
        chances[index] = fitter.scores[index] / LOGIT
        for pattern in fitter.patterns[index]:
            chances[index] += fitter.weights[unsigned(pattern)]
    softmax(chances, chances)
    fitter.tally[0] += 1
    fitter.tally[1] += fitter.moves[np.argmax(chances)] == chosen
    for index in range(count):
        error = chances[index] - (fitter.moves[index] == chosen)
        if abs(error) > LEAST_ERROR:
            for pattern in fitter.patterns[index]:
                adagrad(fitter.weights, fitter.squares, unsigned(pattern), error, LEARNING_RATE)
