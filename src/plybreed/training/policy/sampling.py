"""A network as it plays in training: it samples its moves, and a teacher may note its own."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.native import Ints, Words, bind_all, kernel, mix
from plybreed.players.searching import LimitedSearch
from plybreed.players.strategy import MoveScoring
from plybreed.support.cancellation import Cancellation

QUICK_NODES = 2000  # of a teacher that is not long over a whole game


class SamplingPolicy(MoveScoring):
    """The teacher's choice, as an index, is recorded with each move."""

    brain: PolicyBrain

    def __init__(self, brain: PolicyBrain, teacher: LimitedSearch | None) -> None:
        super().__init__(brain)
        self.teacher = teacher
        self.has_small_seat &= teacher is None or teacher.limits.nodes <= QUICK_NODES

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Seat:
        own = self.brain.seat(game, capacity, sampling=True)
        if not self.teacher:
            return own
        teacher = self.teacher.compiled_seat(game, cancellation)
        seats = _Seats(own, teacher, self.teacher.parameters(), np.zeros(1, np.int64))
        begin, choose = bind_all(seats, _begin, _choose)
        return own._replace(begin=begin, choose=choose, teacher_move=seats.teacher_move)


class _Seats(NamedTuple):
    policy: Seat
    teacher: Seat
    teachers_parameters: Ints
    teacher_move: Words


@kernel
def _begin(seats: _Seats, parameters: Ints) -> None:
    seats.policy.begin(parameters)
    seats.teacher.begin(seats.teachers_parameters)


@kernel
def _choose(seats: _Seats, state: Words, history: Words, moves: Words, seed: int) -> int:
    seats.teacher_move[0] = seats.teacher.choose(state, history, moves, mix(seed, 0))
    return seats.policy.choose(state, history, moves, seed)
