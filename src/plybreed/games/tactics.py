"""Facts about a game beyond its rules. What to make of them is for a search to decide."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plybreed.games.rules import Rules, never
from plybreed.native import Nothing, Words, bind, bind_all, kernel

FORCING = 1 << 24  # the lowest ordering score of a sound capture, a promotion or a threat to win

# Flags that narrow `Tactics.candidates`. A game heeds the last two if its facts say so.
FORCING_MOVES, NEAR_STONES, THREAT_REPLIES = 1, 2, 4
UNSCORED = 8  # the caller has ordering scores of its own


class Facts(NamedTuple):
    """What is true of a game as a whole."""

    tactical: bool = False
    """A static evaluation misjudges some positions, and `Tactics.is_forced` tells which."""
    tells_end: bool = False
    """`Tactics.is_forced` is whether the game is over, which is quicker to ask than its moves."""
    has_checks: bool = False
    """A forced position is a check, which leaves few replies and often starts a combination."""
    compulsory_captures: bool = False
    """So a side often has only one legal move."""
    has_exchanges: bool = False
    """Captures are optional and come in any order, and `Tactics.loses_material` judges them."""
    has_threats: bool = False
    """A move may threaten to win. Then the candidates are only a win or the block, and under
    THREAT_REPLIES they are only the answers to a double threat that is one move away."""
    finds_wins: bool = False
    """`Tactics.find_win` follows runs of threats, far more cheaply than a search could."""
    local: bool = False
    """The cells that matter are NEAR_STONES."""
    zugzwang_is_rare: bool = False
    """Some move is nearly always better than `Tactics.null_move`."""
    wide: bool = False
    """A position has many quiet moves, of which few matter."""
    gradual: bool = False
    """A quiet move seldom changes the evaluation by more than its unit, such as a pawn."""
    pieces_move: bool = False
    """They manoeuvre, so scores are steady, and a good reply to a move tends to stay one."""
    structure: tuple[int, ...] = ()
    """The words of a state that change slowly and shape a position, as the pawns do."""
    has_policy: bool = False
    """Once its move order is learned, an ordering score is a logit, and the best move's is 0.
    A move puts a stone on a square, and is that square's bit in the game's `pieces`."""


class Tactics(NamedTuple):
    """What is true of a position or a move. For one seat; states may come in any order."""

    is_forced: Callable[[Words], bool]
    """(state): whether the mover is in check, must capture or block, or has no move left."""

    candidates: Callable[[Words, Words, Words, int], int]
    """(state, moves, scores, flags): list moves and their ordering scores, and return the count.

    Without FORCING_MOVES, there are none only if there is no legal move.
    """

    null_move: Callable[[Words], bool]
    """(state): hand the turn over in place, or return False where zugzwang is likely."""

    loses_material: Callable[[Words, int, int, int], bool]
    """(state, move, capture margin, quiet margin): whether static exchange evaluation shows a
    loss beyond the margin for that kind of move, in pawns."""

    find_win: Callable[[Words, int, int], int]
    """(state, slow threats, nodes): the plies in which the mover is sure to win by threats, or 0.

    A slow threat, such as an open three, leaves a choice of replies. The numbers are limits.
    """

    nodes: Words
    line: Words
    """What the last `find_win` left: one word for the nodes that it took, and any win's moves."""


def basic_tactics(
    is_forced: Callable[[Words], bool], candidates: Callable[[Words, Words, Words, int], int]
) -> Tactics:
    """For a game with no null move, exchanges or runs of threats."""
    null_move, loses_material, find_win = bind_all(Nothing(), never, _loses_nothing, _finds_no_win)
    return Tactics(
        is_forced, candidates, null_move, loses_material, find_win, *np.zeros((2, 1), np.int64)
    )


def plain_tactics(rules: Rules) -> Tactics:
    """All that the rules alone can tell: every legal move, in no order."""
    return basic_tactics(bind(never, Nothing()), bind(_all_moves, rules))


@kernel
def _loses_nothing(_: Nothing, state: Words, move: int, capture: int, quiet: int) -> bool:
    return False


@kernel
def _finds_no_win(_: Nothing, state: Words, slow_threats: int, nodes: int) -> int:
    return 0


@kernel
def _all_moves(rules: Rules, state: Words, moves: Words, scores: Words, flags: int) -> int:
    count = rules.legal_moves(state, moves)
    scores[:count].fill(0)
    return count
