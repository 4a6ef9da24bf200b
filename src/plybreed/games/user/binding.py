"""Binding a game's functions: each as a kernel if it compiles, and otherwise as plain Python."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from types import ModuleType, SimpleNamespace
from typing import TYPE_CHECKING, Any

from plybreed.games.user import adapter
from plybreed.games.user.guards import kit_version
from plybreed.games.user.state import no_features, start_empty
from plybreed.native import CompileError, Nothing, twins
from plybreed.support.errors import RulesError
from plybreed.support.user_code import UserCodeError, describe_fault, on_worker

if TYPE_CHECKING:
    from plybreed.games.user.game import UserGame
    from plybreed.games.user.reach import Reached

log = logging.getLogger(__name__)

DEFAULTS = {"start": start_empty, "features": no_features}
NEVER_COMPILED = ("move_name", "describe")
SLOWDOWN = "typically 500 times slower"  # the median in benchmarks.speed.uncompiled


class Binder:
    """`constants` are the adapter's."""

    def __init__(self, game: "UserGame", constants: Mapping[str, Any]) -> None:
        self._game, self._constants = game, constants
        self.failures: dict[str, CompileError] = {}
        """Of the entry points that have been asked for so far."""
        self.is_quiet = on_worker.get()

    def bind(self, name: str) -> Any:
        if self._game.compiled and name not in self.failures:
            try:
                return self._bind_compiled(name)
            except CompileError as error:
                self._fall_back(name, error)
        return _checked(getattr(self._plain, name), self._game.path_given, self._audit)

    @cached_property
    def rules(self) -> "Sequence[Reached]":
        """All that would be compiled."""
        from plybreed.games.user.reach import reach

        game = self._game
        names = [it for it in game.definition.functions if it not in NEVER_COMPILED]
        return reach(map(vars(game.module).get, names), game.modules, game.texts)

    @cached_property
    def _audit(self) -> Callable[[], None]:
        from plybreed.games.user.mistakes import Constants

        return Constants(self.rules).audit

    def _fall_back(self, name: str, error: CompileError) -> None:
        from plybreed.games.user.mistakes import check_plain

        if not self.failures:
            check_plain(self.rules)
            _ = self._game.fingerprints  # before the rules can fill a memo that they read
        if not (self.failures or self.is_quiet):
            log.warning(
                "%s does not compile, so it runs as plain Python, %s. "
                "`plybreed check-game` says why.",
                f"The function features in {self._game}" if "features" in name else self._game,
                SLOWDOWN,
            )
        self.failures[name] = error

    @cached_property
    def _bind_compiled(self) -> Callable[[str], Any]:
        game = self._game
        copy, user, *_ = homes = twins.twin_modules([adapter, *game.modules])
        vars(copy).update(self._constants, user=user, HAS_LISTER=_has_lister(game.module))
        vars(user).update(DEFAULTS | vars(user))
        origin = kit_version(), game.sources, game.options.given
        return twins.compile_twins(homes, adapter.ENTRY_POINTS, str(game), origin)

    @cached_property
    def _plain(self) -> ModuleType:
        [copy] = twins.twin_modules([adapter])
        user = SimpleNamespace(**DEFAULTS | vars(self._game.module))
        vars(copy).update(self._constants, user=user)
        return copy


def _has_lister(module: ModuleType) -> bool:
    """Not if `legal_moves` is another file's, or was given a new value."""
    lister = getattr(module.legal_moves, "lister", None)
    return lister is not None and vars(module).get(lister.__name__) is lister


def _checked(
    function: Callable[..., Any], path: Path, audit: Callable[[], None]
) -> Callable[..., Any]:
    """Its faults are given their lines."""
    nothing = Nothing()

    def call(*arguments: Any) -> Any:
        try:
            result = function(nothing, *arguments)
        except (RulesError, UserCodeError):
            raise
        except (Exception, SystemExit) as error:
            if fault := describe_fault(path, error):
                raise RulesError(fault) from error
            raise
        audit()
        return result

    return call
