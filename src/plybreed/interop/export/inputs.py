"""A graph's inputs. They are what `position.to_array()` and `position.features()` give."""

from collections.abc import Callable
from functools import cached_property, reduce
from operator import add

import numpy as np

from plybreed.games.features import SENSORS
from plybreed.games.game import Game
from plybreed.games.number_encoding import LOW, SPAN, WORD
from plybreed.games.planes import side_flags
from plybreed.interop.export.graph import FLOAT, INT64, Graph, Port, Value
from plybreed.native import WordGrid


def named_features(graph: Graph, set_name: str, names: list[str]) -> Value:
    graph.labels |= {"feature_set": set_name, "features": names}
    meaning = f"the values of position.features({set_name!r})"
    meaning += ", for the names in `features`" * (set_name == SENSORS)
    return graph.input("features", Port((len(names),), meaning))


class GraphInputs:
    """Each joins the graph when it is first used. A *cell* is numbered column by column."""

    def __init__(self, graph: Graph, game: Game) -> None:
        self.graph, self.game, self.layout = graph, game, game.board_planes
        _, self.height, self.width = self.layout.shape
        self.cells = self.height * self.width
        self.knows_side = bool(game.cell_words)
        """Whether the planes say who is to move. If not, they are turned to the mover."""

    @cached_property
    def planes(self) -> Value:
        """By plane and cell, end to end."""
        shape, self.graph.labels["planes"] = self.layout.shape, self.layout.names
        meaning = "planes by height by width, as position.to_array() gives them"
        if self.game.hides_information:
            meaning = "planes by height by width, of the board with a guess at all that is hidden"
        planes = self.graph.input("planes", Port(shape, meaning))
        size = np.prod(shape, dtype=int)
        return planes.reshape(size).take(np.arange(size).reshape(shape).swapaxes(1, 2).ravel())

    @cached_property
    def movers(self) -> list[Value]:
        """For each side, by batch and 1: 1 if it is to move. It may take an input of its own."""
        if self.game.players == 1:
            return [self.planes.take([0]) * 0 + 1]
        if self.knows_side:
            places = map(self.layout.names.index, side_flags(self.game.players))
            later = [self.planes.take([it * self.cells]) for it in places]
        else:
            side = self.graph.input("side", Port((1,), "position.mover"))
            sides = range(1, self.game.players)
            later = [(side - (it - 1)).clip(0, 1) - (side - it).clip(0, 1) for it in sides]
        return [reduce(add, later) * -1 + 1, *later]

    def by_side(self, value_for: Callable[[int], Value]) -> Value:
        """The one for the side that is to move. Each has a single axis after the batch."""
        return self.for_mover(value_for) if self.knows_side else value_for(0)

    def for_mover(self, value_for: Callable[[int], Value]) -> Value:
        """The same, even where the planes are turned."""
        return reduce(add, (value_for(side) * it for side, it in enumerate(self.movers)))

    def pieces(self) -> Value:
        """By owner (the mover first), kind and square, end to end."""
        squares = [x * self.height + y for x, y in self.game.pieces.squares.values()]
        places = np.arange(2 * len(self.game.pieces.kinds))[:, None] * self.cells + squares
        if self.game.holds_counts:  # its one kind of piece is never on the board
            return self.planes.take(0 * places.ravel()) * 0
        return self.planes.take(places.ravel())

    @cached_property
    def counts(self) -> Value:
        """Of pieces, by owner and kind."""
        kinds, squares = self.game.pieces.kinds, self.game.pieces.squares
        return self.pieces() @ np.repeat(np.eye(2 * len(kinds)), len(squares), axis=0)

    def leads(self) -> Value:
        """The mover's, in each kind of piece."""
        kinds = len(self.game.pieces.kinds)
        return self.counts.take(range(kinds)) - self.counts.take(range(kinds, 2 * kinds))

    def features(self, set_name: str, names: list[str]) -> Value:
        """A user's game has no code of its own for those that only count its pieces."""
        if self.knows_side and names == list(self.game.pieces.kinds):
            return self.leads()
        return named_features(self.graph, set_name, names)

    def heights(self, ramps: WordGrid) -> Value:
        """Of each ramp, on the number in its word of the state."""
        words = ramps[:, WORD]
        numbers = (
            self._numbers(words) if self.knows_side else self._exact_numbers(words).cast(FLOAT)
        )
        return ramp_heights(ramps, numbers, lambda: self._exact_numbers(words))

    def _numbers(self, words: WordGrid) -> Value:
        """The counts come first among the planes of numbers, and the extra numbers last."""
        game, names = self.game, self.layout.names
        as_counts = self.layout.flag_count * self.cells + words - game.cell_words.start
        as_extras = (len(names) + words - game.extra_words.stop) * self.cells
        return self.planes.take(np.where(words < game.extra_words.stop, as_extras, as_counts))

    def _exact_numbers(self, words: WordGrid) -> Value:
        """Float32 would lose the low bits of a large one."""
        game = self.game
        given = [
            *game.extra_words,
            *game.other_words,
            *(game.cell_words if game.holds_counts else ()),
        ]
        self.graph.labels["number_words"] = given
        meaning = "position.state()[number_words]: any extra numbers, and then any counts by column"
        numbers = self.graph.input("numbers", Port((len(given),), meaning, INT64))
        return numbers.take(np.searchsorted(given, words))


def ramp_heights(ramps: WordGrid, numbers: Value, exact_numbers: Callable[[], Value]) -> Value:
    """There is a number for each ramp. Only those that are bits ask for them as int64."""
    lows, spans = ramps[:, LOW], ramps[:, SPAN]
    heights = ((numbers - lows) / np.maximum(spans, 1)).clip(0, 1)
    if (spans > 0).all():
        return heights
    masks = np.where(spans > 0, 0, np.int64(1) << (lows & 63))
    return heights * (spans > 0) + exact_numbers().has_bits(masks) / (1 - np.minimum(spans, 0))
