"""A hash of all that users' compiled code depends on, or none where that cannot be known.

A kernel's fingerprint trusts what it meets. Users' code may meet anything, so here each value must
be of a kind whose effect on the machine code is known. Values are hashed as they stand, whatever
file, module or data they were computed from.
"""

import hashlib
import sys
from collections.abc import Iterable, Sequence
from enum import Enum
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from plybreed.native.fingerprints import LIBRARIES, fingerprint
from plybreed.native.guarding import Tally
from plybreed.native.tables import Table

PLAIN_DATA = (bool, int, float, complex, str, bytes, range, slice, type(None), type(...))


class _OpaqueError(Exception):
    """A value could change the machine code in a way that no hash of it would show."""


def content_hash(roots: Iterable[FunctionType], homes: Sequence[ModuleType]) -> str | None:
    """Of `roots` and what they use. Users' functions are followed only in `homes`."""
    try:
        contents = _Contents(homes).read(roots)
    except _OpaqueError:
        return None
    return hashlib.sha256(repr(contents).encode()).hexdigest()[:24]


class _Contents:
    def __init__(self, homes: Sequence[ModuleType]) -> None:
        self.homes, self.modules = homes, list(homes)
        self.functions: list[FunctionType] = []
        self.names: set[str] = set()

    def read(self, roots: Iterable[FunctionType]) -> list[object]:
        """A module can be passed around, so each name in any code is tried in every module."""
        contents: list[object] = [*map(self._describe, roots)]
        tried: set[tuple[int, str]] = set()
        while untried := [
            (index, name)
            for index in range(len(self.modules))
            for name in sorted(self.names)
            if (index, name) not in tried
        ]:
            tried.update(untried)
            contents += [
                (index, name, self._describe(getattr(self.modules[index], name)))
                for index, name in untried
                if hasattr(self.modules[index], name) and not name.startswith("__")
            ]
        return contents

    def _describe(self, value: Any) -> object:
        if type(value) in PLAIN_DATA:
            return self._describe_plain(value)
        if isinstance(value, np.ndarray | np.generic):
            data = hashlib.sha256(value.tobytes()).digest()
            return type(value).__name__, str(value.dtype), value.shape, value.strides, data
        if isinstance(value, tuple | list):
            return self._describe(type(value)), [*map(self._describe, value)]
        if isinstance(value, Table):
            return "table", value.digest
        if isinstance(value, set | frozenset):
            return type(value).__name__, sorted(map(repr, value))
        if isinstance(value, dict):  # no code that reads one compiles, unless it is a table
            return "dict"
        if isinstance(value, Tally):  # compiled code keeps its own
            return "tally"
        if isinstance(value, Enum):
            return self._describe(type(value)), value.name
        if isinstance(value, CodeType):
            return self._describe_code(value)
        if isinstance(value, ModuleType):
            return self._describe_module(value)
        return self._describe_definition(value)

    def _describe_plain(self, value: object) -> object:
        if isinstance(value, str) and value.isidentifier():  # it may be given to getattr
            self.names.add(value)
        return hex(value) if type(value) is int else value  # repr refuses a very long number

    def _describe_code(self, code: CodeType) -> object:
        self.names.update(code.co_names)
        parameters = code.co_varnames, code.co_argcount, code.co_kwonlyargcount, code.co_flags
        body = code.co_code, code.co_exceptiontable, code.co_names, self._describe(code.co_consts)
        return parameters, body

    def _describe_module(self, module: ModuleType) -> object:
        if _is_library(module.__name__):
            return module.__name__
        if module not in self.modules:
            self.modules.append(module)
        return "module", self.modules.index(module)

    def _describe_definition(self, value: Any) -> object:
        function = getattr(value, "py_func", value)
        if any(getattr(function, "__globals__", None) is vars(home) for home in self.homes):
            return self._describe_function(function)
        home, name = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
        if getattr(sys.modules.get(home), name, None) is value and _is_library(home):
            return home, name
        if home.startswith("plybreed.") and isinstance(function, FunctionType | type):
            return home, name, fingerprint(function)
        if isinstance(value, type) and issubclass(value, Enum):
            members = [(key, it.value) for key, it in value.__members__.items()]
            return name, issubclass(value, int), self._describe(members)
        if isinstance(value, type) and hasattr(value, "_fields"):
            return name, value._fields, self._describe(value.__new__.__defaults__)
        raise _OpaqueError

    def _describe_function(self, function: FunctionType) -> object:
        if function in self.functions:
            return "function", self.functions.index(function)
        self.functions.append(function)
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        return self._describe([function.__code__, function.__defaults__, cells])


def _is_library(module_name: str) -> bool:
    """The versions of Python, NumPy and Numba stand for their code."""
    package = module_name.partition(".")[0]
    return package in LIBRARIES or package in ("builtins", "math", "cmath", "operator", "random")
