"""A `learned` brain as a graph. It rounds as the quantised evaluation does."""

from typing import NamedTuple

import numpy as np

from plybreed.brains.layers import MAX_ACTIVATION
from plybreed.brains.learned.brain import LearnedBrain
from plybreed.brains.learned.line_network import POOLING, ROW_ONE, THRESHOLD, UNITS
from plybreed.brains.learned.lines import AXES, DIGIT_SHIFT, PLACE_MASK, lines_of
from plybreed.brains.learned.nnue import ACTIVATION_BITS, QUANTISED_ONE, SQUARED_ONE
from plybreed.brains.learned.ramps import LEVEL_BITS
from plybreed.brains.learned.shape import BIAS, COUNTS, MIRRORED, Layout, lay_out
from plybreed.brains.seats import UNIT
from plybreed.brains.tensors import Tensor
from plybreed.games.game import Game
from plybreed.interop.export.graph import INT64, Port, Value
from plybreed.interop.export.inputs import GraphInputs

LEVELS = 1 << LEVEL_BITS
VALUE = Port((), "the position's worth to the mover")


def add_learned(inputs: GraphInputs, brain: LearnedBrain) -> None:
    game, layout = inputs.game, lay_out(inputs.game, brain.shape)
    pieces, kinds, ramps = inputs.pieces(), len(game.pieces.kinds), layout.ramps.rows
    dense = [inputs.leads()]
    if brain.shape.features:
        dense.append(inputs.features(brain.shape.features, brain.names[COUNTS + kinds :]))
    levels = (inputs.heights(ramps) * LEVELS + 0.5).then("Floor") if len(ramps) else None
    sparse = _Sparse(game, layout, brain, pieces, levels)
    counts = inputs.graph.join(dense)
    by_phase = counts @ brain.weights.dense[COUNTS:] + brain.weights.dense[BIAS]
    if brain.shape.mlp_units:
        first_layer = brain.weights.mlp_inputs.T[: len(layout.dense)]
        sums = counts @ first_layer[COUNTS:] + first_layer[BIAS]
        by_phase += sums.clip(0, MAX_ACTIVATION) @ brain.weights.mlp_outputs.T
    if brain.shape.line_network:
        by_phase += _line_value(pieces, brain, game)
    by_phase += inputs.by_side(sparse.thousandths) / UNIT
    weights = np.tile(layout.indexing.phase_weights, 2)[:, None] / layout.indexing.full_phase
    opening, endgame = by_phase.take([0]), by_phase.take([1])
    inputs.graph.output(
        "value", endgame + (inputs.counts @ weights).clip(0, 1) * (opening - endgame), VALUE
    )


def _line_value(pieces: Value, brain: LearnedBrain, game: Game) -> Value:
    lines, weights, graph = lines_of(game), brain.weights, pieces.graph
    own, enemy = map(pieces.take, np.split(np.arange(2 * len(lines.touches)), 2))
    # Each line sees the squares that see it, so the touches in order of place are its own.
    places = (lines.touches & PLACE_MASK).ravel()
    by_place = np.argsort(places, kind="stable").reshape(len(lines.bare), -1).T
    seen = (own + enemy * 2).take(by_place // lines.touches.shape[1])
    codes = (seen * (lines.touches.ravel()[by_place] >> DIGIT_SHIFT)).reduce("Sum") + lines.bare
    by_axis = codes.take(np.arange(len(lines.bare)).reshape(-1, AXES).T).cast(INT64)
    rows = graph.constant(lines.rows, np.int64).then("Gather", by_axis, axis=0)
    sums = graph.constant(weights.lines / ROW_ONE).then("Gather", rows, axis=0).reduce("Sum")
    units = (sums - THRESHOLD).clip(0, MAX_ACTIVATION).reshape(len(lines.touches), UNITS)
    is_empty = ((own + enemy) * -1 + 1).reshape(len(lines.touches), 1)
    pooled = (units * is_empty).reduce("Sum") * POOLING
    hidden = pooled @ weights.line_hidden[:-1] + weights.line_hidden[-1]
    return hidden.clip(0, MAX_ACTIVATION) @ weights.line_value.T


class _Sparse(NamedTuple):
    """The parts that depend on which side is to move."""

    game: Game
    layout: Layout
    brain: LearnedBrain
    pieces: Value
    levels: Value | None

    def thousandths(self, mover: int) -> Value:
        """By phase."""
        indexing, tables = self.layout.indexing, self.brain.weights.tables
        bits = self._bits(mover)
        total = self.pieces @ np.zeros((len(bits), 2))
        if self.layout.ntuples:
            digits = np.split(indexing.digits[bits], 2, axis=1)[mover]
            entries = (self.pieces @ digits + indexing.bases[mover]).cast(INT64)
            total = total.graph.constant(tables).then("Gather", entries, axis=0).reduce("Sum")
        if self.levels:
            total += self.levels @ self._ramp_rows(tables, mover) / LEVELS
        if self.brain.shape.nnue_units:
            halves = [self._activations(bits, side) for side in (mover, 1 - mover)]
            total += total.graph.join(halves) @ self.brain.weights.outputs.T / SQUARED_ONE
        return total

    def _activations(self, bits: Tensor, side: int) -> Value:
        indexing, first_layer = self.layout.indexing, self.brain.weights.inputs
        sums = self.pieces @ first_layer[indexing.nnue_rows[side, bits]]
        if indexing.right_half:
            mirrored = self.pieces @ first_layer[indexing.nnue_rows[side + MIRRORED, bits]]
            sums += (mirrored - sums) * (self.pieces @ self._kings_on_the_right(bits, side))
        if self.levels:
            parts = self.levels.reshape(len(self.layout.ramps.rows), 1) * self._ramp_rows(
                first_layer, side
            )
            sums += (parts / LEVELS + 0.5).then("Floor").reduce("Sum")
        clipped = (sums + first_layer[0]).clip(0, QUANTISED_ONE)
        return ((clipped * clipped + QUANTISED_ONE // 2) / (1 << ACTIVATION_BITS)).then("Floor")

    def _bits(self, mover: int) -> Tensor:
        """Each of `pieces` as the layout numbers it."""
        pieces = self.game.pieces
        rows = np.roll(np.arange(2 * len(pieces.kinds)), mover * len(pieces.kinds))
        return (64 * pieces.words * rows[:, None] + list(pieces.squares)).ravel()

    def _kings_on_the_right(self, bits: Tensor, side: int) -> Tensor:
        indexing, (rows, squares) = self.layout.indexing, np.divmod(bits, 64)
        kings = rows == side * len(self.game.pieces.kinds) + indexing.king
        return (kings * (np.int64(indexing.right_half) >> squares & 1))[:, None]

    def _ramp_rows(self, tensor: Tensor, side: int) -> Tensor:
        return np.split(tensor[-2 * len(self.layout.ramps.rows) :], 2)[side]
