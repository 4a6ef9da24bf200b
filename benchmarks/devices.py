"""What each selective device is worth: the engine against itself without it, at equal nodes.

python -m benchmarks.devices GAME [GAMES] [NODES]
"""

import sys

import plybreed
from plybreed.players.options import DEVICES


def main(name: str, games: str = "400", nodes: str = "5000") -> None:
    game, text = plybreed.load_game(name), f"classic,nodes={nodes}"
    for label, device in DEVICES.items():
        if device in game.devices:
            a, b = (plybreed.load_player(each, game) for each in (text, f"{text},without={label}"))
            result = plybreed.match(game, a, b, games=int(games))
            elos = [
                f"{elo:+.0f}" if elo is not None else "unbounded"
                for elo in (result.elo, result.elo_low, result.elo_high)
            ]
            print(
                "{} {}: {} Elo ({} to {})".format(name, label, *elos),
                f"{result.seconds:.0f} s",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
