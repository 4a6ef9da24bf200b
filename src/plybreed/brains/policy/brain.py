"""The policy network as a brain."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains.brain import Explanation, MoveBrain
from plybreed.brains.layers import draw, softmax
from plybreed.brains.policy import network
from plybreed.brains.policy.network import Design, Weights
from plybreed.brains.seats import Seat
from plybreed.brains.tensors import InPlaceBrain, read_tensor
from plybreed.games.game import Game
from plybreed.native import Floats, Ints, Words, bind_all, kernel
from plybreed.support.errors import InputError, check_keys
from plybreed.support.old_names import from_player_file, to_player_file
from plybreed.support.settings import validate

MAX_WEIGHT = 1000  # which keeps every sum of the deepest network finite
INIT_RANGE = 0.1
FAVOURITES = 8


class PolicyBrain(MoveBrain, InPlaceBrain):
    kind = "policy"
    remembers = True
    weights: Weights

    def __init__(self, design: Design, weights: Weights, learning_rate: float) -> None:
        """`learning_rate` is its latest in training, at which a person's game teaches it."""
        self.design, self.weights, self.learning_rate = design, weights, learning_rate

    @classmethod
    def at_random(cls, design: Design, game: Game, learning_rate: float, seed: int) -> Self:
        size = design.rows(game).end, design.width
        matrix = np.random.default_rng(seed).uniform(-INIT_RANGE, INIT_RANGE, size)
        weights = Weights(matrix.astype(np.float32), np.zeros(size[0], np.float32))
        return cls(design, weights, learning_rate)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys(fields, ("design", "rate", *Weights._fields), "key")
        design = validate(Design, from_player_file("design", fields["design"]))
        rate = fields["rate"]
        if not isinstance(rate, float) or not 0 < rate <= MAX_WEIGHT:
            raise InputError(f"rate must be a number such as 0.01, up to {MAX_WEIGHT:,}.")
        rows = design.rows(game).end
        matrix = read_tensor(fields, "matrix", (rows, design.width), MAX_WEIGHT)
        biases = read_tensor(fields, "biases", (rows,), MAX_WEIGHT)
        return cls(design, Weights(matrix, biases), rate)

    def has_diverged(self) -> bool:
        return not all(np.all(np.abs(tensor) <= MAX_WEIGHT) for tensor in self.weights)

    def fields(self) -> dict[str, Any]:
        design = to_player_file("design", self.design.model_dump())
        return {"design": design, "rate": self.learning_rate} | self.weights._asdict()

    def seat(self, game: Game, capacity: int, sampling: bool = False) -> Seat:
        """With `sampling` it samples its moves, and otherwise plays the likeliest."""
        own = network.new_network(self.design, self.weights, game)
        chooser = _Chooser(own, sampling, np.zeros(game.max_moves))
        begin, choose = bind_all(chooser, _begin, _choose)
        return Seat(begin, choose, chooser.policy, np.zeros(1, np.int64))

    def explain(self, game: Game) -> Explanation:
        design, start = self.design, game.position().rolled(0)
        moves = zip(map(start.describe, start.legal_moves()), self.policy(game)(start), strict=True)
        favourites = dict(sorted(moves, key=lambda each: -each[1])[:FAVOURITES])
        lines = [f"{move:6} {share:6.1%}" for move, share in favourites.items()]
        heading = (
            f"A policy network of {self.size():,} weights, with the {design.encoding} encoding and "
            f"{design.layers} x {design.width} hidden units. It does not search.\n"
            "Its likeliest first moves:\n"
        )
        text = "\n".join([heading, *(f"  {line}" for line in lines)])
        return Explanation(text, lines[:3], {"weights": self.size(), "first_moves": favourites})


class _Chooser(NamedTuple):
    network: network.Network
    sampling: bool
    policy: Floats


@kernel
def _begin(chooser: _Chooser, parameters: Ints) -> None:
    network.forget(chooser.network)


@kernel
def _choose(chooser: _Chooser, state: Words, history: Words, moves: Words, seed: int) -> int:
    network.score_moves(chooser.network, state, moves, seed)
    policy = chooser.policy[: len(moves)]
    softmax(chooser.network.logits[: len(moves)], policy)
    return draw(policy, seed) if chooser.sampling else int(np.argmax(policy))
