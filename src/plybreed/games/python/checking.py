"""Checking a class along random games, at every position and not only at a few."""

import time
from random import Random

import numpy as np

from plybreed.games.conformance import MOVES_SHOWN, Playthrough
from plybreed.games.position import Position
from plybreed.games.python.game import PythonGame
from plybreed.support.errors import InputError


def play_checked(game: PythonGame, count: int, seconds: float) -> list[Playthrough]:
    """No game begins after so many seconds of work. A fault is raised with the moves before it."""
    played, deadline = list[Playthrough](), time.process_time() + seconds
    while len(played) < count and (not played or time.process_time() < deadline):
        played.append(_play_through(game, len(played)))
    return played


def _play_through(game: PythonGame, seed: int) -> Playthrough:
    position, random, moves = game.position(seed=seed), Random(seed), list[str]()
    try:
        while not (outcome := _checked(position).outcome):
            if len(moves) >= game.max_plies:
                raise InputError(
                    f"A game went on past its limit of {game.max_plies:,} plies. {game.limits_cure}"
                )
            weights = list(position.chances().values()) or None
            moves += random.choices(position.legal_moves(), weights)
            position = position.play(moves[-1])
    except InputError as error:
        shown = ["...", *moves[-MOVES_SHOWN:]] if len(moves) > MOVES_SHOWN else moves
        place = f'after the moves "{" ".join(shown)}"' if moves else "at the start"
        raise InputError(f"{error}\nThis happened {place}.") from error
    return Playthrough(moves, str(position), outcome.winner, outcome.returns, [])


def _checked(position: Position) -> Position:
    game, state = position.game, position.state()
    assert isinstance(game, PythonGame)
    game.referee.audit(state)
    for seen in map(position.seen_by, [None, *range(game.players)]):
        _ = game.board(seen), game.look_at(seen), game.own_svg(seen)
    for side in range(game.players):
        if game.traits.features:
            game.referee.features(state, side)
        if game.array_shape:
            game.referee.fill_array(state, side, np.zeros(game.array_size, np.float32))
    return position
