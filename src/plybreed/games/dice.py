"""Dice in a game that Python follows a position at a time, as a person's game is."""

from collections import Counter
from random import Random

from plybreed.games.board import Square
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.native import derive_seed
from plybreed.support.errors import InputError

OUTCOMES_LISTED, DEALS_COMPARED = 12, 16


@kept_for_each_game
def is_dealt(game: Game) -> bool:
    """Whether its start depends on the seed."""
    return len({game.position(seed=seed) for seed in range(DEALS_COMPARED)}) > 1


def awaits_roll(position: Position) -> bool:
    return position.mover == CHANCE and not position.outcome


def next_roll(position: Position, seed: int) -> str:
    """The name of the outcome that is due.

    As in the game loop, each side has a stream for the rolls that follow its moves. So a roll that
    is taken back is still the next in its stream, whatever is played instead.
    """
    side, rolls = 0, Counter[int]()
    for earlier in position.past()[:-1]:
        if earlier.mover == CHANCE:
            rolls[side] += 1
        else:
            side = earlier.mover
    chances, random = position.chances(), Random(derive_seed(seed, "dice", side, rolls[side]))
    return random.choices(list(chances), list(chances.values()))[0]


def before_last_rolls(position: Position) -> tuple[Position, list[str]]:
    """The position that a player last made, and the rolls since then as people write them."""
    rolls = []
    while position.previous and position.previous.mover == CHANCE:
        rolls.append(position.describe_last_move())
        position = position.previous
    return position, rolls[::-1]


def touched_lately(position: Position) -> list[Square]:
    """The path of the last ply, or where a roll touched nothing, that of the move before."""
    return position.last_path() or before_last_rolls(position)[0].last_path()


def require_player_to_move(position: Position, cure: str) -> None:
    if not awaits_roll(position):
        return
    outcomes = [f"{name} ({chance:.1%})" for name, chance in position.chances().items()]
    listed = ", ".join(outcomes[:OUTCOMES_LISTED])
    if len(outcomes) > OUTCOMES_LISTED:
        listed += f" and {len(outcomes) - OUTCOMES_LISTED:,} more"
    raise InputError(f"Chance is to move, and not a player. Its outcomes are {listed}. {cure}")
