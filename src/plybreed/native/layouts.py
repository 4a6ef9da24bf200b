"""What annotations say of the memory that compiled code reads."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np

WORD_BYTES = 8


class ArrayForm(NamedTuple):
    dtype: np.dtype[Any]
    ndim: int

    def check(self, name: str, value: Any) -> None:
        if (value.dtype, value.ndim) != self or not value.flags.c_contiguous:
            raise TypeError(
                f"{name} must be a contiguous {self.ndim}-D array of {self.dtype}, and not one of "
                f"{value.dtype} with the shape {value.shape} and the strides {value.strides}"
            )


class Signature(NamedTuple):
    """Of a bound kernel."""

    arguments: tuple[Any, ...]
    result: Any


class Field(NamedTuple):
    hint: Any
    form: ArrayForm | Signature | None
    offset: int
    """In words."""


@cache
def form_of(hint: Any) -> ArrayForm | Signature | None:
    if get_origin(hint) is np.ndarray:
        shape, dtype = get_args(hint)
        return ArrayForm(np.dtype(get_args(dtype)[0]), len(get_args(shape)))
    if get_origin(hint) is Callable:
        arguments, result = get_args(hint)
        return Signature(tuple(arguments), result or type(None))
    return None


@cache
def record_fields(record_class: type) -> dict[str, Field]:
    """A bool takes a word like an int, and an array five words, its shape and its strides."""
    fields, offset = {}, 0
    for name, hint in get_type_hints(record_class).items():
        form = form_of(hint)
        fields[name] = Field(int if hint is bool else hint, form, offset)
        offset += 5 + 2 * form.ndim if isinstance(form, ArrayForm) else 2 if form else 1
    return fields
