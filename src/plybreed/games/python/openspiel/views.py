"""What one side sees of a state, as a text and as an array."""

import math
from typing import Any

import numpy as np
import pyspiel

from plybreed.games.planes import Array

LONGEST_SIDE = 32  # of a board
SHORTEST_SQUARE = 4  # a shorter row is not taken for a square board, laid end to end
LONGEST_DEAL = 200  # plies
IMPERFECT = pyspiel.GameType.Information.IMPERFECT_INFORMATION


def text_seen_by(state: Any, side: int) -> str:
    """All that it has seen, if the game keeps that, and otherwise what it sees now."""
    kind = state.get_game().get_type()
    if is_being_dealt(state):
        return "The deal is not over."
    if kind.provides_information_state_string:
        return str(state.information_state_string(side))
    if kind.provides_observation_string:
        return str(state.observation_string(side))
    if kind.provides_information_state_tensor:
        return str(state.information_state_tensor(side))
    return str(state.observation_tensor(side)) if kind.provides_observation_tensor else ""


def is_being_dealt(state: Any) -> bool:
    """Until a side has had a turn, many games fail if they are asked what it sees."""
    return bool(
        state.is_chance_node()
        and state.move_number() < LONGEST_DEAL
        and all(it.player < 0 for it in state.full_history())
    )


class TensorReader:
    """OpenSpiel writes them into one buffer, so no list is made."""

    def __init__(self, game: Any) -> None:
        kind, self.shape = game.get_type(), tuple[int, ...]()
        recalls = kind.provides_information_state_tensor and (
            kind.information == IMPERFECT or not kind.provides_observation_tensor
        )
        if recalls or kind.provides_observation_tensor:
            self._open(game, recalls)

    def fill(self, state: Any, side: int, array: Array) -> None:
        if is_being_dealt(state):
            array.fill(0)
        else:
            self._set_from(state, side)
            array[:] = self._buffer

    def _open(self, game: Any, recalls: bool) -> None:
        if type(game).__module__.startswith("pyspiel"):
            kind = [pyspiel.IIGObservationType(perfect_recall=True)] * recalls
            observation = pyspiel._Observation(game, game.make_observer(*kind, {}))
            self._buffer = np.frombuffer(observation, np.float32)
        else:  # a game that is written in Python
            kind = [pyspiel.IIGObservationType(perfect_recall=recalls)]
            observation = game.make_py_observer(*kind, {})
            self._buffer = observation.tensor
        self._set_from = observation.set_from
        shape = (
            game.information_state_tensor_shape() if recalls else game.observation_tensor_shape()
        )
        is_whole = math.prod(shape) == len(self._buffer)
        self.shape = _as_planes(shape if is_whole else [len(self._buffer)])


def _as_planes(shape: list[int]) -> tuple[int, ...]:
    """Planes, height and width. What is no board has a single cell."""
    size, side = math.prod(shape), math.isqrt(shape[-1])
    if len(shape) == 2 and shape[1] == side**2 and shape[0] < side >= SHORTEST_SQUARE:
        return shape[0], side, side
    if len(shape) < 2 or max(shape[-2:]) > LONGEST_SIDE:
        return (size, 1, 1) if size else ()
    return math.prod(shape[:-2]), *shape[-2:]
