"""What can go wrong in a night: the disk, the folder, and a second start."""

import errno
import os
import subprocess
from functools import partial
from itertools import count
from pathlib import Path

import pytest

import plybreed
from plybreed.training import run_loop, runs
from plybreed.training.folder import RunFolder
from plybreed.training.sweeps import open_sweep
from tests.helpers import PLYBREED, folder_contents
from tests.small_runs import SMALL_RUNS


def train(kind, out, generations):
    recipe, settings = SMALL_RUNS[kind]
    return plybreed.train(recipe, out=out, generations=generations, settings=settings)


@pytest.mark.parametrize("kind", SMALL_RUNS)
def test_a_disk_that_fills_at_any_write_costs_no_checkpoint(cli, monkeypatch, kind):
    expected = train(kind, "whole", 5)
    folder = RunFolder(train(kind, "run", 2).folder)
    for room in count():
        writes = count()

        def fsync(descriptor, room=room, writes=writes):
            if next(writes) >= room:
                os.ftruncate(descriptor, os.fstat(descriptor).st_size - 1)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", fsync)
        if (done := cli("train", "run", "--generations=5", "--json")).code == 0:
            break
        assert "No space left on device. What was last saved in run is whole." in done.err
        assert f"Error: run{os.sep}" in done.err
        assert folder.load_checkpoint() and not list(folder.path.rglob("*.partial"))
    assert room > 3 and done.json["champion_id"] == expected.champion_id
    assert folder.hall().keys() == RunFolder(expected.folder).hall().keys()


@pytest.mark.parametrize("kind", SMALL_RUNS)
def test_a_truncated_checkpoint_and_metrics_cost_only_time(tmp_path, kind):
    train(kind, tmp_path / "run", 2)
    folder = RunFolder(train(kind, tmp_path / "run", 4).folder)
    for path in (folder.checkpoint, folder.metrics):
        os.truncate(path, path.stat().st_size // 3)
    resumed, whole = (train(kind, it, 6) for it in (folder.path, tmp_path / "whole"))
    assert (resumed.resumed_from, resumed.champion_id) == (2, whole.champion_id)
    assert resumed.metrics[-1]["generation"] == 6


def test_a_result_is_printed_though_the_disk_will_not_take_it(cli, monkeypatch):
    train("scripts", "run", 2)
    retest = run_loop.retest

    def retest_and_block_the_result(*arguments):
        Path("run/result.jsonl").mkdir()
        return retest(*arguments)

    monkeypatch.setattr(run_loop, "retest", retest_and_block_the_result)
    done = cli("train", "run", "--generations=3")
    assert done.code == 1 and "result.jsonl" in done.err and "Trained 3 generations" in done.out


@pytest.mark.parametrize("finished", [True, False])
def test_a_run_that_has_lost_its_checkpoints_is_not_started_again(cli, finished):
    run = train("scripts", "run", 2)
    folder = RunFolder(run.folder)
    folder.checkpoint.write_text("damaged")
    assert "delete" not in cli("train", "run").refusal
    for path in (folder.checkpoint, *[run.champion] * (not finished)):
        path.unlink()
    before = folder_contents("run")
    assert "are missing" in cli("train", "run").refusal and folder_contents("run") == before
    advised = cli("train", folder.recipe, "--out=again", "--json")
    assert advised.json["champion_id"] == run.champion_id


def test_a_crash_in_the_first_save_loses_only_time(cli, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(RunFolder, "save_checkpoint", lambda *_: 1 / 0)
        train("scripts", "run", 2)
    assert Path("run/metrics.jsonl").exists()
    assert [it["generation"] for it in train("scripts", "run", 2).metrics] == [1, 2]


def test_runs_and_sweeps_that_start_together_get_folders_of_their_own(cli, monkeypatch):
    recipe, settings = SMALL_RUNS["scripts"]
    real, rivals = runs.open_arena, []

    def open_arena(*arguments, **options):
        """Another command starts after this one has made its plan."""
        monkeypatch.setattr(runs, "open_arena", real)
        rivals.append(train("scripts", None, 1).folder)
        return real(*arguments, **options)

    monkeypatch.setattr(runs, "open_arena", open_arena)
    assert train("scripts", None, 1).folder != rivals[0]
    sweep = partial(open_sweep, recipe, None, [1], [], settings)
    with sweep() as (first, _), sweep() as (second, _):
        assert first != second
    with sweep() as (repeated, _):
        assert repeated == first


def test_a_file_manager_s_litter_leaves_a_folder_empty(cli):
    for name in ("run", "event", "sweep"):
        Path(name).mkdir()
        Path(name, ".DS_Store").write_bytes(b"\0")
    assert train("scripts", "run", 1).generations == 1
    assert cli("tournament", "tictactoe", "random", "classic", "--out=event").code == 0
    options = "--seeds=1", "--generations=1", "--out=sweep"
    assert cli("sweep", "tictactoe-weights", *options).code == 0


@pytest.mark.process
@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
@pytest.mark.parametrize("files_too", [False, True])
def test_a_read_only_run_says_so_and_still_plays(tmp_path, files_too):
    folder = train("scripts", tmp_path / "run", 2).folder
    before = folder_contents(folder)
    for path in (folder, *(folder.rglob("*") if files_too else ())):
        path.chmod(0o555)
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def run(*arguments):
        return subprocess.run([*as_user, *PLYBREED, *arguments], capture_output=True, text=True)

    refused = run("train", folder, "--generations=4")
    assert refused.returncode and "Permission denied" in refused.stderr
    assert "Traceback" not in refused.stderr and folder_contents(folder) == before
    assert run("match", "gomoku,size=10", folder, "random", "--games=2").returncode == 0


@pytest.mark.long
@pytest.mark.process
def test_two_first_starts_share_an_empty_compile_cache(tmp_path):
    command, environment = [*PLYBREED, "perft", "tictactoe", "9"], {"PLYBREED_CACHE": str(tmp_path)}

    def start():
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, env=os.environ | environment, text=True, **pipes)

    for process in [start(), start()]:
        assert "127,872" in process.communicate()[0]
    answer, notes = start().communicate()
    assert "127,872" in answer and "Compiling" not in notes
