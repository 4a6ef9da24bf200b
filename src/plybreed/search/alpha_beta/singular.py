"""Singular extensions: the hash move is searched deeper if no other comes near its score.

The test is a shallow search of the same node, without that move.
"""

from plybreed.brains.seats import UNIT
from plybreed.native import inline_kernel
from plybreed.search.alpha_beta import transpositions
from plybreed.search.alpha_beta.features import SINGULAR
from plybreed.search.alpha_beta.thread import Node, SearchThread, is_null_window, uses
from plybreed.search.limits import MAX_DEPTH
from plybreed.search.scores import UNKNOWN, is_decisive

LEAST_DEPTH, ENTRY_SLACK = 6, 3
MARGIN, DOUBLE_MARGIN = UNIT // 50, UNIT // 3  # the first is for each ply
LARGEST_LEAD = 4 * UNIT  # past it, extending a line that wins anyway would hide a quick mate


@inline_kernel
def is_testing(thread: SearchThread, node: Node) -> bool:
    return thread.stack.testing[node.ply] != 0


@inline_kernel
def bar_for_others(thread: SearchThread, node: Node, entry: int) -> int:
    """The score that no other move may reach, or UNKNOWN if no test is due."""
    if not uses(thread, SINGULAR) or not LEAST_DEPTH <= node.depth < MAX_DEPTH - 2:
        return UNKNOWN
    if not 0 < node.ply < 2 * thread.root.depth[0] or is_testing(thread, node):
        return UNKNOWN
    score = transpositions.score_in(entry, node.ply)
    if max(abs(score), abs(thread.root.score[0])) > LARGEST_LEAD or is_decisive(node.alpha):
        return UNKNOWN
    trusted = transpositions.cuts(entry, node.ply, node.depth - ENTRY_SLACK, score)
    return score - MARGIN * node.depth if trusted else UNKNOWN


@inline_kernel
def extension(node: Node, entry: int, bar: int, others: int) -> int:
    """It is negative where the hash move is good enough, and is not the only such move."""
    if others < bar:
        return 2 if others < bar - DOUBLE_MARGIN and is_null_window(node) else 1
    return -1 if transpositions.score_in(entry, node.ply) >= node.beta else 0
