"""A hash of everything that a kernel's machine code depends on.

Numba freezes the globals that a kernel reads and merges in the functions that it calls. So the
hash starts from the kernel's bytecode and follows those names, into whichever package they lead.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, get_args, get_type_hints

import numpy as np

LIBRARIES = ("numba", "numpy")  # their versions stand for their code


def fingerprint(kernel: Callable[..., Any]) -> bytes:
    digest, reached = hashlib.sha256(), [kernel]
    for definition in reached:  # which grows as it is read
        own_digest, used = _read_definition(definition)
        digest.update(own_digest)
        reached += [each for each in dict.fromkeys(used) if each not in reached]
    return digest.digest()


@cache
def _read_definition(definition: Any) -> tuple[bytes, list[Any]]:
    """A function's or a record class's own hash, and the definitions that it uses."""
    parts: list[Any] = [*get_type_hints(definition).items()] if isinstance(definition, type) else []
    if isinstance(definition, FunctionType):
        names = list(_names_in(definition.__code__))
        cells = [cell.cell_contents for cell in definition.__closure__ or ()]
        parts += [definition.__code__, definition.__defaults__, *cells]
        parts += [*definition.__annotations__.items(), *_globals(definition.__globals__, names)]
    used: list[Any] = []
    text = repr([_describe(part, used) for part in parts])
    return hashlib.sha256(text.encode()).digest(), used


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _globals(namespace: dict[str, Any], names: list[str]) -> Iterable[tuple[str, Any]]:
    """Bytecode lists globals and attributes together, so each name is tried in each module."""
    namespaces = [namespace]
    for each in namespaces:
        for name in filter(each.__contains__, names):
            yield name, (value := each[name])
            is_new_module = isinstance(value, ModuleType) and not _in_library(value.__name__)
            if is_new_module and not any(vars(value) is known for known in namespaces):
                namespaces.append(vars(value))


def _describe(value: Any, used: list[Any]) -> object:
    """Plain data that stands for a value. Functions and record classes are added to `used`."""
    if isinstance(value, ModuleType):
        return value.__name__
    value = getattr(value, "py_func", value)
    if isinstance(value, CodeType):
        return value.co_code, value.co_names, _describe(value.co_consts, used)
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", None), [_describe(each, used) for each in value]
    if isinstance(value, int | float | str | bytes | np.generic | frozenset | None):
        return value
    if arguments := get_args(value):
        return _describe(arguments, used)
    is_ours = isinstance(value, FunctionType) and not _in_library(value.__module__)
    if is_ours or hasattr(value, "_fields"):
        used.append(value)
    return getattr(value, "__module__", None), getattr(value, "__name__", type(value).__name__)


def _in_library(module_name: str) -> bool:
    return module_name.partition(".")[0] in LIBRARIES
