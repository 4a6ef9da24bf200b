"""A turn: one tree, which is kept for the next if nothing is hidden, or under PIMC one a sample."""

import math
from collections.abc import Callable

from plybreed.brains.chances import calibrated, score_of
from plybreed.brains.estimates import in_units, worth_to
from plybreed.games.observations import determinize
from plybreed.games.rules import MOVER, ONGOING
from plybreed.native import Ints, Words, bind_all, copy_words, inline_kernel, kernel, mix, shared
from plybreed.search.interface import CompiledSearch
from plybreed.search.levels import TREE_LEVELS
from plybreed.search.limits import MAX_DEPTH, MAX_NODES
from plybreed.search.mcts import distances
from plybreed.search.mcts import tree as trees
from plybreed.search.mcts.leaves import judge_prediction
from plybreed.search.mcts.memory import MAX_PATH, OPTIMISM, SHARPNESS, Search
from plybreed.search.mcts.playouts import age_moves, forget_moves
from plybreed.search.mcts.scale import forget_range, return_of, view_of, widen_range, worth
from plybreed.search.mcts.selection import move_value, proofs_at, support
from plybreed.search.mcts.simulation import expand, reuse_key, simulate
from plybreed.search.mcts.tree import NO_NODE, children, node_value, slot
from plybreed.search.scores import final_score, is_decisive
from plybreed.search.stopwatch import HARD, SOFT, allow, must_stop

SUREST = 0.9999  # of the chances that a score can show
USUAL_SIMULATIONS = TREE_LEVELS[-1].nodes  # where a depth is the only limit
SIMULATIONS_PER_SAMPLE = 400  # where a time is the only limit
SHARE_OF_CLOCK = 1.6  # times the soft budget, which allows for an iteration that runs on
LONGEST_STEP = 1024  # simulations


def compiled(search: Search, stepping: Callable[[], bool]) -> CompiledSearch:
    beginning, starting, reporting = bind_all(search, begin, start, report)
    return CompiledSearch(beginning, starting, stepping, reporting, search.task, search.found)


@kernel
def begin(search: Search, parameters: Ints) -> None:
    search.predictor.begin(parameters)
    forget_moves(search.statistics)
    trees.clear(search.tree)
    search.turn.promised_plies[0] = 0


@kernel
def start(search: Search, state: Words, history: Words, moves: Words, seed: int) -> None:
    turn, stopwatch = search.turn, search.task.stopwatch
    copy_words(turn.state, state)
    copy_words(turn.history, history)
    copy_words(turn.moves, moves)
    turn.move_count[0], turn.seed[0], turn.reported[0] = len(moves), seed, NO_NODE
    turn.simulations[0] = turn.deepest[0] = turn.exact_plies[0] = 0
    _plan(search)
    _clear_tally(search)
    forget_range(search.tree.scale)
    if search.hides_information:
        forget_moves(search.statistics)  # which may have come of another side's cards
    elif search.rave or search.mast:
        age_moves(search.statistics)
    search.predictor.focus(state)
    _plant(search)
    turn.cut_short[0] = turn.assumed[0] = False
    distances.follow_up(search)
    seconds = min(SHARE_OF_CLOCK * stopwatch.budget[SOFT], stopwatch.budget[HARD])
    allow(stopwatch, seconds, seconds)


@kernel
def step(search: Search) -> bool:
    for _ in range(step_length(search)):
        if not goes_on(search):
            conclude(search)
            return False
        simulate(search, NO_NODE)
    return True


@inline_kernel
def step_length(search: Search) -> int:
    """A quarter as many simulations again."""
    return min(search.turn.simulations[0] // 4 + 1, LONGEST_STEP)


@shared
def is_pimc(search: Search) -> bool:
    return search.hides_information and not search.is_ismcts


@kernel
def goes_on(search: Search) -> bool:
    """Whether to simulate again. If so, there is a tree to do it in."""
    turn, tree = search.turn, search.tree
    stopped = turn.simulations[0] > 0 and must_stop(search.task.stopwatch)
    if stopped or turn.simulations[0] >= turn.simulation_limit[0]:
        return False
    if tree.proofs[tree.root[0]] == ONGOING and turn.simulations[0] < turn.tree_end[0]:
        return True
    if turn.tree_end[0] >= turn.simulation_limit[0]:
        return False
    turn.simulations[0] = turn.tree_end[0]  # a proof is worth all that its tree was due
    distances.glance(search)
    _tally(search)
    _plant(search)
    return True


@kernel
def conclude(search: Search) -> None:
    """After the last simulation."""
    if not search.is_ismcts:
        distances.glance(search)
    distances.measure(search, search.task.all_moves[0] > 0 or search.task.lines[0] > 1)
    allow(search.task.stopwatch, math.inf, math.inf)  # so that a forced line is reported whole
    if is_pimc(search):
        _tally(search)


@kernel
def report(search: Search) -> None:
    turn, tree, found = search.turn, search.tree, search.found
    if not is_pimc(search):
        _clear_tally(search)
        _tally(search)
    index = _best_move(search) if turn.reported[0] == NO_NODE else turn.reported[0]
    for side in range(len(tree.scale.teams)):
        found.returns[side] = expected_return(search, index, side)
    found.chance[0], found.score[0] = win_rate(search, index), move_score(search, index)
    if not tree.scale.is_plain:
        side, is_duel = turn.state[MOVER], search.estimator.is_duel
        found.score[0] = in_units(worth_to(side, found.returns, tree.scale.teams, is_duel))
    found.depth[0], found.nodes[0] = max(turn.deepest[0], 1), turn.simulations[0]
    child = tree.first_children[tree.root[0]] + index
    if is_decisive(found.score[0]) and search.task.lines[0]:
        found.pv_length[0] = distances.find_line(search, child)
        copy_words(found.pv, search.mates.killers[: found.pv_length[0]])
    else:
        _follow_support(search, child)


@shared
def merit(search: Search, index: int) -> tuple[float, float, int]:
    """What the root's moves are ranked by, once they are tallied."""
    takes_first = search.tree.scale.is_plain and not search.is_ismcts
    lot = 0 if takes_first else mix(search.turn.seed[0], ~index)
    return search.turn.votes[index], win_rate(search, index), lot


@shared
def win_rate(search: Search, index: int) -> float:
    """A move's worth to the mover, which in a plain duel is its chance."""
    view = view_of(search.tree.scale, search.turn.state[MOVER])
    mean = worth(view, _mean_value(search, index, view.row))
    return calibrated(mean, search.constants[SHARPNESS], search.constants[OPTIMISM])


@shared
def expected_return(search: Search, index: int, side: int) -> float:
    """That side's, after a move."""
    scale = search.tree.scale
    return return_of(scale, _mean_value(search, index, view_of(scale, side).row), side)


@shared
def _mean_value(search: Search, index: int, row: int) -> float:
    """Of a move that no tree visited, it is only the position's."""
    turn, tree, root = search.turn, search.tree, search.tree.root[0]
    if turn.judges[index]:
        return turn.values[index * tree.scale.width + row] / turn.judges[index]
    return move_value(tree, root, tree.first_children[root] + index, row)


@shared
def move_score(search: Search, index: int) -> int:
    """As alpha-beta's, if the result and its distance are known, and otherwise log odds."""
    tree, root = search.tree, search.tree.root[0]
    child = tree.first_children[root] + index
    plies = int(tree.distances[child])
    exact = distances.is_decided(tree, child) and plies <= search.turn.exact_plies[0]
    if exact and not search.hides_information:
        return final_score(tree.proofs[child], tree.movers[root], plies + 1)
    return score_of(win_rate(search, index), SUREST)


@inline_kernel
def _plan(search: Search) -> None:
    """Limit the simulations in the turn, and in each tree. More buy both more and larger trees."""
    turn, nodes, depth = search.turn, search.task.nodes[0], search.task.depth[0]
    turn.depth_limit[0] = depth if depth < MAX_DEPTH else MAX_PATH
    if nodes == MAX_NODES and depth < MAX_DEPTH and search.task.stopwatch.budget[HARD] == math.inf:
        nodes = USUAL_SIMULATIONS
    turn.simulation_limit[0] = turn.tree_limit[0] = nodes
    if is_pimc(search) and nodes == MAX_NODES:
        turn.simulation_limit[0] = SIMULATIONS_PER_SAMPLE * search.samples or nodes
        turn.tree_limit[0] = SIMULATIONS_PER_SAMPLE
    elif is_pimc(search):
        turn.tree_limit[0] = -(-nodes // (search.samples or int(math.sqrt(nodes)) // 4 + 1))


@inline_kernel
def _best_move(search: Search) -> int:
    best = 0
    for index in range(1, search.turn.move_count[0]):
        if merit(search, index) > merit(search, best):
            best = index
    return best


@inline_kernel
def _follow_support(search: Search, node: int) -> None:
    """Report the moves with the most support, until dice are rolled or the tree grows thin."""
    tree, found = search.tree, search.found
    found.pv_length[0], found.pv[0] = 1, tree.moves[node]
    while tree.child_counts[node] and tree.movers[node] >= 0 and not search.hides_information:
        best, proofs = int(tree.first_children[node]), proofs_at(tree, node)
        for child in children(tree, node):
            if support(tree, node, child, proofs) > support(tree, node, best, proofs):
                best = child
        if not tree.visits[best] or found.pv_length[0] == len(found.pv):
            return
        node, found.pv[found.pv_length[0]] = best, tree.moves[best]
        found.pv_length[0] += 1


@kernel
def _plant(search: Search) -> None:
    """Give the tree a root with children, which with luck the last turn's tree already holds."""
    turn, tree, simulation = search.turn, search.tree, search.simulation
    state, moves = turn.determinization, turn.moves[: turn.move_count[0]]
    copy_words(state, turn.state)
    in_doubt = is_pimc(search) and determinize(
        search.observer, state, mix(~turn.seed[0], turn.trees[0])
    )
    share = turn.tree_limit[0] if in_doubt else turn.simulation_limit[0]
    turn.tree_end[0] = turn.simulations[0] + share
    if not search.hides_information and not (turn.cut_short[0] or turn.assumed[0]):
        known = trees.find(tree, reuse_key(search, state, turn.history))
        if known != NO_NODE and _has_moves(search, known, moves):
            trees.keep_subtree(tree, known, 0)
            _recall_range(search)
            return
    trees.clear(tree)
    copy_words(simulation.state, state)
    copy_words(simulation.history, turn.history)
    if search.predictor.has_priors:
        judge_prediction(search, search.predictor.predict(state, moves, simulation.priors))
        widen_range(tree.scale, simulation.values)
        tree.visits[0] = 1
        for row in range(tree.scale.width):
            tree.totals[slot(tree, 0, row)] = simulation.values[row]
    expand(search, 0, moves)


@inline_kernel
def _recall_range(search: Search) -> None:
    """From a tree that was kept."""
    tree, values = search.tree, search.simulation.values
    for child in children(tree, tree.root[0]):
        if tree.visits[child]:
            for row in range(len(values)):
                values[row] = node_value(tree, child, row)
            widen_range(tree.scale, values)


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
    turn.judges.fill(0)
    turn.votes.fill(0)
    turn.values.fill(0)


@kernel
def _tally(search: Search) -> None:
    """Add the tree's findings to the turn's. It has one vote, which it shares among the moves.

    With scores, under PIMC, it gives each its value instead, since a move that is best in
    most deals may lose far more in the rest.
    """
    turn, tree, root, total = search.turn, search.tree, search.tree.root[0], 0.0
    by_value = is_pimc(search) and search.rules.stakes.has_scores
    proofs, side, width, worst = (
        proofs_at(tree, root),
        tree.movers[root],
        tree.scale.width,
        math.inf,
    )
    for child in children(tree, root):
        total += support(tree, root, child, proofs)
        if by_value:
            worst = min(worst, move_value(tree, root, child, side))
    for index in range(turn.move_count[0]):
        child = tree.first_children[root] + index
        if by_value:
            turn.votes[index] += node_value(tree, child, side) if tree.visits[child] else worst
        elif total:
            turn.votes[index] += support(tree, root, child, proofs) / total
        if tree.visits[child]:
            turn.visits[index] += tree.visits[child]
            turn.judges[index] += 1
            for row in range(width):
                turn.values[index * width + row] += node_value(tree, child, row)
    turn.trees[0] += 1
