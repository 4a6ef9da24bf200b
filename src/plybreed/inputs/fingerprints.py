"""Fingerprints of files, and of values with all that they lead to.

Each part of a value has a fingerprint and a name of its own, such as `fitness > score > SIGN`. So
a refusal can say what changed, and a part that only keeps count can be told from the rest.
"""

import hashlib
import inspect
import os
import re
import sys
import sysconfig
from codecs import BOM_UTF8
from collections import deque
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from importlib.util import find_spec
from numbers import Number
from pathlib import Path, PurePath
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from plybreed.files import names_python_file
from plybreed.inputs.code import Reference, read_function, read_module

JOINT = " > "
MOST_PARTS = 10_000  # of one value, nearest first
MOST_NAMED_ITEMS = 32  # a larger table of plain data is one part
CHUNK_BYTES = 1 << 20
LIBRARY_FOLDERS = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1])
FOLDERS = re.compile(r"(?:^|(?<=:)|(?<=book=)|(?<=dir=)|(?<==)(?=[/\\~.]))[^,=:]*[/\\](?=[^,])")
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}

Parts = Mapping[str, object]
Description = tuple[object, Parts]


def fingerprints(
    values: Parts, only: Container[str] | None = None, sources: Mapping[str, str] | None = None
) -> dict[str, str]:
    """By name, for each value and its parts. `sources` has the text that a file had when it ran."""
    found, describer = {}, _Describer(sources or {})
    for root in values.items():
        waiting, opened = deque([root]), {}
        for _ in range(MOST_PARTS):
            if not waiting:
                break
            name, value = waiting.popleft()
            if only is None or name in only:
                own, parts = describer.describe(value)
                found[name] = _digest(own)
                if (identity := _identity(value)) not in opened:
                    opened[identity] = value  # which keeps its id from being used again
                    waiting += ((name + JOINT + key, part) for key, part in parts.items())
    return found


def fingerprint(value: object, sources: Mapping[str, str] | None = None) -> str:
    """One for all its parts."""
    return _digest(sorted(fingerprints({"": value}, sources=sources).items()))


def file_fingerprint(path: Path) -> str | None:
    """An editor may change its line endings and byte order mark. None if it cannot be read."""
    if not path.is_file():  # reading a pipe would empty it
        return None
    with suppress(OSError), path.open("rb") as file:
        if names_python_file(path):
            return _digest(read_module(file.read()))
        digest = hashlib.sha256()
        file.seek(len(BOM_UTF8) * (file.read(len(BOM_UTF8)) == BOM_UTF8))
        while chunk := file.read(CHUNK_BYTES) + file.readline(CHUNK_BYTES):
            digest.update(chunk.replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:16]
    return None


def without_folders(text: str) -> str:
    """A path, or a player's text, as it would be wherever its files were kept."""
    return FOLDERS.sub("", text)


def _names_inputs(value: object) -> bool:
    """Our games and players say for themselves what decides how they behave."""
    return hasattr(type(value), "named_inputs")


def _digest(data: object) -> str:
    return hashlib.sha256(ascii(data).encode()).hexdigest()[:16]


def _identity(value: object) -> object:
    """A method is made anew each time that it is looked up."""
    return (id(value.__self__), id(value.__func__)) if type(value) is MethodType else id(value)


class _Describer:
    """Gives a value's own facts as plain data, and its parts. Libraries' code goes by its name."""

    def __init__(self, sources: Mapping[str, str]) -> None:
        self.sources = sources

    def describe(self, value: object) -> Description:
        try:
            return self._describe(value)
        except Exception:  # a user's object may do anything when it is looked into
            return "object", {}

    def _describe(self, value: Any) -> Description:
        if _names_inputs(value):
            value = dict(value.named_inputs())
        elif not (isinstance(value, dict) and len(value) <= MOST_NAMED_ITEMS):
            with suppress(_NotPlainError, RecursionError):
                return _plain(value), {}
        match value:
            case dict():
                parts = {key if type(key) is str else _label(key): it for key, it in value.items()}
                return sorted(parts), parts
            case list() | tuple() | deque():
                return len(value), {f"item {index}": it for index, it in enumerate(value, 1)}
            case partial():
                return self._call(value.func, *value.args, **value.keywords)
            case MethodType():
                return self._call(value.__func__, value.__self__)
            case BuiltinMethodType() if not isinstance(value.__self__, ModuleType):
                return value.__name__, {"self": value.__self__}
            case FunctionType() if self._is_users(value):
                return self._call(value)
            case ModuleType() if self._is_users(value):
                return "module", self._members(vars(value))
            case type() if self._is_users(value):
                members = {k: it for each in self._bases(value) for k, it in vars(each).items()}
                return getattr(value, "_fields", "class"), self._members(members)
            case staticmethod() | classmethod() | property():
                return "method", {"function": getattr(value, "fget", None) or value.__func__}  # type: ignore[union-attr]
        if not self._is_users(type(value)):
            return self._library_object(value)
        if callable(value) and self._is_users(call := type(value).__call__):
            return self._call(call, value)
        return "object", _whole(value)

    def _call(self, function: Any, /, *given: object, **named: object) -> Description:
        """A function with some of its arguments. Only what its code reads of them is a part."""
        if isinstance(function, MethodType):
            function, given = function.__func__, (function.__self__, *given)
        if not (isinstance(function, FunctionType) and self._is_users(function)):
            return "call", {"function": function, "arguments": given, **named}
        code = function.__code__
        reading = read_function(code, self.sources.get(code.co_filename))
        names = function.__globals__ | _bindings(function, given, named)
        parts: dict[str, object] = {reading.form: ascii(reading.body)}
        for reference in reading.references:
            if (value := names.get(reference.name, _UNBOUND)) is not _UNBOUND:
                parts[str(reference)] = _follow(value, reference)
            if given and value is given[0] and not reference.steps and callable(value):
                parts[f"all of {reference}"] = _whole(value)  # more than its call may be read
        for name in reading.imports:
            parts[f"import {name}"] = _imported_file(name)
        return "function", parts

    def _library_object(self, value: Any) -> Description:
        """Its internals change with the library. What counts is any weights or functions in it."""
        if isinstance(value, ModuleType | type):
            return value.__name__, {}
        cells = _cells(value).values() if isinstance(value, FunctionType) else ()
        attributes = _attributes(value)
        if type(value).__name__.endswith("Namespace"):
            return "object", attributes
        wrapped = {id(it): it for it in (*cells, *attributes.values()) if self._is_users_code(it)}
        if callable(value) and len(wrapped) == 1:  # as by a decorator
            return self.describe(*wrapped.values())
        parts = {f"function {index}": it for index, it in enumerate(wrapped.values(), 1)}
        parts |= {key: it for key, it in attributes.items() if isinstance(it, np.ndarray)}
        if "state_dict" in attributes:
            parts["state_dict"] = attributes["state_dict"]
        return str(getattr(value, "__name__", "")) if callable(value) else "object", parts

    def _members(self, members: Mapping[str, object]) -> Parts:
        """Python adds private ones of its own, which vary with its version."""
        return {
            key: it
            for key, it in members.items()
            if not key.startswith("_") or (self._is_users_code(it) and not _is_generated(key, it))
        }

    def _bases(self, kind: type) -> Iterator[type]:
        return filter(self._is_users, reversed(kind.__mro__))

    def _is_users_code(self, value: object) -> bool:
        return isinstance(value, FunctionType | MethodType | partial) and self._is_users(
            getattr(value, "func", None) or getattr(value, "__func__", value)
        )

    def _is_users(self, value: object) -> bool:
        match value:
            case FunctionType():
                return not self._is_library_file(value.__code__.co_filename)
            case type():
                home = sys.modules.get(value.__module__)
                return home is None or self._is_users(home)
            case ModuleType() if value.__name__.partition(".")[0] not in sys.stdlib_module_names:
                places = [vars(value).get("__file__"), *vars(value).get("__path__", ())]
                return not any(map(self._is_library_file, filter(None, places)))
            case ModuleType():
                return value.__name__ == "__main__"
        return False

    def _is_library_file(self, name: str) -> bool:
        return name not in self.sources and is_library_file(name)


def is_library_file(name: str) -> bool:
    path = Path(name)
    is_installed = bool(PACKAGE_FOLDERS.intersection(path.parts)) or name.startswith("<frozen")
    return is_installed or any(map(path.is_relative_to, LIBRARY_FOLDERS))


def _is_generated(name: str, function: Any) -> bool:
    """As a dataclass's methods are."""
    code = getattr(function, "__code__", None)
    return name.startswith("__") and (code is None or code.co_filename == "<string>")


_UNBOUND = object()


def _bindings(function: FunctionType, given: tuple[object, ...], named: Parts) -> dict[str, object]:
    """What its parameters and its closure hold before it is called."""
    signature = inspect.signature(function, follow_wrapped=False)
    bound = signature.bind_partial(*given, **named)
    bound.apply_defaults()
    return dict.fromkeys(signature.parameters, _UNBOUND) | bound.arguments | _cells(function)


def _cells(function: FunctionType) -> dict[str, object]:
    cells = {}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # it has no value yet
            cells[name] = cell.cell_contents
    return cells


def _follow(value: Any, reference: Reference) -> object:
    """As far as it can be followed without running a property, or adding a key."""
    for step in reference.steps:
        if _names_inputs(value):
            break
        if isinstance(step, tuple):
            if not isinstance(value, Mapping):
                break
            value = value.get(step[0])
        elif isinstance(getter := getattr(type(value), step, None), property):
            return MethodType(getter.fget, value) if getter.fget else value
        else:
            try:
                value = getattr(value, step)
            except Exception:  # it is not set yet, or the object is of a kind that makes it up
                return None
    return value


def _imported_file(name: str) -> str | None:
    """Of an import inside a function, which may not have been made yet."""
    with suppress(ImportError, ValueError):
        spec = find_spec(name.partition(".")[0])
        if spec and spec.has_location and spec.origin and not is_library_file(spec.origin):
            return file_fingerprint(Path((find_spec(name) or spec).origin or spec.origin))
    return None


def _whole(value: object) -> Parts:
    return {"class": type(value), **_attributes(value)}


def _attributes(value: Any) -> dict[str, object]:
    """A network's weights stand for the private attributes that its library keeps them in."""
    slots = (name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()))
    own = {name: getattr(value, name, None) for name in slots if not name.startswith("__")}
    own |= getattr(value, "__dict__", {})
    if not hasattr(type(value), "state_dict"):
        return own
    public = {key: it for key, it in own.items() if not key.startswith("_")}
    return public | {"state_dict": list(value.state_dict().values())}


class _NotPlainError(Exception):
    """It holds code, or an object."""


def _plain(value: Any) -> object:
    match value:
        case Enum():
            return value.name, _plain(value.value)
        case type() if issubclass(value, Enum):
            return [_plain(member) for member in value]
        case np.generic():
            return _plain(value.item()) if value.dtype.kind in "biufSU" else str(value)
        case None | bool() | float() | bytes() | bytearray() | range() | slice():
            return value
        case int():
            return hex(value)  # repr refuses a very long number
        case Number():
            return str(value)
        case PurePath():  # a folder may move
            return value.name
        case str():
            is_path = os.path.isabs(value) and os.path.isdir(os.path.dirname(value))  # noqa: PTH112, PTH117, PTH120 - any text will do
            return Path(value).name if is_path else value
        case list() | tuple() | deque():
            return [getattr(value, "_fields", ()), *map(_plain, value)]
        case set() | frozenset():
            return sorted(ascii(_plain(each)) for each in value)
        case dict():
            return sorted(ascii(_plain(item)) for item in value.items())
    if not hasattr(type(value), "__array__"):
        raise _NotPlainError
    array = np.asarray(value if isinstance(value, np.ndarray) else _numbers(value))
    if array.dtype.hasobject:
        return _plain(array.tolist())
    return array.dtype.str, array.shape, hashlib.sha256(array.tobytes()).digest()


def _numbers(table: Any) -> object:
    """A tensor may be on another device, or have a gradient, and then gives no array."""
    return table.tolist() if hasattr(table, "tolist") else table


def _label(key: object) -> str:
    with suppress(_NotPlainError):
        return ascii(key if type(key) is int else _plain(key))
    return type(key).__name__
