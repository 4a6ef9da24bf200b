"""The brain that self-play trains."""

from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np

from plybreed.brains.brain import UNIT, Evaluator, Explanation, Term, ValueBrain, check_keys
from plybreed.brains.learned import explaining
from plybreed.brains.learned.evaluation import Weights, new_evaluator
from plybreed.brains.learned.reading import EARLY, LATE, dense_inputs
from plybreed.brains.learned.shape import Shape, lay_out
from plybreed.brains.memo import remembering
from plybreed.errors import InputError
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Ints
from plybreed.settings import validate

MAX_DENSE_WEIGHT = 1e6


class LearnedBrain(ValueBrain):
    """Its seats read its weights in place, as they are too many to copy for each game."""

    kind = "learned"

    def __init__(self, shape: Shape, weights: Weights, names: list[str]) -> None:
        """`names` are those of the dense inputs."""
        self.shape, self.weights, self.names = shape, weights, names

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys(fields, ("shape", "names", *Weights._fields), "key")
        shape = validate(Shape, fields["shape"])
        if fields["names"] != lay_out(game, shape).dense:
            raise InputError(f"Its pieces and features are not those that {game} has now.")
        for name, (size, kind) in tensor_forms(shape, game).items():
            tensor = fields[name]
            if not isinstance(tensor, np.ndarray) or (tensor.shape, tensor.dtype) != (size, kind):
                raise InputError(
                    f"For {game}, {name} must be a tensor of {kind} with the shape {size}."
                )
        if not np.all(np.abs(fields["dense"]) <= MAX_DENSE_WEIGHT):
            raise InputError(
                f"dense has a weight that is NaN, or not within {MAX_DENSE_WEIGHT:,.0f} of 0."
            )
        return cls(
            shape,
            Weights(*(np.require(fields[it], requirements=["C", "W"]) for it in Weights._fields)),
            fields["names"],
        )

    def fields(self) -> dict[str, Any]:
        return {"shape": self.shape.model_dump(), "names": self.names, **self.weights._asdict()}

    def editable(self) -> dict[str, float]:
        """The mean of each dense weight's two phases."""
        return dict(zip(self.names, self.weights.dense.mean(axis=1).tolist(), strict=True))

    def _fields_with(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        dense, rows = self.weights.dense.copy(), {it: row for row, it in enumerate(self.names)}
        for name, mean in changes.items():
            dense[rows[name]] += np.clip(mean, -1e30, 1e30) - dense[rows[name]].mean()
        return self.fields() | {"dense": dense}

    def parameters(self) -> Ints:
        return np.zeros(0, np.int32)

    def seating(self) -> Hashable:
        return self

    def size(self) -> int:
        return sum(tensor.size for tensor in self.weights)

    def evaluator(self, game: Game) -> Evaluator:
        return remembering(new_evaluator(self.shape, self.weights, game), game)

    def terms(self, position: Position) -> list[Term]:
        counts, phase = dense_inputs(self.shape, position)
        weights = phase * self.weights.dense[:, EARLY] + (1 - phase) * self.weights.dense[:, LATE]
        terms: dict[str, Term] = {}  # a feature with a kind's name counts the same pieces
        for name, count, weight in zip(self.names, counts.tolist(), weights.tolist(), strict=True):
            weight += terms[name].weight if name in terms else 0
            terms[name] = Term(name, count, weight, count * weight + 0.0)
        whole = self.evaluator(position.game).evaluate(position.state()) / UNIT
        rest = whole - sum(term.score for term in terms.values())
        return [*terms.values(), Term("placement", rest, 1.0, rest)]

    def explain(self, game: Game) -> Explanation:
        return explaining.explain(self.shape, self.weights, game)


def tensor_forms(shape: Shape, game: Game) -> dict[str, tuple[tuple[int, int], np.dtype[Any]]]:
    """The shape and type of each of the weights."""
    layout, short = lay_out(game, shape), np.dtype(np.int16)
    return {
        "dense": ((len(layout.dense), 2), np.dtype(np.float32)),
        "tables": ((layout.entries, 2), short),
        "inputs": ((layout.input_rows if shape.hidden else 1, shape.hidden), short),
        "outputs": ((2, 2 * shape.hidden), short),
    }
