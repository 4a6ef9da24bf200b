"""The machine code of the intrinsics in `native.guarding`."""

from typing import Any

from numba import types
from numba.core import cgutils, imputils
from numba.extending import lower_builtin, type_callable

from plybreed.native.compiler.aliasing import tagged
from plybreed.native.guarding import (
    MAX_TALLY,
    MAX_TURNS,
    add_range,
    add_turns,
    deadline,
    from_zero,
    is_endless,
    is_long,
    is_spent,
    lend,
    open_tally,
    present,
    put_whole,
)
from plybreed.support.errors import RulesError

_WORD_ADDRESS = types.CPointer(types.int64)

type_callable(open_tally)(lambda _: lambda lent: lent if lent == _WORD_ADDRESS else types.none)
type_callable(lend)(lambda _: lambda tally: _WORD_ADDRESS)
type_callable(add_turns)(lambda _: lambda tally, turns: types.none(tally, types.int64))
type_callable(is_spent)(lambda _: lambda tally: types.boolean)
type_callable(is_long)(
    lambda _: lambda tally, items, most: types.boolean(tally, items, types.int64)
)
type_callable(add_range)(lambda _: lambda tally, numbers, fault: _given_back(numbers, fault))
type_callable(deadline)(lambda _: lambda: types.float64)
type_callable(is_endless)(lambda _: lambda turns, end: types.boolean(types.int64, end))
type_callable(from_zero)(lambda _: lambda index, fault: _given_back(index, fault))
type_callable(present)(lambda _: lambda value: getattr(value, "type", None))
type_callable(put_whole)(lambda _: lambda words, count, it, fault: _given_back(count, fault))


def _given_back(kind: Any, fault: Any) -> Any:
    """Where this gives no type, Numba asks again with the text as a constant."""
    return types.unliteral(kind) if isinstance(fault, types.StringLiteral) else None


@lower_builtin(open_tally, types.Any)
def _lower_open_tally(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return values[0] if signature.args[0] == _WORD_ADDRESS else context.get_dummy_value()


@lower_builtin(lend, types.Any)
def _word(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """No variable holds the address of a function's own, which a generator would outlive."""
    if signature.args[0] == _WORD_ADDRESS:
        return values[0]
    if not hasattr(builder.function, "tally"):
        builder.function.tally = cgutils.alloca_once(builder, context.get_value_type(types.int64))
    return builder.function.tally


@lower_builtin(add_turns, types.Any, types.int64)
def _lower_add_turns(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    word = _word(context, builder, signature, values)
    builder.store(builder.add(builder.load(word), values[1]), word)
    return context.get_dummy_value()


@lower_builtin(is_spent, types.Any)
def _lower_is_spent(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    turns = builder.load(_word(context, builder, signature, values))
    return builder.icmp_unsigned(">", turns, turns.type(MAX_TALLY))


@lower_builtin(is_long, types.Any, types.Any, types.int64)
def _lower_is_long(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    if not isinstance(signature.args[1], types.RangeType | types.BaseTuple):
        return cgutils.true_bit
    length = _length(context, builder, signature, values)
    long = builder.icmp_unsigned(">", length, values[2])
    turns = builder.select(long, length.type(0), length)
    _lower_add_turns(context, builder, signature, (values[0], turns))
    return long


@lower_builtin(add_range, types.Any, types.RangeType, types.StringLiteral)
def _lower_add_range(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    length = _length(context, builder, signature, values)
    _lower_add_turns(context, builder, signature, (values[0], length))
    _raise_if(context, builder, _lower_is_spent(context, builder, signature, values), signature)
    return values[1]


@lower_builtin(deadline)
def _lower_deadline(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return context.get_constant(types.float64, 0.0)


@lower_builtin(is_endless, types.int64, types.float64)
def _lower_is_endless(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.icmp_signed(">", values[0], values[0].type(MAX_TURNS))


@lower_builtin(from_zero, types.Any, types.StringLiteral)
def _lower_from_zero(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.return_type
    index = context.cast(builder, values[0], signature.args[0], kind)
    parts = [(kind, index)]
    if isinstance(kind, types.BaseTuple):
        parts = list(zip(kind, cgutils.unpack_tuple(builder, index), strict=True))
    for part_kind, part in parts:
        if part_kind in types.signed_domain:
            _raise_if(context, builder, cgutils.is_neg_int(builder, part), signature)
    return imputils.impl_ret_borrowed(context, builder, kind, index)


@lower_builtin(put_whole, types.Array, types.Integer, types.Any, types.StringLiteral)
def _lower_put_whole(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, count = types.unliteral(signature.args[2]), values[1]
    if getattr(kind, "type", kind) not in types.signed_domain:
        _raise_if(context, builder, cgutils.true_bit, signature)
        return count
    if isinstance(kind, types.Optional):
        is_none = builder.not_(context.make_helper(builder, kind, values[2]).valid)
        _raise_if(context, builder, is_none, signature)
    words = context.make_array(signature.args[0])(context, builder, values[0])
    number = context.cast(builder, values[2], signature.args[2], types.int64)
    with cgutils.if_likely(builder, builder.icmp_unsigned("<", count, words.nitems)):
        tagged(builder.store(number, builder.gep(words.data, [count])), "item")
    return builder.add(count, count.type(1))


@lower_builtin(present, types.Optional)
def _lower_present(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    value = context.cast(builder, values[0], signature.args[0], signature.return_type)
    return imputils.impl_ret_borrowed(context, builder, signature.return_type, value)


def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of the second argument. A range's is read from its iterator, as its loop will read it."""
    kind = signature.args[1]
    if isinstance(kind, types.BaseTuple):
        return context.get_constant(types.int64, len(kind))
    iterator = context.get_function("getiter", kind.iterator_type(kind))(builder, values[1:2])
    count = builder.load(context.make_helper(builder, kind.iterator_type, iterator).count)
    return context.cast(builder, count, kind.dtype, types.int64)


def _raise_if(context: Any, builder: Any, condition: Any, signature: Any) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, RulesError, (signature.args[-1].literal_value,))
