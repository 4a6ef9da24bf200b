"""Running plybreed as a user does."""

import json
import subprocess
import sys
import time
from typing import Any

PLYBREED = [sys.executable, "-m", "plybreed"]


def run_json(*arguments: object) -> dict[str, Any]:
    return json.loads(_run(*arguments, "--json"))


def wall_seconds(*arguments: object) -> float:
    started = time.perf_counter()
    _run(*arguments)
    return time.perf_counter() - started


def _run(*arguments: object) -> str:
    command = [*PLYBREED, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout
