"""Two one-thread Dask workers beside two local threads, on the same generations.

It also gives the times that the projection in docs/guides/runs.md is built on.
"""

import tempfile
import time
from functools import partial
from pathlib import Path

from plybreed.training.runs import open_run
from tests.commands import print_medians
from tests.loopback import LoopbackCluster

RUNS = {"checkers-blondie": 8, "gomoku-islands": 60}  # generations
ROUNDS = 5


def train(recipe: str, folder: Path, scheduler: str | None) -> dict[str, float]:
    out, settings = tempfile.mkdtemp(dir=folder), {"generations": RUNS[recipe]}
    with open_run(recipe, out, settings, None if scheduler else 2, scheduler) as resumption:
        resumption.warm_up()
        started, own_started = time.perf_counter(), time.process_time()
        *_, last = resumption.generations()
        return {
            "seconds": time.perf_counter() - started,
            "own": time.process_time() - own_started,
            "games": last["games"],
        }


def one_round(folder: Path, address: str) -> dict[str, float]:
    figures = {}
    for recipe, generations in RUNS.items():
        local, far = (train(recipe, folder, it) for it in (None, address))
        figures |= {
            f"{recipe}: cluster over threads": local["seconds"] / far["seconds"],
            f"{recipe}: games a generation": far["games"] / generations,
            f"{recipe}: worker ms a generation": 2000 * far["seconds"] / generations,
            f"{recipe}: client ms a generation": 1000 * far["own"] / generations,
        }
    return figures


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, LoopbackCluster(Path(folder)) as cluster:
        cluster.add_worker()
        cluster.add_worker()
        print_medians(partial(one_round, Path(folder), cluster.address), ROUNDS)


if __name__ == "__main__":
    main()
