"""When the engine looks less deeply, or not at all. `games.tactics.Device` names each way."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import UNIT
from plybreed.games.tactics import FORCING, Device
from plybreed.native import Words, copy_words, inline_kernel, unsigned
from plybreed.search.engine import Engine
from plybreed.search.limits import MAX_DEPTH
from plybreed.search.ordering import KILLER, NO_TAG, follows_pass, note_tag
from plybreed.search.scores import is_decisive

TABLE, REPETITION, QUIESCENCE = map(int, (Device.TABLE, Device.REPETITION, Device.QUIESCENCE))
EXTENSIONS, REDUCTIONS, FORCED = map(int, (Device.EXTENSIONS, Device.REDUCTIONS, Device.FORCED))
FUTILITY, PASSING, THINNING = map(int, (Device.FUTILITY, Device.PASSING, Device.THINNING))
SEQUELS, EXCHANGES = int(Device.SEQUELS), int(Device.EXCHANGES)
RECALL, ASPIRATION = int(Device.RECALL), int(Device.ASPIRATION)
PRUNING = REDUCTIONS | FUTILITY | PASSING | THINNING | EXCHANGES
NEED_URGENCY = QUIESCENCE | EXTENSIONS | PRUNING

MAX_FORCING_PLIES = 16  # beyond the nominal depth
AHEAD_DEPTH, AHEAD_MARGIN = 7, 3 * UNIT // 4  # a margin is for each ply, and UNIT is a pawn or man
BEHIND_DEPTH, BEHIND_MARGIN = 4, UNIT
IMPROVING_MARGIN = 3 * UNIT // 5
PASSING_DEPTH, PASSING_REDUCTION = 2, 4  # the least of each
THINNING_DEPTH, UNTHINNED_MOVES = 6, 3
EXCHANGES_DEPTH = 8

PLY = 1024  # reductions are summed in parts of it
LEAST_REDUCTION, TREND_REDUCTION = 900, 400
MERIT_PER_PLY = 6000  # of history, for which a move is reduced by one ply less
# By depth and the move's place in the order. Both logarithms and the divisor are the usual ones.
_LOGARITHMS = np.log(np.arange(MAX_DEPTH + 1).clip(1))
REDUCTION = (LEAST_REDUCTION + PLY * np.outer(_LOGARITHMS, _LOGARITHMS) / 2.25).astype(np.int16)


class Node(NamedTuple):
    """A position being searched, as it was entered."""

    ply: int
    depth: int
    """Plies left. From 0 down, only urgent positions and forcing moves are searched."""
    alpha: int
    beta: int
    urgent: bool


class Prospects(NamedTuple):
    """What is known of a calm position before any move is searched."""

    value: int
    """The corrected evaluation, or UNKNOWN if none was needed."""
    estimate: int
    """The same, or the table's score where that is the better guess."""
    improving: bool
    """Whether the value has risen since the mover's last turn."""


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
    """Whether the evaluation may be trusted to cut the search short here."""
    calm = not node.urgent and not is_decisive(node.beta)
    return engine.devices & PRUNING != 0 and is_scout(node) and calm


@inline_kernel
def is_far_ahead(engine: Engine, node: Node, prospects: Prospects) -> bool:
    margin = AHEAD_MARGIN * node.depth - IMPROVING_MARGIN * prospects.improving
    near_leaves = engine.devices & FUTILITY != 0 and node.depth <= AHEAD_DEPTH
    return near_leaves and prospects.estimate - margin >= node.beta


@inline_kernel
def is_far_behind(engine: Engine, node: Node, estimate: int) -> bool:
    """Then no quiet move is likely to reach `alpha`."""
    near_leaves = engine.devices & FUTILITY != 0 and node.depth <= BEHIND_DEPTH
    return near_leaves and estimate + BEHIND_MARGIN * node.depth <= node.alpha


@inline_kernel
def try_passing(engine: Engine, node: Node, estimate: int) -> bool:
    """Set up the next ply with the turn handed over, if that is worth a search.

    A reply to the root never passes, so that no waiting move's mate in two stays hidden.
    """
    wanted = engine.devices & PASSING != 0 and node.depth >= PASSING_DEPTH and estimate >= node.beta
    if not wanted or node.ply == 1 or follows_pass(engine.ordering, node.ply):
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
    """Whether to skip this move and all the rest, checks too."""
    if not engine.devices & THINNING or node.depth > THINNING_DEPTH:
        return False
    late = hopeless or place >= UNTHINNED_MOVES + node.depth**2
    return late and rank < KILLER and is_scout(node) and not node.urgent


@inline_kernel
def gives_too_much(engine: Engine, node: Node, move: int, rank: int) -> bool:
    if not engine.devices & EXCHANGES or node.ply == 0 or node.depth > EXCHANGES_DEPTH:
        return False
    return rank < FORCING and engine.tactics.is_reckless(engine.states[node.ply], move, node.depth)


@inline_kernel
def depth_after_move(engine: Engine, node: Node, urgent: bool, choices: int) -> int:
    free = (urgent and engine.devices & EXTENSIONS != 0) or (
        choices == 1 and engine.devices & FORCED != 0
    )
    return node.depth if free and node.depth > 0 else node.depth - 1


@inline_kernel
def is_minor(node: Node, rank: int, leads_to_urgency: bool) -> bool:
    """Whether a move is quiet and unremarkable, and so may be reduced or skipped."""
    return rank < KILLER and not node.urgent and not leads_to_urgency


@inline_kernel
def reduction(engine: Engine, node: Node, place: int, improving: bool) -> int:
    """The plies to take off a minor move. It keeps one at least."""
    if not engine.devices & REDUCTIONS or node.depth <= 2 or place < 1 + (node.ply == 0):
        return 0
    parts = int(REDUCTION[unsigned(node.depth), unsigned(min(place, MAX_DEPTH))])
    parts += -TREND_REDUCTION if improving else TREND_REDUCTION
    parts -= 0 if is_scout(node) else PLY
    if engine.devices & SEQUELS:
        parts -= min(max(engine.ranks[node.ply, place] * PLY // MERIT_PER_PLY, -2 * PLY), 2 * PLY)
    return min(max(parts // PLY, 0), node.depth - 2)
