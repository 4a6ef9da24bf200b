"""Users' constants in the forms that compiled code reads."""

import hashlib
from functools import cached_property
from importlib import import_module
from typing import Any

import numpy as np

SEQUENCES, SETS = (list, tuple), (set, frozenset)
LONGEST_TUPLE = 1000  # that Numba takes


class Table:
    """A dict, a set, or a list whose rows differ in length. Compiled code can only read it."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(repr(_outline(self.value, ())).encode()).digest()

    @property
    def _numba_type_(self) -> Any:
        return import_module("plybreed.native.compiler.tables").type_of_table(self)


def frozen(value: Any) -> Any:
    """A list becomes a tuple if Numba can index that, and otherwise a table."""
    if type(value) in (dict, *SETS):
        return Table(value)
    if not (isinstance(value, list) or type(value) is tuple):
        return value
    is_nested = all(type(it) in (dict, *SEQUENCES, *SETS) for it in value)
    if len(value) > LONGEST_TUPLE or (is_nested and len(set(map(_shape, value))) > 1):
        return Table(value)
    return tuple(map(frozen, value))


def members(collection: Any) -> list[Any]:
    """In Python's order, but for a set that has another in each process, as one of texts does."""
    is_salted = isinstance(collection, SETS) and not _is_numeric(collection)
    return sorted(collection, key=repr) if is_salted else list(collection)


def _is_numeric(value: Any) -> bool:
    if isinstance(value, (tuple, *SETS)):
        return all(map(_is_numeric, value))
    return hasattr(value, "__float__")


def _shape(value: Any) -> object:
    """Values of one shape are of one type to Numba, if their numbers are."""
    if type(value) in (dict, *SETS):
        return id(value)
    return tuple(map(_shape, value)) if type(value) in SEQUENCES else None


def _outline(value: Any, holders: tuple[int, ...]) -> object:
    """All of it that compiled code could read. It may hold itself, and then does not compile."""
    if type(value) in (dict, *SEQUENCES, *SETS) and id(value) not in holders:
        items = value.items() if type(value) is dict else members(value)
        return type(value).__name__, [_outline(it, (*holders, id(value))) for it in items]
    if isinstance(value, int):
        return hex(value), type(value).__name__  # repr refuses a very long number
    return value if isinstance(value, float | str | np.generic) else type(value).__name__
