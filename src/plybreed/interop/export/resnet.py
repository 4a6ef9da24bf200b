"""The residual network as a graph. `brains.resnet` says what its layers and inputs are."""

from collections.abc import Callable
from itertools import product

import numpy as np

from plybreed.brains.resnet.arrays import ArrayInputs
from plybreed.brains.resnet.boards import BoardInputs
from plybreed.brains.resnet.brain import ResNetBrain
from plybreed.brains.resnet.inputs import FILLED, NO_CELL, NUMBER, VACATED
from plybreed.brains.resnet.layouts import Layout
from plybreed.brains.resnet.novelty import novelty_matrices
from plybreed.brains.tensors import Tensor
from plybreed.games.number_encoding import WORD
from plybreed.interop.export.graph import INT64, Port, Value
from plybreed.interop.export.inputs import GraphInputs, ramp_heights


def add_resnet(inputs: GraphInputs, brain: ResNetBrain) -> None:
    graph, weights, (known, blocks, channels) = inputs.graph, brain.weights, brain.architecture
    encode: Callable[..., tuple[Value | None, Value]] = (
        _encoded_array if isinstance(known, ArrayInputs) else _encoded_board
    )
    cells, (planes, scalars) = known.cells, encode(inputs, known)
    x = (graph.join(inputs.movers) @ weights.cell_biases).reshape(cells, channels)
    if planes:
        x = _convolve(planes, weights.stem, brain) + x
    x = (x + (scalars @ weights.scalars).reshape(1, channels)).then("Relu")
    matrices = np.split(weights.convolutions, 2 * blocks)
    for block, pooling in enumerate(np.split(weights.pooling, blocks)):
        bias = x.reduce("Sum") / cells @ pooling + weights.biases[2 * block]
        inner = (_convolve(x, matrices[2 * block], brain) + bias.reshape(1, channels)).then("Relu")
        x += _convolve(inner, matrices[2 * block + 1], brain) + weights.biases[2 * block + 1]
        x = x.then("Relu")
    pooled = graph.join([x.reduce("Sum") / cells, x.reduce("Max")])
    head = (pooled @ weights.head + weights.head_biases).then("Relu")
    values = head @ weights.value.T
    if known.novelty:
        seen = graph.join([planes.reshape(cells * known.planes), scalars]) if planes else scalars
        values += inputs.for_mover(lambda side: seen @ novelty_matrices(known)[side])
    if known.return_unit:
        meaning = "what each side's return will gain, beyond any scores so far, from the mover on"
        gains = values * known.return_unit
        graph.output("gains", gains, Port((known.players,), meaning))
    else:
        graph.output("value", values, Port((), "the log odds that the mover wins"))
    by_cell = (x @ weights.cell_outputs.T).reshape(cells * NUMBER)
    add_policy: Callable[..., None] = (
        _add_array_policy if isinstance(known, ArrayInputs) else _add_board_policy
    )
    add_policy(inputs, known, by_cell, head, weights.number_outputs)


def _add_board_policy(
    inputs: GraphInputs, known: BoardInputs, by_cell: Value, head: Value, outputs: Tensor
) -> None:
    graph, sides = inputs.graph, known.players
    on_board = known.views().reshape(sides, inputs.width, inputs.height).swapaxes(1, 2)
    places = on_board[:, None] * NUMBER + np.arange(NUMBER)[:, None, None]
    graph.output(
        "cell_logits",
        inputs.by_side(lambda side: by_cell.take(places[side].ravel())),
        Port(places.shape[1:], "by way of changing, height and width: what a move's logit gains"),
    )
    by_number, by_rank = np.split(outputs, [sides * known.numbers])
    graph.output(
        "number_logits",
        head @ by_number.T,
        Port((sides, known.numbers), "by side and a move's number: what its logit gains"),
    )
    if known.ranks:
        graph.output(
            "rank_logits",
            head @ np.vstack([np.zeros_like(by_rank[0]), by_rank]).T,
            Port((1 + known.ranks,), "by its rank among moves that are alike: what a logit gains"),
        )
    graph.labels["symmetric"] = known.symmetric


def _add_array_policy(
    inputs: GraphInputs, known: ArrayInputs, by_cell: Value, head: Value, outputs: Tensor
) -> None:
    def logits(side: int) -> Value:
        total = head @ np.split(outputs, known.copies)[side % known.copies][: len(known.moves)].T
        cells = np.reshape(known.move_cells, (known.players, -1, 2))[side]
        for term, own in zip((VACATED, FILLED), cells.T, strict=True) if cells.size else ():
            total += by_cell.take(own.clip(0) * NUMBER + term) * (own != NO_CELL)
        return total

    inputs.graph.labels["moves"] = known.moves
    meaning = "of each move whose code `moves` lists, whether it is legal or not"
    inputs.graph.output("logits", inputs.for_mover(logits), Port((len(known.moves),), meaning))


def _encoded_board(inputs: GraphInputs, known: BoardInputs) -> tuple[Value | None, Value]:
    """The planes, by cell as the network sees it, and the scalars."""
    cells, scalars = inputs.cells, [*inputs.movers]
    if known.extra_ramps:
        scalars.append(_copies(inputs, inputs.heights(np.array(known.extra_ramps)), known.copies))
    if known.count_ramps:
        ramps = np.repeat(known.count_ramps, cells, axis=0)
        ramps[:, WORD] = np.tile(inputs.game.cell_words, len(known.count_ramps))
        source, planes = (
            _copies(inputs, inputs.heights(ramps), known.copies),
            np.arange(known.planes),
        )
    elif not inputs.layout.names[0].startswith("own "):  # it has no board, so they are empty
        source, planes = inputs.planes * 0, np.zeros(known.planes, int)
    else:
        pieces, marks = np.split(np.arange(known.planes), [known.players * known.kinds])
        source, planes = inputs.planes, np.append(pieces.reshape(known.players, -1).T, marks)
    places = planes * cells + np.argsort(known.views())[:, :, None]
    seen = inputs.by_side(lambda side: source.take(places[side].ravel()))
    return seen.reshape(cells, known.planes), inputs.graph.join(scalars)


def _encoded_array(inputs: GraphInputs, known: ArrayInputs) -> tuple[Value | None, Value]:
    graph, steps = inputs.graph, np.array(known.steps)
    in_planes = np.arange(np.prod(known.shape)).reshape(known.shape).swapaxes(1, 2).ravel()
    entries = np.argsort(in_planes)[Layout.of(known.shape).entries]
    parts = [inputs.planes.take(entries[:, steps == 0]).clip(-1, 1)]
    if known.ramps:
        ramps = np.array(known.ramps)
        counts = inputs.planes.take(entries[:, ramps[:, WORD]]) / steps[ramps[:, WORD]]
        counts = counts.then("Round")
        parts.append(ramp_heights(ramps, counts, lambda: counts.cast(INT64)))
    seen = graph.join(parts)
    if known.copies > 1:
        seen = graph.join([seen * it.reshape(1, 1) for it in inputs.movers])
    if known.planes:
        return seen, graph.join(inputs.movers)
    return None, graph.join([*inputs.movers, seen.reshape(known.scalars - known.players)])


def _copies(inputs: GraphInputs, heights: Value, copies: int) -> Value:
    """With one for each side, the mover's is filled and the rest are 0."""
    return inputs.graph.join([heights * it for it in inputs.movers]) if copies > 1 else heights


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
