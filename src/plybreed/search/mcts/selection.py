"""Which child a simulation descends into, and which is played in the end."""

import math
from typing import NamedTuple

import numpy as np

from plybreed.games.rules import CHANCE, ONGOING
from plybreed.native import MAX_SEED, inline_kernel, kernel, mix, random_below, shared, unsigned
from plybreed.search.mcts.memory import EXPLORATION, Search
from plybreed.search.mcts.proofs import favours, surest
from plybreed.search.mcts.scale import view_of, worth
from plybreed.search.mcts.tree import NO_NODE, Tree, children, node_value, node_worth

# For each legal move: the visits at which a move's own mean weighs as much as RAVE's can. Where
# moves are few, each soon has visits enough, and RAVE's bias costs more than it saves.
RAVE_EQUIVALENCE = 6
FIRST_PLAY_REDUCTION = 0.15  # how much worse than its parent an untried move is taken to be
CLOSED = 1e6  # what comes off the bound of a move that needs no more visits
GOLDEN_SECTION = (math.sqrt(5) - 1) / 2
ROOTS_OF_LOGS = np.array([math.sqrt(math.log(max(it, 1))) for it in range(512)])


@inline_kernel
def select(search: Search, node: int) -> int:
    if search.tree.movers[node] == CHANCE:
        return _outcome(search, node)
    if uses_priors(search):
        return _by_puct(search, node)
    return _by_rave(search, node) if search.rave else _by_uct(search, node)


@inline_kernel
def uses_priors(search: Search) -> bool:
    return search.predictor.has_priors or search.is_guided


class Proofs(NamedTuple):
    """What is certain of a position's moves, outside a plain duel."""

    sure: int
    """The best proven one, or NO_NODE."""
    settle: bool
    """Whether it is better than the most visited of those that are not proven."""


@shared
def proofs_at(tree: Tree, node: int) -> Proofs:
    sure, side = surest(tree, node), tree.movers[node]
    if sure == NO_NODE:
        return Proofs(sure, False)
    rival = NO_NODE
    for child in children(tree, node):
        is_open = tree.proofs[child] == ONGOING and tree.proofs[node] == ONGOING
        if is_open and (rival == NO_NODE or tree.visits[child] > tree.visits[rival]):
            rival = child
    if rival == NO_NODE:
        return Proofs(sure, True)
    value, wins = node_value(tree, sure, side), favours(tree, sure, side) > 0
    other = node_value(tree, rival, side) if tree.visits[rival] else value
    return Proofs(sure, value > other or (value == other and wins))


@shared
def support(tree: Tree, node: int, child: int, proofs: Proofs) -> float:
    """How much speaks for a move: its visits, unless a proof overrules them."""
    side, proof, visits = tree.movers[node], tree.proofs[child], tree.visits[child]
    if tree.scale.is_plain and tree.proofs[node] == side:
        return (proof == side) / (1.0 + tree.distances[child])
    if tree.scale.is_plain and tree.proofs[node] == 1 - side:
        return tree.distances[child] + visits / (visits + 1)
    if proofs.settle:
        if proof == ONGOING or node_value(tree, child, side) < node_value(tree, proofs.sure, side):
            return 0.0
        return 1.0 / (1 + abs(tree.distances[child] - tree.distances[proofs.sure]))
    return 0.0 if _is_closed(tree, node, child) else visits + 0.5


@shared
def move_value(tree: Tree, node: int, child: int, row: int) -> float:
    """To break a tie, one with no visit has its position's."""
    known = child if tree.visits[child] else node
    return node_value(tree, known, row) if tree.visits[known] else 0.5 * tree.scale.is_plain


@shared
def move_worth(tree: Tree, node: int, child: int) -> float:
    """To the side that makes it."""
    view = view_of(tree.scale, tree.movers[node])
    return worth(view, move_value(tree, node, child, view.row))


@kernel
def favourite(tree: Tree, node: int) -> int:
    best, highest, proofs = 0, (-1.0, 0.0), proofs_at(tree, node)
    for child in children(tree, node):
        merit = support(tree, node, child, proofs), move_worth(tree, node, child)
        if merit > highest:
            best, highest = child, merit
    return best


@shared
def _is_closed(tree: Tree, node: int, child: int) -> bool:
    """Whether a move needs no more visits. In a plain duel those of a draw still speak for it."""
    if tree.scale.is_plain:
        return tree.proofs[child] == 1 - tree.movers[node]
    return tree.proofs[child] != ONGOING


@inline_kernel
def root_of_log(count: int) -> float:
    if count < len(ROOTS_OF_LOGS):
        return ROOTS_OF_LOGS[unsigned(count)]
    return math.sqrt(math.log(count))


@inline_kernel
def _penalty(search: Search, node: int, child: int) -> float:
    return CLOSED if search.solver and _is_closed(search.tree, node, child) else 0.0


@inline_kernel
def _by_uct(search: Search, node: int) -> int:
    """Kocsis and Szepesvari, 2006. Each move is tried once before any is tried again."""
    tree, view = search.tree, view_of(search.tree.scale, search.tree.movers[node])
    reach = search.constants[EXPLORATION] * root_of_log(tree.visits[node] + 1)
    best, highest = tree.first_children[node], -math.inf
    for child in children(tree, node):
        if tree.visits[child] == 0:
            return _untried(search, node)
        bound = node_worth(tree, child, view) + reach / math.sqrt(tree.visits[child])
        if tree.proofs[child] != ONGOING:
            bound -= _penalty(search, node, child)
        if bound > highest:
            best, highest = child, bound
    return best


@inline_kernel
def _untried(search: Search, node: int) -> int:
    tree, count = search.tree, search.tree.child_counts[node]
    index = random_below(mix(search.simulation.seed[0], ~node), count)
    while tree.visits[tree.first_children[node] + index]:
        index = index + 1 if index + 1 < count else 0
    return tree.first_children[node] + index


@inline_kernel
def _by_rave(search: Search, node: int) -> int:
    """Gelly and Silver, 2011, with the schedule that minimises the squared error."""
    tree, view = search.tree, view_of(search.tree.scale, search.tree.movers[node])
    reach = search.constants[EXPLORATION] * root_of_log(tree.visits[node] + 1)
    best, highest = tree.first_children[node], -math.inf
    equivalence = RAVE_EQUIVALENCE * tree.child_counts[node]
    for child in children(tree, node):
        visits, bound = tree.visits[child], tree.rave_means[child] + reach
        if visits:
            own = with_rave(tree, child, node_worth(tree, child, view), equivalence)
            bound = own + reach / math.sqrt(visits + 1)
        if bound > highest:
            bound -= _penalty(search, node, child)
            if bound > highest:
                best, highest = child, bound
    return best


@inline_kernel
def with_rave(tree: Tree, child: int, own: float, equivalence: int) -> float:
    visits, others = tree.visits[child], tree.rave_visits[child]
    weight = others / (others + visits + others * visits / equivalence)
    weight *= tree.proofs[child] == ONGOING
    return own + weight * (tree.rave_means[child] - own)


@inline_kernel
def _by_puct(search: Search, node: int) -> int:
    """AlphaZero's rule, with first play urgency as Leela Zero has it, or else RAVE's mean."""
    tree, view = search.tree, view_of(search.tree.scale, search.tree.movers[node])
    tried = np.float64(0)
    for child in children(tree, node):
        tried += tree.priors[child] if tree.visits[child] else 0.0
    untried = node_worth(tree, node, view) if tree.visits[node] else 0.5
    untried -= FIRST_PLAY_REDUCTION * math.sqrt(tried)
    reach = search.constants[EXPLORATION] * math.sqrt(max(tree.visits[node], 1))
    best, highest = tree.first_children[node], -math.inf
    equivalence = RAVE_EQUIVALENCE * tree.child_counts[node]
    for child in children(tree, node):
        own = np.float64(tree.rave_means[child]) if search.rave else untried
        if tree.visits[child]:
            own = node_worth(tree, child, view)
            if search.rave:
                own = with_rave(tree, child, own, equivalence)
        bound = own + reach * tree.priors[child] / (1 + tree.visits[child])
        if bound > highest:
            bound -= _penalty(search, node, child)
            if bound > highest:
                best, highest = child, bound
    return best


@inline_kernel
def _outcome(search: Search, node: int) -> int:
    """Each visit steps on by the golden section, so outcomes get their shares with little luck."""
    tree = search.tree
    start = mix(search.turn.seed[0], tree.position_keys[node]) / MAX_SEED
    left = (start + GOLDEN_SECTION * tree.visits[node]) % 1.0
    passed = 0
    for child in children(tree, node):  # to the end, since the processor could not guess the exit
        left -= tree.priors[child]
        passed += left >= 0
    return tree.first_children[node] + (passed if left < 0 else 0)
