"""How often 95% intervals cover the truth, in real matches among four equal players.

python -m benchmarks.strength.intervals [MATCHES] [PLAYER]
"""

import sys

from tests.arena.coverage import coverage

GAMES = "hearts", "pig,players=4,goal=30", "goofspiel,players=4"
SIZES = 20, 40, 100, 1000


def main(matches: int, player: str) -> None:
    print(f"{player}, {matches:,} matches each. Covered: the mean return, and the win share.")
    for game in GAMES:
        for named in (2, 4):
            shares = (coverage(game, player, named, size, matches) for size in SIZES)
            cells = (f"{n}: {a:.1%} {b:.1%}" for n, (a, b) in zip(SIZES, shares, strict=True))
            print(f"{game:22} {named} named", *cells, sep="  ", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, sys.argv[2] if sys.argv[2:] else "random")
