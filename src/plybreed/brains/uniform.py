"""The brain that knows nothing: every legal move is as likely as any other."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from plybreed.brains.brain import Explanation, MoveBrain
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.native import Ints, Nothing, Words, bind_all, kernel, random_below


class UniformBrain(MoveBrain):
    kind, mixes = "random", True

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        return cls()

    def fields(self) -> dict[str, Any]:
        return {}

    def seat(self, game: Game, capacity: int) -> Seat:
        begin, choose = bind_all(Nothing(), ignore_parameters, _choose_any)
        return Seat(begin, choose, scores=np.zeros(game.max_moves), work=np.zeros(1, np.int64))

    def explain(self, game: Game) -> Explanation:
        return Explanation("It plays any legal move, each with the same chance.", [], {})


@kernel
def ignore_parameters(_: Nothing, parameters: Ints) -> None:
    pass


@kernel
def ignore_focus(_: Nothing, state: Words) -> None:
    pass


@kernel
def _choose_any(_: Nothing, state: Words, history: Words, moves: Words, seed: int) -> int:
    return random_below(seed, len(moves))
