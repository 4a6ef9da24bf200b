"""What the special code for play gains over the shared layers, and over NumPy, on one core.

The positions are the leaves of small trees from real games, in a search's order, and for Blondie
also shuffled, so that none has much in common with the last. The evaluation cache is left out.
"""

import time
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np

import plybreed
from plybreed.brains import layers
from plybreed.brains.learned import features
from plybreed.brains.learned.evaluation import new_evaluator
from plybreed.brains.learned.shape import Shape
from plybreed.brains.networks import packed
from plybreed.brains.networks.spatial import SpatialBrain
from plybreed.brains.seats import Evaluator
from plybreed.games.position import Position
from plybreed.games.rules import MOVER
from plybreed.native import Ints, SingleGrid, Singles, WordGrid, bind, kernel
from plybreed.native.lanes import aligned_singles
from plybreed.training.self_play import nnue_fitting
from plybreed.training.self_play.model import as_brain, new_model
from tests.commands import print_medians

ROUNDS, ROOTS, REPEATS = 5, 12, 20

Work = Callable[[], object]


class InPlay(NamedTuple):
    evaluator: Evaluator


class InFitting(NamedTuple):
    features: features.Features
    nnue: nnue_fitting.NnueFitter


class LaterLayers(NamedTuple):
    """Blondie's, as the shared layers take them. Biases are left out, which favours those."""

    network: packed.Network
    first_sums: Singles
    second: SingleGrid
    third: SingleGrid
    last: Singles
    rows: Ints


@kernel
def evaluate_all(player: InPlay, states: WordGrid) -> int:
    total = 0
    for index in range(len(states)):
        total += player.evaluator.evaluate(states[index])
    return total


@kernel
def forward_all(fitter: InFitting, states: WordGrid) -> int:
    total = 0.0
    for index in range(len(states)):
        phase = features.extract(fitter.features, states[index])
        active = features.active_inputs(fitter.features, states[index])
        mover = states[index, MOVER]
        total += nnue_fitting.forward(fitter.nnue, 0, fitter.features, active, mover, phase)
    return int(total)


@kernel
def packed_passes(later: LaterLayers, count: int) -> int:
    total = 0.0
    for _ in range(count):
        total += packed.output(later.network, later.first_sums)
    return int(total)


@kernel
def shared_passes(later: LaterLayers, count: int) -> int:
    total, inputs = 0.0, later.network.inputs
    second = later.network.sums[: len(later.second[0])]
    third = later.network.sums[: len(later.last)]
    for _ in range(count):
        layers.activate(layers.TANH, later.first_sums, inputs)
        layers.sparse_forward(second, later.second, later.rows[: len(later.second)], inputs)
        layers.activate(layers.TANH, second, inputs)
        layers.sparse_forward(third, later.third, later.rows[: len(later.third)], inputs)
        layers.activate(layers.TANH, third, third)
        total += layers.dense_forward(later.last, third)
    return int(total)


def leaves(position: Position, depth: int) -> Iterator[Position]:
    for code in position.move_codes() if depth else ():
        yield from leaves(position.after(code), depth - 1)
    if not depth:
        yield position


def leaves_of_games(name: str, depth: int) -> WordGrid:
    game, random, found = plybreed.load_game(name), Random(1), []
    for root in range(ROOTS):
        position = game.position()
        for _ in range(3 * root):
            position = position.play(random.choice(position.legal_moves()))
        found += [leaf.state() for leaf in leaves(position, depth)]
    return np.array(found)


def rate(count: int, work: Work, repeats: int = REPEATS) -> float:
    """In millions a second."""
    started = time.process_time()
    for _ in range(repeats):
        work()
    return repeats * count / (time.process_time() - started) / 1e6


def blondie() -> Callable[[], dict[str, float]]:
    game, numbers = plybreed.load_game("checkers"), np.random.default_rng(1)
    blank, states = SpatialBrain.blank(game, [40, 10], king=2), leaves_of_games("checkers", 4)
    brain = blank.with_vector(np.append(numbers.uniform(-0.2, 0.2, blank.size()), 2))
    evaluator = brain.bare_evaluator(game)
    evaluator.begin(brain.parameters())
    run, shuffled = bind(evaluate_all, InPlay(evaluator)), numbers.permutation(states)
    boards = numbers.integers(-1, 2, (20_000, 32)).astype(float)

    network = packed.new_network(brain.layers, layers.TANH)
    network.weights[:] = packed.pack(brain.layers)
    second, third = (aligned_singles(a * b).reshape(a, b) for a, b in ((91, 48), (40, 16)))
    second[:, :40], third[:, :10] = brain.layers[1][1:], brain.layers[2][1:]
    rows = np.arange(len(second), dtype=np.int32)
    later = LaterLayers(network, network.first_layer[0], second, third, third[0], rows)
    fast, plain = bind(packed_passes, later), bind(shared_passes, later)

    def with_numpy() -> None:
        for board in boards:
            sums = brain.layers[0][0] + board @ brain.layers[0][1:]
            for layer in brain.layers[1:]:
                sums = layer[0] + np.tanh(sums) @ layer[1:]

    def one_round() -> dict[str, float]:
        ordered = rate(len(states), lambda: run(states))
        gain = rate(1, lambda: fast(10_000)) / rate(1, lambda: plain(10_000))
        return {
            "Blondie in a search's order, M/s": ordered,
            "shuffled, M/s": rate(len(states), lambda: run(shuffled)),
            "over NumPy, a position at a time": ordered / rate(len(boards), with_numpy, 1),
            "its later layers, packed over shared": gain,
        }

    return one_round


def nnue() -> Callable[[], dict[str, float]]:
    game, shape = plybreed.load_game("chess"), Shape(piece_square_tables=False, nnue_units=64)
    model, inputs = new_model(shape, game, 1), features.new_features(shape, game)
    evaluator = new_evaluator(shape, as_brain(model, shape, game, 1).weights, game)
    fast, states = bind(evaluate_all, InPlay(evaluator)), leaves_of_games("chess", 2)
    plain = bind(forward_all, InFitting(inputs, nnue_fitting.new_fitter(inputs, model, 1)))

    def one_round() -> dict[str, float]:
        updated = rate(len(states), lambda: fast(states))
        afresh = rate(len(states), lambda: plain(states))
        return {"Chess's NNUE, M/s": updated, "incremental over shared": updated / afresh}

    return one_round


if __name__ == "__main__":
    print_medians(blondie(), ROUNDS)
    print_medians(nnue(), ROUNDS)
