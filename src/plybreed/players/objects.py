"""A user's own object or function as a player. It runs in their process, on their thread."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from plybreed.brains.brain import Brain, Offer
from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.batching import BatchedSearch
from plybreed.players.booked import Booked
from plybreed.players.options import Options
from plybreed.players.player import Player
from plybreed.players.python.file import LARGEST_SCORE, USUAL_DEPTH
from plybreed.players.searchers import brain_strategy
from plybreed.players.strategy import Choice, Host, Strategy, Trace, Turn
from plybreed.players.teaching import TeachingSearch
from plybreed.records.books import open_book
from plybreed.search.analysis import Analysis, one_move_analysis
from plybreed.support.callbacks import call, check_callable, finite_number, score_each, shown
from plybreed.support.cancellation import Cancellation
from plybreed.support.errors import InputError, printable
from plybreed.support.files import find_path

METHODS = ("choose", "evaluate_many", "evaluate")  # an object plays by the first that it has


def method_of(given: Any) -> tuple[str, Callable[..., Any]]:
    """The one of METHODS that it plays by. A function chooses, unless it has another's name."""
    if isinstance(given, type):
        raise InputError(
            f"{given.__name__} is a class. Pass one of its objects: {given.__name__}()."
        )
    for method in METHODS:
        if hasattr(given, method):
            return method, getattr(given, method)
    if not callable(given):
        raise InputError(
            f"{shown(given)} is not a player. That is a text such as 'random', a loaded player, a "
            "function from a position to a move, or an object with choose(position), "
            "evaluate(position) or evaluate_many(positions)."
        )
    name = getattr(given, "__name__", None)
    return name if name in METHODS else "choose", given


def name_of(given: Any) -> str:
    owner = getattr(given, "__self__", given)
    names = (getattr(owner, "name", None), getattr(owner, "__name__", None), type(owner).__name__)
    return next(name for name in names if isinstance(name, str) and name).strip("<>")


def object_player(game: Game, method: str, function: Any, name: str, options: Options) -> Player:
    name = printable(name)
    check_callable(function, f"{method} of {name}", "positions" if "many" in method else "position")
    strategy: Strategy
    if method == "choose":
        options.allow_only((), f"{name} chooses its own moves")
        strategy = _Chooser(name, function)
    else:
        brain = (_Many if method == "evaluate_many" else _Single)(name, function)
        implied = {} if options.bounded else {"depth": str(USUAL_DEPTH)}
        strategy = brain_strategy(name, brain, options, game, implied)
        if (
            isinstance(brain, _Many)
            and isinstance(strategy, TeachingSearch)
            and not strategy.limits.timed
        ):
            strategy = BatchedSearch(brain.evaluate_many, strategy)
    games_at_once = strategy.games_at_once if isinstance(strategy, BatchedSearch) else 1
    files: list[Path] = []
    if "book" in options:
        strategy = Booked(open_book(options["book"], game), strategy)
        files += filter(None, [find_path(options["book"])])
    strategy, extras = _OnCallingThread(strategy, games_at_once), {method: function, **options}
    return Player(name, game, None, strategy, name, tuple(files), extras=extras)


@dataclass(eq=False)
class _OnCallingThread(Strategy):
    """So the user's code need not be safe for threads, and its own random numbers repeat."""

    strategy: Strategy
    games_at_once: int
    games_per_batch = 1
    needs_calling_thread = True

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return self.strategy.host(game, cancellation)

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        return self.strategy.analyse(position, all_moves, seed)

    def trace(self, position: Position, seed: int, most_nodes: int) -> Trace:
        return self.strategy.trace(position, seed, most_nodes)


@dataclass(eq=False)
class _Chooser(Strategy, Host):
    name: str
    function: Callable[[Position], Any]

    def host(self, game: Game, cancellation: Cancellation) -> Host:
        return self

    def choose(self, turn: Turn) -> Choice:
        move = call(self.function, turn.position)
        expected = f"{self.name} must return one of position.legal_moves()"
        if not isinstance(move, str):
            hint = " For an evaluation, use make_player(game, evaluate=...)."
            raise InputError(f"{expected}, not {shown(move)}.{hint * hasattr(move, '__float__')}")
        try:
            return Choice(turn.position.read_move(move))
        except InputError as error:
            error.args = (f"{expected}. {error}",)
            raise

    def analyse(self, position: Position, all_moves: bool, seed: int) -> Analysis:
        """Its choice scores 1, and every other move 0."""
        best = position.name(self.choose(Turn(position, seed)).move)
        scores = {move: float(move == best) for move in position.legal_moves()}
        return one_move_analysis(position, best, scores, all_moves, 0.0)


@dataclass(frozen=True, eq=False)
class _Single(Brain):
    """Scores beyond a win's are cut down to just below it."""

    kind, offers = "python", Offer.VALUE
    name: str
    function: Callable[[Any], Any]

    @classmethod
    def from_fields(cls, fields: Mapping[str, Any], game: Game) -> Self:
        raise InputError("A player file cannot name code to run.")

    def fields(self) -> dict[str, Any]:
        return {}

    def value_function(self, game: Game) -> Callable[[Position], float]:
        expected = f"evaluate of {self.name} must return a number"

        def evaluate(position: Position) -> float:
            score = finite_number(call(self.function, position), expected)
            return min(max(score, -LARGEST_SCORE), LARGEST_SCORE)

        return evaluate


class _Many(_Single):
    def value_function(self, game: Game) -> Callable[[Position], float]:
        return lambda position: self.evaluate_many([position])[0]

    def evaluate_many(self, positions: list[Position]) -> list[float]:
        scores = score_each(self.function, positions, f"evaluate_many of {self.name}", "position")
        return scores.clip(-LARGEST_SCORE, LARGEST_SCORE).tolist()
