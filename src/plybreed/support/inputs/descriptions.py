"""Taking any value apart: into plain facts of its own, and the other values that it leads to."""

import hashlib
import inspect
import os
import sys
import sysconfig
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import Enum
from functools import partial
from importlib.util import find_spec
from numbers import Number
from pathlib import Path, PurePath
from types import BuiltinMethodType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from plybreed.support.inputs.code import NamePath, read_function, read_module

MOST_NAMED_ITEMS = 32  # a larger table of plain data is one part
LIBRARY_FOLDERS = (Path(sysconfig.get_path("stdlib")), Path(__file__).parents[2])
PACKAGE_FOLDERS = {"site-packages", "dist-packages"}
_UNBOUND = object()

Parts = Mapping[str, object]
Description = tuple[object, Parts]


class Describer:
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
            case staticmethod(__func__=function) | classmethod(__func__=function):
                return self.describe(function)
            case property():
                return self.describe(value.fget)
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
        parts: dict[str, object] = dict(reading.forms)
        for reference in reading.references:
            if (value := names.get(reference.name, _UNBOUND)) is not _UNBOUND:
                parts[str(reference)] = _follow(value, reference)
            if given and value is given[0] and not reference.steps and callable(value):
                parts[f"all of {reference}"] = _whole(value)  # more than its call may be read
        for name in reading.imports:
            parts[f"import {name}"] = self._neighbour_code(name) or _imported_code(name)
        return "function", parts

    def _neighbour_code(self, name: str) -> str:
        """Of those of the `sources` that an import of that name may run."""
        top = name.partition(".")[0]
        found = (
            it for at, it in self.sources.items() if top in (Path(at).stem, Path(at).parent.name)
        )
        return (
            "".join(ascii(read_module(it.encode())) for it in found)
            if len(self.sources) > 1
            else ""
        )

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
            case type() if value.__module__ == "builtins":  # or it came from a bare exec
                return any(isinstance(it, FunctionType) for it in vars(value).values())
            case type():
                home = sys.modules.get(value.__module__.partition(".")[0])
                return home is None or self._is_users(home)
            case ModuleType():
                package = vars(sys.modules.get(name := value.__name__.partition(".")[0], value))
                places = filter(None, [package.get("__file__"), *package.get("__path__", ())])
                is_standard = name in sys.builtin_module_names
                return name == "__main__" or not (
                    is_standard or any(map(self._is_library_file, places))
                )
        return False

    def _is_library_file(self, name: str) -> bool:
        return name not in self.sources and _is_in_library(name)


def _names_inputs(value: object) -> bool:
    """Our games and players say for themselves what decides how they behave."""
    return hasattr(type(value), "named_inputs")


def _is_in_library(name: str) -> bool:
    path = Path(name)
    is_installed = bool(PACKAGE_FOLDERS.intersection(path.parts)) or name.startswith("<frozen")
    return is_installed or any(map(path.is_relative_to, LIBRARY_FOLDERS))


def _is_generated(name: str, function: Any) -> bool:
    """As a dataclass's methods are."""
    code = getattr(function, "__code__", None)
    return name.startswith("__") and (code is None or code.co_filename == "<string>")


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


def _follow(value: Any, reference: NamePath) -> object:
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


def _imported_code(name: str) -> str | None:
    """Of an import inside a function, which may not have been made yet."""
    with suppress(ImportError, ValueError, OSError):
        spec = find_spec(name.partition(".")[0])
        if spec and spec.has_location and spec.origin and not _is_in_library(spec.origin):
            return ascii(read_module(Path((find_spec(name) or spec).origin or "").read_bytes()))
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
