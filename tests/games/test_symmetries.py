from itertools import product

import numpy as np
import pytest

import plybreed
from plybreed.games.symmetries import SYMMETRIES
from plybreed.games.symmetry_finding import second_side_view, symmetries_of
from tests.games import weighted_stones
from tests.helpers import ROOT
from tests.variants import load_variant

LOADED_DIE = (ROOT / "tests/cases/loaded_die.py").read_text()
HEX = (ROOT / "src/plybreed/examples/hex.py").read_text()
FULL_BOARDS = np.array(list(product((0, 1), repeat=9)))
# Its mirror is true, but a shot changes no cell, and so is known only by its column.
SHOTS = """
from plybreed.kit import DRAW, ONGOING
WIDTH, HEIGHT, EXTRA = 4, 1, 3
def legal_moves(state):
    return [move for move in range(8)]
def play(state, move):
    if move < 4:
        state.board[move, 0] = state.side + 1
    else:
        state.extra[state.side] += state.board[move - 4, 0] == 2 - state.side
    state.extra[2] += 1
    return 1 - state.side
def winner(state):
    lead = state.extra[0] - state.extra[1]
    return ONGOING if state.extra[2] < 8 else DRAW if lead == 0 else int(lead < 0)
"""


def written(tmp_path, source):
    (path := tmp_path / "game.py").write_text(source)
    return plybreed.load_game(path)


def as_set(turns):
    return {tuple(turn.tolist()) for turn in turns}


def test_generated_games_have_just_the_symmetries_of_their_tables():
    def results(worths):
        return np.sign((1 - FULL_BOARDS) @ worths[0] - FULL_BOARDS @ worths[1])

    def keeps(tables, others):
        return np.array_equal(results(tables[0]), results(others[0])) and np.array_equal(
            tables[1], others[1]
        )

    kinds = set()
    for variant, tables in enumerate(weighted_stones.TABLES):
        game, turns = load_variant(weighted_stones.__file__, variant), weighted_stones.TURNS
        true = as_set(turn for turn in turns if keeps(tables, tables[:, :, turn]))
        views = as_set(turn for turn in turns if keeps(tables, tables[:, ::-1][:, :, turn]))
        assert as_set(symmetries_of(game)) == true
        view = second_side_view(game)
        assert not views if view is None else as_set([view]) <= views
        kinds.add((len(true), bool(views)))
    assert kinds >= set(product((1, 2, 4), (False, True)))


def test_a_loaded_die_breaks_a_mirror_whether_found_or_declared(cli, tmp_path, caplog):
    assert len(symmetries_of(written(tmp_path, LOADED_DIE))) == 1
    assert len(symmetries_of(written(tmp_path, LOADED_DIE + 'SYMMETRIES = ["mirror"]'))) == 1
    assert "Training does without it" in caplog.text
    assert "do not have the symmetry mirror" in cli("check-game", "game.py").refusal


def test_long_games_are_played_to_their_end(tmp_path):
    game = written(tmp_path, HEX.replace('"size", 9', '"size", 25').replace("SYMMETRIES", "_"))
    cells = np.arange(25 * 25).reshape(25, 25)
    assert as_set(symmetries_of(game)) == as_set([cells.ravel(), cells.ravel()[::-1]])
    assert second_side_view(game).tolist() == cells.T.ravel().tolist()


@pytest.mark.parametrize("declared", [None, [SYMMETRIES["mirror"]]])
def test_games_that_nobody_wins_prove_nothing(declared, caplog):
    game = plybreed.load_game(ROOT / "src/plybreed/examples/connect_four.py")
    game.symmetries, game.max_plies = declared, 6
    assert (len(symmetries_of(game)), second_side_view(game)) == (1, None)
    assert ("mirror is untested" in caplog.text) == bool(declared)


def test_a_turn_that_renumbers_moves_off_the_board_is_true_but_not_learned_from(cli, tmp_path):
    game = written(tmp_path, SHOTS + 'SYMMETRIES = ["mirror"]')
    assert cli("check-game", "game.py").code == 0
    assert len(symmetries_of(game)) == 1
