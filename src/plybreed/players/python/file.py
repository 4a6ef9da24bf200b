"""A student's player: a file with `evaluate(position)` or `choose(position)`.

All that runs the file's code is called only in the player's own process.
"""

import random
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from modulefinder import ModuleFinder
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from plybreed.brains.brain import MAX_VALUE, UNIT
from plybreed.cancellation import Cancellation
from plybreed.errors import InputError, quote
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.strategy import Choice, ForfeitError, Host, Strategy, Turn
from plybreed.players.teaching import Evaluate
from plybreed.search.analysis import Analysis, one_move_analysis
from plybreed.user_code import at_line, check_function, run_file

FUNCTIONS = ("choose", "evaluate")  # a file with both has written its own search
LARGEST_SCORE = MAX_VALUE / UNIT


class PythonFile(NamedTuple):
    path: Path
    source: str

    def new_evaluate(self, seed: int) -> Evaluate:
        """Scores beyond a win's are cut down to just below it."""
        _, function = load(self)
        _seed_generators(seed)

        def evaluate(position: Position) -> float:
            score = function(position)
            if not isinstance(score, Real) or score != score:
                raise self._forfeit(f"evaluate must return a number, not {quote(repr(score))}.")
            return float(min(max(cast(float, score), -LARGEST_SCORE), LARGEST_SCORE))

        return evaluate

    def choose(self, position: Position, seed: int) -> int:
        _, function = load(self)
        _seed_generators(seed)
        move = function(position)
        try:
            return position.read_move(move)
        except InputError as error:
            raise self._forfeit(
                f"choose must return one of position.legal_moves(). {error}"
            ) from None

    def _forfeit(self, problem: str) -> ForfeitError:
        return ForfeitError(at_line(self.path, load(self)[1].__code__.co_firstlineno, problem))


class PythonChoice(Strategy, Host):
    def __init__(self, file: PythonFile) -> None:
        self.file = file

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return self

    def choose(self, turn: Turn) -> Choice:
        return Choice(self.file.choose(turn.position, turn.seed))

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        """It gives no scores, so its choice scores 1 and every other move 0."""
        started = time.perf_counter()
        best = position.name(self.file.choose(position, seed))
        scores = {move: float(move == best) for move in position.legal_moves()}
        return one_move_analysis(position, best, scores, all_moves, time.perf_counter() - started)


@cache
def load(file: PythonFile) -> tuple[str, Callable[[Position], Any]]:
    """Run the file. Returns the one of FUNCTIONS that it plays by, and that function."""
    _seed_generators(0)
    names = vars(run_file(file.path, file.source, {}))
    for name in filter(names.__contains__, FUNCTIONS):
        check_function(names[name], name, ("position",), file.path)
        return name, names[name]
    raise InputError(f"{file.path} must define evaluate(position) or choose(position).")


def neighbours(path: Path) -> list[Path]:
    """The files beside it that it imports, directly or not. Nothing is run to find them."""
    finder = ModuleFinder([str(folder := path.absolute().parent)])
    with suppress(Exception):  # whatever is wrong with the file shows when it is loaded
        finder.run_script(str(path.absolute()))
    found = (vars(module)["__file__"] for module in finder.modules.values())
    return sorted({path.parent / Path(it).relative_to(folder) for it in found if it} - {path})


def _seed_generators(seed: int) -> None:
    random.seed(int(seed))
    np.random.seed(int(seed) % 2**32)
