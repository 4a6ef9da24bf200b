"""What a few seconds of solving prove, before any game is played."""

from collections.abc import Callable

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.search.solving.solution import Budget, Solution
from plybreed.search.solving.solver import solve_game
from plybreed.support.errors import InputError

WORK, WORK_WITH_GAMES = 8_000_000, 2_000_000  # and no time, so that a study can be repeated
LONGEST_SECONDS = 60.0  # for rules that are far slower than most
MEMORY = 256 << 20


def solve_briefly(
    game: Game, start: Position | None, games: int | None, listener: Callable[[Solution], object]
) -> Solution | None:
    """None if no method suits it."""
    if start and game.hides_information:  # which has a value only as a whole
        return None
    budget = Budget(LONGEST_SECONDS, WORK_WITH_GAMES if games else WORK, MEMORY, listener=listener)
    try:
        return solve_game(game, start, budget)
    except InputError:
        return None


def proved_winner(game: Game, found: Solution | None) -> int | None:
    """The side of a duel that is sure to end ahead. That may be known before its margin is."""
    if not found or not game.is_duel or game.hides_information:
        return None
    for side, own in enumerate(found.bounds):
        if game.has_chance:
            is_sure = not game.has_scores and own.low >= 1
        else:
            is_sure = own.low > found.bounds[1 - side].high
        if is_sure:
            return side
    return None
