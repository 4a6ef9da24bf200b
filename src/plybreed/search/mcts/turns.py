"""A turn: one tree, which is kept for the next, or with hidden information one for each sample."""

import math

from plybreed.brains.brain import UNIT
from plybreed.games.observations import determinize
from plybreed.games.rules import MOVER, ONGOING
from plybreed.native import (
    Ints,
    Words,
    copy_words,
    inline_kernel,
    is_raised,
    kernel,
    mix,
    shared,
)
from plybreed.search.mcts import tree as trees
from plybreed.search.mcts.memory import Search
from plybreed.search.mcts.playouts import age_moves, forget_moves
from plybreed.search.mcts.selection import is_refuted
from plybreed.search.mcts.simulation import chance_of, expand, reuse_key, simulate
from plybreed.search.mcts.tree import NO_NODE, children, for_side, node_value
from plybreed.search.scores import final_score

SUREST = 0.9999  # a chance that is not proven, since its log odds must be finite


@kernel
def begin(search: Search, parameters: Ints) -> None:
    search.predictor.begin(parameters)
    forget_moves(search.statistics)
    trees.clear(search.tree)


@kernel
def choose(search: Search, state: Words, history: Words, moves: Words, seed: int) -> int:
    """A seat's `choose`. A forced move takes no search."""
    if len(moves) == 1:
        return 0
    start_turn(search, state, history, moves, seed)
    advance(search, search.turn.simulation_limit[0])
    return conclude(search)


@kernel
def start_turn(search: Search, state: Words, history: Words, moves: Words, seed: int) -> None:
    turn = search.turn
    copy_words(turn.state, state)
    copy_words(turn.history, history)
    copy_words(turn.moves, moves)
    turn.move_count[0], turn.seed[0] = len(moves), seed
    turn.simulations[0] = turn.deepest[0] = 0
    _clear_tally(search)
    if search.rave or search.mast:
        age_moves(search.statistics)
    search.predictor.focus(state)
    _plant(search)


@kernel
def advance(search: Search, simulations: int) -> bool:
    """Run up to so many more, and return whether the turn has any left."""
    for _ in range(simulations):
        if not goes_on(search):
            return False
        simulate(search, NO_NODE)
    return True


@kernel
def goes_on(search: Search) -> bool:
    """Whether to simulate again. If so, there is a tree to do it in."""
    turn, tree = search.turn, search.tree
    stopped = turn.simulations[0] > 0 and is_raised(search.cancelled)
    if stopped or turn.simulations[0] >= turn.simulation_limit[0]:
        return False
    if tree.proofs[tree.root[0]] == ONGOING and turn.simulations[0] < turn.tree_end[0]:
        return True
    if turn.tree_end[0] >= turn.simulation_limit[0]:
        return False
    turn.simulations[0] = turn.tree_end[0]  # a proof is worth all that its tree was due
    _tally(search)
    _plant(search)
    return True


@kernel
def conclude(search: Search) -> int:
    """The index of the best move. It sets the turn's score, and the search may go on."""
    turn, tree, best = search.turn, search.tree, 0
    if not search.hides_information:
        _clear_tally(search)
    _tally(search)
    for index in range(1, turn.move_count[0]):
        if (turn.votes[index], turn.chances[index]) > (turn.votes[best], turn.chances[best]):
            best = index
    turn.score[0] = log_odds(turn.chances[best] / turn.trees[0])
    child = tree.first_children[tree.root[0]] + best
    if not search.hides_information and tree.proofs[child] != ONGOING:
        plies = tree.distances[child] + 1
        turn.score[0] = final_score(tree.proofs[child], turn.state[MOVER], plies)
    return best


@shared
def log_odds(chance: float) -> int:
    chance = min(max(chance, 1 - SUREST), SUREST)
    return round(UNIT * math.log(chance / (1 - chance)))


@kernel
def _plant(search: Search) -> None:
    """Give the tree a root with children, which with luck the last turn's tree already holds."""
    turn, tree, simulation = search.turn, search.tree, search.simulation
    state, moves = turn.determinization, turn.moves[: turn.move_count[0]]
    copy_words(state, turn.state)
    in_doubt = search.hides_information and determinize(
        search.observer, state, mix(~turn.seed[0], turn.trees[0])
    )
    share = turn.tree_limit[0] if in_doubt else turn.simulation_limit[0]
    turn.tree_end[0] = turn.simulations[0] + share
    if not search.hides_information:
        known = trees.find(tree, reuse_key(search.rules, state, turn.history))
        if known != NO_NODE and _has_moves(search, known, moves):
            trees.keep_subtree(tree, known, 0)
            return
    trees.clear(tree)
    copy_words(simulation.state, state)
    copy_words(simulation.history, turn.history)
    if search.predictor.has_priors:
        score = search.predictor.predict(state, moves, simulation.priors)
        tree.visits[0], tree.totals[0] = 1, for_side(chance_of(score), state[MOVER])
    expand(search, 0, moves)


@inline_kernel
def _has_moves(search: Search, node: int, moves: Words) -> bool:
    """A GUI may ask for a choice among only some."""
    tree, same = search.tree, search.tree.child_counts[node] == len(moves)
    for index in range(len(moves) if same else 0):
        same &= tree.moves[tree.first_children[node] + index] == moves[index]
    return same


@inline_kernel
def _clear_tally(search: Search) -> None:
    turn = search.turn
    turn.trees[0] = 0
    turn.visits.fill(0)
    turn.votes.fill(0)
    turn.chances.fill(0)


@kernel
def _tally(search: Search) -> None:
    """Add the tree's findings to the turn's. It has one vote, which it shares among the moves."""
    turn, tree, root, total = search.turn, search.tree, search.tree.root[0], 0.0
    for child in children(tree, root):
        total += support(search, root, child)
    for index in range(turn.move_count[0]):
        child = tree.first_children[root] + index
        known = child if tree.visits[child] else root
        value = node_value(tree, known) if tree.visits[known] else 0.5
        turn.visits[index] += tree.visits[child]
        turn.votes[index] += support(search, root, child) / total if total else 0.0
        turn.chances[index] += for_side(value, tree.movers[root])
    turn.trees[0] += 1


@shared
def support(search: Search, node: int, child: int) -> float:
    """How much speaks for a move: its visits, unless a proof overrules them."""
    tree = search.tree
    if search.solver and tree.proofs[node] == tree.movers[node]:
        return (tree.proofs[child] == tree.proofs[node]) / (1.0 + tree.distances[child])
    if tree.proofs[node] != tree.proofs[child] and is_refuted(search, node, child):
        return 0.0
    return tree.visits[child] + 0.5
