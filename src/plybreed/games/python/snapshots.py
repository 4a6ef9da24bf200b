"""Copying a user's object, and telling whether two hold the same, without knowing their class."""

import copy
import marshal
from collections import deque
from collections.abc import Iterable
from enum import Enum
from functools import cache
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

ATOMS = frozenset({int, float, bool, str, bytes, complex, type(None), range})
_SCALARS = ATOMS - {range}
NAMED = type, FunctionType, BuiltinFunctionType, ModuleType
FLAT = 2  # the last version of marshal's format that writes equal values alike
PICKLE_PROTOCOL = 4
MOST_PARTS, CONSTANTS_KEPT = 100_000, 10_000
HOOKS = "__deepcopy__", "__reduce_ex__", "__reduce__", "__getstate__", "__setstate__"


Objects = dict[int, Any]
"""By their ids."""

_constants: dict[int, tuple[Any, bytes]] = {}


def clone(value: Any, shared: Objects, memo: Objects | None = None) -> Any:
    """As `copy.deepcopy`, and several times faster. What is `shared` is not copied."""
    kind: Any = type(value)
    memo = {} if memo is None else memo
    if kind in ATOMS or id(value) in shared:
        return value
    if id(value) in memo:
        return memo[id(value)]
    if kind is list:
        memo[id(value)] = twin = value.copy()
        if not ATOMS.issuperset(map(type, value)):
            twin[:] = [clone(it, shared, memo) for it in value]
    elif kind is dict and ATOMS.issuperset(map(type, value)):
        memo[id(value)] = twin = value.copy()
        _clone_values(twin, shared, memo)
    elif kind is set and ATOMS.issuperset(map(type, value)):
        memo[id(value)] = twin = value.copy()
    elif kind is tuple:
        is_flat = ATOMS.issuperset(map(type, value))
        twin = value if is_flat else tuple([clone(it, shared, memo) for it in value])
    elif kind is np.ndarray and not value.dtype.hasobject:
        memo[id(value)] = twin = value.copy("K")
    elif id(value) in _constants or is_constant(value):
        twin = value
    elif _is_plain(kind):
        memo[id(value)] = twin = object.__new__(kind)
        twin.__dict__.update(value.__dict__)
        _clone_values(twin.__dict__, shared, memo)
    else:
        if id(shared) not in memo:
            memo.update(shared | {id(shared): shared})
        twin = copy.deepcopy(value, memo)
    return twin


def _clone_values(twin: dict[Any, Any], shared: Objects, memo: Objects) -> None:
    for key, value in twin.items():
        if type(value) not in ATOMS:
            twin[key] = clone(value, shared, memo)


def is_constant(value: Any) -> bool:
    """Whether it can never change, so that an equal one will do as well."""
    if type(value) in ATOMS or isinstance(value, str | Enum | np.generic):
        return True
    if isinstance(value, tuple | frozenset):
        return all(map(is_constant, value))
    return _is_frozen(value.__class__) and all(map(is_constant, attributes(value).values()))


@cache
def _is_frozen(kind: type) -> bool:
    declared = getattr(kind, "__dataclass_params__", None)
    return bool(declared and declared.frozen and declared.eq)


def changeable_parts(values: Iterable[Any]) -> Objects:
    """Those of the values that are data, with all that they hold."""
    found, waiting = Objects(), list(values)
    while waiting and len(found) < MOST_PARTS:
        value = waiting.pop()
        if type(value) in ATOMS or id(value) in found or isinstance(value, (*NAMED, Enum)):
            continue
        found[id(value)] = value
        if isinstance(value, dict):
            waiting += [*value, *value.values()]
        elif isinstance(value, list | tuple | set | frozenset | deque):
            waiting += value
        elif _is_plain(value.__class__):
            waiting += vars(value).values()
    return found


@cache
def _is_plain(kind: type) -> bool:
    """Whether its instances are no more than their `__dict__`."""
    return (
        kind.__new__ is object.__new__  # type: ignore[comparison-overlap]
        and kind.__dictoffset__ != 0
        and not any(vars(it).get("__slots__") for it in kind.__mro__)
        and all(getattr(kind, it, None) is getattr(object, it, None) for it in HOOKS)
    )


def contents(value: Any) -> bytes:
    """The same for objects that hold the same, in any process, and different for any others."""
    return marshal.dumps(_frozen(value, {}), FLAT)


def is_plain_data(snapshot: Any) -> bool:
    """Whether its attributes are built-in containers of scalars, none of which it holds twice."""
    waiting, met = [*getattr(snapshot, "__dict__", {}).values()], set()
    for value in waiting:  # which grows as it is read
        if type(value) in _SCALARS:
            continue
        if type(value) not in (list, dict, set, tuple, frozenset) or id(value) in met:
            return False
        if not isinstance(value, tuple | frozenset):
            met.add(id(value))
        waiting += [*value, *value.values()] if isinstance(value, dict) else value
    return _is_plain(snapshot.__class__)


def plain_contents(snapshot: Any) -> bytes:
    """As `contents`, and far quicker, for a class whose instances are plain data."""
    try:
        return marshal.dumps(sorted(snapshot.__dict__.items()), FLAT)
    except ValueError:
        return contents(snapshot)


def written(value: Any) -> str:
    """As `repr`, but whole, and with neither a set's order nor an address to tell equals apart."""
    if isinstance(value, np.ndarray | np.generic):
        return repr(value.tolist())
    if isinstance(value, dict):
        return "{" + ", ".join(f"{written(key)}: {written(it)}" for key, it in value.items()) + "}"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(written, value))) + "}"
    if type(value) in (list, tuple) and not ATOMS.issuperset(map(type, value)):
        return ("[{}]" if type(value) is list else "({})").format(", ".join(map(written, value)))
    is_nameless = value.__class__.__repr__ is object.__repr__
    return written(attributes(value)) if is_nameless else repr(value)


def attributes(snapshot: Any) -> dict[str, Any]:
    state = object.__getstate__(snapshot) if hasattr(type(snapshot), "__slots__") else None
    slots = state[1] if isinstance(state, tuple) else {}
    return {**getattr(snapshot, "__dict__", {}), **slots}


def _frozen(value: Any, met: dict[int, tuple[int, Any]]) -> Any:
    """As data that marshal can write. A part that may change, and is met again, is its number."""
    kind: Any = type(value)
    if kind in ATOMS:
        return value if kind is not range else ["range", repr(value)]
    if kind is tuple or kind is frozenset or isinstance(value, np.generic):
        return _frozen_value(value, met)
    if known := _constants.get(id(value)):
        return ["constant", known[1]]
    if (_is_frozen(kind) or isinstance(value, Enum)) and is_constant(value):
        return ["constant", _constant_contents(value)]
    if id(value) in met:
        return ["again", met[id(value)][0]]
    met[id(value)] = len(met), value  # which keeps its id from being used again
    if kind is list:
        is_flat = _SCALARS.issuperset(map(type, value))
        return ["list", value if is_flat else [_frozen(it, met) for it in value]]
    if kind is np.ndarray and not value.dtype.hasobject:
        return ["array", value.dtype.char, value.shape, value.tobytes()]
    if kind is dict:
        return ["dict", _frozen_value(tuple(value), met), _frozen_value(tuple(value.values()), met)]
    if _is_plain(kind):
        names = sorted(value.__dict__)
        values = tuple(map(value.__dict__.__getitem__, names))
        return ["object", kind.__qualname__, names, _frozen_value(values, met)]
    return _frozen_otherwise(value, met)


def _constant_contents(value: Any) -> bytes:
    data = value.name if isinstance(value, Enum) else sorted(attributes(value).items())
    if len(_constants) > CONSTANTS_KEPT:
        _constants.clear()
    _constants[id(value)] = value, (held := contents((type(value).__qualname__, data)))
    return held


def _frozen_value(value: Any, met: dict[int, tuple[int, Any]]) -> Any:
    if type(value) is tuple:
        if _SCALARS.issuperset(map(type, value)):
            return value
        return tuple([it if type(it) in _SCALARS else _frozen(it, met) for it in value])
    if isinstance(value, np.generic):
        return ["number", value.dtype.char, value.tobytes()]
    if _SCALARS.issuperset(map(type, value)):
        return frozenset(value)  # which marshal sorts
    return ["set", sorted(map(contents, value))]


def _frozen_otherwise(value: Any, met: dict[int, tuple[int, Any]]) -> Any:
    kind = type(value).__qualname__
    if isinstance(value, set | frozenset):
        return [kind, _frozen_value(value, met)]
    if isinstance(value, deque):
        return [kind, value.maxlen, _frozen_value(tuple(value), met)]
    if isinstance(value, NAMED):
        line = value.__code__.co_firstlineno if isinstance(value, FunctionType) else 0
        return [kind, getattr(value, "__qualname__", value.__name__), line]
    if isinstance(value, str):
        del met[id(value)]
        return [kind, "".join(value)]
    if isinstance(value, tuple):  # such as a named one, which is the same whichever object it is
        del met[id(value)]
        return [kind, _frozen_value(tuple(value), met)]
    if isinstance(reduced := value.__reduce_ex__(PICKLE_PROTOCOL), str):
        return [kind, reduced]
    items = [list(it or ()) for it in reduced[3:5]]
    return [kind, _frozen_value((*reduced[1:3], *items), met)]
