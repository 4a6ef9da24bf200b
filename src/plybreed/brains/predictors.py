"""Any brain as tree search sees it, and the brain that leaves everything to playouts."""

from collections.abc import Mapping
from typing import Any, Self

from plybreed.brains.brain import Brain, Explanation, Offer, PriorBrain, ValueBrain
from plybreed.brains.estimates import weighing_each_side
from plybreed.brains.seats import Evaluator, Guide, Predictor
from plybreed.brains.uniform import ignore_focus, ignore_parameters
from plybreed.brains.weights import WeightsBrain
from plybreed.games.game import Game
from plybreed.native import Nothing, Singles, Words, bind, bind_all, kernel
from plybreed.support.errors import check_keys


class PlayoutBrain(Brain):
    kind, offers, searcher = "playouts", Offer.PLAYOUTS | Offer.COMPILED, "mcts"

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys(fields, (), "key")
        return cls()

    def fields(self) -> dict[str, Any]:
        return {}

    def explain(self, game: Game) -> Explanation:
        text = "It knows only the rules, and judges a position by playing games out from it."
        return Explanation(text, [], {})


def predictor_for(brain: Brain, game: Game) -> Predictor:
    """One that is not compiled gets a stand-in, since Python must give its values."""
    if isinstance(brain, PriorBrain):
        return brain.predictor(game)
    if isinstance(brain, WeightsBrain) and not game.is_duel:
        evaluator = weighing_each_side(brain, game)
    elif isinstance(brain, ValueBrain):
        evaluator = brain.evaluator(game)
    else:
        evaluator = Evaluator(*bind_all(Nothing(), ignore_parameters, ignore_focus, _level))
    predict = bind(_evaluate, evaluator)
    return Predictor(evaluator.begin, evaluator.focus, predict, False, evaluator.returns)


def guide_for(brain: Brain, game: Game, candidates: int) -> Guide:
    """One that offers no guidance gets a stand-in, which is never asked."""
    if Offer.GUIDANCE in brain.offers:
        return brain.guide(game, candidates)
    return Guide(*bind_all(Nothing(), _leave_priors, _begin_nothing, _first_move))


@kernel
def _leave_priors(_: Nothing, state: Words, moves: Words, priors: Singles) -> None:
    pass


@kernel
def _begin_nothing(_: Nothing) -> None:
    pass


@kernel
def _first_move(_: Nothing, state: Words, moves: Words, seed: int) -> int:
    return moves[0]


@kernel
def _level(_: Nothing, state: Words) -> int:
    return 0


@kernel
def _evaluate(evaluator: Evaluator, state: Words, moves: Words, priors: Singles) -> int:
    return evaluator.evaluate(state)
