"""A kernel for work in bulk takes a second to compile, which one short game never repays."""

from collections import Counter
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from plybreed.native import bind, twins

PATIENCE = 20_000  # microseconds of plain Python, for each kernel in a process

Record = TypeVar("Record")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")

_spent = Counter[object]()


def bind_for(
    cost: int, function: Callable[Concatenate[Record, Arguments], Result], record: Record
) -> Callable[Arguments, Result]:
    """As `bind`, but it runs as plain Python until the rough costs of that pass PATIENCE."""
    _spent[function] += cost
    return bind(function if _spent[function] > PATIENCE else twins.uncompiled(function), record)
