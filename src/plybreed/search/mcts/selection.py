"""Which child a simulation descends into."""

import math

from plybreed.games.rules import CHANCE, ONGOING
from plybreed.native import MAX_SEED, inline_kernel, mix, random_below, shared
from plybreed.search.mcts.memory import EXPLORATION, Search
from plybreed.search.mcts.tree import children, for_side, node_value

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
def is_refuted(search: Search, node: int, child: int) -> bool:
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
        if bound > highest and not is_refuted(search, node, child):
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
        if bound > highest and not is_refuted(search, node, child):
            best, highest = child, bound
    return best


@inline_kernel
def _by_puct(search: Search, node: int) -> int:
    """AlphaZero's rule, with first play urgency as Leela Zero has it."""
    tree, side, tried = search.tree, search.tree.movers[node], 0.0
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
        if bound > highest and not is_refuted(search, node, child):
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
