"""A user's file as a game."""

import logging
import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from itertools import product
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from plybreed.errors import IllegalMoveError, InputError, printable, quote
from plybreed.files import read_text
from plybreed.games.board import DISC, Board, Piece, Square, compress_row, expand_row
from plybreed.games.features import Evaluation, Feature
from plybreed.games.game import Game
from plybreed.games.lookahead import lookahead_senses
from plybreed.games.observations import Observer, determinize, perfect_information
from plybreed.games.pieces import Pieces
from plybreed.games.rules import MOVER, Rules, list_and_judge, no_chances
from plybreed.games.senses import Senses
from plybreed.games.user import adapter, guards
from plybreed.games.user.definition import read_definition
from plybreed.games.user.state import EMPTY, HIDDEN
from plybreed.native import WordGrid, Words, bind, twins
from plybreed.user_code import at_line, check_own_copy, faults_reported, find_python_file, run_file

UNKNOWN = "?"

log = logging.getLogger(__name__)


class UserGame(Game):
    sensors = adapter.SENSORS

    def __init__(self, path: Path, source: str, compiled: bool = True) -> None:
        self.path_given, self.source, self.compiled = path, source, compiled
        self.module = run_file(path, guards.guarded(path, source), guards.PLAIN)
        self.definition = definition = read_definition(self.module, path)
        self.name, self.rules_version = path.name, definition.version
        self.side_names = definition.pieces[0], definition.pieces[1]
        self.hides_information = definition.hides_information
        self.shape = adapter.Shape(
            definition.width, definition.height, adapter.EXTRA + definition.extra
        )
        self.state_size = self.shape.cells + definition.width * definition.height
        self.extra_words = range(adapter.EXTRA, self.shape.cells)
        self.cell_words = range(self.shape.cells, self.state_size)
        self.max_moves, self.max_plies = definition.max_moves, definition.max_plies
        self.opening_plies = definition.opening_plies
        self.evaluations = self._evaluations()
        self.usual_features = "classic" if definition.weights else "squares"

    def __str__(self) -> str:
        return str(self.path_given)

    def __reduce__(self) -> tuple[Any, ...]:
        return _received_game, (self.path_given, self.source)

    @cached_property
    def rules(self) -> Rules:
        if self.compiled:
            log.warning("Compiling %s", self)
        start = "deal" if self.hides_information else "start"
        names = start, "legal_moves", "play", "result", "is_drawn"
        return Rules(self.state_size, False, *map(self._bind, names), no_chances())

    @cached_property
    def list_and_judge(self) -> Callable[[Words, Words, Words], tuple[int, int]]:
        function = list_and_judge if self.compiled else twins.uncompiled(list_and_judge)
        return bind(function, self.rules)

    @cached_property
    def observer(self) -> Observer:
        if not self.hides_information:
            return perfect_information()
        return Observer(self._bind("observe"), self._bind("fill_in"))

    @cached_property
    def pieces(self) -> Pieces:
        squares = dict(enumerate(product(range(self.shape.width), range(self.shape.height))))
        kinds = tuple(self.evaluations["material"].features)
        return Pieces(kinds, squares, None, partial(self._bind, "list_pieces"))

    def new_senses(self) -> Senses:
        return lookahead_senses(self, self._bind("measure"))

    def read_state(self, text: str) -> Words:
        rows, *fields = (
            text.split()
            if "/" in text or (self.shape.height == 1 and text.strip())
            else _from_lines(text, self.shape.height)
        )
        cells = [expand_row(row) for row in reversed(rows.split("/"))]
        symbols, example = "." + self.definition.pieces, f"The start is '{self.position()}'."
        if [len(row) for row in cells] != [self.shape.width] * self.shape.height:
            raise InputError(
                f"A position has {self.shape.height} rows of {self.shape.width} cells. {example}"
            )
        if strangers := set("".join(cells)) - set(symbols):
            raise InputError(f"A position cannot hold {quote(min(strangers))}. {example}")
        side, *extra = fields or [""]
        if (
            side not in self.side_names
            or len(extra) != self.definition.extra
            or not all(map(_is_word, extra))
        ):
            raise InputError(
                f"The side to move follows the rows, and then any extra numbers. {example}"
            )
        board = np.array([[symbols.index(cell) for cell in row] for row in cells])
        return np.array([self.side_names.index(side), *map(int, extra), *board.T.flat], np.int64)

    def write_state(self, state: Words) -> str:
        symbols = f".{self.definition.pieces}{UNKNOWN}"  # HIDDEN counts from the end
        rows = ("".join(symbols[cell] for cell in row) for row in self._cells(state).T[::-1])
        extra = (
            UNKNOWN if self.hides_information and word == HIDDEN else str(word)
            for word in state[adapter.EXTRA : self.shape.cells]
        )
        return " ".join(["/".join(map(compress_row, rows)), self.side_names[state[MOVER]], *extra])

    def read_move(self, state: Words, moves: list[int], text: str) -> int:
        names = self.write_moves(state, moves)
        for fold in (str, str.lower):
            if fold(text.strip()) in (folded := list(map(fold, names))):
                return moves[folded.index(fold(text.strip()))]
        raise IllegalMoveError(
            f"{quote(text)} is not legal here. The moves are: {' '.join(names)}."
        )

    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        with faults_reported(self.path_given):
            return [printable(str(self.definition.move_name(move))) for move in moves]

    def explain_result(self, state: Words, can_move: bool) -> str:
        return f"by the rules of {self.path_given.stem}"

    def board(self, state: Words) -> Board:
        symbols, pieces = self.definition.pieces, {}
        for (x, y), cell in np.ndenumerate(self._cells(state)):
            if cell == HIDDEN:
                pieces[x, y] = Piece(None, UNKNOWN, UNKNOWN, light=True)
            elif cell != EMPTY:
                symbol, side = symbols[cell - 1], int(cell - 1) % 2
                pieces[x, y] = Piece(
                    side, symbol, DISC if len(symbols) == 2 else symbol, light=side == 1
                )
        return Board(self.shape.width, self.shape.height, pieces)

    def path(self, state: Words, move: int) -> list[Square]:
        """The squares that the move empties, and then those that it fills."""
        if self.hides_information:  # what a move does may depend on them
            determinize(self.observer, state := state.copy(), 0)
        after = state.copy()
        self.rules.play(after, move)
        was_empty, is_empty = (self._cells(each) == EMPTY for each in (state, after))
        changes = (is_empty & ~was_empty, was_empty & ~is_empty)
        return [(x, y) for change in changes for x, y in np.argwhere(change).tolist()]

    def _cells(self, state: Words) -> WordGrid:
        cells = adapter.as_state(self.shape, state, 0).board
        lowest = HIDDEN if self.hides_information else EMPTY
        if not lowest <= cells.min() <= cells.max() <= len(self.definition.pieces):
            raise InputError(
                f"{self}: a cell holds EMPTY, or 1 to {len(self.definition.pieces)} for the PIECES."
            )
        return cells

    def _evaluations(self) -> dict[str, Evaluation]:
        pieces = self.definition.pieces
        kinds = {
            f"piece_{n // 2 + 1}": Feature(1, f"{pieces[n]} or {pieces[n + 1]} on the board")
            for n in range(0, len(pieces), 2)
        }
        material = Evaluation(kinds, partial(self._bind, "count_pieces"))
        own = {name: Feature(weight, "") for name, weight in self.definition.weights.items()}
        return {
            "material": material,
            "classic": Evaluation(own, partial(self._bind, "count_features")) if own else material,
        }

    @cached_property
    def _adapter(self) -> ModuleType:
        name = f"{self.module.__name__}_{'compiled' if self.compiled else 'plain'}"
        changes = guards.COMPILED if self.compiled else {}
        user = twins.twin_module(self.module, name, changes, self.compiled)
        copy = twins.twin_module(adapter, f"{name}_adapter", {"user": user}, self.compiled)
        vars(user).setdefault("start", copy.start_empty)
        vars(user).setdefault("features", copy.no_features)
        return copy

    def _bind(self, name: str) -> Any:
        try:
            return bind(getattr(self._adapter, name), self.shape)
        except twins.COMPILE_ERRORS as error:
            line, problem = twins.read_complaint(error, self.path_given.name)
            raise InputError(
                at_line(self.path_given, line, f"cannot compile: {problem}.")
            ) from error


def load_user_game(text: str) -> UserGame:
    path = find_python_file(text)
    return UserGame(path, read_text(path))


@lru_cache(maxsize=4)
def _received_game(path: Path, source: str) -> UserGame:
    """Kept, so that a cluster's worker compiles it once."""
    check_own_copy(path, source)
    return UserGame(path, source)


def _from_lines(text: str, height: int) -> list[str]:
    lines = [line for line in text.splitlines() if line.strip()]
    return [
        "/".join("".join(line.split()) for line in lines[:height]),
        *" ".join(lines[height:]).split(),
    ]


def _is_word(text: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,19}", text)) and -(2**63) <= int(text) < 2**63
