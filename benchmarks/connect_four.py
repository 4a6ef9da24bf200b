"""How often a Connect Four player keeps the result, as the solver BitBully judges it.

python -m benchmarks.connect_four runs/connect-four,time=0.1
"""

import sys
from collections.abc import Iterator
from itertools import count, islice
from random import Random

import numpy as np
from bitbully import BitBully, Board

import plybreed
from plybreed.arena.rating import wilson_interval

POSITIONS, EACH_GAME = 1000, 3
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


def kept_share(text: str, cases: list[tuple[str, str]]) -> float:
    game = plybreed.load_game("connect-four")
    player, kept = plybreed.load_player(text, game), 0
    for moves, keeping in cases:
        position = game.position()
        for move in moves:
            position = position.play(move)
        kept += player.analyse(position).best in keeping
    return kept / len(cases)


if __name__ == "__main__":
    cases = critical_positions()
    for text in sys.argv[1:]:
        low, high = wilson_interval(share := kept_share(text, cases), len(cases))
        print(f"{text}: {share:.1%} ({low:.1%} to {high:.1%}) of {len(cases):,} positions")
