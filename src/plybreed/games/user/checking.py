"""Checking a user's game: first as plain Python, where faults have line numbers, then compiled."""

from plybreed.games.conformance import Playthrough, playthroughs
from plybreed.games.symmetry_finding import check_declared
from plybreed.games.user.game import UserGame
from plybreed.support.errors import InputError
from plybreed.support.user_code import faults_reported


def play_uncompiled(game: UserGame, count: int) -> list[Playthrough]:
    with faults_reported(game.path_given):
        return list(playthroughs(game.builder(compiled=False), count))


def compare_compiled(game: UserGame, expected: list[Playthrough]) -> None:
    game.new_senses()
    for plain, compiled in zip(expected, playthroughs(game, len(expected)), strict=True):
        if plain != compiled:
            raise InputError(
                f'Compiled, the game "{" ".join(plain.moves)}" goes differently. Look for a number '
                "that outgrows 64 bits, or a global that the rules change, which compiling freezes."
            )


def check_symmetries(game: UserGame) -> None:
    for symmetry in game.symmetries or ():
        check_declared(game, symmetry)
