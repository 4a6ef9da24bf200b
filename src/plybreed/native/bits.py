"""Machine operations on 64-bit words: plain Python here, single instructions in a kernel."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from plybreed.native.compiler import Function


def _lowered(emit: Callable[..., Any], result: Any = types.int64) -> Callable[[Function], Function]:
    """Compile calls of the decorated function to `emit(builder, *its arguments as int64)`."""

    def register(function: Function) -> Function:
        arity = function.__code__.co_argcount

        @type_callable(function)
        def _type(context: Any) -> Any:
            return lambda first, second=None: result

        @lower_builtin(function, *[types.Integer] * arity)
        def _lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            typed = zip(values, signature.args, strict=True)
            return emit(builder, *(context.cast(builder, *each, types.int64) for each in typed))

        return function

    return register


def _wrap(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return (value + half) % (1 << bits) - half


@_lowered(lambda builder, word: builder.cttz(word, ir.IntType(1)(1)))
def lowest_bit(word: int) -> int:
    """The index of the lowest set bit. `word` must not be 0."""
    return (int(word) & -int(word)).bit_length() - 1


@_lowered(lambda builder, word: builder.and_(word, builder.sub(word, word.type(1))))
def without_lowest_bit(word: int) -> int:
    return _wrap(int(word) & (int(word) - 1), 64)


@_lowered(lambda builder, word: builder.ctpop(word))
def popcount(word: int) -> int:
    return (int(word) % (1 << 64)).bit_count()


@_lowered(lambda builder, index: builder.shl(index.type(1), index))
def bit(index: int) -> int:
    """The word with only this bit set, from 0 to 63."""
    return _wrap(1 << int(index), 64)


@_lowered(lambda builder, word, count: builder.shl(word, count))
def shift_left(word: int, count: int) -> int:
    """Shift by 0 to 63 places, dropping what leaves the word."""
    return _wrap(int(word) << int(count), 64)


@_lowered(lambda builder, word, count: builder.lshr(word, count))
def shift_right(word: int, count: int) -> int:
    """Shift by 0 to 63 places, bringing in zeros whatever the sign."""
    return _wrap((int(word) % (1 << 64)) >> int(count), 64)


def _emit_rotate(builder: Any, word: Any, count: Any) -> Any:
    signature = ir.FunctionType(word.type, [word.type] * 3)
    funnel_shift = builder.module.declare_intrinsic("llvm.fshl", [word.type], signature)
    return builder.call(funnel_shift, [word, word, count])


@_lowered(_emit_rotate)
def rotate(word: int, count: int) -> int:
    """Turn the bits left by `count` places, or right if that is negative."""
    doubled = (int(word) % (1 << 64)) << (int(count) % 64)
    return _wrap(doubled | doubled >> 64, 64)


def _emit_folded_product(builder: Any, left: Any, right: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(left, wide), builder.zext(right, wide))
    return builder.trunc(builder.xor(product, builder.lshr(product, wide(64))), left.type)


@_lowered(_emit_folded_product)
def folded_product(left: int, right: int) -> int:
    """The two halves of an unsigned 128-bit product, combined by xor: a quick, thorough hash."""
    product = (int(left) % (1 << 64)) * (int(right) % (1 << 64))
    return _wrap(product ^ product >> 64, 64)


@_lowered(lambda builder, left, right: builder.mul(left, right))
def wrapping_product(left: int, right: int) -> int:
    """The low 64 bits of a product."""
    return _wrap(int(left) * int(right), 64)


@_lowered(lambda builder, value: builder.trunc(value, ir.IntType(32)), types.int32)
def wrap32(value: int) -> int:
    """The low 32 bits of `value`, as a signed number."""
    return _wrap(int(value), 32)


@_lowered(lambda builder, index: index, types.uint64)
def unsigned(index: int) -> int:
    """An array index known not to be negative, which spares Numba's test for counting from the end.

    Use it only as the whole index: arithmetic on the result changes its type.
    """
    return index
