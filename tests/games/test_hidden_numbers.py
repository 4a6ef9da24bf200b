"""HIDDEN is -1, and so may a score or a count be."""

import pickle
from pathlib import Path

import pytest

import plybreed
from plybreed import InputError

GAME = '''\
"""Each move costs a point. A secret coin in extra[1] says who has won after four."""
from plybreed.kit import HIDDEN, ONGOING, random_number
WIDTH, HEIGHT, EXTRA = 2, 1, 3
HIDDEN_INFORMATION = COUNTS = True
SCORE, COIN, MISTAKE = range(3)
def start(state, seed):
    guess(state, 0, seed)
def hide(state, side):
    state.extra[COIN] = state.board[1, 0] = HIDDEN
def guess(state, side, seed):
    state.extra[COIN] = random_number(seed, 0, 2)
    state.board[1, 0] = -1 if state.extra[MISTAKE] == 1 else random_number(seed, 1, 2)
    if state.extra[MISTAKE] == 2 and state.extra[SCORE] == HIDDEN:
        state.extra[SCORE] = 0
def legal_moves(state):
    yield 0
    yield 1
def play(state, move):
    state.extra[SCORE] -= 1
    state.board[0, 0] -= move
    return 1 - state.side
def winner(state):
    return state.extra[COIN] if state.extra[SCORE] == -4 else ONGOING
'''


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.py").write_text(GAME)
    return plybreed.load_game("game.py")


def test_a_number_in_view_may_be_minus_one(game, cli):
    position = game.position("0,1 X 0 1 0").play("1")
    assert (str(position), position.view(1)) == ("-1,1 O -1 1 0", "-1,? O -1 ? 0")
    assert (position.board(1).counts, list(position.board(1).pieces)) == ({(0, 0): -1}, [(1, 0)])
    assert position.to_array()[game.plane_names.index("extra[0]")].tolist() == [[-1, -1]]
    guesses = {str(position.determinized(seed)) for seed in range(40)}
    assert guesses == {f"-1,{count} O -1 {coin} 0" for count in (0, 1) for coin in (0, 1)}
    assert cli("check-game", "game.py", "--games=3", "--json").json["games"] == 3
    assert cli("match", "game.py", "random", "random", "--games=4", "--json").json["games"] == 4


def test_a_secret_of_minus_one_stays_secret(game):
    assert game.position("0,-1 X 0 -1 0").view(0) == "0,? X 0 ? 0"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("0,0 X 0 0 1", r"state.board\[1, 0\] is -1 after guess, and -1 is HIDDEN"),
        ("0,0 X -1 0 2", r"state.extra\[0\] holds -1, which guess took for HIDDEN"),
    ],
)
def test_a_number_that_guess_confuses_with_hidden_is_named(game, text, said):
    with pytest.raises(InputError, match=said) as caught:
        game.position(text).determinized(0)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
