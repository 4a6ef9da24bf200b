"""Kills runs and tournaments at random moments. Each must resume to the unbroken result.

python -m tests.stress.kills [KILLS]

Each resumption is forked from this warm process and saves after every generation, so kills land in
training, saving and finishing, and not in start-up.
"""

import logging
import math
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import plybreed
from plybreed.arena.events.event import Event
from plybreed.arena.events.tournaments import plan_tournament, play_tournament
from plybreed.training import run_loop
from tests.small_runs import SMALL_RUNS

GENERATIONS = 12


def train(kind: str, seed: int, out: Path) -> object:
    recipe, settings = SMALL_RUNS[kind]
    run = plybreed.train(recipe, out=out, seed=seed, generations=GENERATIONS, settings=settings)
    hall = sorted(path.name for path in (out / "hall").glob("*[0-9].*[ls]"))
    return run.champion_id, run.games, [record | {"seconds": 0} for record in run.metrics], hall


def tournament(system: str, seed: int, out: Path) -> object:
    game = plybreed.load_game("checkers")
    players = [plybreed.load_player(f"classic,depth={depth}", game) for depth in (1, 2, 3, 4)]
    plan = plan_tournament(players[0].game, system, len(players), 6, None)
    return asdict(play_tournament(Event(game, seed), players, plan, out=out))["standings"]


JOBS = {kind: partial(train, kind) for kind in SMALL_RUNS} | {
    system: partial(tournament, system) for system in ("swiss", "round-robin", "knockout")
}


def kill_until_done(job: Callable[[Path], object], folder: Path, random: Random) -> int:
    """Returns how many kills it took."""
    started, expected = time.perf_counter(), job(folder / "whole")
    seconds = min(time.perf_counter() - started, 2)
    for kills in count():
        child = multiprocessing.get_context("fork").Process(target=job, args=[folder / "broken"])
        child.start()
        child.join(random.uniform(0, seconds * (0.4 + kills / 20)))
        child.kill()
        child.join()
        if child.exitcode >= 0:
            break
    if (found := child.exitcode or job(folder / "broken")) != expected:
        raise AssertionError(f"After {kills} kills, {job} gave {found}, not {expected}")
    return kills


def main(wanted: str = "200") -> None:
    logging.disable()
    run_loop.CHECKPOINT_SECONDS, run_loop.MAX_SHARE_SPENT_SAVING = 0, math.inf
    random = Random(1)
    for name, job in JOBS.items():
        kills = runs = 0
        while kills < int(wanted) / len(JOBS):
            with tempfile.TemporaryDirectory() as folder:
                kills += kill_until_done(partial(job, runs := runs + 1), Path(folder), random)
        print(f"{name}: {kills} kills over {runs} runs, each with the unbroken result", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
