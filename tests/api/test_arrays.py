from random import Random

import chess
import numpy as np
import pytest

from plybreed import CHANCE, InputError
from plybreed.games.actions import action_count, legal_actions
from plybreed.games.catalogue import game_names
from tests.helpers import BLUFF, load_game, play_moves, random_line


def test_chess_planes_and_actions_agree_with_python_chess():
    game = load_game("chess")
    promoting = game.position("r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R w KQkq - 0 1")
    for position in [promoting, promoting.play("a1a2"), *random_line(game, Random(1))]:
        board = chess.Board(str(position))
        board = board if board.turn else board.mirror()
        sets = [board.pieces(kind, owner) for owner in (True, False) for kind in chess.PIECE_TYPES]
        sets.append(
            chess.SquareSet(board.castling_rights) | [board.ep_square][: bool(board.ep_square)]
        )
        array = position.to_array()
        assert array.dtype == np.float32
        assert array.reshape(13, 64).tolist() == [it.tolist() for it in sets]
        expected = {
            64 * it.from_square + it.to_square
            if it.promotion in (None, chess.QUEEN)
            else 4096 + 64 * (it.promotion - 2) + 8 * (it.from_square % 8) + it.to_square % 8
            for it in board.legal_moves
        }
        assert position.outcome or legal_actions(position, action_count(game)).keys() == expected


@pytest.mark.parametrize("name", [*game_names(), BLUFF])
def test_every_game_has_planes_that_show_its_board_and_an_action_for_each_move(name):
    game = load_game(name)
    for position in random_line(game, Random(2))[:120]:
        array, side = position.to_array(), max(position.mover, 0)
        planes = dict(zip(game.plane_names, array, strict=True))
        if name != "schnapsen":
            board = position.board(side)
            own = sum((it for key, it in planes.items() if key.startswith("own")), 0 * array[0])
            turn = game.pieces.turned if side and game.pieces.turned else tuple
            expected = {turn(at) for at, it in board.pieces.items() if it.side == side}
            assert {(x, y) for y, x in np.argwhere(own)} == expected
            assert all(planes["counts"][y, x] == it for (x, y), it in board.counts.items())
        if position.mover != CHANCE:
            actions = legal_actions(position, action_count(game))
            assert sorted(actions.values()) == sorted(position.move_codes())


@pytest.mark.parametrize("name", ["schnapsen", BLUFF])
def test_neither_the_array_nor_the_features_show_what_is_hidden(name):
    differing = 0
    for position in random_line(load_game(name), Random(3))[:-1]:
        for guess in map(position.determinized, range(1, 5)):
            differing += guess != position
            assert np.array_equal(guess.to_array(), position.to_array())
            assert guess.features() == position.features()
    assert differing


def test_numbers_off_the_board_fill_planes():
    position = play_moves(load_game("pig").position(), "roll 5 hold roll 3")
    assert position.to_array()[-5:].ravel().tolist() == [1, 5, 0, 3, 1]


def test_small_games_have_the_actions_that_people_expect():
    counts = {"connect-four": 7, "tictactoe": 9, "hex": 81, "pig": 8, "checkers": 1024}
    assert {name: action_count(load_game(name)) for name in counts} == counts


def test_two_captures_between_the_same_squares_have_actions_of_their_own():
    position = load_game("checkers").position("B:W6,7,14,15:B2")
    assert len(legal_actions(position, 1024)) == len(position.legal_moves()) == 2


def test_features_are_the_movers_lead():
    position = load_game("checkers").position("W:W21,22,K30:B1")
    assert [position.features("Material")[it] for it in ("men", "kings")] == [1, 1]
    with pytest.raises(InputError, match="Did you mean 'classic'"):
        position.features("clasic")


def test_the_list_of_moves_is_the_callers_to_change():
    position = load_game("chess").position()
    position.legal_moves().reverse()
    assert all(position.play(it).last_move_name == it for it in position.legal_moves())
