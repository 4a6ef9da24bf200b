"""What a game with hidden information tells compiled code. No player is ever given the truth.

A *view* is a state with all that one side cannot know rubbed out. Players get *guesses*: states
filled in from their view alone, each of which offers them the same moves as the true one.
"""

from collections.abc import Callable
from typing import NamedTuple

from plybreed.games.rules import MOVER
from plybreed.native import Nothing, Words, bind_all, kernel, shared


class Secrets(NamedTuple):
    conceal: Callable[[Words, int], None]
    """(state, side): make it that side's view, in place."""

    guess: Callable[[Words, int, int], bool]
    """(view, side, seed): fill it in at random. Returns False if there was only one way."""


def no_secrets() -> Secrets:
    return Secrets(*bind_all(Nothing(), _conceal_nothing, _guess_nothing))


@shared
def imagine(secrets: Secrets, state: Words, seed: int) -> bool:
    """Replace a state by one of its mover's guesses. Returns whether that could be wrong."""
    secrets.conceal(state, state[MOVER])
    return secrets.guess(state, state[MOVER], seed)


@kernel
def _conceal_nothing(_: Nothing, state: Words, side: int) -> None:
    pass


@kernel
def _guess_nothing(_: Nothing, view: Words, side: int, seed: int) -> bool:
    return False
