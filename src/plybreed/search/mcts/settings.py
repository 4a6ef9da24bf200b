"""What a tree search does unless it is told otherwise, which depends on the game and the brain."""

from typing import NamedTuple

from plybreed.brains.brain import Offer
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.random_play import random_games
from plybreed.games.rules import CHANCE, MOVER
from plybreed.games.score_survey import survey_scores
from plybreed.search.limits import Limits

UCT_EXPLORATION, RAVE_EXPLORATION, PUCT_EXPLORATION = 0.7, 0.25, 1.0
DUEL_PUCT_EXPLORATION = 0.35  # where no luck blurs a network's values, depth is worth more
GUIDED_EXPLORATION, GUIDED_RAVE_EXPLORATION = 1.5, 0.75
GUIDED_GROWTH = 3  # visits. Priors are dear, and most leaves never have so many
MOST_REPEATED = 0.35  # the share of moves beyond which their statistics mislead
HORIZON = 100  # plies


class TreeOptions(NamedTuple):
    """As the player options of the same names."""

    exploration: float
    playouts: float
    rave: bool
    mast: bool
    solver: bool
    horizon: int
    candidates: int
    calibration: tuple[float, float]
    """`sharpness` and `optimism`."""


def settle(game: Game, offers: Offer, limits: Limits, is_ismcts: bool = False) -> TreeOptions:
    tuning, has_policy = dict(limits.tree_options), Offer.PRIORS in offers
    playouts = tuning.get("playouts", 0.0 if Offer.VALUE in offers else 1.0)
    helpful = playouts > 0 and not has_policy and repeated_share(game) < MOST_REPEATED
    rave = bool(tuning.get("rave", helpful)) and not is_ismcts
    candidates = int(tuning.get("candidates", 1))
    mast = bool(tuning.get("mast", helpful and not game.can_rush and candidates < 2))
    usual = PUCT_EXPLORATION if has_policy else RAVE_EXPLORATION if rave else UCT_EXPLORATION
    if has_policy and game.is_plain_duel and not (game.has_chance or game.hides_information):
        usual = DUEL_PUCT_EXPLORATION
    if Offer.GUIDANCE in offers:
        usual = GUIDED_RAVE_EXPLORATION if rave else GUIDED_EXPLORATION
    exploration = tuning.get("exploration", usual)
    solver = bool(tuning.get("solver", True)) and not is_ismcts
    horizon = int(tuning.get("horizon", HORIZON if playouts and _is_long(game, offers) else 0))
    rave = rave and (playouts > 0 or not has_policy)
    calibration = tuning.get("sharpness", 1.0), tuning.get("optimism", 0.0)
    return TreeOptions(exploration, playouts, rave, mast, solver, horizon, candidates, calibration)


def _is_long(game: Game, offers: Offer) -> bool:
    """Whether playouts had better stop early, and there is something to judge them by."""
    if game.is_plain_duel and not game.hints_scores:
        return False
    survey = survey_scores(game)
    can_judge = survey.counts_points or Offer.VALUE | Offer.COMPILED in offers
    return can_judge and survey.plies > (4 if game.is_plain_duel else 1.5) * HORIZON


@kept_for_each_game
def repeated_share(game: Game) -> float:
    """How many of a side's moves in a random game it has made before.

    RAVE and MAST suppose that a move means much the same whenever it is made. One that comes round
    again and again, as a column or a pit does, means something else each time.
    """
    made = distinct = 0
    for states, moves in random_games(game):
        turns = zip(states[:-1, MOVER].tolist(), moves.tolist(), strict=True)
        chosen = [turn for turn in turns if turn[0] != CHANCE]
        made, distinct = made + len(chosen), distinct + len(set(chosen))
    return 1 - distinct / max(made, 1)
