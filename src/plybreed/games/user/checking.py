"""Checking a user's game: first as plain Python, where faults have line numbers, then compiled."""

import math
import time
from functools import reduce
from itertools import accumulate

from plybreed.games.conformance import Playthrough, playthroughs
from plybreed.games.looks.checking import fault_in
from plybreed.games.looks.look import Look
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.games.symmetry_finding import check_declared
from plybreed.games.user.game import UserGame
from plybreed.support.errors import IllegalMoveError, InputError
from plybreed.support.user_code import faults_reported

GAMES_LOOKED_AT, PLIES_LOOKED_AT = 3, 300


def play_uncompiled(game: UserGame, count: int, seconds: float = math.inf) -> list[Playthrough]:
    """That many games, or as many as it begins in that time."""
    plain, played, deadline = game.builder(compiled=False), [], time.process_time() + seconds
    with faults_reported(game.path_given):
        for each in playthroughs(plain, count):
            played.append(each)
            if time.process_time() > deadline:
                break
    return played


def compiles(game: UserGame) -> bool:
    """Whether all of it does."""
    _ = game.rules, game.observer, [it.counter() for it in game.evaluations.values()]
    if not game.binder.failures:
        game.new_lettered_senses()
    return not game.binder.failures


def compare_compiled(game: UserGame, expected: list[Playthrough]) -> None:
    """Rules that are partly plain Python are slow, so they only play the same moves again."""
    again = None if game.is_interpreted else playthroughs(game, len(expected))
    for seed, plain in enumerate(expected):
        if not (next(again) == plain if again else _ends_alike(game, seed, plain)):
            raise InputError(
                f'Compiled, the game "{" ".join(plain.moves)}" goes differently. Look for a number '
                "that outgrows 64 bits, or a global that the rules change, which compiling freezes."
            )


def _ends_alike(game: UserGame, seed: int, played: Playthrough) -> bool:
    try:
        end = reduce(Position.play, played.moves, game.position(seed=seed))
    except IllegalMoveError:
        return False
    returns = end.outcome and end.outcome.returns
    return (str(end), returns) == (played.final_position, played.returns)


def check_look(game: UserGame, played: list[Playthrough]) -> list[str]:
    """Refuses a look that goes wrong in the first of these games. Returns any remarks on it."""
    if not game.definition.look:
        names = [name for name, it in vars(game.module).items() if isinstance(it, Look)]
        return [f"`{name}` is not used. Call it LOOK." for name in names]
    for seed, each in enumerate(played[:GAMES_LOOKED_AT]):
        line = accumulate(
            each.moves[:PLIES_LOOKED_AT], Position.play, initial=game.position(seed=seed)
        )
        for position in line:
            moves = [] if position.mover == CHANCE else position.legal_moves()
            if fault := fault_in(game.look, position.state(), moves):
                raise InputError(f"{game}: {fault}\nThis happened in the position '{position}'.")
    return []


def check_symmetries(game: UserGame) -> None:
    for symmetry in game.symmetries or ():
        check_declared(game, symmetry)
