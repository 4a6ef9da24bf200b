"""A Pig player's score against holding at 20, in compiled games from both sides.

Exact scores come first, by value iteration, as the most that any player could hope for.

python -m benchmarks.strength.pig runs/pig,nodes=200
"""

import sys
from collections.abc import Mapping
from typing import Any, Self

import numpy as np

import plybreed
from plybreed.arena.ratings.elo import wilson_interval
from plybreed.brains.brain import MoveBrain
from plybreed.brains.seats import Seat
from plybreed.brains.uniform import ignore_parameters
from plybreed.examples.pig import GOAL, HOLD, ROLL, TOTAL
from plybreed.games.game import Game
from plybreed.games.user.adapter import EXTRA
from plybreed.native import Nothing, Words, bind_all, kernel
from plybreed.players.player import Player
from plybreed.players.strategy import MoveScoring

GAMES, HOLD_AT, SWEEPS = 20_000, 20, 150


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


def sweep(others: Any, holds: Any) -> tuple[Any, Any]:
    """The mover's chances as a turn starts, by its score and the other's, and where it holds.

    `others` is the same for its opponent. Unless `holds` says where it does, it plays its best.
    """
    scores, chosen = np.arange(GOAL), np.zeros((GOAL, GOAL, GOAL), bool)
    chances = np.ones((GOAL + 6, GOAL, GOAL))  # by the turn's total
    for total in reversed(range(GOAL)):
        rolling = (1 - others.T + chances[total + 2 : total + 7].sum(axis=0)) / 6
        holding = 1 - others.T[np.minimum(scores + total, GOAL - 1)]
        chosen[total] = (total > 0) & (holding > rolling) if holds is None else holds[total]
        chances[total, : GOAL - total] = np.where(chosen[total], holding, rolling)[: GOAL - total]
    return chances[0], chosen


def solve(own_holds: Any, other_holds: Any) -> tuple[float, Any]:
    """One side's score, over both seats, and where it holds."""
    others = np.zeros((GOAL, GOAL))
    for _ in range(SWEEPS):
        own, holds = sweep(others, own_holds)
        others, _ = sweep(own, other_holds)
    return (own[0, 0] + 1 - others[0, 0]) / 2, holds


if __name__ == "__main__":
    at_twenty = np.arange(GOAL) >= HOLD_AT
    print(f"Play that no opponent can beat: {solve(solve(None, None)[1], at_twenty)[0]:.2%}")
    print(f"The best reply to this opponent: {solve(None, at_twenty)[0]:.2%}")
    pig = plybreed.load_game("pig")
    opponent = Player("hold at 20", pig, HoldAtTwenty(), MoveScoring(HoldAtTwenty()))
    for text in sys.argv[1:]:
        result = plybreed.match(pig, plybreed.load_player(text, pig), opponent, games=GAMES)
        low, high = wilson_interval(result.score, GAMES)
        print(f"{text}: {result.score:.1%} ({low:.1%} to {high:.1%}) in {result.seconds:.0f} s")
