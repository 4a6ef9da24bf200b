"""Asking the game for a win by threats: VCF at every node, and VCT where there is depth left."""

from plybreed.brains.seats import UNIT
from plybreed.native import copy_words, inline_kernel
from plybreed.search.alpha_beta import selectivity
from plybreed.search.alpha_beta.evaluation import StaticEval
from plybreed.search.alpha_beta.features import POLICY, VCF, VCT
from plybreed.search.alpha_beta.thread import MAX_PLY, Node, SearchThread, uses
from plybreed.search.scores import UNKNOWN, WIN

LEAF_NODES = 20  # for the game's search at a leaf. Each ply of depth doubles them
DEPTH_FOR_A_THREE, DEEPEST = 4, 10
THREATS_PER_NODE = 4  # cost about as much as one of ours


@inline_kernel
def winning_score(thread: SearchThread, node: Node, static: StaticEval) -> int:
    """Or UNKNOWN. The root is not asked, since it needs a move."""
    if not uses(thread, VCF | VCT) or node.ply == 0 or node.forced:
        return UNKNOWN
    if _is_enough(thread, node, static):
        return UNKNOWN
    depth = 2 * node.depth // 3 if uses(thread, POLICY) else node.depth  # whose plies are cheaper
    state, depth = thread.stack.states[node.ply], min(max(depth, 0), DEEPEST)
    slow_threats = depth // DEPTH_FOR_A_THREE if uses(thread, VCT) else 0
    plies = thread.tactics.find_win(state, slow_threats, LEAF_NODES << depth)
    spent = thread.root.nodes[0] + thread.tactics.nodes[0] // THREATS_PER_NODE
    thread.root.nodes[0] = min(spent, thread.root.node_limit[0])
    if plies == 0:
        return UNKNOWN
    length = thread.stack.pv_lengths[node.ply] = min(plies, MAX_PLY - node.ply)
    copy_words(thread.stack.pvs[node.ply], thread.tactics.line[:length])
    return WIN - (node.ply + plies) * UNIT


@inline_kernel
def _is_enough(thread: SearchThread, node: Node, static: StaticEval) -> bool:
    """Whether the static evaluation will cut the search off, so that a win would add nothing."""
    if node.depth <= 0:
        return static.estimate >= node.beta
    is_ahead = selectivity.is_far_ahead(thread, node, static.estimate, static.improving)
    return is_ahead and selectivity.allows_pruning(thread, node)
