"""Checks that a refactor leaves training as it was, for every shipped recipe.

    PYTHONPATH=OLD_CHECKOUT/src python -m benchmarks.champion_ids > old.txt
    python -m benchmarks.champion_ids --against old.txt

Each recipe trains briefly from one seed. A line has its `champion_id`, and a checksum of its last
checkpoint, which covers the players that did not become champion.
"""

import json
import sys
import zlib
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import plybreed
from plybreed.training.recipe_files import SHIPPED, read_recipe_table

SEED, GENERATIONS = 1, 3
SCRIPT_GENERATIONS = 40  # they are quick, and the first champions are all empty
FEW_TESTS = {"measure.games": 2, "measure.retest_games": 2}
FEW_GAMES = {"games": 12}
FEW_PLAYERS = {"population": 16, "playoff.entrants": 3, "playoff.games": 2}


def scaled_down(recipe: str) -> dict[str, object]:
    table = read_recipe_table(SHIPPED[recipe])
    limit = {"generations": SCRIPT_GENERATIONS if table["brain"] == "script" else GENERATIONS}
    if table["trainer"] == "cfr":
        return limit | FEW_TESTS
    if "population" not in table:
        return limit | FEW_TESTS | FEW_GAMES
    migration = {"islands.interval": 2} if "islands" in table else {}
    is_wide = table["selection"].get("parents", 0) >= FEW_PLAYERS["population"]
    parents = {"selection.parents": 8} if is_wide else {}
    cast = {"styles.games": 12} if "styles" in table else {}
    return limit | FEW_TESTS | FEW_PLAYERS | migration | parents | cast


def outcome(recipe: str) -> str:
    with TemporaryDirectory() as folder:
        run = plybreed.train(recipe, out=folder, seed=SEED, workers=1, settings=scaled_down(recipe))
        checkpoint = json.loads(Path(folder, "checkpoint.jsonl").read_bytes().splitlines()[1])
    trainer = [part for part in checkpoint.values() if isinstance(part, dict)]
    return f"{run.champion_id} {zlib.crc32(json.dumps(trainer, sort_keys=True).encode()):08x}"


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("recipes", nargs="*", help="only these")
    parser.add_argument("--against", type=Path, help="what another checkout printed")
    options = parser.parse_args()
    lines = options.against.read_text("utf-8").splitlines() if options.against else []
    expected, changed = dict(line.split(maxsplit=1) for line in lines), []
    for recipe in options.recipes or expected or SHIPPED:
        print(f"{recipe:28}{(found := outcome(recipe))}", flush=True)
        if options.against and found != expected[recipe]:
            changed.append(f"{recipe} was {expected[recipe]}")
    sys.exit("\n".join(changed) or None)


if __name__ == "__main__":
    main()
