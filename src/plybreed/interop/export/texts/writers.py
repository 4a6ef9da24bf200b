"""A game's kernels for naming moves and for its picture, each checked against Python."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from plybreed.games.game import Game
from plybreed.games.random_play import random_games, random_states
from plybreed.games.rules import MOVER
from plybreed.games.user.game import UserGame
from plybreed.games.user.state import HIDDEN, UNSEEN, State
from plybreed.interop.export.texts.machine import FAILED, Write, new_machine, write
from plybreed.interop.export.texts.translator import UntranslatableError, translate
from plybreed.native import Words, bind
from plybreed.support.errors import InputError, quote

log = logging.getLogger(__name__)

TEXT_BYTES = 1 << 16
POSITIONS_CHECKED, NAMES_CHECKED, PICTURES_CHECKED = 400, 3000, 60
MOST_LISTED_NAMES, LISTED_MARGIN = 100_000, 1024

Writer = Callable[[Any, Any, int], str]
"""Of a state, its legal moves, and one of those or a viewer."""
Sample = tuple[Words, Words, int, str]


def move_namer(game: Game) -> Write:
    """A user's `move_name` that cannot be translated is asked beforehand for every likely move."""
    samples = _named_moves(game)
    if not isinstance(game, UserGame):
        return _checked(
            lambda state, moves, move: game.write_move(state, moves, move), game, samples
        )
    move_name = game.definition.move_name
    try:
        return _checked(lambda state, moves, move: str(move_name(move)), game, samples)
    except UntranslatableError as obstacle:
        return _checked(_listed_names(game, str(obstacle)), game, samples)


def picture_writer(game: Game) -> Write | None:
    """None unless the game has a `describe`, and that can be translated."""
    if isinstance(game, UserGame) and (describe := game.definition.describe):
        writer = _picture_of(
            describe, game.cell_words.start, game.definition.height, game.cell_words.stop
        )
        try:
            return _checked(writer, game, list(_pictures(game, writer)))
        except UntranslatableError as obstacle:
            log.warning("Note: the export leaves out describe, which uses %s.", obstacle)
    return None


def _checked(writer: Writer, game: Game, samples: list[Sample]) -> Write:
    machine = translate(writer, game.texts if isinstance(game, UserGame) else {})
    run, text = bind(write, machine), np.zeros(TEXT_BYTES, np.uint8)
    for state, moves, number, expected in samples:
        length = run(state, moves, number, text)
        if length == FAILED or text[:length].tobytes() != expected.encode(errors="replace"):
            raise UntranslatableError(f"something in making {quote(expected)}")
    return bind(write, new_machine(machine.code, machine.constants))  # with an empty heap


def _named_moves(game: Game) -> list[Sample]:
    """The moves of random games, each once."""
    samples: dict[int, Sample] = {}
    for state, moves in _surveyed(game, POSITIONS_CHECKED):
        names = game.write_moves(state, moves.tolist())
        samples |= {
            it: (state, moves, it, name) for it, name in zip(moves.tolist(), names, strict=True)
        }
    return list(samples.values())[:: len(samples) // NAMES_CHECKED + 1]


def _surveyed(game: Game, count: int) -> Iterator[tuple[Words, Words]]:
    """About so many states, each with its legal moves."""
    states, room = random_states(game), np.zeros(game.max_moves, np.int64)
    for state in states[:: len(states) // count + 1]:
        yield state, room[: game.rules.legal_moves(state, room)].copy()


def _listed_names(game: UserGame, obstacle: str) -> Writer:
    """A move far beyond all that random games met is named by its number."""
    plies = sum(len(it.states) for it in random_games(game))
    met = np.concatenate([moves for _, moves in _surveyed(game, plies)])
    lowest, highest = int(met.min()), int(met.max())
    first, end = min(2 * lowest, 0) - LISTED_MARGIN, max(2 * highest, 0) + LISTED_MARGIN
    if end - first > MOST_LISTED_NAMES:
        raise InputError(
            f"The moves of {game} run from {lowest:,} to {highest:,}, which is too many to list, "
            f"and its move_name uses {obstacle}, which an export cannot run. Write that part with "
            "whole numbers, strings, lists and dicts."
        )
    names = list(map(str, range(first, end)))
    for move in range(first, end):
        with suppress(InputError):  # most of these numbers are no moves
            [names[move - first]] = game.write_moves(met, [move])
    return lambda state, moves, move: names[move - first] if first <= move < end else str(move)


def _picture_of(describe: Callable[[State], Any], first: int, height: int, end: int) -> Writer:
    def picture(state: Any, moves: Any, viewer: int) -> str:
        words = [HIDDEN if word == UNSEEN else word for word in state]
        board = np.array([words[at : at + height] for at in range(first, end, height)])
        seen = State(board, int(words[MOVER]), np.array(words[MOVER + 1 : first]))
        return describe(seen).strip("\r\n")

    return picture


def _pictures(game: UserGame, writer: Writer) -> Iterator[Sample]:
    for number, (whole, moves) in enumerate(_surveyed(game, PICTURES_CHECKED)):
        state = whole.copy()
        if game.hides_information and (viewer := number % (game.players + 1)) < game.players:
            game.observer.observe(state, viewer)
        game.board(state)  # which reports any fault of `describe` with its line
        yield state, moves, 0, writer(state, moves, 0)
