"""Rounds, in which the sides choose at once, and so are asked in turn without seeing each other."""

from typing import NamedTuple

from plybreed.native import Words, kernel


class Round(NamedTuple):
    asked: int
    """The word of a state that counts the sides asked so far, or 0 in a game without rounds."""


@kernel
def reopen_round(layout: Round, state: Words) -> None:
    if layout.asked and state[layout.asked]:
        state[layout.asked] = 1
