"""Which graph each brain is, and the graphs of those that are only a few dense layers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from plybreed.brains.brain import Brain
from plybreed.brains.networks.mlp import MlpBrain
from plybreed.brains.networks.spatial import SpatialBrain
from plybreed.brains.policy.brain import PolicyBrain
from plybreed.brains.tensors import Tensor
from plybreed.brains.weights import WeightsBrain
from plybreed.games.game import Game
from plybreed.games.python.game import PythonGame
from plybreed.interop.export.graph import Graph, Port, Value
from plybreed.interop.export.inputs import GraphInputs, named_features
from plybreed.interop.export.learned import VALUE, add_learned
from plybreed.interop.export.resnet import add_resnet
from plybreed.support.errors import InputError


def graph_of(brain: Brain, game: Game) -> Graph:
    graph, has_two_sided_planes = Graph(), game.players == 2 and not isinstance(game, PythonGame)
    if isinstance(brain, WeightsBrain) and not has_two_sided_planes:
        features = named_features(graph, brain.evaluation, brain.flat_names())
        graph.output("value", features @ brain.vector()[:, None], VALUE)
    elif brain.kind not in BUILDERS:
        raise InputError(
            f"A {brain.kind} brain cannot be written as a network. These can: "
            f"{', '.join(BUILDERS)}. Try .json."
        )
    elif brain.kind != "resnet" and not has_two_sided_planes:
        raise InputError(
            f"A {brain.kind} brain is written as a network only for a board with two sides, which "
            f"{game} is not. Try .json."
        )
    else:
        BUILDERS[brain.kind](GraphInputs(graph, game), brain)
    return graph


def _add_weights(inputs: GraphInputs, brain: WeightsBrain) -> None:
    """In a user's game, piece-square tables are read off the planes."""
    names, kinds = brain.flat_names(), list(inputs.game.pieces.kinds)
    if not inputs.knows_side or brain.evaluation != "squares":
        value = inputs.features(brain.evaluation, names) @ brain.vector()[:, None]
    else:
        worths, by_square = np.split(brain.vector(), [len(kinds)])
        tables = worths[:, None] + by_square.reshape(2, len(kinds), inputs.cells)
        signed = [np.reshape([tables[side], -tables[1 - side]], (-1, 1)) for side in (0, 1)]
        value = inputs.by_side(lambda side: inputs.pieces() @ signed[side])
    inputs.graph.output("value", value, VALUE)


def _add_spatial(inputs: GraphInputs, brain: SpatialBrain) -> None:
    worths, squares = (
        np.array([1, brain.king])[: len(inputs.game.pieces.kinds)],
        len(brain.links) - 1,
    )
    board = inputs.pieces() @ np.kron(np.append(worths, -worths)[:, None], np.eye(squares))
    value = _dense(board, brain.layers, brain.activation) + board @ np.ones((squares, 1))
    inputs.graph.output("value", value, VALUE)


def _add_mlp(inputs: GraphInputs, brain: MlpBrain) -> None:
    game, graph = inputs.game, inputs.graph
    graph.labels["squares"] = list(map(game.position().board().name, game.pieces.squares.values()))
    graph.labels["kinds"] = list(game.pieces.kinds)
    shape = 1 + brain.history, len(game.pieces.squares)
    meaning = (
        "by board and square, as the mover sees them. The first board has -1 where the move takes "
        "its pieces from and 1 where they arrive. The rest are the positions that it has moved "
        "from, newest first, with n for its nth kind of piece and -n for the enemy's"
    )
    boards = graph.input("boards", Port(shape, meaning)).reshape(shape[0] * shape[1])
    graph.output("score", _dense(boards, brain.layers, brain.activation), Port((), "the move's"))


def _add_policy(inputs: GraphInputs, brain: PolicyBrain) -> None:
    graph, design, (matrix, biases) = inputs.graph, brain.design, brain.weights
    rows = design.rows(inputs.game)
    graph.labels["encoding"] = design.encoding
    meaning = "the encoding's inputs, then any 8 random bits, then any recurrent units"
    starts = range(rows.bias + 1, rows.outputs + 1, design.width)
    later = [
        np.vstack([biases[start:end], matrix[start:end].T])
        for start, end in zip(starts, [*starts[1:], rows.end], strict=True)
    ]
    layers = [np.roll(matrix[: rows.bias + 1], 1, axis=0), *later]
    outputs = _dense(graph.input("inputs", Port((rows.bias,), meaning)), layers, design.activation)
    meaning = "the encoding's outputs, then the logits of any recurrent units, last first"
    graph.output("outputs", outputs, Port((rows.end - rows.outputs,), meaning))


def _dense(x: Value, layers: Sequence[Tensor], activation: str) -> Value:
    """Each layer has its biases, and then a row for each input."""
    for layer in layers[:-1]:
        x = (x @ layer[1:] + layer[0]).then(activation.capitalize())
    return x @ layers[-1][1:] + layers[-1][0]


BUILDERS: dict[str, Callable[[GraphInputs, Any], None]] = {
    "resnet": add_resnet,
    "learned": add_learned,
    "weights": _add_weights,
    "spatial": _add_spatial,
    "mlp": _add_mlp,
    "policy": _add_policy,
}
