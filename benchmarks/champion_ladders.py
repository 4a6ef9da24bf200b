"""Measures the champions' ladders as `train` would, and prints them as `record.toml` has them.

python -m benchmarks.champion_ladders [--seconds S] [GAME...]
"""

import argparse

import plybreed
from benchmarks.strength.levels import GAMES
from plybreed.arena.play.arena import open_arena
from plybreed.players.built_in import built_in_brain
from plybreed.training.deadlines import Deadline
from plybreed.training.ladders import measure_ladder


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--seconds", type=float, default=120, help="for each game")
    options = parser.parse_args()
    for game in map(plybreed.load_game, options.games):
        with open_arena(game) as arena:
            champion = built_in_brain("champion", game)
            ladder = measure_ladder(champion, arena, Deadline.after(options.seconds), seed=1)
        assert ladder, "That is too little time."
        print(f"[{game.name}]")
        print(
            *(f"ladder.{key} = {it!r}".replace("'", '"') for key, it in ladder.fields().items()),
            sep="\n",
        )


if __name__ == "__main__":
    main()
