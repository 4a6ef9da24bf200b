"""Our engine as a process: what it writes to its pipes, and when it ends."""

import json
import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from subprocess import PIPE, STDOUT

import psutil
import pytest

from plybreed.engines.printing import prints_relayed
from plybreed.engines.service import KEEPALIVE_SECONDS, SCRIPT_SECONDS
from tests.engines.processes import has_ended
from tests.helpers import PLYBREED

pytestmark = pytest.mark.process

SILENT = "classic,search=minimax,depth=30"  # past its first depths, it writes nothing
LONG_SEARCHES = {
    "uci": ("chess", "isready\ngo movetime 9000000\n"),
    "hub": ("draughts", "init\nlevel move-time=9000\ngo think\n"),
    "gomocup": ("gomoku", "START 15\nINFO timeout_turn 9000000\nBEGIN\n"),
    "json": ("gomoku", '{"command": "ready"}\n{"command": "go", "time": 9000}\n'),
}


@contextmanager
def searching(protocol, *wrapper):
    game, commands = LONG_SEARCHES[protocol]
    command = [*wrapper, *PLYBREED, "engine", game, SILENT, "--protocol", protocol]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as process:
        try:
            process.stdin.write(commands)
            process.stdin.flush()
            next(line for line in process.stdout if re.search("ready|OK", line))
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("protocol", LONG_SEARCHES)
def test_it_ends_when_its_pipes_close(protocol):
    with searching(protocol) as engine:
        engine.stdin.close()
        engine.stdout.close()
        assert engine.wait(60) == 0
        assert "Error" not in engine.stderr.read()


@pytest.mark.parametrize(
    ("protocol", "last_words", "answer"), [("uci", "", "bestmove"), ("gomocup", "END\n", None)]
)
def test_input_that_ends_in_mid_search_ends_it(protocol, last_words, answer):
    with searching(protocol) as engine:
        time.sleep(4 * SCRIPT_SECONDS)
        said = engine.communicate(last_words, timeout=60)[0].splitlines()
        lines = [line for line in said if not line.startswith("MESSAGE")]
        assert (lines[-1].split()[0] if lines else None) == answer


def test_it_ends_with_its_parent_though_the_pipes_stay_open():
    wrapper = sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"
    with searching("gomocup", *wrapper) as parent:
        [engine] = psutil.Process(parent.pid).children()
        try:
            parent.kill()
            assert has_ended(engine.pid)
        finally:
            with suppress(psutil.NoSuchProcess):
                engine.kill()


def test_a_piped_script_is_answered_in_full(tmp_path):
    """A search that is stopped plays the first legal move."""
    slow = f"import time\ndef choose(_):\n    time.sleep({2 * KEEPALIVE_SECONDS})\n    return 'h8'"
    (tmp_path / "slow.py").write_text(slow)
    script = json.dumps({"command": "go", "time": 60})
    command = [*PLYBREED, "engine", "gomoku", tmp_path / "slow.py", "--protocol", "json"]
    done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=300)
    info, move = map(json.loads, done.stdout.splitlines())
    assert info["best"] == "h8" and move == {"event": "move", "move": "h8"}


def test_piskvork_reads_nothing_but_its_protocol(tmp_path):
    (tmp_path / "loud.py").write_text(
        "import sys, warnings\n"
        "print('loading')\n"
        "def choose(position):\n"
        "    print('1,1\\n\\nOK')\n"
        "    print('ERROR', 'no', file=sys.stderr)\n"
        "    warnings.warn('careful')\n"
        "    return 'h8'\n"
    )
    command = [*PLYBREED, "engine", "gomoku", tmp_path / "loud.py", "--log", tmp_path]
    script = "START 15\nINFO timeout_turn 60000\nBEGIN\nEND\n"
    done = subprocess.run(command, input=script, stdout=PIPE, stderr=STDOUT, text=True, timeout=300)
    lines = done.stdout.splitlines()
    assert [line for line in lines if not line.startswith("MESSAGE ")] == ["OK", "7,7"]
    assert {"MESSAGE loading", "MESSAGE 1,1", "MESSAGE OK", "MESSAGE ERROR no"} < set(lines)
    assert "careful" in done.stdout and "MESSAGE Note: cannot write the log" in done.stdout


def test_prints_are_relayed_as_plain_lines():
    lines = []
    with prints_relayed(lines.append):
        print("a", "b\rc\x1b", end="")
        print(end="", flush=True)
        print("x" * 2000, end="", file=sys.stderr)
    assert lines == ["a b", r"c\x1b", "x" * 2000]
