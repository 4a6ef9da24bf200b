import json
import os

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

    assert "Compiling" in perft()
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


def test_only_our_stalest_folders_are_pruned(tmp_path, monkeypatch):
    for age, name in enumerate([*(f"kernels-{n}" for n in range(10)), "other"]):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    monkeypatch.setenv("PLYBREED_CACHE", str(tmp_path))
    current = cache.cache_folder.__wrapped__()
    kept = {current.name, "other", *(f"kernels-{n}" for n in range(7))}
    assert {path.name for path in tmp_path.iterdir()} == kept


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
