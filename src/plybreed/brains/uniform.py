"""The brain that knows nothing: every legal move is as likely as any other."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np

from plybreed.brains.brain import Brain, Choose, Explanation, Mind
from plybreed.games.game import Game
from plybreed.games.rules import Rules
from plybreed.native import Ints, Words, kernel, pointer, random_below


class UniformBrain(Brain):
    kind = "random"

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        return cls()

    def fields(self) -> dict[str, Any]:
        return {}

    def chooser(self) -> Choose:
        return pointer(_choose_any)

    def parameters(self) -> Ints:
        return np.zeros(0, np.int32)

    def scratch_rows(self, game: Game) -> int:
        return 0

    def size(self) -> int:
        return 0

    def explain(self, game: Game) -> Explanation:
        return Explanation("It plays any legal move, each with the same chance.", [], {})


@kernel
def _choose_any(rules: Rules, state: Words, moves: Words, mind: Mind, seed: int) -> tuple[int, int]:
    return random_below(seed, len(moves)), 0
