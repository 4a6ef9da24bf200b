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

from plybreed.brains.brain import (
    MAX_VALUE,
    UNIT,
    Evaluator,
    Explanation,
    Term,
    ValueBrain,
    VectorBrain,
    check_keys,
)
from plybreed.brains.memo import remembering
from plybreed.brains.networks import layers
from plybreed.brains.networks.layers import Matrix, Stack
from plybreed.errors import InputError
from plybreed.games.game import Game, kept_for_each_game
from plybreed.games.pieces import ListPieces
from plybreed.games.position import Position
from plybreed.games.rules import MOVER
from plybreed.native import (
    Floats,
    Ints,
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
from plybreed.native.lanes import aligned_singles

Mask = np.ndarray[tuple[int, int], np.dtype[np.bool]]

SMALLEST_SUB_BOARD = 3
LIGHTEST_KING, HEAVIEST_KING = 1.0, 3.0
UPDATES_BEFORE_REFRESH = 4096  # so that rounding cannot build up in the sums
VIEWER, UPDATES = range(2)  # in `status`


class SpatialBrain(ValueBrain, VectorBrain):
    kind = "spatial"

    def __init__(self, king: float, matrices: Sequence[Matrix], links: Mask) -> None:
        """`links` marks the weights of the first layer that exist. The rest are 0."""
        self.king, self.layers, self.links = king, matrices, links

    @classmethod
    def blank(cls, game: Game, hidden: Sequence[int], king: float) -> Self:
        links = _sub_board_links(game)
        shapes = layers.layer_shapes(len(links) - 1, [len(links.T), *hidden])
        return cls(king, [np.zeros(shape, np.float32) for shape in shapes], links)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        hidden, king = fields.get("hidden"), fields.get("king")
        if not isinstance(hidden, list):
            raise InputError("A network needs `hidden`: a list of its hidden layers' sizes.")
        if not isinstance(king, int | float) or not LIGHTEST_KING <= king <= HEAVIEST_KING:
            raise InputError(
                f"`king` must be a number from {LIGHTEST_KING:g} to {HEAVIEST_KING:g}."
            )
        blank = cls.blank(game, hidden, king)
        check_keys(fields, blank.fields(), "key")
        matrices = layers.read_layers(fields, [layer.shape for layer in blank.layers])
        if matrices[0][~blank.links].any():
            raise InputError("layer_1 links a unit to a square outside its sub-board.")
        return cls(float(king), matrices, blank.links)

    def fields(self) -> dict[str, Any]:
        return {"king": self.king, "hidden": self._hidden} | layers.name_layers(self.layers)

    def vector(self) -> Floats:
        """The king comes last."""
        dense = (layer.ravel() for layer in self.layers[1:])
        return np.concatenate([self.layers[0][self.links], *dense, [self.king]])

    def with_vector(self, vector: Floats) -> Self:
        sizes = [self.links.sum(), *(layer.size for layer in self.layers[1:])]
        linked, *parts = np.split(vector.astype(np.float32), np.cumsum(sizes))
        first = np.zeros_like(self.layers[0])
        first[self.links] = linked
        dense = (part.reshape(old.shape) for part, old in zip(parts, self.layers[1:], strict=False))
        return type(self)(round(float(vector[-1]), 6), [first, *dense], self.links)

    def parameters(self) -> Ints:
        return self._packed

    def size(self) -> int:
        return int(self.links.sum()) + sum(layer.size for layer in self.layers[1:])

    def vitals(self) -> dict[str, float]:
        return {"king": self.king, "typical": float(np.abs(self.vector()[:-1]).mean())}

    def seating(self) -> Hashable:
        return self.kind, *self._hidden

    def evaluator(self, game: Game) -> Evaluator:
        return remembering(self.bare_evaluator(game), game)

    def bare_evaluator(self, game: Game) -> Evaluator:
        pieces, stack = game.pieces, layers.new_stack(self.layers, "tanh")
        eye = _Eye(
            stack,
            pieces.lister(),
            pieces.views(),
            sets=pieces.new_sets(),
            seen=pieces.new_sets(),
            worths=np.ones(2, np.float32),
            sums=aligned_singles(stack.layout[0, layers.WIDTH]),
            status=np.zeros(2, np.int64),
        )
        return Evaluator(*bind_all(eye, _begin, _focus, _evaluate))

    def terms(self, position: Position) -> list[Term]:
        pieces, evaluator, state = (
            position.game.pieces,
            self.evaluator(position.game),
            position.state(),
        )
        evaluator.begin(self.parameters())
        evaluator.focus(state)
        own, other = pieces.counts(state[None]).reshape(2, -1)[:: -1 if position.mover else 1]
        terms = [
            Term(kind, lead, worth, lead * worth)
            for kind, lead, worth in zip(
                pieces.kinds, (own - other).tolist(), (1.0, self.king), strict=False
            )
        ]
        rest = evaluator.evaluate(state) / UNIT - sum(term.score for term in terms)
        return [*terms, Term("network", rest, 1.0, rest)]

    def explain(self, game: Game) -> Explanation:
        squares = list(game.pieces.squares.values())
        alone = np.eye(len(squares), dtype=np.float32)
        empty = layers.outputs(self.layers, "tanh", 0 * alone[:1])
        maps = {}
        for kind, worth in zip(game.pieces.kinds, (1.0, self.king), strict=False):
            gains = layers.outputs(self.layers, "tanh", worth * alone) - empty
            maps[f"One of its {kind} here"] = dict(zip(squares, gains.tolist(), strict=True))
        sizes = "-".join(map(str, [len(squares), len(self.links.T), *self._hidden, 1]))
        brief = f"A {sizes} network ({self.size():,} weights) over sub-boards."
        brief += f" A king is {self.king:g} men." * (len(game.pieces.kinds) > 1)
        text = f"{brief}\nOn an empty board, beyond the piece's own worth, the first side gains:"
        data = {"hidden": self._hidden, "weights": self.size(), "king": self.king}
        return Explanation(text, [brief], data, maps=maps)

    @property
    def _hidden(self) -> list[int]:
        return [len(layer) - 1 for layer in self.layers[2:]]

    @cached_property
    def _packed(self) -> Ints:
        return np.append(layers.pack(self.layers), np.float32(self.king)).view(np.int32)


@kept_for_each_game
def _sub_board_links(game: Game) -> Mask:
    """By bias or square, and unit."""
    board, pieces = game.position().board(), game.pieces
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


class _Eye(NamedTuple):
    stack: Stack
    list_pieces: ListPieces
    views: WordGrid
    sets: WordGrid
    seen: WordGrid
    """The pieces that `sums` stands for. A search's next position differs from it in a few."""
    worths: Singles
    """By kind."""
    sums: Singles
    status: Words


@kernel
def _begin(eye: _Eye, parameters: Ints) -> None:
    copy_words(eye.stack.weights.view(np.int32), parameters[:-1])
    eye.worths.view(np.int32)[1] = parameters[-1]
    _clear(eye)


@kernel
def _focus(eye: _Eye, state: Words) -> None:
    eye.status[VIEWER] = state[MOVER]
    _clear(eye)


@kernel
def _evaluate(eye: _Eye, state: Words) -> int:
    eye.status[UPDATES] += 1
    if eye.status[UPDATES] > UPDATES_BEFORE_REFRESH:
        _clear(eye)
    eye.list_pieces(state, eye.sets)
    value, kinds = 0.0, len(eye.sets) // 2
    for side in range(2):
        for kind in range(kinds):
            worth = eye.worths[kind] if side == eye.status[VIEWER] else -eye.worths[kind]
            value += worth * _follow_set(eye, side * kinds + kind, worth)
    value += layers.output(eye.stack, eye.sums)
    value = min(max(value * UNIT, -MAX_VALUE), MAX_VALUE)
    return round(value if state[MOVER] == eye.status[VIEWER] else -value)


@inline_kernel
def _clear(eye: _Eye) -> None:
    layers.copy_sums(eye.sums, eye.stack.weights)
    eye.seen.fill(0)
    eye.status[UPDATES] = 0


@inline_kernel
def _follow_set(eye: _Eye, row: int, worth: float) -> int:
    """Bring the sums up to date with one set of pieces, and return how many it has."""
    count, view = 0, eye.views[unsigned(eye.status[VIEWER])]
    for word in range(len(eye.sets[0])):
        squares = eye.sets[unsigned(row), word]
        changed = squares ^ eye.seen[unsigned(row), word]
        eye.seen[unsigned(row), word] = squares
        count += popcount(squares)
        while changed:
            at = lowest_bit(changed)
            amount = worth if squares >> at & 1 else -worth
            layers.add_input(eye.stack, eye.sums, view[unsigned(64 * word + at)], amount)
            changed = without_lowest_bit(changed)
    return count
