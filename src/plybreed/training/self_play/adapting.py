"""Fitting a recipe to a game that it was not written for, from what random games show of it.

Nothing is timed, so a seed gives the same run on any machine.
"""

from typing import NamedTuple

import numpy as np

from plybreed.brains.learned.ramps import has_pieces, number_words
from plybreed.games.game import Game
from plybreed.games.random_play import LONGEST, random_games
from plybreed.games.rules import CHANCE, MOVER

NNUE_UNITS = 32
DICE_LAMBDA = 0.4
LONG_GAME_PLIES = 1000
WORDS_OF_OVERHEAD = 30  # a node costs about as much as reading its state and so many words more
GENERATION_WORK = 300_000_000  # in such words: a few seconds on one core
FEWEST_GAMES = 8
RETEST_GENERATIONS = 5  # the final retest takes about as long as so many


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
    return settings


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
