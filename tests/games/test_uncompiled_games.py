"""A game's file that does not compile runs as plain Python, and check-game says why."""

import json
import os
from pathlib import Path

import pytest

import plybreed
from plybreed import InputError
from plybreed.games.perft import perft
from plybreed.games.user.game import UserGame
from tests.helpers import run_process

pytestmark = pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="nothing is compiled")

NIM = """\
from plybreed.kit import ONGOING
EXTRA, TAKES = 1, [1, 2]
def start(state):
    state.extra[0] = 8
def legal_moves(state):
    return [take for take in {takes} if take <= state.extra[0]]
def play(state, move):
    {first}
    state.extra[0] -= move
    return 1 - state.side
def winner(state):
    return ONGOING if state.extra[0] else 1 - state.side
from collections import deque
{rest}
"""
UNCOMPILABLE = "deque(TAKES + [3])"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(takes=UNCOMPILABLE, first="pass", rest=""):
    Path("nim.py").write_text(NIM.format(takes=takes, first=first, rest=rest))
    return "nim.py"


@pytest.mark.parametrize("player", ["classic,depth=9", "mcts,nodes=300"])
def test_it_is_searched_just_as_if_it_compiled(player, caplog):
    found = []
    for takes in ("(1, 2, 3)", UNCOMPILABLE):
        game = plybreed.load_game(write(takes))
        analysis = plybreed.load_player(player, game).analyse(game.position().play("1"))
        found.append((analysis.best, analysis.nodes, analysis.score, game.is_interpreted))
    assert found[0] == (*found[1][:3], False)
    assert (found[1][0], found[1][3]) == ("3", True)
    assert list(game.binder.failures) == ["legal_moves"]
    assert caplog.text.count("times slower") == 1


@pytest.mark.process
def test_a_later_process_remembers_the_failure_until_it_is_cured():
    nodes = perft(plybreed.load_game(write()).position(), 3).nodes
    later = run_process("perft", "nim.py", 3, "--json", PYTHONPROFILEIMPORTTIME=1)
    assert json.loads(later.stdout)["nodes"] == nodes == 26
    assert "numba" not in later.stderr and later.stderr.count("does not compile") == 1
    assert not plybreed.load_game(write("(1, 2, 3)")).is_interpreted


def test_features_that_do_not_compile_leave_the_rules_compiled(caplog):
    rest = "FEATURES = {'left': 1}\ndef features(state, side): return (len(deque()) + side,)"
    game = plybreed.load_game(write("(1, 2, 3)", rest=rest))
    assert plybreed.load_player("classic,depth=1", game).analyse(game.position()).nodes
    assert all("features" in it for it in game.binder.failures)
    assert "The function features in nim.py does not compile" in caplog.text


@pytest.mark.parametrize(
    ("first", "rest", "said"),
    [
        ("deque()[1] if state.extra[0] == 2 else 0", "", "line 8: IndexError"),
        ("if move == 9: typo()", "", "line 8: name 'typo' is not defined"),
        ("TAKES.reverse()", "", "line 8: the rules change the global TAKES"),
        ("global TAKES; TAKES = [1]", "", "line 8: the rules change the global TAKES"),
        ("SEEN[move] = SEEN.get(move, 0) + 1", "SEEN = {}", "change the global SEEN"),
        ("LOG.add(move)", "class Log:\n def add(self, n): TAKES[0] = n\nLOG = Log()", "line 15"),
        ("grow(TAKES)", "def grow(items): items += [9]", "change the global TAKES"),
        ("import random", "", "line 8: the rules draw a random number"),
        ("Die().roll()", "import random\nclass Die:\n def roll(s): random.random()", "line 16"),
    ],
)
def test_mistakes_still_give_their_line(first, rest, said):
    with pytest.raises(InputError, match=said):
        game = plybreed.load_game(write(first=first, rest=rest))
        plybreed.load_player("classic,depth=9", game).analyse(game.position())


def test_a_memo_or_a_log_is_no_mistake():
    rest = """MEMO, LOG = {}, []
def takes(left):
    LOG.append(left)
    if left not in MEMO:
        MEMO[left] = [1, 2, 3]
    return MEMO[left]"""
    game = plybreed.load_game(write("takes(state.extra[0])", rest=rest))
    assert perft(game.position(), 3).nodes == 26
    assert game.fingerprints == UserGame(game.path_given, game.source).fingerprints


HOBBY = """
import itertools
from dataclasses import dataclass
from functools import lru_cache
DEBUG = False
@dataclass
class Take:
    count: int
@lru_cache
def most(left):
    return min(left, 3)
def takes(state):
    import math  # cannot import
    counts = state.extra.tolist()  # no .tolist
    kind = int(1 if counts[0] else "0")  # one type
    first, *rest = counts  # cannot unpack
    try:
        top = most(first)  # through its cache
    except KeyError:  # one exception from another
        top = 0
    if DEBUG:
        open("log")
    words = "".join(str(n) for n in range(top))  # a generator expression
    sound = [n + 1 for n in range(len(words))] if any(n for n in counts) else [1]
    pairs = itertools.product(sound, [kind])  # no itertools.product
    return [Take(n).count for n, _ in pairs]  # which is a class
def describe(state):
    return str(deque(state.extra))
"""


def test_check_game_lists_every_obstacle_and_no_other(cli):
    result = cli("check-game", write("takes(state)", rest=HOBBY), "--json").json
    lines = Path("nim.py").read_text().splitlines()
    marked = {n: it.partition("# ")[2] for n, it in enumerate(lines, 1) if "# " in it}
    assert [it["line"] for it in result["obstacles"]] == list(marked)
    for it in result["obstacles"]:
        assert marked[it["line"]] in it["problem"] + it["cure"]
    assert (result["compiled"], result["games"]) == (False, 20)


def test_check_game_finds_one_that_only_types_show(cli):
    said = cli("check-game", write("(1, 2, 3)", "state.extra.tolist()")).out
    assert "One thing stops" in said and "line 8: compiled code has no .tolist" in said
    assert "nim.py passed" in said and "It runs as it is" in said
