"""A user's own object or function as a player. It runs in their process, on their thread."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from plybreed.games.game import Game
from plybreed.games.position import Position
from plybreed.players.batching import BatchedSearch
from plybreed.players.booked import Booked
from plybreed.players.functions import LARGEST_SCORE, USUAL_DEPTH, Chooser, FunctionBrain
from plybreed.players.options import Options
from plybreed.players.player import Player
from plybreed.players.searchers import brain_strategy
from plybreed.players.strategy import Host, Strategy, Trace
from plybreed.players.teaching import TeachingSearch
from plybreed.records.books import open_book
from plybreed.search.analysis import Analysis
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
        strategy = Chooser(partial(_choose, name, function))
    else:
        batched, evaluate_many = "many" in method, partial(_evaluate_many, name, function)
        brain = FunctionBrain(
            (lambda it: evaluate_many([it])[0]) if batched else partial(_evaluate, name, function)
        )
        implied = {} if options.bounded else {"depth": str(USUAL_DEPTH)}
        strategy = brain_strategy(name, brain, options, game, implied)
        if batched and isinstance(strategy, TeachingSearch) and not strategy.limits.timed:
            strategy = BatchedSearch(evaluate_many, strategy)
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


def _choose(name: str, function: Any, position: Position) -> int:
    move, expected = call(function, position), f"{name} must return one of position.legal_moves()"
    if not isinstance(move, str):
        hint = " For an evaluation, use make_player(game, evaluate=...)."
        raise InputError(f"{expected}, not {shown(move)}.{hint * hasattr(move, '__float__')}")
    try:
        return position.read_move(move)
    except InputError as error:
        error.args = (f"{expected}. {error}",)
        raise


def _evaluate(name: str, function: Any, position: Position) -> float:
    return finite_number(call(function, position), f"evaluate of {name} must return a number")


def _evaluate_many(name: str, function: Any, positions: list[Position]) -> list[float]:
    scores = score_each(function, positions, f"evaluate_many of {name}", "position")
    return scores.clip(-LARGEST_SCORE, LARGEST_SCORE).tolist()
