"""A network that scores positions through their square sub-boards. After Blondie24 (2001).

Each square is an input: 1 for a man, the evolved `king` for a king, and the negative for the
enemy's. The first layer has a unit for each sub-board from 3x3 up, linked to its squares alone. The
sum of the inputs is added to the output. The network sees every position of a search from the side
that is searching. The output is left without its tanh, which would change no choice.
"""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains import layers
from plybreed.brains.brain import Explanation, Term, ValueBrain
from plybreed.brains.memo import remembering
from plybreed.brains.networks import evolved, packed
from plybreed.brains.seats import MAX_VALUE, UNIT, Evaluator
from plybreed.games.caching import kept_for_each_game
from plybreed.games.game import Game
from plybreed.games.pieces import ListPieces
from plybreed.games.position import Position
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Ints,
    SingleGrid,
    Singles,
    WordGrid,
    Words,
    bind_all,
    copy_words,
    inline_kernel,
    kernel,
    lowest_bit,
    popcount,
    unsigned,
    without_lowest_bit,
)
from plybreed.support.errors import InputError

Mask = np.ndarray[tuple[int, int], np.dtype[np.bool]]

SMALLEST_SUB_BOARD = 3
LIGHTEST_KING, HEAVIEST_KING = 1.0, 3.0
UPDATES_BEFORE_REFRESH = 4096  # so that rounding cannot build up in the sums
ROOT_SIDE, UPDATES = range(2)  # in `status`


class SpatialBrain(ValueBrain, evolved.EvolvedNetwork):
    kind = "spatial"
    activation = "tanh"

    def __init__(self, king: float, matrices: Sequence[SingleGrid], links: Mask) -> None:
        """`links` marks the weights of the first layer that exist. The rest are 0."""
        self.king, self.layers, self.links = king, matrices, links

    @classmethod
    def blank(cls, game: Game, hidden: Sequence[int], king: float) -> Self:
        links = _sub_board_links(game)
        shapes = evolved.layer_shapes(len(links) - 1, [len(links.T), *hidden])
        return cls(king, [np.zeros(shape, np.float32) for shape in shapes], links)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        hidden, king = evolved.read_hidden(fields), fields.get("king")
        if not isinstance(king, int | float) or not LIGHTEST_KING <= king <= HEAVIEST_KING:
            raise InputError(
                f"`king` must be a number from {LIGHTEST_KING:g} to {HEAVIEST_KING:g}."
            )
        blank = cls.blank(game, hidden, king)
        matrices = evolved.read_layers(fields, [layer.shape for layer in blank.layers], "king")
        if matrices[0][~blank.links].any():
            raise InputError("layer_1 links a unit to a square outside its sub-board.")
        return cls(float(king), matrices, blank.links)

    def fields(self) -> dict[str, Any]:
        return {"king": self.king, "hidden": self._hidden} | self._named_layers()

    def vector(self) -> Floats:
        """The king comes last."""
        dense = (layer.ravel() for layer in self.layers[1:])
        return np.concatenate([self.layers[0][self.links], *dense, [self.king]])

    def with_vector(self, vector: Floats) -> Self:
        first, linked = np.zeros_like(self.layers[0]), np.count_nonzero(self.links)
        first[self.links] = vector[:linked]
        dense = evolved.shaped_like(self.layers[1:], vector[linked:])
        return type(self)(round(float(vector[-1]), 6), [first, *dense], self.links)

    def with_flat_weights(self, weights: Floats, game: Game) -> Self:
        """An optimiser need not know the king's bounds."""
        king = weights[-1].clip(LIGHTEST_KING, HEAVIEST_KING)
        return super().with_flat_weights(np.append(weights[:-1], king), game)

    def size(self) -> int:
        return int(self.links.sum()) + sum(layer.size for layer in self.layers[1:])

    def vitals(self) -> dict[str, float]:
        return {"king": self.king, "typical": float(np.abs(self.vector()[:-1]).mean())}

    def seating(self) -> Hashable:
        return self.kind, *self._hidden

    def evaluator(self, game: Game) -> Evaluator:
        return remembering(self.bare_evaluator(game), game.rules)

    def bare_evaluator(self, game: Game) -> Evaluator:
        pieces, network = game.pieces, self._new_network()
        accumulator = _Accumulator(
            network,
            pieces.lister(),
            pieces.perspectives(),
            sets=pieces.new_sets(),
            seen=pieces.new_sets(),
            piece_values=np.ones(2, np.float32),
            sums=network.new_first_sums(),
            status=np.zeros(2, np.int64),
        )
        return Evaluator(*bind_all(accumulator, _begin, _focus, _evaluate))

    def terms(self, position: Position) -> list[Term]:
        pieces, state = position.game.pieces, position.state()
        own, other = pieces.counts(state[None]).reshape(2, -1)[:: -1 if position.mover else 1]
        leads = zip(pieces.kinds, (own - other).tolist(), (1.0, self.king), strict=False)
        terms = [Term(kind, lead, value, lead * value) for kind, lead, value in leads]
        rest = self.value_function(position.game)(position) - sum(term.score for term in terms)
        return [*terms, Term("network", rest, 1.0, rest)]

    def explain(self, game: Game) -> Explanation:
        values = zip(game.pieces.kinds, (1.0, self.king), strict=False)
        maps = {f"One of its {kind} here": self._gains(game, value) for kind, value in values}
        sizes = "-".join(map(str, self._sizes))
        brief = f"A {sizes} network ({self.size():,} weights) over sub-boards."
        brief += f" A king is {self.king:g} men." * (len(game.pieces.kinds) > 1)
        text = f"{brief}\nOn an empty board, beyond the piece's own worth, the first side gains:"
        data = {"hidden": self._hidden, "weights": self.size(), "king": self.king}
        return Explanation(text, [brief], data, maps=maps)

    @property
    def _hidden(self) -> list[int]:
        return self._sizes[2:-1]

    @cached_property
    def _packed(self) -> Ints:
        return np.append(packed.pack(self.layers), np.float32(self.king)).view(np.int32)


@kept_for_each_game
def _sub_board_links(game: Game) -> Mask:
    """By bias or square, and unit."""
    board, pieces = game.position().board(), game.pieces
    game.require_duel("A spatial brain", "Use weights or mlp.")
    if len(pieces.kinds) > 2 or min(board.width, board.height) < SMALLEST_SUB_BOARD:
        raise InputError(
            f"A spatial network needs a board of 3x3 or more, and two kinds of piece at most. "
            f"{game} has {board.width}x{board.height} and {len(pieces.kinds)}."
        )
    x, y = np.array(list(pieces.squares.values())).T
    units = [
        [True, *((left <= x) & (x < left + size) & (bottom <= y) & (y < bottom + size))]
        for size in range(SMALLEST_SUB_BOARD, min(board.width, board.height) + 1)
        for bottom in range(board.height - size + 1)
        for left in range(board.width - size + 1)
    ]
    return np.array(units).T


class _Accumulator(NamedTuple):
    """The first layer's sums, updated incrementally: a search's next position differs little."""

    network: packed.Network
    list_pieces: ListPieces
    perspectives: WordGrid
    sets: WordGrid
    seen: WordGrid
    """The pieces that `sums` stands for."""
    piece_values: Singles
    sums: Singles
    status: Words


@kernel
def _begin(accumulator: _Accumulator, parameters: Ints) -> None:
    copy_words(accumulator.network.weights.view(np.int32), parameters[:-1])
    accumulator.piece_values.view(np.int32)[1] = parameters[-1]
    _clear(accumulator)


@kernel
def _focus(accumulator: _Accumulator, state: Words) -> None:
    accumulator.status[ROOT_SIDE] = state[MOVER]
    _clear(accumulator)


@kernel
def _evaluate(accumulator: _Accumulator, state: Words) -> int:
    accumulator.status[UPDATES] += 1
    if accumulator.status[UPDATES] > UPDATES_BEFORE_REFRESH:
        _clear(accumulator)
    accumulator.list_pieces(state, accumulator.sets)
    value, kinds, root_side = 0.0, len(accumulator.sets) // 2, accumulator.status[ROOT_SIDE]
    for side in range(2):
        for kind in range(kinds):
            piece = accumulator.piece_values[kind]
            piece = piece if side == root_side else -piece
            value += piece * _update(accumulator, side * kinds + kind, piece)
    value += packed.output(accumulator.network, accumulator.sums)
    value = min(max(value * UNIT, -MAX_VALUE), MAX_VALUE)
    return round(value if state[MOVER] == root_side else -value)


@inline_kernel
def _clear(accumulator: _Accumulator) -> None:
    packed.copy_sums(accumulator.sums, accumulator.network.weights)
    accumulator.seen.fill(0)
    accumulator.status[UPDATES] = 0


@inline_kernel
def _update(accumulator: _Accumulator, row: int, piece: float) -> int:
    """Bring the sums up to date with one set of pieces, and return how many it has."""
    count, numbers = 0, accumulator.perspectives[unsigned(accumulator.status[ROOT_SIDE])]
    for word in range(len(accumulator.sets[0])):
        squares = accumulator.sets[unsigned(row), word]
        changed = squares ^ accumulator.seen[unsigned(row), word]
        accumulator.seen[unsigned(row), word] = squares
        count += popcount(squares)
        while changed:
            at, changed = lowest_bit(changed), without_lowest_bit(changed)
            amount = piece if squares >> at & 1 else -piece
            square = numbers[unsigned(64 * word + at)]
            layers.add_input(accumulator.sums, accumulator.network.first_layer, 1 + square, amount)
    return count
