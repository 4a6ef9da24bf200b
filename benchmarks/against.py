"""The time that this checkout takes for the same work, over the time that another takes.

    python -m benchmarks.against OTHER_CHECKOUT [ROUNDS] [NAME...]

The two take turns, on one core. The table gives the median of the rounds' ratios, and the ratio of
the best times, which a busy machine disturbs least.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.commands import PLYBREED

ROOT = Path(__file__).parents[1]
FOUR, GREEDY = ROOT / "examples/connect_four.py", ROOT / "examples/greedy.py"
BRIEF = "--workers=1 --set=measure.retest_games=2"
EVOLVE = f"{BRIEF} --set=playoff.entrants=1"
WORK = {
    "chess perft": "perft chess 6",
    "draughts perft": "perft draughts 10",
    "chess search": "analyse chess classic,nodes=1000000",
    "chess search, NNUE": "analyse chess champion,nodes=600000",
    "draughts search": "analyse draughts champion,nodes=1500000",
    "gomoku search": "analyse gomoku champion,nodes=500000 --moves=h8,i9,g9",
    "Schnapsen search": "analyse schnapsen classic,nodes=4000000",
    "random games": "match gomoku,size=10 random random --games=60000 --workers=1",
    "script games": "match gomoku,size=10 reference reference --games=6000 --workers=1",
    "a user's game": f"match {FOUR} classic classic --games=150 --workers=1",
    "a Python evaluation": f"match checkers {GREEDY} random --games=6 --workers=1",
    "evolving scripts": f"train gomoku-scripts --generations=30 {EVOLVE}",
    "evolving Blondie": f"train checkers-blondie --generations=1 {EVOLVE}",
    "self-play": f"train draughts --generations=1 --set=games=200 {BRIEF}",
    "policy gradient": f"train chess-policy-classic --generations=4 {BRIEF}",
    "start-up": "perft tictactoe 1",
}


def seconds(checkout: Path, name: str) -> float:
    """As the command reports them, so without its start, unless that is what is measured."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.perf_counter()
        done = subprocess.run(
            [*PLYBREED, *WORK[name].split(), "--json"],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(checkout.absolute() / "src")},
            capture_output=True,
            check=True,
        )
    return (
        time.perf_counter() - started if name == "start-up" else json.loads(done.stdout)["seconds"]
    )


def main() -> None:
    other, rounds = Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 7
    print(f"{'':24}Median    Best  Its seconds")
    for name in sys.argv[3:] or WORK:
        times = {ROOT: [], other: []}
        for turn in range(rounds):
            for checkout in (ROOT, other)[:: (-1) ** turn]:
                times[checkout].append(seconds(checkout, name))
        ours, theirs = times.values()
        middle = median(mine / its for mine, its in zip(ours, theirs, strict=True))
        print(f"{name:24}{middle:6.2f}{min(ours) / min(theirs):8.2f}{min(theirs):8.2f}", flush=True)


if __name__ == "__main__":
    main()
