"""CFR until a strategy is safe enough."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from plybreed.brains.mixed.brain import MixedBrain
from plybreed.games.game import Game
from plybreed.games.information import new_recall, view_key
from plybreed.games.position import Position
from plybreed.native import bind
from plybreed.search.cfr.discounted import Regrets, iterated, iteration_cost
from plybreed.search.cfr.responses import Responder
from plybreed.search.cfr.tree import GameTree
from plybreed.support.errors import InputError

USUAL_TARGET = 1e-4
STALLED = 1 << 17  # iterations, after which a game that has no guarantee is given up


class Pace(NamedTuple):
    """How many iterations come between two looks at the strategy."""

    fewest: int
    growth: float
    """As a share of those so far."""
    most_cost: int

    def iterations(self, tree: GameTree, done: int) -> int:
        wanted = max(round(self.growth * done), self.fewest)
        return max(min(wanted, self.most_cost // iteration_cost(tree)), 1)


PACE = Pace(8, 0.15, 50_000_000)  # a look costs about one iteration


class Equilibrium:
    """A strategy for every side, as near to an equilibrium as its `exploitability` says."""

    def __init__(self, tree: GameTree, regrets: Regrets, target: float = USUAL_TARGET) -> None:
        self._tree, self._weights, self._responder = tree, regrets.weights, Responder(tree)
        self._plan = self._responder.plan(regrets.weights)
        self.returns, self.gains = appraisal = self._responder.appraise(self._plan)
        self.exploitability = appraisal.exploitability
        self.reached = self.exploitability <= target
        self.iterations = regrets.iterations

    def brain(self) -> MixedBrain:
        return self._tree.sets.brain(self._weights)

    def policy(self, position: Position) -> dict[str, float]:
        return self.brain().odds(position)

    def move_returns(self, position: Position) -> dict[str, float]:
        """The most that the mover can expect after each move, by all that it knows.

        It is empty where the move is forced, and where the others' strategies never lead.
        """
        if len(moves := position.legal_moves()) < 2:
            return {}
        with np.errstate(invalid="ignore"):
            returns = self._responder.move_returns(self._plan, self._set_of(position))
        return dict(zip(moves, returns.tolist(), strict=True)) if np.isfinite(returns).all() else {}

    def _set_of(self, position: Position) -> int:
        sets, view = self._tree.sets, bind(view_key, new_recall(position.game))(position.state())
        for numbers in (sets.keys == position.information_key(), sets.views == view):
            if numbers.sum() == 1:
                return int(numbers.argmax())
        problem = "does not tell what came before" if numbers.any() else "cannot arise"
        raise InputError(
            f"What the mover sees in this position {problem}. Give the moves from the start."
        )


def converges(game: Game) -> bool:
    """Whether CFR is sure to near an equilibrium."""
    return game.players == 1 or game.is_duel


def approaches(tree: GameTree, target: float = USUAL_TARGET) -> Iterator[Equilibrium]:
    """Ever nearer ones, a fraction of a second apart, until that exploitability is `reached`.

    In a game where that may never be, they also end once CFR has stalled.
    """
    regrets, most = Regrets.none(tree.sets), math.inf if converges(tree.game) else STALLED
    while True:
        regrets = iterated(tree, regrets, PACE.iterations(tree, regrets.iterations))
        yield (found := Equilibrium(tree, regrets, target))
        if found.reached or found.iterations >= most:
            return
