"""How often `balance` calls a symmetric game unfair, over 20 seeds.

python -m benchmarks.strength.fairness goofspiel [GAMES]    # without GAMES, 10 minutes
"""

import sys

import plybreed

SEEDS = range(1, 21)


def main(game: str, games: str = "") -> None:
    unfair = 0
    for seed in SEEDS:
        said = " ".join(
            plybreed.balance(game, games=int(games or 0) or None, seed=seed).conclusions
        )
        unfair += "One side has" in said or "uneven" in said
        print(seed, said.partition(" Skill")[0], flush=True)
    print(f"Called unfair {unfair} times in {len(SEEDS)}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
