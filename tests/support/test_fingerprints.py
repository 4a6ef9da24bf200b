"""Which edits change a fingerprint, and which do not."""

import importlib
import runpy
import sys
from itertools import count

import pytest

import plybreed
from plybreed import InputError
from plybreed.support.inputs.fingerprints import file_fingerprint, fingerprint, without_folders
from plybreed.support.inputs.record import Inputs

PROGRAM = '''
import argparse, collections, dataclasses, enum, functools, itertools, logging
import pathlib, random, time
import numpy as np

SIGN, UNUSED, STARTED, HERE = 1, 5, time.time(), pathlib.Path(__file__).parent
TABLE = np.arange(4000)
CONFIG = {"scale": 2, "generations": 10}
args = argparse.Namespace(depth=3, minutes=1)
calls, history, tally, ticket = 0, [], collections.Counter(), itertools.count()
memo, rng = {}, random.Random()

class Mood(enum.Enum):
    CALM = 7

def helper(x, power=2):
    return x**power if x < 9 else helper(x - 1)

def counted(function):
    @functools.wraps(function)
    def wrapper(*given):
        wrapper.calls += 1
        return function(*given)
    wrapper.calls = 0
    return wrapper

def scaled(factor):
    return lambda x: factor * x

def weighed(x, weight, log):
    log.append(x)
    return x * weight

@functools.cache
def slow(x):
    return x + 11

@dataclasses.dataclass
class Judge:
    bias: float
    seen: int = 0

    @property
    def twice(self):
        return 2 * self.bias

    def __call__(self, x):
        self.seen += 1
        return x + self.twice

class Box:
    __slots__ = ("size",)
    def __init__(self, size):
        self.size = size

def volume(box):
    return box.size

judge, box, triple, pair = Judge(0.5), Box(6), scaled(3), [lambda x: x + 21, lambda x: x + 22]
partly = functools.partial(weighed, weight=1.5, log=[])

@counted
def fitness(x):
    """Scores."""
    global calls
    calls += 1
    history.append(x)
    tally["calls"] += next(ticket)
    memo[x, calls] = rng.random()
    print(f"{time.time() - STARTED:.1f} s", HERE, file=None)
    total = SIGN * helper(x) + TABLE[x] * CONFIG["scale"] + args.depth + Mood.CALM.value
    return total + judge(x) + triple(x) + partly(x) + slow(x) + volume(box) + pair[0](x)
'''
CHANGES = [
    ("return total +", "return -total +"),
    ("HERE = 1,", "HERE = -1,"),
    ("np.arange(4000)", "np.arange(4000) + (np.arange(4000) == 2000)"),
    ('"scale": 2', '"scale": 3'),
    ("depth=3", "depth=4"),
    ("CALM = 7", "CALM = 8"),
    ("x**power", "x*power"),
    ("power=2", "power=3"),
    ("scaled(3)", "scaled(4)"),
    ("weight=1.5", "weight=2.5"),
    ("x + 11", "x + 12"),
    ("Judge(0.5)", "Judge(0.6)"),
    ("2 * self.bias", "3 * self.bias"),
    ("Box(6)", "Box(7)"),
    ("x + 21", "x + 22"),
]
LAYOUT = [
    ("import numpy", "# A comment\n\n\nimport numpy"),
    ('"""Scores."""', '"""Scores a player."""'),
    ("return x + 11", "return (\n        x\n        + 0xB  # eleven\n    )"),
    ("def helper(x, power=2):", "def helper(x: int, power: int = 2) -> int:"),
    ("HERE = 1, 5", "HERE = 1, 6"),
    ("class Mood", "def unused(): pass\nclass Mood"),
]
REMARKS = [
    ('"generations": 10', '"generations": 20'),
    ("minutes=1", "minutes=2"),
    ("total", "worth"),
    ("    calls += 1\n", "    calls += 1\n    if x: logging.info('at %s', x)\n"),
]


@pytest.fixture
def load(tmp_path):
    """Each program is in a folder of its own."""
    folders = count()

    def run(program):
        (folder := tmp_path / str(next(folders))).mkdir()
        (folder / "study.py").write_text(program)
        exec(compile(program, folder / "study.py", "exec"), names := {"__file__": folder / "x"})
        return names["fitness"]

    return run


def worked_with(fitness, folder):
    inputs = Inputs({"the fitness": fitness})
    fitness(1)
    inputs.store(folder)
    fitness(2)
    return fitness


def resume(fitness, folder):
    Inputs({"the fitness": fitness}).resume(folder, "run", lambda: "start again")


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_a_change_to_anything_that_a_function_reads_is_refused(load, tmp_path, old, new):
    worked_with(load(PROGRAM), tmp_path)
    with pytest.raises(InputError, match="in the fitness changed after"):
        resume(load(PROGRAM.replace(old, new)), tmp_path)


@pytest.mark.parametrize(("old", "new"), LAYOUT + REMARKS)
def test_layout_logs_and_what_is_not_read_refuse_nothing(load, tmp_path, old, new):
    assert old in PROGRAM
    used = worked_with(load(PROGRAM), tmp_path)
    resume(used, tmp_path)
    resume(load(PROGRAM.replace(old, new)), tmp_path)


def test_the_refusal_names_what_changed(load, tmp_path):
    worked_with(load(PROGRAM), tmp_path)
    with pytest.raises(InputError, match=r"^self.bias in self.twice in judge in function in the"):
        resume(load(PROGRAM.replace("Judge(0.5)", "Judge(1)")), tmp_path)


def test_code_that_has_no_file_is_compared_too(load, tmp_path):
    def typed(text):
        exec(text, names := {})
        return names["f"]

    program = "K = 2\ndef f(x):\n    if x: return K * x\n    return 0"
    worked_with(typed(program), tmp_path)
    resume(typed(program.replace("x: return", "x:  # a remark\n\n        return")), tmp_path)
    for old, new in [("K * x", "-K * x"), ("K = 2", "K = 3"), ("return 0", "return 1")]:
        with pytest.raises(InputError, match="changed after"):
            resume(typed(program.replace(old, new)), tmp_path)
    saved = program + "\nfitness = f"
    resume(load(saved), tmp_path)
    with pytest.raises(InputError, match="changed after"):
        resume(load(saved.replace("K * x", "-K * x")), tmp_path)


def test_a_file_that_is_edited_and_not_run_again_is_not_believed(tmp_path):
    (path := tmp_path / "study.py").write_text("def f(x):\n    return x + 31\n")
    stale = runpy.run_path(str(path))["f"]
    path.write_text("def f(x):\n    return -x + 31\n")
    assert fingerprint(stale) != fingerprint(runpy.run_path(str(path))["f"])


def test_a_networks_weights_and_a_loaded_player_count():
    torch = pytest.importorskip("torch")

    def of(seed=0, player="classic,depth=1"):
        torch.manual_seed(seed)
        network = torch.nn.Sequential(torch.nn.Linear(2, 1))
        rival = plybreed.load_player(player, "tictactoe")
        return fingerprint(lambda players: (network(players), rival))

    assert of() == of()
    assert len({of(), of(1), of(player="classic,depth=2"), of(player="lecture,depth=1")}) == 4


GAME = """
import numpy as np
import neighbour
from plybreed.kit import EMPTY, ONGOING

WIDTH, HEIGHT = 3, 1
WORTH = np.array([1, 2, 3])
FEATURES = {"worth": 1.0}

def legal_moves(state):
    for x in range(WIDTH):
        if state.board[x, 0] == EMPTY:
            yield x

def play(state, move):
    state.board[move, 0] = state.side + 1
    return 1 - state.side

def owner(state, x):
    return state.board[x, 0] - 1 if x < WIDTH else owner(state, x - 1)

def winner(state):
    return ONGOING if (state.board == EMPTY).any() else owner(state, neighbour.GOAL)

def features(state, side):
    return ((WORTH * (state.board[:, 0] == side + 1)).sum(),)
"""


@pytest.fixture
def game_parts(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def load(game=GAME, neighbour="GOAL = 1"):
        (tmp_path / "neighbour.py").write_text(neighbour)
        (tmp_path / "game.py").write_text(game)
        sys.modules.pop("neighbour", None)
        importlib.invalidate_caches()
        return dict(plybreed.load_game(tmp_path / "game.py").fingerprints)

    yield load
    sys.modules.pop("neighbour", None)


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("else owner(state, n", "else 1 - owner(state, n", ["the rules"]),
        ("0] - 1 if", "0] % 2 if", ["the rules"]),
        ("= 3, 1", "= 3, 2", ["the rules"]),
        ("FEATURES =", "REPETITIONS = 3\nFEATURES =", ["the rules"]),
        ("[1, 2, 3]", "[1, 2, 4]", ["features"]),
        ("1.0}", "2.0}", ["FEATURES"]),
        ("def play", "# How to move\ndef play", []),
        ("def play(state, move):", 'def play(state, move: int) -> int:\n    """Moves."""', []),
        ("def play", "def describe(state):\n    return 'a picture'\ndef play", []),
        ("FEATURES =", "PIECES, MAX_PLIES = 'AB', 50\nFEATURES =", []),
        ("\n", "\r\n", []),
    ],
)
def test_a_game_has_a_fingerprint_for_each_part(game_parts, old, new, changed):
    assert old in GAME
    before, after = game_parts(), game_parts(GAME.replace(old, new))
    assert [name for name in before if before[name] != after[name]] == changed


def test_the_rules_follow_an_import(game_parts):
    assert game_parts() == game_parts(neighbour="# The middle\nGOAL, OTHER = 1, 2")
    assert game_parts()["the rules"] != game_parts(neighbour="GOAL = 2")["the rules"]


def test_fingerprints_are_the_same_in_every_python_and_release(game_parts, tmp_path):
    (tmp_path / "study.py").write_text(PROGRAM)
    assert file_fingerprint(tmp_path / "study.py") == "cd0f5578ed45d09d"
    assert game_parts()["the rules"] == "7fb6024c4d45969d"
    assert not plybreed.load_game("hex").fingerprints


def test_a_text_file_may_be_saved_by_another_editor(tmp_path):
    def of(data):
        (tmp_path / "data.txt").write_bytes(data)
        return file_fingerprint(tmp_path / "data.txt")

    lines = b"a1 b2\n" * 400_000
    assert of(lines) == of(b"\xef\xbb\xbf" + lines.replace(b"\n", b"\r\n")) != of(lines + b"c3")


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("/my bots/a.py,book=books/b.bin,clock=40/60", "a.py,book=b.bin,clock=40/60"),
        (
            "uci:./build/e,option.Net=/n/x.nnue,option.Odds=1/2",
            "uci:e,option.Net=x.nnue,option.Odds=1/2",
        ),
        ("runs\\a", "a"),
    ],
)
def test_a_players_text_without_its_folders(text, plain):
    assert without_folders(text) == plain
