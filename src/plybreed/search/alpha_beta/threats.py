"""Asking the game for a win by threats: VCF at every node, and VCT where there is depth left."""

from plybreed.brains.seats import UNIT
from plybreed.native import copy_words, inline_kernel
from plybreed.search.alpha_beta.features import VCF, VCT
from plybreed.search.alpha_beta.thread import MAX_PLY, Node, SearchThread, uses
from plybreed.search.scores import UNKNOWN, WIN

LEAF_NODES = 20  # for the game's search at a leaf. Each ply of depth doubles them
DEPTH_FOR_A_THREE, DEEPEST = 4, 10
THREATS_PER_NODE = 4  # cost about as much as one of ours


@inline_kernel
def winning_score(thread: SearchThread, node: Node) -> int:
    """Or UNKNOWN. The root is not asked, since it needs a move."""
    if not uses(thread, VCF | VCT) or node.ply == 0 or node.forced:
        return UNKNOWN
    state, depth = thread.stack.states[node.ply], min(max(node.depth, 0), DEEPEST)
    slow_threats = depth // DEPTH_FOR_A_THREE if uses(thread, VCT) else 0
    plies = thread.tactics.find_win(state, slow_threats, LEAF_NODES << depth)
    spent = thread.root.nodes[0] + thread.tactics.nodes[0] // THREATS_PER_NODE
    thread.root.nodes[0] = min(spent, thread.root.node_limit[0])
    if plies == 0:
        return UNKNOWN
    length = thread.stack.pv_lengths[node.ply] = min(plies, MAX_PLY - node.ply)
    copy_words(thread.stack.pvs[node.ply], thread.tactics.line[:length])
    return WIN - (node.ply + plies) * UNIT
