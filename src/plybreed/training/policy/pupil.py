"""A network as it plays in training: it samples its moves, and a teacher may note its own."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import Seat
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.cancellation import Cancellation
from plybreed.games.game import Game
from plybreed.native import Ints, Words, bind_all, kernel, mix
from plybreed.players.searching import EngineSearch
from plybreed.players.strategy import MoveScoring


class Pupil(MoveScoring):
    """The teacher's choice, as an index, goes into the game's trail in place of a score."""

    brain: PolicyBrain

    def __init__(self, brain: PolicyBrain, teacher: EngineSearch | None) -> None:
        super().__init__(brain)
        self.teacher = teacher

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Seat:
        own = self.brain.seat(game, capacity, sampling=True)
        if not self.teacher:
            return own
        teacher = self.teacher.compiled_seat(game, cancellation)
        desk = _Desk(own, teacher, self.teacher.parameters(), np.zeros(1, np.int64))
        begin, choose = bind_all(desk, _begin, _choose)
        return own._replace(begin=begin, choose=choose, verdict=desk.advice)


class _Desk(NamedTuple):
    pupil: Seat
    teacher: Seat
    teachers_parameters: Ints
    advice: Words


@kernel
def _begin(desk: _Desk, parameters: Ints) -> None:
    desk.pupil.begin(parameters)
    desk.teacher.begin(desk.teachers_parameters)


@kernel
def _choose(desk: _Desk, state: Words, history: Words, moves: Words, seed: int) -> int:
    desk.advice[0] = desk.teacher.choose(state, history, moves, mix(seed, 0))
    return desk.pupil.choose(state, history, moves, seed)
