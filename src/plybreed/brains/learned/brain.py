"""The brain that self-play trains: a tapered sum of features, n-tuples, ramps and networks."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from plybreed.brains.brain import Explanation, Term, ValueBrain
from plybreed.brains.learned import explaining, line_network
from plybreed.brains.learned.evaluation import Weights, new_evaluator
from plybreed.brains.learned.features import dense_inputs
from plybreed.brains.learned.line_network import HIDDEN, ROW_ONE, UNITS
from plybreed.brains.learned.lines import ROWS
from plybreed.brains.learned.nnue import QUANTISED_ONE
from plybreed.brains.learned.shape import CalibratedShape, Shape, lay_out
from plybreed.brains.memo import remembering
from plybreed.brains.seats import UNIT, Evaluator
from plybreed.brains.tensors import InPlaceBrain, Tensor, read_tensor
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.games.tactics import Tactics
from plybreed.native import Shorts
from plybreed.native.lanes import LANES
from plybreed.support.errors import InputError, check_keys
from plybreed.support.old_names import from_player_file, to_player_file
from plybreed.support.settings import validate

MAX_FLOAT_WEIGHT = 1e6
MOVE_WEIGHTS, MLP = "move_weights", ("mlp_inputs", "mlp_outputs")
KEYS = ("shape", "names", "dense", "tables", "inputs", "outputs")
LINE_HEAD = ("line_hidden", "line_value", "line_query")
OPTIONAL, FLOATS = (*MLP, "lines", *LINE_HEAD), ("dense", *MLP, *LINE_HEAD)
FURTHER_KEYS = (MOVE_WEIGHTS, *OPTIONAL)


class LearnedBrain(ValueBrain, InPlaceBrain):
    kind = "learned"
    in_log_odds = True
    weights: Weights
    scales = MappingProxyType(
        {"tables": UNIT, "inputs": QUANTISED_ONE, "outputs": UNIT, "lines": ROW_ONE}
    )

    def __init__(
        self, shape: Shape, weights: Weights, names: list[str], move_weights: Shorts | None = None
    ) -> None:
        """`names` are those of the dense inputs."""
        self.shape, self.weights, self.names = shape, weights, names
        self.move_weights = move_weights
        """For the game's `move_patterns`, if it has learned an order from those."""

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys({key: it for key, it in fields.items() if key not in FURTHER_KEYS}, KEYS, "key")
        shape = validate(CalibratedShape, from_player_file("shape", fields["shape"]))
        if fields["names"] != lay_out(game, shape).dense:
            raise InputError(f"Its pieces and features are not those that {game} has now.")
        sizes: dict[str, tuple[int, ...]] = {
            name: size for name, size in tensor_shapes(shape, game).items() if _is_kept(name, size)
        }
        if shape.move_order and game.move_patterns:
            sizes[MOVE_WEIGHTS] = (game.move_patterns.total,)
        check_keys(fields, ("shape", "names", *sizes), "key")
        tensors = {
            name: read_tensor(fields, name, size, MAX_FLOAT_WEIGHT if name in FLOATS else None)
            for name, size in sizes.items()
        }
        move_weights = tensors.pop(MOVE_WEIGHTS, None)
        return cls(shape, Weights(**tensors), fields["names"], move_weights)

    def fields(self) -> dict[str, Any]:
        order = {} if self.move_weights is None else {MOVE_WEIGHTS: self.move_weights}
        shape = to_player_file("shape", self.shape.model_dump(exclude_none=True))
        return {"shape": shape, "names": self.names} | self._tensors() | order

    def _tensors(self) -> dict[str, Tensor]:
        return {name: it for name, it in super()._tensors().items() if _is_kept(name, it.shape)}

    def editable(self) -> dict[str, float]:
        """The mean of each dense weight's two phases."""
        return dict(zip(self.names, self.weights.dense.mean(axis=1).tolist(), strict=True))

    def _fields_with(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        dense, rows = self.weights.dense.copy(), {it: row for row, it in enumerate(self.names)}
        for name, mean in changes.items():
            dense[rows[name]] += np.clip(mean, -1e30, 1e30) - dense[rows[name]].mean()
        return self.fields() | {"dense": dense}

    def evaluator(self, game: Game) -> Evaluator:
        return self._evaluator(game, self._line_network(game))

    def evaluator_and_order(self, game: Game) -> tuple[Evaluator, Tactics | None]:
        network, order = self._line_network(game), None
        if network and self.weights.line_query.any():  # or it has never been shown a move
            order = line_network.ordering_moves(game.new_tactics(), network)
        elif self.move_weights is not None and game.move_patterns:
            order = game.move_patterns.tactics(self.move_weights)
        return self._evaluator(game, network), order

    def _evaluator(self, game: Game, network: line_network.LineNetwork | None) -> Evaluator:
        evaluator = new_evaluator(self.shape, self.weights, game)
        if network:
            evaluator = line_network.adding_value(evaluator, network)
        return remembering(evaluator, game.rules)

    def _line_network(self, game: Game) -> line_network.LineNetwork | None:
        if not self.shape.line_network:
            return None
        head = line_network.new_head(*(getattr(self.weights, it) for it in LINE_HEAD))
        return line_network.new_line_network(game, self.weights.lines, head)

    def worths(self, game: Game) -> dict[str, float]:
        """The one figure for each piece and feature, wherever its parts lie among the weights."""
        return explaining.piece_values(self.shape, self.weights, game)

    def terms(self, position: Position) -> list[Term]:
        [counts], [phase] = dense_inputs(self.shape, position.game, position.state()[None])
        opening, endgame = self.weights.dense.T
        weights = phase * opening + (1 - phase) * endgame
        worths, kinds = self.worths(position.game), position.game.pieces.kinds
        terms: dict[str, Term] = {}  # a feature with a kind's name counts the same pieces
        for name, count, weight in zip(self.names, counts.tolist(), weights.tolist(), strict=True):
            weight += terms[name].weight if name in terms else 0
            weight = worths.get(name, weight) if name in kinds else weight
            terms[name] = Term(name, count, weight, count * weight + 0.0)
        whole = self.value_function(position.game)(position)
        rest = whole - sum(term.score for term in terms.values())
        label = "placement and numbers" if self.shape.calibration() else "placement"
        label += ", and the MLP" if self.shape.mlp_units else ""
        label += ", and the line network" if self.shape.line_network else ""
        return [*terms.values(), Term(label, rest, 1.0, rest)]

    def explain(self, game: Game) -> Explanation:
        return explaining.explain(self.shape, self.weights, game)


def tensor_shapes(shape: Shape, game: Game) -> dict[str, tuple[int, int]]:
    layout, units = lay_out(game, shape), shape.nnue_units
    mlp_units, padded = shape.mlp_units or 0, -(-len(layout.dense) // LANES) * LANES
    return {
        "dense": (len(layout.dense), 2),
        "tables": (layout.entries, 2),
        "inputs": (layout.input_rows if units else 1, units),
        "outputs": (2, 2 * units),
        "mlp_inputs": (mlp_units, padded) if mlp_units else (0, 0),
        "mlp_outputs": (2, mlp_units) if mlp_units else (0, 0),
        "lines": (ROWS, LANES) if shape.line_network else (0, 0),
        "line_hidden": (UNITS + 1, HIDDEN) if shape.line_network else (0, 0),
        "line_value": (1, HIDDEN) if shape.line_network else (0, 0),
        "line_query": (HIDDEN + 1, UNITS) if shape.line_network else (0, 0),
    }


def _is_kept(name: str, size: tuple[int, ...]) -> bool:
    """A file has no tensors for an MLP or a line network that it lacks."""
    return name not in OPTIONAL or all(size)
