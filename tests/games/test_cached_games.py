"""Users' games are compiled once, and never run as they were before a change."""

import json
import os
import sys
from pathlib import Path

import pytest

import plybreed
from plybreed import InputError
from tests.helpers import run_process

GAME = """\
from plybreed.kit import ONGOING
{head}
WIDTH = HEIGHT = 1
def legal_moves(state):
    for move in range({count}):
        yield move
def play(state, move):
    state.board[0, 0] = 1
    return 1
def winner(state):
    return 0 if state.board[0, 0] else ONGOING
"""
ALLOCATING = "len({'a', 'b', 'a'}) + len([n for n in np.zeros(3)]) + len(str(state.side))"
RECURSIVE = "def depth(n):\n    return 0 if n == 0 else 1 + depth(n - 1)"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    sys.modules.pop("helper", None)


def write(head, count, name="game.py"):
    Path(name).write_text(GAME.format(head=head, count=count))
    return name


def count_moves(name="game.py"):
    sys.modules.pop("helper", None)
    return len(plybreed.load_game(name).position().legal_moves())


@pytest.mark.process
@pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="nothing is compiled")
@pytest.mark.parametrize(
    ("head", "count", "moves"), [("import numpy as np", ALLOCATING, 6), (RECURSIVE, "depth(4)", 4)]
)
def test_a_later_process_plays_the_same_without_numba(head, count, moves):
    assert count_moves(write(head, count)) == moves
    later = run_process("perft", "game.py", 1, "--json", PYTHONPROFILEIMPORTTIME=1)
    assert json.loads(later.stdout)["nodes"] == moves
    assert "Compiling" not in later.stderr and "numba" not in later.stderr


@pytest.mark.parametrize("decorator", ["", "@numba.njit\n"])
def test_functions_may_call_each_other(decorator):
    even = "def even(n):\n    if n == 0: return 1\n    return odd(n - 1)"
    odd = "def odd(n):\n    if n == 0: return 2\n    return even(n - 1)"
    head = f"import numba\n{decorator}{even}\n{decorator}{odd}"
    assert count_moves(write(head, "even(5) + 10 * odd(3)")) == 12


@pytest.mark.parametrize(
    ("head", "count", "helper"),
    [
        ("N = int(open('helper.py').read())", "N", "{}"),
        ("import helper", "helper.TABLE[1]", "import numpy\nTABLE = numpy.array([0, {}])"),
        ("import helper\ndef size(module): return module.N", "size(helper)", "N = {}"),
        ("from helper import f", "f()", "import numba\n@numba.njit\ndef f(): return {}"),
        ("from helper import E", "E.N.value", "import enum\nclass E(enum.Enum): N = {}"),
        ("import helper\ndef size(n=helper.N): return n", "size()", "N = {}"),
    ],
)
def test_a_change_outside_the_file_is_seen(head, count, helper):
    write(head, count)
    for number in (2, 3):
        Path("helper.py").write_text(helper.format(number))
        assert count_moves() == number


def test_an_edit_that_keeps_the_bytecode_is_seen():
    for first, second, moves in (("a", "b", 2), ("b", "a", 5)):
        head = f"def pick({first}, {second}): return {first}"
        assert count_moves(write(head, "pick(a=2, b=5)")) == moves


@pytest.mark.parametrize("is_cached", [False, True])
def test_a_value_that_changes_before_compiling_spoils_nothing(is_cached, monkeypatch):
    Path("library").mkdir()
    Path("library/helper.py").write_text("N = 7")
    monkeypatch.syspath_prepend("library")
    assert not is_cached or count_moves(write("import helper", "helper.N")) == 7
    game = plybreed.load_game(write("import helper", "helper.N"))
    game.evaluations["material"].counter()
    sys.modules["helper"].N = 8
    assert len(game.position().legal_moves()) == 8
    assert count_moves() == 7


def test_a_copy_names_its_own_path():
    for name in ("first.py", "second.py"):
        write("def endless(n):\n    while n == 0: pass\n    return n", "endless(state.side)", name)
        with pytest.raises(InputError, match=f"{name}, line 3: this loop never ends"):
            count_moves(name)
