"""Information-set tree search (Cowling, Powley and Whitehouse, 2012), with a tree for each side.

Each simulation plays a determinization of its own, and all share the trees. A side finds its place
in its tree by what it has seen, so it cannot choose by what is hidden from it. The moves on offer
differ from deal to deal, so below the root a node is one move at one place, found by a hash.

A side has two places. The *common* one goes by what has changed in its view since the root, and so
pools all the hands that it may hold. The *private* one goes by its hand too. That is the true
information set, and it counts for more the more often it has been met.
"""

import math

import numpy as np

from plybreed.games.observations import determinize
from plybreed.games.random_play import random_move
from plybreed.games.rules import CHANCE, MOVER
from plybreed.native import (
    MAX_SEED,
    Words,
    copy_words,
    folded_product,
    inline_kernel,
    kernel,
    mix,
    random_below,
    unsigned,
)
from plybreed.search.mcts import tree as trees
from plybreed.search.mcts.memory import EXPLORATION, KEPT_DEALS, MAX_PATH, InformationSets, Search
from plybreed.search.mcts.playouts import list_or_judge, move_key
from plybreed.search.mcts.scale import view_of
from plybreed.search.mcts.selection import FIRST_PLAY_REDUCTION, select, uses_priors
from plybreed.search.mcts.simulation import finish, predict, start_simulation
from plybreed.search.mcts.tree import NO_NODE, from_start, node_worth
from plybreed.search.mcts.turns import conclude, goes_on, step_length

COMMON_VISITS = 4  # the private visits that a move's common mean weighs as much as
JITTER = 0.5  # of exploration. Sides that explore in step would seem to see each other's choices
UNMET = -1  # in place of a key
NEIGHBOUR_BITS = 4  # so many buckets fill a line of the cache


@kernel
def step(search: Search) -> bool:
    """As `turns.step`, which is kept apart so that games that hide nothing compile none of this."""
    for _ in range(step_length(search)):
        if not goes_on(search):
            conclude(search)
            return False
        move_count = descend(search, NO_NODE)
        score = predict(search, move_count)
        _keep_priors(search, search.sets.awaited_priors[0])
        finish(search, move_count, score)
    return True


@kernel
def descend(search: Search, first_move: int) -> int:
    """As `simulation.descend`. The values of a finished game are left in the simulation."""
    tree, simulation, state = search.tree, search.simulation, search.simulation.state
    start_simulation(search)
    root = tree.root[0]
    node = select(search, root) if first_move == NO_NODE else tree.first_children[root] + first_move
    _deal(search, node)
    _enter(search, node)
    move, is_new = tree.moves[node], tree.visits[node] == 0
    while True:
        simulation.depth[0] += state[MOVER] != CHANCE
        simulation.move_keys[simulation.plies[0]] = move_key(move, state[MOVER])
        simulation.plies[0] += 1
        search.rules.play(state, move)
        count = list_or_judge(search)
        if count == 0 or _is_leaf(search, count, is_new):
            return count
        moves, seed = simulation.moves[:count], mix(simulation.seed[0], simulation.plies[0])
        if state[MOVER] == CHANCE or not _find_moves(search, moves):
            move = random_move(search.rules, state, moves, simulation.weights, seed)
        elif search.predictor.has_priors and not _have_priors(search, count):
            search.sets.awaited_priors[0] = count
            return count
        else:
            if search.is_guided and not _have_priors(search, count):
                search.guide.fill_priors(state, moves, simulation.priors)
                _keep_priors(search, count)
            index = _choose(search, count, seed)
            _take(search, index)
            move, is_new = moves[index], is_new or tree.visits[search.sets.common[index]] == 0


@inline_kernel
def _deal(search: Search, first: int) -> None:
    """The nth visits of all the root's moves share a deal and its luck, so they compare closely."""
    sets, simulation, turn = search.sets, search.simulation, search.turn
    number = search.tree.visits[first]
    sample = number % search.samples if search.samples else number
    if turn.simulations[0] == 1:
        sets.kept_samples.fill(UNMET)
    kept = sets.kept_deals[sample % KEPT_DEALS]
    if sets.kept_samples[sample % KEPT_DEALS] != sample:
        copy_words(kept, turn.state)
        determinize(search.observer, kept, mix(~turn.seed[0], sample))
        sets.reopen_round(kept)
        sets.kept_samples[sample % KEPT_DEALS] = sample
    copy_words(sets.deal, kept)
    copy_words(simulation.state, sets.deal)
    simulation.seed[0] = mix(turn.seed[0], number)
    sets.common_keys.fill(UNMET)
    sets.awaited_priors[0] = 0


@inline_kernel
def _is_leaf(search: Search, move_count: int, is_new: bool) -> bool:
    """A brain that values afterstates sees through the mover's eyes, so it waits for its own."""
    simulation, turn, side = search.simulation, search.turn, search.simulation.state[MOVER]
    if simulation.plies[0] >= MAX_PATH // 2 - 1:
        return True
    if side == CHANCE or (search.judges_afterstates and side != turn.state[MOVER]):
        return False
    is_full = search.tree.end[0] + move_count >= len(search.tree.moves)
    is_judged = is_new and not search.predictor.has_priors  # or it gets its priors as it is judged
    return is_judged or is_full or simulation.depth[0] >= turn.depth_limit[0]


@kernel
def _find_moves(search: Search, moves: Words) -> bool:
    """Leave each move's nodes in `common` and `private`, unless there is no room for them."""
    sets, tree, side = search.sets, search.tree, search.simulation.state[MOVER]
    if tree.end[0] + len(moves) >= len(tree.moves):
        return False
    _look(search, side)
    common, private = sets.common_keys[side], sets.private_keys[side]
    for index in range(len(moves)):
        key = _key_of_move(common, moves[index])
        node = _find(search, key)
        sets.common[index] = _add(search, key, moves[index]) if node == NO_NODE else node
        sets.private[index] = NO_NODE
        if private != UNMET:
            sets.private[index] = _find(search, _key_of_move(private, moves[index]))
    return True


@inline_kernel
def _key_of_move(place: int, move: int) -> int:
    """Moves that are close in number get neighbouring buckets, which are fetched together."""
    return mix(place, move >> NEIGHBOUR_BITS) ^ move & (1 << NEIGHBOUR_BITS) - 1


@inline_kernel
def _look(search: Search, side: int) -> None:
    """Move the side's places on by what it now sees. The searcher's hand is always the same."""
    sets, first_view = search.sets, search.sets.first_views[side]
    if sets.common_keys[side] == UNMET:
        copy_words(first_view, sets.deal)
        search.observer.observe(first_view, side)
        if side == search.turn.state[MOVER]:
            first_move = search.simulation.path[1]
            sets.common_keys[side], sets.private_keys[side] = mix(side, first_move), UNMET
        else:
            sets.common_keys[side] = mix(side, 0)
            sets.private_keys[side] = _key_of_changes(search, first_view, sets.blank)
    copy_words(sets.observation, search.simulation.state)
    search.observer.observe(sets.observation, side)
    news = _key_of_changes(search, sets.observation, first_view)
    sets.common_keys[side] = mix(sets.common_keys[side], news)
    if sets.private_keys[side] != UNMET:
        sets.private_keys[side] = mix(sets.private_keys[side] ^ side, news)


@inline_kernel
def _key_of_changes(search: Search, view: Words, before: Words) -> int:
    """By the bits that differ, so a card leaves a set of bits alike whatever else that holds."""
    key = 0
    for word in range(search.position_words):
        salt = search.sets.salts[word]
        key ^= folded_product(view[word] ^ before[word] ^ salt, salt)
    return mix(key, 0)


@kernel
def _choose(search: Search, move_count: int, seed: int) -> int:
    """By UCB or PUCT. A move's exploration counts only the visits on which it was available."""
    sets, tree = search.sets, search.tree
    view, meetings = view_of(tree.scale, search.simulation.state[MOVER]), 0
    total, visits = 0.0, 0
    for index in range(move_count):
        node, own = from_start(sets.common[index]), sets.private[index]
        sets.availability[node] += 1
        meetings += 0 if own < 0 else tree.visits[own]
        if uses_priors(search) and tree.visits[node]:
            total += tree.visits[node] * node_worth(tree, node, view)
            visits += tree.visits[node]
    untried = total / max(visits, 1) - FIRST_PLAY_REDUCTION
    met, last_available, log_available = meetings / COMMON_VISITS, 0.0, 0.0
    log_met = math.log(met + 1) if meetings else 0.0
    best, highest, first = 0, -math.inf, random_below(seed, move_count)
    for offset in range(move_count):
        index = first + offset - move_count * (first + offset >= move_count)
        node, own = from_start(sets.common[unsigned(index)]), sets.private[unsigned(index)]
        if tree.visits[node] == 0 and not uses_priors(search):
            return index
        mean, weight = node_worth(tree, node, view) if tree.visits[node] else untried, COMMON_VISITS
        if own >= 0:
            weight += tree.visits[own]
            mean += (node_worth(tree, own, view) - mean) * tree.visits[own] / weight
        available, tries = np.float64(sets.availability[node]), tree.visits[node]
        if uses_priors(search):
            prior = np.float64(tree.priors[node])
            doubt = max(
                prior * math.sqrt(available) / (1 + tries), prior * math.sqrt(met) / (1 + weight)
            )
        else:
            if available != last_available:  # most moves are on offer equally often
                last_available, log_available = available, math.log(available + 1)
            doubt = math.sqrt(max(log_available / tries, log_met / weight))
        doubt *= 1 + JITTER * (mix(seed, index) / MAX_SEED - 0.5)
        bound = mean + search.constants[EXPLORATION] * doubt
        if bound > highest:
            best, highest = index, bound
    return best


@inline_kernel
def _take(search: Search, index: int) -> None:
    """A side gains at most one private node in a simulation."""
    sets, side = search.sets, search.simulation.state[MOVER]
    move, own = search.simulation.moves[index], sets.private[index]
    sets.common_keys[side] = sets.keys[sets.common[index]]
    if sets.private_keys[side] != UNMET:
        key = _key_of_move(sets.private_keys[side], move)
        sets.private_keys[side] = UNMET if own == NO_NODE else key
        _enter(search, _add(search, key, move) if own == NO_NODE else own)
    _enter(search, sets.common[index])


@inline_kernel
def _enter(search: Search, node: int) -> None:
    simulation = search.simulation
    simulation.path[simulation.length[0]] = node
    simulation.length[0] += 1
    search.tree.movers[node] = simulation.state[MOVER]


@inline_kernel
def _have_priors(search: Search, move_count: int) -> bool:
    known = True
    for node in search.sets.common[:move_count]:
        known &= search.tree.priors[node] >= 0
    return known


@kernel
def _keep_priors(search: Search, move_count: int) -> None:
    """A move keeps the probability that it had in the first deal in which it was judged."""
    sets, tree = search.sets, search.tree
    for index in range(move_count):
        if tree.priors[sets.common[index]] < 0:
            tree.priors[sets.common[index]] = search.simulation.priors[index]


@inline_kernel
def _find(search: Search, key: int) -> int:
    node = _first_in_bucket(search, key)
    while node >= 0 and search.sets.keys[node] != key:
        node = int(search.sets.chains[node])
    return node


@inline_kernel
def _add(search: Search, key: int, move: int) -> int:
    sets, first = search.sets, _first_in_bucket(search, key)
    node = trees.add_node(search.tree, move)
    sets.keys[node], sets.chains[node], sets.availability[node] = key, first, 0
    sets.buckets[_bucket(sets, key)], search.tree.priors[node] = node, -1
    return node


@inline_kernel
def _first_in_bucket(search: Search, key: int) -> int:
    """The buckets are never cleared. One is in use if it names a node that belongs in it."""
    sets, bucket = search.sets, _bucket(search.sets, key)
    node = int(sets.buckets[bucket])
    is_live = search.turn.move_count[0] < node < search.tree.end[0]
    return node if is_live and _bucket(sets, sets.keys[unsigned(node)]) == bucket else NO_NODE


@inline_kernel
def _bucket(sets: InformationSets, key: int) -> int:
    first = random_below(key, len(sets.buckets) >> NEIGHBOUR_BITS) << NEIGHBOUR_BITS
    return unsigned(first | key & (1 << NEIGHBOUR_BITS) - 1)
