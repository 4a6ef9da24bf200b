"""Records and bound kernels: how Python hands data and behaviour to compiled code.

A *record* is a NamedTuple whose fields are annotated as integers, arrays, other records or
callables. `bind(kernel, record)` fixes a kernel's first argument, and the result is such a
callable. Compiled code sees only its remaining signature, so the game loop and the search compile
once, whatever data each game and brain carries. Any Python callable will do in its place.

Numba's own first-class functions cannot carry data, and look their address up on every entry from
Python. Its tuples travel by value, at seven words for each array. Here a record is laid out once
in memory and travels as one address, and exceptions still reach the caller.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, Concatenate, NamedTuple, NoReturn, ParamSpec, TypeVar, get_type_hints
from weakref import WeakValueDictionary

import numpy as np

from plybreed.native.arrays import widened
from plybreed.native.kernels import JIT_DISABLED, Kernel
from plybreed.native.layouts import ArrayForm, Field, Signature, form_of, record_fields
from plybreed.native.supply import load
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
    is no kernel is simply bound, and runs as Python whoever calls it.
    """
    return bind_all(record, function)[0]


def bind_all(record: Any, *functions: Callable[..., Any]) -> Any:
    """As `bind`, for several kernels that share one record."""
    kernels = [it for it in functions if isinstance(it, Kernel)]
    if not kernels:
        plain = widened(record) if JIT_DISABLED else record
        return [partial(function, plain) for function in functions]
    reference = _reference_to(record)
    return [Bound(kernel, reference) for kernel in kernels]


class Bound:
    def __init__(self, kernel: Kernel, record: "Reference") -> None:
        record_class, self.signature, self._arrays = _read_annotations(kernel)
        record.check(record_class)
        self.kernel, self.record = kernel, record
        self.code, self._call = load(kernel)

    def __call__(self, *arguments: Any) -> Any:
        for index, name, form in self._arrays:
            form.check(name, arguments[index])
        try:
            return self._call(self.record.address, *arguments)
        except (IndexError, ZeroDivisionError) as error:  # only users' code is compiled to check
            raise InputError(
                f"The game's compiled rules failed: {error}. `plybreed check-game` finds the line."
            ) from error


class Reference:
    """A record laid out as Numba lays out its fields. It keeps alive all that it points to."""

    def __init__(self, record: Any) -> None:
        self._class = record.__class__
        self.value, self.inner = record, dict[str, Reference]()
        words = []
        for (name, field), value in zip(record_fields(self._class).items(), record, strict=True):
            words += self._lay_out(name, field, value)
        self._memory = np.array(words, np.int64)
        self.address = self._memory.ctypes.data

    def __reduce__(self) -> NoReturn:
        """A copy would point into the original, and crash once that was freed."""
        raise TypeError("Bound kernels cannot be copied or pickled. Bind them anew.")

    def check(self, record_class: type) -> None:
        if self._class is not record_class:
            raise TypeError(f"Expected {record_class.__name__}, not {self._class.__name__}")

    def _lay_out(self, name: str, field: Field, value: Any) -> list[int]:
        if isinstance(field.form, Signature):
            if not isinstance(value, Bound) and callable(value):
                from plybreed.native.callbacks import trampoline

                return [trampoline(field.form), id(value)]
            if value.signature != field.form:
                raise TypeError(f"{name} must have the {field.form}, not the {value.signature}")
            return [value.code, value.record.address]
        if isinstance(field.form, ArrayForm):
            field.form.check(name, value)
            unowned = [0, 0]  # no reference count and no Python parent
            data = [value.size, value.itemsize, value.ctypes.data]
            return [*unowned, *data, *value.shape, *value.strides]
        if field.hint is int:
            return [value]
        inner = self.inner[name] = _reference_to(value)
        inner.check(field.hint)
        return [inner.address]


_laid_out = WeakValueDictionary[int, Reference]()
"""By its record's `id`, which it keeps alive."""


def _reference_to(record: Any) -> Reference:
    """A search binds one large record many times, and the rules are in nearly every record."""
    if (reference := _laid_out.get(id(record))) is None:
        reference = _laid_out[id(record)] = Reference(record)
    return reference


@cache
def _read_annotations(kernel: Kernel) -> tuple[type, Signature, list[tuple[int, str, ArrayForm]]]:
    """Its record's class, its signature once that is bound, and which arguments are arrays."""
    (_, record_class), *arguments, (_, result) = get_type_hints(kernel.py_func).items()
    forms = [(index, name, form_of(hint)) for index, (name, hint) in enumerate(arguments)]
    arrays = [(index, name, form) for index, name, form in forms if isinstance(form, ArrayForm)]
    return record_class, Signature(tuple(hint for _, hint in arguments), result), arrays
