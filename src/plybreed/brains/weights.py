"""A brain that adds up a game's named features, each times its weight."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains.brain import Explanation, Term, ValueBrain, VectorBrain
from plybreed.brains.seats import MAX_VALUE, UNIT, Evaluator
from plybreed.brains.uniform import ignore_focus
from plybreed.games.board import Square
from plybreed.games.features import SENSORS, CountFeatures, Evaluation
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.sensors.fitting import fitted_classic
from plybreed.native import Floats, Ints, Nothing, Words, bind, bind_all, copy_words, kernel
from plybreed.support.errors import InputError, check_keys, check_known, known_name

MAX_WEIGHT = 1e6
MAX_VITALS = 32


@dataclass(frozen=True)
class WeightsBrain(ValueBrain, VectorBrain):
    kind = "weights"

    evaluation: str
    """Which of the game's sets of features it weighs."""
    weights: tuple[tuple[str, float], ...]
    """By feature, in that set's order. Of the `sensors` it has only those that it weighs."""

    @classmethod
    def hand_set(cls, evaluation: str, game: Game, may_fit: bool = True) -> Self:
        """A `classic` that could only count pieces is fitted to the game's random play instead."""
        if may_fit and evaluation == "classic" and (fitted := fitted_classic(game)):
            return cls.from_fields({"evaluation": SENSORS, "weights": fitted}, game)
        features = game.evaluations[evaluation].features
        return cls(evaluation, tuple((name, float(it.weight)) for name, it in features.items()))

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys(fields, ("evaluation", "weights"), "key")
        evaluation = str(fields["evaluation"]).strip().lower()
        given, whole = fields["weights"], _feature_set(game, evaluation)
        if not isinstance(given, dict):
            raise InputError("The weights are a table: [weights], then a line for each feature.")
        features = [name for name in whole.features if name in given or not (whole.part and given)]
        check_known(given, whole.features, "feature")
        check_keys(given, features, "feature")
        for name, weight in given.items():
            if type(weight) not in (int, float) or not abs(weight) <= MAX_WEIGHT:
                raise InputError(
                    f"The weight of {name} must be a number within {MAX_WEIGHT:,.0f} of 0."
                )
        return cls(evaluation, tuple((name, float(given[name])) for name in features))

    def fields(self) -> dict[str, Any]:
        return {"evaluation": self.evaluation, "weights": dict(self.weights)}

    def editable(self) -> dict[str, float]:
        return dict(self.weights)

    def _fields_with(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        return self.fields() | {"weights": {**self.editable(), **changes}}

    def parameters(self) -> Ints:
        return self.vector().view(np.int32)

    def vector(self) -> Floats:
        return np.array([weight for _, weight in self.weights])

    def with_vector(self, vector: Floats) -> Self:
        """Weights are rounded, since people read them."""
        rounded = (float(f"{weight:.5g}") for weight in vector.tolist())
        return type(self)(self.evaluation, tuple(zip(dict(self.weights), rounded, strict=True)))

    def flat_names(self) -> list[str]:
        return [name for name, _ in self.weights]

    def with_flat_weights(self, weights: Floats, game: Game) -> Self:
        named = dict(zip(self.flat_names(), weights.tolist(), strict=True))
        return self.from_fields(self._fields_with(named), game)

    def seating(self) -> tuple[str, ...]:
        return self.kind, self.evaluation, *(self.flat_names() * (self.evaluation == SENSORS))

    def features(self, game: Game) -> Evaluation:
        whole = _feature_set(game, self.evaluation)
        return whole.part(self.flat_names()) if whole.part else whole

    def evaluator(self, game: Game) -> Evaluator:
        counter = self.features(game).counter()
        linear = _Linear(counter, np.zeros(len(self.weights)), np.zeros(len(self.weights)))
        begin, evaluate = bind_all(linear, _begin, _evaluate)
        return Evaluator(begin, bind(ignore_focus, Nothing()), evaluate)

    def terms(self, position: Position) -> list[Term]:
        counts = np.zeros(len(self.weights))
        self.features(position.game).counter()(position.state(), counts)
        return [
            Term(name, count, weight, count * weight + 0.0)  # adding 0 turns -0 into 0
            for (name, weight), count in zip(self.weights, (counts + 0.0).tolist(), strict=True)
        ]

    def size(self) -> int:
        return len(self.weights)

    def vitals(self) -> dict[str, float]:
        return dict(self.weights) if len(self.weights) <= MAX_VITALS else super().vitals()

    def explain(self, game: Game) -> Explanation:
        features, bars, meanings = self.features(game).features, {}, {}
        maps: dict[str, dict[Square, float]] = {}
        for name, weight in self.weights:
            if square := features[name].square:
                maps.setdefault(game.label(features[name].meaning), {})[square] = weight
            else:
                label = game.label(name)
                bars[label], meanings[label] = weight, features[name].meaning
        width = max(map(len, bars), default=0)
        lines = [f"{name:{width}} {it:8.4g}  {meanings[name]}" for name, it in bars.items()]
        heading = (
            "A position's score adds up these weights, each times the mover's lead in its feature."
        )
        text = "\n".join([heading, "", *(f"  {line}" for line in lines)])
        return Explanation(text, lines, self.fields(), bars, maps)


def _feature_set(game: Game, name: str) -> Evaluation:
    """The hand-set ones are at hand without compiling the game."""
    if (folded := name.strip().lower()) in game.evaluations:
        return game.evaluations[folded]
    return game.feature_sets[known_name(name, game.feature_sets, "evaluation")]


class _Linear(NamedTuple):
    count_features: CountFeatures
    counts: Floats
    weights: Floats


@kernel
def _begin(linear: _Linear, parameters: Ints) -> None:
    copy_words(linear.weights.view(np.int32), parameters)


@kernel
def _evaluate(linear: _Linear, state: Words) -> int:
    linear.count_features(state, linear.counts)
    total = 0.0
    for index in range(len(linear.counts)):
        total += linear.counts[index] * linear.weights[index]
    return round(min(max(total * UNIT, -MAX_VALUE), MAX_VALUE))
