"""A position as Python knows it: its moves, its outcome and its past."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence
from copy import copy
from functools import cache, cached_property, partial
from threading import get_ident
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from plybreed.games.board import Board, Square
from plybreed.games.caching import kept_for_each_game
from plybreed.games.features import CountFeatures
from plybreed.games.information import bound_look, new_memory, note_move
from plybreed.games.observations import determinize
from plybreed.games.planes import Array
from plybreed.games.returns import fill_win
from plybreed.games.rules import CHANCE, DRAW, HISTORY_LENGTH, MOVER, ONGOING, roll
from plybreed.games.stepping import (
    HAS_LAST_MOVE,
    LAST_MOVE,
    MOVE_COUNT,
    PLAY,
    PLIES,
    RESULT,
    SET_UP,
    START,
    STATE,
    read_header,
    with_word,
)
from plybreed.native import MAX_SEED, Words, mix
from plybreed.native.layouts import WORD_BYTES
from plybreed.native.shortcuts import Gives, Packed, Shortcut, Takes, add_shortcuts
from plybreed.support.errors import (
    IllegalMoveError,
    InputError,
    MalformedMoveError,
    check_range,
    known_name,
    quote,
)

if TYPE_CHECKING:
    from plybreed.games.game import Game

MILESTONE_PLIES = 32
SHORTCUTS = {  # in the order of the stepper's jobs
    "new_game": Shortcut(Takes.NUMBER, Gives.ROOT),
    "after": Shortcut(Takes.NUMBER, Gives.CHILD),
    "play": Shortcut(Takes.OBJECT, Gives.CHILD),
    "legal_moves": Shortcut(Takes.NOTHING, Gives.OBJECTS),
    "__str__": Shortcut(Takes.NOTHING, Gives.TEXT),
}
SHORTCUTS_AFTER = 1000  # positions, which take about as long without them as they take to link

_positions_made = itertools.count()


class _Ending(NamedTuple):
    winner: int | None
    """A side, of which 0 starts the game. It is None unless one side or team is alone ahead."""
    reason: str


class Outcome(_Ending):
    """How a game ended. It unpacks as `winner, reason`."""

    returns: tuple[float, ...]
    """Each side's score. Without scores, 1 for a win, 0 for a draw, and a share of the loss."""

    def as_data(self) -> dict[str, Any]:
        return {"winner": self.winner, "reason": self.reason, "returns": list(self.returns)}


def outcome_at(game: Game, state: Words, result: int) -> Outcome | None:
    """`result` is as `judge` gave it, from the game's history."""
    if result == ONGOING:
        return None
    rules = game.rules
    can_move = result == DRAW and rules.legal_moves(state, np.empty(game.max_moves, np.int64)) > 0
    if can_move and not rules.is_drawn(state):
        reason = "threefold " * (rules.repeats == 3) + "repetition"
    else:
        reason = game.explain_result(state, can_move)
    outcome = Outcome(None if result == DRAW else int(result), reason)
    outcome.returns = returns_of(game, state, result)
    return outcome


def returns_of(game: Game, state: Words, result: int) -> tuple[float, ...]:
    """Each side's, from a game that ends there with that result."""
    if not game.has_scores:
        return _returns_of_win(game.teams, result)
    game.rules.stakes.scores(state, returns := np.zeros(game.players))
    return tuple(returns.tolist())


@cache
def _returns_of_win(teams: tuple[int, ...], result: int) -> tuple[float, ...]:
    fill_win(np.array(teams), result, returns := np.zeros(len(teams)))
    return tuple(returns.tolist())


class Position(Packed):
    """Immutable. `str(position)` is text that `game.position` reads back, without the past."""

    __slots__ = "__dict__", "__weakref__", "game"

    game: Game
    previous: Position | None
    source = ""
    """Any text that it was read from."""
    _names: Sequence[str] = ()
    """Those of the legal moves, once the game has been asked for them."""
    _memory: Words | None = None
    _information_key: int | None = None
    """Both are kept once they have been worked out. A determinization has only the second."""

    def __init__(
        self, game: Game, state: Words, history: Words | None = None, source: str = ""
    ) -> None:
        words = state if history is None else np.concatenate((state, history))
        self._fill(game, game.stepper.pack(SET_UP, words), None).source = source

    @classmethod
    def blank(cls, game: Game) -> Position:
        """It is good only for `new_game`."""
        return object.__new__(cls)._fill(game, b"", None)

    def new_game(self, seed: int) -> Position:
        return self._made(START, check_range("The seed", seed, 0, MAX_SEED), None)

    def _made(self, job: int, argument: int, previous: Position | None) -> Position:
        packed = self.game.stepper.pack(job, self._words(), argument)
        return object.__new__(type(self))._fill(self.game, packed, previous)

    def _fill(self, game: Game, packed: bytes, previous: Position | None) -> Position:
        if next(_positions_made) == SHORTCUTS_AFTER:
            take_shortcuts()
        self.game, self._kernels = game, game.stepper.kernels
        self._packed, self.previous = packed, previous
        return self

    def _words(self) -> Words:
        return np.frombuffer(self._packed, np.int64)

    @property
    def mover(self) -> int:
        """The side that is to move, of which 0 starts the game, or CHANCE for dice."""
        return read_header(self._packed)[STATE + MOVER]

    @property
    def last_move(self) -> int | None:
        """The code of the move that led here from `previous`, unless this is a start or a jump."""
        header = read_header(self._packed)
        return header[LAST_MOVE] if header[HAS_LAST_MOVE] else None

    @property
    def result(self) -> int:
        """As kernels know it. `outcome` says the same."""
        return read_header(self._packed)[RESULT]

    @property
    def _can_move(self) -> bool:
        """Whether the rules list a move, even if a draw has ended the game."""
        return read_header(self._packed)[MOVE_COUNT] > 0

    @property
    def _moves(self) -> list[int]:
        words = memoryview(self._packed).cast("q")
        return words[len(words) - words[MOVE_COUNT] :].tolist() if words[RESULT] == ONGOING else []

    @cached_property
    def _state(self) -> Words:
        return self.state()

    @property
    def outcome(self) -> Outcome | None:
        """None while the game goes on, and then its `winner`, `reason` and `returns`."""
        result = read_header(self._packed)[RESULT]
        return None if result == ONGOING else outcome_at(self.game, self._state, result)

    def open_scores(self) -> tuple[float, ...]:
        """Each side's points so far. There are none where they could tell of what is hidden."""
        game, scores = self.game, np.zeros(self.game.players)
        is_open = not game.hides_information or game.hides_only_choices or self.result != ONGOING
        if not (is_open and (game.has_scores or game.hints_scores)):
            return ()
        game.rules.stakes.scores(self._state, scores)
        return tuple(scores.tolist())

    def played_on(self) -> Position:
        """This position without a draw that people must claim, as files and GUIs may go past it."""
        if self.result == ONGOING or not self._can_move:
            return self
        position = copy(self)
        position._packed = with_word(self._packed, RESULT, ONGOING)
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
        """Their names, as `play` takes them. There are none once the game is over."""
        return list(self._names or self._write_moves())

    def _write_moves(self) -> Sequence[str]:
        game, moves = self.game, self._moves
        write = partial(game.write_moves, self.state())
        are_fixed = game.have_fixed_names(moves)
        self._names = game.stepper.learn(moves, write) if are_fixed else write(moves)
        return self._names

    def chances(self) -> dict[str, float]:
        """Each outcome's probability, by its name. It is empty unless CHANCE is to move."""
        weights = self._weights()
        shares: dict[str, float] = {}
        for name, weight in zip(self.legal_moves(), weights.tolist(), strict=False):
            shares[name] = shares.get(name, 0) + weight
        return {name: weight / int(weights.sum()) for name, weight in shares.items()}

    def rolled(self, seed: int) -> Position:
        """The position once CHANCE has made its moves, which `seed` settles. It may be this one."""
        position, seed = self, check_range("The seed", seed, 0, MAX_SEED)
        for ply in range(self.game.max_plies + 1):
            if len(weights := position._weights()) == 0:
                return position
            position = position.after(position._moves[roll(weights, mix(seed, ply))])
        raise InputError(f"In {self.game}, CHANCE moves on past the limit of {ply:,} plies.")

    def _weights(self) -> Words:
        if self.mover != CHANCE or not self._moves:
            return np.zeros(0, np.int64)
        moves, weights = np.zeros((2, self.game.max_moves), np.int64)
        return weights[: self.game.rules.chances(self._state, moves, weights)]

    def pieces(self, side: int) -> dict[str, str]:
        """The symbol of each of a side's pieces, by the name of its square."""
        board = self.board()
        return {board.name(at): it.symbol for at, it in board.pieces.items() if it.side == side}

    def to_array(self) -> Array:
        """Float32 planes by height by width, with only what the mover can see, as it sees it.

        `game.plane_names` says what they hold. While dice roll, the view is the first side's.
        """
        return self.array_for(max(self.mover, 0))

    def array_for(self, side: int) -> Array:
        return self.game.planes.of(self.seen_by(side), side)

    def features(self, name: str = "classic") -> dict[str, float]:
        """The mover's lead in each feature of a set, such as `classic`, `details` or `squares`.

        With hidden information they are those of a guess, and give nothing away.
        """
        features, count = _feature_counter(self.game, str(name), get_ident())
        count(self.determinized(0)._state, counts := np.zeros(len(features)))
        return dict(zip(features, (counts + 0.0).tolist(), strict=True))

    def play(self, move: str) -> Position:
        """The position after `move`.

        Raises MalformedMoveError, IllegalMoveError or AmbiguousMoveError.
        """
        return self.after(self.read_move(move))

    def read_move(self, move: str) -> int:
        """The code of a legal move, however it was typed."""
        if not isinstance(move, str):
            raise MalformedMoveError(f"A move is text, as legal_moves() gives it, not {move!r}.")
        if move in (names := self._names or self.legal_moves()):
            return memoryview(self._packed).cast("q")[names.index(move) - len(names)]
        if outcome := self.outcome:
            raise IllegalMoveError(
                f"{quote(move)} cannot be played: the game is over ({outcome.reason})."
            )
        return self.game.read_move(self._state, self._moves, move)

    def after(self, code: int) -> Position:
        """The position after one of `move_codes`."""
        return self._made(PLAY, code, self)

    def jump(self, state: Words, name: str) -> Position:
        """Go on from any state, as a game file may. `name` stands for the move, if it is one."""
        position = Position(self.game, state)
        position._packed = with_word(position._packed, PLIES, read_header(self._packed)[PLIES] + 1)
        position.previous, position.last_move_name = self, name
        return position

    def name(self, code: int) -> str:
        """A move's code as `legal_moves` writes it."""
        return self.game.write_move(self._state, self._moves, code)

    def name_line(self, codes: Iterable[int]) -> list[str]:
        """The names of moves played one after another, as far as the game goes."""
        position, names = self, []
        for code in codes:
            if code not in (moves := position._moves):
                break
            names.append(self.game.write_move(position.state(), moves, code))
            position = position.after(code)
        return names

    def describe(self, move: str) -> str:
        """A move as people write it."""
        return self.game.describe_move(self._state, self._moves, self.read_move(move))

    def path(self, move: str) -> list[Square]:
        return self.game.path(self._state, self.read_move(move))

    def last_path(self) -> list[Square]:
        """Of the move that led here. With hidden information there is none: it could tell."""
        if self.previous is None or self.last_move is None or self.game.hides_information:
            return []
        return self.game.path(self.previous._state, self.last_move)

    def board(self, viewer: int | None = None) -> Board:
        """With only what that side can see."""
        return self.game.board(self.seen_by(viewer))

    def view(self, side: int) -> str:
        """That side's observation: as `str`, with only what it can see."""
        return self.game.write_observation(self.seen_by(side), side)

    def determinized(self, seed: int) -> Position:
        """What its mover may be given: with hidden information, a determinization with no past.

        It keeps the `information_key`, which tells nothing that the mover does not know.
        """
        if not self.game.hides_information or self.mover == CHANCE:
            return self
        determinize(self.game.observer, state := self.state(), seed)
        guess = Position(self.game, state)
        guess._information_key = self.information_key()
        return guess

    def information_key(self) -> int:
        """A hash of all that the mover has seen and played since the position that was set up."""
        if self._information_key is None:
            unseen = [self]
            while (earlier := unseen[-1].previous) and earlier._memory is None:
                unseen.append(earlier)
            for position in reversed(unseen):
                position._look()
        return self._information_key or 0

    def _look(self) -> None:
        earlier, memory = self.previous, new_memory(self.game)
        if earlier and earlier._memory is not None and self.last_move is not None:
            memory[:] = earlier._memory
            note_move(memory, earlier.mover, self.last_move)
        key = bound_look(self.game)(memory, self._state) if self._can_move else 0
        self._memory, self._information_key = memory, self._information_key or key

    def seen_by(self, side: int | None) -> Words:
        """A copy of the state, as that side's observation. None sees all."""
        state = self.state()
        if side is not None and self.game.hides_information:
            self.game.observer.observe(state, check_range("A side", side, 0, self.game.players - 1))
        return state

    def state(self) -> Words:
        """A copy of the state, for kernels."""
        return np.ndarray(self.game.state_size, np.int64, self._packed, STATE * WORD_BYTES).copy()

    def history(self) -> Words:
        """A copy of the history, for kernels."""
        history, words = np.zeros(HISTORY_LENGTH, np.int64), self._words()
        kept = words[STATE + self.game.state_size : len(words) - words[MOVE_COUNT]]
        history[: len(kept)] = kept
        return history

    def move_codes(self) -> Words:
        """The legal moves as kernels know them, in the order of `legal_moves`."""
        return np.array(self._moves, np.int64)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (self.game, self._text) == (other.game, other._text)

    def __hash__(self) -> int:
        return hash(self._text)

    @cached_property
    def _text(self) -> str:
        return str(self)

    def __getstate__(self) -> dict[str, Any]:
        """Copying recurses through the past, until it meets a position that it has done.

        A long game would overflow the stack, so every milestone first lists those before it.
        """
        is_milestone = read_header(self._packed)[PLIES] % MILESTONE_PLIES == 0
        milestones = self.past()[:-1:MILESTONE_PLIES] if is_milestone else ()
        own = self.game, self._packed, self.previous
        return {"_milestones": milestones, "own": own, **vars(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._fill(*vars(self).pop("own"))

    def __str__(self) -> str:
        return self.game.write_state(self._state)

    def __repr__(self) -> str:
        return f"<{self.game} position {self}>"

    def _repr_svg_(self) -> str:
        return self.board().svg()


def take_shortcuts() -> None:
    add_shortcuts(Position, SHORTCUTS, inherited="game")


@kept_for_each_game
def _feature_counter(game: Game, name: str, thread: int) -> tuple[list[str], CountFeatures]:
    """A counter has working memory, so each thread gets its own."""
    evaluation = game.feature_sets[known_name(name, game.feature_sets, "set of features")]
    return list(evaluation.features), evaluation.counter()
