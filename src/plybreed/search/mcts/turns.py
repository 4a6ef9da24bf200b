"""A turn: one tree, which is kept for the next, or with hidden information one for each sample."""

from plybreed.brains.chances import chance_of, score_of
from plybreed.brains.seats import UNIT
from plybreed.games.observations import determinize
from plybreed.games.rules import MOVER, ONGOING
from plybreed.native import Ints, Words, copy_words, inline_kernel, is_raised, kernel, mix, shared
from plybreed.search.mcts import distances
from plybreed.search.mcts import tree as trees
from plybreed.search.mcts.memory import Search
from plybreed.search.mcts.playouts import age_moves, forget_moves
from plybreed.search.mcts.selection import move_value, support
from plybreed.search.mcts.simulation import expand, reuse_key, simulate
from plybreed.search.mcts.tree import NO_NODE, children, for_side
from plybreed.search.scores import final_score

SUREST = 0.9999  # of the chances that a score can show


@kernel
def begin(search: Search, parameters: Ints) -> None:
    search.predictor.begin(parameters)
    forget_moves(search.statistics)
    trees.clear(search.tree)
    search.turn.promised_plies[0] = 0


@kernel
def choose(search: Search, state: Words, history: Words, moves: Words, seed: int) -> int:
    """A seat's `choose`. A forced move takes no search."""
    if len(moves) == 1:
        return 0
    start_turn(search, state, history, moves, seed)
    advance(search, search.turn.simulation_limit[0])
    distances.glance(search)
    distances.measure(search, False)
    return conclude(search)


@kernel
def start_turn(search: Search, state: Words, history: Words, moves: Words, seed: int) -> None:
    turn = search.turn
    copy_words(turn.state, state)
    copy_words(turn.history, history)
    copy_words(turn.moves, moves)
    turn.move_count[0], turn.seed[0] = len(moves), seed
    turn.simulations[0] = turn.deepest[0] = turn.exact_plies[0] = 0
    _clear_tally(search)
    if search.rave or search.mast:
        age_moves(search.statistics)
    search.predictor.focus(state)
    _plant(search)
    distances.follow_up(search)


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
    distances.glance(search)
    _tally(search)
    _plant(search)
    return True


@kernel
def conclude(search: Search) -> int:
    """The index of the best move. It sets the turn's score, and the search may go on."""
    turn, best = search.turn, 0
    if not search.hides_information:
        _clear_tally(search)
    _tally(search)
    for index in range(1, turn.move_count[0]):
        if merit(search, index) > merit(search, best):
            best = index
    turn.score[0] = move_score(search, best)
    return best


@shared
def merit(search: Search, index: int) -> tuple[float, float]:
    """What the root's moves are ranked by, once they are tallied."""
    return search.turn.votes[index], win_rate(search, index)


@shared
def win_rate(search: Search, index: int) -> float:
    """Of a move that no tree visited, it is only the position's."""
    turn, tree, root = search.turn, search.tree, search.tree.root[0]
    if turn.judges[index]:
        return turn.chances[index] / turn.judges[index]
    return move_value(tree, root, tree.first_children[root] + index)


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
        tree.visits[0], tree.totals[0] = 1, for_side(chance_of(score / UNIT), state[MOVER])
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
    turn.judges.fill(0)
    turn.votes.fill(0)
    turn.chances.fill(0)


@kernel
def _tally(search: Search) -> None:
    """Add the tree's findings to the turn's. It has one vote, which it shares among the moves."""
    turn, tree, root, total = search.turn, search.tree, search.tree.root[0], 0.0
    for child in children(tree, root):
        total += support(tree, root, child)
    for index in range(turn.move_count[0]):
        child = tree.first_children[root] + index
        turn.votes[index] += support(tree, root, child) / total if total else 0.0
        if tree.visits[child]:
            turn.visits[index] += tree.visits[child]
            turn.judges[index] += 1
            turn.chances[index] += move_value(tree, root, child)
    turn.trees[0] += 1
