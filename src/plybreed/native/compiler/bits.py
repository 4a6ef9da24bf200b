"""The machine code of the intrinsics in `native.bits`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from plybreed.native import bits


def _teach(function: Any, emit: Callable[..., Any], result: Any = types.int64) -> None:
    """Compile calls of the function to `emit(builder, *its arguments as int64)`."""
    type_callable(function)(lambda _: lambda first, second=None: result)

    @lower_builtin(function, *[types.Integer] * function.py_func.__code__.co_argcount)
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        typed = zip(values, signature.args, strict=True)
        return emit(builder, *(context.cast(builder, *each, types.int64) for each in typed))


def _rotate(builder: Any, word: Any, count: Any) -> Any:
    signature = ir.FunctionType(word.type, [word.type] * 3)
    funnel_shift = builder.module.declare_intrinsic("llvm.fshl", [word.type], signature)
    return builder.call(funnel_shift, [word, word, count])


def _folded_product(builder: Any, left: Any, right: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), left.type)


_teach(bits.lowest_bit, lambda builder, word: builder.cttz(word, ir.IntType(1)(1)))
_teach(bits.without_lowest_bit, lambda builder, it: builder.and_(it, builder.sub(it, it.type(1))))
_teach(bits.popcount, ir.IRBuilder.ctpop)
_teach(bits.bit, lambda builder, index: builder.shl(index.type(1), index))
_teach(bits.shift_left, ir.IRBuilder.shl)
_teach(bits.shift_right, ir.IRBuilder.lshr)
_teach(bits.rotate, _rotate)
_teach(bits.folded_product, _folded_product)
_teach(bits.wrapping_product, ir.IRBuilder.mul)
_teach(bits.wrap32, lambda builder, value: builder.trunc(value, ir.IntType(32)), types.int32)
_teach(bits.unsigned, lambda builder, index: index, types.uint64)
