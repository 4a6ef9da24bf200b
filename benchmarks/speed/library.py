"""What the Python API costs, as ratios to a peer in alternating rounds.

python -m benchmarks.speed.library
"""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median
from typing import Any

import chess
import numpy as np
from pettingzoo.classic.connect_four import connect_four

import plybreed

ROUNDS, PAIRINGS = 5, 1000

Rate = Callable[[], float]


def timed(work: Callable[[], int]) -> float:
    started = time.perf_counter()
    return work() / (time.perf_counter() - started)


def pairings(text: str) -> tuple[Rate, Rate]:
    """1,000 players of their own, beside one match of as many games. Both count their set-up."""
    base, random = plybreed.load_player(text, "checkers"), np.random.default_rng(1)
    nearby = base.weights * random.normal(1, 0.01, (PAIRINGS, len(base.weights)))
    pairs = [(base.with_weights(weights), base) for weights in nearby]
    seeds = iter(range(10**6))
    return (
        partial(
            timed,
            lambda: (
                2 * len(plybreed.play_pairs("checkers", pairs, seed=next(seeds), openings="random"))
            ),
        ),
        partial(
            timed,
            lambda: (
                plybreed.match("checkers", *pairs[0], games=2 * PAIRINGS, openings="random").games
            ),
        ),
    )


def truncation(scores: Any, count: int, rng: object) -> Any:
    return np.resize(np.argsort(-scores, kind="stable")[:8], count)


def training(selection: Any) -> float:
    settings = {
        "search.depth": 2,
        "selection.parents": 8,
        "selection.elitism": False,
        "playoff.entrants": 1,
    }
    with tempfile.TemporaryDirectory() as out:
        last = plybreed.train(
            "checkers-weights",
            out=out,
            generations=3,
            settings=settings | {"measure.retest_games": 2},
            selection=selection,
        ).metrics[-1]
    return last["games"] / last["seconds"]


def steps(env: Any) -> int:
    random, count = Random(1), 0
    for seed in range(300):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            legal = seen["action_mask"].nonzero()[0].tolist()
            env.step(None if terminated or truncated else random.choice(legal))
            count += 1
    return count


def our_plies() -> int:
    random, count = Random(1), 0
    for _ in range(100):
        position = plybreed.load_game("chess").position()
        for _ in range(100):
            if moves := position.legal_moves():
                position, count = position.play(random.choice(moves)), count + 1
    return count


def their_plies() -> int:
    random, count = Random(1), 0
    for _ in range(100):
        board = chess.Board()
        for _ in range(100):
            if moves := list(board.legal_moves):
                board.push(random.choice(moves))
                count += 1
    return count


def compare(label: str, ours: Rate, theirs: Rate) -> None:
    rounds = [(ours(), theirs()) for _ in range(1 + ROUNDS)][1:]  # the first compiles
    ratios, rate = [a / b for a, b in rounds], median(a for a, _ in rounds)
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"{label}: {rate:,.0f} a second, {median(ratios):.2f} ({spread})", flush=True)


if __name__ == "__main__":
    for text in ("classic,depth=1", "classic,depth=2"):
        compare(f"Games of play_pairs over match's, {text}", *pairings(text))
    compare(
        "Games with a Python selection over without",
        partial(training, truncation),
        partial(training, None),
    )
    ours = partial(timed, partial(steps, plybreed.pettingzoo_env("connect-four")))
    for label, make in (("env", connect_four.env), ("raw_env", connect_four.raw_env)):
        compare(
            f"Connect Four steps over PettingZoo's {label}",
            ours,
            partial(timed, partial(steps, make())),
        )
    compare(
        "Chess plies over python-chess's", partial(timed, our_plies), partial(timed, their_plies)
    )
