import os
import pty
import signal
import subprocess
import time
from random import Random

import pytest

from plybreed.records.game_files import GameFile
from tests.helpers import PLYBREED
from tests.stress.signals import COMMANDS, SIGNALS, try_signal

pytestmark = pytest.mark.process


@pytest.fixture(autouse=True)
def as_if_without_nohup():
    handler = signal.signal(signal.SIGHUP, signal.SIG_DFL)
    yield
    signal.signal(signal.SIGHUP, handler)


@pytest.mark.parametrize(
    ("command", "number"), list(zip(COMMANDS, SIGNALS[::-1] * 2, strict=False))
)
def test_a_signal_loses_no_work_and_leaves_no_process(command, number):
    try_signal(command, number, Random(1), early=False)


@pytest.mark.parametrize("delay", [0.1, 0.9])
def test_ctrl_c_during_a_first_compile_is_acknowledged(tmp_path, delay):
    process = subprocess.Popen(
        [*PLYBREED, "analyse", "chess", "classic"],
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ | {"PLYBREED_CACHE": str(tmp_path)},
    )
    assert "Compiling" in process.stderr.readline()
    time.sleep(delay)
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=60)[1]
    assert process.returncode == 130 and "Stopping" in said and "Traceback" not in said


def test_a_closed_terminal_keeps_the_game(tmp_path):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        ["setsid", "--ctty", "--wait", *PLYBREED, "play", "tictactoe", "random", "--save=a.pgn"],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        cwd=tmp_path,
    )
    os.close(theirs)
    os.write(ours, b"b2\n")
    shown = b""
    while b"plays" not in shown:
        shown += os.read(ours, 1000)
    os.close(ours)
    process.wait(60)
    [record] = GameFile(tmp_path / "a.pgn")
    assert len(record.position.past()) == 3
