"""Checking the root's moves by mate search, so that a win is taken quickly and a loss put off.

The solver proves a result by the first way that it comes upon, so its distance is only a bound. And
with few simulations, or no solver, the tree may miss even a win in one. Mate search needs a
plain duel, so in other games only the moves that end the game are checked.
"""

import numpy as np

from plybreed.games.rules import DRAW, ONGOING, judge
from plybreed.native import copy_words, inline_kernel, kernel, shared
from plybreed.search import mates
from plybreed.search.limits import MAX_NODES
from plybreed.search.mcts.leaves import judge_result
from plybreed.search.mcts.memory import Search
from plybreed.search.mcts.proofs import prove, set_proof, set_result
from plybreed.search.mcts.selection import favourite, move_worth
from plybreed.search.mcts.tree import Tree, children

LEAST_NODES = 5000
NODES_PER_SIMULATION, MOST_SIMULATIONS = 8, 500_000  # of those that a proof has left unspent
DECISIVE_LEAD = 0.3  # of a win rate over a half


@kernel
def glance(search: Search) -> None:
    """Find any win in one, and pass over each favourite that loses to the next move."""
    turn = search.turn
    if not search.tree.scale.is_plain:
        _find_endings(search)
        return
    unspent = min(turn.simulation_limit[0] - turn.simulations[0], MOST_SIMULATIONS)
    nodes = LEAST_NODES + NODES_PER_SIMULATION * unspent if search.solver else turn.simulations[0]
    mates.set_position(search.mates, turn.determinization, turn.history, nodes)
    _try_moves(search, 0)
    _pass_over_losers(search, 1)
    turn.exact_plies[0] = 1


@kernel
def measure(search: Search, all_moves: bool) -> None:
    """After `glance`, deepen until the distance of the best move, or of each proven one, is exact.

    Or until the nodes run out.
    """
    while _is_inexact(search, all_moves):
        _try_moves(search, search.turn.exact_plies[0])
        _pass_over_losers(search, search.turn.exact_plies[0])
        if mates.is_stopped(search.mates):
            return
        search.turn.exact_plies[0] += 1


@inline_kernel
def _is_inexact(search: Search, all_moves: bool) -> bool:
    """Whether `measure` has work to do. With no solver, it has once the game looks decided."""
    tree, exact_plies = search.tree, search.turn.exact_plies[0]
    if search.hides_information or not tree.scale.is_plain or exact_plies > mates.LONGEST_MATE:
        return False
    best = favourite(tree, tree.root[0])
    if not search.solver and tree.proofs[best] == ONGOING:
        return abs(move_worth(tree, tree.root[0], best) - 0.5) > DECISIVE_LEAD
    for child in children(tree, tree.root[0]):
        wanted = (all_moves or child == best) and is_decided(tree, child)
        if wanted and tree.distances[child] > exact_plies:
            return True
    return False


@kernel
def follow_up(search: Search) -> None:
    """Find the rest of a win that the last turn's mate search chose, which the tree lacks."""
    tree, turn = search.tree, search.turn
    plies, turn.promised_plies[0] = turn.promised_plies[0], 0
    if plies:
        mates.set_position(search.mates, turn.determinization, turn.history, turn.promised_nodes[0])
    for each in range(plies):
        if tree.proofs[tree.root[0]] == ONGOING:
            _try_moves(search, each)


@kernel
def find_line(search: Search, child: int) -> int:
    """As `mates.find_line`, for a root move whose distance is exact."""
    tree, turn = search.tree, search.turn
    mates.set_position(search.mates, turn.determinization, turn.history, MAX_NODES)
    winner, plies = int(np.int64(tree.proofs[child])), int(np.int64(tree.distances[child]))
    return mates.find_line(search.mates, tree.moves[child], winner, plies)


@shared
def is_decided(tree: Tree, node: int) -> bool:
    """Whether one side of a plain duel is proven to win."""
    return tree.scale.is_plain and tree.proofs[node] != ONGOING and tree.proofs[node] != DRAW


@kernel
def _find_endings(search: Search) -> None:
    """Among the root's moves that no simulation has tried."""
    tree, rules, simulation, root = (
        search.tree,
        search.rules,
        search.simulation,
        search.tree.root[0],
    )
    for child in children(tree, root):
        if tree.visits[child] == 0:
            copy_words(simulation.state, search.turn.determinization)
            if rules.repeats:
                copy_words(simulation.history, search.turn.history)
            rules.play(simulation.state, tree.moves[child])
            count = rules.legal_moves(simulation.state, simulation.moves)
            result = judge(rules, simulation.state, simulation.history, count)
            if result != ONGOING:
                judge_result(search, result)
                set_proof(tree, child, result, simulation.values)
                tree.visits[child] = 1


@kernel
def _try_moves(search: Search, plies: int) -> None:
    """Whether a proven result comes within so many plies, or a win that beats all those known."""
    tree, root = search.tree, search.tree.root[0]
    side, best = tree.movers[root], favourite(tree, root)
    wants_win = tree.proofs[best] != side or tree.distances[best] > plies
    for child in children(tree, root):
        if tree.proofs[child] == ONGOING and wants_win:
            wants_win = not _try_move(search, child, side, plies)
        elif is_decided(tree, child) and tree.distances[child] > plies:
            _try_move(search, child, tree.proofs[child], plies)
        if tree.proofs[child] != ONGOING and tree.proofs[root] == ONGOING:
            prove(tree, root, child, False)


@kernel
def _pass_over_losers(search: Search, most_plies: int) -> None:
    """Until the favourite is proven, or does not lose within so many plies."""
    tree, root, plies = search.tree, search.tree.root[0], 0
    child = favourite(tree, root)
    while tree.proofs[child] == ONGOING and plies <= most_plies:
        if _try_move(search, child, 1 - tree.movers[root], plies):
            child, plies = favourite(tree, root), 0
        else:
            plies += 1


@inline_kernel
def _try_move(search: Search, child: int, winner: int, plies: int) -> bool:
    """What it finds becomes the move's proof, and its first visit if it had none."""
    tree, root = search.tree, search.tree.root[0]
    winner, plies = int(np.int64(winner)), int(np.int64(plies))  # so that it compiles only once
    if not mates.wins_after(search.mates, tree.moves[child], winner, plies):
        return False
    set_result(tree, child, winner, plies)
    tree.visits[child] = max(tree.visits[child], 1)
    if tree.proofs[root] == ONGOING:
        prove(tree, root, child, False)
    if winner == tree.movers[root]:
        search.turn.promised_plies[0] = plies
        search.turn.promised_nodes[0] = LEAST_NODES + search.mates.nodes[0]
    return True
