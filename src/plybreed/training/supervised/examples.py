"""What any file of data comes down to."""

from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.native import Floats, Singles, WordGrid, Words
from plybreed.training.self_play.recipe import Learning
from plybreed.training.self_play.samples import find_quiet

CHUNK = 10_000  # positions that are read at once


class Examples(NamedTuple):
    """Scores and results are the mover's, and NaN where there is none."""

    states: WordGrid
    scores: Floats
    """In the evaluation's unit."""
    results: Floats
    moves: Words
    """The one that was played, or NO_SCORE."""

    def labelled(self, game: Game, learning: Learning) -> tuple[WordGrid, Singles]:
        """The quiet ones, with their targets. A score or a result that is alone is the target."""
        expected = (1 + np.tanh(self.scores / (2 * learning.scale))) / 2
        both = self.results + learning.search_weight * (expected - self.results)
        targets = np.where(np.isnan(both), np.fmax(expected, self.results), both)
        quiet = find_quiet(game, self.states, self.moves)
        quiet = quiet[~np.isnan(targets[quiet])]
        return self.states[quiet], targets[quiet].astype(np.float32)
