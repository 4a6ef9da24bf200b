"""One alpha-beta for every game: a fail-soft principal variation search, in negamax form.

With no feature on, `search` returns the minimax value at its depth (with dice, the expectimax
value) if that lies inside the window, and otherwise a bound on the same side of it.
"""

from typing import NamedTuple

from plybreed.brains.seats import UNIT
from plybreed.games.rules import CHANCE, DRAW, HISTORY_LENGTH, MOVER, REVERSIBLE
from plybreed.native import copy_words, inline_kernel, kernel
from plybreed.search.alpha_beta import (
    chance,
    evaluation,
    ordering,
    selectivity,
    singular,
    threats,
    transpositions,
)
from plybreed.search.alpha_beta.features import (
    ODDS_REDUCTIONS,
    PRUNING,
    QUIESCENCE,
    RAZORING,
    REFUTATIONS,
    REPETITION,
    VCF,
)
from plybreed.search.alpha_beta.thread import (
    MAX_PLY,
    ROOT_KEY,
    Node,
    SearchThread,
    is_cut_node,
    side_of,
    uses,
)
from plybreed.search.scores import INFINITY, UNKNOWN, WIN, is_decisive, is_loss
from plybreed.search.stopwatch import look

MAX_QUIESCENCE_PLIES = 16
TURN_MOVES = 4000  # a side's steps in a row could branch without end


class Child(NamedTuple):
    """The position after a move."""

    sign: int
    """What turns its score into the parent's: 1 if the same side moves again."""
    depth: int
    forced: bool
    reducible: bool
    is_chance: bool
    """Then a null window would prune hardly more, and cost a second search."""


class Window(NamedTuple):
    """For one search of a child, as the parent sees it."""

    depth: int
    low: int
    high: int


@kernel
def search(thread: SearchThread, ply: int, depth: int, alpha: int, beta: int, forced: bool) -> int:
    """The score of `states[ply]`, which has been entered, for its mover.

    Once it has stopped, the result means nothing.
    """
    ply = max(ply, 0)  # so that no index is tested for counting from the end
    node = Node(ply, depth, alpha, beta, forced)

    # 1. Leaf nodes: limits, mate distance pruning, draws and the horizon
    score = _leaf_score(thread, node)
    if score != UNKNOWN:
        return score

    # 2. Chance nodes: the mean of the outcomes, at the same depth
    if thread.stack.states[ply, MOVER] == CHANCE:
        mean = chance.begin(thread, node)
        while mean.score == UNKNOWN:
            outcome = chance.play_outcome(thread, node, mean)
            transpositions.enter(thread, ply + 1, depth)
            low, high = _as_child_sees(outcome.sign, outcome.low, outcome.high)
            score = outcome.sign * search(thread, ply + 1, depth, low, high, forced)
            mean = chance.add_outcome(thread, node, mean, outcome, score)
        return mean.score

    # 3. Transposition table cutoff
    entry = transpositions.probe(thread, node)
    if selectivity.allows_tt_cutoff(thread, node) and transpositions.cuts(entry, ply, depth, beta):
        return transpositions.score_in(entry, ply)

    # 4. Static evaluation
    static, best, futile = evaluation.evaluate(thread, node, entry), -INFINITY, False
    ordering.judge_last_move(thread, node, static.value)

    # 5. Threat search
    score = threats.winning_score(thread, node, static)
    if score != UNKNOWN:
        transpositions.store(thread, node, entry, score, 0)
        return score

    # 6. Quiescence search: stand pat. Threat search has already tried any fours
    if depth <= 0 and not forced:
        if static.estimate >= beta or uses(thread, VCF):
            return static.estimate
        best, alpha = static.estimate, max(alpha, static.estimate)
    elif selectivity.allows_pruning(thread, node):
        # 7. Reverse futility pruning
        if selectivity.is_far_ahead(thread, node, static.estimate, static.improving):
            return (static.estimate + beta) // 2
        # 8. Null move pruning, ProbCut and razoring
        if selectivity.make_null_move(thread, node, static.estimate):
            reduced = selectivity.null_move_depth(node, static.estimate)
            transpositions.enter(thread, ply + 1, reduced)
            if -search(thread, ply + 1, reduced, -beta, 1 - beta, forced) >= beta:
                return beta
        bar = selectivity.probcut_bar(thread, node, static.estimate)
        if bar != UNKNOWN:
            score = search(thread, ply, selectivity.probcut_depth(node), bar - 1, bar, forced)
            if score >= bar:
                return score if is_decisive(score) else score - bar + beta
        futile = selectivity.is_far_behind(thread, node, static.estimate)
        if futile and uses(thread, RAZORING):  # only threats could save it, and none wins
            return static.estimate

    # 9. Internal iterative reduction, singular extension, and multi-cut
    if selectivity.lacks_hash_move(thread, node, entry):
        depth -= 1
        node = Node(ply, depth, alpha, beta, forced)
    best_key, best_is_quiet, extension = transpositions.move_in(entry), True, 0
    bar = singular.bar_for_others(thread, node, entry)
    if bar != UNKNOWN:
        thread.stack.testing[ply] = True
        others = search(thread, ply, (depth - 1) // 2, bar - 1, bar, forced)
        thread.stack.testing[ply] = False
        if others >= bar >= beta:
            return bar
        extension = singular.extension(node, entry, bar, others)

    # 10. Move generation and ordering
    moves, order = ordering.list_moves(thread, node, best_key)
    if len(moves) == 0 and best == -INFINITY:
        return _final_score(thread, ply)
    for index in range(len(moves)):
        move, ordering_score = ordering.pick_move(moves, order, index)

        # 11. Late move, history, delta and SEE pruning
        may_prune = (
            depth > 0 and not is_decisive(best) and selectivity.stays_selective(thread, alpha)
        )
        is_late = may_prune and selectivity.is_too_late(thread, node, index, ordering_score, futile)
        if is_late or selectivity.has_escaped(thread, node, ordering_score, best):
            break
        if selectivity.is_hopeless(thread, node, move, static.value, alpha):
            best = max(best, static.value + selectivity.GREATEST_PAWN)
            continue
        excluded = ordering_score >= ordering.HASH_MOVE and singular.is_testing(thread, node)
        if excluded or (may_prune and selectivity.fails_see(thread, node, move, ordering_score)):
            order[index] = ordering.PRUNED
            continue

        # 12. Make the move, with any extension
        child = _make_move(thread, node, move, ordering_score, len(moves), extension * (index == 0))

        # 13. Futility pruning
        if may_prune and child.reducible and futile:
            order[index] = ordering.PRUNED
            continue

        # 14. Principal variation search, with late move reductions
        window, done = _first_window(thread, node, child, index, alpha, static.improving), False
        while not done:
            is_reduced = window.depth < child.depth
            thread.stack.cut_nodes[ply + 1] = is_reduced or not is_cut_node(thread, node)
            low, high = _as_child_sees(child.sign, window.low, window.high)
            score = child.sign * search(thread, ply + 1, window.depth, low, high, child.forced)
            window, done = _re_search_window(node, child, window, score)
        if thread.root.stopped[0]:
            thread.root.unfinished[0] = index  # the root is the last to unwind
            return 0

        # 15. New best move, and beta cutoff
        if ply == 0:
            thread.root.scores[index] = score
        best = max(best, score)
        if score > alpha:
            alpha, best_key = score, ordering.move_key(move)
            best_is_quiet = ordering.is_quiet(ordering_score)
            _update_pv(thread, ply, move)
        if score >= beta:
            ordering.update_histories(thread, node, moves[: index + 1], order)
            break
        if uses(thread, REFUTATIONS) and is_loss(score) and not child.forced:
            ordering.promote_refutation(thread, ply, index, moves, order)

    # 16. Update the histories and the transposition table
    if singular.is_testing(thread, node):
        return best
    if best <= node.alpha:
        ordering.reward_last_move(thread, node)
    if best_is_quiet:
        evaluation.update_corrections(thread, node, static.value, best)
    transpositions.store(thread, node, entry, best, best_key)
    return best


@inline_kernel
def _leaf_score(thread: SearchThread, node: Node) -> int:
    """Count the node, and return its score if that needs no search, or else UNKNOWN."""
    rules, stack, root = thread.setup.rules, thread.stack, thread.root
    state = stack.states[node.ply]
    stack.pv_lengths[node.ply] = 0
    if root.nodes[0] >= root.next_look[0] and _is_spent(thread):
        root.stopped[0] = 1
        return 0
    root.nodes[0] += 1
    if node.ply == 0:
        return UNKNOWN
    quickest = WIN - node.ply * UNIT  # nothing is pruned beside a known win, but this bounds it
    if uses(thread, PRUNING) and max(node.alpha, -node.beta) >= quickest:
        return quickest if node.alpha > 0 else -quickest
    drawn = rules.is_drawn(state) or _is_repetition(thread, node)
    horizon = -MAX_QUIESCENCE_PLIES if uses(thread, QUIESCENCE) else 0
    must_roll = state[MOVER] == CHANCE and not thread.setup.judges_afterstates
    if not drawn and (node.depth > horizon or must_roll) and node.ply < MAX_PLY:
        return UNKNOWN
    if _has_no_move(thread, node):
        return _final_score(thread, node.ply)
    if drawn or must_roll:
        return thread.ending(state, DRAW, node.ply)
    return thread.evaluator.evaluate(state)


@inline_kernel
def _has_no_move(thread: SearchThread, node: Node) -> bool:
    state = thread.stack.states[node.ply]
    if not thread.setup.tells_end:
        return thread.setup.rules.legal_moves(state, thread.stack.moves[node.ply]) == 0
    return node.forced if uses(thread, PRUNING) else thread.tactics.is_forced(state)


@inline_kernel
def _is_repetition(thread: SearchThread, node: Node) -> bool:
    """Quiescence search is not checked: it takes material, and so cannot repeat for long."""
    if not thread.setup.rules.repeats or node.depth < 0:
        return False
    keys, here, occurrences = thread.stack.position_keys, ROOT_KEY + node.ply, 1
    repeats, reversible = thread.setup.rules.repeats, thread.stack.states[node.ply, REVERSIBLE]
    for earlier in range(here - min(reversible, HISTORY_LENGTH - 1), here):
        if keys[earlier] == keys[here]:
            occurrences += repeats if uses(thread, REPETITION) and earlier > ROOT_KEY else 1
    return occurrences >= repeats


@inline_kernel
def _final_score(thread: SearchThread, ply: int) -> int:
    state = thread.stack.states[ply]
    return thread.ending(state, thread.setup.rules.result(state), ply)


@inline_kernel
def _make_move(
    thread: SearchThread,
    node: Node,
    move: int,
    ordering_score: int,
    choices: int,
    singular_extension: int,
) -> Child:
    """Copy-make, into the next ply."""
    state, after = thread.stack.states[node.ply], thread.stack.states[node.ply + 1]
    ordering.push_move_key(thread, node.ply, ordering.move_key(move))
    thread.stack.after_quiet[node.ply + 1] = ordering.is_quiet(ordering_score)
    copy_words(after, state)
    thread.setup.rules.play(after, move)
    may_extend = thread.setup.judges_afterstates or (choices == 1 and node.depth > 0)
    transpositions.enter(thread, node.ply + 1, node.depth - 1 + may_extend)
    forced = selectivity.is_forced(thread, after)
    sign = 1 if side_of(after[MOVER]) == state[MOVER] else -1
    depth = (
        node.depth
        - 1
        + (singular_extension or selectivity.extension(thread, node, forced, choices))
    )
    if thread.setup.judges_afterstates and after[MOVER] == state[MOVER]:
        depth += _fits_in_turn(thread, node.ply, choices)
    reducible = selectivity.is_reducible(thread, node, ordering_score, forced)
    return Child(sign, depth, forced, reducible, after[MOVER] == CHANCE)


@inline_kernel
def _fits_in_turn(thread: SearchThread, ply: int, choices: int) -> bool:
    """Whether the mover's next step is free, if it has about as many choices as this one."""
    stack, ways = thread.stack, max(choices, 2)
    follows = ply > 0 and stack.states[ply - 1, MOVER] == stack.states[ply, MOVER]
    stack.turn_moves[ply + 1] = (stack.turn_moves[ply] if follows else TURN_MOVES) // ways
    return stack.turn_moves[ply + 1] >= ways


@inline_kernel
def _as_child_sees(sign: int, low: int, high: int) -> tuple[int, int]:
    return (low, high) if sign > 0 else (-high, -low)


@inline_kernel
def _first_window(
    thread: SearchThread, node: Node, child: Child, index: int, alpha: int, improving: bool
) -> Window:
    """The first move gets the full window, and each later one a null window."""
    if node.ply == 0 and thread.root.score_all[0]:
        return Window(child.depth, -INFINITY, INFINITY)
    depth = child.depth
    if child.reducible and selectivity.stays_selective(thread, alpha):
        if uses(thread, ODDS_REDUCTIONS):
            depth -= selectivity.reduction_by_odds(thread, node, index, child.sign, alpha)
        else:
            depth -= selectivity.reduction(thread, node, index, improving)
    full = index == 0 or node.depth <= 0 or child.is_chance
    return Window(depth, alpha, node.beta if full else alpha + 1)


@inline_kernel
def _re_search_window(node: Node, child: Child, last: Window, score: int) -> tuple[Window, bool]:
    """A move that fails high gets its full depth, and then the full window. Or else it is done."""
    if score > last.low and last.depth < child.depth:
        return Window(child.depth, last.low, last.high), False
    if last.low < score < node.beta and last.high < node.beta:
        return Window(last.depth, last.low, node.beta), False
    return last, True


@inline_kernel
def _update_pv(thread: SearchThread, ply: int, move: int) -> None:
    pvs, lengths = thread.stack.pvs, thread.stack.pv_lengths
    pvs[ply, 0], lengths[ply] = move, lengths[ply + 1] + 1
    copy_words(pvs[ply][1:], pvs[ply + 1][: lengths[ply + 1]])


@kernel
def _is_spent(thread: SearchThread) -> bool:
    """Whether the search must stop. If not, it says when to ask again."""
    root, stopwatch, nodes = thread.root, thread.task.stopwatch, thread.root.nodes[0]
    if nodes >= root.node_limit[0] or (look(stopwatch) and nodes >= root.sure_nodes[0]):
        return True
    root.next_look[0] = min(nodes + stopwatch.stride[0], root.node_limit[0])
    return False
