"""Kernels reach a process as object code, which is compiled once and needs no Numba."""

import os
import subprocess
import sys
import threading
import time

import numpy as np
import pytest

from plybreed.native import Nothing, Words, bind, is_raised, kernel, nanoseconds
from plybreed.native.kernels import JIT_DISABLED
from tests.helpers import run_process

pytestmark = pytest.mark.skipif(JIT_DISABLED, reason="nothing is compiled")

PROGRAM = """\
import sys
from plybreed.native import Nothing, bind, cache, kernel, supply

@kernel
def answer(_: Nothing, number: int) -> int:
    return 2 * number

if "hold" in sys.argv:
    with cache.sole_compiler(supply.entry_name(answer)):
        print("held", flush=True)
        sys.stdin.read()
else:
    print(bind(answer, Nothing())(21), "numba" in sys.modules)
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "program.py").write_text(PROGRAM)
    environment = os.environ | {"PLYBREED_CACHE": str(tmp_path)}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, tmp_path / "program.py"]
    return lambda *more: subprocess.Popen([*command, *more], text=True, env=environment, **pipes)


@pytest.mark.process
def test_of_processes_that_wait_for_a_killed_one_only_one_compiles(start):
    with start("hold") as holder:
        assert holder.stdout.readline() == "held\n"
        waiting = [start(), start(), start()]
        assert all("Compiling" in it.stderr.readline() for it in waiting)
        holder.kill()
    answers = sorted(it.communicate(timeout=100)[0] for it in waiting)
    assert answers == ["42 False\n", "42 False\n", "42 True\n"]


@pytest.mark.process
@pytest.mark.parametrize(
    "command", ["analyse tictactoe classic", "match connect-four classic random --games=2"]
)
def test_a_second_run_imports_no_compiler(command):
    assert run_process(*command.split()).returncode == 0
    again = run_process(*command.split(), PYTHONPROFILEIMPORTTIME=1)
    imported = {line.split("|")[-1].strip() for line in again.stderr.splitlines()}
    assert again.returncode == 0 and "numpy" in imported
    assert not imported & {"numba", "scipy"}


@kernel
def wait_for(_: Nothing, flags: Words, answer: int) -> tuple[int, bool]:
    if answer < 0:
        raise ValueError("No such answer")
    flags[1] = 1
    while not is_raised(flags):
        pass
    return answer, answer > 5


def test_a_call_lets_other_threads_run():
    flags = np.zeros(2, np.int64)

    def answer():
        while not flags[1]:
            pass
        flags[0] = 1

    threading.Thread(target=answer, daemon=True).start()
    assert bind(wait_for, Nothing())(flags, np.int32(7)) == (7, True)


def test_a_kernels_error_reaches_python():
    with pytest.raises(ValueError, match="No such answer"):
        bind(wait_for, Nothing())(np.ones(2, np.int64), -1)


@pytest.mark.parametrize(
    "flags", [np.ones(2, np.int32), np.ones((2, 2), np.int64), np.ones(4, np.int64)[::2]]
)
def test_an_array_of_another_form_is_refused(flags):
    with pytest.raises(TypeError, match="flags must be a contiguous 1-D array of int64"):
        bind(wait_for, Nothing())(flags, 1)


@kernel
def read_clock(_: Nothing) -> int:
    return nanoseconds()


def test_a_kernel_reads_pythons_clock():
    read = bind(read_clock, Nothing())
    assert time.perf_counter_ns() <= read() <= time.perf_counter_ns()
