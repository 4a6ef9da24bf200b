"""What Python knows of a game, and positions in it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from plybreed.errors import IllegalMoveError, InputError, MalformedMoveError, quote
from plybreed.games.board import Board, Square
from plybreed.games.rules import DRAW, HISTORY_LENGTH, MOVER, ONGOING, OpeningMoves, Rules, survey
from plybreed.games.senses import Senses, Sensor
from plybreed.native import Words, bind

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
    reference_scripts: Mapping[str, str] | None = None
    """The hand-written scripts that evolved ones are measured against, if it has any."""

    @cached_property
    def survey(self) -> Callable[[Words, Words, Words], tuple[int, int]]:
        return bind(survey, self.rules)

    def position(self, text: str | None = None) -> Position:
        """The starting position, or the one that `text` describes."""
        if text is None:
            state = np.zeros(self.state_size, np.int64)
            self.rules.start(state, 0)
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

    @property
    @abstractmethod
    def rules(self) -> Rules:
        """Compiled on first use, as are the other kernels."""

    @property
    @abstractmethod
    def opening_moves(self) -> OpeningMoves: ...

    @abstractmethod
    def new_senses(self) -> Senses: ...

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
    def write_moves(self, state: Words, moves: list[int]) -> list[str]: ...

    @abstractmethod
    def explain_result(self, state: Words) -> str:
        """Why a finished game ended, in a few words."""

    @abstractmethod
    def board(self, state: Words) -> Board: ...

    @abstractmethod
    def path(self, state: Words, move: int) -> list[Square]:
        """The squares that a move touches, in order."""


class Position:
    """An immutable position. `str(position)` is text that `game.position` reads back."""

    def __init__(self, game: Game, state: Words, history: Words | None = None) -> None:
        """The position takes `state` and `history` for its own."""
        self.game, self._state = game, state
        self._history = np.zeros(HISTORY_LENGTH, np.int64) if history is None else history
        moves = np.empty(game.max_moves, np.int64)
        count, self._result = game.survey(state, self._history, moves)
        self._moves = moves[: count if self._result == ONGOING else 0].copy()

    @property
    def mover(self) -> int:
        """0 if the side that starts the game is to move, else 1."""
        return int(self._state[MOVER])

    @property
    def outcome(self) -> Outcome | None:
        if self._result == ONGOING:
            return None
        winner = None if self._result == DRAW else self._result
        return Outcome(winner, self.game.explain_result(self._state))

    def legal_moves(self) -> list[str]:
        return self.game.write_moves(self._state, self._moves.tolist())

    def play(self, move: str) -> Position:
        """The position after `move`. Raises MalformedMoveError or IllegalMoveError."""
        return self.after(self._read_move(move))

    def after(self, code: int) -> Position:
        """The position after one of `move_codes`."""
        state = self.state()
        self.game.rules.play(state, code)
        return Position(self.game, state, self.history())

    def spell(self, move: str) -> str:
        """A move as `legal_moves` writes it, however it was typed."""
        return self.game.write_moves(self._state, [self._read_move(move)])[0]

    def path(self, move: str) -> list[Square]:
        return self.game.path(self._state, self._read_move(move))

    def board(self) -> Board:
        return self.game.board(self._state)

    def state(self) -> Words:
        """A copy of the state, for kernels."""
        return self._state.copy()

    def history(self) -> Words:
        """A copy of the history, for kernels."""
        return self._history.copy()

    def move_codes(self) -> Words:
        """The legal moves as kernels know them, in the order of `legal_moves`."""
        return self._moves.copy()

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
