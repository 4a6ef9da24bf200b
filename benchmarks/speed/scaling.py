"""Time and peak memory at ten times the usual size, over those at the usual one."""

import json
import os
import subprocess
import tempfile

from tests.commands import PLYBREED

LEAN = "--set measure.retest_games=2"
EVOLVE = f"train gomoku-scripts {LEAN} --set playoff.games=2"
JOBS = {
    "population": (EVOLVE + " --generations 10 --set population={}", 128),
    "generations": (EVOLVE + " --generations {}", 100),
    "islands": (EVOLVE + " --generations 20 --set population=64 --set islands.count={}", 4),
    "self-play games": (f"train checkers {LEAN} --generations 2 --set games={{}}", 100),
    "match games": ("match gomoku,size=10 reference reference --games {}", 10_000),
    "tournament games": ("tournament gomoku,size=10 reference reference random --games {}", 3000),
}


def measure(command: str) -> tuple[float, float, float]:
    """Seconds, megabytes and games."""
    with tempfile.TemporaryDirectory() as folder:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen([*PLYBREED, *command.split(), "--json"], cwd=folder, **pipes)
        result = json.loads(process.stdout.read())
        return result["seconds"], os.wait4(process.pid, 0)[2].ru_maxrss / 1000, result["games"]


def main() -> None:
    for name, (command, size) in JOBS.items():
        measure(command.format(size))  # which compiles
        usual, large = (measure(command.format(it)) for it in (size, 10 * size))
        time, _, games = (after / before for before, after in zip(usual, large, strict=True))
        memory = f"{usual[1]:.0f} MB to {large[1]:.0f} MB"
        print(f"{name}: {games:.1f} times the games, {time:.1f} the time, {memory}", flush=True)


if __name__ == "__main__":
    main()
