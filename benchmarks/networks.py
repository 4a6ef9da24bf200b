"""Evaluations a second of the 5,046-weight network on one core, beside NumPy in the same run.

The positions are the leaves of 4-ply trees from real games, in a search's order, and then shuffled
so that no position has much in common with the last. The memo of recent answers is left out.
"""

import time
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np

import plybreed
from benchmarks.commands import print_medians
from plybreed.brains.brain import Evaluator
from plybreed.brains.networks import layers
from plybreed.brains.networks.spatial import SpatialBrain
from plybreed.games.position import Position
from plybreed.native import WordGrid, bind, kernel

ROUNDS, ROOTS, DEPTH, REPEATS = 5, 12, 4, 100


class Bench(NamedTuple):
    evaluator: Evaluator


@kernel
def evaluate_all(bench: Bench, states: WordGrid) -> int:
    total = 0
    for _ in range(REPEATS):
        for index in range(len(states)):
            total += bench.evaluator.evaluate(states[index])
    return total


def leaves(position: Position, depth: int) -> Iterator[Position]:
    for code in position.move_codes() if depth else ():
        yield from leaves(position.after(code), depth - 1)
    if not depth:
        yield position


def main() -> None:
    game, random, found = plybreed.load_game("checkers"), Random(1), []
    for root in range(ROOTS):
        position = game.position()
        for _ in range(3 * root):
            position = position.play(random.choice(position.legal_moves()))
        found += [leaf.state() for leaf in leaves(position, DEPTH)]
    states, numbers = np.array(found), np.random.default_rng(1)
    blank = SpatialBrain.blank(game, [40, 10], king=2)
    brain = blank.with_vector(np.append(numbers.uniform(-0.2, 0.2, blank.size()), 2))
    evaluator = brain.bare_evaluator(game)
    evaluator.begin(brain.parameters())
    run, boards = bind(evaluate_all, Bench(evaluator)), numbers.integers(-1, 2, (20_000, 1, 32))

    def millions(count: int, work: Iterator[object]) -> float:
        started = time.perf_counter()
        list(work)
        return count / (time.perf_counter() - started) / 1e6

    def one_round() -> dict[str, float]:
        ordered = millions(REPEATS * len(states), map(run, [states]))
        shuffled = millions(REPEATS * len(states), map(run, [numbers.permutation(states)]))
        plain = millions(len(boards), (layers.outputs(brain.layers, "tanh", it) for it in boards))
        return {
            "in a search's order, M/s": ordered,
            "shuffled, M/s": shuffled,
            "NumPy, a position at a time, M/s": plain,
            "ratio": ordered / plain,
        }

    print_medians(one_round, ROUNDS)


if __name__ == "__main__":
    main()
