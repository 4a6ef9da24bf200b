"""One alpha-beta for every game: a fail-soft principal variation search.

With no device on, `search` returns the minimax value at its depth if that lies inside the window,
and otherwise a bound on the same side of it.
"""

from typing import NamedTuple

from plybreed.brains.brain import UNIT
from plybreed.games.rules import MOVER, REPETITIONS, REVERSIBLE, position_key
from plybreed.native import Words, copy_words, inline_kernel, is_raised, kernel, mix, random_below
from plybreed.search import memory, ordering, selective, table
from plybreed.search.engine import (
    FIRST_MOVE,
    LENGTH,
    MAX_PLY,
    NODE_LIMIT,
    NODES,
    ROOT_KEY,
    ROOT_MOVES,
    SCORE_ALL,
    SEED,
    STOPPED,
    Engine,
)
from plybreed.search.scores import INFINITY, UNKNOWN, WIN, final_score, is_decisive
from plybreed.search.selective import Node, Prospects

ROOT_NOISE = 64  # added to the root's ranks, so that equal moves take turns with the seed


class Child(NamedTuple):
    """The position after a move."""

    sign: int
    """What turns its score into the parent's: 1 if the same side moves again."""
    depth: int
    urgent: bool
    minor: bool


class Probe(NamedTuple):
    """One search of a child, with the window as the parent sees it."""

    depth: int
    low: int
    high: int


@kernel
def search(engine: Engine, ply: int, depth: int, alpha: int, beta: int, urgent: bool) -> int:
    """The score of `states[ply]` for its mover. Once STOPPED is set, the result means nothing."""
    node = Node(ply, depth, alpha, beta, urgent)
    settled = _enter(engine, node)
    if settled != UNKNOWN:
        return settled
    finding = memory.recall(engine, node)
    if selective.trusts_table(engine, node) and table.settles(finding, ply, depth, beta):
        return table.score_in(finding, ply)

    prospects, best, hopeless = memory.prospects_of(engine, node, finding), -INFINITY, False
    estimate = prospects.estimate
    if depth <= 0 and not urgent:  # the mover may stand pat
        if estimate >= beta:
            return estimate
        best, alpha = estimate, max(alpha, estimate)
    elif selective.may_prune(engine, node):
        if selective.is_far_ahead(engine, node, prospects):
            return (estimate + beta) // 2
        if selective.try_passing(engine, node, estimate):
            shallow = selective.depth_after_passing(node, estimate)
            if -search(engine, ply + 1, shallow, -beta, 1 - beta, urgent) >= beta:
                return beta
        hopeless = selective.is_far_behind(engine, node, estimate)

    best_tag, by_quiet_move = table.tag_in(finding), True
    moves, ranks = _list_moves(engine, node, best_tag)
    if len(moves) == 0 and best == -INFINITY:
        return _game_over(engine, ply)
    for place in range(len(moves)):
        ordering.bring_forward(moves, ranks, place)
        move, rank = moves[place], ranks[place]
        may_skip = depth > 0 and not is_decisive(best) and not is_decisive(alpha)
        if may_skip and selective.thins_out(engine, node, place, rank, hopeless):
            break
        if may_skip and selective.gives_too_much(engine, node, move, rank):
            ranks[place] = ordering.SKIPPED
            continue
        child = _make_move(engine, node, move, rank, len(moves))
        if may_skip and child.minor and hopeless:
            ranks[place] = ordering.SKIPPED
            continue
        probe, done = _first_probe(engine, node, child, place, alpha, prospects), False
        while not done:
            low, high = (probe.low, probe.high) if child.sign > 0 else (-probe.high, -probe.low)
            score = child.sign * search(engine, ply + 1, probe.depth, low, high, child.urgent)
            probe, done = _next_probe(node, child, probe, score)
        if engine.status[STOPPED]:
            return 0
        if ply == 0:
            engine.root_scores[place] = score
        best = max(best, score)
        if score > alpha:
            alpha, best_tag, by_quiet_move = score, ordering.tag_of(move), ordering.is_quiet(rank)
            _extend_line(engine, ply, move)
        if score >= beta:
            _note_cutoff(engine, node, moves[: place + 1], ranks)
            break
    if by_quiet_move:
        memory.note_error(engine, node, prospects.value, best)
    memory.remember(engine, node, finding, best, best_tag)
    return best


@inline_kernel
def _enter(engine: Engine, node: Node) -> int:
    """Count the node, and return its score if that needs no search, or else UNKNOWN."""
    state, status = engine.states[node.ply], engine.status
    engine.lines[node.ply, LENGTH] = 0
    if status[NODES] >= status[NODE_LIMIT] or is_raised(engine.cancelled):
        status[STOPPED] = 1
        return 0
    status[NODES] += 1
    keyed = node.depth >= 0 or engine.devices & selective.RECALL != 0
    engine.keys[ROOT_KEY + node.ply] = position_key(engine.rules, state) if keyed else 0
    if node.ply == 0:
        return UNKNOWN
    quickest = WIN - node.ply * UNIT  # nothing is pruned beside a known win, but this bounds it
    if engine.devices & selective.PRUNING and max(node.alpha, -node.beta) >= quickest:
        return quickest if node.alpha > 0 else -quickest
    drawn = engine.rules.is_drawn(state) or _is_repetition(engine, node)
    horizon = -selective.MAX_FORCING_PLIES if engine.devices & selective.QUIESCENCE else 0
    if not drawn and node.depth > horizon and node.ply < MAX_PLY:
        return UNKNOWN
    if engine.rules.legal_moves(state, engine.moves[node.ply]) == 0:
        return _game_over(engine, node.ply)
    return 0 if drawn else engine.evaluator.evaluate(state)


@inline_kernel
def _is_repetition(engine: Engine, node: Node) -> bool:
    """Forcing lines are not checked: they take material, and so cannot repeat for long."""
    if not engine.rules.repeats or node.depth < 0:
        return False
    here, occurrences = ROOT_KEY + node.ply, 1
    eager = engine.devices & selective.REPETITION != 0
    for earlier in range(here - engine.states[node.ply, REVERSIBLE], here - 1):
        if engine.keys[earlier] == engine.keys[here]:
            occurrences += 2 if eager and earlier > ROOT_KEY else 1
    return occurrences >= REPETITIONS


@inline_kernel
def _game_over(engine: Engine, ply: int) -> int:
    state = engine.states[ply]
    return final_score(engine.rules.result(state), state[MOVER], ply)


@inline_kernel
def _list_moves(engine: Engine, node: Node, first_tag: int) -> tuple[Words, Words]:
    state, moves, ranks = engine.states[node.ply], engine.moves[node.ply], engine.ranks[node.ply]
    if node.ply == 0 and engine.status[ROOT_MOVES]:
        count = engine.status[ROOT_MOVES]
        copy_words(moves, engine.root_moves[:count])
        ranks.fill(0)
    else:
        count = engine.tactics.candidates(state, moves, ranks, node.depth <= 0 and not node.urgent)
    moves, ranks = moves[:count], ranks[:count]
    if not engine.orders_moves:  # with no order, no move is late enough to reduce or skip
        for index in range(count):
            ranks[index] = ordering.KILLER
    if node.ply == 0:
        first_tag = ordering.tag_of(engine.best_line[FIRST_MOVE])
        for index in range(count):
            ranks[index] += random_below(mix(engine.status[SEED], moves[index]), ROOT_NOISE)
    if engine.orders_moves and node.depth > 0 and count > 1:
        ordering.add_experience(engine.ordering, node.ply, state[MOVER], first_tag, moves, ranks)
    return moves, ranks


@inline_kernel
def _make_move(engine: Engine, node: Node, move: int, rank: int, choices: int) -> Child:
    """Set up the next ply."""
    state, after = engine.states[node.ply], engine.states[node.ply + 1]
    ordering.note_tag(engine.ordering, node.ply, ordering.tag_of(move))
    copy_words(after, state)
    engine.rules.play(after, move)
    urgent = selective.is_urgent(engine, after)
    sign = 1 if after[MOVER] == state[MOVER] else -1
    depth = selective.depth_after_move(engine, node, urgent, choices)
    return Child(sign, depth, urgent, selective.is_minor(node, rank, urgent))


@inline_kernel
def _first_probe(
    engine: Engine, node: Node, child: Child, place: int, alpha: int, prospects: Prospects
) -> Probe:
    """The first move gets the whole window. A later one is only asked whether it beats alpha."""
    if node.ply == 0 and engine.status[SCORE_ALL]:
        return Probe(child.depth, -INFINITY, INFINITY)
    depth = child.depth
    if child.minor and not is_decisive(alpha):
        depth -= selective.reduction(engine, node, place, prospects.improving)
    return Probe(depth, alpha, node.beta if place == 0 or node.depth <= 0 else alpha + 1)


@inline_kernel
def _next_probe(node: Node, child: Child, last: Probe, score: int) -> tuple[Probe, bool]:
    """A move that beats alpha is asked again, at full depth and then for its score. Else done."""
    if score > last.low and last.depth < child.depth:
        return Probe(child.depth, last.low, last.high), False
    if last.low < score < node.beta and last.high < node.beta:
        return Probe(last.depth, last.low, node.beta), False
    return last, True


@inline_kernel
def _extend_line(engine: Engine, ply: int, move: int) -> None:
    line, rest = engine.lines[ply], engine.lines[ply + 1]
    line[LENGTH], line[FIRST_MOVE] = rest[LENGTH] + 1, move
    copy_words(line[FIRST_MOVE + 1 :], rest[FIRST_MOVE : FIRST_MOVE + rest[LENGTH]])


@inline_kernel
def _note_cutoff(engine: Engine, node: Node, tried: Words, ranks: Words) -> None:
    if node.depth > 0:
        side = engine.states[node.ply, MOVER]
        ordering.learn_from_cutoff(engine.ordering, node.ply, side, node.depth, tried, ranks)
