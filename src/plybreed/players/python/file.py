"""A student's player: a file with `evaluate(position)` or `choose(position)`.

All that runs the file's code is called only in the player's own process.
"""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from plybreed.games.position import Position
from plybreed.players.strategy import ForfeitError
from plybreed.support.errors import InputError, quote
from plybreed.support.files import read_text
from plybreed.support.neighbours import read_neighbours
from plybreed.support.user_code import at_line, check_function, run_file

FUNCTIONS = ("choose", "evaluate")  # a file with both has written its own search


class PythonFile(NamedTuple):
    path: Path
    source: str

    def evaluate(self, position: Position) -> float:
        score = load(self)[1](position)
        if not isinstance(score, Real) or score != score:
            raise self._forfeit(f"evaluate must return a number, not {quote(repr(score))}.")
        return cast(float, score)

    def choose(self, position: Position) -> int:
        move = load(self)[1](position)
        try:
            return position.read_move(move)
        except InputError as error:
            raise self._forfeit(
                f"choose must return one of position.legal_moves(). {error}"
            ) from None

    def _forfeit(self, problem: str) -> ForfeitError:
        return ForfeitError(at_line(self.path, load(self)[1].__code__.co_firstlineno, problem))


@cache
def load(file: PythonFile) -> tuple[str, Callable[[Position], Any]]:
    """Run the file. Returns the one of FUNCTIONS that it plays by, and that function."""
    seed_generators(0)
    names = vars(run_file(file.path, file.source, {}))
    for name in filter(names.__contains__, FUNCTIONS):
        check_function(names[name], name, ("position",), file.path)
        return name, names[name]
    raise InputError(f"{file.path} must define evaluate(position) or choose(position).")


def neighbours(path: Path) -> list[Path]:
    """The files beside it that it imports, directly or not. Nothing is run to find them."""
    with suppress(InputError):  # whatever is wrong with the file shows when it is loaded
        return [path.parent / it for it in read_neighbours(path, read_text(path))]
    return []


def seed_generators(seed: int) -> None:
    random.seed(int(seed))
    np.random.seed(int(seed) % 2**32)
