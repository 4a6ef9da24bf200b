"""What a game may tell the engine, so that it searches the lines that matter."""

from collections.abc import Callable
from enum import IntFlag, auto
from typing import NamedTuple

from plybreed.games.rules import Rules
from plybreed.native import Nothing, Words, bind, kernel

FORCING = 1 << 24  # the lowest rank of a capture or threat; a move that loses material is below 0


class Device(IntFlag):
    """The ways in which the engine departs from minimax. A game offers those that suit it."""

    TABLE = auto()
    """Trust a stored result for a position that was reached by another path."""
    REPETITION = auto()
    """Score a position as a draw as soon as it recurs within the search."""
    QUIESCENCE = auto()
    """Go on past the last ply while the position is urgent, and try forcing moves."""
    EXTENSIONS = auto()
    """Charge no depth for answering an urgent position."""
    REDUCTIONS = auto()
    """Search late, quiet moves less deeply unless they surprise."""
    FUTILITY = auto()
    """Near the leaves, give up where the evaluation is far outside the window."""
    NEARBY = auto()
    """Look only at moves near the pieces."""
    PASSING = auto()
    """The null move: give up on a line in which even passing would be too good."""
    THINNING = auto()
    """Near the leaves, try only the first few quiet moves."""
    SEQUELS = auto()
    """Order quiet moves by how they have done after the last two, and reduce good ones less."""


class Tactics(NamedTuple):
    """For one seat, with whatever it remembers. States may come in any order."""

    is_urgent: Callable[[Words], bool]
    """(state): whether an evaluation would mislead: in check, with a capture due, or at the end."""

    candidates: Callable[[Words, Words, Words, bool], int]
    """(state, moves, ranks, forcing_only): the moves worth a look, each with a guess at its merit.

    Unless `forcing_only`, there are none only if there is no legal move.
    """

    pass_turn: Callable[[Words], bool]
    """(state): hand the move over in place, or return False where moving may be a burden."""


def plain_tactics(rules: Rules) -> Tactics:
    """For a game that offers no device but TABLE and REPETITION, and so needs only its moves."""
    return Tactics(never(), bind(_all_moves, rules), never())


def never() -> Callable[[Words], bool]:
    """A kernel that says no to every state."""
    return bind(_never, Nothing())


@kernel
def _all_moves(rules: Rules, state: Words, moves: Words, ranks: Words, forcing_only: bool) -> int:
    count = rules.legal_moves(state, moves)
    ranks[:count].fill(0)
    return count


@kernel
def _never(_: Nothing, state: Words) -> bool:
    return False
