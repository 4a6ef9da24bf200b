import subprocess
import sys
import time

import psutil
import pytest

import plybreed
from plybreed.arena.play.arena import open_arena
from plybreed.arena.play.batches import Matchup
from tests.cases.class_games import Claims, Guessing, Nim

SCRIPT = """
import plybreed

class Race:
    def __init__(self): self.left, self.mover = 60, 0
    def legal_moves(self): return [1, 2]
    def play(self, move): self.left, self.mover = self.left - move, 1 - self.mover
    def is_over(self): return self.left <= 0
    def scores(self): return (1, -1) if self.mover else (-1, 1)

print("started", flush=True)
plybreed.match(Race, "mcts,nodes=10000000,solver=false", "random", games=100, workers=2)
"""


def where(worker, job):
    time.sleep(0.05)
    return psutil.Process().pid, 0


def fail(worker, job):
    if job == "crash" and "serve()" in " ".join(psutil.Process().cmdline()):
        psutil.Process().kill()
    raise plybreed.InputError(job)


def await_workers(arena):
    for _ in range(600):
        if psutil.Process().pid not in (places := set(arena.share(where, range(6)))):
            return places
    raise AssertionError("the workers never started")


@pytest.mark.parametrize("kind", [Claims, Guessing])
def test_processes_give_the_results_of_one_worker(kind):
    game, before = plybreed.load_game(kind), set(psutil.Process().children())
    a, b = (plybreed.load_player(it, game).strategy for it in ("mcts,nodes=30", "random"))
    matchups = [Matchup(a, b, 12, 5, 0)]
    with open_arena(game, 1) as arena:
        expected = arena.play(matchups).rows
    with open_arena(game, 2) as arena:
        places = await_workers(arena)
        assert (arena.play(matchups).rows == expected).all()
    assert not places & {it.pid for it in set(psutil.Process().children()) - before}


@pytest.mark.parametrize(("job", "said"), [("mine", "mine"), ("crash", "process has died")])
def test_a_workers_failure_is_reported(job, said):
    with open_arena(plybreed.load_game(Nim), 2) as arena:
        await_workers(arena)
        with pytest.raises(plybreed.InputError, match=said):
            arena.share(fail, [job])


def test_workers_end_with_a_killed_script_that_has_no_main_guard(tmp_path):
    (path := tmp_path / "script.py").write_text(SCRIPT)
    with subprocess.Popen([sys.executable, path], stdout=subprocess.PIPE, text=True) as script:
        try:
            workers = []
            while len(workers) < 2 and script.poll() is None:
                time.sleep(0.2)
                children = psutil.Process(script.pid).children()
                workers = [it for it in children if "serve()" in " ".join(it.cmdline())]
        finally:
            script.kill()
        assert script.stdout.read() == "started\n" and len(workers) == 2
    _, alive = psutil.wait_procs(workers, timeout=30)
    assert all(it.status() == psutil.STATUS_ZOMBIE for it in alive)
