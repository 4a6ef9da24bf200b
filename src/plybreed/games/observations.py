"""Hidden information, for compiled code. No player is ever given the true state.

An *observation* is a state with all that one side cannot know erased. A *determinization* is a
state drawn at random from those that fit an observation, and has the same moves as the true one.
"""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.games.rules import MOVER
from plybreed.native import Nothing, Words, bind_all, kernel, shared


class Observer(NamedTuple):
    observe: Callable[[Words, int], None]
    """(state, side): make it that side's observation, in place."""

    fill_in: Callable[[Words, int, int], bool]
    """(observation, side, seed): determinize it in place. False if there was only one way."""


def perfect_information() -> Observer:
    return Observer(*bind_all(Nothing(), _observe_all, _fill_in_nothing))


@shared
def determinize(observer: Observer, state: Words, seed: int) -> bool:
    """Replace a state by a determinization for its mover. Returns whether that could be wrong."""
    observer.observe(state, state[MOVER])
    return observer.fill_in(state, state[MOVER], seed)


@kernel
def _observe_all(_: Nothing, state: Words, side: int) -> None:
    pass


@kernel
def _fill_in_nothing(_: Nothing, observation: Words, side: int, seed: int) -> bool:
    return False
