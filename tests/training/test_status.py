import time
from pathlib import Path

from plybreed.training.runs import open_run
from plybreed.training.status import Status, watched

SMALL = {"generations": 1, "games": 4, "measure.retest_games": 2}


def wait_for(path, condition):
    deadline = time.monotonic() + 60
    while not condition(status := Status.read(path)) and time.monotonic() < deadline:
        time.sleep(0.05)
    return status


def test_the_file_follows_a_run(tmp_path, monkeypatch):
    monkeypatch.setattr("plybreed.arena.play.progress.SLOW_SECONDS", 0)
    path = tmp_path / "status.json"
    with watched(path) as watch, open_run("tictactoe", tmp_path / "run", SMALL, 1) as run:
        watch.resumption = run
        run.arena.progress.begin("Counting", 10)
        run.arena.progress.advance(3)
        assert wait_for(path, lambda it: it.progress) == Status(None, "Counting: 3 of 10 games")
        list(run.generations())
        status = wait_for(path, lambda it: it.activity == "choosing its champion")
        assert status.activity == "choosing its champion"
    assert Status.read(path) == Status()


def test_a_failure_is_left_in_the_file(cli):
    refusal = cli("train", "tictactoe", "--set=games=0", "--status=status.json").refusal
    assert f"Error: {Status.read(Path('status.json')).error}\n" == refusal
