"""The transposition table, in two parts that each always replace.

Most nodes are near the leaves. Their part is small enough to stay in the processor's cache, where
a miss would cost as much as the node, and they never push a deep entry out.

Threads share it without locks. A row holds its key mixed with its entry, so one that two writers
have torn matches no position (Hyatt and Mann's lockless hashing).
"""

from plybreed.brains.seats import UNIT
from plybreed.games.rules import position_key
from plybreed.native import WordGrid, inline_kernel, prefetch, unsigned
from plybreed.search.alpha_beta.features import TT_EVAL
from plybreed.search.alpha_beta.thread import ROOT_KEY, Node, SearchThread, uses
from plybreed.search.scores import is_decisive

CHECK, ENTRY = 0, 1
SHALLOW_DEPTH = 3

# An entry is one word. From its lowest bits: the best move's key, the depth, bounds and score.
DEPTH_SHIFT, BOUNDS_SHIFT, SCORE_SHIFT = 16, 24, 32
LOWER_BOUND, UPPER_BOUND = 1, 2  # an exact score has both


@inline_kernel
def enter(thread: SearchThread, ply: int, depth: int) -> None:
    """Give the state at that ply its key before it is searched, and start to fetch its rows."""
    keyed = depth >= 0 or uses(thread, TT_EVAL)
    key = position_key(thread.setup.rules, thread.stack.states[ply]) if keyed else 0
    thread.stack.position_keys[ROOT_KEY + ply] = key
    key, deep, shallow = _key(thread, ply), thread.tables.deep, thread.tables.shallow
    if _is_probed(thread, depth):
        prefetch(shallow[unsigned(key & len(shallow) - 1)])
    if _is_probed_deep(thread, depth):
        prefetch(deep[unsigned(key & len(deep) - 1)])


@inline_kernel
def probe(thread: SearchThread, node: Node) -> int:
    """The node's entry, or 0."""
    if not _is_probed(thread, node.depth):
        return 0
    key = _key(thread, node.ply)
    entry = _find(thread.tables.deep, key) if _is_probed_deep(thread, node.depth) else 0
    return entry or _find(thread.tables.shallow, key)


@inline_kernel
def store(thread: SearchThread, node: Node, old_entry: int, score: int, move_key: int) -> None:
    """Quiescence search never replaces the main search's entry for the same position."""
    if node.depth > 0 or (uses(thread, TT_EVAL) and _depth_in(old_entry) == 0):
        bounds = LOWER_BOUND * (score > node.alpha) | UPPER_BOUND * (score < node.beta)
        entry = _delayed(score, -node.ply) << SCORE_SHIFT | bounds << BOUNDS_SHIFT
        key = _key(thread, node.ply)
        rows = thread.tables.deep if node.depth > SHALLOW_DEPTH else thread.tables.shallow
        slot = unsigned(key & len(rows) - 1)
        entry |= max(node.depth, 0) << DEPTH_SHIFT | move_key
        rows[slot, CHECK], rows[slot, ENTRY] = key ^ entry, entry


@inline_kernel
def cuts(entry: int, ply: int, depth: int, beta: int) -> bool:
    """Whether an entry is deep enough, and says on which side of `beta` the score lies."""
    needed = LOWER_BOUND if score_in(entry, ply) >= beta else UPPER_BOUND
    return _depth_in(entry) >= depth and entry >> BOUNDS_SHIFT & needed != 0


@inline_kernel
def settles(entry: int, node: Node) -> bool:
    """Whether an entry is deep enough, and is exact or a bound outside the node's window."""
    score = score_in(entry, node.ply)
    needed = LOWER_BOUND * (score > node.alpha) | UPPER_BOUND * (score < node.beta)
    return _depth_in(entry) >= node.depth and entry >> BOUNDS_SHIFT & needed == needed


@inline_kernel
def move_in(entry: int) -> int:
    return entry & (1 << DEPTH_SHIFT) - 1


@inline_kernel
def score_in(entry: int, ply: int) -> int:
    return _delayed(entry >> SCORE_SHIFT, ply)


@inline_kernel
def _is_probed(thread: SearchThread, depth: int) -> bool:
    return depth > 0 or uses(thread, TT_EVAL)


@inline_kernel
def _is_probed_deep(thread: SearchThread, depth: int) -> bool:
    return depth > (0 if uses(thread, TT_EVAL) else SHALLOW_DEPTH)


@inline_kernel
def _key(thread: SearchThread, ply: int) -> int:
    return thread.stack.position_keys[ROOT_KEY + ply] ^ thread.stack.salts[unsigned(ply)]


@inline_kernel
def _depth_in(entry: int) -> int:
    return entry >> DEPTH_SHIFT & 255


@inline_kernel
def _delayed(score: int, plies: int) -> int:
    """A mate so many plies further off. Entries count from their position, not from the root."""
    if not is_decisive(score):
        return score
    return score - plies * UNIT if score > 0 else score + plies * UNIT


@inline_kernel
def _find(rows: WordGrid, key: int) -> int:
    slot = unsigned(key & len(rows) - 1)
    entry = rows[slot, ENTRY]
    return entry if rows[slot, CHECK] ^ entry == key else 0
