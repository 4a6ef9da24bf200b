"""One simulation: descend to a leaf, grow the tree there, judge the leaf, and back that up."""

from plybreed.games.rules import (
    CHANCE,
    DRAW,
    MOVER,
    ONGOING,
    REVERSIBLE,
    judge,
    position_key,
)
from plybreed.native import Words, copy_words, inline_kernel, kernel, mix, unsigned
from plybreed.search.mcts import tree as trees
from plybreed.search.mcts.backup import back_up
from plybreed.search.mcts.leaves import judge_prediction, judge_result
from plybreed.search.mcts.memory import MAX_PATH, PLAYOUT_SHARE, Search
from plybreed.search.mcts.playouts import move_key, play_out
from plybreed.search.mcts.proofs import set_proof
from plybreed.search.mcts.selection import select
from plybreed.search.mcts.tree import NO_NODE, from_start, node_value

INITIAL_RAVE_VISITS = 4  # at the move's mean over the whole search


@kernel
def simulate(search: Search, first_move: int) -> None:
    """Through the root's move of that index, or through any if it is NO_NODE."""
    move_count = descend(search, first_move)
    finish(search, move_count, predict(search, move_count))


@kernel
def descend(search: Search, first_move: int) -> int:
    """Leave the simulation at a leaf. Returns its number of moves, or 0 if its result is known."""
    tree, simulation, rules = search.tree, search.simulation, search.rules
    if trees.room(tree) < tree.reserve:
        trees.prune(tree)
    start_simulation(search)
    copy_words(simulation.state, search.turn.determinization)
    root = tree.root[0]
    node = select(search, root) if first_move == NO_NODE else tree.first_children[root] + first_move
    while True:
        node = from_start(node)
        _step_into(search, node)
        if tree.proofs[node] != ONGOING:
            return 0
        if tree.child_counts[node] == 0:
            count = rules.legal_moves(simulation.state, simulation.moves)
            result = judge(rules, simulation.state, simulation.history, count)
            if result != ONGOING:
                judge_result(search, result)
                set_proof(tree, node, result, simulation.values)
                return 0
            if not _grows(search, node, count):
                return count
        elif rules.repeats:
            judge(rules, simulation.state, simulation.history, 1)  # which extends the history
        node = select(search, node)


@kernel
def needs_prediction(search: Search, move_count: int) -> bool:
    guided = search.predictor.has_priors or search.constants[PLAYOUT_SHARE] < 1
    return guided and move_count > 0 and _can_judge(search)


@inline_kernel
def predict(search: Search, move_count: int) -> int:
    """The brain's score for the leaf, or 0 if none is needed."""
    simulation = search.simulation
    if not needs_prediction(search, move_count):
        return 0
    moves = simulation.moves[:move_count]
    return search.predictor.predict(simulation.state, moves, simulation.priors)


@kernel
def finish(search: Search, move_count: int, score: int) -> None:
    """`score` is the brain's for the leaf's mover, if one was needed."""
    simulation, turn = search.simulation, search.turn
    leaf, side = simulation.path[simulation.length[0] - 1], simulation.state[MOVER]
    turn.deepest[0] = max(turn.deepest[0], simulation.depth[0])
    values, predicted = simulation.values, simulation.predicted
    if move_count == 0:
        for row in range(0 if search.is_ismcts else len(values)):
            values[row] = node_value(search.tree, leaf, row)
        back_up(search)
        return
    share = search.constants[PLAYOUT_SHARE] if _can_judge(search) else 1.0
    if share < 1:
        judge_prediction(search, score)
    grows = search.predictor.has_priors and side != CHANCE and not search.is_ismcts
    if grows and _has_room(search, move_count):
        expand(search, leaf, simulation.moves[:move_count])
    if share == 0 and _is_last_word(search):
        set_proof(search.tree, leaf, DRAW, values)
        turn.assumed[0] = True
    if share > 0:
        copy_words(predicted, values)
        play_out(search, move_count)
        for row in range(len(values) if share < 1 else 0):
            values[row] = predicted[row] + share * (values[row] - predicted[row])
    back_up(search)


@kernel
def expand(search: Search, node: int, moves: Words) -> None:
    """The simulation is at that node, and holds any priors but a guide's."""
    tree, simulation, side = search.tree, search.simulation, search.simulation.state[MOVER]
    if search.is_guided and side != CHANCE:
        search.guide.fill_priors(simulation.state, moves, simulation.priors)
    trees.add_children(tree, node, moves)
    tree.movers[node] = side
    tree.position_keys[node] = reuse_key(search, simulation.state, simulation.history)
    first = from_start(tree.first_children[node])
    for index in range(len(moves)):
        child, key = first + index, move_key(moves[index], side)
        tree.priors[child], tree.move_keys[child] = simulation.priors[index], key
        tree.rave_visits[child] = INITIAL_RAVE_VISITS
        tree.rave_means[child] = search.statistics.means[key]


@inline_kernel
def reuse_key(search: Search, state: Words, history: Words) -> int:
    """A subtree's proofs depend on the counters and on the past, as well as on the position."""
    rules, key = search.rules, position_key(search.rules, state)
    for word in state[rules.identity_words : search.position_words]:
        key = mix(key, word)
    for earlier in history[: state[REVERSIBLE] if rules.repeats else 0]:
        key = mix(key, earlier)
    return key


@inline_kernel
def start_simulation(search: Search) -> None:
    """All but its state."""
    simulation, turn = search.simulation, search.turn
    if search.rules.repeats:
        copy_words(simulation.history, turn.history)
    simulation.number[0] += 1
    turn.simulations[0] += 1
    simulation.seed[0] = mix(turn.seed[0], turn.simulations[0])
    simulation.path[0], simulation.length[0] = search.tree.root[0], 1
    simulation.depth[0] = simulation.plies[0] = 0


@inline_kernel
def _step_into(search: Search, node: int) -> None:
    simulation = search.simulation
    simulation.depth[0] += simulation.state[MOVER] != CHANCE
    search.rules.play(simulation.state, search.tree.moves[node])
    simulation.move_keys[unsigned(simulation.plies[0])] = search.tree.move_keys[node]
    simulation.path[unsigned(simulation.length[0])] = node
    simulation.plies[0] += 1
    simulation.length[0] += 1


@inline_kernel
def _grows(search: Search, node: int, move_count: int) -> bool:
    """Give a leaf its children, if the simulation is to go on through it.

    With a policy, a position gets them as it is judged. Without one it waits for a second visit,
    which most leaves never have. Dice get theirs at once, unless the brain judges afterstates.
    """
    simulation = search.simulation
    if not _has_room(search, move_count):
        return False
    if simulation.state[MOVER] == CHANCE:
        if search.tree.visits[node] == 0 and _can_judge(search):
            return False
        search.rules.chances(simulation.state, simulation.moves, simulation.weights)
        total = simulation.weights[:move_count].sum()
        for index in range(move_count):
            simulation.priors[index] = simulation.weights[index] / total
    elif search.predictor.has_priors or search.tree.visits[node] < search.visits_to_grow:
        return False
    expand(search, node, simulation.moves[:move_count])
    return True


@inline_kernel
def _can_judge(search: Search) -> bool:
    return search.judges_afterstates or search.simulation.state[MOVER] != CHANCE


@inline_kernel
def _is_last_word(search: Search) -> bool:
    """Whether the leaf is at the depth limit. The solver then makes the search one of max-n."""
    solves = search.solver and not (search.tree.scale.is_plain or search.predictor.has_priors)
    return solves and search.simulation.depth[0] >= search.turn.depth_limit[0]


@inline_kernel
def _has_room(search: Search, move_count: int) -> bool:
    simulation = search.simulation
    fits = trees.room(search.tree) >= move_count and simulation.length[0] < MAX_PATH
    within_depth = simulation.depth[0] < search.turn.depth_limit[0]
    return fits and (within_depth or simulation.state[MOVER] == CHANCE)
