"""Stepping a game from Python, by `legal_moves` and `play`, and through the environments."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import Any

import plybreed
from benchmarks.speed.sweep.rows import Row, Work

PLIES, PYTHON_PLIES = 20_000, 2000
IN_OPEN_SPIEL = {
    "tictactoe": "tic_tac_toe",
    "gomoku": "gomoku",
    "checkers": "checkers",
    "chess": "chess",
    "connect-four": "connect_four",
    "othello": "othello",
    "breakthrough": "breakthrough",
    "hex": "hex(board_size=9)",
    "kalah": "mancala",
    "morris": "nine_mens_morris",
    "quoridor": "quoridor",
    "pig": "pig",
    "einstein": "einstein_wurfelt_nicht",
    "backgammon": "backgammon",
    "hearts": "hearts",
    "goofspiel": "turn_based_simultaneous_game(game=goofspiel())",
    "kuhn-poker": "kuhn_poker",
    "leduc-poker": "leduc_poker",
    "liars-dice": "liars_dice",
    "2048": "2048",
}


def our_plies(game: plybreed.Game, least: int, random: Callable[[], float]) -> int:
    """Whole games. A move is picked as cheaply as may be, since that counts for both sides."""
    plies = 0
    while plies < least:
        position = game.position()
        while moves := position.legal_moves():
            position, plies = position.play(moves[int(random() * len(moves))]), plies + 1
    return plies


def open_spiels_plies(game: Any, least: int, random: Callable[[], float]) -> int:
    """In place, which is its quickest way. Ours keeps every position."""
    plies = 0
    while plies < least:
        state = game.new_initial_state()
        while moves := state.legal_actions():
            state.apply_action(moves[int(random() * len(moves))])
            plies += 1
    return plies


def beside_open_spiel(ours: str, theirs: str, plies: int = PLIES) -> tuple[Work, Work]:
    import pyspiel

    return (
        partial(our_plies, plybreed.load_game(ours), plies, Random(1).random),
        partial(open_spiels_plies, pyspiel.load_game(theirs), plies, Random(1).random),
    )


def rows() -> Iterator[Row]:
    for ours, theirs in IN_OPEN_SPIEL.items():
        yield Row(f"{ours}, Python", "OpenSpiel", 1, partial(beside_open_spiel, ours, theirs))
