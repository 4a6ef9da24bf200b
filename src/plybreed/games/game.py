"""What Python knows of a game, and positions in it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plybreed.errors import IllegalMoveError, InputError, MalformedMoveError, quote
from plybreed.games.board import Board, Square
from plybreed.games.rules import DRAW, MOVER, Rules, Sensor
from plybreed.native import Words

MAX_POSITION_LENGTH = 10_000


class Outcome(NamedTuple):
    winner: int | None
    """0 for the side that starts the game, 1 for the other, None for a draw."""
    reason: str


class Game(ABC):
    """One game with its options settled. `str(game)` is text that `load_game` reads back."""

    name: str
    rules_version: int
    """Raised when a change of rules or sensors would change how a stored player plays."""
    side_names: tuple[str, str]

    state_size: int
    max_moves: int
    """No position has more legal moves."""
    max_plies: int
    """No game is longer."""
    opening_plies: int
    """How many random moves open a match game."""

    sensors: Mapping[str, Sensor]
    """By letter. C and D, which take no arguments, are where those script variables start."""
    sensor_rows: int
    """The rows of memory that `Rules.observe` needs."""
    reference_scripts: Mapping[str, str] | None = None
    """The hand-written scripts that evolved ones are measured against, if it has any."""

    @cached_property
    def rules(self) -> Rules:
        return self.compile_rules()

    def position(self, text: str | None = None) -> Position:
        """The starting position, or the one that `text` describes."""
        if text is None:
            state = np.zeros(self.state_size, np.int64)
            self.rules.start(self.rules.tables, state, 0)
            return Position(self, state)
        if len(text) > MAX_POSITION_LENGTH:
            raise InputError(f"A position has at most {MAX_POSITION_LENGTH:,} characters.")
        return Position(self, self.read_state(text))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __repr__(self) -> str:
        return f"<game {self}>"

    @abstractmethod
    def __str__(self) -> str: ...

    @abstractmethod
    def compile_rules(self) -> Rules: ...

    @abstractmethod
    def read_state(self, text: str) -> Words:
        """Raises InputError unless the state is safe for the kernels and could arise in play."""

    @abstractmethod
    def write_state(self, state: Words) -> str: ...

    @abstractmethod
    def read_move(self, state: Words, text: str) -> int:
        """The legal move that `text` names in an unfinished game.

        Raises MalformedMoveError or IllegalMoveError.
        """

    @abstractmethod
    def write_move(self, state: Words, move: int) -> str: ...

    @abstractmethod
    def explain_result(self, state: Words) -> str:
        """Why a finished game ended, in a few words."""

    @abstractmethod
    def board(self, state: Words) -> Board: ...

    @abstractmethod
    def path(self, move: int) -> list[Square]:
        """The squares that a move touches, in order."""


@dataclass(frozen=True, eq=False, repr=False)
class Position:
    """An immutable position. `str(position)` is text that `game.position` reads back."""

    game: Game
    _state: Words

    @property
    def mover(self) -> int:
        """0 if the side that starts the game is to move, else 1."""
        return int(self._state[MOVER])

    @property
    def outcome(self) -> Outcome | None:
        if len(self.move_codes()):
            return None
        result = int(self.game.rules.result(self.game.rules.tables, self._state))
        return Outcome(None if result == DRAW else result, self.game.explain_result(self._state))

    def legal_moves(self) -> list[str]:
        return [self.game.write_move(self._state, move) for move in self.move_codes().tolist()]

    def play(self, move: str) -> Position:
        """The position after `move`. Raises MalformedMoveError or IllegalMoveError."""
        state = self.state()
        self.game.rules.play(self.game.rules.tables, state, self._read_move(move))
        return Position(self.game, state)

    def spell(self, move: str) -> str:
        """A move as `legal_moves` writes it, however it was typed."""
        return self.game.write_move(self._state, self._read_move(move))

    def path(self, move: str) -> list[Square]:
        return self.game.path(self._read_move(move))

    def board(self) -> Board:
        return self.game.board(self._state)

    def state(self) -> Words:
        """A copy of the state, for kernels."""
        return self._state.copy()

    def move_codes(self) -> Words:
        """The legal moves as kernels know them, in the order of `legal_moves`."""
        moves = np.empty(self.game.max_moves, np.int64)
        return moves[: self.game.rules.legal_moves(self.game.rules.tables, self._state, moves)]

    def _read_move(self, move: str) -> int:
        if not isinstance(move, str):
            raise MalformedMoveError(f"A move is text, as legal_moves() gives it, not {move!r}.")
        if outcome := self.outcome:
            raise IllegalMoveError(
                f"{quote(move)} cannot be played: the game is over ({outcome.reason})."
            )
        return self.game.read_move(self._state, move)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (self.game, str(self)) == (other.game, str(other))

    def __hash__(self) -> int:
        return hash(str(self))

    def __str__(self) -> str:
        return self.game.write_state(self._state)

    def __repr__(self) -> str:
        return f"<{self.game} position {self}>"

    def _repr_svg_(self) -> str:
        return self.board().svg()
