"""What a learned evaluation makes of a game's extra numbers and counts."""

from collections.abc import Callable

import numpy as np

from plybreed.brains.brain import Explanation
from plybreed.brains.learned.evaluation import Weights, new_evaluator
from plybreed.brains.learned.ramps import number_words
from plybreed.brains.learned.shape import Shape, lay_out
from plybreed.brains.seats import UNIT
from plybreed.games.game import Game
from plybreed.games.number_encoding import LOW, SPAN, WORD
from plybreed.games.random_play import random_states
from plybreed.games.rules import MOVER
from plybreed.native import WordGrid, Words, shift_left

POSITIONS = 64  # for each side to move

Evaluate = Callable[[Words], int]


def explain_numbers(shape: Shape, weights: Weights, game: Game) -> Explanation:
    """Named features are left out, since a game cannot count them in a position it never has."""
    bare, ramps = shape.model_copy(update={"features": ""}), lay_out(game, shape).ramps.rows
    dense = weights.dense[: len(lay_out(game, bare).dense)]
    evaluate = new_evaluator(bare, weights._replace(dense=dense), game).evaluate
    states = random_states(game)
    turns = [states[states[:, MOVER] == side] for side in (0, 1)]
    worths = [
        [_worth(evaluate, turn, word, ramps[ramps[:, WORD] == word]) for turn in turns]
        for word in number_words(game)
    ]
    extra = {f"extra[{index}]": worths[index] for index in range(len(game.extra_words))}
    cells = dict(zip(game.pieces.squares.values(), worths[len(extra) :], strict=False))
    maps = {
        f"What 1 more in a cell is worth to {name}, with the move": {
            square: by_side[side] or 0.0 for square, by_side in cells.items()
        }
        for side, name in enumerate(game.side_names if cells else ())
    }
    lines = [_line(name, by_side, game) for name, by_side in extra.items()]
    heading = "What 1 more in each extra number is worth to the side to move, on average:"
    text = "\n".join([heading, "", *(f"  {line}" for line in lines)]) if lines else ""
    return Explanation(text, lines, {"extra": extra}, maps=maps)


def _worth(evaluate: Evaluate, states: WordGrid, word: int, ramps: WordGrid) -> float | None:
    """None if the number never varies. A set of bits has the worth of its weightiest."""
    if len(np.unique(states[:, word])) < 2:
        return None
    if ramps[0, SPAN]:
        lower = _some(states[states[:, word] < states[:, word].max()])
        return _mean_gain(evaluate, lower, word, lower[:, word], lower[:, word] + 1)
    some, bits = _some(states), [shift_left(1, bit) for bit in ramps[:, LOW].tolist()]
    gains = (
        _mean_gain(evaluate, some, word, some[:, word] & ~it, some[:, word] | it) for it in bits
    )
    return max(gains, key=abs)


def _some(states: WordGrid) -> WordGrid:
    return states[:: -(-len(states) // POSITIONS)]


def _mean_gain(evaluate: Evaluate, states: WordGrid, word: int, less: Words, more: Words) -> float:
    before, after = states.copy(), states.copy()
    before[:, word], after[:, word] = less, more
    return (sum(map(evaluate, after)) - sum(map(evaluate, before))) / (UNIT * len(states))


def _line(name: str, by_side: list[float | None], game: Game) -> str:
    figures = ("   fixed" if worth is None else f"{worth:+z8.3f}" for worth in by_side)
    parts = (f"{figure} for {side}" for figure, side in zip(figures, game.side_names, strict=True))
    return f"{name:9} {'  '.join(parts)}"
