"""Stepping a game from Python, by `legal_moves` and `play`, and through the environments."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import partial
from itertools import product
from random import Random
from typing import Any

import numpy as np

import plybreed
from benchmarks.speed.sweep.rows import BARE, CLASS, Row, Work, repeated, some_way_in
from plybreed.examples.no_thanks import NoThanks

PLIES, PYTHON_PLIES = 20_000, 1000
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


def beside_the_class() -> tuple[Work, Work]:
    """It is copied for each ply, as a program that keeps its positions must."""

    def its_own_plies() -> int:
        plies = 0
        while plies < PYTHON_PLIES:
            game = NoThanks()
            while not game.is_over():
                moves = list(game.chances()) if game.mover < 0 else game.legal_moves()
                game = deepcopy(game)
                game.play(moves[int(random() * len(moves))])
                plies += 1
        return plies

    random = Random(1).random
    return partial(our_plies, plybreed.load_game(CLASS), PYTHON_PLIES, random), its_own_plies


def named_plies(name: str) -> Work:
    """OpenSpiel's. Like ours, it names every move and keeps every position."""
    import pyspiel

    def its_own_plies() -> int:
        plies = 0
        while plies < PYTHON_PLIES:
            state = game.new_initial_state()
            while moves := state.legal_actions():
                names = [state.action_to_string(it) for it in moves]
                state, plies = state.child(moves[int(random() * len(names))]), plies + 1
        return plies

    game, random = pyspiel.load_game(name), Random(1).random
    return its_own_plies


def through_open_spiel() -> tuple[Work, Work]:
    game = plybreed.load_game("openspiel:hex")
    return partial(our_plies, game, PYTHON_PLIES, Random(1).random), named_plies("hex")


def beside_python_chess() -> tuple[Work, Work]:
    import chess

    def its_plies() -> int:
        board = chess.Board()
        for _ in range(PYTHON_PLIES):
            if (moves := list(board.legal_moves)) and board.ply() < 300:
                board.push(moves[int(random() * len(moves))])
            else:
                board.reset()
        return PYTHON_PLIES

    random = Random(1).random
    return partial(our_plies, plybreed.load_game("chess"), PLIES, random), its_plies


def asking(name: str, ours: Callable[[Any], object], theirs: Callable[[Any], object]) -> Any:
    """One question, about a position of each some way into a game."""
    import pyspiel

    position = some_way_in(plybreed.load_game(name), 10)
    state, random = pyspiel.load_game(IN_OPEN_SPIEL[name]).new_initial_state(), Random(1)
    for _ in position.past()[1:]:
        state.apply_action(random.choice(state.legal_actions()))
    return repeated(partial(ours, position), 1000), repeated(partial(theirs, state), 1000)


def reading_beside_python_chess() -> tuple[Work, Work]:
    import chess

    fen = str(some_way_in(game := plybreed.load_game("chess"), 20))
    return repeated(partial(game.position, fen), 200), repeated(partial(chess.Board, fen), 200)


def chess_beside_pettingzoo() -> tuple[Work, Work]:
    from pettingzoo.classic.chess import chess

    both = plybreed.pettingzoo_env("chess"), chess.raw_env()
    return partial(environment_steps, both[0], 3), partial(environment_steps, both[1], 1)


def class_environment() -> tuple[Work, Work]:
    def with_arrays() -> int:
        turns, choice = 0, Random(1).choice
        for seed in range(10):
            position = game.position().rolled(seed)
            while moves := position.legal_moves():
                position.to_array()
                position, turns = position.play(choice(moves)).rolled(seed + turns), turns + 1
        return turns

    game = plybreed.load_game(CLASS)
    return partial(environment_steps, plybreed.pettingzoo_env(game), 10), with_arrays


def environment_steps(env: Any, games: int = 60) -> int:
    random, count = Random(1), 0
    for seed in range(games):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            legal = seen["action_mask"].nonzero()[0].tolist()
            env.step(None if terminated or truncated else random.choice(legal))
            count += 1
    return count


def one_agents_plies(env: Any) -> int:
    random, count = Random(1), 0
    for seed in range(60):
        seen, over = env.reset(seed=seed)[0], False
        while not over:
            seen, _, over, _, _ = env.step(random.choice(seen["action_mask"].nonzero()[0].tolist()))
        count += len(env.position.past()) - 1
    return count


def beside_pettingzoo(steps: Callable[[Any], int], make: Callable[[str], Any]) -> Any:
    from pettingzoo.classic.connect_four import connect_four

    theirs = partial(environment_steps, connect_four.raw_env())
    return partial(steps, make("connect-four")), theirs


QUESTIONS = {
    "to_array": (plybreed.Position.to_array, lambda it: np.array(it.observation_tensor(0))),
    "text": (str, str),
    "mover and outcome": (
        lambda it: (it.mover, it.outcome),
        lambda it: (it.current_player(), it.is_terminal()),
    ),
}


def rows() -> Iterator[Row]:
    for ours, theirs in IN_OPEN_SPIEL.items():
        yield Row(f"{ours}, Python", "OpenSpiel", 1, partial(beside_open_spiel, ours, theirs))
    yield Row("chess, by names, Python", "python-chess", 1, beside_python_chess)
    yield Row(f"{CLASS}, Python", "the class and deepcopy", 1, beside_the_class)
    yield Row("openspiel:hex, Python", "its child and action_to_string", BARE, through_open_spiel)
    for name, (question, both) in product(("chess", "connect-four"), QUESTIONS.items()):
        yield Row(f"{name}, {question}, Python", "OpenSpiel", BARE, partial(asking, name, *both))
    for kind, steps, make in (
        ("PettingZoo", environment_steps, plybreed.pettingzoo_env),
        ("Gymnasium", one_agents_plies, plybreed.gymnasium_env),
    ):
        prepare = partial(beside_pettingzoo, steps, make)
        yield Row(f"connect-four, {kind}", "PettingZoo's raw_env", 1, prepare)
    yield Row("chess, PettingZoo", "PettingZoo's raw_env", 1, chess_beside_pettingzoo)
    yield Row(f"{CLASS}, PettingZoo", "stepping with to_array", BARE, class_environment)
    yield Row("chess, reading a FEN, Python", "python-chess", BARE, reading_beside_python_chess)
