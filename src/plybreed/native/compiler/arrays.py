"""The machine code of the intrinsics in `native.arrays`."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import get_itemsize, populate_array

from plybreed.native.arrays import BIT_INDEXES, is_raised, prefetch, put_bits, view


def contiguous_array(context: Any, builder: Any, kind: Any, address: Any, shape: Any) -> Any:
    """One that does not own its memory."""
    strides = [context.get_constant(types.intp, get_itemsize(context, kind))]
    for length in cgutils.unpack_tuple(builder, shape)[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    made = context.make_array(kind)(context, builder)
    data = builder.bitcast(address, made.data.type)
    populate_array(made, data, shape, strides, strides[-1], None)
    return made._getvalue()


@type_callable(view)
def _type_view(context: Any) -> Any:
    return lambda words, start, shape: words.copy(ndim=len(shape))


@lower_builtin(view, types.Array, types.Integer, types.BaseTuple)
def _lower_view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, values[0])
    address = builder.gep(words.data, [values[1]])
    return contiguous_array(context, builder, signature.return_type, address, values[2])


@type_callable(put_bits)
def _type_put_bits(context: Any) -> Any:
    return lambda words, place, byte, first: types.none(words, *[types.int64] * 3)


@lower_builtin(put_bits, types.Array, types.int64, types.int64, types.int64)
def _lower_put_bits(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, values[0])
    _, place, byte, first = values
    narrow, wide = ir.VectorType(ir.IntType(8), 8), ir.VectorType(first.type, 8)
    table = context.insert_const_bytes(builder.module, BIT_INDEXES.tobytes(), "bit_indexes")
    row = builder.gep(builder.bitcast(table, narrow.as_pointer()), [byte])
    lane = builder.insert_element(wide(ir.Undefined), first, ir.IntType(32)(0))
    firsts = builder.shuffle_vector(lane, lane, ir.VectorType(ir.IntType(32), 8)(None))
    numbers = builder.add(builder.zext(builder.load(row, align=1), wide), firsts)
    target = builder.bitcast(builder.gep(words.data, [place]), wide.as_pointer())
    builder.store(numbers, target, align=8)
    return context.get_dummy_value()


@type_callable(prefetch)
def _type_prefetch(context: Any) -> Any:
    return lambda words: types.none


@lower_builtin(prefetch, types.Array)
def _lower_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    to_read, to_keep, is_data = map(ir.IntType(32), (0, 3, 1))
    kind = ir.FunctionType(ir.VoidType(), [data.type, *[to_read.type] * 3])
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [data, to_read, to_keep, is_data])
    return context.get_dummy_value()


@type_callable(is_raised)
def _type_is_raised(context: Any) -> Any:
    return lambda flag: types.boolean


@lower_builtin(is_raised, types.Array)
def _lower_is_raised(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    flag = context.make_array(signature.args[0])(context, builder, values[0])
    word = builder.load_atomic(flag.data, "monotonic", align=8)
    return builder.icmp_signed("!=", word, word.type(0))
