"""Mistakes in users' rules that would hang or pass unseen are named, whatever runs the rules."""

import os
from pathlib import Path

import pytest

import plybreed
from plybreed import InputError
from plybreed.games.user.game import UserGame
from plybreed.native import guarding

GAME = """\
from plybreed.kit import ONGOING
WIDTH, HEIGHT, EXTRA, COUNTS = 3, 2, 2, True
def play(state, move):
    {play}
    return 1
def legal_moves(state):
    yield 0
def winner(state):
    return ONGOING
import numba, numpy as np
{rest}
"""
STIR = "state.extra[0] = state.extra[0] * 3 % 1001"  # work that no compiler can skip


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(guarding, "MAX_SECONDS", 0.2)


def write(play, rest=""):
    Path("game.py").write_text(GAME.format(play=play.replace("\n", "\n    "), rest=rest))
    return "game.py"


def after_a_move(play, rest="", compiled=False):
    path = Path(write(play, rest))
    return str(UserGame(path, path.read_text(), compiled).position().play("0"))


def nested(depth, turns):
    loops = "".join(f"{' ' * level}for _ in range({turns}):\n" for level in range(depth))
    return loops + " " * depth + STIR


@pytest.mark.parametrize(
    ("play", "rest", "line"),
    [
        ("random.randint(1, 3)", "import random", 4),
        ("if move == 987654: np.random.rand()", "", 4),
        ("pick(3)", "from random import randrange as pick", 4),
        ("pick(3)", "from numpy.random import randint as pick", 4),
        ("[dice.random() for _ in (1, 2)]", "import numpy.random as dice", 4),
        ("DICE.integers(6)", "DICE = np.random.default_rng(1)", 4),
        ("ROLLS[0](6)", "import random; ROLLS = [random.Random(1).randrange]", 4),
        ("outer()", "def outer(): return inner()\ndef inner(): return np.random.rand()", 12),
        ("roll()", "@numba.njit\ndef roll(): return np.random.rand()", 12),
        ("roll()", "def roll(draw=np.random.rand): return draw()", 11),
        ("pass", "def features(state, side): return (np.random.rand(),)\nFEATURES = {'a': 1}", 11),
    ],
)
def test_rules_that_draw_random_numbers_are_refused(play, rest, line):
    with pytest.raises(InputError, match=rf"game.py, line {line}: .* random number.* CHANCE"):
        plybreed.load_game(write(play, rest))


def test_a_draw_in_another_file_is_named_there_before_any_game_is_saved(cli, monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())
    Path("own_dice.py").write_text("import numba, random\n@numba.njit\ndef roll(): random.random()")
    game = write("own_dice.roll()", "import own_dice")
    refusal = cli("match", game, "mcts,nodes=20", "random", "--save", "out.pgn").refusal
    assert "own_dice.py, line 3: the rules draw" in refusal and not Path("out.pgn").exists()


def test_a_table_that_differs_at_each_load_is_refused():
    rest = "TABLE = np.random.default_rng().integers(2**40, size=3)"
    with pytest.raises(InputError, match=r"line 11: .* Seed them"):
        plybreed.load_game(write("state.extra[0] = TABLE[move]", rest))
    assert after_a_move("pass", rest) == "0,0,0/0,0,0 O 0 0"


def test_a_seeded_table_and_a_function_called_random_are_no_draws():
    rest = "TABLE = np.random.RandomState(0).permutation(1) + 5\ndef random(): return TABLE[0]"
    assert after_a_move("state.extra[0] = random()", rest) == "0,0,0/0,0,0 O 5 0"


HELPERS = f"""\
def wide(state):
    for _ in range(1000): wider(state)
def wider(state):
    for _ in range(1000): widest(state.extra)
@numba.njit
def widest(extra):
    for _ in range(1000): {STIR.replace("state.", "")}
def fork(n):
    return 1 if n < 2 else fork(n - 1) + fork(n - 2)
@numba.njit
def spin(n):
    while n >= 0: n = n * 3 % 1001
    return n
@numba.njit
def sink(n):
    return 0 if n < 0 else sink(n + 1) * 3 % 1001
def steps(state):
    yield 1
    for _ in range(1000): wide(state)
    yield 2
"""
ENDLESS = {
    f"for _ in range(10**18): {STIR}": "line 4: this loop takes too long",
    nested(4, 1000): "this loop takes too long",
    nested(14, 10): "this loop takes too long",
    "for _ in range(1000): wide(state)": "this loop takes too long",
    "for step in steps(state): state.extra[1] = step": "this loop takes too long",
    "state.extra[0] = len([n for n in range(10**18) if n < 0])": "line 4: this loop takes too",
    "state.extra[0] = max(range(10**18))": "line 4: this loop takes too long",
    "state.extra[0] = fork(90 + move)": "fork takes too long",
    "state.extra[0] = spin(move)": "this loop never ends",
    "state.extra[0] = sink(move)": "sink calls itself without end",
}


@pytest.mark.parametrize("play", [it for it in ENDLESS if "sink" not in it])
def test_rules_that_take_too_long_are_stopped_as_plain_python(play):
    with pytest.raises(InputError, match=ENDLESS[play]):
        after_a_move(play, HELPERS)


@pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="nothing is compiled")
def test_rules_that_take_too_long_are_stopped_when_compiled():
    """One game has them all, since each takes seconds to compile."""
    branches = [
        f"if state.board[0, 0] == {number}:\n " + play.replace("\n", "\n ")
        for number, play in enumerate(ENDLESS)
    ]
    game = plybreed.load_game(write("\n".join(branches), HELPERS))
    for number, said in enumerate(ENDLESS.values()):
        with pytest.raises(InputError, match=said.removeprefix("line 4: ")):
            game.position(f"0,0,0/{number},0,0 X 1 0").play("0")


def test_long_loops_that_end_are_left_alone(monkeypatch):
    monkeypatch.setattr(guarding, "MAX_SECONDS", 60)
    play = """\
for n in range(10**18):
    if n == 1_100_000: break
pair = np.array([[add(x, y) for x in range(3)] for y in range(2)])[0, 2], 3
state.extra[0] = n + add(*pair) + sum([add(k, 1) for k in range(3)])
def twice(k):
    for _ in range(2): k = add(k, k)
    return k
state.extra[1] = twice(typed(4)) + CACHED"""
    rest = """\
def add(a, b):
    for _ in range(b): a += 1
    return a
@numba.njit("int64(int64)")
def typed(a):
    for _ in range(3): a += 1
    return a
import functools
@functools.cache
def ways(n): return 1 if n < 2 else sum(ways(k) for k in range(n - 2, n))
CACHED = add(ways(60) % 10, 0)"""
    for compiled in (False, True):
        assert after_a_move(play, rest, compiled) == "0,0,0/0,0,0 O 1100011 29"


WRAPPING = [
    "state.board[move - 1, 0] = 1",
    "state.board[0][move - 1] = 1",
    "cells = state.board; cells[0, move - 1] += 1",
    "square = move - 1, 0; state.board[square] = 1",
    "state.board[move - 1 : move + 2, 0] = 1",
    "state.extra[0] = state.board.ravel()[move - 1]",
    "own = state.board == 1; state.extra[0] = own[move - 1, 0]",
    "state.extra[move - 1] = 1",
    "state.board[nowhere(), 0] = 1",
    "state.extra[0] = at(state.board, move - 1)",
    "for line in state.board: line[move - 1] = 1",
]
FINDERS = "def nowhere(): return -1\ndef at(grid, x): return grid[x, 0]"


@pytest.mark.parametrize("play", WRAPPING)
def test_an_index_that_wraps_round_is_named(cli, play):
    line = 12 if "at(" in play else 4
    refusal = cli("check-game", write(play, FINDERS)).refusal
    assert f"Error: game.py, line {line}: an index fell below 0" in refusal


def test_an_index_that_wraps_round_is_named_when_compiled(cli):
    play = "\n".join(f"if state.extra[1] == {n}:\n {it}" for n, it in enumerate(WRAPPING))
    assert "line 5: an index fell" in cli("match", write(play, FINDERS), "random", "random").refusal
    game = plybreed.load_game("game.py")
    for number, mistake in enumerate(WRAPPING):
        with pytest.raises(InputError, match="an index fell below 0") as caught:
            game.position(f"0,0,0/0,0,0 X 0 {number}").play("0")
        assert str(caught.value).endswith("grid[x, 0]" if "at(" in mistake else mistake)


@pytest.mark.parametrize("compiled", [False, True])
def test_an_index_that_is_meant_to_count_from_the_end_does(compiled):
    play = """\
state.board[move, -1] = 1
state.board[LAST, (move - 1) % HEIGHT] = 2
state.board[-1 - move, 0] = TABLE[move - 1]
home = -2 if move == 0 else 0
state.board[home, 0] = 4
for x, y in CORNERS: state.board[x, y] = 5
state.extra[-1] = state.board[1:-1, :].sum()"""
    rest = "LAST, TABLE, CORNERS = -1, (0, 3), [(0, 0), (-2, -1)]"
    assert after_a_move(play, rest, compiled) == "1,5,2/5,4,3 O 0 9"


def test_a_function_that_its_author_compiles_checks_its_bounds():
    rest = "@numba.njit\ndef fill(board, x): board[x, 0] = 1"
    with pytest.raises(InputError, match="line 4: IndexError"):
        after_a_move("fill(state.board, WIDTH)", rest)
