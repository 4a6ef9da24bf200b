"""Fitting a recipe to a game that it was not written for, from what random games show of it.

Nothing is timed, so a seed gives the same run on any machine.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.ramps import has_pieces, number_words
from plybreed.games.features import TERRITORY
from plybreed.games.game import Game
from plybreed.games.random_play import LONGEST, random_games, random_states
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.sensors.catalogue import TERRITORIES, may_have_walls
from plybreed.games.sensors.fitting import fitted_classic

NNUE_UNITS = 32
DICE_LAMBDA = 0.4
LONG_GAME_PLIES = 1000
WORDS_OF_OVERHEAD = 30  # a node costs about as much as reading its state and so many words more
GENERATION_WORK = 300_000_000  # in such words: a few seconds on one core
FEWEST_GAMES = 8
RETEST_GENERATIONS = 5  # the final retest takes about as long as so many

# Many quick games teach more than a few careful ones, and early generations are soon outgrown.
WITHOUT_LUCK = {
    "first_games": 8,
    "opening_spread": 8,
    "search.nodes": 80,
    "shape.nnue_units": 2 * NNUE_UNITS,
    "learning.symmetries": True,
    "learning.td_lambda": 0.6,
    "learning.horizon": 0.07,
    "learning.table_learning_rate": 0.01,
    "learning.nnue_learning_rate": 0.05,
    "learning.average_window": 0.05,
    "learning.replay_megabytes": 200,
}
# A cell of territory is worth so little that the noise of a network or of quick tables drowns it.
WITH_TERRITORY = {
    "shape.features": TERRITORY,
    "shape.nnue_units": 0,
    "learning.table_learning_rate": 0.002,
    "learning.least_taper": 0.25,
}


class Lengths(NamedTuple):
    turns: float
    """Moves in a game on average, without those of dice."""
    most_plies: int
    """What few games will pass."""


def suitable_settings(game: Game) -> dict[str, object]:
    """By dotted key."""
    settings: dict[str, object] = {}
    # Blocks see neither numbers, nor a second kind of piece, nor a path across a hexagonal board.
    if number_words(game) or len(game.pieces.kinds) > 1 or game.position().board().hexagonal:
        settings["shape.nnue_units"] = NNUE_UNITS
    if not has_pieces(game):
        settings |= {"shape.ntuple_blocks": [], "shape.piece_square_tables": False}
    if game.has_chance:  # later scores hold the luck of the dice, which a search averages out
        settings["learning.td_lambda"] = DICE_LAMBDA
        settings["opening_spread"] = int(usual_lengths(game).turns)
    elif game.cell_words and not game.hides_information:
        settings |= WITHOUT_LUCK | _suitable_parts(game)
    return settings


def _suitable_parts(game: Game) -> dict[str, object]:
    """Of the evaluation of a kit game without luck."""
    settings: dict[str, object] = {}
    if not suits_blocks(game):
        settings["shape.ntuple_blocks"] = []
    if may_have_walls(game) and TERRITORIES.keys() & fitted_classic(game):
        settings |= WITH_TERRITORY
    return settings


def suits_blocks(game: Game) -> bool:
    """They see only the first kind of piece, which must be most of what is on the board."""
    counts = game.pieces.counts(random_states(game)).sum(axis=0).reshape(game.players, -1)
    return bool(2 * counts[:, 0].sum() >= counts.sum() > 0)


def usual_lengths(game: Game) -> Lengths:
    played = random_games(game)
    turns = np.mean([np.count_nonzero(it.states[:-1, MOVER] != CHANCE) for it in played])
    longest = max(len(it.moves) for it in played)
    most = LONG_GAME_PLIES if longest == LONGEST else 2 * longest
    return Lengths(max(float(turns), 1), min(most, game.max_plies))


def affordable_games(game: Game, nodes: int) -> int:
    """How many make a generation of a few seconds, at so many nodes a move."""
    work = usual_lengths(game).turns * nodes * (game.state_size + WORDS_OF_OVERHEAD)
    return max(int(GENERATION_WORK / work), FEWEST_GAMES)
