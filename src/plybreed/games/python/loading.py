"""A class as a game, whether a file defines it or a running program does."""

import ast
import inspect
import pickle
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from plybreed.games.python import easy_ai
from plybreed.games.python.classes import RULES, ClassAdapter
from plybreed.games.python.game import PythonGame
from plybreed.games.titles import GameText, changed_options, read_options, write_title
from plybreed.support.errors import InputError, quote, suggest
from plybreed.support.inputs.fingerprints import fingerprint
from plybreed.support.neighbours import Neighbourhood, Sources, read_neighbours
from plybreed.support.options import TypedOptions
from plybreed.support.user_code import check_own_copy

Pairs = tuple[tuple[str, str], ...]


class ClassGame(PythonGame):
    """As it is, for a class that a script or a notebook defines."""

    def __init__(self, kind: type, given: TypedOptions, name: str = "", path: Path | None = None):
        self.kind, self._given, name = kind, given, name or kind.__name__
        adapter = _adapter_for(kind)
        self._variant, keywords = _read_keywords(name, kind, given, adapter is not ClassAdapter)
        super().__init__(name, adapter(kind, keywords, path or _file_of(kind)))

    @cached_property
    def title(self) -> str:
        return write_title(self.name, self._variant)

    def __eq__(self, other: object) -> bool:
        """A notebook may define a class anew, and under the same name."""
        return isinstance(other, ClassGame) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _received_class, (self._pickled_class, tuple(self._given.items()))

    @cached_property
    def fingerprints(self) -> Mapping[str, str]:
        return {"the rules": fingerprint(self.kind, self._texts)}

    @property
    def _texts(self) -> Mapping[str, str]:
        return {}

    @property
    def _identity(self) -> object:
        return str(self), self.kind

    @cached_property
    def _pickled_class(self) -> bytes:
        import cloudpickle

        try:
            return bytes(cloudpickle.dumps(self.kind))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"{self} cannot be sent to other processes: {error}. Put the class in a file of "
                "its own and load that, or use one worker."
            ) from error


class FileGame(ClassGame):
    def __init__(
        self, path: Path, sources: Sources, member: str, given: TypedOptions, name: str = ""
    ) -> None:
        """`sources` has the file's text and its neighbours'. An example goes by its `name`."""
        self.path_given, self.sources, self._is_example = path, sources, bool(name)
        classes = _game_classes(vars(Neighbourhood(path, sources).run()), path, member)
        member = member or next(iter(classes))
        self._member = f":{member}" * (len(classes) > 1)
        super().__init__(classes[member], given, name or path.name + self._member, path)

    def __str__(self) -> str:
        place = self.name if self._is_example else f"{self.path_given}{self._member}"
        return write_title(place, self._variant)

    def __reduce__(self) -> tuple[Any, ...]:
        sources, given = tuple(self.sources.items()), tuple(self._given.items())
        name = self.name * self._is_example
        return _received_file, (self.path_given, sources, self._member[1:], given, name)

    @property
    def _texts(self) -> Mapping[str, str]:
        return {str(self.path_given.parent / name): it for name, it in self.sources.items()}

    @property
    def _identity(self) -> object:
        return str(self), self.sources


def load_class(kind: type) -> ClassGame:
    return _class_game(kind, ())


def load_file(path: Path, source: str, text: GameText, name: str = "") -> FileGame:
    sources = {path.name: source, **read_neighbours(path, source)}
    return FileGame(path, sources, text.member, text.options, name)


def _class_game(kind: type, given: Pairs) -> ClassGame:
    return ClassGame(kind, TypedOptions(given))


@lru_cache(maxsize=4)
def _received_class(pickled: bytes, given: Pairs) -> ClassGame:
    return _class_game(pickle.loads(pickled), given)


@lru_cache(maxsize=4)
def _received_file(path: Path, sources: Pairs, member: str, given: Pairs, name: str) -> FileGame:
    for file, text in sources:
        check_own_copy(path.parent / file, text)
    return FileGame(path, dict(sources), member, TypedOptions(given), name)


def _game_classes(names: Mapping[str, Any], path: Path, member: str) -> dict[str, type]:
    """Those that the file defines, or else those that it imports."""
    classes = {name: it for name, it in names.items() if isinstance(it, type)}
    games = {name: it for name, it in classes.items() if not _missing(it)}
    games = {name: it for name, it in games.items() if not inspect.isabstract(it)}
    own = {name: it for name, it in games.items() if it.__module__ == names["__name__"]}
    if member:
        if member not in classes:
            raise InputError(f"{path} has no class {quote(member)}. {suggest(member, games)}")
        return {**(own or games), member: classes[member]}
    if len(set((found := own or games).values())) > 1:
        raise InputError(
            f"{path} has several games: {', '.join(found)}. "
            f"Name one, as in {path}:{next(iter(found))}."
        )
    if not (found or classes):
        raise InputError(f"{path} has no class.")
    name = next(iter(found), None) or min(classes, key=lambda it: len(_missing(classes[it])))
    return {name: classes[name]}


def _missing(kind: type) -> list[str]:
    """The methods that it lacks, to be the kind of game that it comes nearest to."""
    lacks = ([it for it in each if not hasattr(kind, it)] for each in (RULES, easy_ai.RULES))
    return min(lacks, key=lambda it: len(it) + 2 * ("possible_moves" in it))


def _adapter_for(kind: type) -> type[ClassAdapter]:
    if missing := _missing(kind):
        raise InputError(
            f"{kind.__name__} is not a game yet. It needs the methods {', '.join(missing)}."
        )
    return ClassAdapter if all(hasattr(kind, it) for it in RULES) else easy_ai.EasyAiAdapter


def _read_keywords(
    name: str, kind: type, given: TypedOptions, takes_seats: bool
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The options that differ from their defaults, as a title has them and as the class does."""
    parameters = list(inspect.signature(kind).parameters.values())[takes_seats:]
    named = [it for it in parameters if it.kind in (it.POSITIONAL_OR_KEYWORD, it.KEYWORD_ONLY)]
    plain = {it.name: it.default for it in named if type(it.default) in (bool, int, float, str)}
    defaults = {it.name: plain.get(it.name, "") for it in named}
    variant = changed_options(read_options(name, defaults, given), defaults)
    for each in named:
        if each.default is each.empty and each.name not in (*variant, *ClassAdapter.DEALERS):
            raise InputError(f"{name} needs a value for {each.name}, as in {name},{each.name}=3.")
    return variant, {key: it if key in plain else _literal(it) for key, it in variant.items()}


def _literal(text: Any) -> object:
    """For an option whose default tells no type. `4x5` is the pair (4, 5)."""
    if re.fullmatch("[0-9]{1,9}(x[0-9]{1,9})+", text):
        return tuple(map(int, text.split("x")))
    with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
        return ast.literal_eval(text.capitalize() if text in ("true", "false", "none") else text)
    return text


def _file_of(kind: type) -> Path:
    """A notebook's cell has a name in its code alone."""
    for method in (it for base in kind.__mro__ for it in vars(base).values()):
        if inspect.isfunction(method):
            return Path(method.__code__.co_filename)
    return Path(getattr(sys.modules.get(kind.__module__), "__file__", None) or kind.__name__)
