"""What each side gets from a finished game.

A *return* is a side's score. In a game without scores the winners get 1 each, the others lose as
much between them, and a draw is 0 for all. A side plays for the mean return of its team.
"""

import numpy as np
from numpy.typing import NDArray

from plybreed.games.rules import DRAW, Stakes
from plybreed.native import Floats, Nothing, Words, bind, kernel, shared


def won_or_lost(teams: tuple[int, ...] = (0, 1)) -> Stakes:
    """For a game without scores."""
    return Stakes(np.array(teams, np.int64), False, bind(_no_scores, Nothing()))


@shared
def fill_returns(stakes: Stakes, state: Words, result: int, returns: Floats) -> None:
    """Of a game that ended with that result. One that is cut short has the result DRAW."""
    if stakes.has_scores:
        stakes.scores(state, returns)
    else:
        fill_win(stakes.teams, result, returns)


@shared
def fill_win(teams: Words, result: int, returns: Floats) -> None:
    """The returns of a game without scores."""
    winners = 0
    for side in range(len(teams)):
        returns[side] = result != DRAW and teams[side] == teams[result]
        winners += int(returns[side])
    for side in range(len(teams)):
        if winners and not returns[side]:
            returns[side] = -winners / (len(teams) - winners)


@shared
def team_return(teams: Words, returns: Floats, side: int) -> float:
    """What that side plays for."""
    total, members = 0.0, 0
    for other in range(len(teams)):
        if teams[other] == teams[side]:
            total, members = total + returns[other], members + 1
    return total / members


@shared
def leader(teams: Words, returns: Floats) -> int:
    """The first side of the team that is alone ahead, or else DRAW. A lone team beats nobody."""
    best, is_shared, has_rival = 0, False, False
    for side in range(1, len(teams)):
        if teams[side] != teams[best]:
            lead = team_return(teams, returns, side) - team_return(teams, returns, best)
            has_rival, is_shared = True, lead == 0 or (is_shared and lead < 0)
            best = side if lead > 0 else best
    return best if has_rival and not is_shared else DRAW


def shares_of_lead(
    teams: Words, returns: NDArray[np.float64], excluded: NDArray[np.bool_]
) -> NDArray[np.float64]:
    """By game and side: 1 over the number of teams that lead, if its own does."""
    partners = teams[:, None] == teams
    sizes = partners.sum(axis=0)
    standing = np.where(excluded, -np.inf, (returns[..., None] * partners).sum(axis=-2) / sizes)
    leads = standing == standing.max(axis=-1, keepdims=True)
    return leads / (leads / sizes).sum(axis=-1, keepdims=True)


@kernel
def _no_scores(_: Nothing, state: Words, scores: Floats) -> None:
    scores.fill(0)
