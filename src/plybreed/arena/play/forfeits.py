"""What each side gets from a game in which some have forfeited.

Scores so far would reward a player for leaving, wherever points are penalties. So random moves
finish its game, the others keep what they then earn, and it gets no more than the worst of them.
"""

from collections.abc import Collection

import numpy as np

from plybreed.arena.play.results import shares_of_lead
from plybreed.games.game import Game
from plybreed.native import Floats


def ends_at_forfeit(game: Game) -> bool:
    """Whether one forfeit settles every return, so that there is no need to play on."""
    return not game.has_scores and len(set(game.teams)) <= 2


def after_forfeits(game: Game, returns: Floats, sides: Collection[int]) -> Floats:
    """From the returns of the finished game. Partners share a forfeit."""
    teams = np.array(game.teams)
    out = np.isin(teams, teams[list(sides)])
    if game.has_scores:
        settled = np.where(out, returns.min(), returns)
        return np.where(out, settled, returns.max()) if game.is_duel else settled
    if out.all():
        return np.zeros(len(teams))
    winners = shares_of_lead(teams, returns, out) > 0
    return np.where(winners, 1, -winners.sum() / (~winners).sum())
