"""What Python knows of a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache, wraps
from types import MappingProxyType
from typing import Any, TypeVar, cast

import numpy as np

from plybreed.errors import IllegalMoveError, InputError, check_range
from plybreed.games.board import Board, Square
from plybreed.games.features import Evaluation
from plybreed.games.notes import gathering_notes
from plybreed.games.pieces import Pieces, square_evaluation
from plybreed.games.position import Position
from plybreed.games.rules import OpeningMoves, Rules, survey
from plybreed.games.secrets import Secrets, no_secrets
from plybreed.games.senses import Senses, Sensor
from plybreed.games.tactics import Device, Tactics, plain_tactics
from plybreed.games.views import View
from plybreed.native import MAX_SEED, Words, bind

MAX_POSITION_LENGTH = 10_000
RESULTS_KEPT = 16
SEVERAL_POSITIONS = (
    "The text holds several positions. Give one, or play from them all with --openings."
)

Function = TypeVar("Function", bound=Callable[..., Any])


class Game(ABC):
    """One game with its options settled. `str(game)` is text that `load_game` reads back.

    Kernels compile on first use. Each `new_` method makes kernels for one thread alone.
    """

    name: str
    rules_version: int
    """Raised when a change of rules or sensors would change how a stored player plays."""
    side_names: tuple[str, str]
    protocol = "json"
    """The one that its engines and GUIs speak."""
    file_type = ".pgn"
    """The one that its games are usually kept in. PGN can hold any game."""
    has_secrets = False
    """Whether a side may be unable to see all of a state. If so it overrides `secrets`."""

    state_size: int
    max_moves: int
    """No position has more legal moves."""
    max_plies: int
    """No game is longer."""
    opening_plies: int
    """How many random moves open a match game."""

    evaluations: Mapping[str, Evaluation]
    """The hand-set ones, by their built-in players' names. Every game has `classic`."""
    further_features: Mapping[str, Evaluation] = MappingProxyType({})
    """Sets whose weights are all left to training."""
    usual_features = "classic"
    """The set that evolution weighs unless it is told another."""
    devices = Device.TABLE | Device.REPETITION
    landmarks: tuple[int, ...] = ()
    """For Device.CORRECTION: the words of a state by which positions look alike."""
    sensors: Mapping[str, Sensor] = MappingProxyType({})
    """By letter. C and D, which take no arguments, are where those script variables start."""
    views: Mapping[str, View] = MappingProxyType({})
    """The ways in which a policy network can see it."""
    reference_scripts: Mapping[str, str] | None = None
    """The hand-written scripts that evolved ones are measured against, if it has any."""

    def position(self, text: str | None = None, *, seed: int = 0) -> Position:
        """The starting position, or the one that `text` describes. `seed` settles any deal."""
        if text is None:
            state = np.zeros(self.state_size, np.int64)
            self.rules.start(state, check_range("The seed", seed, 0, MAX_SEED))
            return Position(self, state)
        lines = text[:MAX_POSITION_LENGTH].strip().splitlines()
        if len(lines) > 1 and sum(map(self._is_position, lines)) > 1:
            raise InputError(SEVERAL_POSITIONS)
        if len(text) > MAX_POSITION_LENGTH:
            raise InputError(f"A position has at most {MAX_POSITION_LENGTH:,} characters.")
        return Position(self, self.read_state(text), source=text)

    def _is_position(self, text: str) -> bool:
        with suppress(InputError), gathering_notes():
            self.read_state(text)
            return True
        return False

    @property
    def title(self) -> str:
        """How files name it: the name with any options."""
        return self.name

    def __str__(self) -> str:
        return self.title

    def __repr__(self) -> str:
        return f"<game {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        """Kernels belong to their process, so another one loads the game afresh."""
        from plybreed.games.catalogue import load_game

        return load_game, (self.title,)

    @property
    @abstractmethod
    def rules(self) -> Rules: ...

    @cached_property
    def survey(self) -> Callable[[Words, Words, Words], tuple[int, int]]:
        return bind(survey, self.rules)

    @cached_property
    def secrets(self) -> Secrets:
        return no_secrets()

    def require_no_secrets(self, subject: str) -> None:
        if self.has_secrets:
            raise InputError(f"{subject} needs the whole position in view, and {self} hides some.")

    @property
    @abstractmethod
    def pieces(self) -> Pieces: ...

    @cached_property
    def feature_sets(self) -> Mapping[str, Evaluation]:
        """All that weights can be given to."""
        squares = square_evaluation(self.pieces, self.position().board().name)
        return {**self.evaluations, **self.further_features, "squares": squares}

    def new_opening_moves(self) -> OpeningMoves:
        return self.rules.legal_moves

    def new_tactics(self, devices: Device) -> Tactics:
        return plain_tactics(self.rules)

    def new_senses(self) -> Senses:
        """Only a game that lists `sensors` is asked for them."""
        raise NotImplementedError

    @abstractmethod
    def read_state(self, text: str) -> Words:
        """Raises InputError, naming the fault, unless the state is safe for the kernels.

        A field that the board rules out is dropped, with a `note`.
        """

    @abstractmethod
    def write_state(self, state: Words) -> str: ...

    def write_view(self, view: Words, side: int) -> str:
        return self.write_state(view)

    @abstractmethod
    def read_move(self, state: Words, moves: list[int], text: str) -> int:
        """Which of the legal `moves` the text names.

        Raises MalformedMoveError, IllegalMoveError or AmbiguousMoveError.
        """

    @abstractmethod
    def write_moves(self, state: Words, moves: list[int]) -> list[str]:
        """The names of all the legal moves, for programs."""

    def write_move(self, state: Words, moves: list[int], move: int) -> str:
        return self.write_moves(state, moves)[moves.index(move)]

    def describe_move(self, state: Words, moves: list[int], move: int) -> str:
        """The name of one of the legal moves, for people."""
        return self.write_move(state, moves, move)

    def move_number(self, state: Words) -> int:
        """The number that a game file gives the next move, if the game starts here."""
        return 1

    def after_null_move(self, state: Words) -> Words:
        """The state with the turn handed over, as annotated game files may ask."""
        raise IllegalMoveError(f"A side cannot skip its turn in {self}.")

    def can_win(self, state: Words, side: int) -> bool:
        """False if no play could win it for `side`, so that its opponent's flag only draws."""
        return True

    @abstractmethod
    def explain_result(self, state: Words, can_move: bool) -> str:
        """Why a game ended, other than by repetition, in a few words."""

    @abstractmethod
    def board(self, state: Words) -> Board:
        """The state may be a view."""

    @abstractmethod
    def path(self, state: Words, move: int) -> list[Square]:
        """The squares that a move touches, in order."""


def kept_for_each_game(function: Function) -> Function:
    """Cache a function whose first argument is a game.

    Games are told apart by identity, since a user's file that is edited and loaded again gives an
    equal game with other rules.
    """

    @lru_cache(maxsize=RESULTS_KEPT)
    def cached(identity: int, *arguments: Hashable) -> Any:
        return function(*arguments)

    return cast(Function, wraps(function)(lambda game, *rest: cached(id(game), game, *rest)))
