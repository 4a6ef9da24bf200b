"""A Pig player's score against holding at 20, in compiled games from both sides.

python -m benchmarks.pig runs/pig,nodes=200
"""

import sys
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

import plybreed
from plybreed.arena.rating import wilson_interval
from plybreed.brains.brain import MoveBrain, Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.examples.pig import HOLD, ROLL, TOTAL
from plybreed.games.game import Game
from plybreed.games.user.adapter import EXTRA
from plybreed.native import Nothing, Words, bind_all, kernel
from plybreed.players.player import Player
from plybreed.players.strategy import MoveScoring

GAMES, HOLD_AT = 20_000, 20


class HoldAtTwenty(MoveBrain):
    kind = "hold-at-20"

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        return cls()

    def fields(self) -> dict[str, Any]:
        return {}

    def seat(self, game: Game, capacity: int) -> Seat:
        begin, choose = bind_all(Nothing(), ignore_parameters, _choose)
        return Seat(begin, choose, np.zeros(game.max_moves), np.zeros(1, np.int64))


@kernel
def _choose(_: Nothing, state: Words, history: Words, moves: Words, seed: int) -> int:
    wanted = HOLD if state[EXTRA + TOTAL] >= HOLD_AT else ROLL
    return 0 if moves[0] == wanted else 1


if __name__ == "__main__":
    pig = plybreed.load_game("pig")
    opponent = Player("hold at 20", pig, HoldAtTwenty(), MoveScoring(HoldAtTwenty()))
    for text in sys.argv[1:]:
        result = plybreed.match(pig, plybreed.load_player(text, pig), opponent, games=GAMES)
        low, high = wilson_interval(result.score, GAMES)
        print(f"{text}: {result.score:.1%} ({low:.1%} to {high:.1%}) in {result.seconds:.0f} s")
