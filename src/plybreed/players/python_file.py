"""A student's player: a file with `evaluate(position)` or `choose(position)`."""

import random
import sys
import threading
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import lru_cache
from itertools import count
from numbers import Real
from pathlib import Path
from typing import Any

from plybreed.brains.brain import MAX_VALUE, UNIT
from plybreed.cancellation import Cancellation
from plybreed.errors import InputError, quote
from plybreed.files import read_text
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import mix
from plybreed.players.strategy import Choice, ForfeitError, Host, Strategy, Turn
from plybreed.players.teaching import Evaluate
from plybreed.search.analysis import Analysis, one_move_analysis
from plybreed.user_code import (
    at_line,
    check_function,
    check_own_copy,
    faults_reported,
    find_python_file,
    run_file,
)

FUNCTIONS = ("evaluate", "choose")
LARGEST_SCORE = MAX_VALUE / UNIT

_turn = threading.Lock()  # `random` and standard output belong to the whole process


class PythonFile:
    def __init__(self, path: Path, source: str) -> None:
        self.path, self.source = path, source
        names = vars(run_file(path, source))
        defined = [name for name in FUNCTIONS if name in names]
        if not defined:
            raise InputError(f"{self.path} must define evaluate(position) or choose(position).")
        self._uses_random = any(map(_is_from_random, names.values()))
        self.role = defined[-1]  # a file with both has written its own search
        check_function(names[self.role], self.role, ("position",), self.path)
        self._function: Callable[[Position], Any] = names[self.role]

    def __reduce__(self) -> tuple[Any, ...]:
        return _received_file, (self.path, self.source)

    def new_evaluate(self, seed: int) -> Evaluate:
        """Scores beyond a win's are cut down to just below it."""
        calls = count()

        def evaluate(position: Position) -> float:
            score = self._call(position, mix(seed, next(calls)))
            if not isinstance(score, Real) or score != score:
                raise self._forfeit(f"evaluate must return a number, not {quote(repr(score))}.")
            return min(max(float(score), -LARGEST_SCORE), LARGEST_SCORE)

        return evaluate

    def choose(self, position: Position, seed: int) -> int:
        move = self._call(position, seed)
        try:
            return position.read_move(move)
        except InputError as error:
            raise self._forfeit(
                f"choose must return one of position.legal_moves(). {error}"
            ) from None

    def _call(self, position: Position, seed: int) -> Any:
        """`random` follows the game's seed, and what the file prints is no part of a result."""
        with _turn, redirect_stdout(sys.stderr):
            if self._uses_random:
                random.seed(seed)
            try:
                with faults_reported(self.path):
                    return self._function(position)
            except InputError as error:
                raise ForfeitError(str(error)) from error

    def _forfeit(self, problem: str) -> ForfeitError:
        line = self._function.__code__.co_firstlineno
        return ForfeitError(at_line(self.path, line, problem))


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


def load_python_file(text: str) -> PythonFile:
    path = find_python_file(text)
    return PythonFile(path, read_text(path))


@lru_cache(maxsize=256)
def _received_file(path: Path, source: str) -> PythonFile:
    check_own_copy(path, source)
    return PythonFile(path, source)


def _is_from_random(value: object) -> bool:
    """Whether a global is the `random` module, or one of its functions."""
    return value is random or type(getattr(value, "__self__", None)) is random.Random
