"""When the engine looks less deeply, or not at all. `games.tactics.Device` names each way."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.games.rules import REVERSIBLE
from plybreed.games.tactics import Device
from plybreed.native import Words, copy_words, inline_kernel, unsigned
from plybreed.search.engine import Engine
from plybreed.search.limits import MAX_DEPTH
from plybreed.search.ordering import KILLER
from plybreed.search.scores import is_decisive

TABLE, REPETITION, QUIESCENCE = map(int, (Device.TABLE, Device.REPETITION, Device.QUIESCENCE))
EXTENSIONS, REDUCTIONS = int(Device.EXTENSIONS), int(Device.REDUCTIONS)
NULL_MOVE, FUTILITY = int(Device.NULL_MOVE), int(Device.FUTILITY)
NEED_URGENCY = QUIESCENCE | EXTENSIONS | REDUCTIONS | NULL_MOVE | FUTILITY

MAX_FORCING_PLIES = 16  # beyond the nominal depth
FUTILITY_DEPTH = 4
FUTILITY_MARGIN = UNIT  # for each ply of depth: one pawn, or one man
NULL_MOVE_DEPTH = 3
UNREDUCED_MOVES, REDUCTION_DEPTH = 2, 3
# By depth and the move's place in the order. Both logarithms and the divisor are the usual ones.
_LOGARITHMS = np.log(np.arange(MAX_DEPTH + 1).clip(1))
REDUCTION = (0.5 + np.outer(_LOGARITHMS, _LOGARITHMS) / 2.25).astype(np.int8)


class Node(NamedTuple):
    """A position being searched, as it was entered."""

    ply: int
    depth: int
    """Plies left. From 0 down, only urgent positions and forcing moves are searched."""
    alpha: int
    beta: int
    urgent: bool


@inline_kernel
def is_scout(node: Node) -> bool:
    """Whether the search only asks on which side of `beta` the score lies. The root never does."""
    return node.beta - node.alpha == 1 and node.ply > 0


@inline_kernel
def is_urgent(engine: Engine, state: Words) -> bool:
    return engine.devices & NEED_URGENCY != 0 and engine.tactics.is_urgent(state)


@inline_kernel
def trusts_table(engine: Engine, node: Node) -> bool:
    return engine.devices & TABLE != 0 and is_scout(node)


@inline_kernel
def may_prune(engine: Engine, node: Node) -> bool:
    """Whether the evaluation may be trusted to cut the search short here.

    Replies to the root's moves are always searched, so no zugzwang can hide a mate in two.
    """
    wanted = engine.devices & (NULL_MOVE | FUTILITY) != 0 and node.ply > 1
    return wanted and is_scout(node) and not node.urgent and not is_decisive(node.beta)


@inline_kernel
def is_far_ahead(engine: Engine, node: Node, estimate: int) -> bool:
    near_leaves = engine.devices & FUTILITY != 0 and node.depth <= FUTILITY_DEPTH
    return near_leaves and estimate - FUTILITY_MARGIN * node.depth >= node.beta


@inline_kernel
def is_far_behind(engine: Engine, node: Node, estimate: int) -> bool:
    """Then no quiet move is likely to reach `alpha`."""
    near_leaves = engine.devices & FUTILITY != 0 and node.depth <= FUTILITY_DEPTH
    return near_leaves and estimate + FUTILITY_MARGIN * node.depth <= node.alpha


@inline_kernel
def try_passing(engine: Engine, node: Node, estimate: int) -> bool:
    """Set up the next ply as if the mover had passed, if that is worth a look."""
    if not engine.devices & NULL_MOVE or node.depth < NULL_MOVE_DEPTH or estimate < node.beta:
        return False
    child = engine.states[node.ply + 1]
    copy_words(child, engine.states[node.ply])
    if engine.rules.repeats:
        child[REVERSIBLE] = 0
    return engine.tactics.pass_turn(child)


@inline_kernel
def depth_after_passing(depth: int) -> int:
    return max(depth - 4 - depth // 6, 0)


@inline_kernel
def depth_after_move(engine: Engine, node: Node, urgent: bool) -> int:
    extended = urgent and node.depth > 0 and engine.devices & EXTENSIONS != 0
    return node.depth if extended else node.depth - 1


@inline_kernel
def is_minor(node: Node, rank: int, leads_to_urgency: bool) -> bool:
    """Whether a move is quiet and unremarkable, and so may be reduced or skipped."""
    return rank < KILLER and not node.urgent and not leads_to_urgency


@inline_kernel
def reduction(engine: Engine, node: Node, place: int) -> int:
    """The plies to take off a minor move. It keeps one at least."""
    if not engine.devices & REDUCTIONS or node.depth < REDUCTION_DEPTH or place < UNREDUCED_MOVES:
        return 0
    plies = int(REDUCTION[unsigned(node.depth), unsigned(min(place, MAX_DEPTH))])
    return min(plies if is_scout(node) else max(plies - 1, 0), node.depth - 2)
