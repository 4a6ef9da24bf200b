"""`check-game` on users' games with hidden information."""

from pathlib import Path

import pytest

from tests.helpers import BLUFF

DICE = '''\
"""Each side rolls a die in secret. X says which is higher, and O may roll again."""
from plybreed.kit import CHANCE, DRAW, HIDDEN, ONGOING, random_number
WIDTH, HEIGHT = 2, 1
HIDDEN_INFORMATION = COUNTS = True
EXTRA = 3
CALL, OVER, SPARE = range(3)
def start(state, seed):
    return CHANCE
def chances(state):
    return [(face, 1) for face in range(1, 7)]
def legal_moves(state):
    return [20, 21] if state.side else [10, 11]
def play(state, move):
    if state.side == CHANCE:
        state.board[1 if state.board[0, 0] else 0, 0] = move
        return 0 if state.board[1, 0] else CHANCE
    state.extra[state.side] = move
    if move == 20:
        state.board[1, 0] = 0
        return CHANCE
    return 1
def winner(state):
    lead = state.board[0, 0] - state.board[1, 0]
    if not state.extra[OVER] or not state.board[1, 0]:
        return ONGOING
    return DRAW if lead == 0 else 0 if (lead > 0) == (state.extra[CALL] == 10) else 1
def hide(state, side):
    state.board[1 - side, 0] = HIDDEN
def guess(state, side, seed):
    for x in range(2):
        if state.board[x, 0] == HIDDEN:
            state.board[x, 0] = 1 + random_number(seed, x, 6)
'''
HIDE = "    state.board[1 - side, 0] = HIDDEN\n"
SUM = "        state.extra[SPARE] = state.board[0, 0] + state.board[1, 0]\n        return 0 if"


def check(cli, text):
    Path("game.py").write_text(text)
    return cli("check-game", "game.py", "--games=3", "--json")


def test_secret_dice_pass(cli):
    """A guess may be loose about what no deal settles."""
    loose = DICE.replace(HIDE, HIDE + "    state.extra[SPARE] = HIDDEN\n")
    done = check(cli, loose + "    state.extra[SPARE] = seed % 2\n")
    assert done.json["games"] == 3 and "Note" not in done.err


def test_a_side_that_sees_all_is_noted(cli):
    done = check(cli, DICE.replace(HIDE, "    if side == 0: state.board[1, 0] = HIDDEN\n"))
    assert done.code == 0 and "never hid anything from O" in done.err


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({HIDE: "    pass\n"}, "never hid anything"),
        ({HIDE: "    state.board.copy()[1 - side, 0] = HIDDEN\n"}, "never hid anything"),
        ({"[1 - side, 0]": "[0 if state.side else 1, 0]"}, "not state.side"),
        ({"        return 0 if": SUM}, "never dealt"),
        (
            {
                "        return 0 if": SUM,
                "1 + random_number(seed, x, 6)": "state.extra[SPARE] - state.board[1 - x, 0]",
            },
            "always found the truth",
        ),
        ({"seed):\n    return": "seed):\n    state.extra[SPARE] = seed\n    return"}, "the seed"),
        ({HIDE: "    pass\n", "if state.board[x, 0] == HIDDEN": "if x != side"}, "too little"),
    ],
)
def test_a_leak_is_found(cli, changes, said):
    text = DICE
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    assert said in check(cli, text).refusal


def test_one_token_left_face_up_is_found(cli):
    hiding = "def hide(state, side):\n    for x in range("
    assert "never dealt" in check(cli, Path(BLUFF).read_text().replace(hiding, hiding + "1, ")).err
