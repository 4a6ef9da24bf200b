"""Each network's forward and backward passes, in microseconds of processor time for a position.

Only released settings and long-lived internals are used, so this also runs with an older plybreed
on the path. Each line ends in a checksum of the results, which changes if any rounding does.
"""

import time
import zlib
from collections.abc import Callable, Iterator
from copy import deepcopy
from random import Random
from typing import NamedTuple

import numpy as np

import plybreed
from plybreed.brains.learned.evaluation import new_evaluator
from plybreed.brains.learned.shape import Shape
from plybreed.brains.networks.mlp import MlpBrain
from plybreed.brains.networks.spatial import SpatialBrain
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.policy.learning import Turns, learn
from plybreed.brains.policy.network import Design
from plybreed.brains.seats import Evaluator, Seat
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.rules import Rules
from plybreed.native import Floats, WordGrid, Words, bind, kernel
from plybreed.training.self_play.fitting import fit
from plybreed.training.self_play.model import as_brain, new_model

ROUNDS, POSITIONS, REPEATS = 15, 4000, 4
SHAPES = {  # those of the shipped recipes
    "chess": Shape(features="details", nnue_units=64),
    "draughts": Shape(
        features="details", piece_square_tables=False, nnue_units=32, ntuple_blocks=[[4, 4, 2]]
    ),
    "gomoku": Shape(
        features="details", piece_square_tables=False, ntuple_blocks=[[3, 3]], weight_sharing=True
    ),
}
DESIGNS = {
    "chess-policy": (Design(encoding="moves"), (0.004, 0.0, 0.0)),
    "chess-policy-classic": (
        Design(encoding="published", activation="tanh", recurrent_units=50),
        (0.015, 0.0, 0.1),
    ),
    "three-layer policy": (Design(encoding="moves", layers=3), (0.004, 0.0, 0.0)),
}

Work = Callable[[], np.ndarray]
"""Goes through POSITIONS positions REPEATS times, and returns its results."""


class Valuer(NamedTuple):
    evaluator: Evaluator


class Mover(NamedTuple):
    seat: Seat
    rules: Rules
    moves: Words


@kernel
def evaluate_all(valuer: Valuer, states: WordGrid, results: Floats) -> None:
    for index in range(len(states)):
        results[index] = valuer.evaluator.evaluate(states[index])


@kernel
def choose_all(mover: Mover, states: WordGrid, results: Floats) -> None:
    for index in range(len(states)):
        moves = mover.moves[: mover.rules.legal_moves(states[index], mover.moves)]
        results[index] = mover.seat.scores[mover.seat.choose(states[index], moves[:0], moves, 0)]


def random_games(game: Game) -> list[Position]:
    """Their unfinished positions, in the order of play."""
    random, found = Random(1), [game.position()]
    while len(found) < POSITIONS:
        after = found[-1].after(random.choice(found[-1].move_codes().tolist()))
        found.append(game.position() if after.outcome or len(found) % 80 == 0 else after)
    return found


def states_of(positions: list[Position]) -> WordGrid:
    return np.array([position.state() for position in positions] * REPEATS)


def forward(player: Evaluator | Seat, brain, game: Game, states: WordGrid) -> Work:
    if isinstance(player, Evaluator):
        run = bind(evaluate_all, Valuer(player))
    else:
        run = bind(choose_all, Mover(player, game.rules, np.zeros(game.max_moves, np.int64)))

    def work() -> Floats:
        player.begin(brain.parameters())
        run(states, results := np.zeros(len(states)))
        return results

    return work


def blondie(game: Game) -> SpatialBrain:
    blank = SpatialBrain.blank(game, [40, 10], king=2)
    weights = np.random.default_rng(1).uniform(-0.2, 0.2, blank.size())
    return blank.with_vector(np.append(weights, 2))


def evolved_networks() -> Iterator[tuple[str, Work]]:
    game = plybreed.load_game("checkers")
    states, brain = states_of(random_games(game)), blondie(game)
    yield "Blondie, forward", forward(brain.bare_evaluator(game), brain, game, states)
    random, shapes = np.random.default_rng(1), MlpBrain.shapes(game, 1, [32])
    brain = MlpBrain(1, "relu", [random.uniform(-1, 1, it).astype(np.float32) for it in shapes])
    yield "mlp, forward", forward(brain.seat(game, 0), brain, game, states)


def self_play_networks(name: str) -> Iterator[tuple[str, Work]]:
    game, shape = plybreed.load_game(name), SHAPES[name]
    states, model = states_of(random_games(game)), new_model(shape, game, 1)
    targets = np.random.default_rng(1).random(len(states), np.float32)

    def fitted():
        fit(copy := deepcopy(model), shape, game, states, targets, (0.1, 0.007, 0.02))
        return copy

    yield f"{name}, fitting", lambda: np.concatenate([it.ravel() for it in fitted().weights])
    brain = as_brain(fitted(), shape, game, 1)
    yield (
        f"{name}, forward",
        forward(new_evaluator(shape, brain.weights, game), brain, game, states),
    )


def policy_networks(name: str) -> Iterator[tuple[str, Work]]:
    game, (design, steps) = plybreed.load_game("chess"), DESIGNS[name]
    positions, brain = random_games(game), PolicyBrain.at_random(design, game, 0.01, 1)
    states, played = states_of(positions), [it.move_codes()[0] for it in positions] * REPEATS
    rows, nothing = np.arange(len(states)), np.full(len(states), -1)
    rewards = np.random.default_rng(1).uniform(-0.2, 0.2, len(states))
    turns = Turns(states, nothing, rows, np.array(played), nothing, rewards)

    def learned() -> np.ndarray:
        learn(design, weights := deepcopy(brain.weights), game, turns, rows, steps)
        return weights.matrix

    yield f"{name}, forward", forward(brain.seat(game, 0), brain, game, states)
    yield f"{name}, learning", learned


def microseconds(work: Work, rounds: int = ROUNDS) -> float:
    """The least of several rounds, since other processes can only add to it."""
    times = []
    for _ in range(rounds):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return 1e6 * min(times) / (POSITIONS * REPEATS)


def main() -> None:
    groups = evolved_networks(), *map(self_play_networks, SHAPES), *map(policy_networks, DESIGNS)
    for name, work in (each for group in groups for each in group):
        checksum = zlib.crc32(work().tobytes())
        print(f"{name:34}{microseconds(work):8.3f}  {checksum:08x}", flush=True)


if __name__ == "__main__":
    main()
