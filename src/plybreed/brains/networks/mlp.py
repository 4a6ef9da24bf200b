"""A network that scores each move without search. After Andrey Makarov (2024).

Its inputs are boards, seen from the mover's side. The first marks the move: -1 where the mover's
pieces leave, and 1 where they arrive. Then come the latest positions that it has moved from, newest
first: 1 for its first kind of piece, 2 for its second and so on, and the negative for all others'.
"""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from plybreed.brains import layers
from plybreed.brains.brain import Explanation, MoveBrain
from plybreed.brains.networks import evolved, packed
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.games.pieces import ListPieces
from plybreed.games.rules import MOVER, Rules
from plybreed.native import (
    Floats,
    Grid,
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
    mix,
    without_lowest_bit,
)
from plybreed.support.errors import check_range, known_name

MAX_HISTORY = 32


class MlpBrain(MoveBrain, evolved.EvolvedNetwork):
    kind = "mlp"
    remembers = True

    def __init__(self, history: int, activation: str, matrices: Sequence[SingleGrid]) -> None:
        self.history, self.layers = history, matrices
        self.activation = known_name(activation, evolved.ACTIVATIONS, "activation")

    @staticmethod
    def shapes(game: Game, history: int, hidden: Sequence[int]) -> list[tuple[int, int]]:
        boards = 1 + check_range("history", history, 1, MAX_HISTORY)
        return evolved.layer_shapes(boards * len(game.pieces.squares), hidden)

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        shapes = cls.shapes(game, fields.get("history", 0), evolved.read_hidden(fields))
        matrices = evolved.read_layers(fields, shapes, "history", "activation")
        return cls(fields["history"], str(fields["activation"]), matrices)

    def fields(self) -> dict[str, Any]:
        shape = {"history": self.history, "hidden": self._hidden, "activation": self.activation}
        return shape | self._named_layers()

    def vector(self) -> Floats:
        return np.concatenate([layer.ravel() for layer in self.layers], dtype=np.float64)

    def with_vector(self, vector: Floats) -> Self:
        return type(self)(self.history, self.activation, evolved.shaped_like(self.layers, vector))

    def size(self) -> int:
        return sum(layer.size for layer in self.layers)

    def seating(self) -> Hashable:
        return self.kind, self.history, self.activation, *self._hidden

    def seat(self, game: Game, capacity: int) -> Seat:
        pieces, network = game.pieces, self._new_network()
        scorer = _Scorer(
            network,
            game.rules,
            pieces.lister(),
            pieces.perspectives(),
            sets=pieces.new_sets(),
            sets_after=pieces.new_sets(),
            after=np.zeros(game.state_size, np.int64),
            boards=np.zeros((self.history, len(pieces.squares)), np.int32),
            board_sums=network.new_first_sums(),
            move_sums=network.new_first_sums(),
            scores=np.zeros(game.max_moves),
            work=np.zeros(1, np.int64),
        )
        begin, choose = bind_all(scorer, _begin, _choose)
        return Seat(begin, choose, scorer.scores, scorer.work)

    def explain(self, game: Game) -> Explanation:
        maps = {
            "A move that starts here": self._gains(game, -1.0),
            "A move that ends here": self._gains(game, 1.0),
        }
        sizes = "-".join(map(str, self._sizes))
        brief = f"A {sizes} network ({self.activation}, {self.size():,} weights) scores each move."
        memory = f" It remembers {self.history - 1} of its earlier turns." * (self.history > 1)
        text = f"{brief}{memory}\nOn an empty board, the first side's moves gain:"
        data = {"hidden": self._hidden, "weights": self.size()}
        return Explanation(text, [brief], data, maps=maps)

    @property
    def _hidden(self) -> list[int]:
        return self._sizes[1:-1]


class _Scorer(NamedTuple):
    network: packed.Network
    rules: Rules
    list_pieces: ListPieces
    perspectives: WordGrid
    sets: WordGrid
    sets_after: WordGrid
    after: Words
    boards: Grid
    board_sums: Singles
    """The first layer's, from the boards alone. Every move starts from them."""
    move_sums: Singles
    scores: Floats
    work: Words


@kernel
def _begin(scorer: _Scorer, parameters: Ints) -> None:
    copy_words(scorer.network.weights.view(np.int32), parameters)
    scorer.boards.fill(0)


@kernel
def _choose(scorer: _Scorer, state: Words, history: Words, moves: Words, seed: int) -> int:
    scorer.list_pieces(state, scorer.sets)
    _remember_board(scorer, state[MOVER])
    _sum_boards(scorer)
    best = 0
    for index in range(len(moves)):
        packed.copy_sums(scorer.move_sums, scorer.board_sums)
        _mark_move(scorer, state, moves[index])
        score = scorer.scores[index] = packed.output(scorer.network, scorer.move_sums)
        tied = score == scorer.scores[best]
        if score > scorer.scores[best] or (tied and mix(seed, index) > mix(seed, best)):
            best = index
    scorer.work[0] += len(moves)
    return best


@inline_kernel
def _remember_board(scorer: _Scorer, mover: int) -> None:
    for age in range(len(scorer.boards) - 1, 0, -1):
        copy_words(scorer.boards[age], scorer.boards[age - 1])
    scorer.boards[0].fill(0)
    for row in range(len(scorer.sets)):
        side, kind = divmod(row, len(scorer.sets) // len(scorer.perspectives))
        for word in range(len(scorer.sets[row])):
            squares = scorer.sets[row, word]
            while squares:
                square = scorer.perspectives[mover, 64 * word + lowest_bit(squares)]
                scorer.boards[0, square] = kind + 1 if side == mover else -kind - 1
                squares = without_lowest_bit(squares)


@inline_kernel
def _sum_boards(scorer: _Scorer) -> None:
    packed.copy_sums(scorer.board_sums, scorer.network.weights)
    ages, squares = scorer.boards.shape
    for age in range(ages):
        for square in range(squares):
            piece, row = scorer.boards[age, square], 1 + (1 + age) * squares + square
            if piece:
                layers.add_input(scorer.board_sums, scorer.network.first_layer, row, piece)


@inline_kernel
def _mark_move(scorer: _Scorer, state: Words, move: int) -> None:
    copy_words(scorer.after, state)
    scorer.rules.play(scorer.after, move)
    scorer.list_pieces(scorer.after, scorer.sets_after)
    mover, kinds = state[MOVER], len(scorer.sets) // len(scorer.perspectives)
    for word in range(len(scorer.sets[0])):
        before = after = 0
        for row in range(mover * kinds, (mover + 1) * kinds):
            before, after = before | scorer.sets[row, word], after | scorer.sets_after[row, word]
        changed = before ^ after
        while changed:
            square = scorer.perspectives[mover, 64 * word + lowest_bit(changed)]
            mark = 1.0 if after >> lowest_bit(changed) & 1 else -1.0
            layers.add_input(scorer.move_sums, scorer.network.first_layer, 1 + square, mark)
            changed = without_lowest_bit(changed)
