"""A game's states and moves as people and other programs read them."""

from abc import ABC, abstractmethod
from typing import NamedTuple

from plybreed.games.board import Board, Square
from plybreed.native import Words


class MoveMask(NamedTuple):
    """A move fits it if these `bits` of its code have this `value`."""

    bits: int
    value: int


NO_MOVE = MoveMask(0, 1)


class Notation(ABC):
    @abstractmethod
    def read_state(self, text: str) -> Words:
        """Raises InputError, naming the fault, unless the state is safe for the kernels.

        A field that the board rules out is dropped, with a `note`.
        """

    @abstractmethod
    def write_state(self, state: Words) -> str: ...

    def write_observation(self, state: Words, viewer: int) -> str:
        """The state is that side's observation."""
        return self.write_state(state)

    @abstractmethod
    def read_move(self, state: Words, moves: list[int], text: str) -> int:
        """Which of the legal `moves` the text names.

        Raises MalformedMoveError, IllegalMoveError or AmbiguousMoveError.
        """

    def move_mask(self, text: str) -> MoveMask | None:
        """If the text alone can tell one. Where just one legal move fits, `read_move` gives it."""
        return None

    @abstractmethod
    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        """The names of all the legal moves, for programs."""

    def have_fixed_names(self, moves: list[int]) -> bool:
        """Whether each of these has one name, in whatever position it is legal."""
        return False

    def write_move(self, state: Words, moves: list[int], move: int) -> str:
        return self.write_moves(state, moves)[moves.index(move)]

    def describe_move(self, state: Words, moves: list[int], move: int) -> str:
        """The name of one of the legal moves, for people."""
        return self.write_move(state, moves, move)

    def move_number(self, state: Words) -> int:
        """The number that a game file gives the next move, if the game starts here."""
        return 1

    @abstractmethod
    def explain_result(self, state: Words, can_move: bool) -> str:
        """Why a game ended, other than by repetition, in a few words."""

    @abstractmethod
    def board(self, state: Words) -> Board:
        """The state may be one side's observation."""

    @abstractmethod
    def path(self, state: Words, move: int) -> list[Square]:
        """The squares that a move touches, in order."""

    def ways(self, state: Words, move: int) -> list[list[str]]:
        """Every way to point a move out by its squares' names, where its own name tells less."""
        return []

    def own_svg(self, state: Words) -> str:
        """The game's own drawing, made harmless, if it has one. The state may be an observation."""
        return ""

    def caption(self, state: Words, move: int) -> str:
        """What a move does, where neither its name nor the board shows that."""
        return ""
