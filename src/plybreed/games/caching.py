"""Keeping what is slow to work out from a game."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

RESULTS_KEPT = 16
Function = TypeVar("Function", bound=Callable[..., Any])


def kept_for_each_game(function: Function) -> Function:
    """Cache a function whose first argument is a game.

    Games are told apart by identity, since a user's file that is edited and loaded again gives an
    equal game with other rules.
    """

    @lru_cache(maxsize=RESULTS_KEPT)
    def cached(identity: int, *arguments: Hashable) -> Any:
        return function(*arguments)

    return cast(Function, wraps(function)(lambda game, *rest: cached(id(game), game, *rest)))
