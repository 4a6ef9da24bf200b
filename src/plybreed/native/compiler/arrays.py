"""The machine code of the intrinsics in `native.arrays`."""

from typing import Any

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable
from numba.np.arrayobj import populate_array

from plybreed.native.arrays import is_raised, view


@type_callable(view)
def _type_view(context: Any) -> Any:
    return lambda words, start, shape: words.copy(ndim=len(shape))


@lower_builtin(view, types.Array, types.Integer, types.BaseTuple)
def _lower_view(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    words = context.make_array(signature.args[0])(context, builder, values[0])
    shape = cgutils.unpack_tuple(builder, values[2])
    strides = [context.get_constant(types.intp, np.dtype(np.int64).itemsize)]
    for length in shape[:0:-1]:
        strides.insert(0, builder.mul(strides[0], length))
    made = context.make_array(signature.return_type)(context, builder)
    populate_array(made, builder.gep(words.data, [values[1]]), shape, strides, strides[-1], None)
    return made._getvalue()


@type_callable(is_raised)
def _type_is_raised(context: Any) -> Any:
    return lambda flag: types.boolean


@lower_builtin(is_raised, types.Array)
def _lower_is_raised(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    flag = context.make_array(signature.args[0])(context, builder, values[0])
    word = builder.load_atomic(flag.data, "monotonic", align=8)
    return builder.icmp_signed("!=", word, word.type(0))
