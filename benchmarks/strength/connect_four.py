"""How often a Connect Four player keeps the result, as the solver BitBully judges it.

python -m benchmarks.strength.connect_four runs/connect-four,time=0.1
"""

import sys
from collections.abc import Iterator
from functools import reduce
from itertools import count, islice
from random import Random
from typing import Any

import numpy as np
from bitbully import BitBully, Board

import plybreed
from plybreed.arena.ratings.elo import wilson_interval

POSITIONS, EACH_GAME, OPENING_PLIES = 1000, 3, 10
COLUMNS = "abcdefg"


def varied_games(solver: BitBully) -> Iterator[list[tuple[str, str]]]:
    """Each game's critical positions: the moves so far, and the moves that keep the result.

    A game's moves are perfect, but for a share that are random, from a tenth to all.
    """
    solved: dict[str, dict[int, int]] = {}
    for seed in count():
        random, board, played, critical = Random(seed), Board(), "", []
        carelessness = random.uniform(0.1, 1)
        while not board.is_game_over():
            if (results := solved.get(played)) is None:
                scores = solver.score_all_moves(board)
                results = solved[played] = {it: np.sign(score) for it, score in scores.items()}
            keeping = sorted(it for it in results if results[it] == max(results.values()))
            if len(keeping) < len(results):
                critical.append((played, "".join(COLUMNS[it] for it in keeping)))
            move = random.choice(sorted(results) if random.random() < carelessness else keeping)
            board.play(move)
            played += COLUMNS[move]
        yield random.sample(critical, min(EACH_GAME, len(critical)))


def critical_positions() -> list[tuple[str, str]]:
    seen: set[str] = set()
    cases = (case for game in varied_games(BitBully()) for case in game)
    return list(islice((it for it in cases if not (it[0] in seen or seen.add(it[0]))), POSITIONS))


def keeps(text: str, cases: list[tuple[str, str]]) -> list[bool]:
    game = plybreed.load_game("connect-four")
    player = plybreed.load_player(text, game)
    positions = (reduce(plybreed.Position.play, moves, game.position()) for moves, _ in cases)
    return [player.analyse(it).best in case[1] for it, case in zip(positions, cases, strict=True)]


def describe(kept: Any) -> str:
    low, high = wilson_interval(kept.mean(), len(kept))
    return f"{kept.mean():.1%} ({low:.1%} to {high:.1%}) of {len(kept):,} positions"


if __name__ == "__main__":
    cases = critical_positions()
    early = np.array([len(moves) < OPENING_PLIES for moves, _ in cases])
    for text in sys.argv[1:]:
        print(f"{text}: {describe(kept := np.array(keeps(text, cases)))}")
        print(f"  before ply {OPENING_PLIES}: {describe(kept[early])}")
        print(f"  later: {describe(kept[~early])}")
