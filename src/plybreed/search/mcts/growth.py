"""Watching the real tree search grow its tree, a simulation at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from plybreed.brains.brain import Brain
from plybreed.games.position import Position
from plybreed.games.rules import ONGOING
from plybreed.native import bind, bind_all
from plybreed.search.limits import Limits
from plybreed.search.mcts import turns
from plybreed.search.mcts.memory import search_for
from plybreed.search.mcts.simulation import simulate
from plybreed.search.mcts.tree import NO_NODE
from plybreed.support.cancellation import Cancellation


class GrowthStep(NamedTuple):
    moves: list[int]
    """From the root to the leaf."""
    values: tuple[float, ...]
    """What it passed up: each side's return, or in a plain duel the first side's score alone."""
    is_proven: bool
    best: int
    """The move that the search would play after it."""


def simulations(brain: Brain, position: Position, count: int, seed: int) -> Iterator[GrowthStep]:
    """By plain UCT, as it is taught. They end early if the root is solved."""
    plain = Limits(nodes=count, tree_options=(("rave", 0), ("mast", 0)))
    search = search_for(position.game, brain, plain, Cancellation())
    compiled = turns.compiled(search, bind(turns.step, search))
    goes_on, simulate_once, conclude = bind_all(search, turns.goes_on, simulate, turns.conclude)
    compiled.begin(brain.parameters())
    compiled.start(position.state(), position.history(), position.move_codes(), seed)
    tree, simulation = search.tree, search.simulation
    while goes_on():
        simulate_once(NO_NODE)
        _, *path = simulation.path[: simulation.length[0]].tolist()
        values = tuple(simulation.values.tolist())
        is_proven = bool(tree.proofs[path[-1]] != ONGOING)
        if not goes_on():
            conclude()
        compiled.report()
        best = int(compiled.found.pv[0])
        yield GrowthStep(tree.moves[path].tolist(), values, is_proven, best)
