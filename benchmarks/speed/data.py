"""The time and memory that `train --data` takes for ten million scored lines of chess.

The lines are those of some random games, over and over, so the fit itself means nothing.
"""

import resource
import tempfile
from pathlib import Path
from random import Random

import plybreed
from tests.commands import wall_seconds

DISTINCT, REPEATS = 50_000, 200


def lines() -> str:
    chess, random, made = plybreed.load_game("chess"), Random(1), []
    position = chess.position()
    while len(made) < DISTINCT:
        made.append(f"{position} | {random.randint(-300, 300)} | {random.choice([0, 0.5, 1])}\n")
        position = position.play(random.choice(position.legal_moves()))
        position = chess.position() if position.outcome else position
    return "".join(made)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        with (path := Path(folder, "data.txt")).open("w") as file:
            file.writelines([lines()] * REPEATS)
        options = "--generations=1", "--set=measure.retest_games=2", f"--out={folder}/run"
        seconds = wall_seconds("train", "chess", "--data", path, *options)
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(
        f"{DISTINCT * REPEATS:,} lines, read and fitted once: {seconds:.0f} s, {megabytes:.0f} MB"
    )


if __name__ == "__main__":
    main()
