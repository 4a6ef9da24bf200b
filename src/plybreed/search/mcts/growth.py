"""Watching the real tree search grow its tree, a simulation at a time."""

from collections.abc import Iterator
from typing import NamedTuple

from plybreed.brains.brain import Brain
from plybreed.games.position import Position
from plybreed.games.rules import ONGOING
from plybreed.native import Floats, bind, bind_all
from plybreed.search.limits import Limits
from plybreed.search.mcts import turns
from plybreed.search.mcts.memory import search_for
from plybreed.search.mcts.simulation import simulate
from plybreed.search.mcts.tree import NO_NODE, slot
from plybreed.support.cancellation import Cancellation


class GrowthStep(NamedTuple):
    moves: list[int]
    """From the root to the leaf."""
    values: tuple[float, ...]
    """What the leaf was found to be worth: each side's return, or in a plain duel its score."""
    means: list[tuple[float, ...] | None]
    """Likewise the mean of each node from the root to the leaf, unless its result is known. It is
    no plain mean of those values, since outcomes of dice count by their odds."""
    is_proven: bool
    best: int
    """The move that the search would play after it."""


def simulations(brain: Brain, position: Position, count: int, seed: int) -> Iterator[GrowthStep]:
    """By plain UCT, as it is taught. They end early if the root is solved."""
    plain = Limits(nodes=count, tree_options=(("rave", 0), ("mast", 0), ("horizon", 0)))
    search = search_for(position.game, brain, plain, Cancellation())
    compiled = turns.compiled(search, bind(turns.step, search))
    goes_on, simulate_once, conclude = bind_all(search, turns.goes_on, simulate, turns.conclude)
    compiled.begin(brain.parameters())
    compiled.start(position.state(), position.history(), position.move_codes(), seed)
    tree, simulation = search.tree, search.simulation
    rows, totals = range(len(simulation.values)), dict[tuple[int, ...], Floats]()

    def by_side(values: Floats) -> tuple[float, ...]:
        return (
            (float(values[0]), 1 - float(values[0])) if tree.scale.is_plain else (*values.tolist(),)
        )

    while goes_on():
        simulate_once(NO_NODE)
        path = simulation.path[: simulation.length[0]].tolist()
        moves, proven = tree.moves[path[1:]].tolist(), (tree.proofs[path] != ONGOING).tolist()
        held = [tree.totals[[slot(tree, node, row) for row in rows]] for node in path]
        # The simulation's own values have been corrected for the dice on their way up.
        values = held[-1] if proven[-1] else held[-1] - totals.get(tuple(moves), 0)
        totals |= {tuple(moves[:depth]): it for depth, it in enumerate(held)}
        means = [
            None if is_proven else by_side(it / tree.visits[node])
            for node, it, is_proven in zip(path, held, proven, strict=True)
        ]
        if not goes_on():
            conclude()
        compiled.report()
        best = int(compiled.found.pv[0])
        yield GrowthStep(moves, by_side(values), means, proven[-1], best)
