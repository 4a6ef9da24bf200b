"""What `classic` scores against counting pieces, in games that have no features.

python -m benchmarks.strength.classic nodes=2000 200
python -m benchmarks.strength.classic time=0.02 200
"""

import sys
import tempfile
from pathlib import Path

import plybreed
from benchmarks.strength.featureless import GAMES, without_features


def main() -> None:
    limit, games, *names = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        for name in names or (*GAMES, "einstein", "morris"):
            game = plybreed.load_game(without_features(name, Path(folder)))
            players = [
                plybreed.load_player(f"{it},{limit}", game) for it in ("classic", "material")
            ]
            result = plybreed.match(game, *players, games=int(games), workers=1, openings="random")
            print(
                f"{name}: {result.score:.1%} (+{result.wins} ={result.draws} -{result.losses}) "
                f"with {players[0].brain.editable()}",
                flush=True,
            )


if __name__ == "__main__":
    main()
