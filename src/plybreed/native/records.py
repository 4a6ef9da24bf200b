"""Records and bound kernels: how Python hands data and behaviour to compiled code.

A *record* is a NamedTuple whose fields are annotated as integers, arrays, other records or
callables. `bind(kernel, record)` fixes a kernel's first argument, and the result is such a
callable. Compiled code sees only its remaining signature, so the game loop and the search compile
once, whatever data each game and brain carries.

Numba's own first-class functions cannot carry data, and look their address up on every entry from
Python. Its tuples travel by value, at seven words for each array. Here a record is laid out once
in memory and travels as one address, and exceptions still reach the caller.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Concatenate, NamedTuple, NoReturn, ParamSpec, TypeVar, get_type_hints

import numba
import numpy as np

from plybreed.native.arrays import widened
from plybreed.native.record_types import BoundType, RecordType, numba_type, record_fields
from plybreed.support.cancellation import result_of
from plybreed.support.errors import InputError

Record = TypeVar("Record")
Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")


class Nothing(NamedTuple):
    """The record of kernels that need none."""


def bind(
    function: Callable[Concatenate[Record, Arguments], Result], record: Record
) -> Callable[Arguments, Result]:
    """Compile a kernel for the types that its annotations name, and fix its first argument.

    Python may call the result, and so may any kernel that finds it in a record. A function that
    is no kernel is simply bound, for other plain functions to call.
    """
    return bind_all(record, function)[0]


def bind_all(record: Any, *functions: Callable[..., Any]) -> Any:
    """As `bind`, for several kernels that share one record."""
    if not hasattr(functions[0], "py_func"):
        plain = widened(record) if numba.config.DISABLE_JIT else record
        return [partial(function, plain) for function in functions]
    reference = Reference(record, RecordType(type(record)))
    return [Bound(function, reference) for function in functions]


class Bound:
    def __init__(self, dispatcher: Any, record: "Reference") -> None:
        self.dispatcher, self.record = dispatcher, record
        self.code, record_type, self.type = _compile(dispatcher)
        if record_type != record._numba_type_:
            raise TypeError(f"{dispatcher.__name__} takes {record_type}, not {record._numba_type_}")

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self.dispatcher(self.record, *arguments)
        except (IndexError, ZeroDivisionError) as error:  # only users' code is compiled to check
            raise InputError(
                f"The game's compiled rules failed: {error}. `plybreed check-game` finds the line."
            ) from error


class Reference:
    """A record laid out as Numba lays out its fields. It keeps alive all that it points to."""

    def __init__(self, record: Any, kind: RecordType) -> None:
        if RecordType(type(record)) != kind:
            raise TypeError(f"Expected {kind}, not {type(record).__name__}")
        self._numba_type_ = kind
        self._parts = list(record)
        words = []
        for (name, field), value in zip(
            record_fields(kind.record_class).items(), record, strict=True
        ):
            words += self._lay_out(name, field.type, value)
        self._memory = np.array(words, np.int64)
        self.address = self._memory.ctypes.data

    def __reduce__(self) -> NoReturn:
        """A copy would point into the original, and crash once that was freed."""
        raise TypeError("Bound kernels cannot be copied or pickled. Bind them anew.")

    def _lay_out(self, name: str, kind: Any, value: Any) -> list[int]:
        if isinstance(kind, RecordType):
            self._parts.append(Reference(value, kind))
            return [self._parts[-1].address]
        if isinstance(kind, BoundType):
            if value.type != kind:
                raise TypeError(f"{name} must be {kind}, not {value.type}")
            return [value.code, value.record.address]
        if isinstance(kind, numba.types.Array):
            if (value.dtype, value.ndim, value.flags.c_contiguous) != _array_form(kind):
                raise TypeError(f"{name} must be {kind}, not {numba.typeof(value)}")
            unowned = [0, 0]  # no reference count and no Python parent
            return [
                *unowned,
                value.size,
                value.itemsize,
                value.ctypes.data,
                *value.shape,
                *value.strides,
            ]
        return [value]


@cache
def _array_form(kind: Any) -> tuple[np.dtype[Any], int, bool]:
    return np.dtype(kind.dtype.name), kind.ndim, True


@cache
def _compile(dispatcher: Any) -> tuple[int, RecordType, BoundType]:
    """The kernel's address, the type of its first argument, and its type once that is bound."""
    record, *arguments, result = map(numba_type, get_type_hints(dispatcher.py_func).values())
    # Signals go to the main thread, and an exception raised inside LLVM can crash the process.
    compiler = ThreadPoolExecutor(1)
    compiling = compiler.submit(dispatcher.compile, result(record, *arguments))
    compiler.shutdown(wait=False)
    result_of(compiling)
    compiled = dispatcher.overloads[record, *arguments]
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    return address, record, BoundType(result, tuple(arguments))
