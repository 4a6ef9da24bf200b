"""The machine code of `native.atomics`."""

import sys
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from plybreed.native.atomics import compare_and_swap, give_way, read_shared

type_callable(read_shared)(lambda _: lambda words, index: types.int64(words, types.int64))
type_callable(compare_and_swap)(
    lambda _: lambda words, index, old, new: types.boolean(words, *[types.int64] * 3)
)
type_callable(give_way)(lambda _: lambda: types.none)


@lower_builtin(read_shared, types.Array, types.int64)
def _lower_read_shared(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load_atomic(_address(context, builder, signature, values), "acquire", align=8)


@lower_builtin(compare_and_swap, types.Array, types.int64, types.int64, types.int64)
def _lower_compare_and_swap(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    address = _address(context, builder, signature, values)
    return builder.extract_value(builder.cmpxchg(address, *values[2:], "seq_cst"), 1)


@lower_builtin(give_way)
def _lower_give_way(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    name = "SwitchToThread" if sys.platform == "win32" else "sched_yield"
    kind = ir.FunctionType(ir.IntType(32), [])
    builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [])
    return context.get_dummy_value()


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, values[0])
    return builder.gep(words.data, [values[1]])
