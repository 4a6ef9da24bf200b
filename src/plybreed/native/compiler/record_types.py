"""Teaches Numba to read a record through its address, and to call a bound kernel."""

from collections.abc import Callable
from functools import cache
from typing import Any, get_args, get_origin

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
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

from plybreed.native.compiler.arrays import contiguous_array
from plybreed.native.layouts import WORD_BYTES, record_fields
from plybreed.native.records import Nothing

LONGEST_ARRAY = 1 << 48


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
    place = builder.bitcast(start, layout.as_pointer())
    if not isinstance(field_type, types.Array):
        return _load_constant(builder, place)
    position = context.data_model_manager[field_type].get_field_position
    bounds = builder.module.add_metadata([ir.IntType(64)(0), ir.IntType(64)(LONGEST_ARRAY)])
    data = _load_constant(builder, cgutils.gep_inbounds(builder, place, 0, position("data")))
    lengths = cgutils.gep_inbounds(builder, place, 0, position("shape"))
    shape = _load_constant(builder, lengths, bounds)
    return contiguous_array(context, builder, field_type, data, shape)


def _load_constant(builder: Any, place: Any, bounds: Any = None) -> Any:
    """Load member by member, because splitting a whole structure's load would lose the marks."""
    if not isinstance(layout := place.type.pointee, ir.Aggregate):
        value = builder.load(place)
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
        if bounds:
            value.set_metadata("range", bounds)
        return value
    value = layout(ir.Undefined)
    for index in range(len(layout.elements)):
        inner = cgutils.gep_inbounds(builder, place, 0, index)
        value = builder.insert_value(value, _load_constant(builder, inner, bounds), index)
    return value


@lower_builtin(BoundType, BoundType, types.VarArg(types.Any))
def _call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Any exception is left where the caller would leave it, so a failure is only returned."""
    kind, convention = signature.args[0], context.call_conv
    bound = cgutils.create_struct_proxy(kind)(context, builder, value=values[0])
    arguments = (RecordType(Nothing), *kind.arguments)
    layout = convention.get_function_type(kind.result, arguments)
    words = context.get_arg_packer(arguments).as_arguments(builder, (bound.record, *values[1:]))
    with builder.goto_entry_block():
        result = builder.alloca(convention.get_return_type(kind.result).pointee)
    exception = convention._get_excinfo_argument(builder.function)
    callee = builder.bitcast(bound.code, layout.as_pointer())
    status = builder.call(callee, [result, exception, *words])
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
        builder.ret(status)
    return context.get_returned_value(builder, kind.result, builder.load(result))
