"""The policy network as a brain."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains.brain import Explanation, MoveBrain, Seat, check_keys
from plybreed.brains.policy.network import (
    Design,
    Network,
    Weights,
    forget,
    new_network,
    score_moves,
    to_chances,
)
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.native import Floats, Ints, Words, bind_all, inline_kernel, kernel, random_below
from plybreed.settings import validate

MAX_WEIGHT = 1000  # which keeps every sum of the deepest network finite
FIRST_REACH = 0.1
LOTS = 1 << 30
FAVOURITES = 8


class PolicyBrain(MoveBrain):
    kind = "policy"
    remembers = True

    def __init__(self, design: Design, weights: Weights, rate: float) -> None:
        """`rate` is the one at which it last learned, and at which a person's game teaches it."""
        self.design, self.weights, self.rate = design, weights, rate

    @classmethod
    def at_random(cls, design: Design, game: Game, rate: float, seed: int) -> Self:
        size = design.rows(game).end, design.width
        matrix = np.random.default_rng(seed).uniform(-FIRST_REACH, FIRST_REACH, size)
        return cls(design, Weights(matrix.astype(np.float32), np.zeros(size[0], np.float32)), rate)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys(fields, ("design", "rate", *Weights._fields), "key")
        design, rate = validate(Design, fields["design"]), fields["rate"]
        if not isinstance(rate, float) or not 0 < rate <= MAX_WEIGHT:
            raise InputError(f"rate must be a number such as 0.01, up to {MAX_WEIGHT:,}.")
        rows = design.rows(game).end
        for name, size in (("matrix", (rows, design.width)), ("biases", (rows,))):
            tensor = fields[name]
            if not isinstance(tensor, np.ndarray) or (tensor.shape, tensor.dtype) != (
                size,
                np.float32,
            ):
                raise InputError(f"{name} must be a tensor of float32 with the shape {size}.")
        brain = cls(
            design, Weights(*(np.array(fields[it], order="C") for it in Weights._fields)), rate
        )
        if not brain.is_sound():
            raise InputError(f"It has a weight that is NaN, or not within {MAX_WEIGHT:,} of 0.")
        return brain

    def is_sound(self) -> bool:
        return all(np.all(np.abs(tensor) <= MAX_WEIGHT) for tensor in self.weights)

    def fields(self) -> dict[str, Any]:
        return {"design": self.design.model_dump(), "rate": self.rate, **self.weights._asdict()}

    def parameters(self) -> Ints:
        return np.zeros(0, np.int32)

    def seating(self) -> Hashable:
        return self

    def size(self) -> int:
        return sum(tensor.size for tensor in self.weights)

    def seat(self, game: Game, capacity: int, sampling: bool = False) -> Seat:
        """With `sampling` it draws each move by its chance, and otherwise plays the likeliest."""
        network = new_network(self.design, self.weights, game)
        chooser = _Chooser(network, sampling, np.zeros(game.max_moves))
        begin, choose = bind_all(chooser, _begin, _choose)
        return Seat(begin, choose, chooser.chances, np.zeros(1, np.int64))

    def explain(self, game: Game) -> Explanation:
        design, start, seat = self.design, game.position(), self.seat(game, 0)
        seat.choose(start.state(), start.history(), start.move_codes(), 0)
        chances = zip(map(start.describe, start.legal_moves()), seat.scores.tolist(), strict=False)
        favourites = dict(sorted(chances, key=lambda each: -each[1])[:FAVOURITES])
        lines = [f"{move:6} {chance:6.1%}" for move, chance in favourites.items()]
        heading = (
            f"A policy network of {self.size():,} weights, with the {design.view} view and "
            f"{design.layers} x {design.width} hidden units. It does not search.\n"
            "Its likeliest first moves:\n"
        )
        text = "\n".join([heading, *(f"  {line}" for line in lines)])
        return Explanation(text, lines[:3], {"weights": self.size(), "first_moves": favourites})


class _Chooser(NamedTuple):
    network: Network
    sampling: bool
    chances: Floats


@kernel
def _begin(chooser: _Chooser, parameters: Ints) -> None:
    forget(chooser.network)


@kernel
def _choose(chooser: _Chooser, state: Words, history: Words, moves: Words, seed: int) -> int:
    score_moves(chooser.network, state, moves, seed)
    chances = chooser.chances[: len(moves)]
    to_chances(chooser.network.scores[: len(moves)], chances)
    return _draw_lots(chances, seed) if chooser.sampling else int(np.argmax(chances))


@inline_kernel
def _draw_lots(chances: Floats, seed: int) -> int:
    left = random_below(seed, LOTS) / LOTS
    for index in range(len(chances)):
        left -= chances[index]
        if left < 0:
            return index
    return len(chances) - 1
