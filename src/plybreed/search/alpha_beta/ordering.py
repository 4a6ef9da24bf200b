"""Move ordering: the hash move, then forcing moves, killers, and quiet moves by history.

A move is known here by its *key*, a 16-bit hash, so nothing depends on how a game packs moves.
"""

from plybreed.brains.seats import UNIT
from plybreed.games.move_patterns import LOGIT
from plybreed.games.rules import KEY_SALT, MOVER
from plybreed.games.tactics import FORCING, FORCING_MOVES
from plybreed.native import (
    Words,
    copy_words,
    inline_kernel,
    mix,
    random_below,
    shift_right,
    unsigned,
    wrapping_product,
)
from plybreed.search.alpha_beta.features import HISTORY_FEEDBACK, POLICY
from plybreed.search.alpha_beta.thread import (
    CONTINUATION_PLIES,
    HISTORY_BITS,
    MOVE_KEY_BITS,
    Node,
    SearchThread,
    uses,
)
from plybreed.search.scores import UNKNOWN

HASH_MOVE = 4 * FORCING  # and one more if it is forcing too
KILLER = FORCING - 2  # and one more for the newer of the two
PRUNED = FORCING  # given to a move that was not searched, so that its history stays as it is
ROOT_NOISE = 64  # added at the root, so that equal moves take turns with the seed
MAX_HISTORY, MAX_BONUS, BONUS_PER_UNIT = 1 << 13, 1200, 600
NUDGE_BITS = 2  # which a history loses beside a policy
REFUTATION, WHOLE_LINES = 2 * LOGIT, 2  # after so many moves, only a line's first cell counts


@inline_kernel
def move_key(move: int) -> int:
    return shift_right(wrapping_product(~move, KEY_SALT), 64 - MOVE_KEY_BITS)


@inline_kernel
def push_move_key(thread: SearchThread, ply: int, key: int) -> None:
    thread.stack.move_keys[unsigned(CONTINUATION_PLIES + ply)] = key


@inline_kernel
def earlier_move_key(thread: SearchThread, ply: int, back: int) -> int:
    """Of the move that led to this ply, or of one so many before it."""
    return thread.stack.move_keys[unsigned(CONTINUATION_PLIES + ply - 1 - back)]


@inline_kernel
def is_quiet(ordering_score: int) -> bool:
    return ordering_score < FORCING or ordering_score == HASH_MOVE


@inline_kernel
def list_moves(thread: SearchThread, node: Node, hash_key: int) -> tuple[Words, Words]:
    """The moves and their ordering scores. At the root, the last best move is the hash move."""
    settings, stack, root = thread.setup, thread.stack, thread.root
    moves, scores = stack.moves[node.ply], stack.ordering_scores[node.ply]
    if node.ply == 0 and root.move_count[0]:
        count = root.move_count[0]
        copy_words(moves, root.moves[:count])
        scores.fill(0)
    else:
        flags = FORCING_MOVES if node.depth <= 0 and not node.forced else settings.candidate_flags
        count = thread.tactics.candidates(stack.states[node.ply], moves, scores, flags)
    moves, scores = moves[:count], scores[:count]
    if not settings.orders_moves:  # with no order, no move is late enough to reduce or prune
        scores.fill(KILLER)
    if node.ply == 0:
        hash_key = move_key(root.pv[0])
        for index in range(count):
            scores[index] += random_below(mix(root.seed[0], moves[index]), ROOT_NOISE)
    if settings.orders_moves and node.depth > 0 and count > 1:
        _add_histories(thread, node.ply, hash_key, moves, scores)
    return moves, scores


@inline_kernel
def pick_move(moves: Words, scores: Words, index: int) -> tuple[int, int]:
    """A step of selection sort, since a cutoff often spares the rest. Returns a move and score."""
    best, best_score = index, scores[index]
    for other in range(index + 1, len(moves)):
        if scores[unsigned(other)] > best_score:
            best, best_score = other, scores[unsigned(other)]
    moves[index], moves[best] = moves[best], moves[index]
    scores[index], scores[best] = scores[best], scores[index]
    return moves[index], best_score


@inline_kernel
def promote_refutation(
    thread: SearchThread, ply: int, index: int, moves: Words, scores: Words
) -> None:
    """The move at that index loses by force. A defence often takes a cell of the winning line."""
    length = thread.stack.pv_lengths[ply + 1]
    for winner in thread.stack.pvs[ply + 1, : length if index < WHOLE_LINES else min(length, 1)]:
        for later in range(index + 1, len(moves)):
            scores[unsigned(later)] += REFUTATION * (moves[unsigned(later)] == winner)


@inline_kernel
def update_histories(thread: SearchThread, node: Node, tried: Words, scores: Words) -> None:
    """The last of the moves tried caused a cutoff, and those before it did not."""
    last = len(tried) - 1
    if node.depth <= 0 or not is_quiet(scores[last]):
        return
    killers, key = thread.stack.killers[node.ply], move_key(tried[last])
    if killers[0] != key:
        killers[0], killers[1] = key, killers[0]
    bonus = _bonus(thread, node.depth)
    for index in range(len(tried)):
        if is_quiet(scores[index]):
            key, change = move_key(tried[index]), bonus if index == last else -bonus
            _change_history(thread, node.ply, key, change)
            _change_continuations(thread, node.ply, key, change)


@inline_kernel
def judge_last_move(thread: SearchThread, node: Node, value: int) -> None:
    """A quiet move's history follows what it did to the static evaluation, which is now `value`."""
    if not _wants_feedback(thread, node) or node.forced or thread.stack.testing[node.ply]:
        return
    before = thread.stack.static_evals[node.ply - 1]
    if before != -UNKNOWN:
        gain = min(max(-value - before, -UNIT), UNIT)
        key = earlier_move_key(thread, node.ply, 0)
        _change_history(thread, node.ply - 1, key, BONUS_PER_UNIT * gain // UNIT)


@inline_kernel
def reward_last_move(thread: SearchThread, node: Node) -> None:
    """The node has failed low, so no reply to that move was good."""
    if _wants_feedback(thread, node):
        key, bonus = earlier_move_key(thread, node.ply, 0), _bonus(thread, node.depth) // 2
        _change_history(thread, node.ply - 1, key, bonus)
        _change_continuations(thread, node.ply - 1, key, bonus)


@inline_kernel
def _wants_feedback(thread: SearchThread, node: Node) -> bool:
    wanted = uses(thread, HISTORY_FEEDBACK) and node.depth > 0
    return wanted and thread.stack.after_quiet[node.ply] != 0


@inline_kernel
def _bonus(thread: SearchThread, depth: int) -> int:
    """Each continuation is seldom met, so with them even a shallow cutoff has to count."""
    has_continuations = len(thread.tables.continuation_history) > 0
    return min(200 * depth - 100 if has_continuations else 24 * depth**2, MAX_BONUS)


@inline_kernel
def _change_history(thread: SearchThread, ply: int, key: int, change: int) -> None:
    history = thread.tables.history[unsigned(thread.stack.states[unsigned(ply), MOVER])]
    history[_history_slot(key)] = _with_gravity(history[_history_slot(key)], change)


@inline_kernel
def _change_continuations(thread: SearchThread, ply: int, key: int, change: int) -> None:
    continuations = thread.tables.continuation_history
    for back in range(CONTINUATION_PLIES if len(continuations) else 0):
        slot = _continuation_slot(thread, ply, back, key)
        continuations[slot] = _with_gravity(continuations[slot], change)


@inline_kernel
def _add_histories(
    thread: SearchThread, ply: int, hash_key: int, moves: Words, scores: Words
) -> None:
    """Add what the search has learned to the scores that the game gave.

    A policy knows better than killers do, and the history may only nudge it.
    """
    has_policy = uses(thread, POLICY)
    newer, older = thread.stack.killers[ply, 0], thread.stack.killers[ply, 1]
    history = thread.tables.history[thread.stack.states[ply, MOVER]]
    continuations = thread.tables.continuation_history
    for index in range(len(moves)):
        key, score = move_key(moves[index]), scores[index]
        if key == hash_key:
            scores[index] = HASH_MOVE + (score >= FORCING)
        elif score < FORCING and key in (newer, older) and not has_policy:
            scores[index] = KILLER + (key == newer)
        elif score < FORCING:
            scores[index] = score + (int(history[_history_slot(key)]) >> NUDGE_BITS * has_policy)
            for back in range(CONTINUATION_PLIES if len(continuations) else 0):
                scores[index] += continuations[_continuation_slot(thread, ply, back, key)]


@inline_kernel
def _with_gravity(history: int, change: int) -> int:
    """The old value fades by as much as keeps it within MAX_HISTORY."""
    return history + change - int(history) * abs(change) // MAX_HISTORY


@inline_kernel
def _history_slot(key: int) -> int:
    return unsigned(key >> MOVE_KEY_BITS - HISTORY_BITS)


@inline_kernel
def _continuation_slot(thread: SearchThread, ply: int, back: int, key: int) -> int:
    mixed = key + earlier_move_key(thread, ply, back) * (3 + 2 * back)
    return unsigned(mixed & (1 << MOVE_KEY_BITS) - 1)
