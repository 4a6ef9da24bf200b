"""Pruning, reductions and extensions: where the search looks less deeply, or more."""

import numpy as np

from plybreed.brains.seats import UNIT
from plybreed.games.move_patterns import LOGIT
from plybreed.games.tactics import FORCING
from plybreed.native import Words, copy_words, inline_kernel, unsigned
from plybreed.search.alpha_beta import features, ordering, transpositions
from plybreed.search.alpha_beta.singular import is_testing
from plybreed.search.alpha_beta.thread import (
    NO_MOVE,
    Node,
    SearchThread,
    is_cut_node,
    is_null_window,
    uses,
)
from plybreed.search.limits import MAX_DEPTH
from plybreed.search.scores import UNKNOWN, is_decisive

REVERSE_FUTILITY_DEPTH, FUTILITY_DEPTH = 7, 4
NULL_MOVE_DEPTH, NULL_MOVE_REDUCTION = 2, 4  # the least of each
LMP_DEPTH, LMP_MOVES = 6, 3
# How far behind the best a policy may put a move that is searched.
LEAF_DEFICIT, ROOT_DEFICIT, DEFICIT_PER_PLY = LOGIT, 5 * LOGIT // 2, 4 * LOGIT // 5
SEE_DEPTH = 8
PROBCUT_DEPTH, PROBCUT_SLACK = 3, 3  # the least, and how many margins it may start behind
IIR_DEPTH = 4  # the least
HISTORY_DEPTH, BAD_HISTORY_PER_PLY = 4, -2500
GREATEST_PAWN = 3 * UNIT // 2  # what a pawn may be worth to an evaluation, with its square

PLY = 1024  # reductions are summed in parts of it
BASE_REDUCTION, IMPROVING_REDUCTION = 900, 400
CUT_REDUCTION, OTHER_REDUCTION, CAPTURE_REDUCTION = PLY, -PLY // 3, 700
HISTORY_PER_PLY = 6000  # for which a move is reduced by one ply less
USUAL_DEFICIT = 7 * LOGIT // 3  # of a late move. Each logit nearer the best earns a ply back
PLIES_PER_LOGIT = 2  # by which a move's evaluation is below alpha, for which it is reduced
# By depth and the move's place in the order. Both logarithms and the divisor are the usual ones.
_LOGARITHMS = np.log(np.arange(MAX_DEPTH + 1).clip(1))
REDUCTIONS = (BASE_REDUCTION + PLY * np.outer(_LOGARITHMS, _LOGARITHMS) / 2.25).astype(np.int16)


@inline_kernel
def is_forced(thread: SearchThread, state: Words) -> bool:
    matters = uses(thread, features.QUIESCENCE | features.CHECK_EXTENSION | features.PRUNING)
    return matters and thread.tactics.is_forced(state)


@inline_kernel
def allows_tt_cutoff(thread: SearchThread, node: Node) -> bool:
    return (
        uses(thread, features.TT_CUTOFFS) and is_null_window(node) and not is_testing(thread, node)
    )


@inline_kernel
def allows_pruning(thread: SearchThread, node: Node) -> bool:
    """Whether the static evaluation may be trusted to cut the search short here."""
    quiet = not node.forced and not is_decisive(node.beta) and not is_testing(thread, node)
    return uses(thread, features.PRUNING) and is_null_window(node) and quiet


@inline_kernel
def is_far_ahead(thread: SearchThread, node: Node, estimate: int, improving: bool) -> bool:
    settings = thread.setup
    margin = settings.reverse_futility_margin * node.depth - settings.improving_margin * improving
    if uses(thread, features.ODDS_PRUNING):
        margin = settings.odds_margin * node.depth
    prunes = uses(thread, features.FUTILITY | features.ODDS_PRUNING)
    return prunes and node.depth <= REVERSE_FUTILITY_DEPTH and estimate - margin >= node.beta


@inline_kernel
def is_far_behind(thread: SearchThread, node: Node, estimate: int) -> bool:
    """Then no quiet move is likely to reach `alpha`."""
    near_leaves = uses(thread, features.FUTILITY) and node.depth <= FUTILITY_DEPTH
    return near_leaves and estimate + thread.setup.futility_margin * node.depth <= node.alpha


@inline_kernel
def make_null_move(thread: SearchThread, node: Node, estimate: int) -> bool:
    """Set up the next ply with the turn handed over, if that is worth a search.

    A reply to the root is never null, so that no waiting move's mate in two stays hidden.
    """
    if not uses(thread, features.NULL_MOVE) or node.depth < NULL_MOVE_DEPTH or estimate < node.beta:
        return False
    if node.ply == 1 or ordering.earlier_move_key(thread, node.ply, 0) == NO_MOVE:
        return False
    ordering.push_move_key(thread, node.ply, NO_MOVE)
    thread.stack.cut_nodes[node.ply + 1] = thread.stack.after_quiet[node.ply + 1] = False
    copy_words(thread.stack.states[node.ply + 1], thread.stack.states[node.ply])
    return thread.tactics.null_move(thread.stack.states[node.ply + 1])


@inline_kernel
def null_move_depth(node: Node, estimate: int) -> int:
    lead = min((estimate - node.beta) // (2 * UNIT), 2)
    return max(node.depth - NULL_MOVE_REDUCTION - node.depth // 4 - lead, 0)


@inline_kernel
def probcut_bar(thread: SearchThread, node: Node, estimate: int) -> int:
    """If a shallow search reaches this score, a deep one would reach `beta`. Or UNKNOWN."""
    margin = thread.setup.probcut_margin
    promising = node.depth >= PROBCUT_DEPTH and estimate + PROBCUT_SLACK * margin >= node.beta
    return (
        node.beta + margin * node.depth if uses(thread, features.PROBCUT) and promising else UNKNOWN
    )


@inline_kernel
def probcut_depth(node: Node) -> int:
    return 2 * node.depth // 5


@inline_kernel
def stays_selective(thread: SearchThread, alpha: int) -> bool:
    """Beside a known win or loss every move is searched in full, so as to find the quickest.

    A policy's searches are too deep for that. Once its best move was refuted, none would end.
    """
    return not is_decisive(alpha) or uses(thread, features.POLICY)


@inline_kernel
def is_too_late(
    thread: SearchThread, node: Node, index: int, ordering_score: int, futile: bool
) -> bool:
    """Whether to prune this move and all the rest, checks too."""
    if _has_bad_history(thread, node, ordering_score):
        return True
    if not uses(thread, features.LMP) or ordering_score >= ordering.KILLER or node.forced:
        return False
    if uses(thread, features.POLICY):
        return _is_unlikely(node, index, -ordering_score)
    late = futile or index >= LMP_MOVES + node.depth**2
    return late and node.depth <= LMP_DEPTH and is_null_window(node)


@inline_kernel
def _is_unlikely(node: Node, index: int, deficit: int) -> bool:
    """By a policy. The first iteration tries every move, so that no plain win is missed."""
    if node.ply == 0:
        return node.depth > 1 and deficit > ROOT_DEFICIT + DEFICIT_PER_PLY * node.depth
    most = 1 + node.depth**2 // 2
    late = node.depth <= LMP_DEPTH and index >= (most if is_null_window(node) else 2 * most + 2)
    return late or deficit > LEAF_DEFICIT + DEFICIT_PER_PLY * node.depth


@inline_kernel
def _has_bad_history(thread: SearchThread, node: Node, ordering_score: int) -> bool:
    """Of a quiet move, so that all the rest have too. Captures that lose are judged by SEE."""
    if not uses(thread, features.HISTORY_PRUNING) or node.ply == 0 or node.forced:
        return False
    is_bad = -FORCING // 2 < ordering_score < BAD_HISTORY_PER_PLY * node.depth
    return is_bad and node.depth <= HISTORY_DEPTH


@inline_kernel
def is_hopeless(thread: SearchThread, node: Node, move: int, value: int, alpha: int) -> bool:
    """In quiescence search: whether an exchange wins too little to bring `value` up to `alpha`."""
    if not uses(thread, features.DELTA_PRUNING) or node.depth > 0 or node.forced:
        return False
    pawns, state = (alpha - value - 1) // GREATEST_PAWN, thread.stack.states[node.ply]
    if pawns <= 0 or is_decisive(alpha):
        return False
    return thread.tactics.loses_material(state, move, -pawns, 0)


@inline_kernel
def has_escaped(thread: SearchThread, node: Node, ordering_score: int, best: int) -> bool:
    """In quiescence search, one way out of check is enough, unless another captures."""
    is_spare = node.depth <= 0 and ordering_score < ordering.KILLER
    return is_spare and uses(thread, features.DELTA_PRUNING) and not is_decisive(best)


@inline_kernel
def lacks_hash_move(thread: SearchThread, node: Node, entry: int) -> bool:
    """Where one was expected. The node is then new, so it may not matter, and is badly ordered."""
    if not uses(thread, features.CUT_NODES) or node.depth < IIR_DEPTH or node.ply == 0:
        return False
    is_expected = is_cut_node(thread, node) or not is_null_window(node)
    return is_expected and transpositions.move_in(entry) == 0


@inline_kernel
def fails_see(thread: SearchThread, node: Node, move: int, ordering_score: int) -> bool:
    """Each ply excuses the loss of a pawn by a capture, and of less by a quiet move."""
    if not uses(thread, features.SEE) or node.ply == 0 or node.depth > SEE_DEPTH:
        return False
    state, quiet = thread.stack.states[node.ply], 2 * (node.depth - 1) // 3
    doubtful = ordering_score < FORCING
    return doubtful and thread.tactics.loses_material(state, move, node.depth, quiet)


@inline_kernel
def extension(thread: SearchThread, node: Node, gives_check: bool, choices: int) -> int:
    check = gives_check and uses(thread, features.CHECK_EXTENSION)
    single_reply = choices == 1 and uses(thread, features.SINGLE_REPLY)
    return 1 if (check or single_reply) and node.depth > 0 else 0


@inline_kernel
def is_reducible(thread: SearchThread, node: Node, ordering_score: int, gives_check: bool) -> bool:
    """Whether a move is quiet, and no killer or evasion. A policy judges checks like the rest."""
    exempt = node.forced or (gives_check and not uses(thread, features.POLICY))
    return ordering_score < ordering.KILLER and not exempt


@inline_kernel
def reduction(thread: SearchThread, node: Node, index: int, improving: bool) -> int:
    """The plies to take off a late move. It keeps one at least."""
    if not uses(thread, features.LMR) or node.depth <= 2 or index < 1 + (node.ply == 0):
        return 0
    parts = _usual_reduction(node, index)
    parts += -IMPROVING_REDUCTION if improving else IMPROVING_REDUCTION
    if uses(thread, features.CUT_NODES):
        parts += CUT_REDUCTION if is_cut_node(thread, node) else OTHER_REDUCTION
        hash_move_captures = thread.stack.ordering_scores[node.ply, 0] > ordering.HASH_MOVE
        parts += CAPTURE_REDUCTION * hash_move_captures
    ordering_score, merit = thread.stack.ordering_scores[node.ply, index], 0
    if uses(thread, features.POLICY):
        merit = (ordering_score + USUAL_DEFICIT) * PLY // LOGIT
    elif uses(thread, features.CONTINUATION_HISTORY):
        merit = ordering_score * PLY // HISTORY_PER_PLY
    parts -= min(max(merit, -2 * PLY), 2 * PLY)
    return min(max(parts // PLY, 0), node.depth - 2)


@inline_kernel
def reduction_by_odds(thread: SearchThread, node: Node, index: int, sign: int, alpha: int) -> int:
    """For the move that has just been made, whose position's value `sign` turns into ours.

    The rules tell nothing of which moves matter, so the evaluation must.
    """
    if node.depth < 2 or index == 0:
        return 0
    behind = alpha - sign * thread.evaluator.evaluate(thread.stack.states[node.ply + 1])
    parts = _usual_reduction(node, index)
    parts += min(max(behind * PLIES_PER_LOGIT * PLY // UNIT, -2 * PLY), 3 * PLY)
    return min(max(parts // PLY, 0), node.depth - 1)


@inline_kernel
def _usual_reduction(node: Node, index: int) -> int:
    """In parts of a ply. It is one less on the principal variation."""
    parts = int(REDUCTIONS[unsigned(node.depth), unsigned(min(index, MAX_DEPTH))])
    return parts if is_null_window(node) else parts - PLY
