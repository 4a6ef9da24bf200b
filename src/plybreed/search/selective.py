"""When the engine looks less deeply, or not at all. `games.tactics.Device` names each way."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.games.tactics import Device
from plybreed.native import Words, copy_words, inline_kernel, unsigned
from plybreed.search.engine import Engine
from plybreed.search.limits import MAX_DEPTH
from plybreed.search.ordering import KILLER, NO_TAG, follows_pass, note_tag
from plybreed.search.scores import is_decisive

TABLE, REPETITION, QUIESCENCE = map(int, (Device.TABLE, Device.REPETITION, Device.QUIESCENCE))
EXTENSIONS, REDUCTIONS = int(Device.EXTENSIONS), int(Device.REDUCTIONS)
FUTILITY, PASSING = int(Device.FUTILITY), int(Device.PASSING)
THINNING, SEQUELS = int(Device.THINNING), int(Device.SEQUELS)
NEED_URGENCY = QUIESCENCE | EXTENSIONS | REDUCTIONS | FUTILITY | PASSING | THINNING

MAX_FORCING_PLIES = 16  # beyond the nominal depth
FUTILITY_DEPTH = 4
FUTILITY_MARGIN = UNIT  # for each ply of depth: one pawn, or one man
PASSING_DEPTH, PASSING_REDUCTION = 2, 4  # the least of each
THINNING_DEPTH, UNTHINNED_MOVES = 6, 3
UNREDUCED_MOVES, REDUCTION_DEPTH = 2, 3
MERIT_PER_PLY = 6000  # of history, for which a move is reduced by one ply less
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

    Replies to the root's moves are always searched, so that nothing hides a mate in two.
    """
    wanted = _near_leaves(engine, node) or engine.devices & PASSING != 0
    calm = not node.urgent and not is_decisive(node.beta)
    return wanted and node.ply > 1 and is_scout(node) and calm


@inline_kernel
def _near_leaves(engine: Engine, node: Node) -> bool:
    return engine.devices & FUTILITY != 0 and node.depth <= FUTILITY_DEPTH


@inline_kernel
def is_far_ahead(engine: Engine, node: Node, estimate: int) -> bool:
    return _near_leaves(engine, node) and estimate - FUTILITY_MARGIN * node.depth >= node.beta


@inline_kernel
def is_far_behind(engine: Engine, node: Node, estimate: int) -> bool:
    """Then no quiet move is likely to reach `alpha`."""
    return _near_leaves(engine, node) and estimate + FUTILITY_MARGIN * node.depth <= node.alpha


@inline_kernel
def try_passing(engine: Engine, node: Node, estimate: int) -> bool:
    """Set up the next ply with the turn handed over, if that is worth a search."""
    wanted = engine.devices & PASSING != 0 and node.depth >= PASSING_DEPTH and estimate >= node.beta
    if not wanted or follows_pass(engine.ordering, node.ply):
        return False
    note_tag(engine.ordering, node.ply, NO_TAG)
    copy_words(engine.states[node.ply + 1], engine.states[node.ply])
    return engine.tactics.pass_turn(engine.states[node.ply + 1])


@inline_kernel
def depth_after_passing(node: Node, estimate: int) -> int:
    lead = min((estimate - node.beta) // (2 * UNIT), 2)
    return max(node.depth - PASSING_REDUCTION - node.depth // 4 - lead, 0)


@inline_kernel
def thins_out(engine: Engine, node: Node, place: int, rank: int, hopeless: bool) -> bool:
    """Whether to skip this move and all the rest, checks too. That is never a mate in two."""
    if not engine.devices & THINNING or node.ply <= 2 or node.depth > THINNING_DEPTH:
        return False
    late = hopeless or place >= UNTHINNED_MOVES + node.depth**2
    return late and rank < KILLER and is_scout(node) and not node.urgent


@inline_kernel
def depth_after_move(engine: Engine, node: Node, urgent: bool) -> int:
    extended = urgent and node.depth > 0 and engine.devices & EXTENSIONS != 0
    return node.depth if extended else node.depth - 1


@inline_kernel
def is_minor(node: Node, rank: int, leads_to_urgency: bool) -> bool:
    """Whether a move is quiet and unremarkable, and so may be reduced or skipped."""
    return rank < KILLER and not node.urgent and not leads_to_urgency


@inline_kernel
def reduction(engine: Engine, node: Node, place: int, rank: int) -> int:
    """The plies to take off a minor move. It keeps one at least."""
    if not engine.devices & REDUCTIONS or node.depth < REDUCTION_DEPTH or place < UNREDUCED_MOVES:
        return 0
    plies = int(REDUCTION[unsigned(node.depth), unsigned(min(place, MAX_DEPTH))])
    if engine.devices & SEQUELS:
        plies -= min(max((rank + MERIT_PER_PLY // 2) // MERIT_PER_PLY, -2), 2)
    return min(max(plies if is_scout(node) else plies - 1, 0), node.depth - 2)
