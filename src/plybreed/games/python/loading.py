"""A class as a game, whether a file defines it or a running program does."""

import ast
import inspect
import io
import pickle
import re
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from plybreed.games.python import code, easy_ai
from plybreed.games.python.classes import RULES, ClassAdapter
from plybreed.games.python.game import PythonGame
from plybreed.games.titles import GameText, changed_options, read_options, write_title
from plybreed.support.errors import InputError, quote, suggest
from plybreed.support.files import read_text
from plybreed.support.inputs.fingerprints import fingerprint
from plybreed.support.neighbours import Neighbourhood, Sources, read_neighbours
from plybreed.support.options import TypedOptions
from plybreed.support.user_code import check_own_copy, run_file

Pairs = tuple[tuple[str, str], ...]
NOTEBOOK = "notebook.py"  # stands for the file of a class that has none


class ClassGame(PythonGame):
    """It goes by its file's name, and by its own too unless it is the only game there.

    So a player that a script has trained also plays the game that a command loads from the script.
    """

    def __init__(
        self, kind: type, given: TypedOptions, path: Path, member: str, name: str = ""
    ) -> None:
        """An example goes by its `name`."""
        self.kind, self.path_given, self._given = kind, path, given
        self._member, self._own_name, suffix = member, name, f":{member}" * bool(member)
        self._place, name = name or f"{path}{suffix}", name or path.name + suffix
        adapter = _adapter_for(kind)
        self._variant, keywords = _read_keywords(name, kind, given, adapter is not ClassAdapter)
        self._class_adapter = adapter(kind, keywords, path)
        super().__init__(name, self._class_adapter)

    def __str__(self) -> str:
        return write_title(self._place, self._variant)

    @cached_property
    def title(self) -> str:
        return write_title(self.name, self._variant)

    def __eq__(self, other: object) -> bool:
        """A notebook may define a class anew, and under the same name."""
        return isinstance(other, ClassGame) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        given = tuple(self._given.items())
        return _received_class, (self._pickled_class, given, self.path_given, self._member)

    @cached_property
    def fingerprints(self) -> Mapping[str, str]:
        """A picture, or code that nothing calls, is in none."""
        rules = "__init__", *self._class_adapter.rules, "observation", "guess"
        parts = {
            "the rules": [code.constants(self.kind), code.by_name(self.kind, rules)],
            "features": code.by_name(self.kind, ("features", "to_array")),
        }
        return {name: fingerprint(it, self._texts) for name, it in parts.items()}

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
        """`sources` has the file's text and its neighbours'."""
        self.sources = sources
        classes = _game_classes(vars(_run(path, sources)), path, member)
        member = member or next(iter(classes))
        super().__init__(classes[member], given, path, member * (len(classes) > 1), name)
        if name:  # a release may rewrite an example, and keep its rules
            self.fingerprints = {}

    def __reduce__(self) -> tuple[Any, ...]:
        sources, given = tuple(self.sources.items()), tuple(self._given.items())
        return _received_file, (self.path_given, sources, self._member, given, self._own_name)

    @property
    def _texts(self) -> Mapping[str, str]:
        return {str(self.path_given.parent / name): it for name, it in self.sources.items()}

    @property
    def _identity(self) -> object:
        return str(self), self.sources


def load_class(kind: type, given: TypedOptions) -> ClassGame:
    names = vars(sys.modules.get(kind.__module__, sys))
    file = str(names.get("__file__"))
    with suppress(InputError):  # it is one of several
        if file.endswith(".py") and [*_game_classes(names, Path(file), "").values()] == [kind]:
            return ClassGame(kind, given, Path(file), "")
    return ClassGame(kind, given, Path(file if file.endswith(".py") else NOTEBOOK), kind.__name__)


def load_file(path: Path, source: str, text: GameText, name: str = "") -> FileGame:
    sources = {path.name: source, **read_neighbours(path, source)}
    return FileGame(path, sources, text.member, text.options, name)


def class_defaults(path: Path) -> dict[str, Any]:
    """Those of the options of an example, which is run for them."""
    [kind] = _game_classes(vars(run_file(path, read_text(path), {})), path, "").values()
    return {name: it.default for name, it in inspect.signature(kind).parameters.items()}


@lru_cache(maxsize=4)
def _received_class(pickled: bytes, given: Pairs, path: Path, member: str) -> ClassGame:
    return ClassGame(pickle.loads(pickled), TypedOptions(given), path, member)


@lru_cache(maxsize=4)
def _received_file(path: Path, sources: Pairs, member: str, given: Pairs, name: str) -> FileGame:
    for file, text in sources:
        check_own_copy(path.parent / file, text)
    return FileGame(path, dict(sources), member, TypedOptions(given), name)


def _run(path: Path, sources: Sources) -> ModuleType:
    """With nothing to read, so that a file which starts a game does not wait for a move."""
    keyboard, sys.stdin = sys.stdin, io.StringIO()
    try:
        return Neighbourhood(path, sources).run()
    except InputError as error:
        if isinstance(error.__cause__, EOFError):
            cure = 'Put the code that plays a game under `if __name__ == "__main__":`.'
            raise InputError(f"{error}\n{cure}") from error
        raise
    finally:
        sys.stdin = keyboard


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
