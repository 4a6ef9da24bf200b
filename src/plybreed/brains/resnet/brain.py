"""The brain that `alphazero` trains. It plays with no library but ours."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains.brain import Explanation, MoveBrain, Offer, PriorBrain
from plybreed.brains.chances import chance_of
from plybreed.brains.memo import remembering
from plybreed.brains.resnet import forward
from plybreed.brains.resnet.arrays import ArrayInputs
from plybreed.brains.resnet.boards import BoardInputs
from plybreed.brains.resnet.inputs import Inputs
from plybreed.brains.resnet.weights import Architecture, Size, Weights
from plybreed.brains.seats import UNIT, Evaluator, Predictor, Seat
from plybreed.brains.tensors import InPlaceBrain, Tensor, read_tensor
from plybreed.brains.uniform import ignore_focus
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.native import Floats, Nothing, Singles, Words, bind, bind_all, kernel
from plybreed.native.lanes import aligned_singles
from plybreed.support.errors import check_keys
from plybreed.support.settings import validate

MAX_WEIGHT = 1e4
MOVES_SHOWN = 8


@kept_for_each_game
def inputs_for(game: Game) -> Inputs:
    """A new network reads a game's own arrays if it has any, and otherwise its board."""
    return ArrayInputs.of(game) if game.array_shape else BoardInputs.of(game)


def read_inputs(stored: Any, game: Game) -> Inputs:
    inputs = validate(ArrayInputs if game.array_shape else BoardInputs, stored)
    inputs.check_game(game)
    return inputs


class ResNetBrain(PriorBrain, MoveBrain, InPlaceBrain):
    kind, offers, searcher = "resnet", PriorBrain.offers | Offer.MOVE_SCORES, "mcts"
    weights: Weights[Tensor]

    def __init__(self, architecture: Architecture, vector: Singles) -> None:
        """`vector` has all the weights, end to end."""
        self.architecture, self._vector = architecture, aligned_singles(len(vector))
        self._vector[:] = vector
        self.weights = architecture.split(self._vector)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy's weights must be aligned too."""
        return (
            type(self),
            (self.architecture, self._vector),
            {"searcher": self.searcher, "started_from": self.started_from, "ladder": self.ladder},
        )

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys(fields, ("network", "inputs", *Weights._fields), "key")
        inputs = read_inputs(fields["inputs"], game)
        architecture = Architecture.of(validate(Size, fields["network"]), inputs)
        shapes = architecture.shapes._asdict().items()
        tensors = [read_tensor(fields, name, shape, MAX_WEIGHT).ravel() for name, shape in shapes]
        return cls(architecture, np.concatenate(tensors))

    def fields(self) -> dict[str, Any]:
        inputs, blocks, channels = self.architecture
        size = {"blocks": blocks, "channels": channels}
        return {"network": size, "inputs": inputs.stored(), **self.weights._asdict()}

    def predictor(self, game: Game) -> Predictor:
        network = self._network(game)
        begin, predict = bind_all(network, forward.begin, forward.predict)
        return Predictor(begin, bind(ignore_focus, Nothing()), predict, True, network.returns)

    def evaluator(self, game: Game) -> Evaluator:
        network = self._network(game)
        begin, evaluate = bind_all(network, forward.begin, forward.evaluate)
        evaluator = Evaluator(begin, bind(ignore_focus, Nothing()), evaluate, network.returns)
        return remembering(evaluator, network.encoder.rules) if game.is_plain_duel else evaluator

    def seat(self, game: Game, capacity: int) -> Seat:
        predictor, scores = self.predictor(game), np.zeros(game.max_moves)
        policy = _Policy(predictor.predict, np.zeros(game.max_moves, np.float32), scores)
        return Seat(predictor.begin, bind(_likeliest, policy), scores, np.zeros(1, np.int64))

    def explain(self, game: Game) -> Explanation:
        """A network has no rules to read, so this shows what it makes of the start."""
        inputs, blocks, channels = self.architecture
        position = game.position().rolled(0)
        priors = np.zeros(len(names := position.legal_moves()), np.float32)
        predictor = self.predictor(game)
        score = predictor.predict(position.state(), position.move_codes(), priors)
        value = (
            float(predictor.returns[position.mover])
            if inputs.return_unit
            else chance_of(score / UNIT)
        )
        expected = f"a return of {value:,.2f}" if inputs.return_unit else f"to score {value:.0%}"
        policy = {names[at]: float(priors[at]) for at in np.argsort(-priors, kind="stable")}
        bars = {position.describe(move): policy[move] for move in [*policy][:MOVES_SHOWN]}
        brief = [
            f"{game.side_names[position.mover]} expects {expected} from the start",
            "and would try " + ", ".join(f"{move} ({it:.0%})" for move, it in bars.items()),
        ]
        seen = f"{inputs.scalars:,} numbers"
        if inputs.planes:
            board = f"{inputs.planes} planes of {inputs.width}x{inputs.height} cells"
            seen = f"{board}, and {inputs.scalars} other numbers"
        text = (
            f"A residual policy and value network: {blocks} blocks of {channels} channels, and "
            f"{self.size():,} weights.\nIt sees {seen}.\n\n"
            f"Without search, {brief[0]},\n{brief[1]}."
        )
        data = {"network": self.fields()["network"], "start": {"value": value, "policy": policy}}
        return Explanation(text, brief, data, bars)

    def _network(self, game: Game) -> forward.Network:
        return forward.new_network(self.architecture, self.weights, game)


class _Policy(NamedTuple):
    predict: Callable[[Words, Words, Singles], int]
    priors: Singles
    scores: Floats


@kernel
def _likeliest(policy: _Policy, state: Words, history: Words, moves: Words, seed: int) -> int:
    best = 0
    policy.predict(state, moves, policy.priors)
    for index in range(len(moves)):
        policy.scores[index] = policy.priors[index]
        best = index if policy.priors[index] > policy.priors[best] else best
    return best
