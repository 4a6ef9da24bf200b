"""Running plybreed as a user does, and summing up repeated measurements."""

import json
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from statistics import median
from typing import Any

PLYBREED = [sys.executable, "-m", "plybreed"]


def run_json(*arguments: object) -> dict[str, Any]:
    return json.loads(_run(*arguments, "--json"))


def wall_seconds(*arguments: object) -> float:
    started = time.perf_counter()
    _run(*arguments)
    return time.perf_counter() - started


def print_medians(one_round: Callable[[], dict[str, float]], rounds: int) -> None:
    samples = defaultdict(list)
    for _ in range(rounds):
        for name, value in one_round().items():
            samples[name].append(value)
    for name, values in samples.items():
        print(f"{name:52}{median(values):12,.2f}  ({min(values):,.2f} to {max(values):,.2f})")


def _run(*arguments: object) -> str:
    command = [*PLYBREED, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
