"""Writing files where other processes and other users have them too."""

import errno
import os
import stat
from collections import Counter
from pathlib import Path

import pytest

from plybreed.support import writing
from tests.helpers import run_process

TRAIN = ["train", "tictactoe", "--set=games=8", "--set=measure.retest_games=2", "--json"]


@pytest.fixture
def held(monkeypatch):
    """Stands in for Windows, where a file that is open can be neither renamed, replaced nor
    deleted. Call it with a function that says whether a path is open at this moment."""

    def hold(is_open):
        def refusing(change):
            def changed(*paths, **options):
                if any(Path(it).exists() and is_open(Path(it)) for it in paths):
                    raise PermissionError(errno.EACCES, "Access is denied", os.fspath(paths[0]))
                return change(*paths, **options)

            return changed

        for name in ("replace", "rename", "unlink", "remove"):
            monkeypatch.setattr(os, name, refusing(getattr(os, name)))

    return hold


def names_in(folder):
    return {path.relative_to(folder) for path in Path(folder).rglob("*") if path.name != ".lock"}


def test_a_run_is_the_same_while_a_scanner_opens_each_of_its_files(cli, held):
    def train(out):
        return [cli(*TRAIN, f"--generations={n}", "--out", out).json for n in (3, 5, 6)][-1]

    alone, looks = train("alone"), Counter()

    def is_scanned(path):
        looks[path] += 1
        return looks[path] < 3

    held(is_scanned)
    assert train("scanned")["champion_id"] == alone["champion_id"]
    assert names_in("scanned") == names_in("alone")
    assert {"checkpoint.jsonl", "generation-000003.safetensors"} <= {it.name for it in looks}


def test_a_file_that_stays_open_is_named_and_nothing_is_lost(cli, held, monkeypatch):
    monkeypatch.setattr(writing, "SHARING_PATIENCE", 0.01)
    assert cli(*TRAIN, "--generations=3", "--out=run").code == 0
    open_files = {"checkpoint.jsonl", "generation-000003.safetensors"}
    held(lambda path: path.name in open_files)
    stopped = cli("train", "run", "--generations=5")
    assert stopped.code and "checkpoint.jsonl" in stopped.err
    open_files.remove("checkpoint.jsonl")  # the other is only an old player in the hall
    assert cli("train", "run", "--generations=5", "--json").json["resumed_from"] == 3


@pytest.fixture
def umask():
    before = os.umask(0o027)
    yield 0o027
    os.umask(before)


def modes_in(folder):
    paths = (it for it in folder.rglob("*") if it.is_file() and it.name != ".lock")
    return {stat.S_IMODE(path.stat().st_mode) for path in paths}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_files_have_the_umasks_mode_and_a_read_only_cache_serves(cli, tmp_path, umask):
    assert cli(*TRAIN, "--generations=1", "--out=run").code == 0
    command, cache = ("perft", "tictactoe", 2), tmp_path / "cache"
    assert "Compiling" in run_process(*command, PLYBREED_CACHE=cache).stderr
    assert modes_in(cache) == modes_in(tmp_path / "run") == {0o666 & ~umask}
    for path in [cache, *cache.rglob("*")]:
        path.chmod(path.stat().st_mode & ~0o222)
    again = run_process(*command, PLYBREED_CACHE=cache)
    assert again.returncode == 0 and "Compiling" not in again.stderr
