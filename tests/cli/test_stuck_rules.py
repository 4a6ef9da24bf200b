"""A signal ends a command even if its rules are stuck where no guard reaches."""

import os
import signal
import subprocess

import pytest

from tests.helpers import PLYBREED

STUCK = """\
import numba
@numba.njit
def spin(n):
    print("stuck")
    while n >= 0:
        n = n * 3 % 1001
    return n
"""
GAME = """\
from plybreed.kit import ONGOING
from stuck import spin
WIDTH = HEIGHT = EXTRA = 1
OPENING_PLIES = 0
def legal_moves(state):
    yield 0
    yield 1
def play(state, move):
    state.extra[0] += spin(move) if state.extra[0] == 2 else 1
    return 1 - state.side
def winner(state):
    return ONGOING
"""


@pytest.mark.long
@pytest.mark.process
@pytest.mark.parametrize(
    ("command", "number"),
    [
        ("match game.py random random --openings none", signal.SIGTERM),
        ("analyse game.py material,depth=4", signal.SIGINT),
    ],
)
def test_a_signal_ends_a_command_that_is_stuck_in_another_module(tmp_path, command, number):
    """The module is installed, since one beside the game would be guarded as the game is."""
    (library := tmp_path / "library").mkdir()
    (library / "stuck.py").write_text(STUCK)
    (tmp_path / "game.py").write_text(GAME)
    python, *rest = PLYBREED
    arguments = [python, "-u", *rest, *command.split()]
    paths = filter(None, [str(library), os.environ.get("PYTHONPATH")])
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, text=True, cwd=tmp_path, env=environment
    ) as process:
        try:
            assert any("stuck" in line for line in process.stdout)
            process.send_signal(number)
            assert process.wait(120) == 128 + number
        finally:
            process.kill()
