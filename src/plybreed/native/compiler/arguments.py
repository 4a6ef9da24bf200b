"""Passing an array to a kernel in two words, where Numba would take seven.

A search calls the rules several times at each node, and with seven most would go by the stack.
"""

from typing import Any

from numba import types
from numba.core import cgutils, datamodel

from plybreed.native.compiler.arrays import contiguous_array
from plybreed.native.compiler.record_types import RecordType


class KernelArguments(datamodel.ArgPacker):
    """A function whose first argument is a record is only lent its contiguous arrays.

    It gets their address and shape, and counts no references to them.
    """

    def __init__(self, context: Any, kinds: Any) -> None:
        has_record = bool(kinds) and isinstance(kinds[0], RecordType)
        self._context, self._kinds = context, kinds
        self._lent = [at for at, it in enumerate(kinds) if has_record and _is_contiguous(it)]
        passed = list(kinds)
        for at in self._lent:
            passed[at] = types.Tuple([types.voidptr, types.UniTuple(types.intp, kinds[at].ndim)])
        super().__init__(context.data_model_manager, passed)

    def as_arguments(self, builder: Any, values: Any) -> Any:
        values = list(values)
        for at in self._lent:
            array = self._context.make_array(self._kinds[at])(self._context, builder, values[at])
            address = builder.bitcast(array.data, cgutils.voidptr_t)
            values[at] = cgutils.make_anonymous_struct(builder, [address, array.shape])
        return super().as_arguments(builder, values)

    def from_arguments(self, builder: Any, arguments: Any) -> Any:
        values = super().from_arguments(builder, arguments)
        for at in self._lent:
            address, shape = cgutils.unpack_tuple(builder, values[at], 2)
            values[at] = contiguous_array(self._context, builder, self._kinds[at], address, shape)
        return values


def _is_contiguous(kind: Any) -> bool:
    return isinstance(kind, types.Array) and kind.layout == "C" and kind.ndim > 0
