"""Trains a game that is written as a class, and tracks the memory of all its processes.

python -m tests.stress.memory [MINUTES] [GAME]

It fails if they ever hold 2 GB together, or if the third quarter's peak is a tenth above that of
the second. The caches fill in the first, and in the last the play-off seats its searchers.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import pairwise

import psutil

MOST_MEGABYTES, MOST_GROWTH, ROWS = 2000, 1.1, 12


def megabytes(root: psutil.Process) -> float:
    """Libraries that the processes share are counted for each."""
    total = 0
    with suppress(psutil.Error):
        for process in [root, *root.children(recursive=True)]:
            total += process.memory_info().rss
    return total / 1e6


def peaks(samples: list[float], count: int) -> list[float]:
    ends = [len(samples) * part // count for part in range(count + 1)]
    return [max(samples[start:end]) for start, end in pairwise(ends)]


def main(minutes: str = "60", game: str = "no-thanks") -> None:
    samples = []
    with tempfile.TemporaryDirectory() as folder:
        command = "train", game, "--minutes", minutes, "--workers", "2", "--out", f"{folder}/run"
        with subprocess.Popen([sys.executable, "-m", "plybreed", *command]) as training:
            root = psutil.Process(training.pid)
            while training.poll() is None:
                samples.append(megabytes(root))
                time.sleep(1)
    assert training.returncode == 0, "The training failed."
    print("The peaks in MB, from start to end:", *(f"{it:.0f}" for it in peaks(samples, ROWS)))
    _, second, third, _ = peaks(samples, 4)
    assert max(samples) < MOST_MEGABYTES, "It took too much."
    assert third < MOST_GROWTH * second, "It went on growing."


if __name__ == "__main__":
    main(*sys.argv[1:])
