"""What every game must do, checked along seeded random games."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import CHANCE
from plybreed.native import mix
from plybreed.support.errors import InputError

MOVES_SHOWN = 300
CHECK_EVERY = 5  # plies between the checks that try every legal move


class Playthrough(NamedTuple):
    """Two builds of a game agree if their playthroughs are equal."""

    moves: list[str]
    final_position: str
    winner: int | None
    returns: tuple[float, ...]
    features: list[list[float]]


def playthroughs(game: Game, count: int) -> Iterator[Playthrough]:
    """Raises InputError at the first fault, with the moves that lead to it."""
    for seed in range(count):
        moves: list[str] = []
        try:
            yield _play_through(game, seed, moves)
        except InputError as error:
            shown = ["...", *moves[-MOVES_SHOWN:]] if len(moves) > MOVES_SHOWN else moves
            place = f'after the moves "{" ".join(shown)}"' if moves else "at the start"
            raise InputError(f"{error}\nThis happened {place}.") from error


def _play_through(game: Game, seed: int, moves: list[str]) -> Playthrough:
    position, random, features = game.position(seed=seed), Random(seed), []
    counters = [(each.counter(), len(each.features)) for each in game.evaluations.values()]
    _require(position.outcome is None, "The game is over before its first move.")
    _require(
        position == game.position(seed=seed),
        "The starting position differs from one call to the next.",
    )
    while position.outcome is None:
        _require(
            len(moves) < game.max_plies,
            f"A game went on past its limit of {game.max_plies} plies. If it can go round in "
            "circles, set REPETITIONS = 3. If it is just long, raise MAX_PLIES.",
        )
        _check_names(position)
        _check_purity(position)
        if game.hides_information and position.mover != CHANCE:
            _check_determinization(position, mix(seed, len(moves)))
        if len(moves) % CHECK_EVERY == 0:
            _check_text(position)
            _check_each_move(position)
        features.append(_scores_so_far(position))
        for counter, size in counters:
            counts = np.zeros(size)
            counter(position.state(), counts)
            features.append(counts.tolist())
        moves.append(_random_move(position, random))
        position = position.play(moves[-1])
    _check_text(position)
    return Playthrough(
        moves, str(position), position.outcome.winner, position.outcome.returns, features
    )


def _scores_so_far(position: Position) -> list[float]:
    state, scores = position.state(), np.zeros(position.game.players)
    position.game.rules.stakes.scores(state, scores)
    _require(np.array_equal(state, position.state()), "Asking for the scores changed the position.")
    return list(scores.tolist())


def _random_move(position: Position, random: Random) -> str:
    if position.mover != CHANCE:
        return random.choice(position.legal_moves())
    chances = position.chances()
    _require(chances == position.chances(), "The chances differ from one call to the next.")
    return random.choices(list(chances), list(chances.values()))[0]


def _check_names(position: Position) -> None:
    codes, names = position.move_codes().tolist(), position.legal_moves()
    cure = " List it once, with the sum of its weights." if position.mover == CHANCE else ""
    for index, name in enumerate(names):
        _require(codes.index(codes[index]) == index, f"The move {name} is listed twice.{cure}")
        _require(names.index(name) == index, f"Two legal moves have the same name, {name}.")
        _require(
            name.split() == [name] and "," not in name,
            f"The move name '{name}' must be one word, with no comma.",
        )


def _check_purity(position: Position) -> None:
    game, state = position.game, position.state()
    moves = np.zeros(game.max_moves, np.int64)
    listed = moves[: game.rules.legal_moves(state, moves)]
    _require(
        np.array_equal(state, position.state()),
        "Listing the moves or finding the winner changed the position.",
    )
    _require(
        np.array_equal(listed, position.move_codes()),
        "The legal moves differ from one call to the next.",
    )
    openers = moves[: game.new_opening_moves()(state, moves)]
    _require(set(openers) <= set(position.move_codes()), "An opening move is not legal.")


def _check_determinization(position: Position, seed: int) -> None:
    """The messages use the name of the kit's function."""
    sample, side = position.determinized(seed), position.mover
    _require(sample == position.determinized(seed), "One seed gave two different guesses.")
    _require(
        sample.view(side) == position.view(side),
        f"The guess '{sample}' does not look like '{position}' to the side to move. "
        "Either guess changed what was in view, or hide hides too little.",
    )
    _require(
        sample.legal_moves() == position.legal_moves(),
        f"The guess '{sample}' has other moves than '{position}'. A side must know its own moves.",
    )
    _check_text(sample)


def _check_text(position: Position) -> None:
    copy, words = position.game.position(str(position)), position.game.rules.identity_words
    same = np.array_equal(copy.state()[:words], position.state()[:words])
    _require(same, f"The position '{position}' does not read back as itself.")
    for viewer in range(position.game.players):
        position.board(viewer)  # which runs any hide and describe


def _check_each_move(position: Position) -> None:
    board = position.board()
    for code, name in zip(position.move_codes().tolist(), position.legal_moves(), strict=True):
        _require(
            position.read_move(name) == position.read_move(position.describe(name)) == code,
            f"{name} reads back as another move.",
        )
        first, second = position.after(code), position.after(code)
        _require(
            np.array_equal(first.state(), second.state()),
            f"Playing {name} twice gave two different positions.",
        )
        on_board = all(
            0 <= x < board.width and 0 <= y < board.height for x, y in position.path(name)
        )
        _require(on_board, f"The path of {name} leaves the board.")


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise InputError(fault)
