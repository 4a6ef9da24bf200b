"""Teaches Numba to read a record through its address, and to call a bound kernel."""

from collections.abc import Callable
from functools import cache
from typing import Any, get_args, get_origin

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils, imputils
from numba.core.typing.templates import AttributeTemplate
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

from plybreed.native.layouts import WORD_BYTES, record_fields


class RecordType(types.Type):
    def __init__(self, record_class: type) -> None:
        self.record_class = record_class
        super().__init__(f"{record_class.__module__}.{record_class.__qualname__}")


class BoundType(types.Callable):
    """The type of all bound kernels with one remaining signature."""

    def __init__(self, result: Any, arguments: tuple[Any, ...]) -> None:
        self.result = result
        self.arguments = arguments
        super().__init__(f"Bound[{result}({', '.join(map(str, arguments))})]")

    def get_call_type(self, context: Any, arguments: Any, keywords: Any) -> Any:
        if keywords or len(arguments) != len(self.arguments):
            return None
        return self.result(*self.arguments).replace(recvr=self)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [self.result(*self.arguments)], False

    def get_impl_key(self, signature: Any) -> Any:
        return BoundType


@cache
def numba_type(hint: Any) -> Any:
    """What an annotation means to Numba."""
    if get_origin(hint) is np.ndarray:
        shape, dtype = get_args(hint)
        return types.Array(numba.from_dtype(get_args(dtype)[0]), len(get_args(shape)), "C")
    if get_origin(hint) is Callable:
        arguments, result = get_args(hint)
        return BoundType(numba_type(result), tuple(map(numba_type, arguments)))
    if get_origin(hint) is tuple:
        return types.BaseTuple.from_types([numba_type(item) for item in get_args(hint)])
    if hasattr(hint, "_fields"):
        return RecordType(hint)
    return {int: types.int64, bool: types.boolean, None: types.none, type(None): types.none}[hint]


register_model(RecordType)(models.OpaqueModel)


@register_model(BoundType)
class _BoundModel(models.StructModel):
    def __init__(self, manager: Any, kind: BoundType) -> None:
        super().__init__(manager, kind, [("code", types.voidptr), ("record", types.voidptr)])


@unbox(RecordType)
def _unbox(kind: RecordType, address: Any, boxing: Any) -> Any:
    return NativeValue(boxing.pyapi.long_as_voidptr(address))


@infer_getattr
class _FieldTypes(AttributeTemplate):
    key = RecordType

    def generic_resolve(self, kind: RecordType, name: str) -> Any:
        field = record_fields(kind.record_class).get(name)
        return numba_type(field.hint) if field else None


@lower_getattr_generic(RecordType)
def _read_field(context: Any, builder: Any, kind: RecordType, address: Any, name: str) -> Any:
    """Records never change, and saying so lets the compiler lift these loads out of loops."""
    field = record_fields(kind.record_class)[name]
    field_type = numba_type(field.hint)
    layout = context.get_value_type(field_type)
    start = builder.gep(address, [ir.IntType(64)(WORD_BYTES * field.offset)])
    value = _load_constant(builder, builder.bitcast(start, layout.as_pointer()), layout)
    return imputils.impl_ret_borrowed(context, builder, field_type, value)


def _load_constant(builder: Any, place: Any, layout: Any) -> Any:
    """Load member by member, because splitting a whole structure's load would lose the mark."""
    if not isinstance(layout, ir.Aggregate):
        value = builder.load(place)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value
    value = layout(ir.Undefined)
    for index, member in enumerate(layout.elements):
        inner = cgutils.gep_inbounds(builder, place, 0, index)
        value = builder.insert_value(value, _load_constant(builder, inner, member), index)
    return value


@lower_builtin(BoundType, BoundType, types.VarArg(types.Any))
def _call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, convention = signature.args[0], context.call_conv
    bound = cgutils.create_struct_proxy(kind)(context, builder, value=values[0])
    arguments = (types.voidptr, *kind.arguments)
    layout = convention.get_function_type(kind.result, arguments)
    callee = builder.bitcast(bound.code, layout.as_pointer())
    status, result = convention.call_function(
        builder, callee, kind.result, arguments, (bound.record, *values[1:])
    )
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result
