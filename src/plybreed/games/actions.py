"""Moves as a fixed range of whole numbers, as reinforcement learning and policy heads want them."""

import numpy as np

from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.random_play import random_states
from plybreed.games.rules import CHANCE, MOVER
from plybreed.support.errors import InputError

MOST_ACTIONS = 8191  # prime, so that fields which are packed into a move seldom collide


@kept_for_each_game
def action_count(game: Game) -> int:
    """Enough for each move that random games meet to keep its own number, if that is small."""
    numbers, moves = {0}, np.zeros(game.max_moves, np.int64)
    for state in random_states(game) if game.has_own_numbers else ():
        if state[MOVER] != CHANCE:
            numbers.update(moves[: game.rules.legal_moves(state, moves)].tolist())
    return max(min(max(numbers) + 1 - min(numbers), MOST_ACTIONS), game.fewest_actions)


def legal_actions(position: Position, count: int) -> dict[int, int]:
    """Each legal move's code, by its action. One whose action is taken gets the next free one."""
    game, side, codes = position.game, position.mover, position.move_codes().tolist()
    if len(codes) > count:
        raise InputError(
            f"{position!r} has more moves than the {count:,} actions that random games call for. "
            "Set MAX_MOVES in the game's file."
        )
    wanted = [(game.action_of(code, side) % count, code) for code in codes]
    if len(actions := dict(reversed(wanted))) == len(codes):
        return actions
    for action, code in [it for it in wanted if actions[it[0]] != it[1]]:
        while action in actions:
            action = (action + 1) % count
        actions[action] = code
    return actions
