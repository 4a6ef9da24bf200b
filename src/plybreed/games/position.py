"""A position, with as much of its past as the rules need."""

from __future__ import annotations

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from plybreed.errors import IllegalMoveError, MalformedMoveError, check_range, quote
from plybreed.games.board import Board, Square
from plybreed.games.rules import DRAW, HISTORY_LENGTH, MOVER, ONGOING
from plybreed.games.secrets import imagine
from plybreed.native import Words

if TYPE_CHECKING:
    from plybreed.games.game import Game


class Outcome(NamedTuple):
    winner: int | None
    """0 for the side that starts the game, 1 for the other, None for a draw."""
    reason: str


class Position:
    """Immutable. `str(position)` is text that `game.position` reads back, without the past."""

    previous: Position | None = None
    last_move: int | None = None
    """The code of the move that led here from `previous`, unless this is a start or a jump."""

    def __init__(
        self, game: Game, state: Words, history: Words | None = None, source: str = ""
    ) -> None:
        """It takes `state` and `history` for its own. `source` is any text it was read from."""
        self.game, self._state, self.source = game, state, source
        self._history = np.zeros(HISTORY_LENGTH, np.int64) if history is None else history
        moves = np.empty(game.max_moves, np.int64)
        count, self._result = game.survey(state, self._history, moves)
        self._possible: list[int] = moves[:count].tolist()
        self._moves = self._possible if self._result == ONGOING else []

    @property
    def mover(self) -> int:
        """0 if the side that starts the game is to move, else 1."""
        return int(self._state[MOVER])

    @property
    def outcome(self) -> Outcome | None:
        if self._result == ONGOING:
            return None
        if self._possible and not self.game.rules.is_drawn(self._state):
            return Outcome(None, "threefold repetition")
        winner = None if self._result == DRAW else int(self._result)
        return Outcome(winner, self.game.explain_result(self._state, bool(self._possible)))

    def played_on(self) -> Position:
        """This position without a draw that people must claim, as files and GUIs may go past it."""
        if self._moves or not self._possible:
            return self
        position = copy(self)
        position._result, position._moves = ONGOING, self._possible
        return position

    def past(self) -> list[Position]:
        """Every position from the one that was set up to this one."""
        positions = [self]
        while earlier := positions[-1].previous:
            positions.append(earlier)
        return positions[::-1]

    @cached_property
    def last_move_name(self) -> str:
        if self.previous is None or self.last_move is None:
            return ""
        return self.previous.name(self.last_move)

    def describe_last_move(self) -> str:
        if self.previous is None or self.last_move is None:
            return self.last_move_name
        return self.game.describe_move(self.previous._state, self.previous._moves, self.last_move)

    def legal_moves(self) -> list[str]:
        return self.game.write_moves(self._state, self._moves)

    def pieces(self, side: int) -> dict[str, str]:
        """The symbol of each of a side's pieces, by the name of its square."""
        board = self.board()
        return {board.name(at): it.symbol for at, it in board.pieces.items() if it.side == side}

    def play(self, move: str) -> Position:
        """The position after `move`.

        Raises MalformedMoveError, IllegalMoveError or AmbiguousMoveError.
        """
        return self.after(self.read_move(move))

    def read_move(self, move: str) -> int:
        """The code of a legal move, however it was typed."""
        if not isinstance(move, str):
            raise MalformedMoveError(f"A move is text, as legal_moves() gives it, not {move!r}.")
        if outcome := self.outcome:
            raise IllegalMoveError(
                f"{quote(move)} cannot be played: the game is over ({outcome.reason})."
            )
        return self.game.read_move(self._state, self._moves, move)

    def after(self, code: int) -> Position:
        """The position after one of `move_codes`."""
        state = self.state()
        self.game.rules.play(state, code)
        position = Position(self.game, state, self.history())
        position.previous, position.last_move = self, code
        return position

    def jump(self, state: Words, name: str) -> Position:
        """Go on from any state, as a game file may. `name` stands for the move, if it is one."""
        position = Position(self.game, state)
        position.previous, position.last_move_name = self, name
        return position

    def name(self, code: int) -> str:
        """A move's code as `legal_moves` writes it."""
        return self.game.write_move(self._state, self._moves, code)

    def name_line(self, codes: Iterable[int]) -> list[str]:
        """The names of moves played one after another, as far as the game goes."""
        position, names = self, []
        for code in codes:
            if code not in position._moves:
                break
            names.append(position.name(code))
            position = position.after(code)
        return names

    def describe(self, move: str) -> str:
        """A move as people write it."""
        return self.game.describe_move(self._state, self._moves, self.read_move(move))

    def path(self, move: str) -> list[Square]:
        return self.game.path(self._state, self.read_move(move))

    def last_path(self) -> list[Square]:
        """Of the move that led here. With hidden information there is none: it could tell."""
        if self.previous is None or self.last_move is None or self.game.has_secrets:
            return []
        return self.game.path(self.previous._state, self.last_move)

    def board(self, viewer: int | None = None) -> Board:
        """With only what that side can see."""
        return self.game.board(self._seen_by(viewer))

    def view(self, side: int) -> str:
        """As `str`, with only what that side can see."""
        return self.game.write_view(self._seen_by(side), side)

    def guessed(self, seed: int) -> Position:
        """What its mover may be given: with hidden information, a guess that has no past."""
        if not self.game.has_secrets:
            return self
        imagine(self.game.secrets, state := self.state(), seed)
        return Position(self.game, state)

    def _seen_by(self, side: int | None) -> Words:
        state = self.state()
        if side is not None and self.game.has_secrets:
            self.game.secrets.conceal(state, check_range("A side", side, 0, 1))
        return state

    def state(self) -> Words:
        """A copy of the state, for kernels."""
        return self._state.copy()

    def history(self) -> Words:
        """A copy of the history, for kernels."""
        return self._history.copy()

    def move_codes(self) -> Words:
        """The legal moves as kernels know them, in the order of `legal_moves`."""
        return np.array(self._moves, np.int64)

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
