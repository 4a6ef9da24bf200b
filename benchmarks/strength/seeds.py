"""Train a recipe from each of several seeds, and print each champion's retest and peak memory.

python -m benchmarks.strength.seeds 5 gomoku-scripts --minutes 2
"""

import os
import subprocess
import sys
import tempfile
from json import load
from statistics import median

from tests.commands import PLYBREED


def train(seed: int, arguments: list[str]) -> float:
    with tempfile.TemporaryDirectory() as out, tempfile.TemporaryFile() as result:
        command = [*PLYBREED, "train", *arguments, f"--seed={seed}", f"--out={out}", "--json"]
        process = subprocess.Popen(command, stdout=result, stderr=subprocess.DEVNULL)
        *_, usage = os.wait4(process.pid, 0)  # Linux counts its peak memory in kilobytes
        result.seek(0)
        run = load(result)
    opponent, retest = next(iter(run["retest"].items()))
    print(
        f"seed {seed}: {retest['score']:.1%} against {opponent} "
        f"(+{retest['wins']} ={retest['draws']} -{retest['losses']}), "
        f"{run['generations']:,} generations, {run['games']:,} games, {run['seconds']:.0f} s, "
        f"{usage.ru_maxrss / 1024:.0f} MB, {run['champion_id']}",
        flush=True,
    )
    return retest["score"]


def main() -> None:
    seeds, *arguments = sys.argv[1:]
    scores = [train(seed, arguments) for seed in range(1, int(seeds) + 1)]
    print(f"median {median(scores):.1%}, lowest {min(scores):.1%}")


if __name__ == "__main__":
    main()
