"""A brain that adds up a game's named features, each times its weight."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains.brain import MAX_VALUE, UNIT, Evaluator, Explanation, Term, ValueBrain
from plybreed.errors import InputError, known_name, quote, suggest
from plybreed.games.features import CountFeatures
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Floats, Ints, Words, bind_all, copy_words, kernel

MAX_WEIGHT = 1e6


@dataclass(frozen=True)
class WeightsBrain(ValueBrain):
    kind = "weights"

    evaluation: str
    """Which of the game's sets of features it weighs."""
    weights: tuple[tuple[str, float], ...]
    """By feature, in that set's order."""

    @classmethod
    def hand_set(cls, evaluation: str, game: Game) -> Self:
        features = game.evaluations[evaluation].features
        return cls(evaluation, tuple((name, float(it.weight)) for name, it in features.items()))

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        _check_keys(fields, ("evaluation", "weights"), "key")
        evaluation = known_name(str(fields["evaluation"]), game.evaluations, "evaluation")
        given, features = fields["weights"], game.evaluations[evaluation].features
        if not isinstance(given, dict):
            raise InputError("The weights are a table: [weights], then a line for each feature.")
        _check_keys(given, features, "feature")
        for name, weight in given.items():
            if type(weight) not in (int, float) or not abs(weight) <= MAX_WEIGHT:
                raise InputError(
                    f"The weight of {name} must be a number within {MAX_WEIGHT:,.0f} of 0."
                )
        return cls(evaluation, tuple((name, float(given[name])) for name in features))

    def fields(self) -> dict[str, Any]:
        return {"evaluation": self.evaluation, "weights": dict(self.weights)}

    def parameters(self) -> Ints:
        return np.array([weight for _, weight in self.weights]).view(np.int32)

    def seating(self) -> tuple[str, str]:
        return self.kind, self.evaluation

    def evaluator(self, game: Game) -> Evaluator:
        counter = game.evaluations[self.evaluation].counter()
        scale = _Scale(counter, np.zeros(len(self.weights)), np.zeros(len(self.weights)))
        return Evaluator(*bind_all(scale, _begin, _evaluate))

    def terms(self, position: Position) -> list[Term]:
        counts = np.zeros(len(self.weights))
        position.game.evaluations[self.evaluation].counter()(position.state(), counts)
        return [
            Term(name, count, weight, count * weight + 0.0)  # adding 0 turns -0 into 0
            for (name, weight), count in zip(self.weights, (counts + 0.0).tolist(), strict=True)
        ]

    def size(self) -> int:
        return len(self.weights)

    def explain(self, game: Game) -> Explanation:
        features = game.evaluations[self.evaluation].features
        width = max(map(len, features), default=0)
        lines = [
            f"{name:{width}} {weight:8.4g}  {features[name].meaning}"
            for name, weight in self.weights
        ]
        heading = (
            "A position's score adds up these weights, each times the mover's lead in its feature."
        )
        return Explanation(
            "\n".join([heading, "", *(f"  {line}" for line in lines)]), lines, self.fields()
        )


def _check_keys(given: Mapping[str, Any], wanted: Collection[str], what: str) -> None:
    for key in given:
        if key not in wanted:
            raise InputError(f"Unknown {what} {quote(key)}. {suggest(key, wanted)}")
    if missing := [key for key in wanted if key not in given]:
        raise InputError(f"Each {what} is needed, and these are missing: {', '.join(missing)}.")


class _Scale(NamedTuple):
    count_features: CountFeatures
    counts: Floats
    weights: Floats


@kernel
def _begin(scale: _Scale, parameters: Ints) -> None:
    copy_words(scale.weights.view(np.int32), parameters)


@kernel
def _evaluate(scale: _Scale, state: Words) -> int:
    scale.count_features(state, scale.counts)
    total = 0.0
    for index in range(len(scale.counts)):
        total += scale.counts[index] * scale.weights[index]
    return round(min(max(total * UNIT, -MAX_VALUE), MAX_VALUE))
