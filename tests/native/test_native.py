import json
import os
import subprocess
import sys

import numba
import pytest
from hypothesis import given
from hypothesis import strategies as st

from plybreed.native import bits, cache, derive_seed, mix, random_below
from tests.helpers import run_process

WORDS = st.integers(-(2**63), 2**63 - 1)


def operations(word, other):
    return (
        bits.lowest_bit(word | 1 << 62),
        bits.without_lowest_bit(word),
        bits.shift_right(word, 1 + other % 63),
        bits.wrapping_product(word, other),
        bits.wrap32(word),
        random_below(mix(word, other), 400),
    )


compiled_operations = numba.njit(operations)


@given(WORDS, WORDS)
def test_kernels_and_python_compute_alike(word, other):
    assert compiled_operations(word, other) == operations(word, other)


def test_nearby_addresses_share_no_seed():
    seeds = {
        derive_seed(run, name, n) for run in range(50) for name in "ab" for n in range(-50, 50)
    }
    assert len(seeds) == 10_000


@pytest.mark.process
def test_a_first_start_says_so_and_a_damaged_cache_is_rebuilt(tmp_path):
    def perft():
        done = run_process("perft", "tictactoe", 5, "--json", PLYBREED_CACHE=tmp_path)
        assert json.loads(done.stdout)["nodes"] == 15120
        return done.stderr

    assert perft().count("Compiling") == 1
    assert perft() == ""
    for entry in tmp_path.glob("*/*walk*"):
        entry.write_bytes(entry.read_bytes()[:500])
    assert "Compiling" in perft()
    assert perft() == ""


@pytest.mark.process
def test_an_unusable_cache_only_costs_time(tmp_path):
    (tmp_path / "file").touch()
    done = run_process("perft", "tictactoe", 3, "--json", PLYBREED_CACHE=tmp_path / "file")
    assert json.loads(done.stdout)["nodes"] == 504


def test_only_our_stale_entries_are_removed(tmp_path):
    for name in ("kernels-1/old", "kernels-1/new", "kernels-2/old", "other/old"):
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.touch()
        if path.name == "old":
            os.utime(path, (1000, 1000))
    cache.remove_stale_entries(tmp_path)
    left = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*")}
    assert left == {"kernels-1", "kernels-1/new", "other", "other/old"}


HELPERS = """\
from typing import NamedTuple
import numpy as np
from plybreed.native import inline_kernel

STEP, TABLE, UNUSED = 1, np.array([10, 20]), 0

class Inner(NamedTuple):
    first: int
    second: int

class Outer(NamedTuple):
    inner: Inner

@inline_kernel
def bump(number):
    return number + STEP + TABLE[1]
"""
PROGRAM = """\
import helpers
from helpers import Inner, Outer
from plybreed.native import bind, kernel

@kernel
def total(outer: Outer) -> int:
    return helpers.bump(outer.inner.first)

print(bind(total, Outer(Inner(first=100, second=200)))())
"""


@pytest.mark.process
@pytest.mark.parametrize(
    ("old", "new", "total", "compiles"),
    [
        ("= 1,", "= 2,", 122, True),
        ("20]", "30]", 131, True),
        ("number + STEP", "number - STEP", 119, True),
        ("first: int\n    second: int", "second: int\n    first: int", 121, True),
        ("]), 0", "]), 5", 121, False),
    ],
)
def test_a_kernel_outside_the_package_is_cached_until_what_it_uses_changes(
    tmp_path, old, new, total, compiles
):
    def run(helpers):
        (tmp_path / "helpers.py").write_text(helpers)
        environment = os.environ | {"PLYBREED_CACHE": str(tmp_path)}
        command = [sys.executable, "-B", tmp_path / "program.py"]
        done = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
        return int(done.stdout), "Compiling" in done.stderr

    (tmp_path / "program.py").write_text(PROGRAM)
    assert run(HELPERS) == (121, True)
    assert run(HELPERS.replace(old, new)) == (total, compiles)


@pytest.mark.process
def test_uncompiled_kernels_breed_the_same_champion(tmp_path):
    small = ["population=10", "playoff.games=2", "measure.games=2", "measure.retest_games=2"]
    command = ["train", "gomoku-scripts", "--game=gomoku,size=6", "--generations=3", "--json"]
    command += [f"--set={setting}" for setting in small]
    results = []
    for disabled in (0, 1):
        done = run_process(*command, "--out", tmp_path / str(disabled), NUMBA_DISABLE_JIT=disabled)
        assert "Warning" not in done.stderr
        checkpoint = (tmp_path / str(disabled) / "checkpoint.jsonl").read_text().splitlines()[1]
        results.append(
            (json.loads(done.stdout)["champion_id"], json.loads(checkpoint)["population"])
        )
    assert results[0] == results[1]
