"""What both evolved networks are: dense layers with one output."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from plybreed.brains import layers
from plybreed.brains.brain import VectorBrain
from plybreed.brains.networks import packed
from plybreed.brains.tensors import read_tensor
from plybreed.games.board import Square
from plybreed.games.game import Game
from plybreed.native import Floats, Ints, SingleGrid, Singles, bind, kernel
from plybreed.support.errors import InputError, check_keys

ACTIVATIONS = {"relu": layers.RELU, "sigmoid": layers.SIGMOID, "tanh": layers.TANH}
MAX_LAYERS, MAX_WIDTH, MAX_WEIGHTS = 16, 4096, 4_000_000
MAX_WEIGHT = 1e6  # with layers.MAX_ACTIVATION, it keeps every sum finite


class EvolvedNetwork(VectorBrain):
    """Its first inputs are the game's squares."""

    layers: Sequence[SingleGrid]
    """Each has its biases, and then a row for each input."""
    activation: str

    def parameters(self) -> Ints:
        return self._packed

    @cached_property
    def _packed(self) -> Ints:
        return packed.pack(self.layers).view(np.int32)

    @property
    def _sizes(self) -> list[int]:
        """Of the inputs, each hidden layer and the output."""
        return [*(len(layer) - 1 for layer in self.layers), 1]

    def _named_layers(self) -> dict[str, SingleGrid]:
        return {f"layer_{number}": layer for number, layer in enumerate(self.layers, 1)}

    def _new_network(self) -> packed.Network:
        return packed.new_network(self.layers, ACTIVATIONS[self.activation])

    def _gains(self, game: Game, amount: float) -> dict[Square, float]:
        """What each square's input adds to the output, if it alone is `amount`."""
        network, squares = self._new_network(), game.pieces.squares.values()
        network.weights[:], gains = packed.pack(self.layers), np.zeros(len(squares))
        bind(_find_gains, network)(network.new_first_sums(), np.full(len(squares), amount), gains)
        return dict(zip(squares, gains.tolist(), strict=True))


def layer_shapes(inputs: int, hidden: Sequence[int]) -> list[tuple[int, int]]:
    """Raises InputError for a network past the limits."""
    widths_fit = all(type(it) is int and 1 <= it <= MAX_WIDTH for it in hidden)
    if len(hidden) > MAX_LAYERS or not widths_fit:
        raise InputError(
            f"A network has up to {MAX_LAYERS} hidden layers, each of 1 to {MAX_WIDTH:,} units."
        )
    shapes = [(1 + before, after) for before, after in pairwise([inputs, *hidden, 1])]
    if (size := sum(rows * width for rows, width in shapes)) > MAX_WEIGHTS:
        raise InputError(f"A network has up to {MAX_WEIGHTS:,} weights, and this one has {size:,}.")
    return shapes


def read_hidden(fields: Mapping[str, Any]) -> list[int]:
    if not isinstance(fields.get("hidden"), list):
        raise InputError("A network needs `hidden`: a list of its hidden layers' sizes.")
    return fields["hidden"]


def read_layers(
    fields: Mapping[str, Any], shapes: Sequence[tuple[int, ...]], *other_keys: str
) -> list[SingleGrid]:
    named = {f"layer_{number}": shape for number, shape in enumerate(shapes, 1)}
    check_keys(fields, (*other_keys, "hidden", *named), "key")
    return [read_tensor(fields, name, shape, MAX_WEIGHT) for name, shape in named.items()]


def shaped_like(models: Sequence[SingleGrid], vector: Floats) -> list[SingleGrid]:
    """The start of `vector`, cut into layers."""
    parts = np.split(vector.astype(np.float32), np.cumsum([model.size for model in models]))
    return [part.reshape(model.shape) for part, model in zip(parts, models, strict=False)]


@kernel
def _find_gains(network: packed.Network, sums: Singles, amounts: Floats, gains: Floats) -> None:
    for square in range(len(gains)):
        packed.copy_sums(sums, network.weights)
        gains[square] = -packed.output(network, sums)
        layers.add_input(sums, network.first_layer, 1 + square, amounts[square])
        gains[square] += packed.output(network, sums)
