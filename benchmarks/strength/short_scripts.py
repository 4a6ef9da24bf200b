"""The short form that `show` offers of each script: its lines, and the Elo that it gives up.

python -m benchmarks.strength.scripts --out FOLDER
python -m benchmarks.strength.short_scripts FOLDER [GAME...]
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import plybreed
from benchmarks.strength.featureless import GAMES, without_features

SEED = 2  # so that these games are none of those by which `show` chose


def measure(name: str, folder: Path, games: int) -> None:
    game, run = without_features(name, folder / "games"), folder / name
    command = [sys.executable, "-m", "plybreed", "show", str(run), "--game", game, "--json"]
    shown = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    if not shown["short_scripts"]:
        print(f"{name}: none is shorter than its {len(shown['rules'])} rules")
        return
    short = shown["short_scripts"][-1]
    result = plybreed.match(game, short["player"], run, games=games, seed=SEED)
    print(
        f"{name}: {len(short['lines'])} lines, from {len(shown['rules'])} rules, at "
        f"{result.elo:+.0f} Elo ({result.elo_low:+.0f} to {result.elo_high:+.0f})",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=GAMES)
    parser.add_argument("--games", type=int, default=1000)
    options = parser.parse_args()
    print("The target is at most 12 lines, and no worse than -100 Elo.")
    for name in options.names:
        measure(name, options.folder, options.games)


if __name__ == "__main__":
    main()
