"""The residual network as a graph. `brains.resnet` says what its layers and inputs are."""

from itertools import product

import numpy as np

from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.brains.resnet.inputs import NUMBER
from plybreed.brains.tensors import Tensor
from plybreed.games.number_encoding import WORD
from plybreed.interop.export.graph import Port, Value
from plybreed.interop.export.inputs import Inputs


def add_resnet(inputs: Inputs, brain: ResNetBrain) -> None:
    graph, weights, (known, blocks, channels) = inputs.graph, brain.weights, brain.architecture
    cells, scalars = inputs.cells, _scalars(inputs, brain)
    x = _convolve(_planes(inputs, brain), weights.stem, brain)
    x += (scalars.take([0, 1]) @ weights.cell_biases).reshape(cells, channels)
    x = (x + (scalars @ weights.scalars).reshape(1, channels)).then("Relu")
    matrices = np.split(weights.convolutions, 2 * blocks)
    for block, pooling in enumerate(np.split(weights.pooling, blocks)):
        bias = x.reduce("Sum") / cells @ pooling + weights.biases[2 * block]
        inner = (_convolve(x, matrices[2 * block], brain) + bias.reshape(1, channels)).then("Relu")
        x += _convolve(inner, matrices[2 * block + 1], brain) + weights.biases[2 * block + 1]
        x = x.then("Relu")
    pooled = graph.join([x.reduce("Sum") / cells, x.reduce("Max")])
    head = (pooled @ weights.head + weights.head_biases).then("Relu")
    graph.output("value", head @ weights.value.T, Port((), "the log odds that the mover wins"))

    by_cell = (x @ weights.cell_outputs.T).reshape(cells * NUMBER)
    on_board = known.views().reshape(2, inputs.width, inputs.height).swapaxes(1, 2)
    places = on_board[:, None] * NUMBER + np.arange(NUMBER)[:, None, None]
    graph.output(
        "cell_logits",
        inputs.by_side(lambda side: by_cell.take(places[side].ravel())),
        Port(places.shape[1:], "by way of changing, height and width: what a move's logit gains"),
    )
    by_number, by_rank = np.split(weights.number_outputs, [2 * known.numbers])
    graph.output(
        "number_logits",
        head @ by_number.T,
        Port((2, known.numbers), "by side and a move's number: what its logit gains"),
    )
    if known.ranks:
        graph.output(
            "rank_logits",
            head @ np.vstack([np.zeros_like(by_rank[0]), by_rank]).T,
            Port((1 + known.ranks,), "by its rank among moves that are alike: what a logit gains"),
        )
    graph.labels["symmetric"] = known.symmetric


def _planes(inputs: Inputs, brain: ResNetBrain) -> Value:
    """By cell as the network sees it, and plane."""
    known, cells = brain.architecture.inputs, inputs.cells
    if known.count_ramps:
        ramps = np.repeat(known.count_ramps, cells, axis=0)
        ramps[:, WORD] = np.tile(inputs.game.cell_words, len(known.count_ramps))
        source, planes = (
            _copies(inputs, inputs.heights(ramps), known.copies),
            np.arange(known.planes),
        )
    else:
        pieces, marks = np.split(np.arange(known.planes), [2 * known.kinds])
        source, planes = inputs.planes, np.append(pieces.reshape(2, -1).T, marks)
    places = planes * cells + np.argsort(known.views())[:, :, None]
    return inputs.by_side(lambda side: source.take(places[side].ravel())).reshape(
        cells, known.planes
    )


def _scalars(inputs: Inputs, brain: ResNetBrain) -> Value:
    known, side = brain.architecture.inputs, inputs.mover()
    parts = [side * -1 + 1, side]
    if known.extra_ramps:
        parts.append(_copies(inputs, inputs.heights(np.array(known.extra_ramps)), known.copies))
    return inputs.graph.join(parts)


def _copies(inputs: Inputs, heights: Value, copies: int) -> Value:
    """With two, the mover's is filled and the other is 0."""
    if copies == 1:
        return heights
    side = inputs.mover()
    return inputs.graph.join([heights * (side * -1 + 1), heights * side])


def _convolve(x: Value, matrix: Tensor, brain: ResNetBrain) -> Value:
    """Each cell's window is gathered into a row, with zeros for what is off the board."""
    known, window = brain.architecture.inputs, brain.architecture.window
    board = np.arange(known.cells).reshape(known.width, known.height)
    padded = np.pad(board, [(size // 2, size // 2) for size in window], constant_values=-1)
    shifted = (
        padded[dx:, dy:][: known.width, : known.height] for dx, dy in product(*map(range, window))
    )
    neighbours = np.stack(list(shifted), axis=-1).reshape(known.cells, -1)
    rows = x.take(neighbours.clip(0)) * (neighbours >= 0)[:, :, None]
    return rows.reshape(known.cells, len(matrix)) @ matrix
