"""The brain that TD learning trains: n-tuples, a network or their sum, valuing each side."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains.brain import Explanation, MoveBrain, ValueBrain
from plybreed.brains.learned.td import afterstates, explaining
from plybreed.brains.learned.td.afterstates import Valuer
from plybreed.brains.learned.td.calibration import Calibration, is_sound
from plybreed.brains.learned.td.network import Network, new_network
from plybreed.brains.learned.td.ntuples import NTuples, new_ntuples, table_size
from plybreed.brains.learned.td.reading import Layout, new_reader
from plybreed.brains.seats import Evaluator, Seat
from plybreed.brains.tensors import InPlaceBrain, read_tensor
from plybreed.games.game import Game
from plybreed.native import SingleGrid, Singles
from plybreed.native.lanes import LANES, aligned_singles
from plybreed.support.errors import InputError, check_keys

MAX_WEIGHT = 1e18


class Weights(NamedTuple):
    """As `NTuples` and `Network` have them. All but the `inputs` are in the game's own points."""

    tables: SingleGrid
    inputs: SingleGrid
    outputs: SingleGrid
    biases: Singles

    def copied(self) -> "Weights":
        copies = Weights._make(aligned_singles(it.size).reshape(it.shape) for it in self)
        for copy, tensor in zip(copies, self, strict=True):
            copy[:] = tensor
        return copies


class TdBrain(ValueBrain, MoveBrain, InPlaceBrain):
    kind = "td"
    offers = ValueBrain.offers | MoveBrain.offers
    weights: Weights

    def __init__(self, calibration: Calibration, weights: Weights, bounds: Singles) -> None:
        """`bounds` are the lowest and highest returns that it has seen."""
        self.calibration, self.weights, self.bounds = calibration, weights, bounds

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        check_keys(fields, (*Calibration._fields, *Weights._fields, "bounds"), "key")
        for name in (*Calibration._fields, "inputs"):
            kind = np.dtype(np.float32 if name in ("scales", "inputs") else np.int64)
            if not isinstance(fields[name], np.ndarray) or fields[name].dtype != kind:
                raise InputError(f"{name} must be a tensor of {kind}, in a .safetensors file.")
        arrays = (np.require(fields[name], requirements=["C", "W"]) for name in Calibration._fields)
        if not is_sound(calibration := Calibration._make(arrays), game):
            raise InputError(f"Its inputs are not the cells and numbers that {game} has now.")
        units = max(fields["inputs"].shape[-1:], default=0) // LANES * LANES
        shapes = tensor_shapes(calibration, units, game)
        weights = Weights._make(read_tensor(fields, *it, MAX_WEIGHT) for it in shapes.items())
        return cls(calibration, weights.copied(), read_tensor(fields, "bounds", (2,), MAX_WEIGHT))

    def fields(self) -> dict[str, Any]:
        return self.calibration._asdict() | self._tensors() | {"bounds": self.bounds}

    @property
    def hidden_units(self) -> int:
        return self.weights.inputs.shape[1]

    @property
    def has_ntuples(self) -> bool:
        return len(self.calibration.ntuples) > 0

    def evaluator(self, game: Game) -> Evaluator:
        return afterstates.as_evaluator(self.valuer(game))

    def seat(self, game: Game, capacity: int) -> Seat:
        return afterstates.as_seat(self.valuer(game))

    def valuer(self, game: Game) -> Valuer:
        layout = Layout.of(game, measured=self.hidden_units > 0)
        reader = new_reader(game, layout, self.calibration.scales)
        return afterstates.new_valuer(game, reader, self.parts(game), self.bounds, layout.width)

    def parts(self, game: Game) -> tuple[Network, NTuples]:
        """They read its weights in place."""
        _, ramps, usual, ntuples, edges = self.calibration
        tables, inputs, outputs, biases = self.weights
        cells = len(game.cell_words) * self.has_ntuples
        network = new_network(ramps, usual, inputs, outputs, biases)
        return network, new_ntuples(ntuples, edges, cells, tables)

    def explain(self, game: Game) -> Explanation:
        return explaining.explain(self.valuer(game), self.calibration.ntuples, game)


def tensor_shapes(calibration: Calibration, units: int, game: Game) -> dict[str, tuple[int, ...]]:
    sides, units = game.players, max(units, LANES) if len(calibration.usual) else 0
    return {
        "tables": (sides, table_size(calibration.ntuples, calibration.edges, sides)),
        "inputs": (len(calibration.ramps) + sides, units),
        "outputs": (sides * sides, units),
        "biases": (sides * sides,),
    }
