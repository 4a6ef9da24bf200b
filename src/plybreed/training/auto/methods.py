"""The ways of learning that `auto` knows, and which of them suit a game."""

from typing import Literal, get_args

from plybreed.brains.brain import Brain
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.td.brain import TdBrain
from plybreed.brains.learned.td.calibration import has_board
from plybreed.brains.mixed.brain import MixedBrain
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.brains.scripts.guide import GuideBrain
from plybreed.games.game import Game
from plybreed.training.cfr.recipe import is_solved_by_cfr, suits_cfr
from plybreed.training.self_play.adapting import suits_blocks
from plybreed.training.self_play.recipe import suits_self_play
from plybreed.training.self_play.td.recipe import obstacle_in

Method = Literal[
    "alphazero", "self-play", "shared-ntuples", "td", "td-ntuples", "cfr", "policy", "guide"
]
NETWORK, TABLES, SHARED_NTUPLES, TD, TD_NTUPLES, CFR, POLICY, GUIDE = METHODS = get_args(Method)
LONG_RUN_MINUTES = 1  # a shorter run has no time for more methods than it must try
SHARED_BLOCKS = [[3, 3], [3, 2], [2, 3], [2, 2]]  # the small ones learn first
SMALL_BOARD = 16  # cells


def methods_for(game: Game, is_timed: bool = False) -> list[str]:
    """The slowest to learn comes first."""
    if not suits_cfr(game):
        return _learning_from_games(game, is_timed)
    if is_solved_by_cfr(game) or obstacle_in(game):
        return [CFR]
    return [*_learning_from_games(game, is_timed), CFR]


def _learning_from_games(game: Game, is_timed: bool) -> list[str]:
    """A generation of td is far less work than one of self-play, so only a clock can race them."""
    if suits_self_play(game):
        return [NETWORK, TABLES] + [TD] * (is_timed and game.has_chance and not obstacle_in(game))
    if obstacle_in(game):
        return [POLICY if game.cannot_guess else NETWORK]
    # With dice in the open, a tree of a few simulations sees less than afterstates' values do.
    # With cards it plays as if they were open, and a compiled game gives td far more practice.
    is_open = not game.hides_information
    has_cheap_cards = not (is_open or game.hides_only_choices or game.is_interpreted)
    return (
        [NETWORK] * (not ((game.has_chance and is_open) or has_cheap_cards))
        + [TD]
        + [TD_NTUPLES] * (is_open and has_board(game))
    )


def suits_guide(game: Game, minutes: float | None) -> bool:
    """Beside other methods. Its sensors take some seconds to compile, and call the rules often."""
    is_searched = not (game.cannot_guess or game.is_interpreted or suits_cfr(game))
    return is_searched and (minutes or 0) >= LONG_RUN_MINUTES


def suits_shared_ntuples(game: Game, minutes: float | None) -> bool:
    """Beside self-play, in a game whose stones may make the same shapes anywhere."""
    is_open = not (game.has_chance or game.hides_information or game.is_interpreted)
    if not (is_open and suits_self_play(game) and (minutes or 0) >= LONG_RUN_MINUTES):
        return False
    return len(game.pieces.squares) > SMALL_BOARD and suits_blocks(game)


def method_of(brain: Brain) -> str | None:
    """The one that trains its kind."""
    if isinstance(brain, TdBrain):
        return TD if brain.hidden_units else TD_NTUPLES
    if isinstance(brain, LearnedBrain) and brain.shape.ntuple_blocks == SHARED_BLOCKS:
        return SHARED_NTUPLES if brain.shape.weight_sharing else TABLES
    kinds = {ResNetBrain: NETWORK, LearnedBrain: TABLES, MixedBrain: CFR, GuideBrain: GUIDE}
    return kinds.get(type(brain))
