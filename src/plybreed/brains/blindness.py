"""Finding out that an evaluation sees nothing, as a count of pieces does in a game without any."""

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.brains.weights import WeightsBrain
from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.games.score_survey import survey_scores


def blindness_of(brain: Brain, game: Game) -> str:
    """A warning, if its weights give 0 to every position of some random games.

    A search counts any points itself, so a game in which they mount up needs no evaluation.
    """
    if not isinstance(brain, WeightsBrain):
        return ""
    if game.has_scores and survey_scores(game).counts_points:
        return ""
    count, counts, weights = brain.features(game).counter(), np.zeros(brain.size()), brain.vector()
    for each in random_games(game):
        for state in each.states[:-1]:
            count(state, counts)
            if counts @ weights:
                return ""
    return (
        f"This player has no evaluation of {game.title}: in random games it gives every position "
        "the same value, so its search sees only how games end. Train a player, or use mcts."
    )
