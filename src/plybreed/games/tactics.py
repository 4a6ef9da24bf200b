"""What a game may tell the engine, so that it searches the lines that matter."""

from collections.abc import Callable, Iterable
from enum import IntFlag, auto
from typing import NamedTuple

from plybreed.errors import known_name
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
    FORCED = auto()
    """Charge no depth for the only legal move."""
    ASPIRATION = auto()
    """Start each iteration with a narrow window about the last one's score."""
    RECALL = auto()
    """Use the table in forcing lines too, and its scores in place of evaluations."""
    CORRECTION = auto()
    """Shift the evaluation by its errors earlier in the game, in positions that look alike."""
    EXCHANGES = auto()
    """Near the leaves, skip moves that give material away."""
    PARRIES = auto()
    """Facing a threat that would win by force, look only at the moves that can stop it."""


DEVICE_NAMES = {name.lower(): device for name, device in Device.__members__.items()}


def all_devices_but(names: Iterable[str]) -> Device:
    devices = ~Device(0)
    for name in names:
        devices &= ~DEVICE_NAMES[known_name(name, DEVICE_NAMES, "device")]
    return devices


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

    is_reckless: Callable[[Words, int, int], bool]
    """(state, move, depth): whether it gives away more than so deep a search could win back."""


def basic_tactics(
    is_urgent: Callable[[Words], bool], candidates: Callable[[Words, Words, Words, bool], int]
) -> Tactics:
    """For a game that offers neither PASSING nor EXCHANGES."""
    return Tactics(is_urgent, candidates, bind(_never, Nothing()), bind(_always_sound, Nothing()))


def plain_tactics(rules: Rules) -> Tactics:
    """For a game that offers no device but TABLE and REPETITION, and so needs only its moves."""
    return basic_tactics(bind(_never, Nothing()), bind(_all_moves, rules))


@kernel
def _always_sound(_: Nothing, state: Words, move: int, depth: int) -> bool:
    return False


@kernel
def _all_moves(rules: Rules, state: Words, moves: Words, ranks: Words, forcing_only: bool) -> int:
    count = rules.legal_moves(state, moves)
    ranks[:count].fill(0)
    return count


@kernel
def _never(_: Nothing, state: Words) -> bool:
    return False
