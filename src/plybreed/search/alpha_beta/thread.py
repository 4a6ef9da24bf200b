"""All that a search reads and writes: its setup, one thread's stack and root, and the tables."""

from typing import Any, NamedTuple

import numpy as np

from plybreed.brains.brain import ValueBrain
from plybreed.brains.seats import UNIT, Evaluator
from plybreed.games import tactics
from plybreed.games.game import Game
from plybreed.games.rules import HISTORY_LENGTH, MOVER, Rules
from plybreed.native import Grid, Nothing, Shorts, WordGrid, Words, bind, inline_kernel, kernel
from plybreed.search.alpha_beta import features, return_scores
from plybreed.search.alpha_beta.linear_scores import linear_evaluator
from plybreed.search.interface import Report, Task, new_report, new_task
from plybreed.search.limits import MAX_DEPTH, MAX_NODES, Limits
from plybreed.search.oversights import with_oversights
from plybreed.search.scores import final_score
from plybreed.search.stopwatch import Stopwatch, new_stopwatch
from plybreed.support.cancellation import Cancellation

MAX_PLY = 2 * MAX_DEPTH  # extensions and quiescence go beyond the depth, but never beyond this
ROOT_KEY = HISTORY_LENGTH  # where the root is in `position_keys`, after the game's past
CONTINUATION_PLIES = 2  # and where it is in `move_keys`
NO_MOVE = -1  # the key of a null move, and of the moves before the root

MOVE_KEY_BITS, HISTORY_BITS, CORRECTION_BITS = 16, 13, 13
ENTRY_BYTES, MIN_ENTRIES, SHALLOW_ENTRIES = 16, 1 << 10, 1 << 15
NODES_PER_SECOND = 4_000_000  # a generous guess, which only sizes the transposition table


class Setup(NamedTuple):
    """The same for every thread and every search."""

    rules: Rules
    has_chance: bool
    """Then every score is one of `linear_scores`, unless it has returns."""
    has_returns: bool
    """Whether the game is not a plain duel. Then every score is one of `return_scores`."""
    judges_afterstates: bool
    """Whether a leaf may be one. A side's steps in a row then count as one ply, to reach it."""
    tells_end: bool
    """As the fact."""
    features: int
    candidate_flags: int
    orders_moves: bool
    futility_margin: int
    reverse_futility_margin: int
    improving_margin: int
    aspiration_margin: int
    probcut_margin: int
    odds_margin: int
    structure: Words
    """The words of a state that index the correction history."""


class Stack(NamedTuple):
    """Each is by ply, along the line being searched."""

    states: WordGrid
    position_keys: Words
    salts: Words
    """Mixed into the table's keys, where a score holds only at its own ply of one search."""
    static_evals: Words
    moves: WordGrid
    ordering_scores: WordGrid
    """At a chance node, the outcomes' weights."""
    chain_outcomes: Words
    """How many more may be searched from a chance node that follows another."""
    turn_moves: Words
    """How many more ways to end its turn may be searched from a step that follows another."""
    move_keys: Words
    testing: Words
    """Whether the node is being searched without its hash move, for a singular extension."""
    cut_nodes: Words
    """Whether it is expected to fail high, if its window is null."""
    after_quiet: Words
    """Whether a quiet move led to it."""
    killers: WordGrid
    pvs: WordGrid
    """The principal variation from there."""
    pv_lengths: Words


class Root(NamedTuple):
    """What a thread was asked, and what it has found. Those before `pv` are single words."""

    seed: Words
    """Orders the root's moves, and so settles ties."""
    node_limit: Words
    sure_nodes: Words
    """So many are searched even if the stopwatch says to stop."""
    next_look: Words
    """The count of nodes at which the limit and the stopwatch are next looked at."""
    score_all: Words
    """Whether each of the root's moves needs its exact score."""
    move_count: Words
    """How many of `moves` to choose among, or 0 to leave that to the game."""
    nodes: Words
    stopped: Words
    unfinished: Words
    """The index of the move that was being searched when it stopped."""
    depth: Words
    """Of the last iteration to finish, as are the score and the principal variation."""
    score: Words
    pv_length: Words
    pv: Words
    moves: Words
    scores: Words
    """In the order of the stack's `moves[0]`, for the iteration under way."""
    scored_moves: Words
    exact_scores: Words
    """With `score_all`: those moves and scores, as the last iteration to finish left them."""
    best_moves: Words
    best_scores: Words
    """These two are by iteration."""


class SharedTables(NamedTuple):
    """What searches have learned during this game. Threads share the first two."""

    deep: WordGrid
    shallow: WordGrid
    """The transposition table's two parts. A row is a check word and an entry."""
    history: Grid
    """By side and move key."""
    continuation_history: Shorts
    """By a hash of two moves' keys."""
    correction_history: Grid
    """By side, and a hash of one word of the structure."""


class SearchThread(NamedTuple):
    setup: Setup
    tables: SharedTables
    stack: Stack
    root: Root
    tactics: tactics.Tactics
    evaluator: Evaluator
    """These two are a thread's own because they update their memory incrementally."""
    scale: return_scores.ReturnScale
    ending: return_scores.Ending
    task: Task
    found: Report


class Node(NamedTuple):
    """A position being searched, as it was entered."""

    ply: int
    depth: int
    """Plies left. Quiescence search is from 0 down."""
    alpha: int
    beta: int
    forced: bool
    """In check, or the like: the mover may not stand pat."""


@inline_kernel
def side_of(mover: int) -> int:
    """The side that a state is scored for: its mover, or the first for CHANCE, which is even."""
    return mover & 1


@inline_kernel
def uses(thread: SearchThread, any_of: int) -> bool:
    return thread.setup.features & any_of != 0


@inline_kernel
def is_null_window(node: Node) -> bool:
    """Whether the search only asks on which side of `beta` the score lies. The root never does."""
    return node.beta - node.alpha == 1 and node.ply > 0


@inline_kernel
def is_cut_node(thread: SearchThread, node: Node) -> bool:
    return is_null_window(node) and thread.stack.cut_nodes[node.ply] != 0


def new_thread(
    game: Game,
    evaluator: Evaluator,
    limits: Limits,
    stopwatch: Stopwatch,
    learned_order: tactics.Tactics | None = None,
    in_log_odds: bool = False,
) -> SearchThread:
    unfounded = features.BY_POLICY * (learned_order is None) | features.BY_ODDS * (not in_log_odds)
    setup = _new_setup(game, limits, unfounded, len(evaluator.returns) > 0)
    by_move, by_iteration = _zeros(4, game.max_moves), _zeros(2, MAX_PLY)
    root = Root._make([*_zeros(12, 1), _zeros(MAX_PLY), *by_move, *by_iteration])
    # Facing a threat, a game's candidates leave moves out, which plain minimax must not.
    is_plain = not setup.features & ~features.PLAIN
    exhaustive = is_plain and game.facts.has_threats
    own = tactics.plain_tactics(game.rules) if exhaustive else learned_order or game.new_tactics()
    if limits.oversight:
        own = with_oversights(own, limits.oversight, root.seed)
    tables = _new_tables(setup, limits)
    scale, stack = return_scores.new_scale(game), _new_stack(game)
    if setup.has_returns:
        evaluator, ending = return_scores.scoring(game, evaluator, scale)
    else:
        evaluator = linear_evaluator(evaluator) if game.has_chance else evaluator
        ending = bind(_won_or_lost, Nothing())
    task, found = new_task(limits, stopwatch), new_report()
    return SearchThread(setup, tables, stack, root, own, evaluator, scale, ending, task, found)


def thread_under(thread: SearchThread, limits: Limits) -> SearchThread:
    """As it would be under lesser limits, but in the same memory. It has no oversights yet."""
    entries = _table_entries(thread.setup, limits)
    deep, shallow = thread.tables.deep[:entries], thread.tables.shallow[:entries]
    thread = thread._replace(tables=thread.tables._replace(deep=deep, shallow=shallow))
    if not limits.oversight:
        return thread
    own = with_oversights(thread.tactics, limits.oversight, thread.root.seed)
    return thread._replace(tactics=own)


def thread_for(
    game: Game, brain: ValueBrain, limits: Limits, cancellation: Cancellation
) -> SearchThread:
    evaluator, order = brain.evaluator_and_order(game)
    stopwatch = new_stopwatch(cancellation)
    return new_thread(game, evaluator, limits, stopwatch, order, brain.in_log_odds)


@kernel
def _won_or_lost(_: Nothing, state: Words, result: int, ply: int) -> int:
    return final_score(result, side_of(state[MOVER]), ply)


def _new_setup(game: Game, limits: Limits, unfounded: int, own_returns: bool) -> Setup:
    """`unfounded` are the features that would need more of the brain than it has."""
    chosen = features.choose_features(game.facts, limits.without) & ~unfounded
    if game.has_chance:
        chosen &= features.PLAIN
    if not game.is_plain_duel:
        chosen &= features.TT_CUTOFFS | features.STAR1
    if chosen & features.POLICY:  # its search is so narrow that a null move saves nothing
        chosen &= ~features.NULL_MOVE
    flags = tactics.NEAR_STONES if chosen & features.NEAR_STONES else 0
    flags |= tactics.THREAT_REPLIES if chosen & features.THREAT_REPLIES else 0
    words = np.array(game.facts.structure if chosen & features.CORRECTION_HISTORY else (), np.int64)
    margins = (round(UNIT * margin) for margin in limits.margins)
    has_returns = not game.is_plain_duel
    kind = game.has_chance, has_returns, has_returns and own_returns and game.has_chance
    how = game.facts.tells_end, chosen, flags, limits.ordering
    return Setup._make((game.rules, *kind, *how, *margins, words))


def _new_stack(game: Game) -> Stack:
    plies = MAX_PLY + 1
    return Stack(
        states=_zeros(plies, game.state_size),
        position_keys=_zeros(ROOT_KEY + plies),
        salts=_zeros(plies),
        static_evals=_zeros(plies),
        moves=_zeros(plies, game.max_moves),
        ordering_scores=_zeros(plies, game.max_moves),
        chain_outcomes=_zeros(plies),
        turn_moves=_zeros(plies),
        move_keys=np.full(CONTINUATION_PLIES + plies, NO_MOVE, np.int64),
        testing=_zeros(plies),
        cut_nodes=_zeros(plies),
        after_quiet=_zeros(plies),
        killers=_zeros(plies, 2),
        pvs=_zeros(plies, MAX_PLY),
        pv_lengths=_zeros(plies),
    )


def _table_entries(setup: Setup, limits: Limits) -> int:
    growth = 16 if setup.has_chance else 4
    seconds = limits.seconds or (limits.clock and limits.clock.base / 10 + limits.clock.increment)
    by_time = round(seconds * limits.threads * NODES_PER_SECOND) if seconds else MAX_NODES
    useful = max(min(growth ** (limits.depth + 1), limits.nodes, by_time), MIN_ENTRIES)
    return 1 << min(useful, (limits.hash_megabytes << 20) // ENTRY_BYTES).bit_length() - 1


def _new_tables(setup: Setup, limits: Limits) -> SharedTables:
    """None is larger than the features and limits could use, because each game clears them."""
    chosen, entries = setup.features, _table_entries(setup, limits)
    continuations = bool(chosen & features.CONTINUATION_HISTORY) << MOVE_KEY_BITS
    corrections = bool(chosen & features.CORRECTION_HISTORY) << CORRECTION_BITS
    return SharedTables(
        deep=_zeros(entries, 2),
        shallow=_zeros(min(entries, SHALLOW_ENTRIES), 2),
        history=np.zeros((2, 1 << HISTORY_BITS), np.int32),
        continuation_history=np.zeros(continuations, np.int16),
        correction_history=np.zeros((2, corrections), np.int32),
    )


def _zeros(*shape: int) -> Any:
    return np.zeros(shape, np.int64)
