"""What each side gets from a game in which some have forfeited.

Scores so far would reward a player for leaving, wherever points are penalties. So random moves
finish its game, and the others keep what they then earn. It gets no more than the worst of them,
and no more than it had when it left.
"""

from collections.abc import Mapping

import numpy as np

from plybreed.games.game import Game
from plybreed.games.returns import shares_of_lead
from plybreed.native import Floats


def ends_at_forfeit(game: Game) -> bool:
    """Whether one forfeit settles every return, so that there is no need to play on."""
    return not game.has_scores and len(set(game.teams)) <= 2


def after_forfeits(game: Game, returns: Floats, left_with: Mapping[int, float]) -> Floats:
    """From the finished game's returns, and the score of each side as it forfeited.

    Partners share a forfeit.
    """
    teams = np.array(game.teams)
    out = np.isin(teams, teams[list(left_with)])
    if game.has_scores:
        settled = np.where(out, returns.min(), returns.max() if game.is_duel else returns)
        for side, score in () if game.is_duel else left_with.items():
            settled[side] = min(settled[side], score)
        return settled
    if out.all():
        return np.zeros(len(teams))
    winners = shares_of_lead(teams, returns, out) > 0
    return np.where(winners, 1, -winners.sum() / (~winners).sum())
