"""How a player comes to its moves: a brain alone, a brain under search, or another program."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from plybreed.brains.brain import MoveBrain, choose_in
from plybreed.brains.ladders import Ladder
from plybreed.brains.seats import Seat
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.native import Ints
from plybreed.players.spares import Spares
from plybreed.search.analysis import Analysis, Listener, one_move_analysis
from plybreed.search.clocks import Clock
from plybreed.search.levels import Efforts
from plybreed.search.limits import Limits
from plybreed.search.requests import Request
from plybreed.search.shortlists import new_shortlist, scoring_shortlist
from plybreed.search.teaching.minimax import Visit
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError

PARAMETERS_PER_BATCH = 1_000_000  # a batch copies those of each of its players
SMALL_SEAT = PARAMETERS_PER_BATCH // 256  # the most parameters
USE_TREE_SEARCH = "Use search=mcts, which plays any game."


class ForfeitError(InputError):
    """A player failed to give a legal move. In a match it loses that game, and no more."""


class TimeForfeitError(ForfeitError):
    """It failed to give one in time."""


class HangError(TimeForfeitError):
    """It never answered, and had to be stopped."""


class UnloadableError(InputError):
    """A player's file is at fault, and not the command that names it."""


class Turn(NamedTuple):
    position: Position
    seed: int
    request: Request = Request()
    listener: Listener | None = None


class Choice(NamedTuple):
    move: int
    """The code of a legal move."""
    score: float | None = None
    """The position's worth to the mover, if a search found one."""


class Trace(NamedTuple):
    """A recorded search."""

    analysis: Analysis
    root: Visit
    pruning: bool
    minimax_nodes: int | None
    """How many nodes it would visit without pruning, unless they are too many to count."""

    @property
    def nodes_saved(self) -> int | None:
        return None if self.minimax_nodes is None else self.minimax_nodes - self.analysis.nodes


class Host(ABC):
    """Python code that chooses for a seat while the game loop, or a GUI, waits."""

    clock: Clock | None = None
    """What it starts a game with. Whoever asks for its moves keeps the time."""

    def begin(self) -> None:  # noqa: B027 - most hosts remember nothing
        """Start a game. May raise ForfeitError."""

    def prepare(self, turn: Turn) -> None:  # noqa: B027 - or share work between games
        """It will be asked for this turn, once any games beside this one have reached theirs."""

    @abstractmethod
    def choose(self, turn: Turn) -> Choice:
        """Raises ForfeitError if it has no move."""

    def close(self) -> None:  # noqa: B027 - or hold anything
        """It will not be asked again."""


class Strategy(ABC):
    games_per_batch = 2
    """Enough to be worth handing to a worker, and few enough to share the work evenly."""
    threads = 1
    """How many cores one of its moves keeps busy."""
    timed = False
    """Whether it searches for as long as a clock allows."""
    needs_calling_thread = False
    """Whether its games must be played in order, on the thread that asked for them."""
    has_small_seat = False
    """Whether its seat is compiled, quick and small, so that it may be kept while others play."""
    games_at_once = 32
    """How many it can have under way on that thread. One that keeps a process has 1."""
    efforts: Efforts | None = None
    ladder: Ladder | None = None
    """If it has levels: the range that they come from, and what each one is."""

    @abstractmethod
    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        """The position is not over."""

    @abstractmethod
    def host(self, game: Game, cancellation: Cancellation) -> Host:
        """A new host. While the token is cancelled it moves at once, as best it can."""

    def trace(self, position: Position, seed: int, most_nodes: int) -> Trace:
        """As `analyse`, with the record of the search."""
        position.game.require_duel("A minimax tree", "Use analyse, with search=mcts.")
        raise InputError(
            "This player has no tree to show. That takes an evaluation, such as classic, "
            "under search=alphabeta or search=minimax."
        )

    def policy(self, game: Game) -> Callable[[Position], list[float]] | None:
        """If it mixes its moves by known probabilities: a function that gives each legal move's."""
        return None

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Seat | Host:
        """The quickest seat for any strategy with this `seating`, up to `capacity` parameters."""
        return self.host(game, cancellation)

    def seating(self) -> Hashable:
        """Equal for strategies that differ only in their parameters, and so may share a seat."""
        return self

    def parameters(self) -> Ints:
        return np.zeros(0, np.int32)


@dataclass(eq=False)
class Absent(Strategy, Host):
    """Stands in for a player that forfeits every game."""

    reason: str
    games_per_batch = 256

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        raise ForfeitError(self.reason)

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return self

    def begin(self) -> None:
        raise ForfeitError(self.reason)

    def choose(self, turn: Turn) -> Choice:
        raise ForfeitError(self.reason)


@dataclass(eq=False)
class Scored(Strategy, Host):
    """Plays the move that a Python function scores highest."""

    score_moves: Callable[[Position, Limits, int], Mapping[str, float]]
    limits: Limits

    def __post_init__(self) -> None:
        self.clock = self.limits.clock

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return self

    def choose(self, turn: Turn) -> Choice:
        limits = self.limits._replace(clock=turn.request.clock)
        scores = self.score_moves(turn.position, limits, turn.seed)
        return Choice(turn.position.read_move(max(scores, key=scores.__getitem__)))

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        started, given = time.perf_counter(), self.score_moves(position, self.limits, seed)
        scores = {move: float(score) for move, score in given.items()}
        best = max(scores, key=scores.__getitem__)
        return one_move_analysis(position, best, scores, all_moves, time.perf_counter() - started)


class MoveScoring(Strategy):
    """A move brain, which plays its highest-scoring move, unless it has a level's `oversight`."""

    oversight: float | None = None

    def __init__(self, brain: MoveBrain, oversight: float | None = None) -> None:
        self.brain, self.oversight = brain, oversight
        size = len(brain.parameters()) + 1
        self.has_small_seat = size <= SMALL_SEAT
        self.games_per_batch = max(PARAMETERS_PER_BATCH // max(size, SMALL_SEAT), 2)

    def seat(self, game: Game, capacity: int, cancellation: Cancellation) -> Seat:
        return self._at_level(self.brain.seat(game, capacity), game)

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return self._new_host(game)

    def seating(self) -> Hashable:
        return self.brain.seating(), self.oversight

    def parameters(self) -> Ints:
        return self.brain.parameters()

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        host = _spares.take(self, position.game) or self._new_host(position.game)
        host.begin()
        started = time.perf_counter()
        best = position.name(host.choose(Turn(position, seed)).move)
        seconds = time.perf_counter() - started
        scores = dict(zip(position.legal_moves(), host.seat.scores.tolist(), strict=False))
        _spares.keep(self, position.game, host, seconds)
        analysis = one_move_analysis(position, best, scores, all_moves, seconds)
        if not self.brain.mixes:
            return analysis
        return replace(analysis, policy=dict(zip(scores, _odds(scores.values()), strict=True)))

    def policy(self, game: Game) -> Callable[[Position], list[float]] | None:
        if not self.brain.mixes:
            return None
        score_moves = (
            self.brain.policy(game) if self.oversight is None else self._new_host(game).scores
        )
        return lambda position: _odds(score_moves(position))

    def _new_host(self, game: Game) -> "_ScoringHost":
        seat = self.brain.seat(game, len(self.brain.parameters()))
        return _ScoringHost(self.brain, self._at_level(seat, game))

    def _at_level(self, seat: Seat, game: Game) -> Seat:
        if self.oversight is None:
            return seat
        return scoring_shortlist(seat, new_shortlist(game, self.oversight), self.brain.mixes)


def _odds(scores: Collection[float]) -> list[float]:
    """Of a brain that mixes its moves."""
    return list(scores) if any(scores) else [1 / len(scores)] * len(scores)


class _ScoringHost(Host):
    """A seat remembers its game, and a GUI may jump about, so the seat is kept in step."""

    def __init__(self, brain: MoveBrain, seat: Seat) -> None:
        self.brain, self.seat = brain, seat
        self._last: Position | None = None

    def begin(self) -> None:
        self._last = None

    def scores(self, position: Position) -> list[float]:
        self.choose(Turn(position, 0))
        return list(self.seat.scores[: len(position.move_codes())].tolist())

    def choose(self, turn: Turn) -> Choice:
        position = turn.position
        own_turns = [each for each in position.past()[:-1] if each.mover == position.mover]
        if not own_turns or own_turns[-1] is not self._last:
            self.seat.begin(self.brain.parameters())
            for earlier in own_turns if self.brain.remembers else ():
                choose_in(self.seat, earlier, turn.seed)
        self._last, codes = position, position.move_codes().tolist()
        move = codes[choose_in(self.seat, position, turn.seed)]
        if turn.request.moves and move not in turn.request.moves:
            move = max(turn.request.moves, key=lambda code: self.seat.scores[codes.index(code)])
        return Choice(move)


_spares = Spares[_ScoringHost]()
