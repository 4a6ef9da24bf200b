"""Which child a simulation descends into, and which is played in the end."""

import math

import numpy as np

from plybreed.games.rules import CHANCE, ONGOING
from plybreed.native import MAX_SEED, inline_kernel, kernel, mix, random_below, shared
from plybreed.search.mcts.memory import EXPLORATION, Search
from plybreed.search.mcts.tree import Tree, children, for_side, node_value

# For each legal move: the visits at which a move's own mean weighs as much as RAVE's can. Where
# moves are few, each soon has visits enough, and RAVE's bias costs more than it saves.
RAVE_EQUIVALENCE = 6
FIRST_PLAY_REDUCTION = 0.15  # how much worse than its parent an untried move is taken to be
GOLDEN_SECTION = (math.sqrt(5) - 1) / 2


@inline_kernel
def select(search: Search, node: int) -> int:
    if search.tree.movers[node] == CHANCE:
        return _outcome(search, node)
    if search.predictor.has_priors:
        return _by_puct(search, node)
    return _by_rave(search, node) if search.rave else _by_uct(search, node)


@shared
def support(tree: Tree, node: int, child: int) -> float:
    """How much speaks for a move: its visits, unless a proof overrules them."""
    side, proof, visits = tree.movers[node], tree.proofs[child], tree.visits[child]
    if tree.proofs[node] == side:
        return (proof == side) / (1.0 + tree.distances[child])
    if tree.proofs[node] == 1 - side:
        return tree.distances[child] + visits / (visits + 1)
    return 0.0 if proof == 1 - side else visits + 0.5


@shared
def move_value(tree: Tree, node: int, child: int) -> float:
    """For the side that makes it. To break a tie, one with no visit has its position's."""
    known = child if tree.visits[child] else node
    return for_side(node_value(tree, known), tree.movers[node]) if tree.visits[known] else 0.5


@kernel
def favourite(tree: Tree, node: int) -> int:
    best, highest = 0, (-1.0, 0.0)
    for child in children(tree, node):
        merit = support(tree, node, child), move_value(tree, node, child)
        if merit > highest:
            best, highest = child, merit
    return best


@inline_kernel
def _is_refuted(search: Search, node: int, child: int) -> bool:
    return search.solver and search.tree.proofs[child] == 1 - search.tree.movers[node]


@inline_kernel
def _by_uct(search: Search, node: int) -> int:
    """Kocsis and Szepesvari, 2006. Each move is tried once before any is tried again."""
    tree, side = search.tree, search.tree.movers[node]
    reach = search.constants[EXPLORATION] * math.sqrt(math.log(tree.visits[node] + 1))
    best, highest = tree.first_children[node], -1.0
    for child in children(tree, node):
        if tree.visits[child] == 0:
            return _untried(search, node)
        bound = for_side(node_value(tree, child), side) + reach / math.sqrt(tree.visits[child])
        if bound > highest and not _is_refuted(search, node, child):
            best, highest = child, bound
    return best


@inline_kernel
def _untried(search: Search, node: int) -> int:
    tree, count = search.tree, search.tree.child_counts[node]
    index = random_below(mix(search.simulation.seed[0], ~node), count)
    while tree.visits[tree.first_children[node] + index]:
        index = (index + 1) % count
    return tree.first_children[node] + index


@inline_kernel
def _by_rave(search: Search, node: int) -> int:
    """Gelly and Silver, 2011, with the schedule that minimises the squared error."""
    tree, side = search.tree, search.tree.movers[node]
    reach = search.constants[EXPLORATION] * math.sqrt(math.log(tree.visits[node] + 1))
    best, highest = tree.first_children[node], -1.0
    equivalence = RAVE_EQUIVALENCE * tree.child_counts[node]
    for child in children(tree, node):
        visits, bound = tree.visits[child], tree.rave_means[child] + reach
        if visits:
            own, others = for_side(node_value(tree, child), side), tree.rave_visits[child]
            weight = others / (others + visits + others * visits / equivalence)
            weight *= tree.proofs[child] == ONGOING
            bound = own + weight * (tree.rave_means[child] - own) + reach / math.sqrt(visits + 1)
        if bound > highest and not _is_refuted(search, node, child):
            best, highest = child, bound
    return best


@inline_kernel
def _by_puct(search: Search, node: int) -> int:
    """AlphaZero's rule, with first play urgency as Leela Zero has it."""
    tree, side, tried = search.tree, search.tree.movers[node], np.float64(0)
    for child in children(tree, node):
        tried += tree.priors[child] if tree.visits[child] else 0.0
    untried = for_side(node_value(tree, node), side) - FIRST_PLAY_REDUCTION * math.sqrt(tried)
    reach = search.constants[EXPLORATION] * math.sqrt(tree.visits[node])
    best, highest = tree.first_children[node], -1.0
    for child in children(tree, node):
        bound = untried + reach * tree.priors[child]
        if tree.visits[child]:
            own = for_side(node_value(tree, child), side)
            bound = own + reach * tree.priors[child] / (1 + tree.visits[child])
        if bound > highest and not _is_refuted(search, node, child):
            best, highest = child, bound
    return best


@inline_kernel
def _outcome(search: Search, node: int) -> int:
    """Each visit steps on by the golden section, so outcomes get their shares with little luck."""
    tree = search.tree
    start = mix(search.turn.seed[0], tree.position_keys[node]) / MAX_SEED
    left = (start + GOLDEN_SECTION * tree.visits[node]) % 1.0
    for child in children(tree, node):
        left -= tree.priors[child]
        if left < 0:
            return child
    return tree.first_children[node]
